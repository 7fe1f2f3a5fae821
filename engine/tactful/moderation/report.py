"""One HTML file that sums a queue up. It runs no script and loads nothing."""

import datetime
import re
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np

import tactful_resources
from tactful.core.labels import LABELS
from tactful.core.queues import LAST_FLAGGED_GROUP, Decision, Entry, Group
from tactful.files import dates
from tactful.files.writers import whole_file
from tactful.moderation.ranking import masked
from tactful.store.queue import Queue
from tactful.store.queue_facts import NO_TIME, SEVERITY_STEPS, Ids
from tactful.store.queue_view import HISTOGRAM_BINS, View

_WORST_COMMENTS = 50
_ESCALATED_COMMENTS = 200
_AUTHORS = 10
_MOST_PERIODS = 62
_LONGEST_QUOTE = 2_000
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


class Bar(NamedTuple):
    name: str
    total: int
    # The part of the total that is flagged.
    flagged: int


def write_report(queue: Queue, view: View, target: Path) -> None:
    """Covers the comments that pass the view's filter."""
    ids = view.matching
    comments, groups = view.comments[ids], view.groups[ids]
    texts, flagged = view.texts[comments["text"]], groups <= LAST_FLAGGED_GROUP
    is_scored = flagged | (groups == Group.CLEAN)
    bins = texts["severity"].astype(np.int64) * HISTOGRAM_BINS // (SEVERITY_STEPS + 1)
    escalated = ids[comments["decision"] == Decision.ESCALATE]
    values = {
        "name": queue.name,
        "made": f"{datetime.datetime.now(datetime.UTC):%Y-%m-%d %H:%M}",
        "total": len(ids),
        "in_queue": len(view.comments),
        "flagged": int(flagged.sum()),
        "decided": int(np.count_nonzero(comments["decision"])),
        "open_flagged": int((flagged & (comments["decision"] == Decision.UNDECIDED)).sum()),
        "groups": [bar for bar in _bars([group.words for group in Group], groups, flagged) if bar.total],
        "decisions": _bars([decision.name.capitalize() for decision in Decision], comments["decision"], flagged),
        "labels": [_label_bar(label, texts["labels"]) for label in LABELS],
        "scores": _bars(
            [f"{step / HISTOGRAM_BINS:.2f}" for step in range(HISTOGRAM_BINS)], bins[is_scored], flagged[is_scored]
        ),
        "periods": _periods(comments["time"], flagged),
        "authors": _authors(queue, ids, comments["author"], flagged),
        "worst": [_quote(entry) for entry in queue.entries(ids[flagged][:_WORST_COMMENTS].tolist())],
        "escalated": [_quote(entry) for entry in queue.entries(escalated[:_ESCALATED_COMMENTS].tolist())],
        "escalated_total": len(escalated),
    }
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    environment.filters["number"] = "{:,}".format
    template = environment.from_string((tactful_resources.FOLDER / "report.html").read_text(encoding="utf-8"))
    page = _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", template.render(values))
    with whole_file(target) as partial:
        partial.write_text(page, encoding="utf-8")


def _bars(names: list[str], kinds: Any, flagged: Any) -> list[Bar]:
    totals, parts = (np.bincount(values, minlength=len(names)).tolist() for values in (kinds, kinds[flagged]))
    return list(map(Bar, names, totals, parts))


def _label_bar(label: str, bits: Any) -> Bar:
    count = int(np.count_nonzero(bits & (1 << LABELS.index(label))))
    return Bar(label.replace("_", " ").capitalize(), count, count)


def _periods(times: Any, flagged: Any) -> list[Bar]:
    """By the shortest of minute, hour, day, week, month and year that gives few enough bars."""
    is_dated = times != NO_TIME
    if not is_dated.any():
        return []
    moments = times[is_dated].astype("datetime64[s]")
    for unit in ("m", "h", "D", "W", "M", "Y"):
        periods, step = (_mondays(moments), 7) if unit == "W" else (moments.astype(f"datetime64[{unit}]"), 1)
        if np.ptp(periods).astype(int) < _MOST_PERIODS * step:
            span = np.arange(periods.min(), periods.max() + 1, step)
            break
    else:
        span = np.unique(periods)
    names = [name.replace("T", " ") + (":00" if unit == "h" else "") for name in np.datetime_as_string(span).tolist()]
    return _bars(names, np.searchsorted(span, periods), flagged[is_dated])


def _mondays(moments: Any) -> Any:
    """The first day of each one's week. NumPy's own weeks start on Thursday, as 1970 did."""
    return np.busday_offset(moments.astype("datetime64[D]"), 0, roll="backward", weekmask="Mon")


def _authors(queue: Queue, ids: Ids, authors: Any, flagged: Any) -> list[Bar]:
    totals, parts = np.bincount(authors), np.bincount(authors[flagged])
    bars = []
    for author in np.argsort(-parts, kind="stable")[: _AUTHORS + 1]:
        if parts[author]:
            [entry] = queue.entries([int(ids[np.argmax(authors == author)])])
            bars.append(Bar(entry.comment.author, int(totals[author]), int(parts[author])))
    return [bar for bar in bars if bar.name not in ("", "[deleted]")][:_AUTHORS]


def _quote(entry: Entry) -> dict[str, Any]:
    comment = entry.comment
    return {
        "entry": entry,
        "masked": masked(comment.text, entry.verdict)[:_LONGEST_QUOTE],
        "text": comment.text[:_LONGEST_QUOTE],
        "left_out": max(0, len(comment.text) - _LONGEST_QUOTE),
        "time": "" if comment.time is None else f"{dates.moment(comment.time):%Y-%m-%d %H:%M}",
        "link": comment.link if comment.link.startswith(("https://", "http://")) else "",
    }
