"""Builds ONNX graphs node by node."""

from typing import Any

import torch
from onnx import helper, numpy_helper

FUSED = {"Attention", "SkipLayerNormalization", "BiasGelu", "Gelu", "DynamicQuantizeMatMul"}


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

    def model(self, name: str, inputs: list[Any], outputs: list[Any]) -> Any:
        body = helper.make_graph(self.nodes, name, inputs, outputs, self.weights)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(body, opset_imports=opsets, ir_version=8)
