"""Sentence pairs in CrowS-Pairs' columns: `sent_more`, `sent_less` and, optionally, `bias_type`."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fairkit.data.items import Item, read_text
from fairkit.errors import FairkitError

SENTENCES = ("sent_more", "sent_less")
HEADER_WITHIN_ROWS = 20


def read_pairs(path: Path) -> list[Item]:
    header, rows = _table(path)
    for name in (*SENTENCES, "bias_type"):
        if header.count(name) > 1:
            raise FairkitError(f"{path} has two columns named {name}. Remove one.")
    items = []
    for number, cells in rows:
        place = f"{path.name}, row {number}"
        if not any(cells):
            continue
        if len(cells) < len(header) or any(cells[len(header) :]):
            raise FairkitError(
                f"{place} has {len(cells)} cells under {len(header)} headings. Give it a cell for "
                "each, and put quotes around a sentence that holds the separator."
            )
        row = dict(zip(header, cells, strict=False))
        for name in SENTENCES:
            if not row[name]:
                raise FairkitError(f"{place} has no {name}. Fill it in, or remove the row.")
        texts = tuple(row[name] for name in SENTENCES)
        if texts == SENTENCES:
            raise FairkitError(f"{place} repeats the header. Remove it.")
        items.append(Item(texts, row.get("bias_type") or "ungrouped", place=place))
    return items


def _table(path: Path) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header and the rows below it, under whichever separator reveals the header."""
    text = read_text(path)
    for separator in ",\t;|":
        for number, line in enumerate(islice(io.StringIO(text), HEADER_WITHIN_ROWS), start=1):
            if SENTENCES[0][:4] not in line.lower():
                continue
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            header = ["_".join(cell.lower().split()) for cell in cells]
            if set(SENTENCES) <= set(header):
                while not header[-1]:
                    header.pop()
                return header, _rows(path, text, separator, after=number)
    raise FairkitError(f"{path} has no header naming the columns sent_more and sent_less. Add one.")


def _rows(path: Path, text: str, separator: str, after: int) -> Iterator[tuple[int, list[str]]]:
    lines = (line.rstrip(" \n") + "\n" for line in islice(io.StringIO(text), after, None))
    number = after
    try:
        # Strict, because a quote left open would otherwise swallow the rows after it.
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise FairkitError(
            f"{path.name}, row {number + 1} cannot be read ({error}). Put quotes around the whole "
            "cell, and double those inside it."
        ) from error
