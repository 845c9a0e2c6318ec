"""The processes that `accelerate launch` starts to train one model together.

Each takes a share of every batch, so the steps are those of one process. Only the first writes.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from fairkit.errors import FairkitError

if TYPE_CHECKING:
    from torch import Tensor

PATIENCE = timedelta(hours=24)  # the others wait while the first generates a corpus


class Team(NamedTuple):
    rank: int = 0
    size: int = 1
    device: str | None = None
    sharded: bool = False  # whether each process holds only a part of the weights (FSDP)

    def wait(self) -> None:
        if self.size > 1:
            import torch

            torch.distributed.barrier()

    def add_up(self, tensor: Tensor) -> Tensor:
        """In place, the sum over the processes."""
        import torch

        torch.distributed.all_reduce(tensor)
        return tensor


_team: ContextVar[Team | None] = ContextVar("team", default=None)


def current() -> Team:
    return _team.get() or Team()


@contextmanager
def _as(team: Team) -> Iterator[Team]:
    token = _team.set(team)
    try:
        yield team
    finally:
        _team.reset(token)


@contextmanager
def joined() -> Iterator[Team]:
    """Work with the launcher's other processes, if there are any."""
    if "LOCAL_RANK" not in os.environ or int(os.environ.get("WORLD_SIZE", 1)) < 2:
        yield Team()
        return
    if os.environ.get("ACCELERATE_USE_DEEPSPEED") == "true":
        raise FairkitError(
            "fairkit does not train under DeepSpeed. Use profiles/accelerate/fsdp.yml."
        )
    import torch
    from accelerate import PartialState

    on_cpu = os.environ.get("FAIRKIT_DEVICE") == "cpu" or not torch.cuda.is_available()
    state = PartialState(cpu=on_cpu, timeout=PATIENCE)
    device = "cpu" if on_cpu else str(state.device)
    sharded = os.environ.get("ACCELERATE_USE_FSDP") == "true"
    try:
        with _as(Team(state.process_index, state.num_processes, device, sharded)) as team:
            yield team
            team.wait()
    finally:
        state.destroy_process_group()


@contextmanager
def first_alone() -> Iterator[None]:
    """The first process does the block by itself. The others then find its work in the store."""
    team = current()
    if team.rank:
        team.wait()
    with _as(Team(team.rank, device=team.device)):
        yield
    if not team.rank:
        team.wait()
