"""LoRA on frozen int8 weights, which a CPU multiplies at least twice as fast as float32 ones."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from tactful.runtimes.deberta.convert import ROTATION
from training.precision import FAST_TYPE

RANK, SCALE = 16, 2
# The rotation without its factor, which bfloat16 could not hold exactly.
_SIGNS = torch.tensor(ROTATION).sign()


def _rotated(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, len(ROTATION)) @ _SIGNS.to(rows.dtype)).view(-1, rows.shape[-1])


# Compiled, since each would otherwise pass over its rows five times, and take as long as the product itself.
@torch.compile(dynamic=True)
def _quantized(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = rows.float().abs().amax(1, keepdim=True).clamp_min(1e-30) / 127
    return (rows * scales.reciprocal()).round().to(torch.int8), scales


@torch.compile(dynamic=True)
def _scaled(steps: Tensor, of_rows: Tensor, of_columns: Tensor, bias: Tensor, change: Tensor | None) -> Tensor:
    product = steps * of_rows * of_columns + bias
    return product if change is None else product + change


class _Int8Matrix:
    """Computes `rows @ weight.T + bias + change`."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self._steps, scales = _quantized(_rotated(weight.float().contiguous()))
        self._scales = scales[:, 0] / len(ROTATION)
        self._bias = torch.zeros(len(weight)) if bias is None else bias.detach().float()

    def __call__(self, rows: Tensor, change: Tensor | None) -> Tensor:
        steps, scales = _quantized(_rotated(rows))
        return _scaled(torch._int_mm(steps, self._steps.T), scales, self._scales, self._bias, change)


class _Product(torch.autograd.Function):
    """A frozen layer, and its LoRA if it has one."""

    @staticmethod
    def forward(context: Any, rows: Tensor, layer: "FrozenLinear", *factors: Tensor) -> Tensor:
        rows, context.layer = rows.to(FAST_TYPE), layer
        if not factors:
            return layer.matrix(rows, None)
        down, up = (SCALE * factors[0]).to(FAST_TYPE), factors[1].to(FAST_TYPE)
        narrow = rows @ down.T
        context.save_for_backward(rows, narrow, down, up)
        return layer.matrix(rows, narrow @ up.T)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        gradient = gradient.to(FAST_TYPE)
        if not context.saved_tensors:
            return context.layer.transposed(gradient, None), None
        rows, narrow, down, up = context.saved_tensors
        of_narrow = gradient @ up
        of_rows = context.layer.transposed(gradient, of_narrow @ down) if context.needs_input_grad[0] else None
        return of_rows, None, SCALE * (of_narrow.T @ rows).float(), (narrow.T @ gradient).T.float()


class FrozenLinear(nn.Module):
    """Stands in for a linear layer that does not train. Only with `has_gradient` can layers below it train."""

    def __init__(self, linear: nn.Linear, has_gradient: bool) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.matrix = _Int8Matrix(weight, linear.bias)
        self.transposed = _Int8Matrix(weight.T) if has_gradient else None

    def forward(self, rows: Tensor) -> Tensor:
        product: Tensor = _Product.apply(rows.flatten(0, -2), self, *self._factors())  # type: ignore[no-untyped-call]
        return product.view(*rows.shape[:-1], -1)

    def _factors(self) -> tuple[Tensor, ...]:
        return ()


class LoraLinear(FrozenLinear):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear, has_gradient=True)
        self.lora_A = nn.Linear(linear.in_features, RANK, bias=False)
        self.lora_B = nn.Linear(RANK, linear.out_features, bias=False)
        nn.init.zeros_(self.lora_B.weight)

    def _factors(self) -> tuple[Tensor, ...]:
        return self.lora_A.weight, self.lora_B.weight


def adapt(layers: nn.ModuleList, first: int) -> None:
    """Freeze every linear layer as int8, and give those from layer `first` up a LoRA."""
    for number, layer in enumerate(layers):
        for name, module in list(layer.named_modules()):
            if isinstance(module, nn.Linear):
                layer.set_submodule(name, LoraLinear(module) if number >= first else FrozenLinear(module, False))


def adapter_of(network: nn.Module) -> dict[str, Tensor]:
    """The trained weights, with the scale folded in so that merging is W += B @ A."""
    trained = ((name, weight.detach()) for name, weight in network.named_parameters() if weight.requires_grad)
    return {name: (weight * (SCALE if "lora_B" in name else 1)).half() for name, weight in trained}


def restore(network: nn.Module, adapter: Path) -> None:
    """Go on from the weights that `adapter_of` gave."""
    weights = {name: weight / (SCALE if "lora_B" in name else 1) for name, weight in load_file(adapter).items()}
    if unknown := network.load_state_dict(weights, strict=False).unexpected_keys:
        raise ValueError(f"{adapter} is for another network: it has {unknown[0]}.")
