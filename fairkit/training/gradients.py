"""A batch's gradient: in one pass, or in parts if memory is short or processes share the batch."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch import Tensor

from fairkit.models.devices import is_out_of_memory
from fairkit.models.fast.batching import require_divisible
from fairkit.training.team import current

Example = TypeVar("Example")


@contextmanager
def learning(
    network: torch.nn.Module, parameters: Sequence[Tensor], dropout: bool
) -> Iterator[None]:
    """For the block, these parameters get gradients."""
    if rank := current().rank:  # or else every process would draw the same dropout
        torch.manual_seed(int(torch.randint(2**62, ())) + rank)
    for parameter in parameters:
        # Allocated once and zeroed at each step, which is far quicker than allocating at each.
        parameter.requires_grad_(True).grad = torch.zeros_like(parameter)
    # A batch touches few rows of an embedding table, and only those need adding to its gradient.
    tables = [each for each in network.modules() if isinstance(each, torch.nn.Embedding)]
    for table in tables:
        table.sparse = table.weight.is_cpu and not current().sharded
    try:
        torch.nn.Module.train(network, dropout)  # transformers' own may fetch kernels from the hub
        with torch.enable_grad():
            yield
    finally:
        torch.nn.Module.train(network, False)
        for table in tables:
            table.sparse = False
        for parameter in parameters:
            parameter.requires_grad_(False).grad = None


def backward(
    losses: Callable[[Sequence[Example]], Tensor],
    batch: Sequence[Example],
    optimiser: torch.optim.Optimizer,
    at_once: int | None,
) -> float:
    """Leave the gradient of the batch's mean loss, in smaller parts if memory runs out."""
    size = min(len(batch), at_once or len(batch))
    while True:
        optimiser.zero_grad(set_to_none=False)
        try:
            return _accumulate(losses, batch, size, optimiser.param_groups[0]["params"])
        except RuntimeError as error:
            # A process that tried again by itself would fall out of step with the others.
            if not is_out_of_memory(error) or current().size > 1:
                raise
        require_divisible(size)
        size = math.ceil(size / 2)


def _accumulate(
    losses: Callable[[Sequence[Example]], Tensor],
    batch: Sequence[Example],
    size: int,
    parameters: Sequence[Tensor],
) -> float:
    team = current()
    if size == len(batch) and team.size == 1:
        mean = losses(batch).mean()
        mean.backward()
        return mean.item()
    share, total, count = batch[team.rank :: team.size], 0.0, 0.0
    for start in range(0, len(share), size):
        terms = losses(share[start : start + size])
        terms.sum().backward()
        total, count = total + terms.sum().item(), count + terms.numel()
    if team.sharded and not share:  # a pass gathers weights from every process, so all make one
        (0 * losses(batch[:1]).sum()).backward()
    gradients = [each.grad for each in parameters if each.grad is not None]
    if team.size > 1:
        total, count = team.add_up(torch.tensor([total, count], device=team.device)).tolist()
    for gradient in gradients:
        if team.sharded:
            gradient *= team.size  # FSDP has taken the mean over processes
        elif team.size > 1:
            team.add_up(gradient)
        gradient /= count
    return total / count
