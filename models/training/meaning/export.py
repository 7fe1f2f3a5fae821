"""Write the graph that runs prepared DeBERTa weights. It takes each weight as an input, and holds none."""

import json
from pathlib import Path
from typing import Any

import torch
from onnx import TensorProto, helper
from safetensors.numpy import load_file

from tactful.runtimes.deberta.convert import EPSILON, ROTATION
from training.graph import Graph
from training.meaning.network import HEAD_WIDTH


def write_graph(weights: Path, target: Path) -> None:
    tensors = {name: tensor for name, tensor in load_file(weights).items() if not name.startswith("words")}
    builder = _Builder(tensors)
    states = builder.norm("deberta.embeddings", "embeddings")
    layers = sum(name.endswith("key_proj.positions") for name in tensors)
    for number in range(layers):
        states = builder.layer(f"deberta.encoder.layer.{number}", states, is_last=number == layers - 1)
    pooled = builder.add("Gelu", builder.add("Gemm", states, "pooler.dense.weight", "pooler.dense.bias", transB=1))
    builder.add("Gemm", pooled, "classifier.weight", "classifier.bias", transB=1, output="logits")
    inputs = [
        helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, ["tokens", builder.width]),
        helper.make_tensor_value_info("rows", TensorProto.INT64, ["rows"]),
        helper.make_tensor_value_info("distances", TensorProto.INT64, ["tokens", "tokens"]),
        *(
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(tensor.dtype), tensor.shape)
            for name, tensor in tensors.items()
        ),
    ]
    outputs = [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, 3])]
    target.write_bytes(builder.model("meaning", inputs, outputs).SerializeToString())


def smaller_tokenizer(source: Path, size: int) -> tuple[str, list[int]]:
    """A tokenizer of the commonest pieces and all single letters, and the rows of the embedding table that it uses."""
    tokenizer = json.loads(source.read_text(encoding="utf-8"))
    pieces = tokenizer["model"]["vocab"]
    rows = [row for row, (piece, _) in enumerate(pieces) if row < size or (len(piece) == 1 and ord(piece) < 0x250)]
    tokenizer["model"]["vocab"] = [[pieces[row][0], round(pieces[row][1], 3)] for row in rows]
    tokenizer["added_tokens"] = [token for token in tokenizer["added_tokens"] if token["id"] < size]
    return json.dumps(tokenizer, separators=(",", ":"), ensure_ascii=False), rows


class _Builder(Graph):
    def __init__(self, tensors: dict[str, Any]) -> None:
        super().__init__()
        self._rotation = self.add("Identity", torch.tensor(ROTATION))
        self._prepared: dict[str, tuple[str, str]] = {}
        self.width = len(tensors["pooler.dense.bias"])
        heads = torch.tensor([self.width // HEAD_WIDTH, 1, 1])
        self._distances = self.add("Expand", "distances", heads)
        self._reversed = self.add("Transpose", self._distances, perm=[0, 2, 1])

    def norm(self, module: str, states: str) -> str:
        weight, bias = f"{module}.LayerNorm.weight", f"{module}.LayerNorm.bias"
        return self.add("LayerNormalization", states, weight, bias, epsilon=EPSILON)

    def layer(self, module: str, states: str, is_last: bool) -> str:
        attended = self._attend(f"{module}.attention.self", states)
        if is_last:
            attended, states = (self.add("Gather", rows, torch.tensor([0])) for rows in (attended, states))
        states = self._residual(f"{module}.attention.output", attended, states)
        inner = self.add("Gelu", self._linear(f"{module}.intermediate.dense", states))
        return self._residual(f"{module}.output", inner, states)

    def _residual(self, module: str, inner: str, skipped: str) -> str:
        return self.norm(module, self.add("Add", self._linear(f"{module}.dense", inner), skipped))

    def _linear(self, module: str, rows: str) -> str:
        if rows not in self._prepared:
            self._prepared[rows] = self._evened(rows)
        evened, sizes = self._prepared[rows]
        product = self.add("DynamicQuantizeMatMul", evened, f"{module}.weight", f"{module}.scales")
        return self.add("Add", self.add("Mul", product, sizes), f"{module}.bias")

    def _evened(self, rows: str) -> tuple[str, str]:
        """Rotated rows of one size, and their sizes. One scale for plain rows would lose DeBERTa's small values."""
        blocks = self.add("Reshape", rows, torch.tensor([-1, len(ROTATION)]))
        rotated = self.add("Reshape", self.add("MatMul", blocks, self._rotation), self.add("Shape", rows))
        sizes = self.add("ReduceMax", self.add("Abs", rotated), axes=[1])
        return self.add("Div", rotated, sizes), sizes

    def _heads(self, rows: str, order: tuple[int, int, int] = (1, 0, 2)) -> str:
        return self.add("Transpose", self.add("Reshape", rows, torch.tensor([0, -1, HEAD_WIDTH])), perm=order)

    def _by_distance(self, rows: str, module: str, distances: str) -> str:
        positions = self.add("Cast", self.add("Gather", f"{module}.positions", "rows"), to=TensorProto.FLOAT)
        table = self._heads(positions, (1, 2, 0))
        return self.add("GatherElements", self.add("MatMul", rows, table), distances, axis=2)

    def _attend(self, module: str, states: str) -> str:
        query, key, value = (
            self._heads(self._linear(f"{module}.{name}_proj", states)) for name in ("query", "key", "value")
        )
        scores = self.add(
            "Sum",
            self.add("MatMul", query, self.add("Transpose", key, perm=[0, 2, 1])),
            self._by_distance(query, f"{module}.key_proj", self._distances),
            self.add("Transpose", self._by_distance(key, f"{module}.query_proj", self._reversed), perm=[0, 2, 1]),
        )
        shares = self.add("Softmax", self.add("Mul", scores, torch.tensor((3 * HEAD_WIDTH) ** -0.5)), axis=-1)
        attended = self.add("Transpose", self.add("MatMul", shares, value), perm=[1, 0, 2])
        return self.add("Reshape", attended, torch.tensor([0, -1]))
