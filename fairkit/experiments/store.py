"""Results, training records and tuned models in a folder, each addressed by its description.

    results/KEY.json.gz    one result: its rows as columns, and its provenance
    artifacts/KEY.json.gz  a probe's table, likewise
    items/NAME.json.gz     the columns that published results on the same items share
    runs/KEY.json.gz       what a method recorded while it trained
    models/KEY/            the tuned model, as `fairkit train` writes it
    checkpoints/KEY.safetensors  a run that is still training, or was interrupted
    jobs/                  the logs of jobs sent to a cluster

Every write is a rename, so parallel jobs can share a store.
"""

import gzip
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import pandas as pd

from fairkit.errors import FairkitError
from fairkit.files import FORMAT, atomic, book_folder, cache_folder, digest, require_readable
from fairkit.metrics.result import Result

# What each kind of file must hold.
KEYS = {
    "results": ("metric", "rule", "precision", "provenance", "rows"),
    "artifacts": ("provenance", "rows"),
    "items": ("rows",),
    "runs": (),
}
# These columns are the same for every model, and take over a third of a typical result's bytes.
ITEM_COLUMNS = ("id", "group", "cluster")
FORMAT_WITH_SHARED_ITEMS = 2


@dataclass(frozen=True, eq=False)
class Artifact:
    rows: pd.DataFrame
    provenance: dict[str, Any]


@dataclass(frozen=True)
class Store:
    folder: Path

    def result(self, key: str) -> Result | None:
        stored = self._read("results", key)
        if stored is None:
            return None
        return Result(**{key: stored[key] for key in KEYS["results"]})

    def put_result(self, key: str, result: Result, *, share_items: bool = False) -> None:
        rows = result.rows.astype(object).where(result.rows.notna(), None).to_dict("list")
        stored: dict[str, Any] = {
            "metric": result.metric,
            "rule": result.rule,
            "precision": result.precision,
            "provenance": result.provenance,
            "rows": rows,
        }
        if share_items:
            items = {name: rows.pop(name) for name in ITEM_COLUMNS if name in rows}
            stored |= {"format": FORMAT_WITH_SHARED_ITEMS, "items": digest(items)}
            self._write("items", stored["items"], {"rows": items})
        self._write("results", key, stored)

    def artifact(self, key: str) -> Artifact | None:
        stored = self._read("artifacts", key)
        return Artifact(stored["rows"], stored["provenance"]) if stored else None

    def put(self, key: str, found: Result | Artifact, *, share_items: bool = False) -> None:
        if isinstance(found, Result):
            self.put_result(key, found, share_items=share_items)
        else:
            stored = {"provenance": found.provenance, "rows": found.rows.to_dict("list")}
            self._write("artifacts", key, stored)

    def record(self, key: str) -> dict[str, Any] | None:
        return self._read("runs", key)

    def records(self) -> Iterator[dict[str, Any]]:
        """Every training record that can be read."""
        for path in self.folder.glob("runs/*.json.gz"):
            with suppress(FairkitError):
                yield self.record(path.name.partition(".")[0]) or {}

    def put_record(self, key: str, record: dict[str, Any]) -> None:
        self._write("runs", key, record)

    def forget_record(self, key: str) -> None:
        (self.folder / "runs" / f"{key}.json.gz").unlink(missing_ok=True)

    def require_writable(self) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=self.folder).close()
        except OSError as error:
            raise FairkitError(
                f"Results cannot be stored in {self.folder} ({error.strerror}). "
                "Set FAIRKIT_STORE to a folder that you can write to."
            ) from error

    def model_folder(self, key: str) -> Path:
        return self.folder / "models" / key

    def checkpoint(self, key: str) -> Path:
        return self.folder / "checkpoints" / f"{key}.safetensors"

    def _read(self, kind: str, key: str) -> dict[str, Any] | None:
        path = self.folder / kind / f"{key}.json.gz"
        if not path.is_file():
            return None
        try:
            stored = dict(json.loads(gzip.decompress(path.read_bytes())))
            require_readable(stored, str(path), newest=FORMAT_WITH_SHARED_ITEMS)
            parts = {key: stored[key] for key in KEYS[kind]}
            if "rows" in parts:
                stored["rows"] = pd.DataFrame(self._items_of(stored, path) | parts["rows"])
        except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, KeyError, TypeError) as error:
            raise FairkitError(
                f"{path} is damaged. Delete it to compute it again, or pass --fresh to compute "
                "all that this command needs."
            ) from error
        return stored

    def _items_of(self, stored: dict[str, Any], path: Path) -> dict[str, Any]:
        if "items" not in stored:
            return {}
        if not (items := self._read("items", stored["items"])):
            raise FairkitError(
                f"{path} needs the file items/{stored['items']}.json.gz in {self.folder}. Copy it "
                "from the store that the result came from, or delete the result."
            )
        return dict(items["rows"])

    def _write(self, kind: str, key: str, content: dict[str, Any]) -> None:
        text = json.dumps({"format": FORMAT} | content, separators=(",", ":"), allow_nan=False)
        with atomic(self.folder / kind / f"{key}.json.gz") as draft:
            draft.write_bytes(gzip.compress(text.encode(), mtime=0))


def own_store() -> Store:
    folder = os.environ.get("FAIRKIT_STORE")
    return Store(Path(folder).expanduser().resolve() if folder else cache_folder() / "store")


def shipped_store() -> Store:
    return Store(book_folder() / "book" / "results")


def shipped_only() -> bool:
    """Set while the default book is built, so that it shows what ships and nothing else."""
    return bool(os.environ.get("FAIRKIT_SHIPPED_ONLY"))


def readable_stores() -> list[Store]:
    return [shipped_store()] if shipped_only() else [own_store(), shipped_store()]
