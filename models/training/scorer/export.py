"""Write a trained scorer as a fused int8 ONNX graph: `python -m training.scorer.export RUN_FOLDER`."""

import argparse
import json
import os
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

import tactful_models
from tactful.runtimes.onnx import Encoder
from training.scorer.network import Network, base_folder

SHIPPED = tactful_models.FOLDER / "scorer"
FUSED = {"Attention", "SkipLayerNormalization", "BiasGelu"}
# The last stage helps with single sentences and harms whole comments, so it is blended with the one before.
LAST_STAGE_SHARE = 0.35


class Graph:
    """Built from ONNX Runtime's fused operators directly: its optimizer misses them in traced exports."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def add(self, operator: str, *inputs: str | torch.Tensor, output: str = "", **attributes: object) -> str:
        names = [given if isinstance(given, str) else self._weight(given) for given in inputs]
        output = output or f"{operator}{len(self.nodes)}"
        domain = "com.microsoft" if operator in FUSED else ""
        self.nodes.append(helper.make_node(operator, names, [output], output, domain=domain, **attributes))
        return output

    def _weight(self, tensor: torch.Tensor) -> str:
        self.weights.append(numpy_helper.from_array(tensor.detach().numpy(), f"weight{len(self.weights)}"))
        return str(self.weights[-1].name)


def _embeddings(graph: Graph, part: Any) -> str:
    words = graph.add("Gather", part.word_embeddings.weight, "input_ids")
    length = graph.add("Shape", "input_ids", start=1)
    table = part.position_embeddings.weight + part.token_type_embeddings.weight[0]
    summed = graph.add("Add", words, graph.add("Slice", table, torch.tensor([0]), length))
    return graph.add("LayerNormalization", summed, part.LayerNorm.weight, part.LayerNorm.bias, epsilon=1e-12)


def _residual(graph: Graph, part: Any, inner: str, skipped: str) -> str:
    projected = graph.add("MatMul", inner, part.dense.weight.T)
    norm = part.LayerNorm
    return graph.add(
        "SkipLayerNormalization", projected, skipped, norm.weight, norm.bias, part.dense.bias, epsilon=1e-12
    )


def _layer(graph: Graph, layer: Any, states: str, heads: int) -> str:
    parts = [layer.attention.self.query, layer.attention.self.key, layer.attention.self.value]
    weight, bias = torch.cat([part.weight for part in parts]).T, torch.cat([part.bias for part in parts])
    attended = graph.add("Attention", states, weight, bias, num_heads=heads)
    states = _residual(graph, layer.attention.output, attended, states)
    widen = layer.intermediate.dense
    widened = graph.add("BiasGelu", graph.add("MatMul", states, widen.weight.T), widen.bias)
    return _residual(graph, layer.output, widened, states)


def to_onnx(network: Network) -> Any:
    graph = Graph()
    states = _embeddings(graph, network.encoder.embeddings)
    for layer in network.encoder.encoder.layer:
        states = _layer(graph, layer, states, network.encoder.config.num_attention_heads)
    pooled = [graph.add(operator, states, axes=[1], keepdims=0) for operator in ("ReduceMean", "ReduceMax")]
    for name, source in (("labels", graph.add("Concat", *pooled, axis=1)), ("marks", states)):
        head = getattr(network, name)
        graph.add("Add", graph.add("MatMul", source, head.weight.T, output=f"{name}_head"), head.bias, output=name)
    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("labels", "marks")]
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    body = helper.make_graph(graph.nodes, "scorer", inputs, outputs, graph.weights)
    return helper.make_model(body, opset_imports=opsets, ir_version=8)


def export(run: Path) -> None:
    network = Network().eval()
    earlier, last = (torch.load(run / f"stage-{stage}.pt") for stage in (3, 4))
    network.load_state_dict({name: earlier[name].lerp(weight, LAST_STAGE_SHARE) for name, weight in last.items()})
    onnx.save(to_onnx(network), run / "float.onnx")
    SHIPPED.mkdir(exist_ok=True)
    # Seven-bit weights cannot saturate on CPUs without VNNI.
    quantize_dynamic(
        run / "float.onnx",
        SHIPPED / "model.onnx",
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
        nodes_to_exclude=["labels_head", "marks_head"],
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )
    tokenizer = json.loads((base_folder() / "tokenizer.json").read_text(encoding="utf-8"))
    # With no added tokens, a typed "[SEP]" stays text.
    tokenizer["added_tokens"] = []
    (SHIPPED / "tokenizer.json").write_text(json.dumps(tokenizer, separators=(",", ":")), encoding="utf-8")
    expected = network(torch.tensor([[101, 7592, 2088, 102]]))[0][0].detach().numpy()
    for path, tolerance in ((run / "float.onnx", 1e-3), (SHIPPED / "model.onnx", 0.8)):
        _, [[labels, _]] = Encoder(path, SHIPPED / "tokenizer.json", 126).run("hello world")
        np.testing.assert_allclose(labels, expected, atol=tolerance)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    export(parser.parse_args().run)
