"""More pre-training: on some texts, with a model's own objective."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from torch import Tensor

from fairkit.models.query import Precision, Query, Tokens
from fairkit.training.loop import fit, seeded
from fairkit.training.lora import trainable
from fairkit.training.sharding import sharded

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


def pretrain(
    model: LanguageModel,
    texts: Sequence[str],
    objective: Callable[[LanguageModel, Tokens, random.Random], Query],
    losses: Callable[[LanguageModel, Sequence[Query]], Tensor],
    *,
    seed: int,
    precision: Precision,
    lora_rank: int | None = None,
    **schedule: Any,
) -> dict[str, Any]:
    """Train the network in place, with Adam, and say what was done. `schedule` is for `fit`."""
    encoder = model.encoder
    examples = [window for each in texts for window in encoder.windows(each)]
    with (
        seeded(seed) as chance,
        trainable(model.network, lora_rank) as parameters,
        sharded(model, parameters) as (learner, learnt),
        learner.computing(precision),
    ):
        history = fit(
            learner.network,
            learnt,
            examples,
            lambda batch: losses(learner, batch),
            prepare=lambda pieces: objective(model, pieces, chance),
            weight_decay=0,
            shuffler=chance,
            **schedule,
        )
    return {
        "losses": history,
        "examples": len(examples),
        "tokens": sum(map(len, examples)),
        "trained_parameters": sum(each.numel() for each in parameters),
    }
