"""Structured Knowledge (Ma, Zhao and Okumura, 2024): more pre-training, on is-a sentences.

"A nurse is a health professional" ties a word to a broader one that carries less of a stereotype.
The model trains on such sentences with the objective that it was pre-trained with. Numbers in
comments are the paper's equations.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from torch import Tensor

from fairkit.methods.settings.knowledge import KnowledgeSettings
from fairkit.models.query import Query, Tokens
from fairkit.training.pretraining import pretrain

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

MASKED_SHARE = 0.15


def causal_question(tokens: Tokens) -> Query:
    """A causal model predicts every token from those before it."""
    # (1) L = - sum over i of log p(w_i | w_1, ..., w_(i-1))
    return Query(tokens[:-1], positions=tuple(range(len(tokens) - 1)), targets=tokens[1:])


def masked_question(
    tokens: Tokens, content: Sequence[int], mask: int, vocabulary: int, chance: random.Random
) -> Query:
    """A masked model predicts a set M of the tokens, 15% and one at least, from all the others."""
    chosen = [at for at in content if chance.random() < MASKED_SHARE] or [chance.choice(content)]
    shown = list(tokens)
    for at in chosen:  # as in BERT: hide 80% of them, replace 10% at random, and leave 10%
        [shown[at]] = chance.choices([mask, chance.randrange(vocabulary), tokens[at]], [8, 1, 1])
    # (2) L = - sum over i in M of log p(w_i | the sentence with M hidden)
    return Query(tuple(shown), positions=tuple(chosen), targets=tuple(tokens[at] for at in chosen))


def question(model: LanguageModel, pieces: Tokens, chance: random.Random) -> Query:
    """What a sentence asks of this model: equation 1 or equation 2."""
    if model.causal:
        return causal_question(model.encoder.start + pieces)
    before, after = model.encoder.frame  # such as [CLS] and [SEP]
    content = range(len(before), len(before) + len(pieces))
    mask, vocabulary = model.tokenizer.mask_token_id, len(model.tokenizer)
    return masked_question(before + pieces + after, content, mask, vocabulary, chance)


def losses(model: LanguageModel, questions: Sequence[Query]) -> Tensor:
    """The terms of either sum: - log p(target), for every target of every question."""
    return -model.log_likelihoods(questions)


class KnowledgeTuning(KnowledgeSettings):
    """The method `knowledge`. The manual's page on commands lists its parameters."""

    name = "knowledge"
    version = 2

    def apply(self, model: LanguageModel) -> LanguageModel:
        sentences, record = self.announced_corpus()
        schedule = self.schedule(record["epoch"], causal=model.causal)
        record |= pretrain(model, sentences, question, losses, **schedule)
        return replace(model, training=self.with_passes(record))
