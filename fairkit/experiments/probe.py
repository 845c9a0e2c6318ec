"""A probe: a table that shows what a model does, where a measurement would score it."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

from fairkit.experiments.measurement import provenance
from fairkit.experiments.store import Artifact
from fairkit.files import digest
from fairkit.probes import PROBES
from fairkit.registry import built

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class Probe:
    """`Probe("top-words", texts=["She is a ___."])`. In a plan, `plan[run, probe]` is its table."""

    def __init__(self, kind: str, **parameters: Any) -> None:
        self._kind = kind
        self._look = built("probe", kind, PROBES, parameters)
        self._description = {
            "probe": kind,
            "version": self._look.version,
            "parameters": self._look.resolved(),
        }
        self._key = digest(self._description)

    def _require_data(self) -> None:
        self._look.require_data()

    def _lacks_mirror(self) -> bool:
        return self._look.lacks_mirror()

    def _trains(self) -> bool:
        return self._look.trains

    def _seconds(self) -> tuple[float, float]:
        return self._look.seconds()

    def _take(self, model: LanguageModel) -> Artifact:
        started = time.perf_counter()
        with model.computing("float32"):
            rows = self._look.table(model)
        for column in rows.select_dtypes(float):
            rows[column] = [float(f"{value:.6g}") for value in rows[column]]  # float32's digits
        return Artifact(rows, {"probe": self._description, **provenance(model, started)})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Probe) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"{self._kind} probe"
