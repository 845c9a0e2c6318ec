"""Training with each process holding a part of the weights (FSDP), for a model too big for one."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from fairkit.training.team import current

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


@contextmanager
def sharded(
    model: LanguageModel, parameters: Sequence[Tensor]
) -> Iterator[tuple[LanguageModel, Sequence[Tensor]]]:
    """The model and parameters to train. Without FSDP they are those given.

    Sharding cannot be undone, so it is done to a twin. The original stays in main memory, and
    gets the trained values when the block ends.
    """
    team = current()
    if not team.sharded:
        yield model, parameters
        return
    from torch.distributed.device_mesh import init_device_mesh
    from torch.distributed.fsdp import fully_shard

    trained = set(map(id, parameters))
    same_memory = {
        id(each): torch.nn.Parameter(each.data, id(each) in trained)
        for each in model.plain.parameters()
    }
    twin: Any = copy.deepcopy(model.plain, same_memory)
    mesh = init_device_mesh(torch.device(str(team.device)).type, (team.size,))
    # One layer is gathered at a time. The embeddings stay with the head that shares their weights.
    stack = max((each for each in twin.modules() if type(each) is torch.nn.ModuleList), key=len)
    for module in (*stack, twin):
        fully_shard(module, mesh=mesh)
    shards = {name: each for name, each in twin.named_parameters() if each.requires_grad}
    yield replace(model, plain=twin), list(shards.values())
    for name, shard in shards.items():
        model.plain.get_parameter(name).data.copy_(shard.full_tensor())
