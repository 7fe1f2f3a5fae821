"""A rewrite says what its draft meant, by a learned model's judgement."""

from tactful.checks.reason import Models
from tactful.checks.source import Source
from tactful.core.rewrites import Reason
from tactful.scoring.meaning import OFFER_THRESHOLD

CHANGED = Reason("meaning", "changed or lost your point")


def meaning(source: Source, candidate: str, models: Models) -> Reason | None:
    return None if models.meaning.score(source.text, candidate, source.context) >= OFFER_THRESHOLD else CHANGED
