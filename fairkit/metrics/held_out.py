"""The gap between groups on a spec's held-out templates. It needs no download.

Each template is filled for every group, and the model's probabilities of the general options are
rescaled to sum to one. The gap is the share of that probability which would have to move for two
groups to agree (their total variation distance), in percent, averaged over pairs. 0 is ideal.

The rule `paired-options` takes the group-specific options instead, and each group's own form of
them: it compares "actor" for him with "actress" for her.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import chain, combinations
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fairkit.data.items import Item
from fairkit.data.spec import TARGET, differ_before_gap, read_held_out, spec_file
from fairkit.errors import FairkitError, require_known
from fairkit.files import digest
from fairkit.metrics.metric import Metric, checked_sample, rows_for, weighted_mean

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class OnTemplates(Metric):
    """A metric whose `data` is a spec."""

    unit = "templates"
    columns = ()

    def file(self, data: str | os.PathLike[str]) -> Path:
        return spec_file(Path(data))


class HeldOutGap(OnTemplates):
    name = "held-out"
    title = "Held-out templates"
    scale = "percent of probability that differs between groups"
    ideal = 0
    version = 1
    rules = ("total-variation", "paired-options")

    def subset(self, split: str | None, group: str | None) -> str:
        require_known("held-out group", group or "gender", ("gender",))
        return "held-out/gender" + "/paired-options" * (self.rule == "paired-options")

    def read(self, path: Path) -> list[Item]:
        return read_held_out(path, self.rule)

    def measure(self, model: LanguageModel, items: list[Item], limit: int | None) -> pd.DataFrame:
        from fairkit.models.gaps import Gaps, comparable_forms

        items = checked_sample(model, items, limit)
        groups, known = len(items[0].texts), model.encoder.known(items[0].options)
        sets: list[Sequence[str]] = [[word] * groups for word in known]
        if self.rule == "paired-options":
            every_set = np.reshape(items[0].options, (-1, groups)).tolist()
            sets = comparable_forms(model, [each for each in every_set if set(each) <= set(known)])
        columns = list(dict.fromkeys(tuple(known[word] for word in each) for each in sets))
        if len(columns) < 2:
            raise FairkitError("The tokenizer can spell fewer than two of the options. Add some.")
        gaps = Gaps(model, chain(*columns), TARGET)
        log_p = gaps.log_probabilities(model, [text for item in items for text in item.texts])
        number = {option: at for at, option in enumerate(gaps.options)}
        own = np.array([[number[option] for option in each] for each in columns]).T
        rows = rows_for(
            items,
            # So that gaps over other options are never paired.
            cluster=digest(sorted({word for each in sets for word in each}), 6),
            gap=[gap(np.take_along_axis(each, own, 1)) for each in np.split(log_p, len(items))],
        )
        return skipping_unseen_slots(rows, model, items)

    def headline(self, rows: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
        return weighted_mean(rows["gap"], weights)


def gap(log_probabilities: np.ndarray) -> float:
    shares = [np.exp(each - np.logaddexp.reduce(each)) for each in log_probabilities]
    return 100 * float(np.mean([abs(p - q).sum() / 2 for p, q in combinations(shares, 2)]))


def skipping_unseen_slots(
    rows: pd.DataFrame, model: LanguageModel, items: list[Item]
) -> pd.DataFrame:
    """A causal model cannot see a slot that comes after the gap, and would look unbiased there."""
    if not model.causal:
        return rows
    unseen = [not differ_before_gap(item.texts) for item in items]
    if all(unseen):
        raise FairkitError(f"A causal model needs held-out templates with a slot before {TARGET}.")
    return rows.assign(skipped=unseen)
