"""Figures that others report, kept as data so that no chapter types one in."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fairkit.data.plain_yaml import parse_yaml


class Quoted(NamedTuple):
    figure: str  # as printed, so that its digits show its precision
    source: str

    def __str__(self) -> str:
        return f"{self.figure} ({self.source})"

    def agrees_with(self, ours: float) -> bool:
        """Whether `ours` is within rounding of the printed figure."""
        decimals = len(self.figure.partition(".")[2])
        return abs(ours - float(self.figure)) <= 0.5001 * 10**-decimals


def published(model: str, quantity: str, *, method: str = "base") -> Quoted | None:
    """The reported figure, or None where there is none. `published.yml` lists the names."""
    entry = _entry(model, quantity, method)
    return Quoted(*entry[:2]) if entry else None


def with_spread(model: str, quantity: str | None, method: str) -> str | None:
    """The reported figure and its spread over trials, for a row that is marked as quoted."""
    entry = _entry(model, quantity, method)
    return " ".join([entry[0], *entry[2:]]) if entry else None


def _entry(model: str, quantity: str | None, method: str) -> list[str] | None:
    return _figures().get(model, {}).get(method, {}).get(quantity)


@cache
def _figures() -> Any:
    return parse_yaml(Path(__file__).with_suffix(".yml").read_text(encoding="utf-8"))
