"""Find the models that are ready to use. Finding is cheap, and imports no runtime."""

import contextlib
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tactful.core.errors import BadModel, ModelMissing, TactfulError
from tactful.core.generation import Generator
from tactful.core.progress import Progress, Report, quiet
from tactful.models import catalogue, gguf_header, prepared
from tactful.models.catalogue import DEFAULT, EMBEDDER, GEDI
from tactful.models.memory import memory_warning
from tactful.store.profile import Profile

# Names of settings.
IN_USE, LOCAL_FILES, GPU_LAYERS = "generator", "local_generators", "gpu_layers"
ALL_LAYERS = -1

# Asking the system about memory takes longer than it is worth for a model below this size.
_ALWAYS_FITS = 500_000_000


@dataclass(frozen=True)
class GgufModel:
    name: str
    path: Path
    size: int
    modified: int
    gpu_layers: int
    # None for a file that Tactful did not prepare.
    prompt_format: Any = None

    def load(self, report: Report = quiet) -> Generator:
        from tactful.runtimes.llama.generator import LlamaGenerator

        if self.prompt_format is None:
            gguf_header.require_language_model(self.path)
        if self.size > _ALWAYS_FITS and (warning := memory_warning(self.name, self.size)):
            logging.getLogger("tactful").warning("Warning: %s", warning)
            report(Progress(f"Loading {self.name}, which may not fit in memory"))
        return LlamaGenerator(self.path, gpu_layers=self.gpu_layers, prompt_format=self.prompt_format, report=report)


@dataclass(frozen=True)
class GediModel:
    path: Path
    name: str = GEDI

    def load(self, report: Report = quiet) -> Generator:
        from tactful.models import gedi

        return gedi.load(report)


def embedder_folder() -> Path:
    return _whole(EMBEDDER, "The model that finds examples").folder


def name_in_use(profile: Profile) -> str:
    return str(profile.setting(IN_USE) or DEFAULT)


def local_files(profile: Profile) -> dict[str, Path]:
    """The user's own GGUF files, which stay where they are."""
    return {name: Path(path) for name, path in profile.setting(LOCAL_FILES, {}).items()}


def find_generator(name: str | None, profile: Profile) -> GgufModel | GediModel:
    """`name` is from the catalogue, a file that was added, or the path of any GGUF. None is the model in use."""
    name = name or name_in_use(profile)
    if name == GEDI:
        return _find_gedi()
    prompt_format = None
    if name in catalogue.generators():
        model = _whole(name, f"The rewriting model {name}")
        path, prompt_format = model.weights, model.manifest.prompt_format
    else:
        path = local_files(profile).get(name) or _given_path(name)
    gguf_header.require_signature(path)
    status = path.stat()
    layers = profile.setting(GPU_LAYERS, ALL_LAYERS)
    return GgufModel(name, path, status.st_size, status.st_mtime_ns, layers, prompt_format)


def has_generator(profile: Profile) -> bool:
    """Whether a rewrite could start now."""
    with contextlib.suppress(ModelMissing, BadModel):
        embedder_folder()
        return _is_ready(name_in_use(profile), profile)
    return False


def generator_names(profile: Profile) -> list[str]:
    return [name for name in (*catalogue.generators(), *local_files(profile), GEDI) if _is_ready(name, profile)]


def _is_ready(name: str, profile: Profile) -> bool:
    try:
        find_generator(name, profile)
    except (TactfulError, OSError):
        return False
    return True


def _whole(name: str, description: str) -> prepared.Prepared:
    model = prepared.find(name)
    if model is None:
        command = catalogue.setup_command(name)
        raise ModelMissing(f"{description} is not downloaded yet. Run {command}, or download it in Models.")
    model.require_whole()
    return model


def _find_gedi() -> GediModel:
    from tactful.models import gedi

    gedi.require_prepared()
    return GediModel(gedi.folder())


def _given_path(name: str) -> Path:
    path = Path(name).expanduser()
    if path.name == name and path.suffix.lower() != ".gguf" and not path.exists():
        raise ModelMissing(f"No model is named {name}. Choose from `tactful models list`, or give a GGUF file's path.")
    return path.absolute()
