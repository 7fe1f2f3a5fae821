"""What the scorer sees in a text, before any policy decides what to flag."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from tactful.core.checks import Scores, Span, TextKind
from tactful.core.labels import HEADS

# Scores are kept to this many decimal places, and stored as whole numbers.
PLACES = 5
# The strength from which a word counts as hurtful.
CLEAR_MARK = 0.5


class Mark(NamedTuple):
    """A word, and how likely it is to be what hurts."""

    start: int
    end: int
    strength: float
    is_swearing: bool = False

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True)
class Segment:
    """A sentence."""

    span: Span
    # Every one of HEADS.
    scores: Scores
    marks: tuple[Mark, ...] = ()
    # The run of words that reads as rude where no single word is at fault, if one stands out.
    clause: Span | None = None
    # Phone numbers and addresses, where the sentence may expose someone.
    contacts: tuple[Span, ...] = ()
    # Whether a comment shows it as someone else's words.
    is_quoted: bool = False


@dataclass(frozen=True)
class Assessment:
    segments: tuple[Segment, ...]
    set_aside: tuple[Span, ...] = ()
    unchecked: tuple[Span, ...] = ()
    text_kind: TextKind = "draft"

    def packed(self) -> str:
        """As text to store. Only a scorer with the same fingerprint can unpack it."""
        segments = [
            (one.span, [round(one.scores[head] * 10**PLACES) for head in HEADS], one.marks, one.clause, one.contacts)
            for one in self.segments
        ]
        quoted = [int(segment.is_quoted) for segment in self.segments]
        return json.dumps([segments, quoted, self.set_aside, self.unchecked, self.text_kind], separators=(",", ":"))

    @classmethod
    def unpacked(cls, packed: str) -> "Assessment":
        stored, quoted, set_aside, unchecked, text_kind = json.loads(packed)
        segments = (
            Segment(
                Span(*span),
                {head: score / 10**PLACES for head, score in zip(HEADS, scores, strict=True)},
                tuple(map(Mark._make, marks)),
                clause and Span(*clause),
                tuple(map(Span._make, contacts)),
                bool(is_quoted),
            )
            for (span, scores, marks, clause, contacts), is_quoted in zip(stored, quoted, strict=True)
        )
        return cls(tuple(segments), tuple(map(Span._make, set_aside)), tuple(map(Span._make, unchecked)), text_kind)
