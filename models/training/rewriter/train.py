"""Train the rewriter's adapter. Run it again to resume. It needs the embedder that `tactful setup` downloads."""

import argparse
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM

import tactful_models
from tactful.core.generation import Example
from tactful.engine import Engine
from tactful.models import catalogue
from training import lora
from training.hub import base_folder
from training.loop import cached, fit
from training.rewriter.pairs import written_pairs
from training.rewriter.runs import Run, batches, packed_runs

# The top layers alone are adapted, since those below need no backward pass.
ADAPTED_LAYERS = 13
RATE = 5e-4


def plan(pairs: list[Example], base: Path) -> list[list[Run]]:
    chance = random.Random(0)
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
    return batches(packed_runs(pairs, Engine().embedder, tokenizer, chance), chance)


def adapted_model(base: Path) -> Any:
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.bfloat16).requires_grad_(False)
    lora.adapt(model.model.layers, first=len(model.model.layers) - ADAPTED_LAYERS)
    model.lm_head = lora.FrozenLinear(model.lm_head, has_gradient=True)
    return model.float()


def loss_function(model: Any) -> Callable[[list[Run]], torch.Tensor]:
    def loss_of(batch: list[Run]) -> torch.Tensor:
        # Padding comes last, where no real token attends to it.
        tokens, is_answer = (pad_sequence(list(map(torch.tensor, part)), True) for part in zip(*batch, strict=True))
        states = model.model(tokens[:, :-1], use_cache=False).last_hidden_state
        return cross_entropy(model.lm_head(states[is_answer[:, 1:]]), tokens[is_answer])

    return loss_of


def train(model: Any, steps: list[list[Run]], checkpoint: Path) -> None:
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(trained, RATE, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    print("tokens", sum(len(run.tokens) for batch in steps for run in batch), flush=True)
    fit(model, [optimizer], steps, loss_function(model), checkpoint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public training sets")
    parser.add_argument("run", type=Path, help="a folder for checkpoints")
    parser.add_argument("--model", default="smollm2-1.7b", help="a name from the catalogue")
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--output", type=Path, default=tactful_models.FOLDER / "rewriter")
    given = parser.parse_args()
    entry = catalogue.entries()[given.model]
    base = base_folder(entry.repository, entry.revision)
    model = adapted_model(base)
    if given.start:
        lora.restore(model, given.start)
    steps = cached(given.run / "plan.pickle", lambda: plan(written_pairs(given.data), base))
    train(model, steps, given.run / "checkpoint.pt")
    save_file(lora.adapter_of(model), given.output / f"{given.model}.safetensors")


if __name__ == "__main__":
    main()
