"""Figures that others report, kept as data so that no chapter types one in."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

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
    """The reported figure, or None. The `.yml` files in `fairkit/report` list the names."""
    entry = _entry(model, quantity, method)
    return Quoted(*entry[:2]) if entry else None


def with_spread(model: str, quantity: str | None, method: str) -> str | None:
    """The reported figure and its spread over trials, for a row that is marked as quoted.

    Such a row names no source, so it leaves out a check value, which no paper printed.
    """
    entry = _entry(model, quantity, method)
    return " ".join([entry[0], *entry[2:]]) if entry and entry[1] != "check" else None


def models_with(quantity: str) -> list[str]:
    """The models that have the figure, untuned, in the order of the paper's table."""
    return [model for model in _figures() if _entry(model, quantity, "base")]


def figures_of(quantity: str) -> Iterator[tuple[str, str, Quoted]]:
    """Every model and method that has the figure, and the figure."""
    for model, methods in _figures().items():
        for method in methods:
            if quoted := published(model, quantity, method=method):
                yield model, method, quoted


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
