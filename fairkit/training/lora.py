"""Low-rank updates (Hu et al., 2022), so that training holds no optimiser state for the weights."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from torch import Tensor


@contextmanager
def trainable(network: Any, rank: int | None) -> Iterator[list[Tensor]]:
    """What to train: every weight, or an update of this rank to each linear layer but the head.

    The updates are added to the weights when the block ends.
    """
    if rank is None:
        yield list(network.parameters())
        return
    import peft

    config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="fan_in_fan_out")  # PEFT sets it for GPT-2
        wrapped = peft.get_peft_model(network, config)
    yield [each for each in network.parameters() if each.requires_grad]
    wrapped.merge_and_unload().requires_grad_(False)
