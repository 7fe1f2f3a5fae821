"""A row of any kind of file, and the limits that every reader shares."""

import datetime
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

LONGEST_ROW = 32_000_000
DEEPEST_NESTING = 64
MOST_COLUMNS = 16_384

EMPTY_ROW = "it is empty"
TOO_DEEP = f"it is nested more than {DEEPEST_NESTING} levels deep"

# Takes the place of a row that cannot be read, such as "line 7", and the reason.
Skip = Callable[[str, str], None]

_SURROGATE = re.compile("[\ud800-\udfff]")
_NO_CONTEXT: Mapping[str, Any] = {}


class Row(NamedTuple):
    # "line 7", "row 7" or "item 7".
    place: str
    cells: dict[str, Any]
    # What a JSON document says around its list of rows, such as `channel.name`.
    context: Mapping[str, Any] = _NO_CONTEXT

    def value(self, column: str | None) -> Any:
        """A dotted name such as `author.name` reaches into nested objects."""
        if column is None:
            return None
        if column in self.cells:
            return self.cells[column]
        value: Any = self.cells
        for key in column.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(self, column: str | None) -> str:
        return "" if column is None else valid(as_text(self.value(column)))


@dataclass
class Content:
    """What the reader of one format gives."""

    rows: Iterator[Row]
    # Each column's unique name, and its name as written. JSON has no header.
    header: dict[str, str] | None = None
    # What was left unread, such as another sheet. It may grow as rows are read.
    notes: list[str] = field(default_factory=list)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return f"{value:.0f}"
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return str(value)
    return json.dumps(value, ensure_ascii=False)


def valid(text: str) -> str:
    """Half of an emoji that an exporter cut in two becomes U+FFFD."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def plain_name(name: str) -> str:
    """A column's name, less the letter case, spaces and punctuation that people vary."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


def has_text(cell: Any) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))


def listed(names: list[str], most: int = 30) -> str:
    """Names of columns or files, for a message."""
    shown = ", ".join(f'"{name[:60]}"' for name in names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown or "none"
