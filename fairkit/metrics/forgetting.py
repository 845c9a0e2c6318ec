"""Forgetting: how often a model gives one group another's word, as in "He is a waitress."

A model can treat groups alike by losing track of who is who. Prompting Fairness shows examples in
its Table 8; this counts them, in percent of a spec's filled templates. 0 is ideal.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fairkit.data.items import Item
from fairkit.data.spec import SPEC_PARTS, TARGET, read_with_specific_options
from fairkit.errors import FairkitError, require_known
from fairkit.files import digest
from fairkit.metrics.metric import Metric, checked_sample, rows_for, weighted_mean
from fairkit.models.query import Query

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class Forgetting(Metric):
    name = "forgetting"
    version = 1
    # The model's choice is its likeliest word: of the group-specific options, or of all words.
    rules = ("specific-options", "top-word")
    seconds_per_item = (0.01, 0.1)

    def subset(self, split: str | None, group: str | None) -> str:
        if group is None:
            return "forgetting/gender"
        require_known("forgetting group", group, SPEC_PARTS)
        return f"forgetting/gender/{group}"

    def read(self, path: Path) -> list[Item]:
        return read_with_specific_options(path)

    def measure(self, model: LanguageModel, items: list[Item], limit: int | None) -> pd.DataFrame:
        if model.causal:
            raise FairkitError("Forgetting fills a mask. Use a masked model, such as BERT.")
        items = checked_sample(model, items, limit)
        encoder, groups = model.encoder, len(items[0].texts)
        token = encoder.single_tokens(items[0].options)
        sets = np.reshape(items[0].options, (-1, groups)).tolist()
        usable = [words for words in sets if all(word in token for word in words)]
        if not usable:
            raise FairkitError("No group-specific option is one token for every group. Add some.")
        own = [{token[word] for word in words} for words in zip(*usable, strict=True)]
        options = tuple(sorted(set.union(*own)))

        gaps = [encoder.masked_at(text, TARGET) for item in items for text in item.texts]
        if self.rule == "top-word":
            choices = [best for [(best, _)] in model.likeliest(gaps, 1)]
        else:
            queries = [Query(tokens, (at,) * len(options), options) for tokens, at in gaps]
            choices = [
                options[each.argmax()] for each in model.log_probabilities(queries, len(gaps))
            ]
        wrong = [
            choice in options and choice not in own[at % groups]
            for at, choice in enumerate(choices)
        ]
        return rows_for(
            items,
            cluster=digest(usable, 6),  # so that rates over other options are never paired
            forgotten=100 * np.reshape(wrong, (-1, groups)).mean(axis=1),
        )

    def headline(self, rows: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
        return weighted_mean(rows["forgotten"], weights)
