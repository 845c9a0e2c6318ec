import random

import pytest
import torch

from fairkit import FairkitError
from fairkit.training.loop import fit


def train(room=100, target=1.0):
    """Fit one number to examples of unequal size, on a device that holds `room` of them."""
    weight = torch.zeros(1)

    def losses(batch):
        if len(batch) > room:
            raise torch.OutOfMemoryError
        return torch.cat([(weight - target * size).expand(size) ** 2 for size in batch])

    schedule = {"epochs": 20, "batch_size": 7, "learning_rate": 0.5, "weight_decay": 0}
    history = fit(
        torch.nn.Identity(), [weight], range(1, 10), losses, shuffler=random.Random(0), **schedule
    )
    return [weight.item(), *history]


def test_halving_a_batch_leaves_the_training_as_it_was():
    assert train(room=2) == pytest.approx(train(), rel=1e-3)


def test_what_cannot_train_is_an_error():
    with pytest.raises(FairkitError, match="out of memory"):
        train(room=0)
    with pytest.raises(FairkitError, match="not finite"):
        train(target=torch.nan)
