"""Copy a file's rows with their scores added."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tactful.core.checks import Policy
from tactful.core.errors import BadInput
from tactful.core.labels import LABELS
from tactful.core.progress import Progress, Report
from tactful.core.rewrites import Rewriting
from tactful.files.formats import readable_members
from tactful.files.rows import MOST_COLUMNS, plain_name
from tactful.files.streams import Member
from tactful.files.tables import TEXT_NAMES, open_table
from tactful.files.writers import require_writable, write_table
from tactful.moderation.assessing import TOO_LONG, assess_stream
from tactful.moderation.sources import Layout
from tactful.scoring.assessment import Assessment
from tactful.text.limits import LONGEST_DRAFT, too_long

if TYPE_CHECKING:
    from tactful.scoring.scorer import Scorer

EMPTY_TEXT = "The text is empty."

# Spam repeats short texts, often far apart.
_REMEMBERED_TEXTS = 5_000
_LONGEST_REMEMBERED = 1_000

Added = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class BatchOptions:
    column: str | None = None
    encoding: str | None = None
    policy: Policy = field(default_factory=Policy)
    # Rewrites a flagged text.
    rewrite: Callable[[str], Rewriting] | None = None


class _Item(NamedTuple):
    cells: dict[str, Any]
    text: str
    known: Added | None
    bytes_read: int


class Batch:
    """Making one checks the files and columns, so that a mistake shows before any model loads."""

    def __init__(self, source: Path, target: Path, options: BatchOptions) -> None:
        require_writable(target)
        self._members, self.notes = readable_members(source)
        if target.exists() and any(target.samefile(member.path) for member in self._members):
            raise BadInput(f"{target} is the input, which is never replaced. Give -o another name.")
        self.rows = self.flagged = 0
        self._target, self._options = target, options
        self._wanted = TEXT_NAMES if options.column is None else [options.column]
        self._remembered: OrderedDict[str, Added] = OrderedDict()
        self._header: dict[str, str] = {}
        self._keys = {member: self._survey(member) for member in self._members}
        added = [*LABELS, "flagged", *(["rewrite", "rewrite_status"] if options.rewrite else []), "notices"]
        taken = set(map(plain_name, self._header))
        self._names = {name: _free_name(name, taken) for name in added}

    def run(self, scorer: "Scorer", report: Report) -> None:
        header = self._header | {name: name for name in self._names.values()}
        self.notes += write_table(self._target, header, self._scored(scorer, report))

    def _survey(self, member: Member) -> dict[str, str]:
        """Add a file's columns to the header. Returns those that an earlier file spelled another way."""
        with open_table(member, self._wanted, encoding=self._options.encoding) as table:
            layout = Layout(table, {})
            if table.columns:
                layout.require_text(self._options.column)
            # Any row of JSON may bring a new column.
            header = table.header if table.has_header else {key: key for row in table for key in row.cells}
        earlier = {plain_name(key): key for key in self._header if key not in header}
        keys = {key: earlier.pop(plain_name(key)) for key in header if plain_name(key) in earlier}
        self._header |= {key: written for key, written in header.items() if key not in keys}
        if len(self._header) > MOST_COLUMNS:
            raise BadInput(f"With {member.name} there are over {MOST_COLUMNS:,} columns, the limit. Remove some.")
        return keys

    def _items(self) -> Iterator[_Item]:
        done = 0
        for member in self._members:
            with open_table(member, self._wanted, encoding=self._options.encoding) as table:
                layout, keys = Layout(table, {}), self._keys[member]
                if table.columns:
                    layout.require_text(self._options.column)
                for row in table:
                    text = layout.text(row).strip()
                    cells = {keys.get(key, key): value for key, value in row.cells.items()} if keys else row.cells
                    yield _Item(cells, text, self._remembered.get(text), done + table.position)
                self.notes += table.notes
            done += member.size

    def _scored(self, scorer: "Scorer", report: Report) -> Iterator[dict[str, Any]]:
        size = sum(member.size for member in self._members)
        is_json = self._target.suffix.lower() == ".jsonl"
        for chunk in assess_stream(scorer, self._items(), lambda item: "" if item.known else item.text, report):
            for item, assessment in chunk:
                added = item.known or self._remembered.get(item.text) or self._added(scorer, item.text, assessment)
                self._remember(item.text, added)
                self.rows += 1
                self.flagged += added["flagged"]
                notices = added["notices"] if is_json else " ".join(added["notices"])
                yield (
                    item.cells
                    | {name: added.get(key) for key, name in self._names.items()}
                    | {self._names["notices"]: notices}
                )
                if self._options.rewrite:
                    report(Progress("Scoring and rewriting", item.bytes_read, size, "bytes"))
            if not self._options.rewrite:
                report(Progress("Scoring", chunk[-1][0].bytes_read, size, "bytes"))

    def _added(self, scorer: "Scorer", text: str, assessment: Assessment | None) -> Added:
        if assessment is None:
            return {"flagged": False, "notices": [TOO_LONG]}
        check = scorer.judge(text, assessment, self._options.policy)
        added: Added = {**check.scores, "flagged": check.flagged, "notices": [*check.notices] if text else [EMPTY_TEXT]}
        if self._options.rewrite:
            status, rewrite, notices = _rewritten(self._options.rewrite, text) if check.flagged else ("", "", [])
            added["rewrite"] = rewrite
            added["rewrite_status"] = status or ("cannot_rewrite" if check.unchecked else "already_fine")
            added["notices"] = list(dict.fromkeys([*added["notices"], *notices]))
        return added

    def _remember(self, text: str, added: Added) -> None:
        if len(text) <= _LONGEST_REMEMBERED:
            self._remembered[text] = added
            self._remembered.move_to_end(text)
            if len(self._remembered) > _REMEMBERED_TEXTS:
                self._remembered.popitem(last=False)


def _rewritten(rewrite: Callable[[str], Rewriting], text: str) -> tuple[str, str, list[str]]:
    if len(text) > LONGEST_DRAFT:
        return "cannot_rewrite", "", [str(too_long())]
    result = rewrite(text)
    notices = list(result.notices)
    if result.status == "already_fine":
        notices.append("No sentence of the writer's own is flagged. Quotations and code are never rewritten.")
    if not result.rewrites:
        return "cannot_rewrite", "", notices
    if result.rewrites[0].unresolved:
        notices.append("Part of the rewrite is still flagged.")
    return "rewritten", result.rewrites[0].text, notices


def _free_name(name: str, taken: set[str]) -> str:
    return _free_name(f"tactful_{name}", taken) if plain_name(name) in taken else name
