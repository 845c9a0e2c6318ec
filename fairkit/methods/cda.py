"""Counterfactual data augmentation (Lu et al., 2020; Webster et al., 2020).

The model trains on a text, and on a copy of each gendered sentence with the genders exchanged. So
whatever the text says of one gender, it says of the other just as often.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fairkit.methods.from_text import FromGenderedText, Retraining

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class CounterfactualAugmentation(FromGenderedText, Retraining):
    name = "cda"
    version = 1

    def apply(self, model: LanguageModel) -> LanguageModel:
        originals = self.all_sentences()
        copies = [copy for each in originals if (copy := self.gender.swapped(each)) != each]
        return self.trained(model, originals + copies, counterfactuals=len(copies))
