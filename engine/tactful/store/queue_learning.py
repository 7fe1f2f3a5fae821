"""What learning reads from a queue, and what it stores there."""

import json
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from tactful.core.queues import Decision
from tactful.store.queue import Queue, read_setting
from tactful.store.queue_facts import LEARNED_FACTS, Ids, Records

Vectors = NDArray[np.float32]
STAMP = "learned_stamp"

_EXAMPLES = f"""
    SELECT c.text, avg(decision = {Decision.REMOVE:d}) FROM decisions d JOIN comments c ON c.id = comment
    WHERE decision IN ({Decision.KEEP:d}, {Decision.REMOVE:d}) AND NOT is_wholesale AND (NOT :after OR comment IN (
        SELECT comment FROM actions CROSS JOIN changes ON action = id
        WHERE id > :after AND NOT is_undone AND (actions.decision OR kind = 'merge')))
    GROUP BY c.text ORDER BY max(d.time) DESC, c.text LIMIT :most"""
# Learning reads this much of a text.
_OPENING = 2_000


def decided_texts(queue: Queue, most: int) -> dict[int, float]:
    """The latest texts that were kept or removed since the last reset, each with the share of it that was removed."""
    with queue.snapshot() as connection:
        return dict(connection.execute(_EXAMPLES, {"after": read_setting(connection, "learns_after", 0), "most": most}))


def learned_stamp(queue: Queue) -> int | None:
    """Stands for all that the last finished learning read, unless its results were cleared since."""
    with queue.snapshot() as connection:
        return read_setting(connection, STAMP, None) if LEARNED_FACTS.count(connection) else None


def openings(queue: Queue, ids: Ids) -> list[str]:
    query = "SELECT substr(text, 1, ?) FROM json_each(?) AS wanted CROSS JOIN texts ON texts.id = value ORDER BY key"
    with queue.database.reading() as connection:
        return [text for (text,) in connection.execute(query, (_OPENING, json.dumps(ids.tolist())))]


def assessments(queue: Queue, ids: Ids) -> list[str]:
    """Packed, or empty where there is none."""
    query = "SELECT coalesce(seen, '') FROM json_each(?) LEFT JOIN assessments ON text = value ORDER BY key"
    with queue.database.reading() as connection:
        return [seen for (seen,) in connection.execute(query, (json.dumps(ids.tolist()),))]


def stored_embeddings(queue: Queue, embedder: str, ids: Ids) -> dict[int, Vectors]:
    query = "SELECT text, vector FROM json_each(?) CROSS JOIN embeddings ON text = value WHERE embedder = ?"
    with queue.database.reading() as connection:
        rows = connection.execute(query, (json.dumps(ids.tolist()), embedder))
        return {text: np.frombuffer(vector, "<f2").astype(np.float32) for text, vector in rows}


def save_embeddings(queue: Queue, embedder: str, vectors: Mapping[int, Vectors]) -> None:
    rows = [(text, embedder, vector.astype("<f2").tobytes()) for text, vector in vectors.items()]
    with queue.database.writing() as connection:
        connection.executemany("INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?)", rows)


def save_learned(queue: Queue, ids: Ids, learned: Records) -> None:
    """`ids` are in ascending order."""
    with queue.database.writing() as connection:
        missing = int(ids[-1]) + 1 - LEARNED_FACTS.count(connection)
        LEARNED_FACTS.append(connection, np.zeros(max(0, missing), LEARNED_FACTS.layout))
        LEARNED_FACTS.update(connection, ids, learned)


def clear_learned(queue: Queue) -> bool:
    """Returns whether there was anything."""
    with queue.database.writing() as connection:
        return connection.execute(f"DELETE FROM {LEARNED_FACTS.table}").rowcount > 0
