"""Each model and index, checked against its hash."""

from collections.abc import Iterator
from pathlib import Path

from tactful.core import folders
from tactful.core.errors import BadModel, StorageError, TactfulError
from tactful.health.observations import REINSTALL, Observation
from tactful.models import catalogue, detoxify, gguf_header, prepared
from tactful.models.catalogue import DEFAULT, DETOXIFY, EMBEDDER, Entry, setup_command
from tactful.models.disk import size_text
from tactful.models.extras import EXTRAS
from tactful.models.installed import IN_USE, LOCAL_FILES
from tactful.models.memory import memory_warning
from tactful.models.setup import is_current
from tactful.store import profile
from tactful.store.inspection import settings_in

_OPTIONAL = "not downloaded (optional)"


def models() -> Iterator[Observation]:
    data, _ = folders.locations()
    settings = settings_in(data / profile.FILE_NAME)
    in_use = settings.get(IN_USE) or DEFAULT
    yield Observation("In use", in_use)
    for entry in catalogue.entries().values():
        yield _from_catalogue(entry, data / "models", entry.name in (in_use, EMBEDDER))
    for name, path in settings.get(LOCAL_FILES, {}).items():
        yield _from_file(name, Path(path))
    for name in EXTRAS:
        # Asking a module would make the folder.
        if (data / "models").is_dir() and EXTRAS[name].module.is_prepared():
            yield Observation(name, "ready")
        elif name == DETOXIFY and data.is_dir() and detoxify.is_chosen():
            fix = f"Run {setup_command(name)}, or `tactful models use {catalogue.BUILT_IN_SCORER}`."
            yield Observation(name, "chosen as the scorer, but missing", "problem", fix)
        else:
            yield Observation(name, _OPTIONAL)


def indexes() -> Iterator[Observation]:
    from tactful.runtimes.hnsw import is_sound

    roots = [folders.locations()[1] / "indexes", *folders.bundled("indexes")]
    paths = sorted(path for root in roots for path in root.glob("*.hnsw"))
    for path in paths:
        subject = path.name.partition("-")[0]
        if is_sound(path):
            yield Observation(subject, f"sound, {size_text(path.stat().st_size)}")
        else:
            fix = f"It is rebuilt when it is next needed. You may also delete {path}"
            yield Observation(subject, "damaged", "problem", fix)
    if not paths:
        yield Observation("Indexes", "none yet", "note", "`tactful setup` builds them, and so does the first rewrite.")


def _from_catalogue(entry: Entry, root: Path, is_needed: bool) -> Observation:
    name, run_setup = entry.name, f"Run {setup_command(entry.name)}."
    places = [folder / name for folder in (root, *folders.bundled("models"))]
    try:
        model = next(filter(None, map(prepared.read, places)), None)
        if model:
            model.verify()
    except StorageError:
        return Observation(name, "prepared by a newer Tactful", "problem", "Update Tactful.")
    except (BadModel, OSError):
        fix = run_setup if (root / name).exists() else REINSTALL
        return Observation(name, "damaged: a file is missing, truncated or altered", "problem", fix)
    if model is None:
        if (root / f"{name}{prepared.UNFINISHED}").exists():
            return Observation(name, "partly downloaded", "note", f"{run_setup} It resumes where it stopped.")
        return Observation(name, "not downloaded", "note", run_setup) if is_needed else Observation(name, _OPTIONAL)
    if not is_current(entry, model.manifest):
        return Observation(name, "works, but this release has a newer version", "note", run_setup)
    facts = ("verified", size_text(model.size), model.manifest.quantization, "tuned" if model.manifest.adapter else "")
    return _fitting(name, ", ".join(filter(None, facts)), model.size)


def _from_file(name: str, path: Path) -> Observation:
    try:
        gguf_header.require_language_model(path)
    except (TactfulError, OSError):
        fix = f"Restore the file, or run `tactful models remove {name}`."
        return Observation(name, f"{path} is {'damaged' if path.exists() else 'missing'}", "problem", fix)
    return _fitting(name, f"{path}, {size_text(path.stat().st_size)}", path.stat().st_size)


def _fitting(name: str, detail: str, size: int) -> Observation:
    warning = memory_warning(name, size)
    return Observation(name, detail, "note" if warning else "ok", warning)
