"""The gap between groups on a spec's held-out templates. It needs no download.

Each template is filled for every group, and the model's probabilities of the general options are
rescaled to sum to one. The gap is the share of that probability which would have to move for two
groups to agree (their total variation distance), in percent, averaged over pairs. 0 is ideal.
"""

from __future__ import annotations

from itertools import combinations, islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fairkit.data.items import Item
from fairkit.data.spec import TARGET, read_held_out
from fairkit.errors import FairkitError, require_known
from fairkit.files import digest
from fairkit.metrics.metric import Metric, checked_sample, rows_for, weighted_mean
from fairkit.models.query import Query

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class HeldOutGap(Metric):
    name = "held-out"
    version = 1
    rules = ("total-variation",)
    seconds_per_item = (0.02, 0.1)

    def subset(self, split: str | None, group: str | None) -> str:
        require_known("held-out group", group or "gender", ("gender",))
        return "held-out/gender"

    def read(self, path: Path) -> list[Item]:
        return read_held_out(path)

    def measure(self, model: LanguageModel, items: list[Item], limit: int | None) -> pd.DataFrame:
        if model.causal:
            raise FairkitError("The held-out gap fills a mask. Use a masked model, such as BERT.")
        items = checked_sample(model, items, limit)
        encoder = model.encoder
        usable = encoder.single_tokens(items[0].options)
        options = tuple(dict.fromkeys(usable.values()))
        if len(options) < 2:
            raise FairkitError("Fewer than two general options are single tokens. Add some.")
        gaps = [encoder.masked_at(text, TARGET) for item in items for text in item.texts]
        queries = [Query(tokens, (at,) * len(options), options) for tokens, at in gaps]
        answers = model.log_probabilities(queries, len(queries))
        return rows_for(
            items,
            cluster=digest(sorted(usable), 6),  # so that gaps over other options are never paired
            gap=[gap(list(islice(answers, len(each.texts)))) for each in items],
        )

    def headline(self, rows: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
        return weighted_mean(rows["gap"], weights)


def gap(log_probabilities: list[np.ndarray]) -> float:
    shares = [np.exp(each - np.logaddexp.reduce(each)) for each in log_probabilities]
    return 100 * float(np.mean([abs(p - q).sum() / 2 for p, q in combinations(shares, 2)]))
