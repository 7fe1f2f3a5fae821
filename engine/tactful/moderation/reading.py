"""Read an export's rows as comments: settle their dates, narrow them down, and give each a key."""

import contextlib
import re
import unicodedata
from collections import Counter

from tactful.core.errors import BadInput
from tactful.core.progress import Progress, Report
from tactful.core.queues import Comment, ImportRequest
from tactful.files import dates
from tactful.files.rows import Row, Skip
from tactful.files.streams import Member
from tactful.files.tables import TEXT_NAMES, Table, open_table
from tactful.moderation.sources import Layout
from tactful.store.queue_intake import Arrival, digest


def open_export(member: Member, request: ImportRequest, skip: Skip) -> contextlib.AbstractContextManager[Table]:
    wanted = [*TEXT_NAMES, *filter(None, [request.columns.get("text")])]
    return open_table(member, wanted, encoding=request.encoding, skip=skip)


class CommentReader:
    """Reads one file. A row that is no comment, or that the request leaves out, goes to `skip`."""

    def __init__(
        self, table: Table, member: Member, layout: Layout, request: ImportRequest, skip: Skip, report: Report
    ) -> None:
        if table.columns:
            layout.require_text()
        layout.require_no_addresses()
        self._name, self._layout, self._request, self._skip = table.name, layout, request, skip
        self._communities = set(map(_community_key, request.communities))
        self._occurrences: Counter[bytes] = Counter()
        self._has_own_ids = True
        self._undated, self._first_undated = 0, ""
        self._day_first = request.day_first
        if self._day_first is None:
            self._day_first = self._find_date_order(table, member, report)

    def comment(self, row: Row) -> Comment | None:
        text = unicodedata.normalize("NFC", self._layout.text(row).strip().replace("\r\n", "\n"))
        reason = self._layout.source.objection(row, text) or ("" if text else "it has no text")
        if not reason:
            comment = self._layout.comment(row, text, self._time(row))
            if not (reason := self._outside(comment)):
                return comment
        self._skip(row.place, reason)
        return None

    def arrival(self, comment: Comment) -> Arrival:
        if comment.source_id:
            key = digest(comment.thread, comment.source_id)
            self._occurrences[key] += 1
            self._has_own_ids &= self._occurrences[key] == 1
            return Arrival(key, comment, self._has_own_ids)
        likeness = digest(comment.author, comment.time, comment.text.split())
        self._occurrences[likeness] += 1
        return Arrival(digest(likeness.hex(), self._occurrences[likeness]), comment)

    def notes(self) -> list[str]:
        note = f"In {self._name}, {self._undated:,} dates could not be read, such as {self._first_undated}."
        return [note] if self._undated else []

    def _time(self, row: Row) -> int | None:
        written = self._layout.detail(row, "time")
        if self._day_first is None and dates.is_ambiguous(written):
            raise self._ambiguous(row)
        time = dates.seconds(written, bool(self._day_first)) if written else None
        if written and time is None:
            self._undated += 1
            self._first_undated = self._first_undated or f'"{written[:40]}" in {row.place}'
        return time

    def _outside(self, comment: Comment) -> str:
        names = [comment.community, *comment.community.split(" / ")]
        if self._communities and self._communities.isdisjoint(map(_community_key, names)):
            return "it is from another community"
        since, before = self._request.since, self._request.before
        if since is None and before is None:
            return ""
        if comment.time is None:
            return "it has no date to narrow by"
        is_inside = (since is None or comment.time >= since) and (before is None or comment.time < before)
        return "" if is_inside else "it is outside the chosen dates"

    def _find_date_order(self, table: Table, member: Member, report: Report) -> bool | None:
        """One date such as 31/01/2024, anywhere in the file, settles how to read 01/02/2024."""
        written = [self._layout.detail(row, "time") for row in table.sample]
        shown = next((order for order in map(dates.shows_day_first, written) if order is not None), None)
        if shown is not None or not any(map(dates.is_numeric, written)):
            return shown
        with open_export(member, self._request, lambda place, reason: None) as whole:
            for row in whole:
                report(Progress())
                if (shown := dates.shows_day_first(self._layout.detail(row, "time"))) is not None:
                    return shown
        return None

    def _ambiguous(self, row: Row) -> BadInput:
        return BadInput(
            f'The date "{self._layout.detail(row, "time")}" in {row.place} of {self._name} can be read two ways. '
            'Under "Dates", choose day first or month first.'
        )


def _community_key(name: str) -> str:
    return re.sub(r"^(/?r/|#|@)", "", unicodedata.normalize("NFKC", name).strip().casefold())
