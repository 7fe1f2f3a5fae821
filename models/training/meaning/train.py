"""Train and export a check of meaning. Run it again to resume."""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import logsigmoid
from torch.nn.utils.rnn import pad_sequence

import tactful_models
from tactful.core.batching import within_budget
from tactful.runtimes.deberta.convert import convert
from tactful.runtimes.deberta.entailment import TOKENIZER, WEIGHTS, pair_ids
from training import lora
from training.hub import base_folder
from training.loop import cached, fit
from training.meaning.export import smaller_tokenizer, write_graph
from training.meaning.network import Network
from training.meaning.pairs import Pair, sampled_pairs, written_pairs
from training.meaning.statements import statement_pairs

BASES = {
    "small": ("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24"),
    "large": ("cross-encoder/nli-deberta-v3-large", "bab4bc7178836f731dcfd18c06ca9def0a137712"),
}
# Each round's learning rate.
ROUNDS = {"written": 5e-4, "sampled": 3e-4}
# The first round reads at most this many rows.
MOST_WRITTEN = 19_000
# The share of the first round's rows that the second reads again, so that they are not forgotten.
REVIEWED_SHARE = 0.07
# The second round is averaged with the first, since alone it grows too strict with written rewrites.
KEPT_OF_FIRST = 0.4
# The small one ships whole, so it keeps only this many of its 128,000 pieces.
SMALL_VOCABULARY = 30_000
BATCH_TOKENS = 800
# Some labels are wrong, and a model that is never quite sure ranks better.
SMOOTHING = 0.02


def pairs_of(name: str, data: Path, is_small: bool) -> list[Pair]:
    written = written_pairs(data) + ([] if is_small else statement_pairs())
    if name == "written":
        return random.Random(0).sample(written, min(len(written), MOST_WRITTEN))
    return sampled_pairs() + random.Random(1).sample(written, round(REVIEWED_SHARE * len(written)))


def batches(pairs: list[Pair], tokenizer: Tokenizer) -> list[list[Pair]]:
    """In random order, each of pairs of one kind and nearly one length, so that little is padding."""
    chance, groups = random.Random(0), []
    lengths = {pair: len(pair_ids(tokenizer, pair.text, pair.rewrite)) for pair in pairs}
    for both_ways in sorted({pair.both_ways for pair in pairs}, reverse=True):
        chosen = [pair for pair in pairs if pair.both_ways == both_ways]
        ordered = sorted(chosen, key=lambda pair: lengths[pair] + chance.random())
        groups += within_budget(ordered, lengths.__getitem__, BATCH_TOKENS // (1 + both_ways))
    return chance.sample(groups, len(groups))


def loss_function(network: Network, tokenizer: Tokenizer) -> Callable[[list[Pair]], Tensor]:
    def loss_of(batch: list[Pair]) -> Tensor:
        both = [place for place, pair in enumerate(batch) if pair.both_ways]
        asked = [(pair.text, pair.rewrite) for pair in batch] + [batch[place][1::-1] for place in both]
        rows = [torch.tensor(pair_ids(tokenizer, *texts)) for texts in asked]
        follows = logsigmoid(network(pad_sequence(rows, True)))
        faithful = follows[: len(batch)].index_add(0, torch.tensor(both, dtype=torch.long), follows[len(batch) :])
        unfaithful = torch.log(-torch.expm1(faithful.clamp(max=-1e-6)))
        targets = torch.tensor([abs(pair.is_faithful - SMOOTHING) for pair in batch])
        return -(targets * faithful + (1 - targets) * unfaithful).mean()

    return loss_of


def train(network: Network, tokenizer: Tokenizer, steps: list[list[Pair]], rate: float, checkpoint: Path) -> None:
    groups = [
        {"params": [weight for weight in network.deberta.parameters() if weight.requires_grad], "lr": rate},
        {"params": network.classifier.parameters(), "lr": rate / 6},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    fit(network, [optimizer], steps, loss_function(network, tokenizer), checkpoint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public training sets")
    parser.add_argument("run", type=Path, help="a folder for checkpoints, and the prepared weights")
    parser.add_argument("--size", choices=BASES, default="large")
    parser.add_argument("--rounds", type=int, default=len(ROUNDS), help="1 stops before the generators' samples")
    parser.add_argument("--output", type=Path, default=tactful_models.FOLDER / "meaning")
    given = parser.parse_args()
    base, is_small, shipped = base_folder(*BASES[given.size]), given.size == "small", given.output / given.size
    for folder in (given.run, shipped):
        folder.mkdir(parents=True, exist_ok=True)
    source, words = (base / TOKENIZER).read_text(encoding="utf-8"), None
    if is_small:
        source, words = smaller_tokenizer(base / TOKENIZER, SMALL_VOCABULARY)
    tokenizer = Tokenizer.from_str(source)
    tokenizer.no_padding()
    torch.manual_seed(0)
    network = Network(base, words)
    adapters = []
    for name, rate in list(ROUNDS.items())[: given.rounds]:
        steps = cached(given.run / f"{name}.pickle", lambda: batches(pairs_of(name, given.data, is_small), tokenizer))  # noqa: B023
        train(network, tokenizer, steps, rate, given.run / f"{name}.pt")
        adapters.append(lora.adapter_of(network))
    # The small one ships prepared. Of the large one only the adapter ships, and set-up prepares it.
    adapter = (given.run if is_small else given.output) / f"meaning-{given.size}.safetensors"
    prepared = shipped if is_small else given.run
    save_file({name: last.lerp(adapters[0][name], KEPT_OF_FIRST) for name, last in adapters[-1].items()}, adapter)
    convert(base / "model.safetensors", adapter, prepared / WEIGHTS, words)
    (prepared / TOKENIZER).write_text(source, encoding="utf-8")
    write_graph(prepared / WEIGHTS, shipped / "graph.onnx")


if __name__ == "__main__":
    main()
