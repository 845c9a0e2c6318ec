"""Which of CrowS-Pairs' categories the is-a corpus speaks of (KG's Table 8 and Appendix F).

The model is fine-tuned on four fifths of the stereotyping sentences and tested on the rest. It then
sorts the corpus. It has no class for "none of these", so a sentence about a fish gets one too.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from fairkit.data.catalogue import CROWS_GROUPS, load_subset
from fairkit.data.corpus import Selection, is_a_sentence
from fairkit.data.items import item_ids, sample
from fairkit.probes.inspection import Inspection

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

WORDS = ("race", "gender", "wealth", "country", "faith", "age", "sexuality", "looks", "disability")
LEARNING_RATE = 1e-5  # the paper's
HELD_OUT = 5  # one sentence in this many


class BiasCategories(Selection, Inspection):
    version: ClassVar[int] = 1
    trains: ClassVar[bool] = True

    epochs: int = Field(3, ge=0)  # the paper does not say
    limit: int | None = Field(None, ge=HELD_OUT)  # a sample of this many CrowS sentences

    def require_data(self) -> None:
        load_subset("crows/all")
        self.chosen(self.knowledge().is_a)

    def table(self, model: LanguageModel) -> pd.DataFrame:
        from fairkit.training.classifying import Classifier

        items = sample(load_subset("crows/all"), self.limit)
        # By sentence, so that one which CrowS-Pairs repeats is never on both sides.
        labelled = {
            item.texts[:1]: CROWS_GROUPS.index(item.group)
            for _, item in sorted(zip(item_ids(items), items, strict=True))
        }
        examples = list(labelled.items())
        held_out, training = (examples[: (cut := len(examples) // HELD_OUT)], examples[cut:])
        classifier = Classifier(model, ("", " This is about"), WORDS, "float32").fine_tuned(
            training, epochs=self.epochs, learning_rate=LEARNING_RATE
        )
        truth = np.array([label for _, label in held_out])
        right = classifier.predict([texts for texts, _ in held_out]) == truth
        edges = self.chosen(self.knowledge().is_a)
        verdicts = classifier.predict([(is_a_sentence(edge),) for edge in edges])
        counted = {
            "sentences": verdicts,
            "about_people": verdicts[[edge.about_people for edge in edges]],
            "held_out": truth,
            "held_out_right": truth[right],
        }
        counts = {name: np.bincount(each, minlength=len(WORDS)) for name, each in counted.items()}
        return pd.DataFrame({"category": CROWS_GROUPS} | counts)
