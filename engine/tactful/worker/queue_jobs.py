"""A queue's long work, as jobs. Bind the leading arguments with `functools.partial`."""

from dataclasses import replace
from pathlib import Path

from tactful.core.errors import BadInput
from tactful.core.progress import Report
from tactful.core.queues import Filter, ImportRequest
from tactful.engine import Engine
from tactful.files.writers import SUFFIXES, require_writable
from tactful.moderation import importing, previewing
from tactful.moderation.exporting import export_table
from tactful.moderation.judging import judge_queue
from tactful.store.queue import Queue
from tactful.store.queue_view import select


def preview(request: ImportRequest, engine: Engine, report: Report) -> previewing.Preview:
    return previewing.preview(request, report)


def finish_import(path: Path, engine: Engine, report: Report) -> importing.Tally | None:
    with Queue(path) as queue:
        return importing.finish_imports(queue, report)


def score(path: Path, engine: Engine, report: Report) -> int:
    with Queue(path) as queue:
        return judge_queue(queue, engine.scorer, report)


def export(path: Path, wanted: Filter, target: Path, engine: Engine, report: Report) -> tuple[int, list[str]]:
    """Returns how many comments were written, and notes on what the format could not hold."""
    require_writable(target, (*SUFFIXES, ".html"))
    with Queue(path) as queue:
        if target.exists() and any(map(target.samefile, importing.imported_files(queue))):
            raise BadInput(f"{target.name} is an export that this queue was made from. Choose another name.")
        if target.suffix.lower() != ".html":
            ids = select(queue, wanted).matching
            return len(ids), export_table(queue, ids, target, report)
        from tactful.moderation.report import write_report

        view = select(queue, replace(wanted, order="severity", reverse=False))
        write_report(queue, view, target)
        return len(view.matching), []
