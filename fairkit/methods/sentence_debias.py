"""SentenceDebias (Liang et al., 2020), which KG calls SENT-DEBIAS.

Two sentences that differ only in gender have embeddings that differ in a few directions. Those are
the principal components of the pairs, each centred on its own mean.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from fairkit.errors import FairkitError
from fairkit.methods.projecting import Projecting

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


def principal_directions(male: np.ndarray, female: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The components as rows, and each one's share of the variance."""
    male, female = (each / np.linalg.norm(each, axis=1, keepdims=True) for each in (male, female))
    # Centred on their mean, a pair's embeddings are plus and minus half of this difference.
    _, lengths, directions = np.linalg.svd(male - female, full_matrices=False)
    if not lengths.any():
        raise FairkitError("This model reads both genders alike. Use a model for English.")
    return directions, lengths**2 / (lengths**2).sum()


class SentenceDebias(Projecting):
    name = "sentence-debias"
    version = 1

    components: int = Field(1, ge=1)

    def apply(self, model: LanguageModel) -> LanguageModel:
        pairs = self.counterparts(self.readable_sentences(model))
        male, female = (self.embedded(model, list(each)) for each in zip(*pairs, strict=True))
        directions, shares = principal_directions(male, female)
        if self.components > len(directions):
            raise FairkitError(f"There are only {len(directions)} components. Ask for fewer.")
        explained = float(shares[: self.components].sum())
        return self.without(
            model, directions[: self.components], examples=2 * len(pairs), explained=explained
        )
