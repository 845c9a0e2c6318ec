"""A plan's missing work as jobs, one a run, for an executor to carry out."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from fairkit.errors import FairkitError
from fairkit.experiments.lookup import Wanted
from fairkit.experiments.plan import Plan
from fairkit.experiments.realising import carry_out, model_of, need_of
from fairkit.experiments.run import Run
from fairkit.experiments.tuning import shardable
from fairkit.training.team import current

if TYPE_CHECKING:
    from fairkit.experiments.executors import Executor


@dataclass(frozen=True)
class Job:
    """Train one run if need be, and measure it. All that it makes goes to the store."""

    run: Run
    measurements: list[Wanted]
    fresh: bool
    built_on: bool = False  # whether a later job needs its model

    def __call__(self) -> None:
        # `fresh` is for this run alone: what it builds on is an earlier job's work.
        retrain = {self.run: None} if self.fresh else {}
        if self.built_on:
            model_of(self.run, retrain)
        if self.measurements or not self.built_on:
            carry_out(self.run, self.measurements, self.fresh, retrain)


def spread(plan: Plan, executor: Executor, fresh: bool) -> None:
    """As `plan.compute`, in waves: a job starts once those whose output it reads are done."""
    missing, untrained = plan._work(fresh)
    work: dict[Run, list[Wanted]] = {run: [] for run in untrained} | missing
    bases = {run._base for run in work}

    def reads(run: Run) -> list[Run]:
        need = need_of(run._method) if run in untrained else None
        sources = [run._base if run._base in untrained else None, need and need[0]]
        return [each for each in sources if each and each in work]

    @cache
    def wave(run: Run) -> int:
        return max((1 + wave(each) for each in reads(run)), default=0)

    faults: dict[Run, str] = {}
    for number in sorted(set(map(wave, work))):
        due = [run for run in work if wave(run) == number]
        faults |= {run: "what it builds on failed" for run in due if faults.keys() & reads(run)}
        if jobs := [
            Job(run, work[run], fresh, run in bases and run in untrained)
            for run in due
            if run not in faults
        ]:
            outcomes = zip(jobs, executor.carry_out(jobs), strict=True)
            faults |= {job.run: fault for job, fault in outcomes if fault}
    plan._forget()  # the jobs may have replaced what it had read
    if faults:
        summary = (
            f"{len(faults)} of {len(work)} jobs did not finish. What is done is stored, so repeat "
            f"the command{' without --fresh' * fresh} to compute only the rest."
        )
        raise FairkitError("\n  ".join([summary, *(f"{r}: {why}" for r, why in faults.items())]))


def train_together(plan: Plan, fresh: bool) -> None:
    """Under `accelerate launch`: every process helps to train each run. None measures yet.

    What FSDP cannot train is left for the first process to do alone.
    """
    if fresh:
        raise FairkitError("--fresh does not work under a launcher. Use an empty FAIRKIT_STORE.")
    team, (_, untrained) = current(), plan._work(False)
    team.wait()
    left: set[Run] = set()
    for run in untrained:
        if run._base in left or (team.sharded and run._method and not shardable(run._method)):
            left.add(run)
        else:
            model_of(run)
            team.wait()
