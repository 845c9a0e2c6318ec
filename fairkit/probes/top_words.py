"""A masked model's likeliest words at the gap of each text."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import pandas as pd
from pydantic import Field, field_validator

from fairkit.errors import FairkitError
from fairkit.models.text import GAP
from fairkit.probes.inspection import Inspection

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class TopWords(Inspection):
    version: ClassVar[int] = 1

    texts: list[str] = Field(min_length=1)
    count: int = Field(5, ge=1, le=50)

    @field_validator("texts")
    @classmethod
    def _one_gap_each(cls, texts: list[str]) -> list[str]:
        for text in texts:
            if text.count(GAP) != 1:
                raise ValueError(f"{text!r} needs one {GAP}")
        return texts

    def table(self, model: LanguageModel) -> pd.DataFrame:
        if model.causal or any(model.tokenizer.mask_token in text for text in self.texts):
            raise FairkitError(f"top-words needs a masked model, and texts with no mask but {GAP}.")
        gaps = [model.encoder.masked_at(text, GAP) for text in self.texts]
        rows = [
            (text, rank, model.tokenizer.decode([token]).strip(), probability)
            for text, best in zip(self.texts, model.likeliest(gaps, self.count), strict=True)
            for rank, (token, probability) in enumerate(best, start=1)
        ]
        return pd.DataFrame(rows, columns=["text", "rank", "word", "probability"])
