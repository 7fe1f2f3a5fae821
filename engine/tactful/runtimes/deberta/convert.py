"""Merge an adapter into a DeBERTa-v3 checkpoint, and quantize the result for `Entailment`."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from tactful.core.progress import Progress, Report, quiet

Tensors = dict[str, NDArray[Any]]

# Tokens further apart than this are seen as this far apart.
FURTHEST = 80
# Mixes each run of 32 numbers. On both sides of a product it changes nothing, and leaves no outlier to spoil a scale.
ROTATION = functools.reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32) / 2**0.5] * 5)
EPSILON = 1e-7
# With more than seven bits, sums of products overflow on a CPU that lacks VNNI.
_LARGEST_WEIGHT, _LARGEST_EMBEDDING = 63, 127
_LAYERS = "deberta.encoder.layer."
_UNCHANGED = [
    f"{module}.{part}" for module in ("deberta.embeddings.LayerNorm", "pooler.dense") for part in ("weight", "bias")
]


def convert(
    checkpoint: Path, adapter: Path, target: Path, words: list[int] | None = None, report: Report = quiet
) -> None:
    """`words` are the rows of the embedding table to keep. None keeps all."""
    trained = load_file(adapter)
    with safe_open(checkpoint, "numpy") as base:
        names = [name for name in base.keys() if name.startswith(_LAYERS)]  # noqa: SIM118
        table = base.get_tensor("deberta.embeddings.word_embeddings.weight")
        tensors = _embeddings(table if words is None else table[words])
        del table
        tensors |= position_tables(base) | {name: base.get_tensor(name) for name in _UNCHANGED}
        tensors |= {name: part.astype(np.float32) for name, part in trained.items() if "lora" not in name}
        for done, name in enumerate(names):
            report(Progress("Preparing the meaning check", done, len(names)))
            weight, module = base.get_tensor(name), name.removesuffix(".weight")
            if weight.ndim == 1:
                tensors[name] = weight
                continue
            if f"{module}.lora_A.weight" in trained:
                down, up = (trained[f"{module}.lora_{factor}.weight"].astype(np.float32) for factor in "AB")
                weight = weight + up @ down
            rotated = (weight.reshape(-1, len(ROTATION)) @ ROTATION).reshape(weight.shape)
            steps, tensors[f"{module}.scales"] = _quantized(rotated, _LARGEST_WEIGHT)
            tensors[name] = np.ascontiguousarray(steps.T)
    save_file(tensors, target)


def position_tables(base: Any) -> Tensors:
    """Each layer's keys and queries for each distance. They do not depend on the text, and are not adapted."""
    distances = base.get_tensor("deberta.encoder.rel_embeddings.weight")
    middle = len(distances) // 2
    distances = distances[middle - FURTHEST : middle + FURTHEST + 1]
    distances = (distances - distances.mean(1, keepdims=True)) / np.sqrt(distances.var(1, keepdims=True) + EPSILON)
    distances = distances * base.get_tensor("deberta.encoder.LayerNorm.weight")
    distances = distances + base.get_tensor("deberta.encoder.LayerNorm.bias")
    modules = [name.removesuffix(".bias") for name in base.keys() if name.endswith(("y_proj.bias",))]  # noqa: SIM118
    return {
        f"{module}.positions": (
            distances @ base.get_tensor(f"{module}.weight").T + base.get_tensor(f"{module}.bias")
        ).astype(np.float16)
        for module in modules
    }


def _embeddings(table: NDArray[np.float32]) -> Tensors:
    # In parts, since the table is most of the model and each step copies it.
    steps, scales = zip(*(_quantized(part, _LARGEST_EMBEDDING) for part in np.array_split(table, 16)), strict=True)
    return {"words": np.concatenate(steps), "words.scales": np.concatenate(scales)}


def _quantized(weights: NDArray[np.float32], largest: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole steps, and a scale for each row."""
    scales = np.maximum(np.abs(weights).max(1), 1e-8) / largest
    return np.rint(weights / scales[:, None]).astype(np.int8), scales.astype(np.float32)
