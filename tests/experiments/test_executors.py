"""Runs spread over processes or a cluster land in one store, as a serial run's would."""

import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from fairkit import FairkitError, Measurement, Plan, Run
from fairkit.book.chapters import open_chapter
from fairkit.experiments.executors import Processes, executor_named, take_seat
from fairkit.experiments.jobs import Job, spread
from fairkit.experiments.store import own_store

CHAPTER = """\
# %% tags=["parameters"]
seeds: list[int] = [0, 1]

# %% tags=["plan"]
from fairkit import Measurement, Plan, Run

plan = Plan()
runs = [Run({model!r}, "prompt", spec="spec.yml", epochs=3, seed=seed) for seed in seeds]
plan.add(runs, Measurement("crows", data="pairs.csv"))
"""
# Kills the second job while it runs, and keeps what was stored by then. On a fast machine the job
# could finish first, so BASH_ENV, which bash reads before a job's script, holds it up.
ON_THE_CLUSTER = """
send() { "$PYTHON" -m fairkit run trial --executor slurm --sbatch time=10; }
cat >hold <<'END'
if [ "$SLURM_ARRAY_TASK_ID" = 1 ]; then echo "$SLURM_ARRAY_JOB_ID"_1 >held; sleep 600; fi
END
BASH_ENV="$PWD/hold" send 2>first.txt &
until [ -s held ]; do
  kill -0 $!
  sleep 0.2
done
scancel --full --signal=KILL "$(cat held)"
wait $! && exit 1
cp -a "$FAIRKIT_CACHE/store" after-first
send 2>second.txt
"""


@pytest.fixture
def book(write, checkpoint, spec, pairs, tmp_path, monkeypatch):
    write("notebooks/trial.py", CHAPTER.format(model=checkpoint("bert")))
    write("_toc.yml", "")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


def assert_as_a_serial_run(monkeypatch, tmp_path):
    spread_out = open_chapter("trial", "laptop", {}).plan()
    wanted = [(run, each) for run, asked in spread_out._wanted.items() for each in asked]
    theirs = [spread_out[each].rows for each in wanted]
    monkeypatch.setenv("FAIRKIT_STORE", str(tmp_path / "serial"))
    serial = open_chapter("trial", "laptop", {}).plan()
    serial.compute()
    assert not theirs[0].equals(theirs[1])
    assert all(serial[each].rows.equals(rows) for each, rows in zip(wanted, theirs, strict=True))


@pytest.mark.slow
def test_local_processes_give_a_serial_runs_results(book, monkeypatch, tmp_path):
    spread(open_chapter("trial", "laptop", {}).plan(), Processes(2), fresh=False)
    assert_as_a_serial_run(monkeypatch, tmp_path)


@pytest.mark.skipif(not os.environ.get("TEST_SLURM"), reason="as root with Slurm, set TEST_SLURM=1")
def test_after_a_killed_slurm_job_only_its_run_is_computed(book, monkeypatch, tmp_path_factory):
    cluster = [Path(__file__).with_name("slurm.sh"), tmp_path_factory.mktemp("slurm")]
    monkeypatch.setenv("PYTHON", sys.executable)
    subprocess.run([*cluster, "bash", "-ec", ON_THE_CLUSTER], check=True, timeout=600)
    first, second = Path("first.txt").read_text(), Path("second.txt").read_text()
    assert "Sent 2 to Slurm" in first
    assert "1 of 2 jobs did not finish" in first
    assert "Sent 1 to Slurm" in second and second.count("train ") == 1 and "seed=1" in second
    [kept] = Path("after-first/results").iterdir()
    assert (own_store().folder / "results" / kept.name).stat().st_mtime == kept.stat().st_mtime
    assert_as_a_serial_run(monkeypatch, Path.cwd())


@pytest.mark.slow
def test_a_killed_process_takes_no_other_with_it():
    jobs = [partial(signal.raise_signal, signal.SIGKILL), partial(time.sleep, 0)]
    killed, other, failed = Processes(2).carry_out([*jobs, partial(int, "x")])
    assert "killed" in killed and other is None and failed.startswith("ValueError")


class InTurn:
    def __init__(self):
        self.waves = []

    def carry_out(self, jobs):
        self.waves.append([job.run for job in jobs])
        return [job() for job in reversed(jobs)]


@pytest.mark.parametrize("fresh", [False, True])
def test_a_run_waits_for_the_one_that_it_builds_on(checkpoint, spec, pairs, fresh, capsys):
    base = Run(checkpoint("bert"))
    noisy = Run(base, "noise")
    stacked = [Run(noisy, "prompt", spec=spec, epochs=1, seed=seed) for seed in (0, 1)]
    plan, executor = Plan(), InTurn()
    plan.add([*stacked, base], Measurement("crows", data=pairs))
    if fresh:
        plan.compute()
        capsys.readouterr()
    spread(plan, executor, fresh)
    assert executor.waves == [[noisy, base], stacked]
    assert capsys.readouterr().err.count("Training ") == 3
    assert not plan._missing(False)


def test_a_failure_holds_up_only_what_builds_on_it(checkpoint, spec, pairs):
    bases = [Run(checkpoint("bert"), "noise", seed=seed) for seed in (0, 1)]
    lost, kept = (Run(base, "prompt", spec=spec, epochs=0) for base in bases)
    plan = Plan()
    plan.add([lost, kept], Measurement("crows", data=pairs))

    class Failing:
        def carry_out(self, jobs):
            return ["broken" if job.run == bases[0] else job() for job in jobs]

    with pytest.raises(FairkitError, match="2 of 4 jobs did not finish"):
        spread(plan, Failing(), fresh=False)
    assert list(plan._missing(False)) == [lost]


def test_a_job_rebuilds_weights_of_which_only_the_record_is_left(checkpoint):
    noisy = Run(checkpoint("bert"), "noise")
    Job(noisy, [], fresh=False)()
    shutil.rmtree(Plan().folder(noisy))
    Job(noisy, [], fresh=False, built_on=True)()
    assert Plan().folder(noisy).is_dir()


def test_processes_take_the_gpus_in_turn(monkeypatch):
    monkeypatch.setattr("torch.cuda.device_count", lambda: 2)
    devices = []
    for seat in range(3):
        del os.environ["FAIRKIT_DEVICE"]
        take_seat(seat, 3)
        devices.append(os.environ["FAIRKIT_DEVICE"])
    assert devices == ["cuda:0", "cuda:1", "cuda:0"]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (("slrum", None, []), "Did you mean 'slurm'"),
        (("local", 0, []), "1 or more"),
        (("local", 2, ["time=1"]), "Add --executor slurm"),
        (("slurm", 2, ["time=1\nreboot"]), "NAME=VALUE"),
        (("slurm", None, []), "not on the path"),
    ],
)
def test_an_executor_that_cannot_work_is_refused(request_, message, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(FairkitError, match=message):
        executor_named(*request_)
