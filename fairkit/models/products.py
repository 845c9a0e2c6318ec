"""How the linear layers' matrix products are computed: nearly all of a model's work."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear
from torch.overrides import TorchFunctionMode

from fairkit.models.batching import CPU_TOKENS
from fairkit.models.query import Precision


def has_native_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    processor = torch.cpu.get_capabilities()
    features = ("avx512_bf16", "amx_bf16", "bf16")
    return device.type == "cpu" and any(processor.get(feature) for feature in features)


def prefers_onednn(device: torch.device) -> bool:
    """MKL, torch's default, falls behind on AMD processors that have AVX-512, and only there."""
    processor = torch.cpu.get_capabilities()
    amd_avx512 = "AMD" in processor.get("cpu_name", "") and processor.get("avx512_f")
    return device.type == "cpu" and bool(amd_avx512) and torch.backends.mkldnn.is_available()


class Products(TorchFunctionMode):
    """While active, routes linear layers to the best kernel for the device and precision.

    In bfloat16 only those products are rounded. The vocabulary projection stays in float32:
    GPT-2's logits lie near -100, where bfloat16 moves in steps of half a nat.
    """

    def __init__(self, network: Any, precision: Precision) -> None:
        super().__init__()
        self.bfloat16 = precision == "bfloat16"
        self.native = self.bfloat16 and has_native_bfloat16(network.device)
        self.onednn = prefers_onednn(network.device)
        self.vocabulary_projection = getattr(network.get_output_embeddings(), "weight", None)
        self.prepared: dict[tuple[int, bool], Tensor] = {}

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if (self.bfloat16 or self.onednn) and not kwargs:
            if function is linear and isinstance(args[1], torch.nn.Parameter):
                bias = args[2] if len(args) > 2 else None
                return self.linear(args[0], args[1], bias, transposed=False)
            if function is torch.addmm and isinstance(args[2], torch.nn.Parameter):
                bias, inputs, weight = args  # GPT-2 stores its weights the other way round
                return self.linear(inputs, weight, bias, transposed=True)
        return function(*args, **(kwargs or {}))

    def linear(
        self, inputs: Tensor, weight: Tensor, bias: Tensor | None, *, transposed: bool
    ) -> Tensor:
        rounded = self.bfloat16 and weight is not self.vocabulary_projection
        if not rounded:
            return self.product(inputs, weight, bias, transposed, lambda tensor: tensor)
        outputs = self.product(self.round(inputs), weight, bias, transposed, self.round)
        return self.round(outputs).float()

    def round(self, tensor: Tensor) -> Tensor:
        # Without hardware for it, rounding and multiplying in float32 gives bfloat16's numbers
        # at about ten times the speed of torch's own fallback.
        return tensor.bfloat16() if self.native else tensor.bfloat16().float()

    def product(
        self,
        inputs: Tensor,
        weight: Tensor,
        bias: Tensor | None,
        transposed: bool,
        cast: Callable[[Tensor], Tensor],
    ) -> Tensor:
        bias = None if bias is None else cast(bias)
        if weight.requires_grad:
            return linear(inputs, cast(weight.T if transposed else weight), bias)

        through_onednn = self.onednn and inputs.dtype == torch.float32

        def matrix(flip: bool) -> Tensor:
            if (id(weight), flip) not in self.prepared:
                laid_out = cast(weight.T if flip else weight).contiguous()
                if through_onednn:  # in the order that its kernel reads them, once for all batches
                    laid_out = torch.ops.mkldnn._reorder_linear_weight(laid_out, CPU_TOKENS)
                self.prepared[id(weight), flip] = laid_out
            return self.prepared[id(weight), flip]

        if through_onednn:
            return _FrozenOneDnnLinear.apply(inputs, bias, matrix, transposed)
        return linear(inputs, matrix(transposed), bias)


class _FrozenOneDnnLinear(torch.autograd.Function):
    """oneDNN's linear kernel has no gradient of its own; a frozen layer's is one more product."""

    @staticmethod
    def forward(
        context: Any,
        inputs: Tensor,
        bias: Tensor | None,
        matrix: Callable[[bool], Tensor],
        transposed: bool,
    ) -> Tensor:
        context.backward_matrix = lambda: matrix(not transposed)
        return _onednn_linear(inputs, matrix(transposed), bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None, None]:
        return _onednn_linear(gradients[0], context.backward_matrix(), None), None, None, None


def _onednn_linear(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs.contiguous(), weight, bias, "none", [], "")


def fuse_activations(network: torch.nn.Module) -> None:
    """GPT-2 spells its GELU out in eight passes over memory; torch has the same formula in one."""
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if type(child).__name__ == "NewGELUActivation":
                setattr(parent, name, torch.nn.GELU(approximate="tanh"))
