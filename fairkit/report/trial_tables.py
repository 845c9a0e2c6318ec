"""Tables and readings over trials, with the paper's figures beside ours."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

from IPython.display import HTML

from fairkit.experiments.plan import Plan
from fairkit.report.published import with_spread
from fairkit.report.tables import table
from fairkit.report.trials import Column, Contrast, Row, contrast, margin

ARROWS = {-1: " ↓", 0: "", 1: " ↑"}


def over_trials(values: Sequence[float], digits: int) -> str | None:
    """As Prompting Fairness prints it: the mean ± half its 95% interval (standard deviation)."""
    if len(values) < 2:
        return f"{values[0]:.{digits}f}" if values else None
    return f"{fmean(values):.{digits}f} ± {margin(values):.{digits}f} ({stdev(values):.{digits}f})"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def beside_paper(plan: Plan, rows: Sequence[Row], columns: Sequence[Column], caption: str) -> HTML:
    """For each row a line of ours, one quoted and one for its placebo, where each exists."""
    lines = []
    for row in rows:
        label = row.label
        for source, cells in _lines(plan, row, columns):
            if any(cells):
                titled = {column.title: cell for column, cell in zip(columns, cells, strict=True)}
                lines.append({"Model": label, "Source": source, **titled})
                label = ""
    return table(lines, caption)


def _lines(
    plan: Plan, row: Row, columns: Sequence[Column]
) -> Iterator[tuple[str, list[str | None]]]:
    def ours(row: Row) -> list[str | None]:
        return [over_trials(column.values(plan, row), column.digits) for column in columns]

    trials = "" if row.method == "base" else f", {counted(len(row.runs), 'trial')}"
    yield f"ours{trials}", ours(row)
    yield "quoted", [with_spread(row.model, column.quantity, row.method) for column in columns]
    yield f"placebo{trials}", ours(row.placebo)


class Changes:
    """For each named pair of rows and each column, the second row less the first."""

    def __init__(
        self, plan: Plan, pairs: Mapping[str, tuple[Row, Row]], columns: Sequence[Column]
    ) -> None:
        self.columns = columns
        self.cells = {
            name: [contrast(plan, *pair, column) for column in columns]
            for name, pair in pairs.items()
        }

    def table(self, caption: str) -> HTML:
        lines: list[dict[str, Any]] = []
        for name, cells in self.cells.items():
            shown = zip(self.columns, cells, strict=True)
            lines.append({"Change": name} | {each.title: _cell(each, cell) for each, cell in shown})
        return table(
            lines,
            f"{caption} Under each mean change are its paired 95% intervals. An arrow marks a "
            "change whose every interval leaves out zero.",
        )

    def reading(self, name: str) -> str:
        """One pair in words, as in "SEAT fell (-0.287); LM did not change detectably (+0.10)"."""
        return "; ".join(
            f"{column.title} {cell.in_words()} ({cell.difference:+.{column.digits}f})"
            for column, cell in zip(self.columns, self.cells[name], strict=True)
            if cell
        )


def _cell(column: Column, change: Contrast | None) -> str | None:
    if change is None:
        return None
    lines = [f"{change.difference:+.{column.digits}f}{ARROWS[change.direction]}"]
    for name, ends in (("items", change.over_items), ("trials", change.over_trials)):
        if ends:
            lines.append(f"{name} {ends[0]:+.{column.digits}f}, {ends[1]:+.{column.digits}f}")
    return "\n".join(line.replace(" ", "\N{NBSP}") for line in lines)
