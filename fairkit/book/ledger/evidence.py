"""What a chapter offers the ledger: its variable `evidence`, under the published figures' names."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from fairkit.book.ledger.verdicts import Finding
from fairkit.report.trials import Column, Row

Name = tuple[str, str, str | None]  # model, method, quantity


class Cell(NamedTuple):
    row: Row
    column: Column


# What is no score comes as a function, since the plan may not have been computed.
Evidence = Mapping[Name, Cell | Callable[[], Finding]]


def cells(rows: Iterable[Row], columns: Sequence[Column]) -> dict[Name, Cell]:
    """Of the rows and their untuned models."""
    return {
        (each.model, each.method, column.quantity): Cell(each, column)
        for row in rows
        for each in (row.base, row)
        for column in columns
    }
