"""Rows that teach the large model to reread the sentences that the scorer is in doubt about."""

import random
from collections.abc import Iterator

from tactful.core.labels import HARMS, IMPLIED_KINDS
from tactful.english.statements import OF_HARMS, RUDE
from tactful.examples.library import unmarked
from tactful.scoring.scorer import Scorer
from training import own_data
from training.meaning.pairs import Pair

# How many rows are read of each harm. The first two are the most often veiled.
_HARMS = dict.fromkeys(HARMS, 190) | {"self_harm": 380, "threat": 380}


def statement_pairs() -> list[Pair]:
    chance = random.Random(0)
    return [*_rudeness(chance), *_harms(chance)]


def _rudeness(chance: random.Random) -> Iterator[Pair]:
    rewrites, labelled, kinds = map(own_data.read_training, ("rewrites", "labelled", "kinds"))
    groups = [
        ([row["text"] for row in rewrites if row["kind"] in IMPLIED_KINDS], 2600, True),
        ([row["text"] for row in rewrites if row["kind"] == "insult"], 350, True),
        ([row["text"] for row in labelled if row["kind"] in IMPLIED_KINDS], 300, True),
        ([row["text"] for row in kinds if row["label"] in ("insult", *IMPLIED_KINDS)], 950, True),
        ([row["text"] for row in kinds if row["label"] in ("civil", "banter")], 3400, False),
        ([row["rewrite"] for row in rewrites], 750, False),
        ([row["text"] for row in labelled if row["kind"] == "civil"], 450, False),
    ]
    for texts, count, is_rude in groups:
        chosen = chance.sample(texts, min(count, len(texts)))
        yield from (Pair(unmarked(text), RUDE, is_rude, both_ways=False) for text in chosen)


def _harms(chance: random.Random) -> Iterator[Pair]:
    """A text that holds no harm is asked about the one that the scorer finds likeliest, as it will be in use."""
    rows, scorer = own_data.read_training("harms"), Scorer()
    for harm in HARMS:
        texts = [unmarked(row["text"]) for row in rows if row["label"] == harm]
        chosen = chance.sample(texts, min(_HARMS[harm], len(texts)))
        yield from (Pair(text, OF_HARMS[harm], True, both_ways=False) for text in chosen)
    harmless = chance.sample([row for row in rows if row["label"] == "civil"], 1500)
    rude = chance.sample(own_data.read_training("rewrites"), 4000)
    for group, count in ((harmless, len(harmless)), (rude, 450)):
        texts = [unmarked(row["text"]) for row in group]
        scored = [(text, scorer.check(text).harm_scores) for text in texts]
        for text, scores in sorted(scored, key=lambda entry: -max(entry[1].values()))[:count]:
            yield Pair(text, OF_HARMS[max(HARMS, key=scores.__getitem__)], False, both_ways=False)
