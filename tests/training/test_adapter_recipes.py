"""A few steps of each LoRA recipe, on tiny bases with random weights."""

import random

import pytest
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification, LlamaConfig, LlamaForCausalLM

from tactful.core.generation import Example
from tactful.runtimes.deberta.convert import convert
from tactful.runtimes.deberta.entailment import TOKENIZER, WEIGHTS, Entailment, pair_ids
from tactful.scoring.meaning import SHIPPED
from training import lora
from training.meaning import train as meaning
from training.meaning.export import write_graph
from training.meaning.network import Network
from training.meaning.pairs import Pair
from training.rewriter import train as rewriter
from training.rewriter.runs import packed_runs

SMALL = {"hidden_size": 128, "intermediate_size": 128, "num_attention_heads": 2, "num_hidden_layers": 2}


@pytest.fixture(autouse=True)
def without_compiling():
    with torch.compiler.set_stance("force_eager"):
        yield


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer.from_file(str(SHIPPED / "small" / TOKENIZER))


def test_the_rewriters_recipe_learns_and_resumes(tmp_path, tokenizer):
    LlamaForCausalLM(LlamaConfig(vocab_size=64 * 500, **SMALL)).save_pretrained(tmp_path)
    pairs = [Example(f"Shut the damn {noun}.", f"Please shut the {noun}.", task="light") for noun in ("door", "gate")]
    steps = [packed_runs(pairs, None, tokenizer, random.Random(0))] * 6
    model, resumed = rewriter.adapted_model(tmp_path), rewriter.adapted_model(tmp_path)
    before = rewriter.loss_function(model)(steps[0]).item()
    for each in (model, resumed):
        rewriter.train(each, steps, tmp_path / "checkpoint.pt")
    after, after_resuming = (rewriter.loss_function(each)(steps[0]).item() for each in (model, resumed))
    assert after_resuming == after < before
    assert "model.layers.1.self_attn.q_proj.lora_B.weight" in lora.adapter_of(model)
    save_file(lora.adapter_of(model), tmp_path / "adapter.safetensors")
    lora.restore(restored := rewriter.adapted_model(tmp_path), tmp_path / "adapter.safetensors")
    assert rewriter.loss_function(restored)(steps[0]).item() == pytest.approx(after, abs=(before - after) / 5)


def test_the_meaning_recipe_exports_what_it_learned(tmp_path, tokenizer):
    torch.manual_seed(0)
    relative = {
        "relative_attention": True,
        "position_buckets": 256,
        "share_att_key": True,
        "norm_rel_ebd": "layer_norm",
    }
    config = DebertaV2Config(
        vocab_size=tokenizer.get_vocab_size(),
        num_labels=3,
        pooler_hidden_size=128,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
        initializer_range=0.1,
        **relative,
        **SMALL,
    )
    base = DebertaV2ForSequenceClassification(config).eval()
    base.save_pretrained(tmp_path)
    network, texts = Network(tmp_path), ("Shut the damn door.", "Please shut the door.")
    ids = torch.tensor([pair_ids(tokenizer, *texts)])
    [logits], before = base(ids).logits, network(ids).item()
    assert before == pytest.approx((logits[1] - logits[::2].logsumexp(0)).item(), abs=0.15)
    meaning.train(network, tokenizer, [[Pair(*texts, True)]] * 8, 3e-3, tmp_path / "checkpoint.pt")
    assert network(ids).item() > before + 1
    save_file(lora.adapter_of(network), tmp_path / "adapter.safetensors")
    convert(tmp_path / "model.safetensors", tmp_path / "adapter.safetensors", tmp_path / WEIGHTS)
    tokenizer.save(str(tmp_path / TOKENIZER))
    write_graph(tmp_path / WEIGHTS, tmp_path / "graph.onnx")
    assert Entailment(tmp_path / "graph.onnx", tmp_path).logit(*texts) == pytest.approx(network(ids).item(), abs=0.2)
