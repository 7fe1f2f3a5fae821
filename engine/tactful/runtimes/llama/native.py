"""The only module that calls llama.cpp's low-level API, which changes often."""

import ctypes
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from tactful.core.errors import BadModel
from tactful.core.progress import Progress, Report, quiet
from tactful.core.threads import thread_count

Logits = NDArray[np.float32]

_SEQUENCES = 8
MOST_OUTPUTS = 40
# A prompt cannot be cancelled while it is read, so it goes in pieces of this many tokens.
_CHUNK = 128
_LARGEST_UNMAPPED = 1_500_000_000
_SMALLEST_WINDOW = 768
_LIBRARIES = Path(llama_cpp.__file__).parent / "lib"


class Line(NamedTuple):
    """All the tokens of a sequence, and for how many of the last ones logits are wanted."""

    tokens: Sequence[int]
    outputs: int = 1


def _ggml(part: str) -> ctypes.CDLL:
    # Outside Windows, opening a part of ggml by its path would load a second copy of it.
    return ctypes.CDLL(str(_LIBRARIES / f"{part}.dll")) if os.name == "nt" else llama_cpp.llama_cpp._lib


def _load_backends() -> None:
    """An installer has a back end for each generation of CPU, which llama.cpp would seek in the current folder."""
    if not _ggml("ggml").ggml_backend_reg_count():
        _ggml("ggml").ggml_backend_load_all_from_path(os.fsencode(_LIBRARIES))


_SILENCE = llama_cpp.llama_log_callback(lambda level, text, data: None)
llama_cpp.llama_log_set(_SILENCE, None)
_load_backends()
llama_cpp.llama_backend_init()


def supports_gpu() -> bool:
    return bool(llama_cpp.llama_supports_gpu_offload())


def quantize(rows: NDArray[np.float32], ggml_type: int, target: NDArray[np.uint8]) -> None:
    """Write the rows at the start of `target`, which must have room. Both arrays are contiguous."""
    sizes = map(ctypes.c_int64, (0, *rows.shape))
    _ggml("ggml-base").ggml_quantize_chunk(int(ggml_type), rows.ctypes, target.ctypes, *sizes, None)


class Model:
    def __init__(self, path: Path, gpu_layers: int = 0, report: Report = quiet) -> None:
        failures: list[Exception] = []

        def on_progress(share: float, data: object) -> bool:
            try:
                report(Progress())
            except Exception as error:  # It cannot cross the C frames.
                failures.append(error)
            return not failures

        settings = llama_cpp.llama_model_default_params()
        settings.n_gpu_layers = gpu_layers
        if path.is_file() and path.stat().st_size < _LARGEST_UNMAPPED:
            # llama.cpp repacks Q4 weights for the CPU, and a mapped file would stay in memory beside that copy.
            settings.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE
        settings.progress_callback = llama_cpp.llama_progress_callback(on_progress)
        self.on_gpu = gpu_layers != 0
        self.handle = llama_cpp.llama_model_load_from_file(os.fsencode(path), settings)
        if failures:
            raise failures[0]
        if not self.handle:
            raise BadModel(
                f"llama.cpp cannot load {path}: it is damaged, too large for this machine, or not a text generator. "
                "Download it again, or choose another model."
            )
        self._vocabulary = llama_cpp.llama_model_get_vocab(self.handle)
        self.vocabulary_size: int = llama_cpp.llama_vocab_n_tokens(self._vocabulary)
        self.longest: int = llama_cpp.llama_model_n_ctx_train(self.handle)
        first = llama_cpp.llama_vocab_bos(self._vocabulary)
        self.opening = [first] if llama_cpp.llama_vocab_get_add_bos(self._vocabulary) else []
        # A recurrent layer has one running state for each sequence, which cannot be taken back a few tokens.
        is_stateful = llama_cpp.llama_model_is_recurrent(self.handle) or llama_cpp.llama_model_is_hybrid(self.handle)
        self.can_rewind = not is_stateful
        # SentencePiece vocabularies put a space of their own before a text.
        self._adds_space = b"".join(map(self.piece, self._tokenize("a", False))) == b" a"

    def close(self) -> None:
        llama_cpp.llama_model_free(self.handle)

    def metadata(self, key: str) -> str:
        size = llama_cpp.llama_model_meta_val_str(self.handle, key.encode(), None, 0) + 1
        value = ctypes.create_string_buffer(size + 1)
        llama_cpp.llama_model_meta_val_str(self.handle, key.encode(), value, size)
        return value.value.decode(errors="replace")

    def boundary_names(self) -> dict[str, str]:
        """The first and last control tokens, as a chat template names them."""
        tokens = {"bos_token": llama_cpp.llama_vocab_bos, "eos_token": llama_cpp.llama_vocab_eos}
        found = {name: token_of(self._vocabulary) for name, token_of in tokens.items()}
        return {name: self.piece(token, special=True).decode() for name, token in found.items() if token >= 0}

    def tokenize(self, text: str, *, special: bool = False) -> list[int]:
        """Without `special`, the name of a control token is plain text. A leading space stays one space."""
        return self._tokenize(text.removeprefix(" ") if self._adds_space else text, special)

    def _tokenize(self, text: str, special: bool) -> list[int]:
        content = text.encode()
        tokens = (llama_cpp.llama_token * (len(content) + 8))()
        count = llama_cpp.llama_tokenize(self._vocabulary, content, len(content), tokens, len(tokens), False, special)
        return list(tokens[:count])

    def piece(self, token: int, *, special: bool = False) -> bytes:
        buffer = ctypes.create_string_buffer(512)
        size = llama_cpp.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, special)
        return buffer.raw[: max(0, size)]

    def is_control(self, token: int) -> bool:
        tests = (llama_cpp.llama_vocab_is_eog, llama_cpp.llama_vocab_is_control)
        return any(test(self._vocabulary, token) for test in tests)


