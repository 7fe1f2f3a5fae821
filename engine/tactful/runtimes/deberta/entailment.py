"""Asks a DeBERTa-v3 cross-encoder whether one text follows from another."""

import json
import threading
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tactful.core.threads import thread_count
from tactful.runtimes.deberta.convert import FURTHEST
from tactful.runtimes.onnx import damaged_model, open_session

WEIGHTS, TOKENIZER = "weights.safetensors", "tokenizer.json"
_FIRST, _SEPARATOR = 1, 2
_TYPES = {"I8": np.int8, "F16": np.float16, "F32": np.float32}


class Entailment:
    """Loads at its first question. Safe to call from several threads.

    The weights are inputs of the graph, read in place from their file. So loading is quick, and processes share them.
    """

    def __init__(self, graph: Path, folder: Path) -> None:
        self._graph, self._folder = graph, folder
        self._loading = threading.Lock()
        self._session: Any = None

    def _load(self) -> None:
        try:
            self._weights = _mapped(self._folder / WEIGHTS)
            self._words, self._scales = self._weights.pop("words"), self._weights.pop("words.scales")
            self._tokenizer = Tokenizer.from_file(str(self._folder / TOKENIZER))
            self._session = open_session(self._graph, thread_count())
        except Exception as error:  # Neither library has a narrower base class.
            raise damaged_model(self._folder) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A typed "[SEP]" stays text.
        self._tokenizer.encode_special_tokens = True

    def logit(self, premise: str, hypothesis: str) -> float:
        with self._loading:
            if self._session is None:
                self._load()
        ids = pair_ids(self._tokenizer, premise, hypothesis)
        places, reach = np.arange(len(ids)), min(len(ids) - 1, FURTHEST)
        feed = {
            "embeddings": self._words[ids] * self._scales[ids, None],
            "rows": np.arange(FURTHEST - reach, FURTHEST + reach + 1, dtype=np.int64),
            "distances": (np.clip(places[:, None] - places, -reach, reach) + reach).astype(np.int64),
        }
        [[[contradiction, entailment, neutral]]] = self._session.run(None, feed | self._weights)
        return float(entailment - np.logaddexp(contradiction, neutral))


def _mapped(path: Path) -> dict[str, NDArray[Any]]:
    """A safetensors file's tensors as views of it. The library would copy them."""
    content = np.asarray(np.memmap(path, mode="r"))
    end = 8 + int.from_bytes(content[:8].tobytes(), "little")
    return {
        name: content[end:][slice(*tensor["data_offsets"])].view(_TYPES[tensor["dtype"]]).reshape(tensor["shape"])
        for name, tensor in json.loads(content[8:end].tobytes()).items()
    }


def pair_ids(tokenizer: Tokenizer, premise: str, hypothesis: str) -> list[int]:
    first, second = (tokenizer.encode(text, add_special_tokens=False).ids for text in (premise, hypothesis))
    return [_FIRST, *first, _SEPARATOR, *second, _SEPARATOR]
