"""Add an export's comments to a queue, and finish an import that was interrupted."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tactful.core.errors import BadInput
from tactful.core.progress import Progress, Report
from tactful.core.queues import ImportRequest
from tactful.files.members import Member
from tactful.files.rows import Row, Skip
from tactful.moderation.arrivals import Arrivals
from tactful.moderation.merging import Matcher, merge_file
from tactful.moderation.own_exports import holds_decisions, is_own_export, open_own_export
from tactful.moderation.platforms.base import Message
from tactful.moderation.reading import CommentReader
from tactful.moderation.recognising import export_files, open_export
from tactful.moderation.tally import Tally
from tactful.store.queue import Queue
from tactful.store.queue_intake import Arrival, add_comments

_CHUNK_ROWS = 1_000
_CHUNK_CHARACTERS = 4_000_000
_KNOWN = "it is already in the queue"


def import_comments(queue: Queue, request: ImportRequest, report: Report) -> Tally:
    """Running it again, as after an interruption, adds only what is missing."""
    if not request.columns and is_own_export(request.path, request.encoding):
        return _import_own_export(queue, request.path, request.encoding, report)
    members, notes = export_files(request.path)
    queue.set_setting("files", sorted({*queue.setting("files", []), *(str(file.path.absolute()) for file in members)}))
    tally = Tally(notes=notes)
    failures: list[tuple[str, BadInput]] = []
    size, done = sum(member.size for member in members), 0
    for member in members:
        try:
            for position in _import_file(queue, member, request, tally, len(members) > 1, report):
                report(Progress("Importing", done + position, size, "bytes"))
        except BadInput as failure:
            failures.append((member.name, failure))
        done += member.size
    if len(failures) == len(members) and not (tally.added or tally.edited or tally.skipped):
        raise failures[0][1]
    tally.note_failures(failures)
    return tally


def remember_import(queue: Queue, request: ImportRequest) -> None:
    """Record an import until it ends, so that a restart can finish it. It replaces only one of the same path."""
    new = _record(request)
    queue.change_setting("imports", lambda stored: [*(old for old in stored if old["path"] != new["path"]), new], [])


def finish_imports(queue: Queue, report: Report) -> Tally | None:
    """Run those on record, in order. One that fails stays on record, unless its own file is at fault."""
    total: Tally | None = None
    while request := unfinished_import(queue):
        try:
            tally = import_comments(queue, request, report)
        except BadInput as failure:
            if not total and len(queue.setting("imports")) == 1:
                _forget_import(queue, request)
                raise
            tally = Tally(notes=[f"An import was left out. {failure}"])
        _forget_import(queue, request)
        total = total or Tally()
        total.add(tally)
    return total


def unfinished_import(queue: Queue) -> ImportRequest | None:
    stored = next(iter(queue.setting("imports", [])), None)
    return stored and ImportRequest(**stored | {"path": Path(stored["path"]), "communities": (*stored["communities"],)})


def imported_files(queue: Queue) -> list[Path]:
    return [path for path in map(Path, queue.setting("files", [])) if path.exists()]


def _record(request: ImportRequest) -> dict[str, Any]:
    return asdict(request) | {"path": str(request.path.absolute()), "communities": list(request.communities)}


def _forget_import(queue: Queue, request: ImportRequest) -> None:
    queue.change_setting("imports", lambda stored: [old for old in stored if old != _record(request)])


def _import_file(
    queue: Queue, member: Member, request: ImportRequest, tally: Tally, is_one_of_many: bool, report: Report
) -> Iterator[int]:
    """Yields how many bytes were read."""

    def skip(place: str, reason: str) -> None:
        tally.skip(f"{place} of {member.name}" if is_one_of_many else place, reason)

    with open_export(member, request, skip) as platform:
        reader = CommentReader(platform, request, report)
        for _ in _add(queue, reader, tally, skip):
            yield platform.stream.position()
        tally.notes += reader.notes()
    yield member.size


def _import_own_export(queue: Queue, path: Path, encoding: str | None, report: Report) -> Tally:
    """A share, or another queue's export. Its comments are added unless they are known, and its decisions merged."""

    def message(row: Row) -> Message:
        report(Progress())
        comment = export.comment(row)
        return Message(row.place, comment, skip_reason=_KNOWN if matcher.knows(comment) else "")

    tally, matcher = Tally(), Matcher(queue)
    with open_own_export(path, encoding) as export:
        for _ in _add(queue, map(message, export.table), tally, tally.skip, is_share=True):
            report(Progress("Importing", export.table.position, path.stat().st_size, "bytes"))
    if holds_decisions(path, encoding):
        tally.notes += merge_file(queue, path, report, encoding).sentences()
    return tally


def _add(queue: Queue, messages: Iterable[Message], tally: Tally, skip: Skip, is_share: bool = False) -> Iterator[None]:
    """Yields after each transaction. What came before a fault in the file is kept."""

    def flush() -> None:
        admissions = add_comments(queue, [arrival for _, arrival in chunk]) if chunk else []
        tally.added += admissions.count("added")
        tally.edited += admissions.count("edited")
        for (place, _), admission in zip(chunk, admissions, strict=True):
            if admission == "known":
                skip(place, _KNOWN)
        chunk.clear()

    chunk: list[tuple[str, Arrival]] = []
    size = 0
    try:
        with contextlib.closing(Arrivals(queue, is_share)) as arrivals:
            for number, message in enumerate(messages, 1):
                if message.skip_reason:
                    skip(message.place, message.skip_reason)
                else:
                    chunk.append((message.place, arrivals.of(message)))
                    size += len(message.comment.text)
                if number % _CHUNK_ROWS == 0 or size > _CHUNK_CHARACTERS:
                    flush()
                    size = 0
                    yield
    except BadInput:
        flush()
        raise
    flush()
