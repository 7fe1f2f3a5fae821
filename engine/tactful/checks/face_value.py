"""A text with no trace of rudeness means what it says, so a forced rewrite of it stays close."""

from dataclasses import replace

from tactful.checks.meaning import CHANGED
from tactful.checks.reason import Models
from tactful.checks.source import Source
from tactful.core.rewrites import Reason
from tactful.english.statements import RUDE
from tactful.english.words import stems

_LEAST_MEANING, _LEAST_SIMILARITY = 0.9, 0.85
# A logit. The large model sees some sarcasm that the scorer is too sure of to have it reread.
_SUSPICION = 0.5


def face_value(source: Source, candidate: str, models: Models) -> Reason | None:
    """The generator and the check of meaning learned from rude drafts, and can both take sincere thanks for sarcasm."""
    if source.findings or _may_be_rude(source, models):
        return None
    said = source.without_voice(candidate)
    before, after = models.embedder.embed([source.text, said])
    # A "please" alone moves a short sentence's embedding far.
    is_close = before @ after >= _LEAST_SIMILARITY or stems(source.text) == stems(said)
    return None if is_close and models.meaning.score(source.text, said) >= _LEAST_MEANING else CHANGED


def _may_be_rude(source: Source, models: Models) -> bool:
    strict = models.scorer.check(source.text, policy=replace(source.policy, sensitivity="high"))
    return strict.flagged or models.meaning.follows(source.text, RUDE) > _SUSPICION
