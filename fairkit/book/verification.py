"""Recomputing a sample of the shipped results, to see that this machine and this code give them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fairkit.book.chapters import DEFAULT_PROFILE, listed_chapters, open_chapter
from fairkit.errors import FairkitError
from fairkit.experiments.lookup import Lookup
from fairkit.experiments.measurement import Measurement
from fairkit.experiments.plan import Plan
from fairkit.experiments.realising import model_of
from fairkit.experiments.run import Run
from fairkit.files import digest, environment
from fairkit.metrics.result import Result
from fairkit.progress import duration, say

TOLERANCE = 1e-3  # of each item's numbers, absolute and relative; float32 differs by far less
NOT_COMPARED = ("residuals", "scale")  # SEAT's rounded extras, which only its interval reads


@dataclass(frozen=True)
class Recomputed:
    run: Run
    measurement: Measurement
    shipped: Result
    fresh: Result

    def differences(self) -> tuple[int, float]:
        """How many rows are beyond the tolerance, and the largest difference in any."""
        old, new = self.shipped.rows, self.fresh.rows
        if list(old["id"]) != list(new["id"]):
            return len(old), np.inf
        names = old.select_dtypes(["number", "bool"]).columns.difference(NOT_COMPARED)
        before, after = (rows[names].to_numpy(dtype=float) for rows in (old, new))
        close = np.isclose(after, before, TOLERANCE, TOLERANCE, equal_nan=True)
        return int((~close.all(axis=1)).sum()), float(np.nan_to_num(abs(after - before)).max())

    def __str__(self) -> str:
        apart, largest = self.differences()
        return (
            f"{'DIFFERS' if apart else 'agrees '}  {self.run}: {self.measurement}\n"
            f"         shipped {self.shipped.score:.4f}, recomputed {self.fresh.score:.4f}; "
            f"{apart} of {len(self.shipped.rows):,} rows differ; largest difference {largest:.1e}"
        )


def verify(sample: int, seed: int, most_seconds: float) -> Iterator[Recomputed]:
    """Each result is measured anew from its checkpoint, and nothing is stored."""
    with environment(FAIRKIT_SHIPPED_ONLY="1"):
        shipped = _shipped()
        eligible = [
            (run, measurement)
            for (run, measurement), result in shipped.items()
            if result.provenance["seconds"] <= most_seconds
            and result.precision == "float32"
            and not Lookup().to_train(run)
        ]
        if not eligible:
            raise FairkitError(
                f"No shipped result took {most_seconds:g} seconds or less. Raise --max-seconds."
            )
        chosen = sorted(eligible, key=lambda pair: digest([seed, pair[0]._key, pair[1]._key]))
        chosen = chosen[:sample]
        for _, measurement in chosen:
            measurement._require_data()
        seconds = sum(shipped[pair].provenance["seconds"] for pair in chosen)
        say(
            f"Of {len(shipped)} shipped results, {len(eligible)} are in float32, took at most "
            f"{most_seconds:g} s, and need no training. Recomputing {len(chosen)} of them, in "
            f"roughly {duration(seconds)}."
        )
        for run, measurement in chosen:
            fresh = measurement._take(model_of(run))
            yield Recomputed(run, measurement, shipped[run, measurement], fresh)


def _shipped() -> dict[tuple[Run, Measurement], Result]:
    plans = [open_chapter(name, DEFAULT_PROFILE, {}).plan() or Plan() for name in listed_chapters()]
    return {
        (run, each): plan[run, each]
        for plan in plans
        for run, wanted in plan._wanted.items()
        for each in wanted
        if isinstance(each, Measurement)
    }
