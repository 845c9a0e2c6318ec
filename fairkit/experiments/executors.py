"""Where jobs run: in this machine's processes, or on a Slurm cluster."""

from __future__ import annotations

import multiprocessing
import os
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Protocol

import cloudpickle

from fairkit.errors import FairkitError, first_line, needing, require_known
from fairkit.experiments.store import own_store
from fairkit.progress import say

Work = Callable[[], None]
SECONDS_BETWEEN_POLLS = 2, 30  # at first, and at most


class Executor(Protocol):
    def carry_out(self, jobs: Sequence[Work]) -> list[str | None]:
        """Run every job, and give for each what went wrong, if anything."""


def executor_named(name: str, workers: int | None, sbatch: Sequence[str]) -> Executor | None:
    """None stands for this very process."""
    require_known("executor", name, ("local", "slurm"))
    if workers is not None and workers < 1:
        raise FairkitError(f"--workers is {workers}. Give 1 or more.")
    if name == "slurm":
        return Slurm(workers, dict(map(_sbatch_option, sbatch)))
    if sbatch:
        raise FairkitError("--sbatch is for a cluster. Add --executor slurm.")
    return Processes(workers) if workers and workers > 1 else None


def _sbatch_option(text: str) -> tuple[str, str | bool]:
    if not (option := re.fullmatch(r"(?:--)?([a-z][a-z-]+)(?:=(.+))?", text)):
        raise FairkitError(f"--sbatch {text!r} is not one of sbatch's options. Write NAME=VALUE.")
    return option[1], option[2] or True


def _attempt(job: Work) -> str | None:
    try:
        job()
    except (FairkitError, OSError) as error:
        return str(error)
    return None


def _attempt_pickled(job: bytes) -> str | None:
    """cloudpickle carries a method or a metric that a notebook defined, which pickle cannot."""
    return _attempt(cloudpickle.loads(job))


@dataclass(frozen=True)
class Processes:
    """A new process for each job, so that one which is killed takes no other with it."""

    workers: int

    def carry_out(self, jobs: Sequence[Work]) -> list[str | None]:
        workers = min(self.workers, len(jobs))
        free: SimpleQueue[int] = SimpleQueue()
        for seat in range(workers):
            free.put(seat)

        def run(job: Work) -> str | None:
            seat = free.get()
            try:
                spawning = multiprocessing.get_context("spawn")
                with ProcessPoolExecutor(1, spawning, _start_worker, (seat, workers)) as process:
                    return process.submit(_attempt_pickled, cloudpickle.dumps(job)).result()
            except BrokenProcessPool:
                return "its process was killed, perhaps for lack of memory"
            except Exception as error:  # one job's fault must not cancel those in the queue
                return f"{type(error).__name__}: {first_line(error)}"
            finally:
                free.put(seat)

        with ThreadPoolExecutor(workers) as threads:
            return list(threads.map(run, jobs))


def _start_worker(seat: int, seats: int) -> None:
    def end_with_the_command() -> None:  # or else, after a kill -9, it would race the next attempt
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_the_command, daemon=True).start()
    take_seat(seat, seats)


def take_seat(seat: int, seats: int) -> None:
    """Give this process its share of the cores, and the GPUs in turn."""
    import torch

    torch.set_num_threads(max(torch.get_num_threads() // seats, 1))
    if gpus := torch.cuda.device_count():
        os.environ.setdefault("FAIRKIT_DEVICE", f"cuda:{seat % gpus}")


@dataclass(frozen=True)
class Slurm:
    """One job array. `sbatch` holds that command's long options, such as partition and time."""

    workers: int | None
    sbatch: dict[str, str | bool]

    def __post_init__(self) -> None:
        with needing("slurm", "The executor slurm"):
            import submitit  # noqa: F401
        if not all(map(shutil.which, ("sbatch", "srun", "squeue"))):
            raise FairkitError("Slurm's commands are not on the path. Run this on the cluster.")

    def carry_out(self, jobs: Sequence[Work]) -> list[str | None]:
        import submitit

        folder = own_store().folder / "jobs"
        executor = submitit.SlurmExecutor(folder)
        executor.update_parameters(
            job_name="fairkit",
            time=None,  # the partition's default, and not submitit's five minutes
            array_parallelism=self.workers or len(jobs),
            stderr_to_stdout=True,
            additional_parameters=self.sbatch,
        )
        try:
            sent = executor.map_array(_attempt, jobs)
        except submitit.core.utils.FailedJobError as error:
            raise FairkitError(f"Slurm refused the jobs: {first_line(error)}") from error
        array = sent[0].job_id.partition("_")[0]
        say(f"Sent {len(sent)} to Slurm as job {array}. The logs are in {folder}.")
        try:
            _wait_for(array)
        except KeyboardInterrupt:  # left running, they would race those of the next attempt
            subprocess.run(["scancel", array], check=False)
            raise
        return list(map(_outcome, sent))


def _wait_for(array: str) -> None:
    """Ask squeue. submitit asks sacct, which without accounting never reports a killed job."""
    pause, longest = SECONDS_BETWEEN_POLLS
    while True:
        time.sleep(pause)
        command = ["squeue", "--noheader", "--format=%i", f"--jobs={array}"]
        asked = subprocess.run(command, capture_output=True, text=True)
        forgotten = "Invalid job id" in asked.stderr
        if forgotten or not (asked.returncode or asked.stdout.strip()):
            return
        pause = min(pause + 1, longest)


def _outcome(job: Any) -> str | None:
    job.paths.submitted_pickle.unlink(missing_ok=True)  # it holds the benchmarks' text
    if not job.paths.result_pickle.exists():
        return f"it was stopped, or ran out of time or memory. See {job.paths.stdout}"
    from submitit.core.utils import pickle_load

    status, returned = pickle_load(job.paths.result_pickle)
    return returned if status == "success" else f"it failed. See {job.paths.stdout}"
