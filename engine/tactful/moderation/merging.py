"""Take a colleague's decisions from their export. The whole file is read and matched before anything changes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tactful.core.errors import BadInput
from tactful.core.progress import Progress, Report
from tactful.core.queues import Comment, Entry, Ruling
from tactful.moderation.own_exports import open_own_export
from tactful.moderation.rounded_ids import (
    HAS_ROUNDED_IDS,
    may_be_rounded,
    may_be_rounding_of,
    may_stand_in_for,
    minute_of,
)
from tactful.store.queue import Queue
from tactful.store.queue_merging import Candidates, Merged, merge_rulings

# Enough of a text to know it by, and less than a spreadsheet's cell holds.
_COMPARED = 10_000
_PLACES_SHOWN = 3


@dataclass
class MergeSummary:
    merged: Merged
    # For each reason why a decision was not taken, where those are in the file.
    unmatched: dict[str, list[str]] = field(default_factory=dict)

    def sentences(self) -> list[str]:
        taken, known, conflicts = self.merged
        said = [f"Took {_decisions(taken)}." if taken else "No decision was changed."]
        if known:
            said.append(f"{known:,} had been made or merged already.")
        if conflicts:
            said.append(f"{_decisions(conflicts)} in the file differed from the queue's, which stand until settled.")
        return [*said, *_left_out(self.unmatched)]


class Matcher:
    """Finds the comment that a row of an export stands for: by its id or, where it has none, by its text."""

    def __init__(self, queue: Queue) -> None:
        self._queue, self._candidates = queue, Candidates(queue)
        self._has_stand_ins = bool(queue.setting(HAS_ROUNDED_IDS))
        self._seen: Counter[tuple[int, ...]] = Counter()

    def match(self, theirs: Comment) -> int | str:
        """The comment, or why there is none."""
        if isinstance(found := self._fitting(theirs), str):
            return found
        if len({_likeness(entry) for entry in found}) > 1:
            return "several comments fit, and the file does not say which"
        # Comments that nothing tells apart are matched in order.
        ids = tuple(entry.id for entry in found)
        self._seen[ids] += len(ids) > 1
        return ids[(self._seen[ids] - 1) % len(ids)]

    def knows(self, theirs: Comment) -> bool:
        """Whether an import can pass over a row. A match is not enough, as someone else may have said the same."""
        found = self._fitting(theirs)
        return not isinstance(found, str) and any(_is_known_as(entry.comment, theirs) for entry in found)

    def _fitting(self, theirs: Comment) -> list[Entry] | str:
        found = self._queue.entries(self._candidates.with_id(theirs.source_id))
        if not theirs.source_id or may_be_rounded(theirs.source_id):
            same = [entry for entry in found if not theirs.text or _is_same(entry.comment.text, theirs.text)]
            found = same or self._queue.entries(self._candidates.with_text(theirs)) or found
        elif not found and self._has_stand_ins:
            alike = self._queue.entries(self._candidates.with_text(theirs))
            found = [entry for entry in alike if may_stand_in_for(entry.comment, theirs)]
        if theirs.thread and not may_be_rounded(theirs.thread):
            # A queue that an earlier release filled may name its threads otherwise.
            said = theirs.author, theirs.time, theirs.text
            found = [entry for entry in found if may_be_rounding_of(entry.comment.thread, theirs.thread)] or [
                entry for entry in found if (entry.comment.author, entry.comment.time, entry.comment.text) == said
            ]
        if not found:
            return "the queue has no such comment"
        if theirs.text and not (found := [entry for entry in found if _is_same(entry.comment.text, theirs.text)]):
            return "the queue has another text under that id, perhaps after an edit"
        for name in ("link", "community", "author", "time"):
            found = [entry for entry in found if getattr(entry.comment, name) == getattr(theirs, name)] or found
        return [entry for entry in found if minute_of(entry.comment) == minute_of(theirs)] or found


def merge_file(queue: Queue, path: Path, report: Report, encoding: str | None = None) -> MergeSummary:
    """One step, which can be undone. Merging the same file again changes nothing."""
    matcher, rulings, places = Matcher(queue), dict[int, Ruling](), dict[int, str]()
    unmatched: dict[str, list[str]] = {}
    with open_own_export(path, encoding) as export:
        if not (export.has("decision") and (export.has("id") or export.has("text"))):
            raise BadInput(
                f'{path.name} has no column "{"id" if export.has("decision") else "decision"}", so it cannot be '
                "merged. Choose a file of decisions that was exported from a queue."
            )
        for row in export.table:
            report(Progress())
            if not (ruling := export.ruling(row)).decision:
                continue
            comment = matcher.match(export.comment(row))
            if isinstance(comment, str):
                unmatched.setdefault(comment, []).append(row.place)
            elif rulings.setdefault(comment, ruling).decision != ruling.decision:
                raise BadInput(
                    f"{path.name} decides one comment in two ways, in {places[comment]} and {row.place}. Remove one."
                )
            else:
                places[comment] = row.place
    if not rulings:
        why = " ".join(_left_out(unmatched)) or "It holds no decisions."
        raise BadInput(f"Nothing in {path.name} can be merged. {why} Check that it was exported from these comments.")
    return MergeSummary(merge_rulings(queue, rulings, path.name), unmatched)


def _is_known_as(ours: Comment, theirs: Comment) -> bool:
    is_exact = (ours.author, ours.time) == (theirs.author, theirs.time)
    if is_exact and (not ours.source_id or may_stand_in_for(ours, theirs)):
        # It may be a repeat, which only the keys of the import can tell.
        return False
    # A spreadsheet may drop the seconds.
    times = (ours.time, minute_of(ours), None)
    return theirs.author in (ours.author, "") and (theirs.time in times or theirs.is_time_estimated)


def _is_same(ours: str, theirs: str) -> bool:
    """Spreadsheets change spaces, quotation marks and control characters, so only letters and digits count."""
    first, second = ("".join(filter(str.isalnum, text[: 3 * _COMPARED]))[:_COMPARED] for text in (ours, theirs))
    return first == second


def _likeness(entry: Entry) -> object:
    comment = entry.comment
    return comment.text, comment.author, comment.time, comment.thread, comment.source_id


def _left_out(unmatched: dict[str, list[str]]) -> Iterator[str]:
    for reason, places in unmatched.items():
        shown = ", ".join([*places[:_PLACES_SHOWN], *["…"] * (len(places) > _PLACES_SHOWN)])
        yield f"{_decisions(len(places))} could not be taken, as {reason} ({shown})."


def _decisions(count: int) -> str:
    return "1 decision" if count == 1 else f"{count:,} decisions"
