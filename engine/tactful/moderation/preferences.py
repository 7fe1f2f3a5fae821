"""A model of what one community removes, fitted to its decisions.

It is a kernel logistic regression on a text's words, embedding and scores, whose output is added to the log odds of the
scorer's own priority. Its weights are held near zero, so a few decisions move only what is very like them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tactful.core.queues import Group
from tactful.moderation.features import letter_runs
from tactful.store.queue_facts import LEARNED_FACTS, Records
from tactful.store.queue_learning import Vectors
from tactful.store.queue_priority import NOTABLE_SHIFT, verdict_priorities

# The prior spread of each part's weights, in log odds.
_WORDS, _EMBEDDING, _SCORES, _PRIORITY, _UNCHECKED, _BIAS = 3.0, 2.0, 2.0, 0.5, 2.0, 2.0
# Weights on the scores move a whole queue, so they get half their spread only after this many decisions.
_HALF_TRUSTED = 50
# The cosine from which two texts are alike, by words alone and with embeddings, and the embeddings' share in it.
_ALIKE_IN_WORDS, _ALIKE, _EMBEDDING_SHARE = 0.25, 0.3, 0.3
# A flag changes only with this many like decisions, and twice as many as went the other way.
_PRECEDENTS = 2
_NEWTON_STEPS = 12


class Texts(NamedTuple):
    words: Sequence[str]
    facts: Records
    mean_scores: Vectors
    embeddings: Vectors | None = None


class Preferences:
    def __init__(self, decided: Texts, removed: Vectors, usual: Texts) -> None:
        """`removed` is the share of each decided text that was removed. `usual` shows what is common in the queue."""
        counts = np.count_nonzero(letter_runs(usual.words), axis=0)
        self._rarity = (1 + np.log((1 + len(usual.words)) / (1 + counts))).astype(np.float32)
        self._usual_embedding = None if usual.embeddings is None else usual.embeddings.mean(axis=0)
        self._usual_scores = np.ma.masked_invalid(_scores(usual)).mean(axis=0).filled(np.nan)
        self._trust = len(removed) / (len(removed) + _HALF_TRUSTED)
        self._is_removed = removed > 0.5
        self._words, self._embeddings, scores = self._features(decided)
        likeness = _WORDS**2 * (self._words @ self._words.T) + _nearness(self._embeddings @ self._embeddings.T)
        kernel = (likeness + scores @ scores.T).astype(np.float64) + _BIAS**2
        self._dual = _fit(kernel, _log_odds(verdict_priorities(decided.facts)), removed).astype(np.float32)
        self._word_weights, self._score_weights = _WORDS**2 * self._dual @ self._words, self._dual @ scores
        # The bias stands for how strict the community is. It decides flags, but moves nothing past anything else.
        self._bias = _BIAS**2 * float(self._dual.sum())

    def learned(self, texts: Texts) -> Records:
        """As LEARNED_FACTS."""
        words, embeddings, scores = self._features(texts)
        cosines = embeddings @ self._embeddings.T
        by_likeness = words @ self._word_weights + _nearness(cosines) @ self._dual
        shifts = np.clip(by_likeness + scores @ self._score_weights, -8, 8)
        moved = np.flatnonzero((np.abs(by_likeness) >= NOTABLE_SHIFT) & (by_likeness * shifts > 0))
        share, least = (0, _ALIKE_IN_WORDS) if texts.embeddings is None else (_EMBEDDING_SHARE, _ALIKE)
        is_alike = (1 - share) * (words[moved] @ self._words.T) + share * cosines[moved] >= least
        kept, removed = (np.count_nonzero(is_alike[:, side], axis=1) for side in (~self._is_removed, self._is_removed))
        learned = np.zeros(len(words), LEARNED_FACTS.layout)
        learned["kept"][moved], learned["removed"][moved] = np.minimum(kept, 255), np.minimum(removed, 255)
        odds = _log_odds(verdict_priorities(texts.facts[moved])) + shifts[moved] + self._bias
        raises = (shifts[moved] > 0) & (odds > 0) & (removed >= np.maximum(_PRECEDENTS, 2 * kept))
        clears = (shifts[moved] < 0) & (odds < 0) & (kept >= np.maximum(_PRECEDENTS, 2 * removed))
        learned["flag"][moved] = raises.astype(np.int8) - clears
        # A community that tolerates rudeness has not thereby said that it tolerates hate.
        is_held = (texts.facts["group"] == Group.HATE) & (learned["flag"] >= 0)
        learned["shift"] = np.where(is_held, np.maximum(shifts, 0), shifts)
        return learned

    def _features(self, texts: Texts) -> tuple[Vectors, Vectors, Vectors]:
        """Unit vectors of the words and of the embeddings, and how the scores differ from the usual."""
        embeddings = np.zeros((len(texts.words), 0), np.float32)
        if texts.embeddings is not None and self._usual_embedding is not None:
            embeddings = _unit(texts.embeddings - self._usual_embedding)
        scores = self._trust * np.nan_to_num(_scores(texts) - self._usual_scores)
        return _unit(letter_runs(texts.words) * self._rarity), embeddings, scores.astype(np.float32)


def _scores(texts: Texts) -> Vectors:
    """The priority is among them, so that decisions also say how far to rely on it."""
    priorities, is_unchecked = _log_odds(verdict_priorities(texts.facts)), texts.facts["group"] == Group.NOT_CHECKED
    return np.column_stack([_SCORES * np.sqrt(texts.mean_scores), _PRIORITY * priorities, _UNCHECKED * is_unchecked])


def _nearness(cosines: Vectors) -> Vectors:
    """A Gaussian kernel on the embeddings, less its constant term. A linear one lets loose likeness move too much."""
    return np.asarray(_EMBEDDING**2 * np.exp(-2) * np.expm1(2 * cosines), np.float32)


def _fit(kernel: np.ndarray, offsets: Vectors, targets: Vectors) -> np.ndarray:
    """The weight of each example at the mode of the posterior, by Newton's method."""
    dual = np.zeros(len(targets))

    def loss(dual: np.ndarray) -> float:
        shifts = kernel @ dual
        return float((np.logaddexp(0, offsets + shifts) - targets * (offsets + shifts)).sum() + dual @ shifts / 2)

    for _ in range(_NEWTON_STEPS):
        chances = (1 + np.tanh((offsets + kernel @ dual) / 2)) / 2
        curvature = chances * (1 - chances)
        step = np.linalg.solve(np.eye(len(dual)) + curvature[:, None] * kernel, targets - chances - dual)
        # A whole step overshoots where the scorer and the community disagree sharply.
        dual = min((dual + step / 2**halvings for halvings in range(8)), key=loss)
        if np.abs(step).max() < 1e-3:
            break
    return dual


def _log_odds(chances: Vectors) -> Vectors:
    chances = np.clip(chances, 0.005, 0.995)
    return np.asarray(np.log(chances / (1 - chances)), np.float32)


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6), np.float32)
