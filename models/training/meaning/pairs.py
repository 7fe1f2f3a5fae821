"""The pairs that the check of meaning learns from."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tactful.english.words import stems
from tactful.examples.library import MARKED, unmarked
from tactful.scoring.meaning import in_context
from training import own_data
from training.paradetox import paradetox_pairs

# How many rows are read of each public set of entailment.
_ENTAILMENT = {"snli-counterfactual": 60, "role-swaps": 100, "impli": 60}
_CONTRASTS = 4000
_LONGEST = 170
_CLAUSE_END = re.compile(r"(?<=[a-z]{3}[.?;]) |, (?:so|and|but) ")
_OMISSION_SHARE = 0.25


class Pair(NamedTuple):
    text: str
    rewrite: str
    is_faithful: bool
    # A public row says only whether the second text follows from the first.
    both_ways: bool = True


def written_pairs(data: Path) -> list[Pair]:
    chance = random.Random(0)
    return [
        *_contrasts(chance),
        *_omissions(chance),
        *_voices(chance),
        *_contexts(chance),
        *_light(data, chance),
        *_entailments(data),
    ]


def sampled_pairs() -> list[Pair]:
    """The generators' own outputs, model-labelled."""
    return [Pair(row["text"], row["rewrite"], row["faithful"] == "1") for row in own_data.read_training("samples")]


def _contrasts(chance: random.Random) -> Iterator[Pair]:
    for row in chance.sample(own_data.read_training("rewrites"), _CONTRASTS):
        text = unmarked(row["text"])
        yield from (Pair(text, row["rewrite"], True), Pair(text, row["wrong"], False))


def _omissions(chance: random.Random) -> Iterator[Pair]:
    """Rewrites that have lost a request, or a clause that the draft said civilly."""
    for row in own_data.read_training("rewrites") + own_data.read_training("pairs"):
        clauses = _CLAUSE_END.split(row.get("rewrite") or row["light"])
        civil = stems(MARKED.sub(" ", row["text"]))
        needed = [clause for clause in clauses if len(stems(clause) & civil) >= max(2, 0.6 * len(stems(clause)))]
        if len(clauses) > 1 and needed and chance.random() < _OMISSION_SHARE:
            lost = chance.choice(needed)
            rest = " ".join(clause.rstrip(",;.") + "." * (clause[-1] != "?") for clause in clauses if clause != lost)
            if len(stems(lost) - stems(rest)) >= 2:
                yield Pair(unmarked(row["text"]), rest[:1].upper() + rest[1:], False)


def _voices(chance: random.Random) -> Iterator[Pair]:
    """A team's greeting or sign-off changes no meaning."""
    rows = [row for row in own_data.read("steering") if "voice" in row]
    for row in chance.sample(rows, len(rows) // 3):
        yield Pair(unmarked(row["text"]), row["rewrite"], True)
        other = chance.choice([other for other in rows if other["voice"] == row["voice"] and other is not row])
        if chance.random() < 0.3:
            yield Pair(unmarked(row["text"]), other["rewrite"], False)


def _contexts(chance: random.Random) -> Iterator[Pair]:
    by_text = defaultdict(list)
    for row in own_data.read("steering"):
        if "context" in row:
            by_text[unmarked(row["text"])].append(row)
    for text, rows in by_text.items():
        for row in rows:
            asked = in_context(text, row["context"])
            yield Pair(asked, row["rewrite"], True)
            if chance.random() < 0.6:
                # Agreeing with the other person, or repeating them, is what a literal reading gives.
                others = [other["rewrite"] for other in rows if other is not row]
                yield Pair(asked, chance.choice([*others, row["context"], f"Yes. {row['context']}"]), False)


def _light(data: Path, chance: random.Random) -> Iterator[Pair]:
    """Small edits, each beside a copy that has lost or changed part of what it says."""
    rows = [row for row in own_data.read_training("mending") + own_data.read_training("pairs") if row.get("light")]
    pairs = [(unmarked(row["text"]), row["light"]) for row in chance.sample(rows, 380)]
    pairs += [(pair.text, pair.rewrite) for pair in paradetox_pairs(data, 300)]
    long_words = [word for _, rewrite in pairs for word in re.findall(r"\b[a-z]{6,}\b", rewrite)]
    for text, rewrite in pairs:
        yield Pair(text, rewrite, True)
        words, kept = rewrite.split(), [word for word in re.findall(r"\b[a-z]{6,}\b", rewrite) if word in text]
        if len(words) >= 9 and chance.random() < 0.3:
            half = chance.choice([words[: len(words) // 2], words[len(words) // 2 :]])
            yield Pair(text, " ".join(half).rstrip(",."), False)
        elif kept and chance.random() < 0.35:
            yield Pair(text, rewrite.replace(chance.choice(kept), chance.choice(long_words), 1), False)
        elif chance.random() < 0.1:
            yield Pair(rewrite, rewrite, True)


def _entailments(data: Path) -> Iterator[Pair]:
    for name, count in _ENTAILMENT.items():
        table = pd.read_csv(data / f"{name}.csv.gz").dropna()
        table = table[(table.text + table.other).str.len() < _LONGEST]
        table["follows"] = table.entails == 1 if "entails" in table else table.label == "entailment"
        for follows, rows in table.groupby("follows"):
            chosen = rows.sample(min(len(rows), count // 2), random_state=0)
            yield from (Pair(row.text, row.other, bool(follows), both_ways=False) for row in chosen.itertuples())
