"""What the scorer reads: how often each source, and in which variations."""

import random
import re
from dataclasses import replace

from tactful.core.labels import HARM_HEADS
from tactful.english.sentences import split_sentences
from training.scorer.rows import Row, Spans

# Readings of each row in a pass. Below one, it is the share of the rows that are read.
_READINGS = {
    "harms": 1.0, "kinds": 1.2, "rewrites": 0.9, "rewrites-civil": 0.45,
    "labelled": 0.25, "labelled-civil": 0.1, "pairs": 0.2, "pairs-civil": 0.05, "replies": 0.4, "replies-civil": 0.5,
    "jigsaw": 0.9, "jigsaw-hard": 0.9, "jigsaw-easy": 0.08, "dynahate": 0.3, "edos": 0.12, "measuring-hate": 0.12,
    "toxic-spans": 0.45, "news": 0.2, "github": 0.08, "sentences": 0.3, "goemotions": 0.15, "politeness": 0.12,
    "paradetox": 0.06, "identity-neutral": 0.25, "convabuse": 0.3, "isarcasm": 0.25, "mined": 1.0,
}  # fmt: skip
# Each kind of harm has few rows, so they are read this many times as often.
_HARM_READINGS = 1.5
_VARIED_SOURCES = ("harms", "kinds", "rewrites", "rewrites-civil")
_JOINED_SHARE, _CARELESS_SHARE = 0.1, 0.25


def one_pass(rows: list[Row], chance: random.Random) -> list[Row]:
    rows = [row for row in rows if not row.for_tuning]
    rows += _harmless_sentences(rows)
    civil = [row for row in rows if row.source in ("labelled", "harms") and not any(row.labels.values())]
    read = []
    for row in rows:
        is_harm = any(map(row.labels.get, HARM_HEADS.values()))
        for _ in range(int(_READINGS[row.source] * (_HARM_READINGS if is_harm else 1) + chance.random())):
            draw = chance.random() if row.source in _VARIED_SOURCES else 1.0
            if draw < _JOINED_SHARE:
                read.append(_beside(row, chance.choice(civil).text, chance))
            else:
                read.append(_careless(row, chance) if draw < _JOINED_SHARE + _CARELESS_SHARE else row)
    return read


def _harmless_sentences(rows: list[Row]) -> list[Row]:
    """Texts are scored by the sentence, and every sentence of a harmless comment is harmless."""
    harmless = [row for row in rows if row.source == "github" and not any(row.labels.values())]
    return [
        replace(row, source="sentences", text=span.of(row.text))
        for row in harmless
        for span in split_sentences(row.text)
        if span.length < 160
    ]


def _beside(row: Row, civil: str, chance: random.Random) -> Row:
    if chance.random() < 0.5:
        return replace(row, text=f"{row.text} {civil}")

    def shifted(spans: Spans | None) -> Spans | None:
        return spans and [(start + len(civil) + 1, end + len(civil) + 1) for start, end in spans]

    return replace(row, text=f"{civil} {row.text}", words=shifted(row.words), clauses=shifted(row.clauses))


def _careless(row: Row, chance: random.Random) -> Row:
    """As typed in a hurry: with two letters swapped, or with no stops. The length stays, and so do the marks."""
    inner = [found.start() for found in re.finditer(r"(?<=[a-z]{2})(?=[a-z]{3})", row.text)]
    if inner and chance.random() < 0.5:
        text, place = row.text, chance.choice(inner)
        return replace(row, text=text[:place] + text[place + 1] + text[place] + text[place + 2 :])
    return replace(row, text=re.sub(r"[.,](?!\w)", " ", row.text))
