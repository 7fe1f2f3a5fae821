"""Train, export and calibrate the scorer. Run it again to resume."""

import argparse
import math
import random
from collections.abc import Callable
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from tactful.core.batching import within_budget
from tactful.core.labels import HARM_HEADS, HEADS, KIND_HEADS
from tactful.engine import Engine
from tactful.english.disguises import unmask
from tactful.scoring.scorer import SHIPPED
from training.loop import cached, fit
from training.precision import mixed_precision
from training.scorer import mix, own_sets
from training.scorer.calibrate import calibrate
from training.scorer.export import export, restore
from training.scorer.mining import false_alarms
from training.scorer.network import Network, tokenizer_json
from training.scorer.public_sets import PublicSets
from training.scorer.rows import Row

BATCH_TOKENS = 900
GUESS_WEIGHT = 0.35
HEAD_WEIGHTS = {"toxicity": 2.0, "rudeness": 2.0, "identity_attack": 1.5, "severe_toxicity": 0.5}
HEAD_WEIGHTS |= dict.fromkeys(HARM_HEADS.values(), 2.0) | dict.fromkeys(KIND_HEADS.values(), 0.7)
RATES = {"encoder": 1.2e-4, "heads": 1.5e-3, "words": 6e-4}
# The result is averaged with the scorer that it went on from, which gains on text unlike our own.
KEPT_OF_START = 0.35

Encoded = tuple[Tensor, ...]


def encode(row: Row, tokenizer: Tokenizer) -> Encoded:
    plain = unmask(row.text)
    tokens = tokenizer.encode(plain.text)
    places = [plain.original(start, end) if end > start else (0, 0) for start, end in tokens.offsets]
    channels = (row.words, row.clauses)
    marks = [[any(a < end and start < b for a, b in spans or ()) for spans in channels] for start, end in places]
    # A row with nothing to mark says little about where a fault lies.
    mark_weights = [[0.0 if spans is None else 1.0 if spans else 0.25 for spans in channels]] * len(places)
    targets = [row.labels.get(head, row.guesses.get(head, 0.0)) for head in HEADS]
    weights = [
        HEAD_WEIGHTS.get(head, 1.0) * (1.0 if head in row.labels else GUESS_WEIGHT * (head in row.guesses))
        for head in HEADS
    ]
    numbers = (torch.tensor(values, dtype=torch.float32) for values in (targets, weights, marks, mark_weights))
    return torch.tensor(tokens.ids), *numbers


def batches(rows: list[Row], passes: int, seed: int) -> list[list[Row]]:
    chance, groups = random.Random(seed), []
    tokenizer = _tokenizer()
    for _ in range(passes):
        read = mix.one_pass(rows, chance)
        sized = zip(map(len, tokenizer.encode_batch([row.text for row in read])), read, strict=True)
        # Rows of nearly one length go together, so that little is padding.
        ordered = sorted(sized, key=lambda entry: entry[0] + chance.random())
        some = within_budget(ordered, lambda entry: entry[0] + 1, BATCH_TOKENS)
        groups += [[row for _, row in group] for group in chance.sample(some, len(some))]
    return groups


def _tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_str(tokenizer_json())
    tokenizer.no_padding()
    tokenizer.enable_truncation(96)
    return tokenizer


def loss_function(network: Network) -> Callable[[list[Row]], Tensor]:
    tokenizer = _tokenizer()

    def loss_of(batch: list[Row]) -> Tensor:
        parts = zip(*(encode(row, tokenizer) for row in batch), strict=True)
        ids, targets, weights, marks, mark_weights = (pad_sequence(list(part), True) for part in parts)
        with mixed_precision():
            label_logits, mark_logits = (logits.float() for logits in network(ids))
        label_loss = binary_cross_entropy_with_logits(label_logits, targets, weights, reduction="sum")
        mark_loss = binary_cross_entropy_with_logits(mark_logits, marks, mark_weights, reduction="sum")
        return (label_loss + 0.25 * mark_loss) / math.sqrt(32 * len(batch))

    return loss_of


def train(plan: list[list[Row]], run: Path, start: Path | None = None) -> Network:
    torch.manual_seed(0)
    network = Network()
    if start:
        restore(network, start)
    first = [weight.detach().clone() for weight in network.parameters()]
    words = network.encoder.embeddings.word_embeddings
    words.sparse = True
    body = [weight for weight in network.encoder.parameters() if weight is not words.weight]
    heads = [*network.labels.parameters(), *network.marks.parameters()]
    groups = [{"params": body, "lr": RATES["encoder"]}, {"params": heads, "lr": RATES["heads"]}]
    dense = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    sparse = torch.optim.SparseAdam([words.weight], lr=RATES["words"])
    fit(network, [dense, sparse], plan, loss_function(network), run / "checkpoint.pt", largest_gradient=5.0)
    for weight, before in zip(network.parameters(), first, strict=True):
        weight.data.lerp_(before, KEPT_OF_START if start else 0.0)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public training sets")
    parser.add_argument("run", type=Path, help="a folder for checkpoints")
    parser.add_argument("--start", type=Path, help="an exported scorer to go on from, in place of plain MiniLM")
    parser.add_argument("--passes", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=SHIPPED)
    given = parser.parse_args()
    public = cached(given.run / "public.pickle", lambda: PublicSets(given.data, given.seed).rows())
    rows = [*public, *own_sets.rows()]
    if given.start:
        mined = false_alarms(public, given.start.parent, Engine().meaning.follows)
        rows += cached(given.run / "mined.pickle", lambda: list(mined))
    plan = cached(given.run / "plan.pickle", lambda: batches(rows, given.passes, given.seed))
    export(train(plan, given.run, given.start), given.run, given.output)
    calibrate([row for row in rows if row.for_tuning], given.output)


if __name__ == "__main__":
    main()
