"""The pairs that the adapter learns from. A pair's `source` names the pairs that may share a run with it."""

import random
from pathlib import Path

from tactful.core.generation import Example, Style
from tactful.core.labels import IMPLIED_KINDS
from tactful.examples.library import unmarked
from training import own_data
from training.paradetox import paradetox_pairs

# A draft is mostly asked for in the style that its kind gets by default.
_OTHER_STYLE_SHARE = 0.2
# How many pairs are read of each group.
_COUNTS = {"rewrites": 8000, "checked": 200, "light": 400, "formal": 170, "paradetox": 180, "replies": 45}
_STEERING_SHARE = 0.62


def written_pairs(data: Path) -> list[Example]:
    chance = random.Random(0)
    groups = {
        "rewrites": _by_kind("rewrites", chance),
        "checked": _checked_samples(),
        "light": [*_column("pairs", "light", "light"), *_column("mending", "light", "light")],
        "formal": _column("formal", "formal", "polite", "formal"),
        "paradetox": paradetox_pairs(data, _COUNTS["paradetox"]),
        "replies": [Example(row["text"], row["reply"], "", "reply", "own") for row in own_data.read("replies")],
    }
    drawn = [pair for name, pairs in groups.items() for pair in chance.sample(pairs, min(_COUNTS[name], len(pairs)))]
    return [*drawn, *_steering_pairs(chance)]


def _by_kind(group: str, chance: random.Random) -> list[Example]:
    pairs = []
    for row in own_data.read_training(group):
        is_polite = (row["kind"] in IMPLIED_KINDS) != (chance.random() < _OTHER_STYLE_SHARE)
        pairs.append(Example(unmarked(row["text"]), row["rewrite"], "", "polite" if is_polite else "light", "own"))
    return pairs


def _checked_samples() -> list[Example]:
    """A generator's own rewrites that a reader would send, of drafts that it also got wrong."""
    rows = own_data.read_training("samples")
    hard = {row["text"] for row in rows if row["faithful"] == "0"}
    fit = {row["text"]: row["rewrite"] for row in rows if row.get("fit") == "1" and row["text"] in hard}
    return [Example(text, rewrite, "", "polite", "own") for text, rewrite in fit.items()]


def _column(group: str, column: str, style: Style, source: str = "own") -> list[Example]:
    return [
        Example(unmarked(row["text"]), row[column], row.get("context", ""), style, source)
        for row in own_data.read_training(group)
        if row.get(column)
    ]


def _steering_pairs(chance: random.Random) -> list[Example]:
    """Pairs whose right answer depends on the examples before them, or on the context."""
    styles: dict[str, Style] = {}
    is_read: dict[str, bool] = {}
    pairs = []
    for row in own_data.read("steering"):
        group = row.get("voice") or row.get("idiom")
        if not is_read.setdefault(group or row["text"], chance.random() < _STEERING_SHARE):
            continue
        style = styles.setdefault(group, chance.choice(("light", "polite"))) if group else "polite"
        source = f"{row['domain']}:{group}" if group else "own"
        pairs.append(Example(unmarked(row["text"]), row["rewrite"], row.get("context", ""), style, source))
    return pairs
