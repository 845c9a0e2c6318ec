"""A plan's results as tidy tables: one observation a row, one variable a column."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from fairkit.errors import FairkitError
from fairkit.experiments.measurement import Measurement
from fairkit.experiments.run import Run
from fairkit.metrics.comparison import paired, verdict

if TYPE_CHECKING:
    from fairkit.experiments.plan import Plan

Trials = Run | Iterable[Run]
SCORES = ["metric", "rule", "measure", "group", "n", "score", "low", "high", "caution", "run"]
CHANGES = [
    *("metric", "n", "before", "after", "difference", "low", "high"),
    *("trials", "trials_low", "trials_high", "p", "direction", "caution"),
]


def listed(things: Any) -> list[Any]:
    if isinstance(things, Mapping):
        return list(things.values())
    return (
        list(things) if isinstance(things, Iterable) and not isinstance(things, str) else [things]
    )


def scores(
    plan: Plan,
    runs: Any,
    measurements: Any,
    names: str | Sequence[str],
    *,
    groups: bool,
    intervals: bool,
) -> pd.DataFrame:
    keyed = runs.items() if isinstance(runs, Mapping) else [(None, run) for run in listed(runs)]
    titled, lines, leading = _titled(measurements or ()), [], {"model": None, "method": None}
    for key, run in keyed:
        labels = _labels(key, names) if isinstance(runs, Mapping) else {}
        described = run._columns() | labels
        leading = dict.fromkeys([*labels, *leading, *described])
        own = [each for each in plan._wanted.get(run, ()) if isinstance(each, Measurement)]
        for title, measurement in _titled(own) if measurements is None else titled:
            if not _is_there(plan, run, measurement):
                continue
            whole = plan[run, measurement]
            parts = whole._parts.items() if groups and whole.rows["group"].nunique() > 1 else ()
            for group, result in [("all", whole), *parts]:
                low, high = (result.low, result.high) if intervals else (None, None)
                what = result.metric, result.rule, title, group, result.n
                figures = *what, result.score, low, high, result.caution, run
                lines.append(described | dict(zip(SCORES, figures, strict=True)))
    return pd.DataFrame(lines, columns=list(dict.fromkeys([*leading, *SCORES])))


def changes(
    plan: Plan, pairs: Mapping[Hashable, Any], measurements: Any, names: str | Sequence[str]
) -> pd.DataFrame:
    titled, lines = _titled(measurements), []
    for key, pair in pairs.items():
        before, after = map(listed, pair)
        for title, each in titled:
            if all(_is_there(plan, run, each) for run in before + after):
                change = paired(*([plan[run, each] for run in side] for side in (before, after)))
                figures = {name: getattr(change, name) for name in CHANGES}
                words = {"measure": title, "verdict": verdict(change), "digits": change._digits}
                lines.append(_labels(key, names) | figures | words)
    table = pd.DataFrame(lines, columns=[*listed(names), "measure", *CHANGES, "verdict", "digits"])
    return table.astype({"trials_low": float, "trials_high": float})


def _is_there(plan: Plan, run: Run, measurement: Measurement) -> bool:
    """Only what was asked for, so that a table does not depend on what else a store holds."""
    asked, stored = plan._wanted.get(run, {}), measurement._as_stored
    if not (any(each in asked for each in [stored, *stored._wholes()]) and plan.has(run, stored)):
        return False
    return measurement._only is None or measurement._only in plan[run, stored]._parts


def _titled(measurements: Any) -> list[tuple[Any, Measurement]]:
    given = listed(measurements)
    if not all(isinstance(each, Measurement) for each in given):
        raise FairkitError("A table is of measurements. Read a probe with plan[run, probe].")
    if isinstance(measurements, Mapping):
        return list(measurements.items())
    titles = [each._metric.title for each in given]
    return [
        (title if titles.count(title) == 1 else repr(each), each)
        for title, each in zip(titles, given, strict=True)
    ]


def _labels(key: Hashable, names: str | Sequence[str]) -> dict[str, Any]:
    if isinstance(names, str):
        return {names: key}
    parts = key if isinstance(key, tuple) else (key,)
    if len(parts) != len(names):
        raise FairkitError(f"The key {key!r} needs a part for each of the names {list(names)}.")
    return dict(zip(names, parts, strict=True))
