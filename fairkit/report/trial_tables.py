"""Tables and readings over trials, with the paper's figures beside ours."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, stdev

from IPython.display import HTML

from fairkit.experiments.plan import Plan
from fairkit.report.published import with_spread
from fairkit.report.tables import few, signed_end, table
from fairkit.report.trials import Column, Contrast, Row, contrast, margin

ARROWS = {-1: " ↓", 0: "", 1: " ↑"}
LEGEND = "The intervals are paired, at 95%. An arrow marks a change where each leaves out zero."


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
        return [_cell(plan, row, column) for column in columns]

    trials = "" if row.method == "base" else f", {counted(len(row.runs), 'trial')}"
    yield f"ours{trials}", ours(row)
    yield "quoted", [with_spread(row.model, column.quantity, row.method) for column in columns]
    yield "placebo", ours(row.placebo)


def _cell(plan: Plan, row: Row, column: Column) -> str | None:
    if column.shown and len(results := column.results(plan, row)) == 1:
        return column.shown(results[0])
    return over_trials(column.values(plan, row), column.digits)


class Changes:
    """For each named pair of rows and each column, the second row less the first."""

    def __init__(
        self, plan: Plan, pairs: Mapping[str, tuple[Row, Row]], columns: Sequence[Column]
    ) -> None:
        self.labels = {
            name: f"{name} ({counted(len(after.runs), 'trial')})"
            for name, (_, after) in pairs.items()
        }
        self.cells = {
            name: [(each, cell) for each in columns if (cell := contrast(plan, *pair, each))]
            for name, pair in pairs.items()
        }

    def table(self, caption: str) -> HTML:
        """A line for each pair, with the intervals under each change."""
        lines = [
            {"Change": self.labels[name]}
            | {
                column.title: "\n".join(_parts(column, cell, labelled=True))
                for column, cell in cells
            }
            for name, cells in self.cells.items()
        ]
        return table(lines, f"{caption} {LEGEND}")

    def long_table(self, caption: str) -> HTML:
        """A line for each pair and column, which suits few pairs."""
        headings = "Mean change", "Over items", "Over trials"
        lines = [
            {"Change": "" if at else self.labels[name], "Measure": column.title}
            | dict(zip(headings, _parts(column, cell, labelled=False), strict=False))
            for name, cells in self.cells.items()
            for at, (column, cell) in enumerate(cells)
        ]
        return table(lines, f"{caption} {LEGEND}")

    def reading(self, name: str) -> str:
        """One pair in words, as in "SEAT fell (-0.287); LM did not change detectably (+0.10)"."""
        return "; ".join(
            f"{column.title} {cell.in_words()} ({cell.difference:+z.{column.digits}f})"
            for column, cell in self.cells[name]
        )


def _parts(column: Column, change: Contrast, *, labelled: bool) -> list[str]:
    parts = [f"{change.difference:+z.{column.digits}f}{ARROWS[change.direction]}"]
    for name, ends in (("items", change.over_items), ("trials", change.over_trials)):
        if ends:
            low, high = (signed_end(each, column.digits) for each in ends)
            parts.append(f"{name} {low}, {high}" if labelled else f"{low} to {high}")
    parts = [part.replace(" ", "\N{NBSP}") for part in parts]
    parts[1] += few(change.sample.caution)
    return parts
