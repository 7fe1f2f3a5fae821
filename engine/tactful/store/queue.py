"""One queue's file: its comments, what the scorer saw in them, and the moderator's decisions."""

import contextlib
import glob
import json
import re
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from tactful.core import folders
from tactful.core.checks import Policy
from tactful.core.errors import BadInput, StorageError
from tactful.core.queues import Comment, Decision, Entry, Group, Marked, Verdict
from tactful.store.database import Database
from tactful.store.queue_facts import COMMENT_FACTS, TEXT_FACTS

FOLDER_NAME = "queues"
MIGRATIONS = [
    [
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        # Duplicates share a text, and so are scored once.
        "CREATE TABLE texts (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, text TEXT NOT NULL)",
        """CREATE VIRTUAL TABLE words USING fts5 (
            text, content = '', detail = none, columnsize = 0, prefix = 3,
            tokenize = 'unicode61 remove_diacritics 2')""",
        "CREATE TABLE authors (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, folded TEXT NOT NULL)",
        "CREATE INDEX authors_folded ON authors (folded)",
        """CREATE TABLE comments (
            id INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE, text INTEGER NOT NULL, author INTEGER NOT NULL,
            source_id TEXT NOT NULL, parent_id TEXT NOT NULL, thread TEXT NOT NULL, author_id TEXT NOT NULL,
            time INTEGER, community TEXT NOT NULL, link TEXT NOT NULL, file TEXT NOT NULL)""",
        "CREATE INDEX comments_source ON comments (source_id, thread) WHERE source_id != ''",
        "CREATE INDEX comments_parent ON comments (parent_id, thread) WHERE parent_id != ''",
        """CREATE TABLE assessments (
            text INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL, seen TEXT NOT NULL, verdict TEXT NOT NULL)""",
        """CREATE TABLE decisions (
            comment INTEGER PRIMARY KEY, decision INTEGER NOT NULL, note TEXT NOT NULL, time INTEGER)""",
        "CREATE INDEX decisions_noted ON decisions (note) WHERE note != ''",
        """CREATE TABLE actions (
            id INTEGER PRIMARY KEY, time INTEGER NOT NULL, decision INTEGER, note TEXT, comments INTEGER NOT NULL,
            first_comment INTEGER NOT NULL, is_undone INTEGER NOT NULL DEFAULT 0)""",
        # What each action replaced.
        """CREATE TABLE changes (
            action INTEGER NOT NULL, comment INTEGER NOT NULL, decision INTEGER NOT NULL, note TEXT NOT NULL,
            time INTEGER, PRIMARY KEY (action, comment)) WITHOUT ROWID""",
        "CREATE INDEX changes_comment ON changes (comment)",
        COMMENT_FACTS.schema,
        TEXT_FACTS.schema,
    ],
]
_ENTRIES = """
    SELECT c.id, t.text, source_id, parent_id, thread, name, author_id, c.time, community, link, file,
        verdict, decision, note, d.time
    FROM json_each(?) AS wanted CROSS JOIN comments c ON c.id = wanted.value
        JOIN texts t ON t.id = c.text JOIN authors ON authors.id = c.author
        LEFT JOIN assessments a ON a.text = c.text LEFT JOIN decisions d ON d.comment = c.id"""
# What the index `words` and a search both take for a word.
WORD = re.compile(r"[^\W_]+")
_SUFFIX = ".sqlite"
_ANCESTORS, _REPLIES, _NEIGHBOURS = 10, 20, 4


