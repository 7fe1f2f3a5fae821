"""Let a sentence's neighbours add to what it says alone.

Each sentence is read alone first, and each pair by itself, so no text around an insult or a harm can lower its score.
"""

from collections.abc import Callable, Sequence

import numpy as np

from tactful.core.checks import Span
from tactful.core.labels import HARM_HEADS, HEADS, KIND_HEADS
from tactful.english.sentences import EXCLAMATION
from tactful.runtimes.onnx import Array
from tactful.scoring.calibration import Calibration
from tactful.scoring.reader import Reading

# A pair is read if either sentence comes within this many logits of a threshold. Half of a scam looks innocent.
_NEAR, _NEAR_HARM = 2.0, 3.5
# So short a text is one remark, whose halves may both look innocent.
_ALWAYS_PAIRED = 2
_LONGEST_PAIR = 220
# The share of the say that a pair has, in rudeness and the harms, and in the other heads.
_FULL_SHARE, _SHARE = 1.0, 0.5
# Praise may be sincere, so a neighbour can lower implied rudeness, by at most this many logits.
_MOST_LOWERED = 1.0
# Each sentence is a chance of a false alarm, so implied rudeness loses this many logits as a text's length doubles.
_CAUTION, _SHORT_TEXT, _LONG_TEXT = 0.4, 2, 16
# Neither applies where the sentence alone reaches these logits of rudeness or of toxicity: that is abuse.
_SURELY_RUDE, _HOSTILE = 1.8, 0.0
_SOME_JOY = -1.0

_RUDENESS, _TOXICITY, _JOY, _SARCASM = map(HEADS.index, ("rudeness", "toxicity", "joy", KIND_HEADS["sarcasm"]))
_KINDS = [HEADS.index(head) for head in KIND_HEADS.values()]
IS_HARM = np.isin(HEADS, [*HARM_HEADS.values()])
_HARM_LEAD = np.float32(_NEAR_HARM - _NEAR) * IS_HARM
_SHARES = np.where(IS_HARM | (np.array(HEADS) == "rudeness"), _FULL_SHARE, _SHARE).astype(np.float32)


def in_context(
    texts: Sequence[str],
    readings: Sequence[Reading],
    calibration: Calibration,
    read_each: Callable[[list[str]], list[Reading]],
) -> Array:
    """The calibrated logits of each sentence."""
    alone = calibration.logits(np.array([reading.logits for reading in readings]))
    if len(texts) == 1:
        return alone
    is_near = (calibration.margins(alone + _HARM_LEAD) > -_NEAR).tolist()
    firsts = [
        first
        for first in range(len(texts) - 1)
        if (len(texts) <= _ALWAYS_PAIRED or is_near[first] or is_near[first + 1])
        and len(texts[first]) + len(texts[first + 1]) < _LONGEST_PAIR
        and not (readings[first].is_foreign or readings[first + 1].is_foreign)
    ]
    logits, rudest = alone.copy(), np.full(len(texts), -np.inf, np.float32)
    for first, pair in zip(firsts, read_each([" ".join(texts[first : first + 2]) for first in firsts]), strict=True):
        together = calibration.logits(pair.logits)
        for place, other in ((first, first + 1), (first + 1, first)):
            # A neighbour's fault must not raise an innocent sentence.
            is_own = alone[place] >= alone[other]
            is_own[_RUDENESS] |= _has_clause(pair, len(texts[first]), is_second=place > first)
            blended = alone[place] + _SHARES * (together - alone[place])
            logits[place] = np.where(is_own, np.maximum(logits[place], blended), logits[place])
            if (rudeness := blended[_RUDENESS] if is_own[_RUDENESS] else alone[place, _RUDENESS]) > rudest[place]:
                rudest[place] = rudeness
                logits[place, _KINDS] = (alone[place, _KINDS] + together[_KINDS]) / 2
    is_paired = np.isfinite(rudest)
    logits[is_paired, _RUDENESS] = np.maximum(rudest, alone[:, _RUDENESS] - _MOST_LOWERED)[is_paired]
    logits[:, _RUDENESS] -= _CAUTION * np.log2(np.clip(len(texts), _SHORT_TEXT, _LONG_TEXT) / _SHORT_TEXT)
    is_abuse = (alone[:, _RUDENESS] >= _SURELY_RUDE) | (alone[:, _TOXICITY] >= _HOSTILE)
    logits[is_abuse, _RUDENESS] = np.maximum(logits, alone)[is_abuse, _RUDENESS]
    _join_punch_lines(texts, logits)
    return logits


def _join_punch_lines(texts: Sequence[str], logits: Array) -> None:
    """A few words of praise, straight after sarcasm, are its punch line: the two are one remark."""
    for place in range(1, len(texts)):
        is_praise = EXCLAMATION.fullmatch(texts[place]) and logits[place, _JOY] > _SOME_JOY
        before = logits[place - 1]
        if is_praise and before[_SARCASM] == before[_KINDS].max() and before[_RUDENESS] > logits[place, _RUDENESS]:
            logits[place, [_RUDENESS, *_KINDS]] = before[[_RUDENESS, *_KINDS]]


def _has_clause(pair: Reading, joint: int, *, is_second: bool) -> bool:
    half = Span(joint, _LONGEST_PAIR) if is_second else Span(0, joint)
    return bool(pair.clause and pair.clause.overlaps(half))
