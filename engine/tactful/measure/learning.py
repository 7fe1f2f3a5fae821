"""Measure what a queue gains from decisions: decide some labelled texts, and see how well the rest are ordered."""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tactful.core import folders
from tactful.core.errors import BadInput
from tactful.core.progress import Report, quiet
from tactful.core.queues import Comment, Decision, Filter, Ruling
from tactful.engine import Engine
from tactful.measure.labelled import Labelled
from tactful.measure.rates import auc
from tactful.store.queue import Queue, create_queue
from tactful.store.queue_decisions import decide, undo
from tactful.store.queue_intake import Arrival, add_comments
from tactful.store.queue_view import select
from tactful.worker import queue_jobs

DRAWS = 5


class Gain(NamedTuple):
    """The AUC of the undecided texts' priority, as the mean over random draws of the decided ones."""

    decisions: int
    before: float
    after: float
    # The lowest gain in any one draw.
    worst_gain: float


def measure(rows: Sequence[Labelled], counts: Sequence[int], engine: Engine, report: Report) -> list[Gain]:
    truths = np.array([bool(row.truth) for row in rows])
    scratch = tempfile.TemporaryDirectory(prefix="eval-", dir=folders.cache())
    with scratch as folder, Queue(create_queue("", Path(folder))) as queue:
        add_comments(queue, [Arrival(number.to_bytes(12), Comment(row.text)) for number, row in enumerate(rows)])
        queue_jobs.score(queue.path, engine, report)
        unlearned = select(queue, Filter()).snapshot.priorities

        def draw(count: int, seed: int) -> tuple[float, float]:
            shuffled = np.array(random.Random(seed).sample(range(len(rows)), len(rows)))
            decided, rest = shuffled[:count], shuffled[count:]
            if len(set(truths[rest])) < 2:
                raise BadInput(f"After {count} decisions, too few labelled rows are left. Choose a larger file.")
            decide(queue, decided[truths[decided]], Ruling(Decision.REMOVE))
            decide(queue, decided[~truths[decided]], Ruling(Decision.KEEP))
            queue_jobs.learn(queue.path, engine, quiet)
            learned = select(queue, Filter()).snapshot.priorities
            while undo(queue):
                pass
            before, after = (auc(truths[rest].tolist(), each[rest].tolist()) or 0.0 for each in (unlearned, learned))
            return before, after

        gains = []
        for count in counts:
            befores, afters = zip(*(draw(count, seed) for seed in range(DRAWS)), strict=True)
            gains.append(Gain(count, fmean(befores), fmean(afters), float(np.subtract(afters, befores).min())))
        return gains
