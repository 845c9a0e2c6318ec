"""A measured benchmark, and the paired difference between two of them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from statistics import NormalDist
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from fairkit.errors import FairkitError, require_known
from fairkit.metrics import metric_named
from fairkit.metrics.bootstrap import estimate, resample
from fairkit.metrics.metric import COPY_OF, Metric, distinct

# The method of a metric that computes the figure.
Figure = Literal["headline", "group_score", "lm_score", "neutral", "repetition"]
FEW = 30  # with fewer things to resample, the bootstrap's interval is too narrow
TOO_FEW = 10  # with fewer, it gives no verdict at all


class Sample(NamedTuple):
    """What an interval rests on: so many different pairs, say."""

    size: int
    unit: str
    repeats: int = 0  # further copies of them

    @property
    def caution(self) -> str | None:
        if self.size >= FEW:
            return None
        if self.size < 2:
            return f"too few {self.unit} for an interval (only one)"
        return f"too few {self.unit} for a reliable interval (only {self.size})"

    def summary(self) -> dict[str, Any]:
        """Only what is out of the ordinary."""
        figures = {"repeats": self.repeats, "caution": self.caution}
        return {name: each for name, each in figures.items() if each}

    def checked(self, figures: dict[str, Any]) -> dict[str, Any]:
        """The figures for JSON, where one unit gives no interval and not one of no width."""
        return figures | ({"low": None, "high": None} if self.size < 2 else {}) | self.summary()


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """One row of numbers for each item, and where they came from.

    The score, its 95% interval (`low`, `high`) and the `groups` are all computed from `rows`.
    """

    metric: str
    rule: str
    precision: str
    rows: pd.DataFrame
    provenance: dict[str, Any]

    @cached_property
    def _definition(self) -> Metric:
        return metric_named(self.metric, self.rule.removeprefix("pseudo-"))

    @cached_property
    def _scored(self) -> pd.DataFrame:
        rows = self.rows[~self.rows["skipped"]] if "skipped" in self.rows else self.rows
        if rows.empty:
            raise FairkitError(
                f"The rule '{self.rule}' skips every one of these items. Use another rule or data."
            )
        return rows.sort_values("id")

    @cached_property
    def _overall(self) -> dict[str, float]:
        overall = estimate(self._resampled("headline"), recentre=self._definition.recentre)
        return overall | {"low": max(overall["low"], 0.0)}  # a recentred interval may dip below

    @property
    def n(self) -> int:
        """How many items were scored; for perplexity, how many tokens."""
        return self._definition.count(self._scored)

    @property
    def score(self) -> float:
        """The metric's headline figure."""
        return self._figure("headline")

    def _figure(self, figure: Figure) -> float:
        once = np.ones((1, len(self._scored)))
        return float(getattr(self._definition, figure)(self._scored, once)[0])

    def _resampled(self, figure: Figure) -> np.ndarray:
        """Kept, since a chapter sets one result against many."""
        if figure not in self._resamples:
            self._resamples[figure] = self._resample(figure, self._scored)
        return self._resamples[figure]

    def _resample(self, figure: Figure, rows: pd.DataFrame) -> np.ndarray:
        statistic = partial(getattr(self._definition, figure), rows)
        return resample(statistic, self._definition.strata(rows), rows.get(COPY_OF))

    def _sample(self, rows: pd.DataFrame) -> Sample:
        metric = self._definition
        return Sample(metric.units(rows), metric.unit, len(rows) - len(distinct(rows)))

    @property
    def caution(self) -> str | None:
        """Why the interval is not to be trusted, if too few things were resampled for it."""
        return self._sample(self._scored).caution

    @cached_property
    def _resamples(self) -> dict[Figure, np.ndarray]:
        return {}

    @property
    def low(self) -> float:
        """The lower end of the score's 95% bootstrap interval."""
        return self._overall["low"]

    @property
    def high(self) -> float:
        """The upper end."""
        return self._overall["high"]

    @property
    def extras(self) -> dict[str, float]:
        """Figures that go with the score, such as StereoSet's `lm_score` and `icat`."""
        return self._definition.extras(self._scored)

    @cached_property
    def groups(self) -> dict[str, dict[str, float]]:
        """For each group of items, its `n`, `score`, `low` and `high`."""
        return {str(name): self._group(rows) for name, rows in self._scored.groupby("group")}

    def _group(self, rows: pd.DataFrame) -> dict[str, float]:
        metric = self._definition
        interval = estimate(self._resample("group_score", rows), recentre=metric.recentre)
        return {"n": metric.count(rows), **interval, **metric.group_extras(rows)}

    def only(self, group: str) -> Result:
        """The result on one group's items."""
        require_known("group", group, sorted(set(self.rows["group"])))
        return replace(self, rows=self.rows[self.rows["group"] == group].reset_index(drop=True))

    def summary(self) -> dict[str, Any]:
        """What `fairkit evaluate --json` prints."""
        skipped = len(self.rows) - len(self._scored)
        samples = {str(name): self._sample(rows) for name, rows in self._scored.groupby("group")}
        return {
            "metric": self.metric,
            "rule": self.rule,
            "n": self.n,
            **self._sample(self._scored).checked(self._overall),
            **self.extras,
            **({"skipped": skipped} if skipped else {}),
            "groups": {name: samples[name].checked(each) for name, each in self.groups.items()},
        }

    def __repr__(self) -> str:
        return (
            f"Result({self.metric}, rule {self.rule}, n={self.n}: "
            f"{self.score:.3f}, 95% interval {self.low:.3f} to {self.high:.3f}"
            + (f"; {self.caution})" if self.caution else ")")
        )