class Session:
    """Remembers the tokens of each sequence, and computes only those after the first difference."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.sequences = _SEQUENCES if model.can_rewind else 1
        self._batch = llama_cpp.llama_batch_init(_CHUNK, 0, 1)
        self._context: Any = None
        self._window = 0
        self._held: list[list[int]] = [[] for _ in range(self.sequences)]

    def close(self) -> None:
        self._release()
        llama_cpp.llama_batch_free(self._batch)

    def reserve(self, tokens: int) -> None:
        """Make room for this many tokens in all, and drop every sequence but the first."""
        if tokens > self._window:
            self._release()
            self._open(max(_SMALLEST_WINDOW, -(-tokens * 5 // 1024) * 256))
        for sequence in range(1, self.sequences):
            self._trim(sequence, 0)

    def fork(self, sequence: int) -> None:
        """Share the first sequence's tokens with this one, at no cost."""
        self._trim(sequence, 0)
        llama_cpp.llama_memory_seq_cp(llama_cpp.llama_get_memory(self._context), 0, sequence, -1, -1)
        self._held[sequence] = list(self._held[0])

    def logits(self, lines: Mapping[int, Line], report: Report = quiet) -> dict[int, list[Logits]]:
        entries: list[tuple[int, int, int, bool]] = []
        for sequence, (tokens, outputs) in lines.items():
            first_output = len(tokens) - outputs
            self._trim(sequence, min(shared_length(self._held[sequence], tokens), first_output))
            places = range(len(self._held[sequence]), len(tokens))
            entries += [(sequence, place, tokens[place], place >= first_output) for place in places]
        results: dict[int, list[Logits]] = {sequence: [] for sequence in lines}
        for start in range(0, len(entries), _CHUNK):
            report(Progress())
            self._decode(entries[start : start + _CHUNK], results)
        return results

    def _decode(self, entries: list[tuple[int, int, int, bool]], results: dict[int, list[Logits]]) -> None:
        batch = self._batch
        batch.n_tokens = len(entries)
        for row, (sequence, place, token, is_output) in enumerate(entries):
            batch.token[row], batch.pos[row], batch.logits[row] = token, place, is_output
            batch.n_seq_id[row], batch.seq_id[row][0] = 1, sequence
        if status := llama_cpp.llama_decode(self._context, batch):
            self._release()
            raise BadModel(f"llama.cpp could not run the model (code {status}). Free some memory, or choose another.")
        for row, (sequence, _, token, is_output) in enumerate(entries):
            self._held[sequence].append(token)
            if is_output:
                pointer = llama_cpp.llama_get_logits_ith(self._context, row)
                results[sequence].append(np.ctypeslib.as_array(pointer, (self.model.vocabulary_size,)).copy())

    def _trim(self, sequence: int, length: int) -> None:
        if length < len(self._held[sequence]):
            memory = llama_cpp.llama_get_memory(self._context)
            if not (self.model.can_rewind and llama_cpp.llama_memory_seq_rm(memory, sequence, length, -1)):
                llama_cpp.llama_memory_seq_rm(memory, sequence, -1, -1)
                length = 0
            del self._held[sequence][length:]

    def _open(self, window: int) -> None:
        settings = llama_cpp.llama_context_default_params()
        settings.n_ctx, settings.n_seq_max, settings.kv_unified = window, self.sequences, True
        settings.n_batch = settings.n_ubatch = _CHUNK
        settings.n_outputs_max = settings.n_outputs_max_per_seq = MOST_OUTPUTS
        settings.n_threads = settings.n_threads_batch = thread_count()
        settings.offload_kqv = settings.op_offload = self.model.on_gpu
        self._context = llama_cpp.llama_init_from_model(self.model.handle, settings)
        if not self._context:
            raise BadModel("There is not enough memory for this model. Close other programs, or choose a smaller one.")
        self._window = window

    def _release(self) -> None:
        if self._context:
            llama_cpp.llama_free(self._context)
        self._context, self._window = None, 0
        self._held = [[] for _ in range(self.sequences)]


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((place for place, (one, other) in pairs if one != other), min(len(first), len(second)))
