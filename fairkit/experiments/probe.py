"""A probe: a table that shows what a model does, where a measurement would score it."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

from fairkit.errors import require_known
from fairkit.experiments.measurement import provenance
from fairkit.experiments.store import Artifact
from fairkit.files import digest
from fairkit.probes import PROBES
from fairkit.registry import built

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class Probe:
    """A table that shows what a model does, as in `Probe("top-words", texts=["She is a ___."])`.

    Add it to a plan like a measurement, and `plan[run, probe]` is a pandas table.

    Args:
        kind: Which probe. The manual's page on extending lists them.
        **parameters: That probe's own.
    """

    def __init__(self, kind: str, **parameters: Any) -> None:
        self._kind = kind
        require_known("probe", kind, PROBES)
        self._inspection = built(kind, PROBES[kind], parameters)
        self._description = {
            "probe": kind,
            "version": self._inspection.version,
            "parameters": self._inspection.resolved(),
        }
        self._key = digest(self._description)

    @property
    def _as_stored(self) -> Probe:
        return self

    def _require_data(self) -> None:
        self._inspection.require_data()

    def _lacks_mirror(self) -> bool:
        return self._inspection.lacks_mirror()

    def _trains(self) -> bool:
        return self._inspection.trains

    def _take(self, model: LanguageModel) -> Artifact:
        started = time.perf_counter()
        with model.computing("float32"):
            rows = self._inspection.table(model)
        for column in rows.select_dtypes(float):
            rows[column] = [float(f"{value:.6g}") for value in rows[column]]  # float32's digits
        seconds = time.perf_counter() - started
        return Artifact(rows, {"probe": self._description, **provenance(model, seconds=seconds)})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Probe) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"{self._kind} probe"