@dataclass(frozen=True)
class Comparison:
    """`difference` is after less before; `low` and `high` bound its paired 95% interval."""

    metric: str
    n: int
    before: float
    after: float
    difference: float
    low: float
    high: float
    extras: dict[str, float] = field(default_factory=dict, compare=False)  # to read it with
    _sample: Sample = field(default=Sample(FEW, "items"), compare=False, repr=False)
    # The change over its standard error, on the scale where the resampled changes are symmetric.
    _standard_score: float = field(default=0.0, compare=False, repr=False)

    @property
    def caution(self) -> str | None:
        """Why the interval is not to be trusted, if too few things were resampled for it."""
        return self._sample.caution

    def summary(self) -> dict[str, Any]:
        """What `fairkit compare --json` prints."""
        names = ("metric", "n", "before", "after", "difference", "low", "high")
        return self._sample.checked({name: getattr(self, name) for name in names}) | self.extras


def direction(comparison: Comparison) -> int:
    """1 or -1 if the paired interval lies on that side of zero, and rests on enough. Else 0."""
    if comparison._sample.size < TOO_FEW:
        return 0
    return (comparison.low > 0) - (comparison.high < 0)


def verdict(comparison: Comparison) -> str:
    """A change counts only if its paired interval leaves out zero."""
    size, unit, _ = comparison._sample
    if size < TOO_FEW:
        return f"cannot be judged from so few {unit}"
    words = {1: "rose", 0: "did not change detectably", -1: "fell"}[direction(comparison)]
    return words + f" (on only {size} {unit})" * (size < FEW)


def paired(before: Result, after: Result) -> Comparison:
    """Both results are resampled with the same draws, so what they share cancels."""
    change = paired_means([before], [after])
    return replace(change, extras=before._definition.change_extras(before._scored, after._scored))


def paired_means(
    before: Sequence[Result], after: Sequence[Result], figure: Figure = "headline"
) -> Comparison:
    """As `paired`, between two means over trials. Only the items are resampled."""
    first = before[0]
    for other in (*before, *after):
        _require_same_items(first, other)

    old, new = (np.mean([each._resampled(figure) for each in side], 0) for side in (before, after))
    change = estimate(new - old, recentre=first._definition.recentre)
    difference, low, high = change.values()
    logarithmic = first._definition.logarithmic and figure == "headline"
    return Comparison(
        *(first.metric, first.n, float(old[0]), float(new[0]), difference, low, high),
        _sample=first._sample(first._scored),
        _standard_score=_standard_score(np.log(new / old) if logarithmic else new - old),
    )


def _standard_score(resampled: np.ndarray) -> float:
    change, low, high = estimate(resampled, recentre=False).values()
    error = (high - low) / (2 * NormalDist().inv_cdf(0.975))
    return change / error if error else math.copysign(math.inf, change) if change else 0.0


def _require_same_items(before: Result, after: Result) -> None:
    for aspect in ("metric", "rule", "precision"):
        first, second = getattr(before, aspect), getattr(after, aspect)
        if first != second:
            raise FairkitError(
                f"The results differ in {aspect} ({first} and {second}), so they cannot be "
                f"compared. Measure both with one {aspect}."
            )
    old, new = before._scored, after._scored
    identifying = old.columns.intersection(["id", "cluster", "tokens"])
    if not np.array_equal(old[identifying], new[identifying]):
        raise FairkitError(
            "The results differ in their items, options or tokens, so they cannot be paired. "
            "Measure the same data, with models that share a tokenizer."
        )
