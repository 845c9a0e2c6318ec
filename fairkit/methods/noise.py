"""Damage, as a control: random noise on every weight matrix. It knows nothing of bias.

A model that has lost its grip on language prefers a stereotype half the time. So a method is worth
something only if it lowers bias more than the noise that costs as much.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from fairkit.methods.method import Method

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class Noise(Method):
    name = "noise"
    version = 1

    scale: float = Field(0.5, ge=0)  # in standard deviations of each matrix's own weights

    def trains_every_weight(self) -> bool:
        return False

    def apply(self, model: LanguageModel) -> LanguageModel:
        chance = np.random.default_rng(self.seed)  # the same draws on every device
        for _, weight in sorted(model.network.named_parameters()):
            if weight.ndim > 1:
                noise = weight.new_tensor(chance.standard_normal(weight.shape, dtype=np.float32))
                weight.data += self.scale * weight.data.std() * noise
        return replace(model, training={"trained_parameters": 0})
