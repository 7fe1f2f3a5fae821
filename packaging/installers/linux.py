"""A .deb and a portable archive."""

import os
import platform
import shutil
import tarfile
from pathlib import Path

from installers.release import DIST, PACKAGING, PROJECT, VERSION, Flavour, run
from prerequisites import stop

FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
_MOST_DEB_BYTES = 1_700_000_000
_MENU_ENTRY = PACKAGING / "linux" / "tactful.desktop"


def check_tools() -> None:
    if not shutil.which("dpkg-deb"):
        stop("Linux installers are built on Debian 12, Ubuntu 22.04 or newer.")
    if not (FONT.exists() and shutil.which("objdump")):
        stop("Install what the build needs with: sudo apt-get install binutils fonts-dejavu-core")


def package(flavour: Flavour) -> list[Path]:
    return [_deb(flavour), _archive(flavour)]


def _deb(flavour: Flavour) -> Path:
    tree = flavour.work / "deb"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(flavour.program, tree / "opt" / "tactful", symlinks=True, copy_function=os.link)
    _place(tree, "usr/bin/tactful").symlink_to("/opt/tactful/tactful")
    shutil.copyfile(_MENU_ENTRY, _place(tree, "usr/share/applications/tactful.desktop"))
    shutil.copyfile(flavour.icons / "256.png", _place(tree, "usr/share/icons/hicolor/256x256/apps/tactful.png"))
    shutil.copyfile(flavour.licences / "README.txt", _place(tree, f"usr/share/doc/{flavour.name}/copyright"))
    size = sum(path.lstat().st_size for path in tree.rglob("*"))
    _place(tree, "DEBIAN/control").write_text(_control(flavour, size), encoding="utf-8")

    deb = DIST / f"{flavour.name}_{VERSION}_amd64.deb"
    # Most of the bytes are weights, which a slower method would not shrink.
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z6", "--build", tree, deb)
    if not flavour.full and deb.stat().st_size > _MOST_DEB_BYTES:
        stop(f"{deb.name} is over {_MOST_DEB_BYTES // 10**6} MB. See what grew in {flavour.program}.")
    return deb


def _control(flavour: Flavour, size: int) -> str:
    """Every library but glibc is bundled, so that installing needs no network."""
    other = Flavour(not flavour.full).name
    fields = {
        "Package": flavour.name,
        "Version": VERSION,
        "Architecture": "amd64",
        "Maintainer": "The Tactful project",
        "Installed-Size": size // 1024,
        "Depends": f"libc6 (>= {platform.libc_ver()[1]})",
        "Conflicts": other,
        "Replaces": other,
        "Section": "text",
        "Priority": "optional",
        "Description": f"{PROJECT['description']}\n A window, a command line and their models. It works offline.",
    }
    return "".join(f"{name}: {value}\n" for name, value in fields.items())


def _archive(flavour: Flavour) -> Path:
    def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    path = DIST / f"{flavour.name}-{VERSION}-linux-x86_64.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=3) as archive:
        archive.add(flavour.program, "tactful", filter=without_owner)
    return path


def _place(tree: Path, name: str) -> Path:
    (tree / name).parent.mkdir(parents=True, exist_ok=True)
    return tree / name
