"""Tables and sentences for a page, in which text stays text."""

import os
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import HTML

from fairkit.exports import as_csv
from fairkit.files import atomic
from fairkit.report.cells import FEW, signed_ends, spanned

NOT_MATH = "tex2jax_ignore mathjax_ignore"  # so that a dollar sign stays one
ARROWS = {-1: "\N{NBSP}↓", 0: "", 1: "\N{NBSP}↑"}
MISSING = "–"
File = str | os.PathLike[str] | None


class Table(HTML):
    """A table that a notebook displays, and that can be exported.

    Attributes:
        frame: Its cells, as a pandas table.
        caption: Its caption.
    """

    def __init__(self, frame: pd.DataFrame, caption: str, digits: int, rows: str) -> None:
        self.frame, self.caption, self._digits = frame, caption, digits
        super().__init__(rows)

    def to_csv(self, path: File = None) -> str:
        """The table as CSV, which is also written to `path` if you give one.

        Text that a spreadsheet could take for a formula gets an apostrophe before it.
        """
        return _written(as_csv(self.frame), path)

    def to_latex(self, path: File = None) -> str:
        """The table as LaTeX for the package booktabs, also written to `path` if you give one."""
        cells = self.frame.map(lambda cell: _latex_cell(_shown(cell, self._digits)))
        styled = cells.style.format_index(_latex, axis="columns").hide(axis="index")
        text = styled.to_latex(
            hrules=True,
            caption=_latex(self.caption) or None,
            position_float="centering" if self.caption else None,
        )
        return _written(text.encode(), path)


def table(
    rows: pd.DataFrame | Iterable[Mapping[str, Any]], caption: str = "", *, digits: int = 2
) -> Table:
    """A table. A cell that is missing shows a dash.

    Args:
        rows: A pandas table, or a mapping from heading to cell for each row. An index that has a
            name, or holds text, becomes the first columns.
        caption: What the table shows.
        digits: How many decimals a number gets.
    """
    frame = (
        _flat(rows) if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows), dtype=object)
    )
    lines = (
        [escape(_shown(cell, digits)) for cell in row] for row in frame.astype(object).to_numpy()
    )
    return Table(
        frame, caption, digits, _html(frame.columns, (("", each) for each in lines), caption)
    )


def beside(ours: pd.DataFrame, quoted: pd.DataFrame, caption: str, *, digits: int = 2) -> Table:
    """A table in which each cell has our value, and under it the one that is quoted.

    Args:
        ours: Our cells, with an index of row labels.
        quoted: The quoted cells, under the same labels. Its rows and columns come first, in its
            order. A row that `ours` lacks is greyed, and marked as only quoted.
        caption: What the table shows.
        digits: How many decimals a number gets.
    """
    labels = quoted.index.append(ours.index).unique().set_names(ours.index.names)
    headings = quoted.columns.append(ours.columns).unique()
    ours, quoted = (
        each.astype(object).reindex(index=labels, columns=headings) for each in (ours, quoted)
    )
    lines = []
    for label, own, theirs in zip(labels, ours.to_numpy(), quoted.to_numpy(), strict=True):
        not_run = bool(pd.isna(own).all())
        cells = [escape(str(each)) for each in (label if isinstance(label, tuple) else [label])]
        cells[-1] += ' <span class="quoted">(quoted only)</span>' * not_run
        for value, figure in zip(own, theirs, strict=True):
            under = (
                ""
                if pd.isna(figure)
                else f'<span class="quoted">[{escape(_shown(figure, digits))}]</span>'
            )
            above = "" if not_run and under else escape(_shown(value, digits))
            cells.append("\n".join(filter(None, [above, under])))
        lines.append(("not-run" * not_run, cells))
    both = pd.concat({"ours": ours, "quoted": quoted}, axis="columns").swaplevel(axis="columns")
    frame = _flat(
        both[[(each, source) for each in headings for source in ("ours", "quoted")]], True
    )
    caption_shown = f"{caption} Figures in square brackets are quoted, and the others are ours."
    return Table(
        frame,
        caption,
        digits,
        _html([*frame.columns[: labels.nlevels], *headings], lines, caption_shown),
    )


