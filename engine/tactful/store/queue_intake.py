"""Put comments and their scores into a queue. Each call is one transaction, and is safe to repeat."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from tactful.core.labels import HARMS, LABELS
from tactful.core.queues import Comment, Decision, Group, Verdict
from tactful.store.queue import WORD, Queue, packed_verdict
from tactful.store.queue_decisions import reopen_edited
from tactful.store.queue_facts import COMMENT_FACTS, LISTED_BIT, NO_TIME, STEPS, TEXT_FACTS, Ids, Records
from tactful.store.queue_stand_ins import restore_stand_in

Admission = Literal["added", "known", "edited"]
# Begins the digest of a text that a damaged file lost.
LOST = b"lost "

# Two files that each number their rows from 1 share short ids by chance.
_DISTINCTIVE_ID = 7


class Arrival(NamedTuple):
    # The same for one comment in every export that holds it.
    key: bytes
    comment: Comment
    # False in a file whose ids repeat, where another text under one id is no edit.
    has_own_id: bool = True
    # By which the queue may hold a stand-in for it.
    likenesses: tuple[bytes, ...] = ()


class StoredText(NamedTuple):
    id: int
    text: str
    # What the scorer saw, and which scorer it was. Both are None until it has looked.
    fingerprint: str | None
    seen: str | None


class StoredComment(NamedTuple):
    id: int
    key: bytes
    thread: str
    author: str
    time: int | None


def digest(*parts: object) -> bytes:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=12).digest()


def add_comments(queue: Queue, arrivals: Sequence[Arrival]) -> list[Admission]:
    with queue.database.writing() as connection:
        intake = _Intake(connection)
        admissions = [intake.add(*arrival) for arrival in arrivals]
        intake.finish()
    return admissions


def comment_count(queue: Queue) -> int:
    with queue.snapshot() as connection:
        return COMMENT_FACTS.count(connection)


def with_key(queue: Queue, key: bytes) -> StoredComment | None:
    return _first(queue, "key = ?", key)


def with_source_id(queue: Queue, source_id: str, thread: str) -> StoredComment | None:
    """The one in this thread, if there is one."""
    has_id = "source_id = ? AND source_id != ''"
    in_thread = _first(queue, f"{has_id} AND thread = ? ORDER BY comments.id", source_id, thread)
    return in_thread or _first(queue, f"{has_id} ORDER BY thread", source_id)


def _first(queue: Queue, condition: str, *values: object) -> StoredComment | None:
    columns = "SELECT comments.id, key, thread, name, time FROM comments JOIN authors ON authors.id = author"
    with queue.database.reading() as connection:
        row = connection.execute(f"{columns} WHERE {condition} LIMIT 1", values).fetchone()
    return StoredComment(*row) if row else None


def texts_to_judge(queue: Queue, stamp: int) -> tuple[Ids, int]:
    """The texts whose verdict lacks this stamp, and how many texts there are."""
    with queue.snapshot() as connection:
        stamps = TEXT_FACTS.read(connection)["stamp"]
    return np.flatnonzero(stamps != stamp), len(stamps)


def stored_texts(queue: Queue, ids: Ids) -> list[StoredText]:
    # A reading that was garbled on the disk counts as none.
    query = """SELECT id, texts.text, CASE WHEN json_valid(seen) THEN fingerprint END, seen
        FROM texts LEFT JOIN assessments ON assessments.text = id
        WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"""
    with queue.database.reading() as connection:
        return list(map(StoredText._make, connection.execute(query, (json.dumps(ids.tolist()),))))


def save_verdicts(queue: Queue, judged: Sequence[tuple[StoredText, Verdict]], stamp: int) -> None:
    """The texts are in order of id."""
    facts = np.array([_facts(verdict, stamp) for _, verdict in judged], TEXT_FACTS.layout)
    rows = [(text.id, text.fingerprint, text.seen, packed_verdict(verdict)) for text, verdict in judged]
    with queue.database.writing() as connection:
        connection.executemany("INSERT OR REPLACE INTO assessments VALUES (?, ?, ?, ?)", rows)
        TEXT_FACTS.update(connection, np.array([text.id for text, _ in judged]), facts)


def index_words(connection: sqlite3.Connection, texts: Iterable[tuple[int, str]]) -> None:
    # SQLite takes newer emoji for letters, which would hide a word that follows one.
    words = ((number, text if text.isascii() else " ".join(WORD.findall(text))) for number, text in texts)
    connection.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", words)


def unscored_facts(count: int) -> Records:
    facts = np.zeros(count, TEXT_FACTS.layout)
    facts["group"] = Group.WAITING
    return facts


def _facts(verdict: Verdict, stamp: int) -> tuple[object, ...]:
    labels = sum(1 << LABELS.index(label) for label in verdict.labels)
    harms = sum(1 << HARMS.index(harm) for harm in verdict.harms) + LISTED_BIT * verdict.is_listed
    scores = [round(100 * verdict.scores.get(label, 0)) for label in LABELS]
    return stamp, round(verdict.score * STEPS), verdict.group, labels, scores, round(verdict.urgency * STEPS), harms


class _Intake:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._first_comment = COMMENT_FACTS.count(connection)
        self._first_text = TEXT_FACTS.count(connection)
        self._facts: list[tuple[int, int, int, int]] = []
        self._texts: list[tuple[int, str]] = []
        # The new text of each comment whose text changes, and which of them their authors edited.
        self._replaced: dict[int, int] = {}
        self._edited: list[int] = []

    def add(self, key: bytes, comment: Comment, has_own_id: bool, likenesses: Sequence[bytes]) -> Admission:
        # Messages without words are no duplicates of each other.
        text_digest = digest(comment.text) if comment.text else digest("", key.hex())
        known = """SELECT c.id, c.text, digest, name, author_id, time, link FROM comments c
            JOIN texts t ON t.id = c.text JOIN authors a ON a.id = c.author WHERE key = ?"""
        if row := self._connection.execute(known, (key,)).fetchone():
            number, stored_text, stored_digest, author, author_id, time, link = row
            # An id does not settle it: two files may each number their rows from 1.
            key = digest(key.hex(), comment.author, comment.time, comment.text)
            if self._connection.execute(known, (key,)).fetchone():
                return "known"
            # Names change, and some exporters only estimate times.
            is_same_author = comment.author_id == author_id if comment.author_id and author_id else None
            is_same_author = comment.author == author if is_same_author is None else is_same_author
            is_same_time = comment.time == time
            is_same_post = (
                (is_same_author and bool(author or author_id) and (is_same_time or comment.is_time_estimated))
                or (is_same_author and (bool(link) and link == comment.link))
                or (is_same_author and bool(author) and len(comment.source_id) >= _DISTINCTIVE_ID)
            )
            if stored_digest == text_digest or self._had_text(number, text_digest):
                if (is_same_author and is_same_time) or (has_own_id and (is_same_author or is_same_time)):
                    return "known"
            elif stored_digest.startswith(LOST) and is_same_time:
                self._replace_text(number, self._text_id(text_digest, comment.text))
                return "known"
            elif has_own_id and is_same_post:
                self._connection.execute("INSERT OR IGNORE INTO versions VALUES (?, ?)", (number, stored_text))
                self._replace_text(number, self._text_id(text_digest, comment.text))
                self._edited.append(number)
                return "edited"
        elif restore_stand_in(self._connection, likenesses, key, comment):
            return "known"
        text_id, author_id = self._text_id(text_digest, comment.text), self._author_id(comment.author)
        self._connection.execute(
            "INSERT INTO comments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                self._first_comment + len(self._facts), key, text_id, author_id, comment.source_id,
                comment.parent_id, comment.thread, comment.author_id, comment.time, comment.community, comment.link,
                comment.file, comment.thread_title, comment.is_time_estimated, comment.attachments,
            ),
        )  # fmt: skip
        self._facts.append((text_id, author_id, NO_TIME if comment.time is None else comment.time, Decision.UNDECIDED))
        return "added"

    def finish(self) -> None:
        index_words(self._connection, self._texts)
        TEXT_FACTS.append(self._connection, unscored_facts(len(self._texts)))
        COMMENT_FACTS.append(self._connection, np.array(self._facts, COMMENT_FACTS.layout))
        if self._replaced:
            ids, texts = np.array(sorted(self._replaced.items())).T
            COMMENT_FACTS.update(self._connection, ids, texts, "text")
        if self._edited:
            reopen_edited(self._connection, np.unique(self._edited))

    def _had_text(self, comment: int, text_digest: bytes) -> bool:
        query = "SELECT 1 FROM versions JOIN texts ON id = versions.text WHERE comment = ? AND digest = ?"
        return bool(self._connection.execute(query, (comment, text_digest)).fetchone())

    def _replace_text(self, comment: int, text: int) -> None:
        self._connection.execute("UPDATE comments SET text = ? WHERE id = ?", (text, comment))
        self._replaced[comment] = text

    def _text_id(self, text_digest: bytes, text: str) -> int:
        number = self._first_text + len(self._texts)
        if self._connection.execute(
            "INSERT OR IGNORE INTO texts VALUES (?, ?, ?)", (number, text_digest, text)
        ).rowcount:
            self._texts.append((number, text))
            return number
        return int(self._connection.execute("SELECT id FROM texts WHERE digest = ?", (text_digest,)).fetchone()[0])

    def _author_id(self, name: str) -> int:
        row = self._connection.execute("SELECT id FROM authors WHERE name = ?", (name,)).fetchone()
        insert = "INSERT INTO authors (name, folded) VALUES (?, ?) RETURNING id"
        return int((row or self._connection.execute(insert, (name, name.casefold())).fetchone())[0])
