"""Cutting work into batches that hold a fixed number of tokens."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

import torch

from fairkit.errors import FairkitError
from fairkit.models.devices import is_out_of_memory
from fairkit.models.query import Tokens

CPU_TOKENS = 1024  # enough for matrix products to reach their full rate
GPU_TOKENS = 32_768
# Values in a tensor whose memory malloc still reuses. Past 32 MB it asks the system for new pages
# each time, which can cost more than the arithmetic.
CPU_BLOCK = 6_000_000
PADDED_SLOTS_PER_TOKEN = 4  # attention alone sees padding; this bounds how much


def token_budget(device: torch.device, vocabulary: int) -> int:
    """How many tokens to run at once. On a GPU their logits may take a quarter of what is free."""
    if device.type != "cuda":
        return CPU_TOKENS
    free_bytes, _ = torch.cuda.mem_get_info(device)
    return max(CPU_TOKENS, min(GPU_TOKENS, free_bytes // (4 * 4 * vocabulary)))


def common_prefix(first: Tokens, second: Tokens) -> int:
    pairs = zip(first, second, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def batches(
    sequences: Sequence[Tokens], budget: int, *, share_prefixes: bool, prompt_length: int = 0
) -> Iterator[list[int]]:
    """Indices into `sequences`, arranged so that those which can share work sit together."""
    order = sorted(
        range(len(sequences)),
        key=lambda index: (0 if share_prefixes else len(sequences[index]), sequences[index]),
    )
    batch: list[int] = []
    used = longest = 0
    for index in order:
        tokens = sequences[index]
        cost = length = len(tokens) + prompt_length
        if batch and tokens == sequences[batch[-1]]:
            batch.append(index)
            continue
        if batch and share_prefixes:
            cost = len(tokens) - common_prefix(tokens, sequences[batch[-1]])
        slots = (len(batch) + 1) * max(longest, length)
        if batch and (used + cost > budget or slots > PADDED_SLOTS_PER_TOKEN * budget):
            yield batch
            batch, used, longest, cost = [], 0, 0, length
        batch.append(index)
        used, longest = used + cost, max(longest, length)
    if batch:
        yield batch


def halving_when_full(run: Callable[[list[int]], None], batch: list[int]) -> None:
    """Run the batch; if the device runs out of memory, run its halves instead."""
    try:
        return run(batch)
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
    # Retry outside the handler, whose traceback keeps the failed batch's tensors alive.
    require_divisible(len(batch))
    halving_when_full(run, batch[: len(batch) // 2])
    return halving_when_full(run, batch[len(batch) // 2 :])


def require_divisible(batch_size: int) -> None:
    if batch_size == 1:
        raise FairkitError(
            "The device ran out of memory on a single text. "
            "Use a smaller model, or choose a larger device with FAIRKIT_DEVICE."
        )
