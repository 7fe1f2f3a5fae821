"""Orders the alternatives that passed every check."""

from tactful.core.checks import Scores

# Set by judgement, not fitted.
_MEANING, _LIKELIHOOD, _RUDENESS, _VOICE, _OTHER_STYLE = 2.5, 1.0, 1.0, 2.0, 0.1


def merit(meaning: float, log_probability: float, scores: Scores, voice_share: float, is_other_style: bool) -> float:
    """Higher is better. `voice_share` is how much of the wording of the user's own examples it has."""
    return (
        _MEANING * meaning
        + _LIKELIHOOD * log_probability
        - _RUDENESS * (scores["toxicity"] + scores["rudeness"])
        + _VOICE * voice_share
        - _OTHER_STYLE * is_other_style
    )
