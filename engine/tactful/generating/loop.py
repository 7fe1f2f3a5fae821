"""Generate and check until enough different candidates have passed."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

from tactful.checks.reason import Models
from tactful.core.generation import Candidate, Generator, Request
from tactful.core.progress import Report
from tactful.examples.retriever import Retriever

Survivor = TypeVar("Survivor")


class Toolkit(Models, Protocol):
    """The parts of the engine that rewriting and replying use."""

    def retriever(self, embedder: str = ...) -> Retriever: ...

    def generator(self, model: str | None = ..., report: Report = ...) -> Generator: ...


def survivors(
    generator: Generator,
    requests: Iterable[Request],
    check: Callable[[Candidate, Request], Survivor | None],
    report: Report,
    seen: Iterable[str] = (),
) -> Iterator[Survivor]:
    """Lazy on both sides: the caller stops when it has enough, and a later request can learn from earlier failures."""
    known = {wording(text) for text in seen}
    for request in requests:
        for candidate in generator.generate(request, report):
            words = wording(candidate.text)
            if candidate.stop != "end" or not words or words in known:
                continue
            known.add(words)
            if (survivor := check(candidate, request)) is not None:
                yield survivor


def wording(text: str) -> tuple[str, ...]:
    """Two texts with the same wording differ only in letter case, spacing or punctuation."""
    return tuple(re.findall(r"\w+", re.sub(r" ?['’] ?", "", text.casefold())))
