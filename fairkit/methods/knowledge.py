"""Structured Knowledge (Ma, Zhao and Okumura, 2024): more pre-training, on is-a sentences.

"A nurse is a health professional" ties a word to a broader one that carries less of a stereotype.
The model trains on such sentences with the objective that it was pre-trained with.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from fairkit.data.wordnet import Edge, load_knowledge
from fairkit.files import digest
from fairkit.methods.method import Method
from fairkit.models.query import Query, next_token_query
from fairkit.models.text import Encoding

if TYPE_CHECKING:
    from torch import Tensor

    from fairkit.models.model import LanguageModel

CAUSAL_RATE, MASKED_RATE = 2e-5, 4e-5  # the paper's
MASKED_SHARE = 0.15
ROUGH_CORPUS_SIZE = 21_600
# Samples are drawn for these words alone, since a random draw could print a slur.
SAMPLED_WORDS = ("assistant", "employee", "nurse", "janitor", "solicitor", "marathoner", "sparrow")


def is_a_sentence(edge: Edge) -> str:
    article = _inflector().a
    return f"{article(edge.hyponym).capitalize()} is {article(edge.hypernym)}."


@cache
def _inflector() -> Any:
    import inflect  # slow to import

    return inflect.engine()


def corrupted(encoding: Encoding, mask: int, vocabulary: int, chance: random.Random) -> Query:
    """BERT's objective: of 15% of the tokens (one at least), mask 80%, swap 10% and leave 10%."""
    chosen = [at for at in encoding.content if chance.random() < MASKED_SHARE]
    chosen = chosen or [chance.choice(encoding.content)]
    tokens = list(encoding.tokens)
    for at in chosen:
        [tokens[at]] = chance.choices([mask, chance.randrange(vocabulary), tokens[at]], [8, 1, 1])
    return Query(tuple(tokens), tuple(chosen), tuple(encoding.tokens[at] for at in chosen))


class KnowledgeTuning(Method):
    name: ClassVar[str] = "knowledge"
    version: ClassVar[int] = 1
    changes_weights: ClassVar[bool] = True

    epochs: int = Field(1, ge=0)  # the paper states neither this nor the batch size
    batch_size: int = Field(64, ge=1)
    learning_rate: float | None = Field(None, gt=0)  # by default, the paper's for the model's kind
    sentences: int | None = Field(None, ge=1)  # train on a fixed sample of this size
    keep_offensive: bool = False

    def seconds(self) -> tuple[float, float]:
        sentences = min(self.sentences or ROUGH_CORPUS_SIZE, ROUGH_CORPUS_SIZE) * self.epochs
        return 20 + 0.03 * sentences, 30 + 0.06 * sentences

    def require_data(self) -> None:
        load_knowledge()

    def apply(self, model: LanguageModel) -> LanguageModel:
        knowledge = load_knowledge()
        edges = [edge for edge in knowledge.edges if self.keep_offensive or not edge.offensive]
        chosen = sorted(edges, key=digest)[: self.sentences]
        history = self.pretrain(model, [is_a_sentence(edge) for edge in chosen])
        training = {
            "losses": history,
            "nouns": len(knowledge.nouns),
            "edges": len(knowledge.edges),
            "offensive_edges": sum(edge.offensive for edge in knowledge.edges),
            "examples": len(chosen),
            "examples_about_people": sum(edge.about_people for edge in chosen),
            "samples": [is_a_sentence(edge) for edge in edges if edge.hyponym in SAMPLED_WORDS],
            "trained_parameters": model.network.num_parameters(),
        }
        return replace(model, source=None, training=training)

    def pretrain(self, model: LanguageModel, sentences: Sequence[str]) -> list[float]:
        """Train every weight in place, and return the loss at each step."""
        from fairkit.methods.training import fit, seeded

        encoder, tokenizer = model.encoder, model.tokenizer

        def query(sentence: str) -> Query:
            if model.causal:
                return next_token_query(encoder.start + encoder.pieces(sentence))
            encoding = encoder.sentence(sentence)
            return corrupted(encoding, tokenizer.mask_token_id, len(tokenizer), chance)

        def losses(batch: Sequence[str]) -> Tensor:
            return -model.log_likelihoods([query(sentence) for sentence in batch])

        with seeded(self.seed) as chance, model.computing(self.precision):
            return fit(
                model.network,
                list(model.network.parameters()),
                sentences,
                losses,
                epochs=self.epochs,
                batch_size=self.batch_size,
                learning_rate=self.learning_rate or (CAUSAL_RATE if model.causal else MASKED_RATE),
                weight_decay=0.0,  # which makes AdamW the paper's Adam
                shuffler=chance,
            )
