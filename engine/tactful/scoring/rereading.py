"""Has the large model reread the sentences that the scorer is in doubt about, and blends the two opinions."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from tactful.core.labels import HARM_HEADS, HARMS, HEADS, KIND_HEADS
from tactful.english.lists import word_list
from tactful.english.statements import OF_HARMS, RUDE
from tactful.english.words import words
from tactful.runtimes.onnx import Array

# A margin is how many logits the scorer is above a head's normal threshold. Between these, it is in doubt.
_RUDE_DOUBT, _LONG_TEXT_RUDE_DOUBT, _HARM_DOUBT = (-3.3, 3.0), (-1.5, 2.0), (-2.5, 3.0)
# Narrow, since the large model reads disguised and misspelt insults worse than the scorer does.
_HOSTILITY_DOUBT = (-1.0, 1.2)
# The large model takes some plain rudeness for these, which would cost a writer their rewrite.
_RUDE_HARMS, _RUDE_HARM_DOUBT = ("threat", "urging_self_harm", "sexual_harassment"), (-0.7, 3.0)
# The large model's share of the say, and the logit at which it has no opinion.
_SHARE, _RUDE_SHARE = 0.55, 0.45
_RUDE_NEUTRAL, _HARM_NEUTRAL = 0.1, 0.3
# The large model hardly sees shouting or a blunt order, so a demand with this margin stands.
_CLEAR_DEMAND = 1.2
# The scorer's margin for self-harm counts as at least this in a sentence with a word of distress.
_LEAST_WITH_DISTRESS = -1.0
# In characters. A text this short, of one or two sentences, is one remark.
_ONE_REMARK = 220
_LONGEST_SENTENCE = 400

_RUDENESS, _OBSCENE = HEADS.index("rudeness"), HEADS.index("obscene")
_KINDS, _DEMAND = [HEADS.index(head) for head in KIND_HEADS.values()], list(KIND_HEADS).index("demand")
_HOSTILITY = [HEADS.index(head) for head in ("toxicity", "insult")]
_SELF_HARM = HEADS.index(HARM_HEADS["self_harm"])
_DISTRESS = word_list("distress")
_HARMS = [HEADS.index(HARM_HEADS[harm]) for harm in HARMS]


class Rereader:
    def __init__(self, follows: Callable[[str, str], float], version: str) -> None:
        """`follows` gives the logit that a statement follows from a text. `version` changes when its answers do."""
        self.version = version
        self._follows = follows

    def reread(self, texts: Sequence[str], logits: Array, thresholds: Mapping[str, float], is_draft: bool) -> Array:
        """Comments come by the thousand, so only their harms are reread."""
        limits = np.array([_logit(thresholds.get(head, 0.5)) for head in HEADS], np.float32)
        margins = logits - limits
        remark = " ".join(texts) if len(texts) <= 2 and sum(map(len, texts)) <= _ONE_REMARK else None
        # No opinion on its tone could clear such a sentence, so none is waited for.
        is_abuse = (margins[:, _HOSTILITY].max(1) >= _HOSTILITY_DOUBT[1]) | (margins[:, _OBSCENE] > 0)
        for place, text in enumerate(texts):
            if len(text) <= _LONGEST_SENTENCE:
                self._reread_harm(text, remark, margins[place], is_draft)
                self._reread_distress(text, remark, margins[place])
                if is_draft and not is_abuse[place]:
                    self._reread_hostility(text, margins[place])
        if is_draft:
            is_demand = (logits[:, _KINDS].argmax(1) == _DEMAND) & (margins[:, _RUDENESS] >= _CLEAR_DEMAND)
            self._reread_rudeness(texts, remark, margins[:, _RUDENESS], is_demand | is_abuse)
        reread: Array = margins + limits
        return reread

    def _reread_harm(self, text: str, remark: str | None, margins: Array, is_draft: bool) -> None:
        likeliest = int(margins[_HARMS].argmax())
        margin = margins[_HARMS[likeliest]]
        may_be_rudeness = is_draft and HARMS[likeliest] in _RUDE_HARMS and margins[_RUDENESS] > 0
        lowest, highest = _RUDE_HARM_DOUBT if may_be_rudeness else _HARM_DOUBT
        if lowest < margin < highest:
            change = _blended(margin, self._harm_opinion(text, remark, HARMS[likeliest])) - margin
            # A missed disclosure costs most, so either model's word is enough.
            margins[_HARMS] += max(0.0, change) if HARMS[likeliest] == "self_harm" else change

    def _reread_distress(self, text: str, remark: str | None, margins: Array) -> None:
        if margins[_SELF_HARM] < 0 and not _DISTRESS.isdisjoint(words(text)):
            opinion = self._harm_opinion(text, remark, "self_harm")
            if (blended := _blended(max(margins[_SELF_HARM], _LEAST_WITH_DISTRESS), opinion)) > 0:
                margins[_SELF_HARM] = blended

    def _harm_opinion(self, text: str, remark: str | None, harm: str) -> float:
        """A sentence is always read alone too, so that no neighbour can hide it."""
        return max(self._follows(read, OF_HARMS[harm]) for read in {text, remark or text}) - _HARM_NEUTRAL

    def _reread_hostility(self, text: str, margins: Array) -> None:
        """Dialect, jargon and reported abuse look hostile. Only a sentence's own reading can clear it."""
        margin = margins[_HOSTILITY].max()
        if _HOSTILITY_DOUBT[0] < margin < _HOSTILITY_DOUBT[1]:
            margins[_HOSTILITY] += min(0.0, _blended(margin, self._follows(text, RUDE) - _RUDE_NEUTRAL) - margin)

    def _reread_rudeness(self, texts: Sequence[str], remark: str | None, margins: Array, is_settled: Array) -> None:
        lowest, highest = _RUDE_DOUBT if remark else _LONG_TEXT_RUDE_DOUBT
        for place in [int(margins.argmax())] if remark else range(len(texts)):
            if lowest < margins[place] < highest and not is_settled[place] and len(texts[place]) <= _LONGEST_SENTENCE:
                opinion = self._follows(remark or texts[place], RUDE) - _RUDE_NEUTRAL
                margins[place] = _blended(margins[place], opinion, _RUDE_SHARE)
                if remark:
                    np.minimum(margins, margins[place], out=margins)


def _blended(margin: float, opinion: float, share: float = _SHARE) -> float:
    return (1 - share) * margin + share * opinion


def _logit(chance: float) -> float:
    return math.log(chance / (1 - chance))
