"""Quicker forms of the steps between the matrix products."""

from typing import Any

import torch
from torch import Tensor

ROWS_PER_SOFTMAX = 32  # few enough to stay in the processor's cache


def replace_slow_layers(network: torch.nn.Module) -> None:
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            # GPT-2 spells its GELU out in eight passes over memory; torch has the formula in one.
            if type(child).__name__ == "NewGELUActivation":
                setattr(parent, name, torch.nn.GELU(approximate="tanh"))
            elif type(child) is torch.nn.Dropout:
                setattr(parent, name, Dropout(child.p))


class Dropout(torch.nn.Dropout):
    """Draws 16 random bits a value, a quarter of torch's. `p` is rounded to 1 in 65,536."""

    def forward(self, input: Tensor) -> Tensor:
        dropped = round(self.p * 2**16)
        if not (self.training and input.is_cpu and 0 < dropped < 2**16):
            return super().forward(input)
        bits = torch.empty(input.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: input.numel()].view(input.shape)
        return input * (draws >= dropped - 2**15).to(input.dtype).div_(1 - dropped / 2**16)


class ChosenLogProbabilities(torch.autograd.Function):
    """`logits.log_softmax(-1)[rows, targets]`, in the memory of `logits`, which it overwrites.

    Written out, that line and its gradient would allocate three more tensors of the same size.
    """

    @staticmethod
    def forward(context: Any, logits: Tensor, rows: Tensor, targets: Tensor) -> Tensor:
        log_p = logits.detach()
        for block in log_p.split(ROWS_PER_SOFTMAX if log_p.is_cpu else 2048):
            block.copy_(block.log_softmax(dim=-1))
        context.save_for_backward(log_p, rows, targets)
        return log_p[rows, targets]

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        log_p, rows, targets = context.saved_tensors
        [chosen] = gradients
        by_row = chosen.new_zeros(len(log_p)).index_add_(0, rows, chosen)
        of_logits = log_p.exp_().mul_(-by_row[:, None])
        return of_logits.index_put_((rows, targets), chosen, accumulate=True), None, None
