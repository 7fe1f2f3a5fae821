"""Stream the rows of CSV, TSV, XLSX, JSON, JSON Lines or plain lines, compressed or not, as people save them.

with open_table(path, ["text"]) as table:
    text, label = table.require("text"), table.find("label", "toxic")
    for row in table:
        use(row.text(text), row.value(label), row.place)
"""

import codecs
import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tactful.core.errors import BadInput
from tactful.files import headers
from tactful.files.formats import read_content
from tactful.files.rows import EMPTY_ROW, Content, Row, Skip, listed, plain_name
from tactful.files.streams import Member, Stream, members

# In falling order of certainty. Names of one rank are equally likely.
_TEXT_RANKS = (
    ("text", "comment", "comment text", "comment body", "comment content", "body", "content", "message",
     "message text", "message body", "message content", "full text", "text original"),
    ("text display", "tweet", "post", "review", "review text", "reply", "msg", "utterance", "selftext", "draft"),
)  # fmt: skip
TEXT_NAMES = tuple(itertools.chain(*_TEXT_RANKS))

_SAMPLE_ROWS = 200
_LISTS_OF_REPLIES = ("replies", "children", "comments")
_MOST_EMPTY_ROWS = 2_000_000


class Table:
    """Iterate once for the rows. Empty rows are left out."""

    def __init__(self, stream: Stream, content: Content) -> None:
        self.name = stream.member.name
        self.notes = content.notes
        self.sample = list(itertools.islice(content.rows, _SAMPLE_ROWS))
        self.has_header = content.header is not None
        # Each column's unique name, and its name as written. For JSON, later rows may have more.
        self.header = content.header or {key: key for row in self.sample for key in row.cells}
        # Nested values have dotted names.
        nested = (name for row in self.sample for name in _leaves(row.cells))
        self.columns = list(self.header if self.has_header else dict.fromkeys(nested))
        self.notes += [
            f'In {self.name}, the comments nested under "{column}" were not read. Export them as rows of their own.'
            for column in self.columns
            if self._holds_replies(column)
        ]
        self._stream = stream
        self._rest = content.rows

    def __iter__(self) -> Iterator[Row]:
        return itertools.chain(self.sample, self._rest)

    @property
    def position(self) -> int:
        """How many of the file's bytes were read."""
        return self._stream.position()

    def find(self, *names: str) -> str | None:
        """The column with the first of these names that there is, in any letter case and spacing."""
        plain = {plain_name(column): column for column in reversed(self.columns)}
        found = (name if name in self.columns else plain.get(plain_name(name)) for name in names)
        return next(filter(None, found), None)

    def require(self, *names: str) -> str:
        if column := self.find(*names):
            return column
        raise BadInput(f'{self.name} has no column "{names[0]}". Its columns are: {listed(self.columns)}.')

    def text_candidates(self) -> list[str]:
        """The columns that may hold the comments. There is one, unless the file is ambiguous."""
        prose = [column for column in self.columns if self._holds_prose(column)]
        for rank in _TEXT_RANKS:
            names = set(map(plain_name, rank))
            if named := [column for column in self.columns if plain_name(self.header.get(column, column)) in names]:
                filled = [column for column in named if any(row.text(column).strip() for row in self.sample)]
                return [column for column in named if column in prose] or filled or named[:1]
        return prose or self.columns

    def text_column(self, chosen: str | None = None) -> str:
        if chosen is not None:
            return self.require(chosen)
        candidates = self.text_candidates() or ["text"]
        if len(candidates) > 1:
            raise BadInput(
                f"It is not clear which column of {self.name} holds the text: {listed(candidates)}. "
                "Choose one with --column (Text, in the window)."
            )
        if self.lacks_header(candidates[0]):
            raise BadInput(
                f"{self.name} seems to have no header, as its first row reads {listed(self.columns)}. "
                'Add a first row that names the column "text", or choose one with --column.'
            )
        return candidates[0]

    def lacks_header(self, column: str) -> bool:
        is_known = plain_name(column) in map(plain_name, TEXT_NAMES)
        if is_known or not self.has_header:
            return False
        # A name such as "Customer feedback" could be a comment, but "id" above numbers could not be one of them.
        reads_as_prose = " " in column and not any(map(self._names_numbers, self.columns))
        return reads_as_prose or any(map(headers.is_number, self.header.values()))

    def _names_numbers(self, column: str) -> bool:
        values = [text for row in self.sample if (text := row.text(column).strip())]
        return bool(self.header[column] and values) and all(headers.is_number(value[:100]) for value in values)

    def _holds_replies(self, column: str) -> bool:
        if plain_name(column.rpartition(".")[2]) not in _LISTS_OF_REPLIES:
            return False
        values = (row.value(column) for row in self.sample)
        return any(isinstance(value, list) and value and isinstance(value[0], dict) for value in values)

    def _holds_prose(self, column: str) -> bool:
        texts = [value[:300] for row in self.sample if isinstance(value := row.value(column), str) and value.strip()]
        return bool(texts) and sum(bool(re.search(r"[^\W\d]\S*\s+[^\W\d]", text)) for text in texts) >= len(texts) / 4


@contextlib.contextmanager
def open_table(
    file: Path | Member, wanted: Iterable[str] = TEXT_NAMES, *, encoding: str | None = None, skip: Skip | None = None
) -> Iterator[Table]:
    """The header is the row that holds a `wanted` name. With no `skip`, a row that cannot be read is an error."""
    member = file if isinstance(file, Member) else _only_member(file)
    empty_rows = 0

    def skipped(place: str, reason: str) -> None:
        nonlocal empty_rows
        empty_rows += reason == EMPTY_ROW
        if empty_rows > _MOST_EMPTY_ROWS:
            raise BadInput(f"{member.name} has over {_MOST_EMPTY_ROWS:,} empty rows, which is the limit. Remove them.")
        if skip:
            skip(place, reason)
        elif reason != EMPTY_ROW:
            raise BadInput(f"Cannot read {place} of {member.name}: {reason}. Correct or remove it.")

    with contextlib.ExitStack() as stack:
        stream = Stream(member, _codec(encoding), stack)
        try:
            yield Table(stream, read_content(stream, set(map(plain_name, wanted)), skipped))
        except UnicodeError as error:
            if isinstance(error, UnicodeEncodeError):
                raise
            raise _wrong_encoding(member.name, encoding) from None


def _only_member(path: Path) -> Member:
    found = members(path)
    if len(found) != 1:
        raise BadInput(f"{path.name} holds {len(found)} files. Choose one file.")
    return found[0]


def _codec(encoding: str | None) -> str:
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise BadInput(f'"{encoding}" is not an encoding. Give --encoding a name such as cp1252 or utf-16.') from None
    return encoding if encoding and codecs.lookup(encoding).name != "utf-8" else "utf-8-sig"


def _wrong_encoding(name: str, encoding: str | None) -> BadInput:
    return BadInput(
        f"{name} is not {encoding or 'UTF-8'} text. Save it as UTF-8, or name its encoding with --encoding "
        "(Encoding, in the window): often cp1252 from Excel on Windows, or utf-16."
    )


def _leaves(cells: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in cells.items():
        yield from _leaves(value, f"{prefix}{key}.") if isinstance(value, dict) else [f"{prefix}{key}"]
