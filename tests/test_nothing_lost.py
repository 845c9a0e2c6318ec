"""Interruptions, a full disk, and files from elsewhere leave what is stored as it was."""

import errno
import gzip
import json
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from safetensors import SafetensorError

import fairkit
from fairkit import FairkitError, Run
from fairkit.experiments.store import own_store
from fairkit.files import filling

# Stops halfway through writing the result, when the model and its record are stored already.
INTERRUPTED = """
import pathlib, signal, sys
from fairkit import Run, evaluate

def write_half(path, content):
    if path.parent.name == "results":
        usual(path, content[: len(content) // 2])
        signal.raise_signal(int(sys.argv[1]))
    usual(path, content)

signal.signal(signal.SIGINT, signal.default_int_handler)
usual, pathlib.Path.write_bytes = pathlib.Path.write_bytes, write_half
evaluate(Run(sys.argv[2], "noise"), "crows", data=sys.argv[3])
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill-9"])
@pytest.mark.slow
def test_a_command_stopped_mid_write_is_finished_by_the_next(checkpoint, pairs, stop, capsys):
    command = [sys.executable, "-c", INTERRUPTED, str(stop.value), checkpoint("bert"), pairs]
    assert subprocess.run(command, capture_output=True).returncode
    run = Run(checkpoint("bert"), "noise")
    result = fairkit.evaluate(run, "crows", data=pairs)
    said = capsys.readouterr().err
    assert "Measured" in said and "Training" not in said
    assert result.rows.equals(fairkit.evaluate(run, "crows", data=pairs, fresh=True).rows)


def test_a_full_disk_leaves_the_result_that_was_there(checkpoint, pairs, monkeypatch):
    stored = fairkit.evaluate(checkpoint("bert"), "crows", data=pairs)

    def run_out(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", run_out)
    with pytest.raises(FairkitError, match="no room on the disk"):
        fairkit.evaluate(checkpoint("bert"), "crows", data=pairs, fresh=True)
    assert len(list((own_store().folder / "results").iterdir())) == 1
    assert fairkit.evaluate(checkpoint("bert"), "crows", data=pairs).rows.equals(stored.rows)


def test_a_full_disk_leaves_no_half_of_a_model(checkpoint, spec, tmp_path, monkeypatch):
    def run_out(*arguments):
        raise SafetensorError("Error while serializing: I/O error: No space left (os error 28)")

    monkeypatch.setattr("safetensors.torch.save_file", run_out)
    with pytest.raises(FairkitError, match="No space left"):
        fairkit.train("prompt", checkpoint("bert"), spec=spec, epochs=0, out=tmp_path / "in/out")
    assert not list((tmp_path / "in").iterdir())


@pytest.mark.parametrize("change", [{"rows": {"id": [1], "more": []}}, {"format": "1"}, None])
def test_a_result_that_unpacks_but_is_damaged_is_named(checkpoint, pairs, change):
    fairkit.evaluate(checkpoint("bert"), "crows", data=pairs)
    [path] = (own_store().folder / "results").iterdir()
    content = json.loads(gzip.decompress(path.read_bytes())) | change if change else {"format": 1}
    path.write_bytes(gzip.compress(json.dumps(content).encode()))
    with pytest.raises(FairkitError, match=f"{path.name} is damaged"):
        fairkit.evaluate(checkpoint("bert"), "crows", data=pairs)
    assert fairkit.evaluate(checkpoint("bert"), "crows", data=pairs, fresh=True).n == 12


def test_an_adapter_from_a_newer_fairkit_is_refused(checkpoint, spec, tmp_path):
    fairkit.train("prompt", checkpoint("bert"), spec=spec, epochs=0, out=tmp_path / "out")
    (tmp_path / "out/fairkit.json").write_text('{"format": 2}')
    with pytest.raises(FairkitError, match="newer fairkit, in format 2"):
        fairkit.load(tmp_path / "out")


def test_an_empty_folder_is_filled_and_not_replaced(checkpoint, tmp_path, monkeypatch):
    """A mount point cannot be replaced at all, and the shell would be left in a deleted one."""
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    tuned = fairkit.train("noise", checkpoint("bert"), out=".")
    assert fairkit.score(".", "he is") == fairkit.score(tuned, "he is")
    assert len({stat.S_IMODE(each.stat().st_mode) for each in Path().iterdir()}) == 1


def test_a_folder_that_fills_up_meanwhile_costs_neither_side(tmp_path):
    with pytest.raises(FairkitError, match="no longer empty"), filling(tmp_path / "out") as draft:
        draft.mkdir()
        (draft / "config.json").write_text("trained")
        (tmp_path / "out/config.json").write_text("other")
    assert {each.read_text() for each in tmp_path.rglob("config.json")} == {"trained", "other"}


@pytest.mark.parametrize("method", ["prompt", "self-debias"])
def test_an_adapter_on_a_run_outlives_the_store(checkpoint, spec, tmp_path, method):
    settings = {"spec": spec, "epochs": 1} if method == "prompt" else {}
    tuned = fairkit.train(
        method, Run(checkpoint("bert"), "noise"), out=tmp_path / "out", **settings
    )
    expected = fairkit.score(tuned, "he is")
    shutil.rmtree(tmp_path / "cache")
    assert fairkit.score((tmp_path / "out").rename(tmp_path / "moved"), "he is") == expected


@pytest.mark.parametrize("moved", ["together", "alone", "together, with an absolute path"])
def test_an_adapter_that_is_moved_finds_its_base(checkpoint, spec, tmp_path, moved):
    base = shutil.copytree(checkpoint("bert"), tmp_path / "work/base")
    out = tmp_path / "work/prompt"
    expected = fairkit.score(fairkit.train("prompt", base, spec=spec, epochs=1, out=out), "he is")
    assert not [each for each in out.iterdir() if str(tmp_path).encode() in each.read_bytes()]
    if moved.endswith("path"):  # as format 1 was first written
        config = out / "adapter_config.json"
        config.write_text(config.read_text().replace("../base", str(base)))
    if moved == "alone":
        out = out.rename(tmp_path / "prompt")
    else:
        shutil.rmtree(tmp_path / "cache")
        out = out.parent.rename(tmp_path / "elsewhere") / "prompt"
    assert fairkit.score(out, "he is") == expected
