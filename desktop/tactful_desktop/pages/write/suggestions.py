"""The rewrites on offer for one passage, and what the writer has made of them."""

from dataclasses import dataclass, field, replace

from tactful.core.checks import Scores, Span
from tactful.core.rewrites import Alternative, Passage
from tactful.text.edits import Edit

_SENTENCE_ENDS = tuple(".!?…")


@dataclass(eq=False)
class Suggestion:
    # Where the passage is now. The spans inside `alternatives` are where it was when they were made.
    span: Span
    original: str
    scores: Scores
    label: str | None
    alternatives: list[Alternative] = field(default_factory=list)
    # Set by the writer. `favourite` is the engine's choice.
    picked: Alternative | None = None
    favourite: Alternative | None = None
    # The writer's own wording, which overrides both.
    own: str | None = None
    is_dismissed: bool = False
    is_waiting: bool = False
    # Why there are no alternatives, or no more.
    reason: str = ""

    @classmethod
    def of(cls, passage: Passage, span: Span, draft: str) -> "Suggestion":
        return cls(span, span.of(draft), passage.scores, passage.label)

    @property
    def chosen(self) -> Alternative | None:
        return self.picked or self.favourite

    @property
    def replacement(self) -> str | None:
        if self.is_dismissed:
            return None
        if self.own is not None:
            return self.own
        return self.chosen.text if self.chosen else None

    def offer(self, alternative: Alternative) -> None:
        if all(alternative.text != known.text for known in self.alternatives):
            self.alternatives.append(alternative)
            if self.favourite is None or alternative.merit > self.favourite.merit:
                self.favourite = alternative

    def copy(self) -> "Suggestion":
        return replace(self, alternatives=list(self.alternatives), is_waiting=False)

    def follow(self, edit: Edit, draft: str) -> bool:
        """Move with an edit that gave `draft`. False when the edit changed this passage or ran on from it."""
        start, end, replacement = edit
        span = moved(self.span, Span(start, end), len(replacement) - (end - start))
        if span is None:
            return False
        is_extended = start == self.span.end and not _is_boundary(self.original, draft[span.end : span.end + 1])
        is_joined = end == self.span.start and bool(draft[max(0, span.start - 1) : span.start].strip())
        self.span = span
        return not (is_extended or is_joined)


def moved(span: Span, changed: Span, growth: int) -> Span | None:
    if changed.end <= span.start:
        return Span(span.start + growth, span.end + growth)
    return span if changed.start >= span.end else None


def _is_boundary(passage: str, following: str) -> bool:
    return following in ("", "\n") or (following.isspace() and passage.endswith(_SENTENCE_ENDS))
