"""Let a queue's order and flags follow its Keep and Remove decisions. The top of the queue is done first."""

import zlib
from collections.abc import Callable

import numpy as np

from tactful.core.generation import Embedding
from tactful.core.progress import Progress, Report
from tactful.core.queues import Decision, Group
from tactful.moderation.features import mean_scores
from tactful.moderation.preferences import Preferences, Texts
from tactful.store import queue_learning as stored
from tactful.store.queue import Queue
from tactful.store.queue_facts import LEARNED_FACTS, Ids, Records
from tactful.store.queue_learning import Vectors
from tactful.store.queue_priority import is_among, is_learnable, read_snapshot, verdict_priorities
from tactful.store.queue_settings import is_learning

_MOST_EXAMPLES = 1_500
# Only this many of the highest texts are embedded. The rest of a large queue is moved by its words and scores.
_TOP = 5_000
_USUAL = 1_000
_AT_ONCE, _SAVED_AT_ONCE, _EMBEDDED_AT_ONCE = 500, 20_000, 64
# With more than this left to embed, words alone move the queue first.
_WORTH_WAITING_FOR = 300
_STAGE = "Learning from decisions"


def learn(queue: Queue, load_embedder: Callable[[], Embedding | None], report: Report) -> bool:
    """Returns whether anything may have moved. It can be stopped at any moment."""
    if not is_learning(queue):
        return False
    decided = stored.decided_texts(queue, _MOST_EXAMPLES)
    with queue.snapshot() as connection:
        snapshot = read_snapshot(connection)
    facts = snapshot.texts
    # Keeping a cry for help says nothing of what the community tolerates.
    teaches = ~is_among(facts["group"], (Group.SELF_HARM, Group.WAITING))
    examples = np.array([text for text in decided if teaches[text]], np.int64)
    # Nor does a message that is only a picture say anything of the next one.
    examples = examples[np.array([bool(text) for text in stored.openings(queue, examples)], np.bool_)]
    is_open = np.zeros(len(facts), np.bool_)
    is_open[snapshot.text_of[snapshot.comments["decision"] == Decision.UNDECIDED.value]] = True
    candidates = np.flatnonzero(is_open & is_learnable(facts))
    if not (len(examples) and len(candidates)):
        return stored.clear_learned(queue)
    candidates = candidates[np.argsort(-verdict_priorities(facts)[candidates], kind="stable")]
    top, rest = np.sort(candidates[:_TOP]), np.sort(candidates[_TOP:])
    lesson = _Lesson(queue, facts, examples, np.array([decided[text] for text in examples], np.float32), report)
    known, embedder = np.union1d(examples, top), load_embedder()
    # Opening a queue in which nothing has changed learns nothing again.
    causes = repr((decided, embedder and embedder.name)).encode() + facts["stamp"].tobytes() + top.tobytes()
    if stored.learned_stamp(queue) == (stamp := zlib.crc32(causes + rest.tobytes())):
        return False
    queue.set_setting(stored.STAMP, None)
    vectors = stored.stored_embeddings(queue, embedder.name, known) if embedder else {}
    missing = np.setdiff1d(known, list(vectors))
    if not embedder or len(missing) > _WORTH_WAITING_FOR:
        lesson.apply(top, known)
    if embedder:
        for start in range(0, len(missing), _EMBEDDED_AT_ONCE):
            report(Progress())
            ids = missing[start : start + _EMBEDDED_AT_ONCE]
            new = dict(zip(ids.tolist(), embedder.embed(stored.openings(queue, ids)), strict=True))
            stored.save_embeddings(queue, embedder.name, new)
        lesson.apply(top, known, stored.stored_embeddings(queue, embedder.name, known))
    lesson.apply(rest, known)
    queue.set_setting(stored.STAMP, stamp)
    return True


class _Lesson:
    def __init__(self, queue: Queue, facts: Records, examples: Ids, removed: Vectors, report: Report) -> None:
        self._queue, self._facts, self._examples, self._removed, self._report = queue, facts, examples, removed, report

    def apply(self, ids: Ids, known: Ids, vectors: dict[int, Vectors] | None = None) -> None:
        """Fit a model, with embeddings if there are any, and store what it makes of these texts."""
        if not len(ids):
            return
        usual = self._texts(known[:: len(known) // _USUAL + 1], vectors)
        preferences = Preferences(self._texts(self._examples, vectors), self._removed, usual)
        for done in range(0, len(ids), _SAVED_AT_ONCE):
            part = ids[done : done + _SAVED_AT_ONCE]
            learned = np.empty(len(part), LEARNED_FACTS.layout)
            for start in range(0, len(part), _AT_ONCE):
                some = slice(start, start + _AT_ONCE)
                learned[some] = preferences.learned(self._texts(part[some], vectors))
                # A job that was cancelled stops here, and so never writes after a reset.
                self._report(Progress())
            stored.save_learned(self._queue, part, learned)
            self._report(Progress(_STAGE, done + len(part), len(ids)))

    def _texts(self, ids: Ids, vectors: dict[int, Vectors] | None) -> Texts:
        embeddings = None if vectors is None else np.stack([vectors[text] for text in ids.tolist()])
        means = mean_scores(stored.assessments(self._queue, ids))
        return Texts(stored.openings(self._queue, ids), self._facts[ids], means, embeddings)
