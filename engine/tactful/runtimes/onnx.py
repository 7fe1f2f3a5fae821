"""Small BERT-style encoders on ONNX Runtime."""

import functools
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

# Official builds upload telemetry unless this is set before the import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tactful.core.errors import BadModel

onnxruntime.disable_telemetry_events()

Array = NDArray[np.float32]
Result = TypeVar("Result")


def open_session(graph: Path, threads: int = 1) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # An idle thread that spins would take a core from the generator.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


def damaged_model(folder: Path) -> BadModel:
    return BadModel(f"The model in {folder} is damaged. Run `tactful setup`, or reinstall.")


class Encoder:
    """Runs one text at a time, side by side on threads. In a batch, int8 results would depend on batch-mates."""

    def __init__(self, model: Path, tokenizer: Path, window: int) -> None:
        try:
            self._session = open_session(model)
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
        except Exception as error:  # Neither library has a narrower base class.
            raise damaged_model(model.parent) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._first, self._last = self._tokenizer.encode("").ids
        self._inputs = {given.name for given in self._session.get_inputs()}
        self._window = window
        self._threads = ThreadPoolExecutor(min(8, os.cpu_count() or 1))

    def run(self, text: str) -> tuple[list[tuple[int, int]], list[list[Array]]]:
        """Each token's offsets, and the model's outputs for each of the even windows that cover the tokens."""
        tokens = self._tokenizer.encode(text, add_special_tokens=False)
        ids = tokens.ids
        count = max(1, -(-len(ids) // self._window))
        windows = (ids[len(ids) * part // count : len(ids) * (part + 1) // count] for part in range(count))
        return tokens.offsets, [self._run_window(window) for window in windows]

    def each(self, work: Callable[[str], Result], texts: Iterable[str]) -> list[Result]:
        texts = list(texts)
        return [work(texts[0])] if len(texts) == 1 else list(self._threads.map(work, texts))

    def knows(self, word: str) -> bool:
        return self.rank(word) is not None

    def rank(self, word: str) -> int | None:
        """The word's place in the vocabulary, which has the commonest first."""
        place: int | None = self._tokenizer.token_to_id(word)
        return place

    def _run_window(self, window: list[int]) -> list[Array]:
        ids = np.array([[self._first, *window, self._last]], dtype=np.int64)
        feed: dict[str, Any] = {"input_ids": ids}
        if "attention_mask" in self._inputs:
            feed["attention_mask"] = np.ones_like(ids)
        if "token_type_ids" in self._inputs:
            feed["token_type_ids"] = np.zeros_like(ids)
        return [output[0] for output in self._session.run(None, feed)]


class Embedder:
    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(folder / "model.onnx", folder / "tokenizer.json", window=254)
        self.name = folder.name
        self._remembered = functools.lru_cache(maxsize=512)(self._embed)

    def embed(self, texts: Iterable[str]) -> Array:
        return np.stack(self._encoder.each(self._remembered, texts))

    def _embed(self, text: str) -> Array:
        vector: Array = np.concatenate([states for states, *_ in self._encoder.run(text)[1]]).sum(0)
        return (vector / np.linalg.norm(vector)).astype(np.float32)
