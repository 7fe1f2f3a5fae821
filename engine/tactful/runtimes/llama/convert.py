"""Turn a SmolLM2 checkpoint into a quantized GGUF, a tensor at a time and without PyTorch."""

import errno
import json
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy the checkpoint's bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from tactful.core.errors import BadModel
from tactful.core.progress import Progress, Report, quiet
from tactful.core.threads import thread_count
from tactful.runtimes.llama import native
from tactful.runtimes.llama.quantization import tensor_type

Weights = NDArray[np.float32]

# Only this many rows of a tensor are in full precision at once, on each thread.
_BLOCK_ROWS = 512


def convert(
    checkpoint: Path, target: Path, *, name: str, quantization: str, adapter: Path | None = None, report: Report = quiet
) -> None:
    """`adapter` holds LoRA factors with their scale folded in. They are merged before quantizing."""
    config, shapes = _read_json(checkpoint / "config.json"), _shapes(checkpoint)
    factors = load_file(adapter) if adapter else {}
    _require_fit(factors, shapes)
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_name(name)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantization}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    if adapter:
        writer.add_string("tactful.prompt_format", "plain")
    _add_architecture(writer, config)
    _add_tokenizer(writer, checkpoint, config)
    types = _add_tensor_list(writer, shapes, quantization, config["num_hidden_layers"])
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, key in enumerate(shapes):
            report(Progress("Preparing the model", done, len(shapes)))
            writer.write_tensor_data(_quantized(checkpoint, key, factors, config, types[key]))
        report(Progress("Preparing the model", len(shapes), len(shapes)))
    except OSError as error:
        # NumPy reports a short write with no error number.
        raise OSError(error.errno or errno.ENOSPC, error.strerror, error.filename) from error
    finally:
        writer.close()


def _add_tensor_list(
    writer: gguf.GGUFWriter, shapes: dict[str, list[int]], quantization: str, layers: int
) -> dict[str, gguf.GGMLQuantizationType]:
    """Returns the type of each of the checkpoint's tensors."""
    names, types = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers), {}
    for key, shape in shapes.items():
        name = names.get_name(key, (".weight",))
        types[key] = tensor_type(quantization, name, shape, layers)
        byte_shape = gguf.quant_shape_to_byte_shape(shape, types[key])
        writer.add_tensor_info(name, byte_shape, np.dtype(np.uint8), math.prod(byte_shape), types[key])
    return types


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any]) -> None:
    tokenizer = _read_json(checkpoint / "tokenizer.json")
    numbers = tokenizer["model"]["vocab"]
    tokens = sorted(numbers, key=numbers.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_pad_token_id(config["pad_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_read_json(checkpoint / "tokenizer_config.json")["chat_template"])


def _shapes(checkpoint: Path) -> dict[str, list[int]]:
    with safe_open(checkpoint / "model.safetensors", "numpy") as tensors:
        return {key: tensors.get_slice(key).get_shape() for key in sorted(tensors.keys())}


def _require_fit(factors: dict[str, Weights], shapes: dict[str, list[int]]) -> None:
    """A factor that matched no weight would leave the model untuned, with no sign of it."""
    if not factors.keys() <= {name for key in shapes for name in _factor_names(key)}:
        raise BadModel("The adapter that came with Tactful does not fit its model. Reinstall Tactful.")


def _quantized(
    checkpoint: Path, key: str, factors: dict[str, Weights], config: dict[str, Any], kind: gguf.GGMLQuantizationType
) -> NDArray[Any]:
    # Opening it anew for each tensor lets go of the pages that were mapped for the last.
    with safe_open(checkpoint / "model.safetensors", "numpy") as tensors:
        published: NDArray[Any] = tensors.get_tensor(key)
    if published.ndim == 1:
        return published.astype(np.float32)
    down, up = _factor_names(key)
    change = factors[up].astype(np.float32) @ factors[down].astype(np.float32) if down in factors else None
    result = np.empty(gguf.quant_shape_to_byte_shape(published.shape, kind), np.uint8)
    order = _llama_row_order(key, len(published), config)

    def fill(start: int) -> None:
        rows = order[start : start + _BLOCK_ROWS]
        weights = published[rows].astype(np.float32)
        native.quantize(weights if change is None else weights + change[rows], kind, result[start:])

    with ThreadPoolExecutor(thread_count()) as threads:
        list(threads.map(fill, range(0, len(order), _BLOCK_ROWS)))
    return result


def _factor_names(key: str) -> tuple[str, str]:
    module = key.removesuffix(".weight")
    return f"{module}.lora_A.weight", f"{module}.lora_B.weight"


def _llama_row_order(key: str, rows: int, config: dict[str, Any]) -> NDArray[np.intp]:
    """llama.cpp rotates neighbouring pairs of a head's dimensions, where the checkpoint rotates its two halves."""
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}.get(key.split(".")[-2])
    order = np.arange(rows)
    return order if heads is None else order.reshape(heads, 2, -1).swapaxes(1, 2).ravel()


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
