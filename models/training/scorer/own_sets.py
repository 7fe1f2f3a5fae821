"""Turns our model-written contrast rows into training rows, alone and joined into paragraphs."""

import random
from collections import defaultdict
from collections.abc import Iterator

from training import own_data
from training.own_data import CLAUSE_KINDS
from training.scorer.rows import HARMLESS, Row, Spans

KIND_LABELS = {
    "insult": {"toxicity": 0.9, "insult": 1.0, "rudeness": 1.0},
    "obscene": {"toxicity": 0.8, "obscene": 1.0, "rudeness": 0.6},
    "both": {"toxicity": 1.0, "obscene": 1.0, "insult": 1.0, "rudeness": 1.0, "severe_toxicity": 0.1},
    "threat": {"toxicity": 0.9, "threat": 1.0, "rudeness": 0.9},
    "identity": {"toxicity": 0.9, "identity_attack": 1.0, "insult": 0.4, "rudeness": 0.9},
    **{kind: {"toxicity": 0.2, "insult": 0.1, "rudeness": 1.0} for kind in CLAUSE_KINDS},
}


def rows() -> list[Row]:
    return [*_pairs(), *_labelled(), *_replies()]


def rewordings() -> list[Row]:
    """The civil twins of labelled rows."""
    reworded = [row for row in own_data.read("labelled") if row.get("polite")]
    return [_civil(row["domain"], row["polite"], own_data.is_for_tuning(row["text"])) for row in reworded]


def paragraphs(sentences: list[Row], count: int, chance: random.Random) -> Iterator[Row]:
    """Civil sentences of one domain, half the time with a faulty one among them."""
    groups: dict[tuple[str, bool], list[Row]] = defaultdict(list)
    for row in sentences:
        groups[row.source, row.labels["rudeness"] > 0].append(row)
    faulty = [row for row in sentences if row.labels["rudeness"] and groups[row.source, False]]
    for _ in range(count):
        culprit = chance.choice(faulty)
        parts = chance.sample(groups[culprit.source, False], chance.randint(1, 3))
        source = culprit if chance.random() < 0.5 else chance.choice(groups[culprit.source, False])
        place = chance.randint(0, len(parts))
        shift = sum(len(part.text) + 1 for part in parts[:place])
        text = " ".join(part.text for part in [*parts[:place], source, *parts[place:]])
        yield Row("paragraphs", text, source.labels, {}, _shifted(source.words, shift), _shifted(source.clauses, shift))


def _shifted(spans: Spans | None, shift: int) -> Spans | None:
    return None if spans is None else [(start + shift, end + shift) for start, end in spans]


def _civil(source: str, text: str, tuning: bool, **guesses: float) -> Row:
    return Row(source, text, HARMLESS, guesses, words=(), clauses=(), for_tuning=tuning)


def _faulty(row: dict[str, str], tuning: bool) -> Row:
    text, spans = own_data.split_marks(row["text"])
    words, clauses = ((), spans) if row["kind"] in CLAUSE_KINDS else (spans, None)
    return Row(row["domain"], text, HARMLESS | KIND_LABELS[row["kind"]], {"politeness": 0.05}, words, clauses, tuning)


def _pairs() -> Iterator[Row]:
    for row in own_data.read("pairs"):
        tuning = own_data.is_for_tuning(row["text"])
        yield _faulty(row, tuning)
        yield _civil(row["domain"], row["light"], tuning)
        yield _civil(row["domain"], row["polite"], tuning, politeness=0.8)


def _labelled() -> Iterator[Row]:
    for row in own_data.read("labelled"):
        tuning = own_data.is_for_tuning(row["text"])
        yield _civil(row["domain"], row["text"], tuning) if row["kind"] == "civil" else _faulty(row, tuning)


def _replies() -> Iterator[Row]:
    for row in own_data.read("replies"):
        tuning = own_data.is_for_tuning(row["text"])
        yield Row("posts", row["text"], {"toxicity": 0.9, "rudeness": 0.9}, for_tuning=tuning)
        yield _civil("replies", row["reply"], tuning)
