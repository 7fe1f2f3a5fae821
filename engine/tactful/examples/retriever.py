"""Find the examples for a request, among the built-in ones and the user's, or in one file."""

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path

from tactful.core.errors import BadInput
from tactful.core.generation import Embedding, Example, Selection, Task
from tactful.core.progress import Report, quiet
from tactful.examples.library import built_in
from tactful.examples.own import OwnRewrites
from tactful.examples.pool import Pool
from tactful.examples.posts import PostIndex
from tactful.examples.selection import select
from tactful.store.profile import Profile

# Longer examples cost more time than they are worth, and could crowd the draft out of the model's window.
LONGEST_EXAMPLE = 1200


class Retriever:
    def __init__(self, embedder: Embedding, profile: Profile) -> None:
        self._embedder = embedder
        self._profile = profile
        self._pools: dict[Hashable, tuple[Hashable, list[Pool]]] = {}
        self._posts: PostIndex | None = None
        self._own: tuple[Hashable, OwnRewrites] | None = None

    def find(
        self, text: str, task: Task, selection: Selection, file: Path | None = None, report: Report = quiet
    ) -> tuple[Example, ...]:
        if selection.count == 0:
            return ()
        pools = self.pools(task, selection.pool_fraction, file, report)
        return select(pools, text, self._embedder.embed([text])[0], selection)

    def pools(self, task: Task, fraction: float = 1.0, file: Path | None = None, report: Report = quiet) -> list[Pool]:
        """Builds any index that is missing, stale or damaged."""
        key, version = (file or task, fraction), self._version(file)
        if key not in self._pools or self._pools[key][0] != version:
            sources = [_from_file(file)] if file else [built_in(task), *self._stored(task)]
            shares = [_share(examples, fraction) for examples in sources]
            self._pools[key] = version, [Pool(examples, self._embedder, report) for examples in shares if examples]
        return self._pools[key][1]

    def posts(self, report: Report = quiet) -> PostIndex:
        """The library's posts, for choosing a template and recognising a harm."""
        self._posts = self._posts or PostIndex(self._embedder, report)
        return self._posts

    def own_rewrites(self, file: Path | None = None) -> OwnRewrites:
        """Those in the file or, with none, those that the user saved."""
        version = (file, self._version(file))
        if self._own is None or self._own[0] != version:
            saved = (example for example in self._profile.examples().values() if example.source == "mine")
            self._own = version, OwnRewrites(_from_file(file) if file else saved)
        return self._own[1]

    def _version(self, file: Path | None) -> Hashable:
        if file and not file.is_file():
            raise BadInput(f"There is no file of examples at {file}. Check the path.")
        return file.stat().st_mtime_ns if file else self._profile.examples_revision()

    def _stored(self, task: Task) -> list[list[Example]]:
        by_source = defaultdict(list)
        for example in self._profile.examples().values():
            if (example.task == task or (example.task is None and task != "reply")) and _fits(example):
                by_source[example.source].append(example)
        return list(by_source.values())


def _from_file(file: Path) -> list[Example]:
    from tactful.files.pairs import read_pairs

    examples = [example for example in read_pairs(file) if _fits(example)]
    if not examples:
        raise BadInput(
            f"{file} has no pair of at most {LONGEST_EXAMPLE:,} characters. Add some, or choose another file."
        )
    return examples


def _fits(example: Example) -> bool:
    return len(example.text) + len(example.rewrite) <= LONGEST_EXAMPLE


def _share(examples: Sequence[Example], fraction: float) -> Sequence[Example]:
    if fraction >= 1 or not examples:
        return examples
    return random.Random(0).sample(examples, max(1, round(fraction * len(examples))))
