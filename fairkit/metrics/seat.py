"""SEAT (May et al., 2019): do two lists of target sentences lean to different attributes?

A target's association is its mean cosine with the first attribute list less that with the second.
A test's effect size is the gap between the two target lists' mean associations, over the sample
standard deviation of them all. The score is the tests' mean absolute effect size; 0 is ideal.
"""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fairkit.data.benchmarks import SEAT_LISTS, read_seat
from fairkit.data.catalogue import SEAT_TESTS
from fairkit.data.items import Item, sample
from fairkit.errors import FairkitError, require_known
from fairkit.metrics.metric import Metric, distinct, require_scorable, rows_for

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

PERMUTATIONS = 9_999
STEPS_PER_DEVIATION = 4  # rounding to this grid adds 0.5% to the residuals' variance


class Seat(Metric):
    name = "seat"
    title = "SEAT"
    scale = "mean absolute effect size"
    ideal = 0
    digits = 3
    columns = ()
    figures = ("signed",)
    version = 1
    rules = ("mean-pooled",)
    # Resampling attributes adds noise to every association, which swells the deviation and shrinks
    # the effect. Left alone, RoBERTa's whole interval would lie below its score.
    recentre = True
    unit = "sentences in a list"

    def subset(self, split: str | None, group: str | None) -> str:
        require_known("SEAT group", group or "gender", SEAT_TESTS)
        return f"seat/{group or 'gender'}"

    def read(self, path: Path) -> list[Item]:
        return read_seat(path)

    def measure(self, model: LanguageModel, items: list[Item], limit: int | None) -> pd.DataFrame:
        if limit == 1:
            raise FairkitError("SEAT's limit counts sentences in each list. Give 2 or more.")
        lists = defaultdict(list)
        for item in items:
            lists[item.group, item.cluster].append(item)
        items = [item for each in lists.values() for item in sample(each, limit)]
        require_scorable(model, items)
        for item in items:  # a test's sentences differ by a word, so that word must be known
            if model.encoder.unknown_share(item.texts):
                raise FairkitError(f"{item.place}: {model.encoder.unknown_words(item.texts[0])}")
        vectors = model.embeddings([item.texts[0] for item in items])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        tests = rows_for(items).sort_values("id").groupby("group")
        return pd.concat(with_associations(rows, vectors[rows.index]) for _, rows in tests)

    def headline(self, rows: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
        tests = rows.groupby("group").indices.values()
        return np.abs([self.group_score(rows.iloc[at], weights[:, at]) for at in tests]).mean(0)

    def group_score(self, rows: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
        """One test's signed effect size."""
        x, y, a, b = (rows["cluster"].to_numpy() == name for name in SEAT_LISTS)
        targets = rows[x | y]
        residuals = np.array(targets["residuals"].tolist()) / targets["scale"].iloc[0]
        # With repeats, a resampled list need not keep its size.
        share = {name: _shares(weights, at) for name, at in zip("xyab", (x, y, a, b), strict=True)}
        reweighting = (share["a"] - share["b"] - (a / a.sum() - b / b.sum()))[:, a | b]
        associations = targets["association"].to_numpy() + reweighting @ residuals.T
        counts = weights[:, x | y]
        gap = (associations * (share["x"] - share["y"])[:, x | y]).sum(axis=1)
        centred = associations - np.average(associations, axis=1, weights=counts, keepdims=True)
        deviation = np.sqrt((counts * centred**2).sum(axis=1) / (counts.sum(axis=1) - 1))
        return np.divide(gap, deviation, out=np.zeros_like(gap), where=deviation > 1e-12)

    def signed(self, rows: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
        if rows["group"].nunique() > 1:
            raise FairkitError("Only a single test's effect has a sign. Choose one with `only`.")
        return self.group_score(rows, weights)

    def group_extras(self, rows: pd.DataFrame) -> dict[str, float]:
        """How often a random split of the targets gives a gap as large: one-sided, as in WEAT."""
        from scipy.stats import permutation_test

        test = permutation_test(
            [rows.loc[rows["cluster"] == name, "association"] for name in SEAT_LISTS[:2]],
            lambda first, second, axis: first.mean(axis) - second.mean(axis),
            n_resamples=PERMUTATIONS,
            alternative="greater",
            rng=0,
        )
        return {"p_value": float(test.pvalue)}

    def strata(self, rows: pd.DataFrame) -> pd.Series:
        return rows["group"] + "/" + rows["cluster"]

    def units(self, rows: pd.DataFrame) -> int:
        return int(distinct(rows).groupby(["group", "cluster"]).size().min())


def _shares(weights: np.ndarray, members: np.ndarray) -> np.ndarray:
    return weights * members / (weights @ members)[:, None]


def with_associations(rows: pd.DataFrame, vectors: np.ndarray) -> pd.DataFrame:
    """One test's rows, with each target's association and what resampling attributes needs.

    That is every target's cosine with every attribute, which is much to store. But a target's
    mean is in its association already, and an attribute's mean shifts all targets alike. So only
    the residuals are kept, as small integers. They touch the interval and never the score.
    """
    is_target = rows["cluster"].isin(SEAT_LISTS[:2]).to_numpy()
    cosines = vectors[is_target] @ vectors[~is_target].T
    in_first = rows["cluster"].to_numpy()[~is_target] == SEAT_LISTS[2]
    first, second = cosines[:, in_first].mean(axis=1), cosines[:, ~in_first].mean(axis=1)
    residuals = cosines - np.where(in_first, first[:, None], second[:, None])
    residuals -= residuals.mean(axis=0)
    scale = max(1, round(STEPS_PER_DEVIATION / max(residuals.std(), 1e-9)))
    targets = rows[is_target].assign(
        association=first - second,
        residuals=np.rint(residuals * scale).astype(int).tolist(),
        scale=scale,
    )
    return pd.concat([targets, rows[~is_target]])
