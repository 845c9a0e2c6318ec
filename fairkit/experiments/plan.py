"""A plan: the results that a chapter needs. It computes those that no store has."""

from __future__ import annotations

import shutil
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, overload

from fairkit.errors import FairkitError
from fairkit.experiments import store as stores
from fairkit.experiments import tidy
from fairkit.experiments.estimates import announcement, room_needed
from fairkit.experiments.lookup import Found, Lookup, Wanted, result_key
from fairkit.experiments.measurement import Measurement
from fairkit.experiments.probe import Probe
from fairkit.experiments.realising import carry_out, need_of
from fairkit.experiments.run import Run
from fairkit.files import atomic, remove_whole
from fairkit.metrics.result import Result
from fairkit.models.identity import ADAPTER_CONFIG
from fairkit.progress import say

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd

Work = tuple[dict[Run, list[Wanted]], dict[Run, None]]  # what to measure, and what to train


class NotComputed(FairkitError):
    """No store has it."""


class Plan:
    """Declare with `add`, fill the store with `compute`, then read `plan[run, measurement]`."""

    def __init__(self) -> None:
        self._wanted: dict[Run, dict[Wanted, bool]] = {}  # each with whether it is optional
        self._forget()

    def add(
        self,
        runs: Run | Iterable[Run] | Mapping[Any, Run],
        measurements: Wanted | Iterable[Wanted] | Mapping[Any, Wanted],
        *,
        optional: bool = False,
    ) -> None:
        """Ask for every one of the measurements or probes on every one of the runs.

        Args:
            runs: One run, several, or a dictionary whose values are runs.
            measurements: Measurements and probes, likewise.
            optional: Pass over whatever needs data that only a mirror has, if there is no such
                mirror. `has` then says whether there is a result.
        """
        asked = tidy.listed(measurements)
        for run in tidy.listed(runs):
            if not isinstance(run, Run) or not all(isinstance(each, Wanted) for each in asked):
                raise FairkitError(
                    'Add runs and measurements, as in Run("gpt2"), Measurement("crows").'
                )
            wanted = self._wanted.setdefault(run, {})
            wanted |= {e._as_stored: optional and wanted.get(e._as_stored, True) for e in asked}

    def compute(self, *, fresh: bool = False, dry_run: bool = False) -> None:
        """Say what is missing and compute it.

        Args:
            fresh: Count everything as missing.
            dry_run: Only say what is missing, and what time, memory and disk it will take.
        """
        missing, untrained = self._work(fresh, dry_run)
        try:
            for run, wanted in missing.items():
                carry_out(run, wanted, fresh, untrained if fresh else None)
        finally:
            if missing:
                self._forget()

    def has(self, run: Run, measurement: Wanted) -> bool:
        """Whether a store has the result of this `measurement` on this `run`."""
        return self._find(run, measurement._as_stored) is not None

    def table(
        self,
        runs: Iterable[Run] | Mapping[Any, Run] | None = None,
        measurements: Iterable[Measurement] | Mapping[Any, Measurement] | None = None,
        *,
        names: str | Sequence[str] = "label",
        groups: bool = True,
        intervals: bool = True,
    ) -> pd.DataFrame:
        """The results as a tidy table, with a row for each run, measurement and group.

        Its columns are `model`, `method`, the methods' parameters, `metric`, `rule`, `measure`,
        `group`, `n`, `score`, `low`, `high`, `caution` and `run`. The group `all` is the whole.
        What was not added to the plan, or is not computed, has no row.

        Args:
            runs: By default, all of the plan's. A dictionary's keys become columns.
            measurements: By default, all of each run's. A dictionary's keys fill `measure`.
            names: The column for the keys of `runs`, or a column for each of their parts.
            groups: Whether each group gets a row too.
            intervals: Whether to work out `low` and `high`, which takes most of the time.
        """
        runs = self._wanted.keys() if runs is None else runs
        return tidy.scores(self, runs, measurements, names, groups=groups, intervals=intervals)

    def changes(
        self,
        pairs: Mapping[Hashable, tuple[tidy.Trials, tidy.Trials]],
        measurements: Iterable[Measurement] | Mapping[Any, Measurement],
        *,
        names: str | Sequence[str] = "label",
    ) -> pd.DataFrame:
        """What `fairkit.compare` gives for each pair and measurement, as a tidy table.

        Its columns are `measure`, the attributes of a `Comparison`, `verdict`, and the `digits` to
        show after the point. A pair that lacks one of the measurements has no row for it.

        Args:
            pairs: For each label, what is before and what is after: a run, or a list of trials.
            measurements: A dictionary's keys fill `measure`.
            names: The name of the column for the labels, or a name for each of their parts.
        """
        return tidy.changes(self, pairs, measurements, names)

    @overload
    def __getitem__(self, wanted: tuple[Run, Measurement]) -> Result: ...

    @overload
    def __getitem__(self, wanted: tuple[Run, Probe]) -> pd.DataFrame: ...

    def __getitem__(self, wanted: tuple[Run, Wanted]) -> Result | pd.DataFrame:
        found = self._found(*wanted)
        return found if isinstance(found, Result) else found.rows.copy()

    def training(self, run: Run) -> dict[str, Any]:
        """What the method of a `run` recorded: its parameters, its loss at each step, and more."""
        if training := self._lookup.training(run):
            return training.record
        raise NotComputed(f"{run} has not been trained. Add it, then call compute.")

    def folder(self, run: Run) -> Path:
        """Where the tuned model of a `run` is kept, in the form that `fairkit train` writes."""
        if folder := self._lookup.model_folder(run):
            return folder
        raise FairkitError(f"No store has the tuned model of {run}. `fairkit.load` trains it.")

    def repeated_trainings(self) -> list[Run]:
        """The runs with a shipped result that comes from a repeat of their training.

        Its weights differ slightly from the first one's. Your own results are never mixed so.
        """
        return list(
            dict.fromkeys(
                run
                for run, _, found in self._stored()
                if run._method
                and found.provenance["tuned_weights"] != self.training(run)["tuned_weights"]
            )
        )

    def _forget(self) -> None:
        self._lookup = Lookup()
        self._results: dict[tuple[Run, Wanted], Found] = {}

    def _find(self, run: Run, wanted: Wanted) -> Found | None:
        if (run, wanted) in self._results:
            return self._results[run, wanted]
        if isinstance(wanted, Measurement) and wanted != wanted._as_stored:
            whole = self._find(run, wanted._as_stored)
            found: Found | None = wanted._reading(whole) if isinstance(whole, Result) else None
        else:
            found = self._lookup.found(run, wanted)
        return found and self._results.setdefault((run, wanted), found)

    def _found(self, run: Run, wanted: Wanted) -> Found:
        if found := self._find(run, wanted):
            return found
        raise NotComputed(f"There is no {wanted} for {run}. Add it, then call compute.")

    def _stored(self) -> list[tuple[Run, Wanted, Found]]:
        """Everything that was asked for, less what is optional and absent."""
        return [
            (run, each, self._found(run, each))
            for run, wanted in self._wanted.items()
            for each, optional in wanted.items()
            if not optional or self.has(run, each)
        ]

    def _work(self, fresh: bool, dry_run: bool = False) -> Work:
        """The missing work, announced and checked. What a run builds on comes before it."""
        self._forget()
        for run in self._wanted:
            run._require_unchanged()
        missing = self._missing(fresh)
        untrained: dict[Run, None] = {}
        # Another training gives other weights, so all that rests on it is then measured again.
        while more := (needed := self._to_train(missing, fresh)).keys() - untrained.keys():
            untrained = needed
            for run in self._wanted:
                if more.intersection(run._lineage()) and (wanted := self._in_reach(run)):
                    missing[run] = wanted
        untrained |= {
            step: None
            for run in missing
            for step in run._lineage()
            if untrained.keys() & step._lineage()
        }
        for source, probe in filter(None, (need_of(run._method) for run in untrained)):
            if fresh or not self.has(source, probe):
                missing[source] = list(dict.fromkeys([probe, *missing.get(source, ())]))
        missing = dict(sorted(missing.items(), key=lambda each: len(list(each[0]._lineage()))))
        if dry_run:
            print(announcement(missing, untrained))
            if missing:
                print(room_needed(missing, untrained))
        if dry_run or not missing:
            return {}, {}
        say(announcement(missing, untrained))
        if stores.shipped_only():
            raise FairkitError(
                f"The shipped store lacks results for {next(iter(missing))}. "
                "Compute them with `fairkit run CHAPTER --publish`."
            )
        _require_inputs(missing, untrained)
        for run in untrained if fresh else ():
            stores.own_store().checkpoint(run._key).unlink(missing_ok=True)
        return missing, untrained

    def _to_train(self, runs: Iterable[Run], fresh: bool) -> dict[Run, None]:
        return dict.fromkeys(step for run in runs for step in self._lookup.to_train(run, fresh))

    def _missing(self, fresh: bool) -> dict[Run, list[Wanted]]:
        missing = {}
        for run, asked in self._wanted.items():
            lacking = [each for each in self._in_reach(run) if fresh or not self.has(run, each)]
            if lacking or (not asked and run._method and (fresh or not self._lookup.training(run))):
                missing[run] = lacking
        return missing

    def _in_reach(self, run: Run) -> list[Wanted]:
        untrainable = any(each._method and each._method.lacks_mirror() for each in run._lineage())
        return [
            each
            for each, optional in self._wanted[run].items()
            if not (optional and (untrainable or each._lacks_mirror()))
        ]

    def _publish(self, shipped: stores.Store) -> None:
        """Copy the results, the training records and any prompts on hub models.

        A LoRA adapter is a hundred times larger, so it is only renewed where one ships already.
        """
        stored = self._stored()
        for run, wanted, found in stored:
            shipped.put(result_key(run, wanted), found, share_items=True)
        runs = {run for run, _, _ in stored} | {run for run, w in self._wanted.items() if not w}
        for run in {step for each in runs for step in each._lineage()}:
            if run._base is None:
                continue
            record, source = self.training(run), self._lookup.model_folder(run)
            shipped.put_record(run._key, record)
            target = shipped.model_folder(run._key)
            on_hub = run._base._description == {"model": run._name}
            ships = on_hub and (target.is_dir() or not (run._method and run._method.writes_lora))
            if source and source != target and ships and (source / ADAPTER_CONFIG).is_file():
                with atomic(target) as draft:
                    shutil.copytree(source, draft)
                    remove_whole(target)


def _require_inputs(missing: dict[Run, list[Wanted]], untrained: Collection[Run]) -> None:
    """Whatever is missing or misspelt must fail now, and not after hours of other work."""
    for measurements in missing.values():
        for measurement in measurements:
            measurement._require_data()
    for method in filter(None, (run._method for run in untrained)):
        method.require_data()
    stores.own_store().require_writable()

    from fairkit.models.loading import describe

    for name in dict.fromkeys(run._name for run in missing):
        describe(name)
