"""What INLP and SentenceDebias share. Each finds directions, and the model then ignores them."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from fairkit.errors import FairkitError
from fairkit.methods.from_text import FromGenderedText
from fairkit.models.edits import Projection
from fairkit.progress import say

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class Projecting(FromGenderedText):
    changes_weights = False

    def readable_sentences(self, model: LanguageModel) -> list[str]:
        """Each once, less any that is too long for the model in either gender."""
        encoder = model.encoder

        def fits(text: str) -> bool:
            return 0 < len(encoder.pieces(text)) <= encoder.room - 2

        distinct = dict.fromkeys(self.all_sentences())
        kept = [each for each in distinct if fits(each) and fits(self.gender.swapped(each))]
        if len(kept) < len(distinct):
            say(f"Leaving out sentences that do not fit the model: {len(distinct) - len(kept)}")
        return kept

    def counterparts(self, sentences: list[str]) -> list[tuple[str, str]]:
        """Each sentence that speaks of one gender alone, in its male and its female form."""
        pairs = []
        for each in sentences:
            if len(found := self.gender.genders(each)) == 1:
                other = self.gender.swapped(each)
                pairs.append((each, other) if "male" in found else (other, each))
        self.require_enough(len({male for male, _ in pairs}), "of one gender")
        return list(dict.fromkeys(pairs))

    def require_enough(self, count: int, kind: str) -> None:
        if count < self.fewest_gendered:
            raise FairkitError(
                f"{self.name} needs {self.fewest_gendered} or more different sentences that speak "
                f"{kind} and fit the model, and this text has {count}. Give it more text."
            )

    def embedded(self, model: LanguageModel, texts: list[str]) -> np.ndarray:
        with model.computing(self.precision):
            return model.embeddings(texts)

    def without(self, model: LanguageModel, basis: np.ndarray, **record: Any) -> LanguageModel:
        """The model with these orthonormal rows projected out of its last layer."""
        edit = Projection(torch.tensor(basis, dtype=torch.float32, device=model.network.device))
        record |= {"directions": len(basis), "trained_parameters": basis.size}
        edited = replace(model, edit=edit, training=record)
        edited.likeliest(
            [(model.encoder.sentence("a").tokens, 0)], 1
        )  # fails now if it cannot work
        return edited
