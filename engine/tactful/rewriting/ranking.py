"""Weighs the alternatives that passed every check."""

import math

from tactful.core.checks import Scores

# A logistic model, fitted to labelled samples of the default generator (`tuning/doubts.csv`).
_MEANING, _LIKELIHOOD, _BASE = 0.88, 0.18, 0.67
# So that neither a long text nor another generator's flatter chances can outweigh a sure check of meaning.
_MOST_TOKENS, _LEAST_LIKELIHOOD = 20, -10.0
_MOST_MEANING = 0.98
# In logits of confidence, set by judgement.
_RUDENESS, _VOICE, _OTHER_STYLE = 2.0, 5.0, 0.25


def confidence(meaning: float, log_probability: float, text: str) -> float:
    """The chance that a rewrite keeps the point. A generator that hesitated is more often wrong.

    `log_probability` is the mean over its tokens.
    """
    likelihood = max(_LEAST_LIKELIHOOD, log_probability * min(len(text.split()) + 2, _MOST_TOKENS))
    return 1 / (1 + math.exp(-_MEANING * _logit(min(meaning, _MOST_MEANING)) - _LIKELIHOOD * likelihood - _BASE))


def merit(confidence: float, scores: Scores, voice_share: float, is_other_style: bool) -> float:
    """Higher is better. `voice_share` is how much of the wording of the user's own examples it has."""
    return (
        _logit(confidence)
        - _RUDENESS * (scores["toxicity"] + scores["rudeness"])
        + _VOICE * voice_share
        - _OTHER_STYLE * is_other_style
    )


def _logit(chance: float) -> float:
    return math.log(chance / (1 - chance))
