"""A nearest-neighbour index on disk. hnswlib kills the process on a damaged file, so every file is verified first."""

import contextlib
import hashlib
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import hnswlib
import numpy as np
from numpy.typing import NDArray

from tactful.core.progress import Progress, Report, quiet

Vectors = NDArray[np.float32]

SEARCH_BREADTH = 144


class Index:
    """A file is named `KEY-WIDTH-SHA256.hnsw`, so that one rename publishes it together with its hash."""

    def __init__(self, index: hnswlib.Index) -> None:
        self._index = index
        index.set_ef(SEARCH_BREADTH)

    @classmethod
    def build(cls, vectors: Vectors, report: Report = quiet) -> "Index":
        index = hnswlib.Index("ip", vectors.shape[1])
        index.init_index(len(vectors), M=16, ef_construction=120, random_seed=0)
        # Threads would make the graph, and so the rewrites, differ from one build to the next.
        threads = 1 if len(vectors) < 25_000 else -1
        for start in range(0, len(vectors), 2000):
            report(Progress())
            index.add_items(vectors[start : start + 2000], num_threads=threads)
        return cls(index)

    @classmethod
    def load(cls, folder: Path, key: str) -> "Index | None":
        for path in folder.glob(f"{key}-*-*.hnsw"):
            width, digest = path.stem.split("-")[-2:]
            with contextlib.suppress(OSError, RuntimeError, ValueError):
                if _digest(path, width) == digest:
                    index = hnswlib.Index("ip", int(width))
                    index.load_index(_narrow(path))
                    # Marks it as in use. An installer's own folder is read-only.
                    with contextlib.suppress(OSError):
                        path.touch()
                    return cls(index)
                path.unlink(missing_ok=True)
        return None

    def save(self, folder: Path, key: str) -> None:
        """An index is only a cache: where it cannot be written, the one in memory serves."""
        with contextlib.suppress(OSError, RuntimeError, ValueError), tempfile.TemporaryDirectory(dir=folder) as scratch:
            path, width = Path(scratch, "index"), str(self._index.dim)
            self._index.save_index(_narrow(path))
            if path.stat().st_size == self._index.index_file_size():
                path.chmod(0o600)
                path.replace(folder / f"{key}-{width}-{_digest(path, width)}.hnsw")

    def nearest(self, query: Vectors, count: int) -> tuple[list[int], list[float]]:
        """Row numbers and their cosine similarities, nearest first."""
        if query.shape != (self._index.dim,):
            raise ValueError("The query's width is not the index's.")
        count = min(count, self._index.get_current_count())
        try:
            rows, distances = self._index.knn_query(query, k=count, num_threads=1)
        except RuntimeError:
            # Many equal vectors can leave fewer than `count` reachable.
            similarities = self.vectors(list(range(self._index.get_current_count()))) @ query
            best = np.argsort(-similarities)[:count]
            return best.tolist(), similarities[best].tolist()
        return rows[0].tolist(), (1 - distances[0]).tolist()

    def vectors(self, rows: list[int]) -> Vectors:
        return np.asarray(self._index.get_items(rows), dtype=np.float32)


def is_sound(path: Path) -> bool:
    """Unlike loading, this leaves the file as it is."""
    *_, width, digest = f"-{path.stem}".split("-")
    return _digest(path, width) == digest


def _narrow(path: Path) -> Any:
    """hnswlib opens files by narrow strings, which Windows reads in its own code page."""
    return str(path).encode("mbcs") if sys.platform == "win32" else os.fsencode(path)


def _digest(path: Path, width: str) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(width.encode())).hexdigest()[:32]
