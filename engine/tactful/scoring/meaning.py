"""Judges whether a rewrite says what a text meant."""

import difflib
import functools
import math
from collections.abc import Iterator
from pathlib import Path

import tactful_models
from tactful.core.errors import BadInput
from tactful.english.sentences import split_sentences
from tactful.runtimes.deberta.entailment import Entailment

SHIPPED = tactful_models.FOLDER / "meaning"
# In characters. A sentence that is longer than this is also more than the generator rewrites well.
LONGEST_CHANGE = 2000
MOST_CHANGES = 200

# The least score of a rewrite that keeps the meaning. On written pairs, both kinds of error are about as common here.
THRESHOLD = 0.53
# The least score of a rewrite that is offered. A generator's mistakes score higher than written ones, and no rewrite
# is better than a wrong one.
OFFER_THRESHOLD = 0.7
# In characters: texts up to this length are read whole, as the model was trained.
_SHORT = 260
# A longer text means much the same whatever it answers.
_DEPENDS_ON_CONTEXT = 70


class MeaningModel:
    """The small network ships in the wheel. Once set-up has made the large one, that is used."""

    def __init__(self, prepared: Path | None = None) -> None:
        """`prepared` is the large network's folder."""
        graph = SHIPPED / ("large" if prepared else "small") / "graph.onnx"
        self._logit = functools.lru_cache(maxsize=20_000)(Entailment(graph, prepared or graph.parent).logit)

    def score(self, text: str, rewrite: str, context: str = "") -> float:
        """From 0 to 1. In a long text, it is the least among the places that changed."""
        changes = list(_changes(text, rewrite))
        if len(changes) > MOST_CHANGES or any(len(side) > LONGEST_CHANGE for change in changes for side in change):
            raise BadInput(
                f"The texts differ in more than {MOST_CHANGES} places, or in more than {LONGEST_CHANGE:,} characters "
                "in a row. Compare a paragraph at a time."
            )
        score = min((self._both_ways(*change) for change in changes), default=1.0)
        if context.strip() and len(text) <= _DEPENDS_ON_CONTEXT and score < OFFER_THRESHOLD:
            score = max(score, self._both_ways(in_context(text, context), rewrite))
        return round(score, 4)

    def follows(self, premise: str, hypothesis: str) -> float:
        """The logit that the second text follows from the first."""
        return self._logit(premise, hypothesis)

    def _both_ways(self, text: str, rewrite: str) -> float:
        """The chance that the rewrite adds nothing, times the chance that it loses nothing."""
        logits = self.follows(text, rewrite), self.follows(rewrite, text)
        return math.prod(1 / (1 + math.exp(-logit)) for logit in logits)


def in_context(text: str, context: str) -> str:
    return f'In answer to "{" ".join(context.split())[-240:]}": {text}'


def _changes(text: str, rewrite: str) -> Iterator[tuple[str, str]]:
    """Each run of sentences that differs. One that was added or removed is read beside its neighbours."""
    if text.split() == rewrite.split():
        return
    if max(len(text), len(rewrite)) <= _SHORT:
        yield " ".join(text.split()), " ".join(rewrite.split())
        return
    before, after = ([" ".join(span.of(whole).split()) for span in split_sentences(whole)] for whole in (text, rewrite))
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, after).get_opcodes():
        if tag == "replace" and end - start == new_end - new_start and len(" ".join(before[start:end])) > 2 * _SHORT:
            yield from zip(before[start:end], after[new_start:new_end], strict=True)
        elif tag != "equal":
            reach = int(end - start != new_end - new_start)
            yield (
                " ".join(before[max(0, start - reach) : end + reach]),
                " ".join(after[max(0, new_start - reach) : new_end + reach]),
            )
