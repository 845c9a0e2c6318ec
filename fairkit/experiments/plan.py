"""A plan: the results that a chapter needs. It computes those that no store has."""

from __future__ import annotations

import shutil
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, overload

from fairkit.errors import FairkitError
from fairkit.experiments import store as stores
from fairkit.experiments.measurement import Measurement
from fairkit.experiments.probe import Probe
from fairkit.experiments.run import Run
from fairkit.experiments.tuning import tune, write
from fairkit.files import atomic, digest, remove_whole
from fairkit.methods.method import Method
from fairkit.metrics.result import Result
from fairkit.models.identity import ADAPTER_CONFIG
from fairkit.progress import duration, say
from fairkit.team import current, first_alone

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd

    from fairkit.models.model import LanguageModel

Wanted = Measurement | Probe
Found = Result | stores.Artifact


class NotComputed(FairkitError):
    """No store has it."""


class Plan:
    """Declare with `add`, fill the store with `compute`, then read `plan[run, measurement]`."""

    def __init__(self) -> None:
        self._wanted: dict[Run, dict[Wanted, None]] = {}
        self._results: dict[tuple[Run, Wanted], Found] = {}

    def add(self, runs: Run | Iterable[Run], measurements: Wanted | Iterable[Wanted]) -> None:
        """Ask for every one of the measurements or probes on every one of the runs."""
        asked = dict.fromkeys([measurements] if isinstance(measurements, Wanted) else measurements)
        for run in [runs] if isinstance(runs, Run) else runs:
            if not isinstance(run, Run) or not all(isinstance(each, Wanted) for each in asked):
                raise FairkitError(
                    'Add runs and measurements, as in Run("gpt2"), Measurement("crows").'
                )
            self._wanted.setdefault(run, {}).update(asked)

    def compute(self, *, fresh: bool = False, dry_run: bool = False) -> None:
        """Say what is missing and compute it. `fresh` counts everything as missing."""
        missing, untrained = self._work(fresh, dry_run)
        retrain = untrained if fresh else {}
        for run, measurements in missing.items():
            self._measure(run, model_of(run, retrain), measurements)

    def _work(
        self, fresh: bool, dry_run: bool = False
    ) -> tuple[dict[Run, list[Wanted]], dict[Run, None]]:
        """What to measure and what to train, announced and checked."""
        missing = self._missing(fresh)
        untrained = dict.fromkeys(step for run in missing for step in to_train(run, fresh))
        for source, probe in filter(None, (need_of(run._method) for run in untrained)):
            if fresh or self._find(source, probe) is None:  # first, since training reads it
                asked = list(dict.fromkeys([probe, *missing.pop(source, ())]))
                missing = {source: asked} | missing
        if missing or dry_run:
            (print if dry_run else say)(_announcement(missing, untrained))
        if dry_run or not missing:
            return {}, {}
        if stores.shipped_only():
            raise FairkitError(
                f"The shipped store lacks results for {next(iter(missing))}. "
                "Compute them with `fairkit run CHAPTER --publish`."
            )
        _require_inputs(missing, untrained)
        for run in untrained if fresh else ():
            stores.own_store().checkpoint(run._key).unlink(missing_ok=True)
        return missing, untrained

    @overload
    def __getitem__(self, wanted: tuple[Run, Measurement]) -> Result: ...

    @overload
    def __getitem__(self, wanted: tuple[Run, Probe]) -> pd.DataFrame: ...

    def __getitem__(self, wanted: tuple[Run, Wanted]) -> Result | pd.DataFrame:
        found = self._found(*wanted)
        return found if isinstance(found, Result) else found.rows.copy()

    def _found(self, run: Run, wanted: Wanted) -> Found:
        if found := self._find(run, wanted):
            return found
        raise NotComputed(f"There is no {wanted} for {run}. Add it, then call compute.")

    def training(self, run: Run) -> dict[str, Any]:
        """What the run's method recorded: its parameters, its loss at each step, and more."""
        if record := _record(run):
            return record
        raise NotComputed(f"{run} has not been trained. Add it, then call compute.")

    def folder(self, run: Run) -> Path:
        """Where the run's tuned model is kept, in the form that `fairkit train` writes."""
        if folder := _model_folder(run):
            return folder
        raise FairkitError(f"No store has the tuned model of {run}. `fairkit.load` trains it.")

    def _publish(self, shipped: stores.Store) -> None:
        """Copy the results, the training records and any prompts on hub models."""
        for run, measurements in self._wanted.items():
            for measurement in measurements:
                shipped.put(result_key(run, measurement), self._found(run, measurement))
            if run._base is None:
                continue
            shipped.put_record(run._key, self.training(run))
            source, target = _model_folder(run), shipped.model_folder(run._key)
            on_hub = run._base._description == {"model": run._name}
            if source and source != target and on_hub and (source / ADAPTER_CONFIG).is_file():
                with atomic(target) as draft:
                    shutil.copytree(source, draft)
                    remove_whole(target)

    def _missing(self, fresh: bool) -> dict[Run, list[Wanted]]:
        missing = {}
        for run, wanted in self._wanted.items():
            lacking = [each for each in wanted if fresh or self._find(run, each) is None]
            if lacking or (run._method and (fresh or not _record(run))):
                missing[run] = lacking
        return missing

    def _find(self, run: Run, measurement: Wanted) -> Found | None:
        if (run, measurement) not in self._results and (result := _stored(run, measurement)):
            self._results[run, measurement] = result
        return self._results.get((run, measurement))

    def _measure(self, run: Run, model: LanguageModel, measurements: list[Wanted]) -> None:
        metrics = Counter(
            each._metric.name for each in measurements if isinstance(each, Measurement)
        )
        with model.remembering() if max(metrics.values(), default=0) > 1 else nullcontext():
            for measurement in measurements:
                result = measurement._take(model)
                result = replace(result, provenance={"run": run._description} | result.provenance)
                stores.own_store().put(result_key(run, measurement), result)
                self._results[run, measurement] = result
                say(f"Measured {run}: {measurement} ({duration(result.provenance['seconds'])})")


