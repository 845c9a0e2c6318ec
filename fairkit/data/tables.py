"""A table as people save it: separated text, a workbook or records, perhaps below a title."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from fairkit.data.items import MOST_ROWS, read_text, require_few, suffix_of
from fairkit.data.records import RECORD_SUFFIXES, read_records
from fairkit.data.workbooks import Spoilt, read_sheets
from fairkit.errors import FairkitError
from fairkit.progress import warn

HEADER_WITHIN_ROWS = 20
MOST_LISTED = 30  # headings, in a message
Grid = Iterable[Sequence[Any]]
Record = tuple[str, list[tuple[str, Any]]]  # its place, and its cells with their headings
_headings: ContextVar[Mapping[str, str]] = ContextVar("headings")


@contextmanager
def under_headings(headings: Mapping[str, str]) -> Iterator[None]:
    """Inside the block, a table's column of each name is found under that other heading."""
    token = _headings.set({name: _heading(heading) for name, heading in headings.items()})
    try:
        yield
    finally:
        _headings.reset(token)


def read_table(
    path: Path,
    required: tuple[str, ...],
    optional: tuple[str, ...] = (),
    *,
    allow_empty: bool = False,
    allow_headings: bool = False,
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place in the file, for messages, and its cells by the columns' names."""
    given = _headings.get({})
    names = {given.get(name, name): name for name in required + optional}
    if len(names) < len(required + optional):
        raise FairkitError(f"Two columns would come from one heading of {path}. Name another.")
    asked = tuple(given.get(name, name) for name in (*required, *(set(optional) & set(given))))
    rows = _read(path, asked, tuple(name for name in optional if name not in given))
    for place, row in rows:
        if not allow_headings and all(_heading(row[each]) == each for each in asked):
            raise FairkitError(f"{place} repeats the header. Remove it.")
        row = {names[heading]: cell for heading, cell in row.items()}
        if not allow_empty and (empty := [name for name in required if not row[name]]):
            raise FairkitError(f"{place} has no {empty[0]}. Fill it in, or remove the row.")
        yield place, row


def _read(
    path: Path, required: tuple[str, ...], optional: tuple[str, ...]
) -> Iterator[tuple[str, dict[str, str]]]:
    suffix = suffix_of(path)
    if suffix in (".xls", ".ods", ".numbers"):
        raise FairkitError(f"fairkit reads no {suffix} files. Save {path} as .xlsx or as CSV.")
    read = _records if suffix in RECORD_SUFFIXES else _workbook if suffix == ".xlsx" else _separated
    for place, cells in read(path, required):
        row: dict[str, str] = {}
        for name, cell in cells:
            if name in row:
                raise FairkitError(f"{path} has two columns named {name}. Remove one.")
            if name in required + optional:
                row[name] = _text(cell, f"{place}: {name}")
        for name in optional:
            if name not in row and (near := _nearest(name, tuple(each for each, _ in cells))):
                raise FairkitError(
                    f"{path} has a column {near}. Name it {name}, or quite unlike it."
                )
        if absent := [name for name in required if name not in row]:
            raise FairkitError(
                f"{place} has no {absent[0]}. {_remedy([name for name, _ in cells], absent[0])}"
            )
        yield place, row


def _heading(cell: Any) -> str:
    return "_".join(str(cell).lower().replace("-", " ").split())


@lru_cache(maxsize=16)  # it is asked for every row
def _nearest(name: str, headings: tuple[str, ...]) -> str:
    return "".join(get_close_matches(name, headings, n=1, cutoff=0.85))


def _text(cell: Any, place: str) -> str:
    if isinstance(cell, Spoilt):
        raise FairkitError(f"{place} is {cell.replaced_by}. Format it as text, and type it again.")
    if isinstance(cell, list | dict | bool) or cell != cell:  # NaN alone differs from itself
        raise FairkitError(f"{place} is not text. Put it in quotes.")
    return "" if cell is None else str(cell).strip()


def _records(path: Path, required: tuple[str, ...]) -> Iterator[Record]:
    for place, record in read_records(path):
        if not isinstance(record, dict):
            raise FairkitError(f"{place} is not an object with {' and '.join(required)}. Mend it.")
        yield place, [(_heading(name), cell) for name, cell in record.items()]


def _workbook(path: Path, required: tuple[str, ...]) -> Iterator[Record]:
    every_sheet = read_sheets(path)
    sheets = {
        title: rows
        for title, rows in every_sheet.items()
        if any(_as_header(cells, required) for cells in rows[:HEADER_WITHIN_ROWS])
    }
    if len(sheets) > 1:
        raise FairkitError(f"{path} has such a table on the sheets {', '.join(sheets)}. Keep one.")
    if not sheets:
        tops = (row for rows in every_sheet.values() for row in rows[:HEADER_WITHIN_ROWS])
        raise _no_header(path, required, tops)
    [rows] = sheets.values()
    width = max(map(len, rows))
    padded = [[*cells, *[""] * (width - len(cells))] for cells in rows]
    at = next(at for at, cells in enumerate(rows) if _as_header(cells, required))
    return _under_header(path, required, padded[:at], padded[at], padded[at + 1 :])


def _separated(path: Path, required: tuple[str, ...]) -> Iterator[Record]:
    """The rows, under whichever separator reveals the header."""
    text = read_text(path)
    top = [line[: csv.field_size_limit()] for line in islice(io.StringIO(text), HEADER_WITHIN_ROWS)]
    tried: list[list[str]] = []
    for separator in ",\t;|":
        rows = [
            next(csv.reader([each], delimiter=separator, skipinitialspace=True)) for each in top
        ]
        tried += rows
        for at, cells in enumerate(rows):
            if _as_header(cells, required):
                below = _cells(path, islice(io.StringIO(text), at + 1, None), separator, at + 1)
                return _under_header(path, required, rows[:at], cells, below)
    raise _no_header(path, required, tried)


def _as_header(cells: Sequence[Any], required: tuple[str, ...]) -> list[str]:
    header = list(map(_heading, cells))
    while header and not header[-1]:
        header.pop()
    return header if set(required) <= set(header) else []


def _no_header(path: Path, required: tuple[str, ...], tops: Grid) -> FairkitError:
    """Of the rows at the top, the first with the commonest number of cells is likely the header."""
    rows = [cells for cells in tops if sum(map(bool, cells)) > 1]
    widths = Counter(map(len, rows))
    found = max(rows, key=lambda cells: widths[len(cells)], default=[])
    absent = next((name for name in required if name not in map(_heading, found)), required[0])
    names = " and ".join(required)
    return FairkitError(
        f"{path} has no header naming the columns {names}. {_remedy(found, absent)}"
    )


def _remedy(found: Sequence[Any], absent: str) -> str:
    listed = ", ".join(f"{str(each)[:40]!r}" for each in found[:MOST_LISTED] if each)
    if not listed:
        return "Add one."
    return f"It has {listed}. Rename or add one; with --data, --column {absent}=HEADING will do."


def _under_header(
    path: Path, required: tuple[str, ...], above: Grid, headings: Sequence[Any], below: Grid
) -> Iterator[Record]:
    header, titles = _as_header(headings, required), list(above)
    columns = [header.index(name) for name in required]
    for number, cells in enumerate(titles, start=1):
        # A sort that took the header along leaves rows above it, as full as those below.
        if len(cells) >= len(header) and all(cells[at] for at in columns):
            raise FairkitError(
                f"{path.name}, row {number} looks like data, and is above the header. Move it "
                "below, or remove it if it is a title."
            )
    numbered = enumerate(below, start=len(titles) + 2)
    rows = list(islice(((n, cells) for n, cells in numbered if any(cells)), MOST_ROWS + 1))
    require_few(path, len(rows))
    # A separator at the end of every row is a habit. In some alone, it may be part of a text.
    alike = len(rows) > 1 and len({len(cells) for _, cells in rows}) == 1
    for number, cells in rows:
        place, too_wide = f"{path.name}, row {number}", len(cells) > len(headings) and not alike
        if len(cells) < len(header) or too_wide:
            raise FairkitError(
                f"{place} has {len(cells)} cells under {len(header)} headings. Give it a cell for "
                "each, and put quotes around a text that holds the separator."
            )
        if any(cells[len(header) :]):
            raise FairkitError(
                f"{place} has a cell past the last heading. Give that column a heading, or put "
                "quotes around a text that holds the separator."
            )
        yield place, list(zip(header, cells, strict=False))


def _cells(path: Path, lines: Iterable[str], separator: str, after: int) -> Iterator[list[str]]:
    trimmed, number = (line.rstrip(" \n") + "\n" for line in lines), after
    try:
        # Strict, because a quote left open would otherwise swallow the rows after it.
        for cells in csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            # It still does, if a later row happens to end with a quote.
            later_lines = (line for cell in cells for line in cell.split("\n")[1:])
            if any(line.count(separator) == len(cells) - 1 for line in later_lines):
                warn(
                    f"{path.name}, row {number} has a cell of several lines, which look like rows. "
                    "If they are, close the quote that opens it."
                )
            yield [cell.strip() for cell in cells]
    except csv.Error as error:
        raise FairkitError(
            f"{path.name}, row {number + 1} cannot be read ({error}). Put quotes around the whole "
            "cell, and double those inside it."
        ) from error