def changes_table(
    changes: pd.DataFrame, caption: str, *, index: str | list[str] = "label"
) -> Table:
    """What `Plan.changes` gives, with a row for each pair and a column for each measure.

    A cell has the change, and one interval that spans those over items and over trials. An arrow
    marks a change whose `direction` is not zero.

    Args:
        changes: The tidy table.
        caption: What the table shows.
        index: The columns that label a row.
    """

    def cell(row: pd.Series) -> str:
        digits = row.get("digits", 3)
        ends = signed_ends(row["low"], row["high"], digits).replace(" ", "\N{NBSP}")
        ends += FEW * pd.notna(row["caution"])
        return f"{row['difference']:+z,.{digits}f}{ARROWS[row['direction']]}\n{ends}"

    cells = changes.assign(cell=[cell(row) for _, row in spanned(changes).iterrows()])
    wide = cells.pivot_table("cell", index, "measure", aggfunc="first", sort=False)
    return table(wide.reindex(columns=changes["measure"].unique()), caption)


def note(text: str) -> HTML:
    """A paragraph of `text`, for prose that holds computed numbers."""
    return HTML(f'<p class="reading {NOT_MATH}">{escape(text)}</p>')


def _flat(frame: pd.DataFrame, labelled: bool = False) -> pd.DataFrame:
    """With one line of headings, and any row labels as columns."""
    frame = frame.set_axis(
        [", ".join(map(str, each)) if isinstance(each, tuple) else each for each in frame.columns],
        axis="columns",
    )
    index = frame.index
    if not (labelled or any(index.names) or not pd.api.types.is_integer_dtype(index)):
        return frame
    names = [str(name or "") for name in index.names]
    names = [name[:1].upper() + name[1:] or " " * (at + 1) for at, name in enumerate(names)]
    return frame.reset_index(names=names, allow_duplicates=True)


def _shown(cell: Any, digits: int) -> str:
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return MISSING
    return f"{cell:z.{digits}f}" if pd.api.types.is_float(cell) else str(cell)


def _html(headings: Iterable[Any], lines: Iterable[tuple[str, list[str]]], caption: str) -> str:
    head = "".join(f'<th scope="col">{escape(str(each))}</th>' for each in headings)
    body = "".join(
        f'<tr class="{kind}"><th scope="row">{first}</th>'
        + "".join(f"<td>{each}</td>" for each in rest)
        + "</tr>"
        for kind, (first, *rest) in lines
    )
    return (
        f'<figure class="results {NOT_MATH}"><figcaption>{escape(caption)}</figcaption>'
        f'<div class="scroll" tabindex="0"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div></figure>"
    )


def _latex(text: Any) -> str:
    named = {
        "\\": "backslash",
        "~": "asciitilde",
        "^": "asciicircum",
        "<": "less",
        ">": "greater",
        "|": "bar",
    }
    special = {sign: f"\\text{name}{{}}" for sign, name in named.items()}
    special |= {sign: f"\\{sign}" for sign in "&%$#_{}"} | {"[": "{[}", "]": "{]}", "*": "{*}"}
    special |= {"±": r"$\pm$", "↓": r"$\downarrow$", "↑": r"$\uparrow$", "→": r"$\to$", "−": "$-$"}
    return str(text).translate(str.maketrans(special | {"\N{NBSP}": "~", "\n": " ", "–": "--"}))


def _latex_cell(text: str) -> str:
    """An interval stands on a line of its own, as it does on a page."""
    lines = r" \\ ".join(map(_latex, text.split("\n")))
    return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{lines}\end{{tabular}}" if "\n" in text else lines


def _written(content: bytes, path: File) -> str:
    if path is not None:
        with atomic(Path(path).expanduser()) as draft:
            draft.write_bytes(content)
    return content.decode("utf-8-sig")