class Queue:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise BadInput(f'The queue "{path.stem}" no longer exists. Import its comments again.')
        self.path = path
        self.name = path.stem
        self.database = Database(path, MIGRATIONS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """Several reads of one state, whatever another process writes meanwhile."""
        with self.database.reading() as connection, connection:
            connection.execute("BEGIN")
            yield connection

    def setting(self, name: str, default: Any = None) -> Any:
        with self.database.reading() as connection:
            return _setting(connection, name, default)

    def set_setting(self, name: str, value: object) -> None:
        self.change_setting(name, lambda _: value)

    def change_setting(self, name: str, change: Callable[[Any], object], default: Any = None) -> None:
        """Read and write in one transaction, as the page and its jobs are separate processes."""
        with self.database.writing() as connection:
            value = change(_setting(connection, name, default))
            connection.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    def policy(self) -> Policy:
        sensitivity, allowed, flagged = self.setting("policy", ["normal", [], []])
        return Policy(sensitivity, frozenset(allowed), frozenset(flagged))

    def set_policy(self, policy: Policy) -> None:
        self.set_setting("policy", [policy.sensitivity, sorted(policy.ignored), sorted(policy.flagged_terms)])

    def entries(self, ids: Sequence[int]) -> list[Entry]:
        with self.database.reading() as connection:
            rows = {row[0]: row for row in connection.execute(_ENTRIES, (json.dumps(list(ids)),))}
        return [_entry(rows[number]) for number in ids]

    def thread(self, entry: Entry) -> list[Entry]:
        """What a comment answers, itself and its replies. Where it has neither, the comments next to it."""
        comment = entry.comment
        with self.database.reading() as connection:
            ids, parent = [entry.id], comment.parent_id
            above = "SELECT id, parent_id FROM comments WHERE source_id = ? AND thread = ? AND source_id != ''"
            while len(ids) <= _ANCESTORS and (row := connection.execute(above, (parent, comment.thread)).fetchone()):
                ids, parent = [row[0], *ids], row[1]
            below = "SELECT id FROM comments WHERE parent_id = ? AND thread = ? AND parent_id != '' LIMIT ?"
            ids += [number for (number,) in connection.execute(below, (comment.source_id, comment.thread, _REPLIES))]
            if len(ids) == 1:
                beside = """SELECT id FROM (SELECT id, time FROM comments
                    WHERE id BETWEEN :id - 2000 AND :id + 2000 AND thread = :thread ORDER BY abs(id - :id) LIMIT :most)
                    ORDER BY time, id"""
                given = {"id": entry.id, "thread": comment.thread, "most": 2 * _NEIGHBOURS + 1}
                ids = [number for (number,) in connection.execute(beside, given)]
        return self.entries(list(dict.fromkeys(ids)))


def queue_folder() -> Path:
    folder = folders.data() / FOLDER_NAME
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def queue_paths(folder: Path | None = None) -> list[Path]:
    return sorted((folder or queue_folder()).glob(f"*{_SUFFIX}"), key=lambda path: path.stem.casefold())


def create_queue(name: str, folder: Path | None = None) -> Path:
    """The name becomes the file's, less what a file's name cannot hold, and with a number if it is taken."""
    folder = folder or queue_folder()
    safe = "".join(letter if letter.isprintable() and letter not in '<>:"/\\|?*.' else " " for letter in name)
    stem = " ".join(safe.split())[:55].strip()
    if not stem or re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.IGNORECASE):
        stem = f"{stem} Comments".strip()
    path, number = folder / f"{stem}{_SUFFIX}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem} {number}{_SUFFIX}"
    Database(path, MIGRATIONS).close()
    return path


def delete_queue(path: Path) -> None:
    """Its log and any damaged copy go too."""
    for file in sorted(path.parent.glob(f"{glob.escape(path.name)}*")):
        _unlink(file)


def packed_verdict(verdict: Verdict) -> str:
    return json.dumps([verdict.group, verdict.score, verdict.scores, verdict.labels, verdict.marks, verdict.notices])


def _setting(connection: sqlite3.Connection, name: str, default: Any) -> Any:
    row = connection.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else default


def _entry(row: tuple[Any, ...]) -> Entry:
    number, *comment, packed, decision, note, decided_at = row
    verdict = Verdict()
    if packed:
        group, score, scores, labels, marks, notices = json.loads(packed)
        verdict = Verdict(Group(group), score, scores, tuple(labels), tuple(map(Marked._make, marks)), tuple(notices))
    return Entry(number, Comment(*comment), verdict, Decision(decision or 0), note or "", decided_at)


def _unlink(file: Path) -> None:
    # On Windows, a job that was just cancelled may hold the file for a moment longer.
    for _ in range(50):
        with contextlib.suppress(PermissionError):
            file.unlink(missing_ok=True)
            return
        time.sleep(0.1)
    raise StorageError(f"Cannot delete {file}. Close any program that uses it, and try again.")
