"""One pass of the scorer's network over a sentence or two, as a reader would see them."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tactful.core.checks import Span
from tactful.core.labels import HEADS
from tactful.english.disguises import unmask
from tactful.english.language import is_foreign, without_foreign_words
from tactful.english.lists import word_list
from tactful.english.names import neutral_names
from tactful.english.spelling import Spelling
from tactful.english.words import FUNCTION_WORDS
from tactful.runtimes.onnx import Array, Encoder
from tactful.scoring.assessment import CLEAR_MARK, Mark
from tactful.text.edits import Mapped

WINDOW = 126
_FAINTEST_MARK = -2.2
_WORD = re.compile(r"[^\W_]+(?:'[a-z]{1,2}\b)?")
_PROFANE = word_list("profane")
_NOTHING = np.full(len(HEADS), -20, np.float32)


@dataclass(frozen=True, slots=True)
class Reading:
    # One for each of HEADS, before calibration.
    logits: Array
    marks: tuple[Mark, ...] = ()
    # The run of rude-looking words that stands out most, if there is one.
    clause: Span | None = None
    # Of a sentence in another language, only the English words are read.
    is_foreign: bool = False


class Reader:
    def __init__(self, folder: Path) -> None:
        self.encoder = Encoder(folder / "model.onnx", folder / "tokenizer.json", WINDOW)
        self._spelling = Spelling(self.encoder.rank)
        # After an edit, only the changed sentences are read again.
        self._remembered = functools.lru_cache(maxsize=20_000)(self.read)

    def read_each(self, texts: Iterable[str]) -> list[Reading]:
        """Side by side on threads."""
        texts = list(texts)
        distinct = dict.fromkeys(texts)
        readings = dict(zip(distinct, self.encoder.each(self._remembered, distinct), strict=True))
        return [readings[text] for text in texts]

    def read(self, text: str) -> Reading:
        plain = unmask(text)
        plain = plain.edited(neutral_names(plain.text))
        if foreign := is_foreign(plain.text, self._spelling):
            plain = plain.edited(without_foreign_words(plain.text, self._spelling))
        else:
            plain = plain.edited(self._spelling.corrections(plain.text))
        said = _WORD.findall(plain.text.lower())
        if not said:
            return Reading(_NOTHING, is_foreign=foreign)
        offsets, windows = self.encoder.run(plain.text)
        logits = functools.reduce(np.maximum, [labels for labels, _ in windows])
        if not offsets:
            return Reading(logits, is_foreign=foreign)
        words, clauses = np.concatenate([marks[1:-1] for _, marks in windows]).T
        has_marks = not _PROFANE.isdisjoint(said) or words.max() > _FAINTEST_MARK
        marks = _marks(plain, offsets, words) if has_marks else ()
        return Reading(logits, marks, _clause(plain, offsets, clauses), foreign)


def sigmoid(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-logits)), np.float32)


def _marks(plain: Mapped, offsets: list[tuple[int, int]], logits: Array) -> tuple[Mark, ...]:
    by_character = np.zeros(len(plain.text), np.float32)
    for token in np.flatnonzero(logits > _FAINTEST_MARK):
        by_character[slice(*offsets[token])] = sigmoid(logits[token])
    strengths = by_character.tolist()
    marks: dict[Span, Mark] = {}
    strength = 0.0
    for word in _WORD.finditer(plain.text):
        # A small word may end a hurtful phrase, as in "shut up", but does not hurt by itself.
        if strength < CLEAR_MARK and word[0].lower() in FUNCTION_WORDS:
            strength = 0.0
            continue
        is_swearing = word[0].lower() in _PROFANE
        strength = 1.0 if is_swearing else round(sum(strengths[word.start() : word.end()]) / len(word[0]), 3)
        if strength > 0.05:
            # One gesture may stand for two words.
            mark = Mark(*plain.original(*word.span()), strength, is_swearing)
            marks[mark.span] = max(mark, marks.get(mark.span, mark))
    return tuple(marks.values())


def _clause(plain: Mapped, offsets: list[tuple[int, int]], logits: Array) -> Span | None:
    first = last = int(logits.argmax())
    if logits[first] < 0:
        return None
    while first and logits[first - 1] > -1:
        first -= 1
    while last + 1 < len(logits) and logits[last + 1] > -1:
        last += 1
    start, end = offsets[first][0], offsets[last][1]
    words = [word.span() for word in _WORD.finditer(plain.text) if word.start() < end and start < word.end()]
    return plain.original(words[0][0], words[-1][1]) if len(words) > 1 else None
