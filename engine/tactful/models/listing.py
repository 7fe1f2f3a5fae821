"""Every model that a user can choose, download or remove, and the state that each is in."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import tactful_models
from tactful.core.errors import TactfulError
from tactful.models import catalogue, detoxify, gguf_header, installed, prepared
from tactful.models.catalogue import BUILT_IN_SCORER, DETOXIFY, Entry
from tactful.models.disk import folder_size
from tactful.models.extras import EXTRAS
from tactful.models.memory import memory_needed
from tactful.models.setup import is_current
from tactful.store.profile import Profile

Role = Literal["generator", "replies", "scorer", "embedder"]
State = Literal["ready", "outdated", "damaged", "missing", "paused", "absent"]

# How many times its file's size a model takes in memory, as PyTorch loads it.
_UNPACKED = 2


@dataclass(frozen=True, kw_only=True)
class Listed:
    name: str
    title: str
    summary: str
    licence: str
    role: Role
    state: State
    in_use: bool = False
    # "download" is the user's copy from the catalogue, and "file" a GGUF that stays where it was.
    origin: Literal["download", "file", "built-in"] = "download"
    download_bytes: int = 0
    disk_bytes: int
    # 0 for the small models that are always loaded, which the others' figures include.
    memory_bytes: int = 0

    @property
    def is_usable(self) -> bool:
        return self.state in ("ready", "outdated")


def list_models(profile: Profile) -> list[Listed]:
    in_use = installed.name_in_use(profile)
    return [
        *(_from_catalogue(entry, in_use) for entry in catalogue.generators().values()),
        *(_from_file(name, path, in_use) for name, path in installed.local_files(profile).items()),
        _built_in_scorer(),
        *map(_from_extra, EXTRAS),
        _from_catalogue(catalogue.entries()[catalogue.EMBEDDER], in_use),
    ]


def _from_catalogue(entry: Entry, in_use: str) -> Listed:
    state: State = "paused" if prepared.workbench(entry.name).exists() else "absent"
    model = None
    try:
        if model := prepared.find(entry.name):
            model.require_whole()
            state = "ready" if is_current(entry, model.manifest) else "outdated"
    except TactfulError:
        state = "damaged"
    size = model.size if model else entry.disk_bytes
    return Listed(
        name=entry.name,
        title=entry.title,
        summary=entry.summary,
        licence=entry.licence,
        role="embedder" if entry.kind == "embedder" else "generator",
        state=state,
        in_use=entry.name == in_use,
        origin="built-in" if model and model.is_shipped else "download",
        download_bytes=entry.download_bytes,
        disk_bytes=size,
        memory_bytes=0 if entry.kind == "embedder" else memory_needed(size),
    )


def _from_file(name: str, path: Path, in_use: str) -> Listed:
    state: State = "ready"
    try:
        gguf_header.require_signature(path)
    except (TactfulError, OSError):
        state = "damaged" if path.is_file() else "missing"
    size = path.stat().st_size if path.is_file() else 0
    return Listed(
        name=name,
        title=name,
        summary=str(path),
        licence="",
        role="generator",
        state=state,
        in_use=name == in_use,
        origin="file",
        disk_bytes=size,
        memory_bytes=memory_needed(size) if size else 0,
    )


def _built_in_scorer() -> Listed:
    size = folder_size(tactful_models.FOLDER / "scorer")
    return Listed(
        name=BUILT_IN_SCORER,
        title="Tactful's scorer",
        summary="Scores toxicity and rudeness, and marks the words that hurt.",
        licence="Apache-2.0",
        role="scorer",
        state="ready",
        in_use=not detoxify.is_chosen(),
        origin="built-in",
        disk_bytes=size,
    )


def _from_extra(name: str) -> Listed:
    module, title, summary, licence = EXTRAS[name]
    is_prepared, download = module.is_prepared(), module.download_bytes()
    size = folder_size(module.prepared_folder()) if is_prepared else download
    return Listed(
        name=name,
        title=title,
        summary=summary,
        licence=licence,
        role="scorer" if name == DETOXIFY else "replies",
        state="ready" if is_prepared else "absent",
        in_use=name == DETOXIFY and detoxify.is_chosen(),
        origin="download" if module.prepared_folder() == module.folder() else "built-in",
        download_bytes=download,
        disk_bytes=size,
        memory_bytes=memory_needed(size if name == DETOXIFY else _UNPACKED * size),
    )
