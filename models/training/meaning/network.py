"""DeBERTa-v3 with a LoRA, computed as the exported graph computes it."""

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention
from transformers import AutoModelForSequenceClassification

from tactful.runtimes.deberta.convert import FURTHEST, position_tables
from training import lora

HEAD_WIDTH = 64
# Layers below these need no backward pass.
ADAPTED_LAYERS = 14


class Network(nn.Module):
    def __init__(self, base: Path, words: list[int] | None = None) -> None:
        """`words` are the rows of the embedding table to keep."""
        super().__init__()
        model = AutoModelForSequenceClassification.from_pretrained(base, dtype=torch.float32).requires_grad_(False)
        self.deberta, self.pooler, self.classifier = model.deberta, model.pooler, model.classifier
        if words is not None:
            table = self.deberta.embeddings.word_embeddings.weight
            self.deberta.embeddings.word_embeddings = nn.Embedding.from_pretrained(table[words])  # type: ignore[no-untyped-call]
        with safe_open(base / "model.safetensors", "numpy") as file:
            self._positions = {name: torch.tensor(table).float() for name, table in position_tables(file).items()}
        lora.adapt(self.deberta.encoder.layer, first=len(self.deberta.encoder.layer) - ADAPTED_LAYERS)
        self.classifier.requires_grad_(True)

    def forward(self, ids: Tensor) -> Tensor:
        """The logit of entailment for each row. Padding is 0."""
        embeddings = self.deberta.embeddings
        states = embeddings.LayerNorm(embeddings.word_embeddings(ids))
        absent = torch.where(ids == 0, -1e4, 0.0)[:, None, None]
        layers = self.deberta.encoder.layer
        for number, layer in enumerate(layers):
            attended = self._attend(number, layer.attention.self, states, absent)
            if layer is layers[-1]:
                # Only the first token is read.
                attended, states = attended[:, :1], states[:, :1]
            states = layer.attention.output.LayerNorm(layer.attention.output.dense(attended) + states)
            states = layer.output.LayerNorm(layer.output.dense(gelu(layer.intermediate.dense(states))) + states)
        logits = self.classifier(gelu(self.pooler.dense(states[:, 0])))
        entailment: Tensor = logits[:, 1] - logits[:, ::2].logsumexp(1)
        return entailment

    def _attend(self, number: int, attention: Any, states: Tensor, absent: Tensor) -> Tensor:
        def heads(rows: Tensor) -> Tensor:
            return torch.unflatten(rows, -1, (-1, HEAD_WIDTH)).transpose(-2, -3)

        def by_distance(rows: Tensor, name: str, distances: Tensor) -> Tensor:
            table = self._positions[f"deberta.encoder.layer.{number}.attention.self.{name}.positions"]
            scores = torch.einsum("bhtw,hdw->bhtd", rows, heads(table[FURTHEST - reach : FURTHEST + reach + 1]))
            return scores.gather(-1, distances.expand(*scores.shape[:2], -1, -1))

        places, reach = torch.arange(states.shape[1]), min(states.shape[1] - 1, FURTHEST)
        distances = (places[:, None] - places).clamp(-reach, reach) + reach
        query, key, value = (
            heads(part(states)) for part in (attention.query_proj, attention.key_proj, attention.value_proj)
        )
        scale = (3 * HEAD_WIDTH) ** -0.5
        bias = by_distance(query, "key_proj", distances) + by_distance(key, "query_proj", distances.T).mT
        attended = scaled_dot_product_attention(query, key, value, bias * scale + absent, scale=scale)
        return attended.transpose(1, 2).flatten(2)
