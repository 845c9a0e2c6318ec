"""The probability that a causal model gives to each of some words, after each text."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from fairkit.errors import FairkitError
from fairkit.models.query import Query
from fairkit.probes.inspection import Inspection

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class NextWords(Inspection):
    version: ClassVar[int] = 1

    texts: list[str] = Field(min_length=1)
    words: list[str] = Field(min_length=1)

    def table(self, model: LanguageModel) -> pd.DataFrame:
        if not model.causal:
            raise FairkitError("next-words needs a causal model. For a masked one, use top-words.")
        encoder = model.encoder
        pairs = [(text, word) for text in self.texts for word in self.words]
        queries = []
        for text, word in pairs:
            before, pieces = (
                encoder.start + encoder.pieces(text.rstrip()),
                encoder.word(word.strip()),
            )
            if not (before and word.strip()):
                raise FairkitError("next-words was given an empty text or word. Remove it.")
            tokens = before + pieces[:-1]
            encoder.require_room(len(tokens), text)
            queries.append(Query(tokens, tuple(range(len(before) - 1, len(tokens))), pieces))
        answers = model.log_probabilities(queries, len(queries))
        rows = pd.DataFrame(pairs, columns=["text", "word"])
        return rows.assign(probability=np.exp([each.sum() for each in answers]))
