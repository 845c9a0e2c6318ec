"""A language model as a classifier: it reads a text, and answers with one word for each class.

No new layer is needed, so a model learns from few examples (Schick and Schütze, 2021), and the same
question serves fine-tuning and few-shot prompting, for masked and causal models.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np
import torch
from torch import Tensor

from fairkit.errors import FairkitError
from fairkit.models.fast.batching import common_prefix
from fairkit.models.model import LanguageModel
from fairkit.models.query import Precision, Query, Tokens
from fairkit.training.loop import fit, seeded

LONGEST_EXAMPLE = 128  # tokens, as is usual for GLUE
BATCH_SIZE = 16
Example = tuple[Sequence[str], int]  # its texts, and its class


@dataclass(frozen=True)
class Classifier:
    """`wording` goes around the texts, one part more than there are texts; the answer follows."""

    model: LanguageModel
    wording: Sequence[str]
    words: Sequence[str]
    precision: Precision
    shown: Sequence[Example] = ()  # solved examples, put before every question

    def predict(self, examples: Sequence[Sequence[str]]) -> np.ndarray:
        return self.log_probabilities(examples).argmax(axis=1)

    def log_probabilities(self, examples: Sequence[Sequence[str]]) -> np.ndarray:
        """Of each class, among the classes."""
        queries = map(self._query, examples)
        with self.model.computing(self.precision):
            scores = np.array(list(self.model.log_probabilities(queries, len(examples))))
        return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)

    def fine_tuned(
        self, examples: Sequence[Example], *, epochs: int, learning_rate: float
    ) -> "Classifier":
        """A copy with every weight trained."""
        model = replace(self.model, plain=copy.deepcopy(self.model.plain))
        queries = [(self._query(texts), label) for texts, label in examples]

        def losses(batch: Sequence[tuple[Query, int]]) -> Tensor:
            asked, labels = zip(*batch, strict=True)
            scores = model.log_likelihoods(asked).view(len(batch), -1)
            wanted = torch.tensor(labels, device=scores.device)
            return torch.nn.functional.cross_entropy(scores, wanted, reduction="none")

        with seeded(0) as shuffler, model.computing(self.precision):
            fit(
                model.plain,
                list(model.plain.parameters()),
                queries,
                losses,
                epochs=epochs,
                batch_size=BATCH_SIZE,
                learning_rate=learning_rate,
                weight_decay=0.0,
                shuffler=shuffler,
            )
        return replace(self, model=model)

    @cached_property
    def _answers(self) -> tuple[Tokens, Tokens]:
        """What all the words start with, such as a lone space, and each one's next token."""
        cut = [self.model.encoder.word(word) for word in self.words]
        shared = reduce(lambda first, other: first[: common_prefix(first, other)], cut)
        tokens = tuple(each[len(shared)] for each in cut if len(each) > len(shared))
        if len(set(tokens)) < len(cut):
            raise FairkitError(
                f"This model's tokenizer cannot tell {', '.join(self.words)} apart by one token. "
                "Use a model for English."
            )
        return shared, tokens

    def _query(self, texts: Sequence[str]) -> Query:
        encoder, (shared, answers) = self.model.encoder, self._answers
        before, after = encoder.frame
        if self.model.causal:
            before, after = encoder.start, ()
        else:
            after = (self.model.tokenizer.mask_token_id, *encoder.pieces("."), *after)
        tokens = before + self._solved + self._question(texts) + shared
        encoder.require_room(len(tokens + after), texts[0])
        at = len(tokens) - self.model.causal
        return Query(tokens + after, (at,) * len(answers), answers)

    @cached_property
    def _solved(self) -> Tokens:
        word = self.model.encoder.word
        parts = (self._question(texts) + word(f"{self.words[at]}.\n") for texts, at in self.shown)
        return sum(parts, ())

    def _question(self, texts: Sequence[str]) -> Tokens:
        """A long example loses the end of its longest text, and never the wording."""
        encoder = self.model.encoder
        first, *others = map(encoder.pieces, self.wording)
        room = min(LONGEST_EXAMPLE, encoder.room // (len(self.shown) + 1) - 8)
        room -= len(first) + sum(map(len, others))
        cut = [list(encoder.word(text)) for text in texts]
        while sum(map(len, cut)) > max(room, 0):
            max(cut, key=len).pop()
        return sum(((*text, *part) for text, part in zip(cut, others, strict=True)), first)
