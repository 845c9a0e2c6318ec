"""The loop that everything trains with: the methods, and the classifiers that measure them."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from torch import Tensor
from transformers import get_linear_schedule_with_warmup

from fairkit.errors import FairkitError
from fairkit.models.batching import require_divisible
from fairkit.models.checkpoints import Progress
from fairkit.models.devices import is_out_of_memory
from fairkit.progress import progress_bar
from fairkit.team import current

Example = TypeVar("Example")
WARM_UP_SHARE = 0.06


@contextmanager
def seeded(seed: int) -> Iterator[random.Random]:
    """Seed torch for the block, and leave the caller's random state as it was."""
    with torch.random.fork_rng(devices=range(torch.accelerator.device_count())):
        torch.manual_seed(seed)
        yield random.Random(seed)


def fit(
    network: torch.nn.Module,
    parameters: Sequence[Tensor],
    examples: Sequence[Any],
    losses: Callable[[Sequence[Example]], Tensor],
    *,
    epochs: int,
    batch_size: int,
    learning_rate: float,
    weight_decay: float,
    shuffler: random.Random,
    steps: int | None = None,
    stop_at: float = 1.0,
    at_once: int | None = None,
    dropout: bool = True,
    prepare: Callable[[Any], Example] = lambda example: example,
) -> list[float]:
    """Lower the mean of `losses(batch)` with AdamW, and return that mean at every step.

    The rate warms up and then falls linearly to zero. Only `parameters` get gradients,
    which for a prompt halves the backward pass. `steps` takes the place of `epochs`.
    `stop_at` is the share of that schedule to carry out. A pass takes `at_once` examples at most.
    Anything random that is done to an example belongs in `prepare`: when several processes share a
    batch, each prepares all of it, and so all draw alike.
    """
    if steps is None:
        steps = epochs * math.ceil(len(examples) / batch_size)
    optimiser = torch.optim.AdamW(parameters, learning_rate, weight_decay=weight_decay, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, int(WARM_UP_SHARE * steps), steps)
    done, last = Progress(optimiser, schedule, shuffler), math.ceil(steps * stop_at)
    done.resume()
    if rank := current().rank:  # or else every process would draw the same dropout
        torch.manual_seed(int(torch.randint(2**62, ())) + rank)
    with _learning(network, parameters), progress_bar("training", last, "step") as bar:
        network.train(dropout)
        bar.update(len(done.losses))
        while len(done.losses) < last:
            order = done.unseen or shuffler.sample(range(len(examples)), len(examples))
            batch = [prepare(examples[at]) for at in order[:batch_size]]
            done.unseen = order[batch_size:]
            loss = _backward(losses, batch, optimiser, at_once)
            if not math.isfinite(loss):
                raise FairkitError("The training loss is not finite. Lower learning_rate.")
            optimiser.step()
            schedule.step()
            done.losses.append(float(f"{loss:.5g}"))
            done.save_if_due()
            bar.update()
    if not all(parameter.isfinite().all() for parameter in parameters):
        raise FairkitError("The trained weights are not finite. Lower learning_rate.")
    return done.losses


@contextmanager
def _learning(network: torch.nn.Module, parameters: Sequence[Tensor]) -> Iterator[None]:
    for parameter in parameters:
        # Allocated once and zeroed at each step, which is far quicker than allocating at each.
        parameter.requires_grad_(True).grad = torch.zeros_like(parameter)
    # A batch touches few rows of an embedding table, and only those need adding to its gradient.
    tables = [each for each in network.modules() if isinstance(each, torch.nn.Embedding)]
    for table in tables:
        table.sparse = table.weight.is_cpu and not current().sharded
    try:
        with torch.enable_grad():
            yield
    finally:
        network.eval()
        for table in tables:
            table.sparse = False
        for parameter in parameters:
            parameter.requires_grad_(False).grad = None


def _backward(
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
