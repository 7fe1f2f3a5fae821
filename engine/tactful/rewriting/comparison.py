"""Tells whether any rewrite, the writer's own included, says what a text meant."""

from tactful.checks.facts import facts
from tactful.checks.meaning import CHANGED
from tactful.checks.reason import Models
from tactful.checks.source import Source
from tactful.core.rewrites import Comparison
from tactful.scoring.meaning import THRESHOLD


def compare(text: str, rewrite: str, context: str, models: Models) -> Comparison:
    """A changed fact scales the score down to below the threshold, so that the score and the verdict agree."""
    score = models.meaning.score(text, rewrite, context)
    reason = facts(Source(text, models.scorer.check(text).findings, context), rewrite, models)
    if reason:
        score = round(0.9 * THRESHOLD * score, 4)
    if score >= THRESHOLD:
        return Comparison(True, score)
    return Comparison(False, score, f"The rewrite {(reason or CHANGED).description}.")
