"""Run Tactful from a clone. The first run installs it into .venv; later runs are quick and need no network.

python start.py                      fetch the models and open the window
python start.py COMMAND ...          run `tactful COMMAND ...`
python start.py --test [OPTION ...]  install the development tools and run pytest with these options
"""

# This file keeps to the standard library, and to syntax that lets an old Python say that it is too old.
from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
OLDEST_PYTHON = (3, 11)
WINDOW_COMMANDS = ("window", "popup")
COMMANDS_NEEDING_MODELS = (*WINDOW_COMMANDS, "rewrite", "reply", "bench")


class Need(NamedTuple):
    """Something that pip cannot install, and its package for each of Linux's package managers."""

    name: str
    apt: str
    dnf: str
    pacman: str


INSTALL_COMMANDS = {
    "apt": "sudo apt-get update && sudo apt-get install -y",
    "dnf": "sudo dnf install -y",
    "pacman": "sudo pacman -S --needed",
}
_PYTHON = f"python{sys.version_info[0]}.{sys.version_info[1]}"
COMPILER = Need("a C++ compiler", "build-essential", "gcc-c++", "base-devel")
HEADERS = Need("Python's headers", f"{_PYTHON}-dev", f"{_PYTHON}-devel", "python")
VENV_MODULE = Need("Python's venv module", f"{_PYTHON}-venv", _PYTHON, "python")
QT_LIBRARIES = (
    Need("libEGL.so.1", "libegl1", "libglvnd-egl", "libglvnd"),
    Need("libGL.so.1", "libgl1", "libglvnd-glx", "libglvnd"),
    Need("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb", "libx11"),
    Need("libdbus-1.so.3", "libdbus-1-3", "dbus-libs", "dbus"),
    Need("libfontconfig.so.1", "libfontconfig1", "fontconfig", "fontconfig"),
    Need("libglib-2.0.so.0", "libglib2.0-0", "glib2", "glib2"),
    Need("libgssapi_krb5.so.2", "libgssapi-krb5-2", "krb5-libs", "krb5"),
    Need("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    Need("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    Need("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    Need("libxcb-randr.so.0", "libxcb-randr0", "libxcb", "libxcb"),
    Need("libxcb-shape.so.0", "libxcb-shape0", "libxcb", "libxcb"),
    Need("libxcb-sync.so.1", "libxcb-sync1", "libxcb", "libxcb"),
    Need("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb", "libxcb"),
    Need("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
)
TEST_PROGRAMS = (
    Need("xvfb-run", "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    Need("xauth", "xauth", "xorg-x11-xauth", "xorg-xauth"),
    Need("xdotool", "xdotool", "xdotool", "xdotool"),
    Need("xclip", "xclip", "xclip", "xclip"),
    Need("openbox", "openbox", "openbox", "openbox"),
    Need("strace", "strace", "strace", "strace"),
)


def main(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    testing = arguments[:1] == ["--test"]
    command = arguments[0] if arguments else "window"
    extras = ["dev"] if testing else []
    project = _fingerprint((ROOT / "pyproject.toml").read_bytes(), ROOT, sys.version_info[:2])
    installed = _is_done("dev", project) or (not testing and _is_done("core", project))
    require(
        compiler=not installed,
        libraries=QT_LIBRARIES if testing or command in WINDOW_COMMANDS else (),
        programs=TEST_PROGRAMS if testing else (),
    )
    if not installed:
        _install(extras)
        _mark_done("dev" if testing else "core", project)
    if testing:
        return _test(arguments[1:])
    if (command in COMMANDS_NEEDING_MODELS or "--rewrite" in arguments) and {"-h", "--help"}.isdisjoint(arguments):
        _fetch_models(project)
    return _hand_over([program(VENV, "tactful"), *arguments])


def require(*, compiler: bool, libraries: Sequence[Need] = (), programs: Sequence[Need] = ()) -> None:
    """Stop, naming all that is missing and the command that installs it."""
    if sys.version_info < OLDEST_PYTHON:
        ways = {"win32": "winget install Python.Python.3.12", "darwin": "brew install python@3.12"}
        way = ways.get(sys.platform) or _install_command([Need("", "python3.11", "python3.12", "python")])
        stop(f"Tactful needs Python 3.11 or newer, and this is {sys.version.split()[0]}. Run it with one from: {way}")
    if sys.platform == "win32":
        if compiler and not _has_visual_cpp():
            stop(
                "Missing: a C++ compiler. Install it with: winget install Microsoft.VisualStudio.2022.BuildTools "
                '--override "--passive --wait --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended"'
            )
    elif sys.platform == "darwin":
        if compiler and subprocess.run(["xcode-select", "-p"], capture_output=True, check=False).returncode:
            stop("Missing: a C++ compiler. Install it with: xcode-select --install")
    else:
        missing = missing_for_compiling() if compiler else []
        missing += [need for need in libraries if not _loads(need.name)]
        missing += [need for need in programs if not shutil.which(need.name)]
        if missing:
            names = ", ".join(need.name for need in missing)
            stop(f"Missing: {names}.\nInstall with: {_install_command(missing)}")


def missing_for_compiling() -> list[Need]:
    present = {
        COMPILER: any(map(shutil.which, [os.environ.get("CXX") or "c++", "g++", "clang++"])),
        HEADERS: Path(sysconfig.get_path("include"), "Python.h").exists(),
        VENV_MODULE: importlib.util.find_spec("ensurepip"),
    }
    return [need for need, found in present.items() if not found]


def make_environment(folder: Path) -> Path:
    """The Python of a virtual environment, made anew if it is unfinished or belongs to another Python or folder."""
    python, stamp = program(folder, "python"), folder / "environment.done"
    owner = _fingerprint(folder, sys.version_info[:2])
    if not (python.exists() and stamp.exists() and stamp.read_text() == owner):
        if folder.exists() and not (folder / "pyvenv.cfg").exists() and any(folder.iterdir()):
            stop(f"{folder} is not a virtual environment. Move it away and try again.")
        # One that somebody made by hand keeps its packages.
        if subprocess.call([sys.executable, "-m", "venv", *(["--clear"] if stamp.exists() else []), str(folder)]):
            stop(f"Cannot make {folder}. Check the folder's permissions and the free space.")
        stamp.write_text(owner)
    return python


def compiling_environment(*cmake_settings: str) -> dict[str, str]:
    """Variables for a pip that compiles llama.cpp."""
    hook = (ROOT / "packaging" / "llama.cmake").as_posix()
    settings = ["LLAVA_BUILD=OFF", f"CMAKE_PROJECT_llama.cpp_INCLUDE={hook}", *cmake_settings]
    variables = {"CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 2), **os.environ}
    # llama.cpp takes this to mean "no vector instructions".
    variables.pop("SOURCE_DATE_EPOCH", None)
    return {**variables, "SKBUILD_CMAKE_DEFINE": ";".join(settings)}


def program(environment: Path, name: str) -> Path:
    return environment / "Scripts" / f"{name}.exe" if sys.platform == "win32" else environment / "bin" / name


def stop(message: str) -> None:
    print(message, file=sys.stderr)
    sys.exit(2)


def _install(extras: list[str]) -> None:
    print("Installing into .venv. The first time, compiling llama.cpp takes some minutes.", file=sys.stderr)
    target = f".[{','.join(extras)}]" if extras else "."
    command = [str(make_environment(VENV)), "-m", "pip", "install", "--editable", target]
    if subprocess.call(command, cwd=ROOT, env=compiling_environment(), stdin=subprocess.DEVNULL, stdout=sys.stderr):
        stop("The install failed, for the reason above. It needs a network and free disk space. Run this again.")


def _fetch_models(project: str) -> None:
    shipped = ROOT / "models" / "tactful_models"
    sources = sorted([*shipped.glob("catalogue.toml"), *shipped.glob("rewriter/*")])
    wanted = _fingerprint(project, os.environ.get("TACTFUL_HOME"), [path.stat().st_mtime for path in sources])
    if _is_done("models", wanted):
        return
    # Checking works with no download, so a failure here, which `setup` explains, does not stop the command.
    if subprocess.call([str(program(VENV, "tactful")), "setup"], stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0:
        _mark_done("models", wanted)


def _test(options: list[str]) -> int:
    os.chdir(ROOT)
    needs_screen = sys.platform == "linux" and not os.environ.get("DISPLAY")
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1200x24"] if needs_screen else []
    return _hand_over([*screen, program(VENV, "python"), "-m", "pytest", *options])


def _hand_over(command: Sequence[str | Path]) -> int:
    """Become the command where the system allows it, so that signals reach it."""
    words = [str(word) for word in command]
    if sys.platform != "win32":
        os.execvp(words[0], words)
    return subprocess.call(words)


def _fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _is_done(step: str, fingerprint: str) -> bool:
    stamp = VENV / f"{step}.done"
    return program(VENV, "python").exists() and stamp.exists() and stamp.read_text() == fingerprint


def _mark_done(step: str, fingerprint: str) -> None:
    (VENV / f"{step}.done").write_text(fingerprint)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_visual_cpp() -> bool:
    finder = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio", "Installer", "vswhere.exe")
    query = [str(finder), "-products", "*", "-requires", "Microsoft.VisualStudio.Component.VC.Tools.x86.x64"]
    return finder.exists() and bool(subprocess.check_output([*query, "-property", "installationPath"]).strip())


def _install_command(needs: Sequence[Need]) -> str:
    manager = next((name for name in INSTALL_COMMANDS if shutil.which(name)), "apt")
    return " ".join([INSTALL_COMMANDS[manager], *dict.fromkeys(getattr(need, manager) for need in needs)])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        stop("Interrupted. Run the same command to go on.")
