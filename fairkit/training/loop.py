"""The loop that everything trains with: the methods, and the classifiers that measure them."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from torch import Tensor

from fairkit.errors import FairkitError
from fairkit.progress import progress_bar
from fairkit.training.gradients import backward, learning
from fairkit.training.resuming import Progress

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

    Only `parameters` get gradients, which for a prompt halves the backward pass. `steps` takes the
    place of `epochs`, and `stop_at` is the share of that schedule to carry out. A pass takes
    `at_once` examples at most. Anything random that is done to an example belongs in `prepare`:
    when several processes share a batch, each prepares all of it, and so all draw alike.
    """
    if steps is None:
        steps = epochs * math.ceil(len(examples) / batch_size)
    warm_up, last = int(WARM_UP_SHARE * steps), math.ceil(steps * stop_at)

    def share_of_rate(step: int) -> float:
        """Up from zero during the warm-up, and then down to zero."""
        return step / warm_up if step < warm_up else (steps - step) / max(steps - warm_up, 1)

    optimiser = torch.optim.AdamW(parameters, learning_rate, weight_decay=weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, share_of_rate)
    done = Progress(optimiser, schedule, shuffler)
    done.resume()
    with learning(network, parameters, dropout), progress_bar("training", last, "step") as bar:
        bar.update(len(done.losses))
        while len(done.losses) < last:
            order = done.unseen or shuffler.sample(range(len(examples)), len(examples))
            batch = [prepare(examples[at]) for at in order[:batch_size]]
            done.unseen = order[batch_size:]

            # In effect: optimiser.zero_grad(); loss = losses(batch).mean(); loss.backward()
            loss = backward(losses, batch, optimiser, at_once)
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
