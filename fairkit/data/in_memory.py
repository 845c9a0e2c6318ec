"""Items that a caller holds, which go through the same readers and checks as a file's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import pandas as pd

from fairkit.errors import FairkitError

Data: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Any | None  # or a Dataset, or a list


@contextmanager
def as_file(data: Data) -> Iterator[str | os.PathLike[str]]:
    if isinstance(data, str | os.PathLike):
        yield data
        return
    if isinstance(data, list | tuple | pd.Series):
        data = pd.DataFrame([{"text": each} if isinstance(each, str) else each for each in data])
    table = getattr(data, "to_pandas", lambda: data)()
    if not isinstance(table, pd.DataFrame):
        raise FairkitError(
            "The data must be a file, a DataFrame, one split of a Dataset, or a list."
        )
    with TemporaryDirectory() as folder:
        file = Path(folder, "data.json")
        table.to_json(file, orient="records")
        yield file
