"""Train the adapter: `python -m training.rewriter.train PUBLIC_TRAIN_FOLDER RUN_FOLDER`. Run it again to resume.

It needs the embedder that `tactful setup` downloads.
"""

import argparse
import pickle
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from peft import LoraConfig, get_peft_model_state_dict, inject_adapter_in_model, set_peft_model_state_dict
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM

import tactful_models
from tactful.core.generation import Example
from tactful.engine import Engine
from training.precision import ATTENTION, HAS_BFLOAT16, mixed_precision
from training.rewriter.pairs import implied_pairs, mending_pairs, own_pairs, paradetox_pairs
from training.rewriter.runs import Run, batches, packed_runs

BASE = "HuggingFaceTB/SmolLM2-360M-Instruct"
REVISION = "a10cc1512eabd3dde888204e902eca88bddb4951"
SHIPPED = tactful_models.FOLDER / "rewriter" / "smollm2-360m.safetensors"

RANK, SCALE = 16, 2
MODULES = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]
# Layers below the first adapted one need no backward pass.
LAYERS = list(range(12, 32))
PARADETOX_PAIRS = 1500
# The first stage reads this many batches of all kinds. The second reads the rest, among pairs of implied rudeness.
# The third reads the mending pairs, and some batches of all kinds again so that replies are not forgotten.
FIRST_STAGE, REPEATED = 280, 45
RATES = (6e-4, 6e-4, 5e-4)


def base_file(name: str) -> Path:
    return Path(hf_hub_download(BASE, name, revision=REVISION))


def stages(data: Path, run: Path) -> list[list[list[Run]]]:
    general = _batches_of(lambda: [*own_pairs(), *paradetox_pairs(data, PARADETOX_PAIRS)], run / "general.pickle")
    second = general[FIRST_STAGE:] + _batches_of(implied_pairs, run / "implied.pickle")
    third = general[:REPEATED] + _batches_of(mending_pairs, run / "mending.pickle")
    return [general[:FIRST_STAGE], *(random.Random(0).sample(stage, len(stage)) for stage in (second, third))]


def _batches_of(pairs: Callable[[], list[Example]], cache: Path) -> list[list[Run]]:
    if not cache.exists():
        tokenizer, embedder = Tokenizer.from_file(str(base_file("tokenizer.json"))), Engine().embedder
        chance = random.Random(0)
        cache.write_bytes(pickle.dumps(batches(packed_runs(pairs(), embedder, tokenizer, chance), chance)))
    return list(pickle.loads(cache.read_bytes()))


def schedule(data: Path, run: Path) -> list[tuple[list[Run], float]]:
    """Each step's batch and learning rate. Each stage warms up and cools down."""
    return [
        (batch, rate * min((step + 1) / 15, 1, 1.4 * (len(stage) - step) / len(stage)))
        for stage, rate in zip(stages(data, run), RATES, strict=True)
        for step, batch in enumerate(stage)
    ]


def adapted_model() -> Any:
    base_file("model.safetensors")
    dtype = torch.bfloat16 if HAS_BFLOAT16 else torch.float32
    model = AutoModelForCausalLM.from_pretrained(
        base_file("config.json").parent, dtype=dtype, attn_implementation=ATTENTION
    )
    settings = LoraConfig(r=RANK, lora_alpha=RANK * SCALE, target_modules=MODULES, layers_to_transform=LAYERS)
    model = inject_adapter_in_model(settings, model)
    for weight in model.parameters():
        if weight.requires_grad:
            weight.data = weight.data.float()
    for module in model.modules():
        module.cast_input_dtype_enabled = False
    return model


def mean_loss(model: Any, batch: list[Run]) -> torch.Tensor:
    """Padding comes last, where no real token attends to it."""
    tokens, is_answer = (pad_sequence(list(map(torch.tensor, part)), True) for part in zip(*batch, strict=True))
    with mixed_precision():
        states = model.model(tokens[:, :-1], use_cache=False).last_hidden_state
        logits = model.lm_head(states[is_answer[:, 1:]])
    return cross_entropy(logits.float(), tokens[is_answer])


def export(model: Any, target: Path) -> None:
    """With the scale folded in, merging is W += B @ A."""
    weights = get_peft_model_state_dict(model).items()
    target.parent.mkdir(exist_ok=True)
    save_file({name: (weight * (SCALE if "lora_B" in name else 1)).half() for name, weight in weights}, target)


def train(data: Path, run: Path) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    run.mkdir(parents=True, exist_ok=True)
    plan, model = schedule(data, run), adapted_model()
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(trained, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    checkpoint, first, steps = run / "checkpoint.pt", 0, len(plan)
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        set_peft_model_state_dict(model, saved["adapter"])
        optimizer.load_state_dict(saved["optimizer"])
        first = saved["step"] + 1
    print("tokens", sum(len(one.tokens) for batch, _ in plan for one in batch), flush=True)
    started, smoothed = time.monotonic(), 0.0
    for step in range(first, steps):
        batch, optimizer.param_groups[0]["lr"] = plan[step]
        loss = mean_loss(model, batch)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        smoothed += max(0.04, 1 / (step - first + 1)) * (loss.item() - smoothed)
        if step % 20 == 0 or step == steps - 1:
            print(f"step {step}/{steps} loss {smoothed:.3f} {time.monotonic() - started:.0f}s", flush=True)
            state = {"adapter": get_peft_model_state_dict(model), "optimizer": optimizer.state_dict(), "step": step}
            torch.save(state, run / "next.pt")
            (run / "next.pt").replace(checkpoint)
            export(model, run / SHIPPED.name)
    export(model, SHIPPED)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("run", type=Path)
    train(**vars(parser.parse_args()))
