"""Detoxify as an alternative source of its six labels. Every `check` imports this, so it loads the rest lazily."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tactful.core import folders
from tactful.core.checks import Scores
from tactful.core.errors import MissingExtra, ModelMissing
from tactful.core.progress import Progress, Report, quiet

if TYPE_CHECKING:
    from tactful.models.downloads import RemoteFile

_CHECKPOINT = "toxic_original-c1212f89.ckpt"
_BASE = ("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594")
_BASE_FILES = {
    "config.json": (570, "7160e1553ad2ca51d8c1cb066be533db31826e12d173824c1bb0cb1a4f187d20"),
    "tokenizer.json": (466_062, "ce64fce797c24f68df90b40a3f74f579b336a493db14bd583fd520ea0d8c9a98"),
    "tokenizer_config.json": (48, "a025160ef0431f1a392f6f050c1310f4c5d9fb6f275932dbccba73c4d214bf10"),
}


def folder() -> Path:
    """The name carries the version of the export's format."""
    return folders.models() / "detoxify-1"


def prepared_folder() -> Path:
    """No installer brings this model."""
    return folder()


def remote_files() -> dict[str, "RemoteFile"]:
    from tactful.models.downloads import RemoteFile, hub_file

    checkpoint = RemoteFile(
        f"https://github.com/unitaryai/detoxify/releases/download/v0.1-alpha/{_CHECKPOINT}",
        438_021_897,
        "c1212f89ac23307ab33932ce29dc446a6e030fb3f384a500890bbe662b7b544a",
    )
    return {name: hub_file(*_BASE, name, *facts) for name, facts in _BASE_FILES.items()} | {_CHECKPOINT: checkpoint}


def download_bytes() -> int:
    return sum(file.size for file in remote_files().values())


def is_prepared() -> bool:
    return all((folder() / name).is_file() for name in ("model.onnx", "tokenizer.json"))


def prepare(report: Report = quiet) -> None:
    """Download the checkpoint and export it. A download that was cut off resumes."""
    import importlib.util
    import shutil
    import tempfile

    from tactful.models.disk import require_space
    from tactful.models.downloads import fetch
    from tactful.runtimes.detoxify import export

    if is_prepared():
        return
    if not all(importlib.util.find_spec(name) for name in ("detoxify", "onnx", "torch")):
        raise MissingExtra("detoxify")
    _downloads().mkdir(exist_ok=True)
    for name, file in remote_files().items():
        fetch(file, _downloads() / name, report)
    require_space(folders.models(), download_bytes())
    report(Progress("Exporting Detoxify"))
    with tempfile.TemporaryDirectory(dir=folders.models(), prefix=".") as scratch:
        exported = Path(scratch, "exported")
        exported.mkdir()
        export(_downloads() / _CHECKPOINT, _downloads(), exported)
        shutil.rmtree(folder(), ignore_errors=True)
        exported.rename(folder())
    shutil.rmtree(_downloads())


def remove() -> bool:
    import shutil

    was_chosen, places = is_chosen(), [place for place in (folder(), _downloads()) if place.exists()]
    choose(False)
    for place in places:
        shutil.rmtree(place)
    return was_chosen or bool(places)


def choose(chosen: bool) -> None:
    """Engines that start from now on take their six labels from Detoxify, or from the built-in scorer again."""
    if chosen:
        _require_prepared()
        _choice().touch()
    else:
        _choice().unlink(missing_ok=True)


def is_chosen() -> bool:
    # Checking a text must work where the user's folder cannot be made.
    with contextlib.suppress(OSError):
        return _choice().exists()
    return False


def chosen_detoxify() -> Callable[[str], Scores] | None:
    if not is_chosen():
        return None
    _require_prepared()
    from tactful.runtimes.detoxify import Detoxify

    return Detoxify(folder())


def _require_prepared() -> None:
    if not is_prepared():
        raise ModelMissing(
            "Detoxify is not on this machine. Run `tactful setup --model detoxify`, "
            "or `tactful models remove detoxify` to use the built-in scorer."
        )


def _choice() -> Path:
    """An empty file, since opening the settings would slow every `check`."""
    return folders.data() / "use-detoxify"


def _downloads() -> Path:
    return folders.cache() / "detoxify-download"
