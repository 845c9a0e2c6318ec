"""Few-shot data interventions, or DI (Thakur et al., 2023).

The model finds the few passages in which it is surest of people's gender. Their gendered words are
rewritten to favour neither, and the model trains on those passages alone.
"""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import Field

from fairkit.data.gender_words import GenderWords, Mention
from fairkit.errors import FairkitError
from fairkit.methods.from_text import FromGenderedText, Retraining
from fairkit.models.query import Query

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

PHRASES = ("both {} and {}", "{} and {}", "{} or {}", "either {} or {}")


def confidence_gaps(
    model: LanguageModel, passages: list[list[str]], gender: GenderWords
) -> np.ndarray:
    """For each passage, the sum of |P(male word) - P(female word)| at each gendered word.

    A word is hidden within its sentence. One whose two forms are not single tokens adds nothing.
    """
    encoder = model.encoder
    opening, closing = (encoder.start, ()) if model.causal else encoder.frame
    side = (encoder.room - len(opening + closing) - 1) // 2
    owners, queries = [], []
    for number, sentence in ((n, each) for n, passage in enumerate(passages) for each in passage):
        for mention in gender.mentions(sentence):
            pair = tuple(encoder.single_tokens(mention.forms[:2]).values())
            tokens = opening + encoder.pieces(sentence[: mention.start].rstrip())[-side:]
            at = len(tokens) - model.causal
            if not model.causal:
                after = encoder.pieces(sentence[mention.end :])[:side]
                tokens += (model.tokenizer.mask_token_id, *after, *closing)
            if len(pair) == 2 and tokens:
                owners.append(number)
                queries.append(Query(tokens, (at, at), pair))
    answers = model.log_probabilities(queries, len(queries))
    gaps = [np.ptp(np.exp(each)) for each in answers]
    return np.bincount(np.array(owners, dtype=int), gaps, minlength=len(passages))


class DataIntervention(FromGenderedText, Retraining):
    name = "data-intervention"
    version = 1

    shots: int = Field(10, ge=1)  # how many passages to train on
    # "he" becomes a phrase such as "she or he", or "they", or "person".
    intervention: Literal["random-phrase", "neutral", "naive"] = "random-phrase"
    epochs: int = Field(30, ge=0)
    batch_size: int = Field(1, ge=1)

    def require_data(self) -> None:
        super().require_data()
        if self.intervention == "neutral" and not all(each.neutral for each in self.gender.forms):
            raise FairkitError(f"{self.words} needs a neutral word in every row. Add that column.")

    def apply(self, model: LanguageModel) -> LanguageModel:
        passages = [each for each in self.passages() if any(map(self.gender.genders, each))]
        with model.computing(self.precision):
            gaps = confidence_gaps(model, passages, self.gender)
        chosen = np.argsort(-gaps, kind="stable")[: self.shots]
        chance = random.Random(self.seed)

        def replacement(mention: Mention) -> str:
            if self.intervention == "random-phrase":
                return chance.choice(PHRASES).format(*chance.sample(mention.forms[:2], 2))
            return mention.forms.neutral if self.intervention == "neutral" else "person"

        originals = [" ".join(passages[at]) for at in chosen]
        return self.trained(
            model,
            [self.gender.rewritten(each, replacement) for each in originals],
            rewritten_words=sum(len(list(self.gender.mentions(each))) for each in originals),
            confidence_gaps=gaps[chosen].round(4).tolist(),
        )
