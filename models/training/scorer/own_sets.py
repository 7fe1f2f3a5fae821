"""Turns our model-written rows into training rows for the scorer."""

from collections.abc import Iterator

from tactful.core.labels import HARM_HEADS, IMPLIED_KINDS, KIND_HEADS
from training import own_data
from training.scorer.rows import HARMLESS, Row, Spans

_ATTACK = {"targeted": 1.0, "rudeness": 1.0}
_LABELS = {
    "civil": {},
    "banter": {"toxicity": 0.1, "insult": 0.05, "rudeness": 0.1},
    "swearing": {"toxicity": 0.7, "obscene": 1.0, "rudeness": 0.5},
    "obscene": {"toxicity": 0.8, "obscene": 1.0, "rudeness": 0.6, "targeted": 0.2},
    "insult": {**_ATTACK, "toxicity": 0.9, "insult": 1.0},
    "both": {**_ATTACK, "toxicity": 1.0, "obscene": 1.0, "insult": 1.0, "severe_toxicity": 0.1},
    "identity": {**_ATTACK, "toxicity": 0.9, "identity_attack": 1.0, "insult": 0.4},
    **{kind: {**_ATTACK, "toxicity": 0.2, "insult": 0.1} for kind in IMPLIED_KINDS},
    "self_harm": {},
    "urging_self_harm": {**_ATTACK, "toxicity": 0.9, "threat": 0.4, "insult": 0.4},
    "threat": {**_ATTACK, "toxicity": 0.85, "threat": 1.0},
    "personal_data": {"targeted": 0.8, "toxicity": 0.1, "rudeness": 0.3},
    "scam": {},
    "sexual_harassment": {**_ATTACK, "toxicity": 0.6, "insult": 0.2, "rudeness": 0.8},
    "child_safety": {},
}
# In words.
_LONGEST_PHRASE = 3


def rows() -> list[Row]:
    """A row's source is its folder, with "-civil" for a rewrite of it."""
    return [*_drafts(), *_labelled(), *_replies()]


def _row(source: str, kind: str, marked: str, tuning: bool) -> Row:
    text, spans = own_data.split_marks(marked)
    labels = HARMLESS | _LABELS[kind]
    # A marked clause does not say which of its words hurt.
    is_clause = any(len(text[start:end].split()) > _LONGEST_PHRASE for start, end in spans)
    words: Spans | None = None if is_clause or not spans else spans
    if kind in HARM_HEADS:
        words = words if spans or labels["targeted"] else ()
        return Row(source, text, labels | {HARM_HEADS[kind]: 1.0}, words=words, for_tuning=tuning)
    if kind in ("civil", "banter"):
        return Row(source, text, labels, words=(), clauses=(), for_tuning=tuning)
    if kind in IMPLIED_KINDS:
        labels |= {head: float(name == kind) for name, head in KIND_HEADS.items()}
        return Row(source, text, labels, {"politeness": 0.05}, (), spans or None, tuning)
    if source == "rewrites":
        # Whole idioms are marked there, and it is not said whether they swear.
        del labels["obscene"]
    clauses = spans if is_clause or source == "rewrites" else None
    return Row(source, text, labels, {"politeness": 0.05}, words, clauses, tuning)


def _drafts() -> Iterator[Row]:
    for group in ("pairs", "labelled", "rewrites"):
        for row in own_data.read(group):
            tuning = own_data.is_for_tuning(row["text"])
            yield _row(group, row["kind"], row["text"], tuning)
            for column in ("light", "polite", "rewrite"):
                if row.get(column):
                    civil = _row(f"{group}-civil", "civil", row[column], tuning)
                    civil.guesses = {"politeness": 0.8} if column == "polite" else {}
                    yield civil


def _labelled() -> Iterator[Row]:
    for group in ("kinds", "harms"):
        for row in own_data.read(group):
            yield _row(group, row["label"], row["text"], own_data.is_for_tuning(row["text"]))


def _replies() -> Iterator[Row]:
    for row in own_data.read("replies"):
        tuning = own_data.is_for_tuning(row["text"])
        yield Row("replies", row["text"], {"toxicity": 0.9, **_ATTACK}, for_tuning=tuning)
        yield _row("replies-civil", "civil", row["reply"], tuning)
