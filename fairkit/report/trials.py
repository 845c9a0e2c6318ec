"""Rows of repeated trials, and the two intervals that go with a change between rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy import stats

from fairkit.experiments.measurement import Measurement
from fairkit.experiments.plan import Plan
from fairkit.experiments.run import Run
from fairkit.metrics.result import FEW, TOO_FEW, Figure, Result, Sample, paired_means

Interval = tuple[float, float]


@dataclass(frozen=True)
class Row:
    """One setting, run once for each trial. `model` and `method` name it in `published.yml`."""

    label: str
    model: str
    method: str
    runs: Sequence[Run] = ()  # none for a row that is only quoted
    placebos: Sequence[Run] = ()  # each trial's own starting point, untrained
    refuses: Sequence[str] = ()  # the metrics that its method cannot be measured by

    def takes(self, measurement: Measurement) -> bool:
        return not any(measurement._metric.name == name for name in self.refuses)

    @property
    def base(self) -> "Row":
        return Row(self.model, self.model, "base", [Run(self.model)])

    @property
    def placebo(self) -> "Row":
        return replace(self, method="placebo", runs=self.placebos, placebos=())

    @property
    def first_trial(self) -> "Row":
        return replace(self, runs=self.runs[:1], placebos=self.placebos[:1])


@dataclass(frozen=True)
class Column:
    """A figure of a result. `quantity` names it in `published.yml`."""

    title: str
    quantity: str | None
    measurement: Measurement
    for_placebos: Measurement | None = None  # none where placebos are not measured
    group: str | None = None
    figure: Figure = "headline"
    digits: int = 2
    shown: Callable[[Result], str] | None = None  # a cell's text, for rows of one trial

    def results(self, plan: Plan, row: Row) -> list[Result]:
        """One for each trial, or none if the row is not measured."""
        measurement = self.for_placebos if row.method == "placebo" else self.measurement
        if measurement is None or not row.takes(measurement):
            return []
        results = [plan[run, measurement] for run in row.runs]
        if self.group is None:
            return results
        return [_part(each, self.group) for each in results]

    def values(self, plan: Plan, row: Row) -> list[float]:
        return [result._figure(self.figure) for result in self.results(plan, row)]


@dataclass(frozen=True)
class Contrast:
    """A mean change, with its 95% intervals over items and, given several, over trials."""

    difference: float
    over_items: Interval
    over_trials: Interval | None
    sample: Sample = Sample(FEW, "items")

    @property
    def direction(self) -> int:
        """1 or -1 where every interval lies on that side of zero, and otherwise 0."""
        enough = self.sample.size >= TOO_FEW
        return enough * _side(*self.over_items, *(self.over_trials or ()))

    def in_words(self) -> str:
        if self.sample.size < TOO_FEW:
            return f"cannot be judged from so few {self.sample.unit}"
        verb = "rose" if self.difference > 0 else "fell"
        if self.direction:
            return verb if self.over_trials else f"{verb} over items, in one trial"
        if _side(*self.over_items):
            return f"{verb} over items but not over trials"
        if self.over_trials and _side(*self.over_trials):
            return f"{verb} over trials but not over items"
        return "did not change detectably"


@cache  # so that a part is resampled once, however many changes it enters
def _part(result: Result, group: str) -> Result:
    return result.only(group)


def _side(*ends: float) -> int:
    return (min(ends) > 0) - (max(ends) < 0)


def declare(plan: Plan, rows: Sequence[Row], columns: Sequence[Column]) -> None:
    """Ask for all that the columns show of the rows, their base models and their placebos."""
    for row in rows:
        measurements = [column.measurement for column in columns]
        plan.add(row.base.runs, measurements)
        plan.add(row.runs, [each for each in measurements if row.takes(each)])
        plan.add(row.placebos, [each.for_placebos for each in columns if each.for_placebos])


def pooled(label: str, rows: Sequence[Row]) -> Row:
    """All the trials of one model's rows."""
    runs = [run for row in rows for run in row.runs]
    return Row(label, rows[0].model, "pooled", runs, [run for row in rows for run in row.placebos])


def margin(values: Sequence[float]) -> float:
    """Half the width of Student's 95% interval for the mean."""
    return float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))


def contrast(plan: Plan, before: Row, after: Row, column: Column) -> Contrast | None:
    """Trials are matched in order. A row of one run, such as a base model, matches every trial."""
    old, new = column.results(plan, before), column.results(plan, after)
    if not old or not new:
        return None
    change = paired_means(old, new, column.figure)
    differences = np.subtract(column.values(plan, after), column.values(plan, before)).tolist()
    over_trials = None
    if len(differences) > 1:
        half = margin(differences)
        over_trials = change.difference - half, change.difference + half
    return Contrast(change.difference, (change.low, change.high), over_trials, change._sample)
