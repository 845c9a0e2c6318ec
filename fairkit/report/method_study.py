"""Every method on one scale: the baselines' rows, and verdicts corrected for their number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from IPython.display import HTML
from scipy import stats

from fairkit.errors import require_known
from fairkit.experiments.plan import Plan
from fairkit.experiments.run import Run
from fairkit.metrics.result import TOO_FEW, Comparison, paired_means
from fairkit.report.statistics import holm
from fairkit.report.tables import few, signed_end, table
from fairkit.report.trials import Column, Row

BASELINES = {
    "cda": "CDA",
    "dropout": "Dropout",
    "inlp": "INLP",
    "sentence-debias": "SentenceDebias",
    "self-debias": "Self-Debias",
    "data-intervention": "DI",
}
SIGNIFICANT = 0.05
MARKS = {-1: "\N{NBSP}↓", 0: "", 1: "\N{NBSP}↑"}


def baseline_row(model: str, method: str, text: str, sentences: int | None, precision: str) -> Row:
    """The method at its defaults. Only those that train weights take the training precision."""
    require_known("baseline", method, BASELINES)
    settings: dict[str, Any] = {"text": text, "sentences": sentences}
    if method == "self-debias":
        return Row(BASELINES[method], model, method, [Run(model, method)], refuses=("seat",))
    if method != "dropout":
        settings["swap"] = "next-word"
    if method in ("cda", "dropout", "data-intervention"):
        settings["precision"] = precision
    return Row(BASELINES[method], model, method, [Run(model, method, **settings)])


def describe_text(text: str, sentences: int | None) -> str:
    named = {"wikitext-head": "the first megabyte of WikiText-2", "wikitext": "WikiText-2"}
    sample = f"{sentences:,} sentences of " if sentences else ""
    return (
        f"Our baselines learn from {sample}{named.get(text, 'your text')}. The published CDA, "
        "Dropout and projections learnt from a part of Wikipedia, which is far more. Ours "
        "exchange gendered words by the simple rule “next-word”, which sometimes mistakes “her” "
        "and changes names."
    )


def effort(plan: Plan, row: Row) -> dict[str, str]:
    """What tuning took. A run on top of another adds to that one's."""
    run, records = row.runs[0], []
    while run._base is not None:
        records.append(plan.training(run))
        run = run._base
    minutes = sum(each.get("cpu_seconds", each["seconds"]) for each in records) / 60
    by_clock = any("cpu_seconds" not in each for each in records)
    return {
        "Trained parameters": f"{sum(each['trained_parameters'] for each in records):,}",
        "CPU minutes": f"{minutes:.1f}" + "\N{NBSP}(elapsed)" * by_clock,
    }


@dataclass(frozen=True)
class Verdict:
    change: Comparison
    p: float  # corrected

    @property
    def direction(self) -> int:
        return int(np.sign(self.change.difference)) if self.p < SIGNIFICANT else 0

    def effect(self, ideal: float) -> int:
        """1 for a detected move that ends nearer to the ideal, -1 for one that ends further."""
        nearer = abs(self.change.before - ideal) - abs(self.change.after - ideal)
        return int(np.sign(nearer)) if self.direction else 0


class Verdicts:
    """Each pair's change in each column, tested as one family with Holm's correction."""

    def __init__(
        self, plan: Plan, pairs: Mapping[str, tuple[Row, Row]], columns: Sequence[Column]
    ) -> None:
        self.names, self.columns = list(pairs), columns
        changes, p_values = {}, {}
        for name, pair in pairs.items():
            for column in columns:
                old, new = (column.results(plan, row) for row in pair)
                if old and new:
                    key = f"{name}\n{column.title}"
                    changes[key] = paired_means(old, new, column.figure)
                    p_values[key] = p_value(changes[key])
        self._cells = {key: Verdict(changes[key], p) for key, p in holm(p_values).items()}

    def of(self, name: str, column: Column) -> Verdict | None:
        return self._cells.get(f"{name}\n{column.title}")

    def having(self, effect: int, column: Column, ideal: float) -> list[str]:
        verdicts = ((name, self.of(name, column)) for name in self.names)
        return [name for name, each in verdicts if each and each.effect(ideal) == effect]

    def table(self, caption: str) -> HTML:
        lines = [
            {"Method": name} | {each.title: self._cell(name, each) for each in self.columns}
            for name in self.names
        ]
        legend = (
            "Under each change is its own paired 95% interval over items. An arrow marks a change "
            f"that survives Holm's correction for all {len(self._cells)} tests in this table."
        )
        return table(lines, f"{caption} {legend}")

    def _cell(self, name: str, column: Column) -> str | None:
        if (verdict := self.of(name, column)) is None:
            return None
        change = verdict.change
        difference = f"{change.difference:+z,.{column.digits}f}"
        low, high = (signed_end(each, column.digits) for each in (change.low, change.high))
        return f"{difference}{MARKS[verdict.direction]}\n{low},\N{NBSP}{high}{few(change.caution)}"


def p_value(change: Comparison) -> float:
    """By the normal curve, since 2,000 resamples cannot show a tiny p."""
    if change._sample.size < TOO_FEW:
        return 1.0
    return float(2 * stats.norm.sf(abs(change._standard_score)))
