"""Comments that came with rounded ids. Each stands in for the true one until an export brings that.

A stand-in's key is its likeness followed by more bytes, so the index of keys finds those of one likeness.
"""

import sqlite3
from collections.abc import Sequence

import numpy as np

from tactful.core.queues import Comment
from tactful.store.queue_facts import COMMENT_FACTS, LINK_FACTS, NO_TIME

_BEST_FIT = """
    SELECT id FROM (SELECT id, link, community, time FROM comments WHERE key > :first AND key < :last LIMIT 100)
    ORDER BY link != :link, community != :community, time IS NOT :time, id LIMIT 1"""
_RESTORE = """
    UPDATE comments SET key = :key, source_id = :source_id, parent_id = :parent_id, thread = :thread,
        author_id = :author_id, time = :time, community = :community, link = :link WHERE id = :id"""


def restore_stand_in(connection: sqlite3.Connection, likenesses: Sequence[bytes], key: bytes, comment: Comment) -> bool:
    """Give a comment's true key, ids and time to its stand-in, which keeps its decision. Returns whether it had one."""
    for likeness in likenesses:
        values = comment._asdict() | {"key": key, "first": likeness, "last": likeness + b"\xff" * 32}
        if row := connection.execute(_BEST_FIT, values).fetchone():
            connection.execute(_RESTORE, values | {"id": row[0]})
            time = NO_TIME if comment.time is None else comment.time
            COMMENT_FACTS.update(connection, np.array(row), np.array([time]), "time")
            # People and threads are worked out again.
            connection.execute(f"DELETE FROM {LINK_FACTS.table}")
            return True
    return False
