"""A rewrite says what its draft meant, by a learned model's judgement."""

from tactful.checks.reason import Models
from tactful.checks.source import Source
from tactful.core.rewrites import Reason
from tactful.english.words import stems
from tactful.scoring.meaning import OFFER_THRESHOLD

CHANGED = Reason("meaning", "changed or lost your point")

# In a team's voice, a rewrite needs this share of what the team's own pairs score, and never less than the floor.
_SHARE_OF_OWN, _FLOOR = 0.8, 0.4


def meaning(source: Source, candidate: str, models: Models) -> Reason | None:
    score = models.meaning.score(source.text, candidate, source.context)
    return None if score >= OFFER_THRESHOLD or _is_as_free_as_own(score, source, candidate, models) else CHANGED


def _is_as_free_as_own(score: float, source: Source, candidate: str, models: Models) -> bool:
    """A team may understate on purpose, and its wording wins over ours."""
    if score < _FLOOR or not source.voice or stems(" ".join(source.voice)) - stems(candidate):
        return False
    return score >= _SHARE_OF_OWN * min(models.meaning.score(pair.text, pair.rewrite) for pair in source.examples)
