"""Find the examples that reword a phrase of a draft. An embedding follows the subject, and misses idioms."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from tactful.core.generation import Example
from tactful.english.words import WORD

# The weight of the shared terms, times their share of the example's reworded terms. One rare word gives about 8.
_LEAST_MATCH = 14.0
_CLAUSE_END = re.compile(r"[,.?!;:]")


class PhraseIndex:
    """Indexes each example by the words, and pairs of words, that its rewrite drops."""

    def __init__(self, examples: Sequence[Example]) -> None:
        reworded = [_terms(example.text, set(WORD.findall(example.rewrite.casefold()))) for example in examples]
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, terms in enumerate(reworded):
            for term in terms:
                self._rows[term].append(row)
        self._weights = {term: math.log(len(examples) / len(rows)) for term, rows in self._rows.items()}
        self._totals = [sum(map(self._weights.__getitem__, terms)) for terms in reworded]

    def matches(self, text: str) -> list[int]:
        """The rows that reword a phrase of the text nearly as well as the best one does, best first."""
        shared: Counter[int] = Counter()
        for term in sorted(_terms(text, set()) & self._weights.keys()):
            shared.update(dict.fromkeys(self._rows[term], self._weights[term]))
        scores = {row: weight**2 / (1 + self._totals[row]) for row, weight in shared.items()}
        least = max(_LEAST_MATCH, max(scores.values(), default=0) * 0.7)
        return sorted((row for row, score in scores.items() if score >= least), key=lambda row: -scores[row])


def _terms(text: str, kept: set[str]) -> set[str]:
    terms = set()
    for clause in _CLAUSE_END.split(text.casefold().replace("’", "'")):
        words = WORD.findall(clause)
        terms |= {*words} - kept
        terms |= {f"{one} {other}" for one, other in itertools.pairwise(words) if not kept >= {one, other}}
    return terms
