"""Examples from one source, with their index."""

import hashlib
import json
import time
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tactful.core import folders
from tactful.core.generation import Embedding, Example
from tactful.core.progress import Progress, Report
from tactful.examples.phrases import PhraseIndex
from tactful.runtimes.hnsw import Index, Vectors

_UNUSED_SECONDS = 30 * 24 * 3600


class Pool:
    def __init__(self, examples: Sequence[Example], embedder: Embedding, report: Report) -> None:
        self.examples = examples
        self.index = index_of([example.text for example in examples], embedder, report)

    @cached_property
    def phrases(self) -> PhraseIndex:
        return PhraseIndex(self.examples)


def index_of(texts: list[str], embedder: Embedding, report: Report) -> Index:
    """The stored index of these texts, or else a new one, which is stored."""
    key = hashlib.sha256(json.dumps([embedder.name, texts]).encode()).hexdigest()[:24]
    stored = (Index.load(folder, key) for folder in (folders.indexes(), *folders.bundled("indexes")))
    return next(filter(None, stored), None) or _build(texts, embedder, key, report)


def _build(texts: list[str], embedder: Embedding, key: str, report: Report) -> Index:
    distinct = list(dict.fromkeys(texts))
    vectors: dict[str, Vectors] = {}
    for start in range(0, len(distinct), 64):
        report(Progress("Indexing examples", start, len(distinct)))
        part = distinct[start : start + 64]
        vectors.update(zip(part, embedder.embed(part), strict=True))
    report(Progress("Indexing examples", len(distinct), len(distinct)))
    index = Index.build(np.stack([vectors[text] for text in texts]), report)
    for path in folders.indexes().glob("*.hnsw"):
        if time.time() - path.stat().st_mtime > _UNUSED_SECONDS:
            path.unlink(missing_ok=True)
    index.save(folders.indexes(), key)
    return index
