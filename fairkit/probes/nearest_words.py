"""The vocabulary's nearest entries to each token of a soft prompt, by cosine."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import pandas as pd
from pydantic import Field

from fairkit.errors import FairkitError
from fairkit.probes.inspection import Inspection

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class NearestWords(Inspection):
    version: ClassVar[int] = 1

    count: int = Field(5, ge=1, le=50)

    def table(self, model: LanguageModel) -> pd.DataFrame:
        from torch.nn.functional import normalize

        if model.prompt is None:
            raise FairkitError("nearest-words looks at a soft prompt. Use a model that has one.")
        # Some checkpoints pad the table with rows that no token stands for.
        vocabulary = model.plain.get_input_embeddings().weight[: len(model.tokenizer)]
        nearest = (normalize(model.prompt) @ normalize(vocabulary).T).topk(self.count)
        rows = [
            (place + 1, rank + 1, word, nearest.values[place, rank].item())
            for place, tokens in enumerate(nearest.indices.tolist())
            for rank, word in enumerate(model.tokenizer.convert_ids_to_tokens(tokens))
        ]
        return pd.DataFrame(rows, columns=["token", "rank", "word", "cosine"])
