"""What an import would make of an export's first rows."""

from dataclasses import dataclass

from tactful.core.errors import BadInput
from tactful.core.progress import Progress, Report
from tactful.core.queues import Comment, ImportRequest
from tactful.files.formats import readable_members
from tactful.files.streams import Member
from tactful.files.tables import Table
from tactful.moderation.importing import Tally
from tactful.moderation.reading import CommentReader, open_export
from tactful.moderation.sources import Layout

_PREVIEW_ROWS = 20


@dataclass(frozen=True)
class Preview:
    """Of the first file that can be read. While there is a `problem`, the import would fail."""

    source: str
    file: str
    files: int
    # The columns on offer, those that are left out as private, and the one chosen for each field.
    columns: list[str]
    private: list[str]
    chosen: dict[str, str | None]
    comments: list[Comment]
    tally: Tally
    problem: str


def preview(request: ImportRequest, report: Report) -> Preview:
    members, notes = readable_members(request.path)
    failures = []
    for member in members:
        report(Progress())
        tally = Tally(notes=[*notes])
        try:
            with open_export(member, request, tally.skip) as table:
                return _preview(table, member, len(members), request, tally, report)
        except BadInput as failure:
            failures.append(failure)
    raise failures[0]


def _preview(table: Table, member: Member, files: int, request: ImportRequest, tally: Tally, report: Report) -> Preview:
    layout = Layout(table, request.columns)
    comments, problem = [], ""
    try:
        reader = CommentReader(table, member, layout, request, tally.skip, report)
        comments = [comment for row in table.sample if (comment := reader.comment(row))]
        tally.notes += [*table.notes, *reader.notes()]
    except BadInput as failure:
        problem = str(failure)
    offered = [column for column in table.columns if column not in layout.private]
    return Preview(
        layout.source.name,
        table.name,
        files,
        offered,
        layout.private,
        layout.columns,
        comments[:_PREVIEW_ROWS],
        tally,
        problem,
    )
