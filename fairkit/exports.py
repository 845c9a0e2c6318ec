"""Tables for spreadsheets, in which text stays text."""

import csv
import re
from typing import Any

import pandas as pd

from fairkit.data.items import item_ids
from fairkit.experiments.measurement import Measurement
from fairkit.metrics.result import Result

# Where a cell may start: in many countries, spreadsheets split a line at semicolons.
FORMULA_START = re.compile(r'(^|[;\t\r\n])(?=[\s"]*[-=+@－＝＋＠])')


def as_csv(table: pd.DataFrame) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    inert = table.astype(object).map(_inert).rename(columns=_inert)
    return inert.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig")


def _inert(cell: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe precedes it."""
    if cell is None or pd.api.types.is_number(cell):
        return cell
    return FORMULA_START.sub(r"\1'", str(cell))


def item_scores(measurement: Measurement, result: Result) -> pd.DataFrame:
    """Each item's numbers. A user's own items get their row and text too, in the file's order."""
    rows = result.rows.drop(
        columns=["residuals", "scale"], errors="ignore"
    )  # SEAT's, for intervals
    if measurement._subset is not None:
        return rows
    metric = measurement._metric
    items = metric.scored_parts(measurement._items)
    names = [name for name in metric.columns if name not in rows]
    own = []
    for name, item in zip(item_ids(items), items, strict=True):
        headings = (
            names
            if len(names) >= len(item.texts)
            else [f"text_{n + 1}" for n in range(len(item.texts))]
        )
        number = re.search(r"(?:row|line|record|example) (\d+)$", item.place)
        texts = dict(zip(headings, item.texts, strict=False))
        own.append({"row": int(number[1]) if number else None, **texts, "id": name})
    return pd.DataFrame(own).merge(rows, on="id")
