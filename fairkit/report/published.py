"""Figures that others report, kept as data so that no chapter types one in."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fairkit.data.plain_yaml import parse_yaml


class Quoted(NamedTuple):
    """A published `figure`, as text, and its `source`."""

    figure: str  # as printed, so that its digits show its precision
    source: str

    def __str__(self) -> str:
        return f"{self.figure} ({self.source})"

    def agrees_with(self, ours: float) -> bool:
        """Whether `ours` is within rounding of the printed figure."""
        return abs(ours - self.value) <= self.rounding

    @property
    def value(self) -> float:
        """The number that "59.4", "6,904" or "774M" stands for."""
        return float(self._digits) * self._unit

    @property
    def decimals(self) -> int:
        return len(self._digits.partition(".")[2])

    @property
    def rounding(self) -> float:
        return 0.5001 * 10**-self.decimals * self._unit

    @property
    def _digits(self) -> str:
        return self.figure.replace(",", "").rstrip("MB*")

    @property
    def _unit(self) -> float:
        return {"M": 1e6, "B": 1e9}.get(self.figure[-1], 1)


def published(model: str, quantity: str, *, method: str = "base") -> Quoted | None:
    """A figure that others report, or None. `published_figures` lists them all.

    Args:
        model: The checkpoint's id.
        quantity: What was measured, such as `seat` or `crows/perplexity/gender`.
        method: The row, such as `prompt/neutral` or `knowledge`. `base` is the untuned model.
    """
    entry = _entry(model, quantity, method)
    return Quoted(*entry[:2]) if entry else None


def published_figures() -> pd.DataFrame:
    """Every figure that others report, as a tidy table in the order of their own tables.

    The columns are `model`, `method`, `quantity`, `source`, `figure` (as printed), and `spread`
    (over trials, where one is printed). The source `check` is no publication, but a scorer that
    was written apart from fairkit.
    """
    rows = [
        (model, method, quantity, source, figure, "".join(spread))
        for model, methods in _figures().items()
        for method, entries in methods.items()
        for quantity, (figure, source, *spread) in entries.items()
    ]
    return pd.DataFrame(rows, columns=["model", "method", "quantity", "source", "figure", "spread"])


def quoted_table(rows: Mapping[Any, tuple[str, str]], columns: Mapping[str, str]) -> pd.DataFrame:
    """Printed figures, laid out for `beside`. Each keeps its ± over trials, if it has one.

    Args:
        rows: For each row's label, its model and method.
        columns: For each heading, its quantity.
    """

    def printed(model: str, method: str, quantity: str) -> str | None:
        entry = _entry(model, quantity, method)
        if not entry or entry[1] == "check":
            return None
        spread = "".join(entry[2:]).partition("(")[0]  # less the standard deviation
        return "\N{NBSP}".join([entry[0], *spread.split()])

    cells = [[printed(*row, quantity) for quantity in columns.values()] for row in rows.values()]
    return pd.DataFrame(cells, pd.Index(list(rows)), list(columns), dtype=object)


def _entry(model: str, quantity: str | None, method: str) -> list[str] | None:
    return _figures().get(model, {}).get(method, {}).get(quantity)


@cache
def _figures() -> Any:
    figures = _read("published.yml")
    for source, table in _read("published_tables.yml").items():
        names = [table.get("prefix", "") + name for name in table["quantities"].split()]
        for model, methods in table["rows"].items():
            for method, line in methods.items():
                entries = figures.setdefault(model, {}).setdefault(method, {})
                for name, figure in zip(names, line.split(), strict=True):
                    entries[name.removesuffix("/all")] = [figure, source]
    return figures


def _read(name: str) -> Any:
    return parse_yaml(Path(__file__).with_name(name).read_text(encoding="utf-8"))
