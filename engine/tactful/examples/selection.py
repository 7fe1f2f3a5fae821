"""Choose a prompt's examples from some pools, by the factors of Som et al."""

import random
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tactful.core.generation import Example, Selection
from tactful.examples.library import SOURCE
from tactful.examples.pool import Pool
from tactful.runtimes.hnsw import Vectors

# A team's own wording should win over a built-in example that is only a little nearer.
_OWN_BONUS = 0.15
_VOICE_PAIRS = 8
_COST_PER_CHARACTER = 0.003
_MMR_LAMBDA = 0.5


class _Hit(NamedTuple):
    example: Example
    similarity: float
    pool: Pool
    row: int


def select(pools: Sequence[Pool], text: str, query: Vectors, selection: Selection) -> tuple[Example, ...]:
    count, strategy = selection.count, selection.strategy
    if count == 0:
        return ()
    if strategy == "random":
        everything = [example for pool in pools for example in pool.examples]
        return tuple(random.Random(zlib.crc32(query.tobytes())).sample(everything, min(count, len(everything))))
    if strategy == "compact":
        # A team with this many pairs has a voice, which the model must see whatever the subject.
        pools = [pool for pool in pools if _has_voice(pool)] or pools
    hits = _hits(pools, -query if strategy == "dissimilar" else query, max(60, 4 * count))
    if strategy == "compact":
        hits.sort(key=lambda hit: -_worth(hit))
        if count > 1 and (explaining := _explaining(pools[0], text, query, hits[:count])):
            hits.insert(count - 1, explaining)
    chosen = _marginal(hits, count) if strategy == "mmr" else hits[:count]
    # Descending means the nearest first, whichever were chosen.
    chosen.sort(key=lambda hit: hit.similarity, reverse=(selection.order == "descending") != (strategy == "dissimilar"))
    return tuple(hit.example for hit in chosen)


def _has_voice(pool: Pool) -> bool:
    first = pool.examples[0]
    return first.source == "mine" and first.task != "reply" and len(pool.examples) >= _VOICE_PAIRS


def _explaining(pool: Pool, text: str, query: Vectors, chosen: list[_Hit]) -> _Hit | None:
    """A built-in pair that rewords a phrase of the text, unless a chosen pair does, or the last is the user's own."""
    if pool.examples[0].source != SOURCE or pool.examples[0].task == "reply" or chosen[-1].example.source == "mine":
        return None
    rows = pool.phrases.matches(text)
    if not rows or {pool.examples[row].text for row in rows} & {hit.example.text for hit in chosen}:
        return None
    return _Hit(pool.examples[rows[0]], float(pool.index.vectors(rows[:1])[0] @ query), pool, rows[0])


def _hits(pools: Sequence[Pool], query: Vectors, count: int) -> list[_Hit]:
    by_text: dict[str, _Hit] = {}
    for pool in pools:
        for row, similarity in zip(*pool.index.nearest(query, count), strict=True):
            example = pool.examples[row]
            if example.text not in by_text or example.source == "mine":
                by_text[example.text] = _Hit(example, similarity, pool, row)
    return sorted(by_text.values(), key=lambda hit: -hit.similarity)


def _worth(hit: _Hit) -> float:
    length = len(hit.example.text) + len(hit.example.rewrite)
    if hit.example.source == "mine" and hit.similarity > 0.35:
        return hit.similarity + _OWN_BONUS - _COST_PER_CHARACTER * min(length, 80)
    return hit.similarity - _COST_PER_CHARACTER * length


def _marginal(hits: list[_Hit], count: int) -> list[_Hit]:
    vectors = np.concatenate([hit.pool.index.vectors([hit.row]) for hit in hits])
    relevance, overlap = np.array([hit.similarity for hit in hits]), np.zeros(len(hits))
    chosen: list[int] = []
    for _ in range(min(count, len(hits))):
        gain = _MMR_LAMBDA * relevance - (1 - _MMR_LAMBDA) * overlap
        gain[chosen] = -np.inf
        chosen.append(int(gain.argmax()))
        overlap = np.maximum(overlap, vectors @ vectors[chosen[-1]])
    return [hits[place] for place in chosen]
