"""What every check is: a function of a source and a candidate that gives a reason to reject it, or none."""

from collections.abc import Callable, Iterable
from typing import Protocol

from tactful.checks.source import Source
from tactful.core.generation import Embedding
from tactful.core.rewrites import Reason
from tactful.scoring.meaning import MeaningModel
from tactful.scoring.scorer import Scorer


class Models(Protocol):
    """The models that checks may ask. They remember their answers, so asking again is free."""

    @property
    def scorer(self) -> Scorer: ...

    @property
    def meaning(self) -> MeaningModel: ...

    @property
    def embedder(self) -> Embedding: ...


CandidateCheck = Callable[[Source, str, Models], Reason | None]


def first_reason(checks: Iterable[CandidateCheck], source: Source, candidate: str, models: Models) -> Reason | None:
    """Run the checks in order, and stop at the first that rejects the candidate."""
    return next(filter(None, (check(source, candidate, models) for check in checks)), None)
