"""Results as table cells, and tables and sentences as HTML in which text stays text."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import pandas as pd
from IPython.display import HTML

from fairkit.metrics.result import Comparison, Result

DECIMALS = {"seat": 3}
MOST_DECIMALS = 6  # anything smaller is the error of floating point
NOT_MATH = "tex2jax_ignore mathjax_ignore"  # so that a dollar sign stays one


def interval(result: Result) -> str:
    """The score and its 95% interval, as in "59.35 (56.83 to 61.67)"."""
    digits = DECIMALS.get(result.metric, 2)
    ends = f"{result.low:.{digits}f} to {result.high:.{digits}f}"
    return f"{result.score:.{digits}f} ({ends}{few(result.caution)})"


def change(comparison: Comparison) -> str:
    """The difference and its paired 95% interval, with signs."""
    digits = DECIMALS.get(comparison.metric, 2)
    low, high = (signed_end(each, digits) for each in (comparison.low, comparison.high))
    return f"{comparison.difference:+z.{digits}f} ({low} to {high}{few(comparison.caution)})"


def few(caution: str | None) -> str:
    """What follows an interval that rests on too little."""
    return "; too few items to rely on" if caution else ""


def signed_end(end: float, digits: int) -> str:
    """An end of a change's interval. Its side of zero is the verdict, so it never rounds to 0."""
    enough = (each for each in range(digits, MOST_DECIMALS + 1) if round(end, each))
    return f"{end:+z,.{next(enough, digits)}f}"


def table(rows: Iterable[Mapping[str, Any]], caption: str) -> HTML:
    """One mapping a row, from heading to cell. A cell that is missing or None shows a dash."""
    styled = (
        pd.DataFrame(list(rows), dtype=object)
        .style.format(escape="html", na_rep="–", precision=2)
        .format_index(escape="html", axis="columns")
        .hide(axis="index")
        .set_caption(escape(caption))
    )
    return HTML(f'<div class="results {NOT_MATH}">{styled.to_html(exclude_styles=True)}</div>')


def note(text: str) -> HTML:
    """A paragraph, for prose that holds computed numbers."""
    return HTML(f'<p class="reading {NOT_MATH}">{escape(text)}</p>')
