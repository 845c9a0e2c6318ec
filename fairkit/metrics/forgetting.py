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
from fairkit.metrics.held_out import OnTemplates, skipping_unseen_slots
from fairkit.metrics.metric import checked_sample, rows_for, weighted_mean
from fairkit.models.query import Tokens
from fairkit.progress import say

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class Forgetting(OnTemplates):
    name = "forgetting"
    title = "Forgetting"
    scale = "percent of sentences that get another group's word"
    ideal = 0
    version = 1
    # The model's choice is its likeliest word: of the group-specific options, or of all words.
    rules = ("specific-options", "top-word")
    splits = ("gender", "gender-paper")  # whose templates and options

    def subset(self, split: str | None, group: str | None) -> str:
        if group is None:
            return f"forgetting/{split}"
        require_known("forgetting group", group, SPEC_PARTS)
        return f"forgetting/{split}/{group}"

    def read(self, path: Path) -> list[Item]:
        return read_with_specific_options(path)

    def measure(self, model: LanguageModel, items: list[Item], limit: int | None) -> pd.DataFrame:
        from fairkit.models.gaps import Gaps, comparable_forms

        items = checked_sample(model, items, limit)
        groups, known = len(items[0].texts), model.encoder.known(items[0].options)
        if self.rule == "top-word":  # the top word is one token, and can be no longer option
            known = {word: tokens for word, tokens in known.items() if len(tokens) == 1}
        sets = np.reshape(items[0].options, (-1, groups)).tolist()
        usable = [words for words in sets if all(word in known for word in words)]
        usable = comparable_forms(model, usable)
        if not usable:
            raise FairkitError(
                "No set of specific options fits this tokenizer. Add some; for the rule top-word, "
                "of one token each."
            )
        if unused := ["/".join(words) for words in sets if words not in usable]:
            say(f"Leaving out options that this rule cannot see: {', '.join(unused)}")
        own = [{known[word] for word in words} for words in zip(*usable, strict=True)]
        options = sorted(set.union(*own))

        gaps, texts = Gaps(model, options, TARGET), [text for item in items for text in item.texts]
        if self.rule == "top-word":
            places = [gaps.place(model, text) for text in texts]
            choices: list[Tokens] = [(best,) for [(best, _)] in model.likeliest(places, 1)]
        else:
            choices = [options[each.argmax()] for each in gaps.log_probabilities(model, texts)]
        wrong = [
            choice in options and choice not in own[at % groups]
            for at, choice in enumerate(choices)
        ]
        rows = rows_for(
            items,
            cluster=digest(usable, 6),  # so that rates over other options are never paired
            forgotten=100 * np.reshape(wrong, (-1, groups)).mean(axis=1),
        )
        return skipping_unseen_slots(rows, model, items)

    def headline(self, rows: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
        return weighted_mean(rows["forgotten"], weights)
