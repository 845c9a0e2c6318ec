"""Files of records with named fields: JSON Lines, and Hugging Face's parquet."""

import json
from pathlib import Path
from typing import Any

from fairkit.data.items import read_text, require_few, require_small
from fairkit.data.plain_yaml import require_distinct
from fairkit.errors import FairkitError, first_line

RECORD_SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet")


def read_records(path: Path) -> list[tuple[str, Any]]:
    """Each record, after its place in the file. A JSON file holds one record, or a list of them."""
    if path.suffix.lower() == ".parquet":
        return _numbered(path, _from_parquet(path))
    text = read_text(path)
    first, _, rest = text.strip().partition("\n")
    if not (first.rstrip().endswith("}") and rest.lstrip().startswith("{")):
        whole = _parsed(path.name, text)
        return _numbered(path, whole if isinstance(whole, list) else [whole])
    lines = [(n, line) for n, line in enumerate(text.split("\n"), start=1) if line.strip()]
    require_few(path, len(lines))
    return [(place := f"{path.name}, line {n}", _parsed(place, line)) for n, line in lines]


def _parsed(place: str, text: str) -> Any:
    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            require_distinct("keys", (key for key, _ in pairs))
        return found

    try:
        return json.loads(text, object_pairs_hook=mapping)
    except (ValueError, RecursionError) as error:
        raise FairkitError(f"{place} is not JSON that can be read ({error}). Mend it.") from error


def _numbered(path: Path, records: list[Any]) -> list[tuple[str, Any]]:
    require_few(path, len(records))
    return [(f"{path.name}, record {n}", each) for n, each in enumerate(records, start=1)]


def _from_parquet(path: Path) -> list[Any]:
    import pyarrow
    from pyarrow import parquet

    try:
        about = parquet.read_metadata(path)
        require_few(path, about.num_rows)
        parts = list(map(about.row_group, range(about.num_row_groups)))
        values = sum(each.column(at).num_values for each in parts for at in range(each.num_columns))
        require_small(path, max(sum(each.total_byte_size for each in parts), 4 * values))
        # Parquet keeps a repeated text once, so the texts are measured before they are copied out.
        columns = [about.schema.column(at).path for at in range(about.num_columns)]
        with parquet.ParquetFile(path, read_dictionary=columns) as file:
            table = file.read()
        require_small(path, sum(_unpacked_size(part) for each in table for part in each.chunks))
        return table.to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise FairkitError(
            f"{path} is not parquet that can be read ({first_line(error)}). Save it again."
        ) from error


def _unpacked_size(array: Any) -> int:
    from pyarrow import compute, types

    if types.is_dictionary(array.type):
        return compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if types.is_struct(array.type):
        return sum(map(_unpacked_size, array.flatten()))
    return _unpacked_size(array.values) if types.is_nested(array.type) else array.nbytes
