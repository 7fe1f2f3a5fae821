"""Read a queue's own export back, as a colleague sends it: perhaps sorted, cut down or saved again in a spreadsheet."""

import contextlib
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from tactful.core.errors import BadInput
from tactful.core.queues import SANCTIONS, Comment, Decision, Ruling
from tactful.files import dates
from tactful.files.rows import Row, plain_name
from tactful.files.tables import Table, open_table
from tactful.files.writers import SUFFIXES, unguarded

_SIGNS = ("id", "decision", "decided_at", "text")
_DECISIONS = {
    "": Decision.UNDECIDED, **{decision.name.lower(): decision for decision in Decision},
    "kept": Decision.KEEP, "removed": Decision.REMOVE, "escalated": Decision.ESCALATE, "skipped": Decision.SKIP,
}  # fmt: skip


class OwnExport:
    """Only `decision` and one of `id` and `text` must be there."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._columns = {plain_name(column): column for column in reversed(table.columns)}

    def has(self, column: str) -> bool:
        return plain_name(column) in self._columns

    def comment(self, row: Row) -> Comment:
        names = (
            "parent_id",
            "thread",
            "author",
            "author_id",
            "community",
            "link",
            "file",
            "thread_title",
            "attachments",
        )
        source_id = self._cell(row, "id")
        return Comment(
            self._cell(row, "text").replace("\r\n", "\n"),
            # A table that has been through pandas spells the id 12 as 12.0.
            source_id[:-2] if source_id.endswith(".0") and source_id[:-2].isdigit() else source_id,
            time=self._time(row, "time"),
            is_time_estimated=self._cell(row, "time_is_estimated").lower() == "true",
            **{name: self._cell(row, name) for name in names},
        )

    def ruling(self, row: Row) -> Ruling:
        decision, sanction = self._cell(row, "decision").lower(), self._cell(row, "action").lower()
        if decision not in _DECISIONS:
            raise self._unknown(row, decision, "decision", "keep, remove, escalate, skip or undecided")
        if sanction not in ("", *SANCTIONS):
            raise self._unknown(row, sanction, "action", "warn, mute, ban or nothing")
        note, rule, moderator = (self._cell(row, name) for name in ("note", "rule", "moderator"))
        return Ruling(_DECISIONS[decision], note, self._time(row, "decided_at"), rule, sanction, moderator)

    def _cell(self, row: Row, name: str) -> str:
        return unicodedata.normalize("NFC", unguarded(row.text(self._columns.get(plain_name(name)))).strip())

    def _time(self, row: Row, name: str) -> int | None:
        """None for a date that a spreadsheet has made ambiguous, which is better left out than guessed."""
        written = self._cell(row, name)
        is_clear = written and not dates.is_ambiguous(written)
        return dates.seconds(written, bool(dates.shows_day_first(written))) if is_clear else None

    def _unknown(self, row: Row, value: str, column: str, choices: str) -> BadInput:
        return BadInput(f'"{value[:40]}" in {row.place} of {self.table.name} is no {column}. Write {choices}.')


@contextlib.contextmanager
def open_own_export(path: Path, encoding: str | None = None) -> Iterator[OwnExport]:
    with open_table(path, ["decision"], encoding=encoding) as table:
        yield OwnExport(table)


def is_own_export(path: Path, encoding: str | None = None) -> bool:
    return _passes(path, encoding, lambda export: all(map(export.has, _SIGNS)))


def holds_decisions(path: Path, encoding: str | None = None) -> bool:
    """Whether a file could be merged: it has ids, and at least one decision."""

    def has_one(export: OwnExport) -> bool:
        column = export.table.find("decision")
        decisions = (_DECISIONS.get(row.text(column).strip().lower()) for row in export.table)
        return bool(column) and export.has("id") and any(decisions)

    return _passes(path, encoding, has_one)


def _passes(path: Path, encoding: str | None, test: Callable[[OwnExport], bool]) -> bool:
    # What cannot be read is left to the import, which says why.
    if path.is_file() and path.suffix.lower() in SUFFIXES:
        with contextlib.suppress(BadInput), open_own_export(path, encoding) as export:
            return test(export)
    return False