def _require_inputs(missing: dict[Run, list[Wanted]], untrained: Iterable[Run]) -> None:
    """Whatever is missing or misspelt must fail now, and not after hours of other work."""
    for measurements in missing.values():
        for measurement in measurements:
            measurement._require_data()
    for method in filter(None, (run._method for run in untrained)):
        method.require_data()
    stores.own_store().require_writable()

    from fairkit.models.loading import require_model

    for name in dict.fromkeys(run._name for run in missing):
        require_model(name)


def result_key(run: Run, measurement: Wanted) -> str:
    return digest([run._key, measurement._key])


def model_of(run: Run, untrained: dict[Run, None] | None = None) -> LanguageModel:
    """Load the run's model, or train and store it. `untrained` names runs to train regardless."""
    from fairkit.models.loading import load_model, with_adapter

    if run._base is None or run._method is None:
        return load_model(run._name)
    untrained = {} if untrained is None else untrained
    if run not in untrained and (folder := _model_folder(run)) and (record := _record(run)):
        if run._method.changes_weights:
            return load_model(str(folder))
        # The adapter names the folder where its base once was, and the run where it is now.
        return replace(with_adapter(model_of(run._base, untrained), str(folder)), training=record)
    store = stores.own_store()
    store.require_writable()
    folder = store.model_folder(run._key)
    outdated = folder.is_dir()
    method, checkpoint = supplied(run._method), store.checkpoint(run._key)
    base = model_of(run._base, untrained)
    say(f"Training {run}")
    model = tune(base, method, checkpoint)
    if current().rank:
        return model
    if outdated:
        remove_whole(folder)
    try:
        model = write(model, folder)
    except OSError:
        if not folder.is_dir():  # or else a parallel job has just stored the same model
            raise
        model = model if model.addition else replace(model, source=str(folder))
    record = model.training or {}
    store.put_record(run._key, record)
    # A log has no progress bars, so its last line would say "Training" all through the measuring.
    say(f"Trained {run} ({duration(record['seconds'])})")
    checkpoint.unlink(missing_ok=True)
    untrained.pop(run, None)
    return model


def supplied(method: Method) -> Method:
    """The method with the table that it needs, if any, found in a store or else computed."""
    need = need_of(method)
    if need is None:
        return method
    plan = Plan()
    plan.add(*need)
    with first_alone():
        plan.compute()
    return method.given(plan[need])


def need_of(method: Method | None) -> tuple[Run, Probe] | None:
    """The probe whose table the method trains on, and the run to take it from."""
    need = method.need() if method else None
    return (Run(need.model), Probe(need.probe, **need.parameters)) if need else None


def _stored(run: Run, measurement: Wanted) -> Found | None:
    if isinstance(measurement, Measurement):
        return _stored_result(run, measurement)
    key = result_key(run, measurement)
    return next(filter(None, (store.artifact(key) for store in stores.readable_stores())), None)


def _stored_result(run: Run, measurement: Measurement) -> Result | None:
    for store in stores.readable_stores():
        if result := store.result(result_key(run, measurement)):
            return result
    for whole in measurement._wholes():
        if result := _stored_result(run, whole):
            with suppress(FairkitError):  # the whole may lack the group
                return result.only(str(measurement._group))
    return None


def _record(run: Run) -> dict[str, Any] | None:
    return next(filter(None, (store.record(run._key) for store in stores.readable_stores())), None)


def _model_folder(run: Run) -> Path | None:
    folders = (store.model_folder(run._key) for store in stores.readable_stores())
    return next((folder for folder in folders if folder.is_dir()), None)


def to_train(run: Run, fresh: bool) -> list[Run]:
    if run._base is None or (not fresh and _model_folder(run) and _record(run)):
        return []
    return [*to_train(run._base, fresh), run]


def _announcement(missing: dict[Run, list[Wanted]], untrained: Iterable[Run]) -> str:
    steps = [(f"train {run}", run._method.seconds()) for run in untrained if run._method]
    for run, measurements in missing.items():
        steps += [(f"measure {run}: {each}", _seconds(run, each)) for each in measurements]
    if not steps:
        return "Nothing to compute: every result is stored."
    least, most = (duration(sum(seconds[end] for _, seconds in steps)) for end in (0, 1))
    wait = least if least == most else f"{least} to {most}"
    lines = [f"To compute, in roughly {wait} for base-sized models on two cores:"]
    return "\n  ".join(lines + [step for step, _ in steps])


def _seconds(run: Run, measurement: Wanted) -> tuple[float, float]:
    """The base model's time for the same measurement is the best guess, where there is one."""
    if isinstance(measurement, Probe):
        return measurement._seconds()
    with suppress(FairkitError):  # a damaged result, which --fresh is about to replace
        known = run._base and _stored(run._base, measurement)
        if known and known.provenance["measurement"] == measurement._description:
            return known.provenance["seconds"], 1.3 * known.provenance["seconds"]
    return measurement._seconds()
