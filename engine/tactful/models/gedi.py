"""The steered back end's files: its bases, the shipped adapters, and those that the user tuned."""

import importlib.util
import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import tactful_models
from tactful.core import folders
from tactful.core.errors import MissingExtra, ModelMissing
from tactful.core.generation import Generator
from tactful.core.progress import Progress, Report, quiet
from tactful.core.replies import ATTRIBUTES
from tactful.models.catalogue import GEDI, setup_command
from tactful.models.downloads import fetch, hub_file, pin_hub_file
from tactful.models.prepared import places

SHIPPED = tactful_models.FOLDER / "gedi"
GENERATOR_ROLES = ("reply", "rewrite")
SHIPPED_BASE, DISCRIMINATOR_BASE = "gpt2", "distilgpt2"
GENERATOR_BASES = (SHIPPED_BASE, "dialogpt-medium")


@dataclass(frozen=True)
class Base:
    repository: str
    revision: str
    layers: int
    width: int
    weights: str
    size: int
    # None takes the hash that the hub reports for this revision.
    sha256: str | None


BASES: Mapping[str, Base] = {
    "gpt2": Base(
        "openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e", 12, 768, "model.safetensors",
        548_105_171, "248dfc3911869ec493c76e65bf2fcf7f615828b0254c12b473182f0f81d3a707",
    ),
    "distilgpt2": Base(
        "distilbert/distilgpt2", "2290a62682d06624634c1f46a6ad5be0f47f38aa", 6, 768, "model.safetensors",
        352_824_413, "e1ff18884359fe8beb795a5f414feb85a6ce3d929ad019c0d958c039d2b94a1b",
    ),
    "dialogpt-medium": Base(
        "microsoft/DialoGPT-medium", "7b40bb0f92c45fefa957d088000d8648e5c7fa33", 24, 1024, "pytorch_model.bin",
        863_000_000, None,
    ),
}  # fmt: skip
# All three have GPT-2's vocabulary.
_TOKENIZER = "tokenizer.json", 1_355_256, "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6"
_HEAD_WIDTH = 64


def folder() -> Path:
    return folders.models() / GEDI


def prepared_folder() -> Path:
    """`folder`, or else the one that an installer brought."""
    return base_folder(SHIPPED_BASE).parent


def tuned_path(role: str) -> Path:
    """Outside `folder`, as removing the downloads must not lose the user's own work."""
    return folders.data() / f"tuned-{role}.safetensors"


def download_bytes() -> int:
    return sum(BASES[name].size + _TOKENIZER[1] for name in (SHIPPED_BASE, DISCRIMINATOR_BASE))


def is_prepared() -> bool:
    return has_base(SHIPPED_BASE) and has_base(DISCRIMINATOR_BASE)


def has_base(name: str) -> bool:
    return _is_whole(base_folder(name))


def base_folder(name: str) -> Path:
    """The user's own copy, or else the one that an installer brought."""
    return next((place / name for place in places(GEDI) if _is_whole(place / name)), folder() / name)


def _is_whole(place: Path) -> bool:
    base = BASES[place.name]
    sizes = {path.name: path.stat().st_size for path in place.glob("*")}
    is_whole = sizes.get(base.weights) == base.size if base.sha256 else base.weights in sizes
    return is_whole and sizes.get(_TOKENIZER[0]) == _TOKENIZER[1] and "config.json" in sizes


def require_extra() -> None:
    if not all(map(importlib.util.find_spec, ("torch", "transformers"))):
        raise MissingExtra(GEDI)


def require_prepared() -> None:
    if not is_prepared():
        raise ModelMissing(f"The GeDi back end is not prepared yet. Run {setup_command(GEDI)}.")


def prepare(report: Report = quiet) -> None:
    """Downloads what is missing, and replaces what is damaged."""
    require_extra()
    for name in BASES:
        is_wanted = name in (SHIPPED_BASE, DISCRIMINATOR_BASE) or has_base(name)
        if is_wanted and base_folder(name).parent == folder():
            download(name, report)


def download(name: str, report: Report = quiet) -> None:
    base, gpt2, place = BASES[name], BASES[SHIPPED_BASE], folder() / name
    if base.sha256:
        weights = hub_file(base.repository, base.revision, base.weights, base.size, base.sha256)
    else:
        _, weights = pin_hub_file(base.repository, base.revision, base.weights)
    fetch(weights, place / base.weights, report)
    fetch(hub_file(gpt2.repository, gpt2.revision, *_TOKENIZER), place / _TOKENIZER[0], report)
    shape = {"n_layer": base.layers, "n_embd": base.width, "n_head": base.width // _HEAD_WIDTH}
    (place / "config.json").write_text(json.dumps({"model_type": "gpt2", **shape}), encoding="utf-8")


def remove() -> bool:
    if was_there := folder().exists():
        shutil.rmtree(folder())
    return was_there


def load(report: Report = quiet) -> Generator:
    require_extra()
    report(Progress("Loading GeDi"))
    from tactful.runtimes.gedi.generator import GediGenerator

    adapters = {role: SHIPPED / f"{role}.safetensors" for role in (*ATTRIBUTES, *GENERATOR_ROLES)}
    adapters |= {role: tuned_path(role) for role in GENERATOR_ROLES if tuned_path(role).exists()}
    return GediGenerator({name: base_folder(name) for name in BASES if has_base(name)}, adapters, DISCRIMINATOR_BASE)
