"""Replace parts of a text, and find the way back to the original's offsets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tactful.core.checks import Span

Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Mapped:
    """A text, and for each of its characters the range of the original that it stands for."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Mapped":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def original(self, start: int, end: int) -> Span:
        return Span(self.starts[start], self.ends[end - 1])

    def edited(self, edits: Iterable[Edit]) -> "Mapped":
        """Apply edits that are in order and do not overlap."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, replacement in edits:
            pieces += [self.text[done:start], replacement]
            starts += [*self.starts[done:start], *[self.starts[start]] * len(replacement)]
            ends += [*self.ends[done:start], *[self.ends[end - 1]] * len(replacement)]
            done = end
        if not pieces:
            return self
        return Mapped("".join(pieces) + self.text[done:], [*starts, *self.starts[done:]], [*ends, *self.ends[done:]])


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Replace passages that do not overlap. A removed passage takes one gap with it; all else stays."""
    pieces: list[str] = []
    done = 0
    for start, end, replacement in _with_removals_joined(text, edits):
        if not replacement:
            start, end = _with_gap(text, start, end, done)
        pieces += [text[done:start], replacement]
        done = end
    return "".join(pieces) + text[done:]


def _with_removals_joined(text: str, edits: Iterable[Edit]) -> list[Edit]:
    """In order. Removals side by side in a line become one, since what follows the last decides which gap goes."""
    joined: list[Edit] = []
    for start, end, replacement in sorted(edits):
        if joined and not (replacement or joined[-1][2] or text[joined[-1][1] : start].strip(" \t")):
            start = joined.pop()[0]
        joined.append((start, end, replacement))
    return joined


def _with_gap(text: str, start: int, end: int, earliest: int) -> tuple[int, int]:
    after = end
    while after < len(text) and text[after] in " \t":
        after += 1
    if after < len(text) and text[after] not in "\r\n":
        return start, after
    before = start
    while before > earliest and text[before - 1] in " \t":
        before -= 1
    if before == 0 or text[before - 1] == "\n":
        line_end = after
        while after < len(text) and text[after] in "\r\n" and (before < 2 or text[before - 2] in "\r\n"):
            after += 1
        if after == line_end:
            after += len("\r\n") if text.startswith("\r\n", after) else text.startswith("\n", after)
    return before, after
