"""CSV, TSV and plain lines."""

import csv
import itertools
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from tactful.files import headers
from tactful.files.rows import EMPTY_ROW, LONGEST_ROW, Content, Row, Skip
from tactful.files.streams import Stream, empty_file

_SEPARATORS = (",", "\t", ";", "|")
_HEAD_LINES = 200
_FENCE = re.compile(r"```\w*\s*")
_STRAY_QUOTE = "a quotation mark is never closed, or is not doubled inside a quoted cell"
_TOO_WIDE = "it has more cells than the header has names, so a cell that holds the separator may lack its quotes"

csv.field_size_limit(LONGEST_ROW)


class _Record(NamedTuple):
    line: int
    cells: list[str]
    raw: str
    is_broken: bool = False


def read_lines(stream: Stream, skip: Skip) -> Content:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(stream.lines(), 1):
            if line.strip():
                yield Row(f"line {number}", {"text": line.strip()})
            else:
                skip(f"line {number}", EMPTY_ROW)

    return Content(rows(), {"text": "text"})


def is_table(start: str, wanted: Collection[str]) -> bool:
    """Tables are also saved as .txt, or with no suffix."""
    lines = start.splitlines(keepends=True)[:_HEAD_LINES]
    for separator in _SEPARATORS:
        head = _head(lines, separator)
        place = headers.named_header(head, wanted)
        if place is None or headers.width(head[place]) < 2:
            continue
        # Plain lines hold commas too, so there the header also has to start rows of its own length.
        lengths = [len(cells) for cells in head[place + 1 :] if headers.width(cells)]
        is_even = lengths.count(len(head[place])) > 0.8 * len(lengths)
        if separator == "\t" or (is_even and place == headers.likely_header(head)):
            return True
    return False


def read_delimited(stream: Stream, wanted: Collection[str], skip: Skip) -> Content:
    lines = stream.lines()
    start = list(itertools.islice(lines, _HEAD_LINES))
    separator = max(_SEPARATORS, key=lambda separator: _fit(_head(start, separator), wanted))
    head = _head(start, separator)
    named = headers.named_header(head, wanted)
    place = headers.likely_header(head) if named is None else named
    if place is None:
        raise empty_file(stream.member.name)
    # Spaces that start a cell are the writer's own, unless the header has them too.
    is_spaced = headers.width(head[place]) > 1 and all(name.startswith(" ") for name in head[place][1:] if name)
    records = _records(itertools.chain(start, lines), separator, is_spaced)
    first = next(itertools.islice(records, place, None))
    below = (cells for cells in head[place + 1 :] if len(cells) <= len(first.cells))
    header = headers.name_columns(first.cells, stream.member.name, below)
    is_fenced = bool(_FENCE.fullmatch(start[0]))
    if is_fenced:
        records = (record for record in records if not _FENCE.fullmatch(record.raw))
    notes: list[str] = []
    make_row = headers.RowMaker(header, stream.member.name, notes, blank="")
    return Content(_rows(records, make_row, separator, len(first.cells), skip), header, notes)


def _rows(
    records: Iterator[_Record], make_row: headers.RowMaker, separator: str, header_cells: int, skip: Skip
) -> Iterator[Row]:
    names, has_one_cell = make_row.names, header_cells == 1
    for line, cells, raw, is_broken in records:
        place = f"line {line}"
        # With one column or with tabs, people and programs often quote nothing.
        if has_one_cell and (is_broken or headers.width(cells) > 1 or not raw.startswith('"')):
            cells, is_broken = [raw.rstrip("\r\n")], False
        elif is_broken and separator == "\t":
            is_broken = len(cells) != len(names)
        width = headers.width(cells)
        if is_broken:
            skip(place, _STRAY_QUOTE)
        elif width > len(names) and len(cells) > header_cells:
            skip(place, _TOO_WIDE)
        elif width or (has_one_cell and raw.startswith('""')):
            yield make_row(place, cells)
        else:
            skip(place, EMPTY_ROW)


def _records(lines: Iterator[str], separator: str, is_spaced: bool = False) -> Iterator[_Record]:
    """A line with a stray quotation mark stands alone, and does not swallow the rows after it."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(lines, ""):
            size = len(line) + (size if taken else 0)
            taken.append(line)
            if size > LONGEST_ROW:
                raise csv.Error
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=is_spaced, strict=True):
                yield _Record(number, cells, "".join(taken))
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield _Record(number, taken[0].rstrip("\r\n").split(separator), taken[0], is_broken=True)
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _head(lines: Iterable[str], separator: str) -> list[list[str]]:
    return [record.cells for record in itertools.islice(_records(iter(lines), separator), headers.HEAD_ROWS)]


def _fit(head: list[list[str]], wanted: Collection[str]) -> tuple[bool, float]:
    """The right separator shows a known name in the widest header or, failing that, the most even rows."""
    place = headers.named_header(head, wanted)
    if place is not None:
        return True, len(head[place])
    usual = headers.usual_width(head)
    even = sum(headers.width(cells) == usual for cells in head)
    return False, even + 1 - 1 / usual if usual > 1 else 0
