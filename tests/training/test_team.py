"""Two processes under `accelerate launch`, with the shipped configurations, against one."""

import os
import pickle
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import fairkit
from fairkit import Plan, Run
from fairkit.book.chapters import open_chapter
from fairkit.data import edges
from fairkit.experiments import jobs
from fairkit.training.team import Team

CONFIGURATIONS = Path(__file__).parents[2] / "profiles" / "accelerate"
# Batches of 4 from 9 sentences: the last leaves one process with nothing to do.
CDA = {"epochs": 2, "batch_size": 4, "sentences": 9, "learning_rate": 1e-3}
CHAPTER = """\
# %% tags=["plan"]
from fairkit import Measurement, Plan, Run

tuned = Run({masked!r}, "cda", text="corpus.txt", **{cda!r})
runs = [tuned, Run(tuned, "prompt", spec="spec.yml", epochs=4, batch_size=2)]
plan = Plan()
plan.add(runs, Measurement("crows", data="pairs.csv"))
"""
WITH_A_SMALL_WORDNET = """
import pickle
from fairkit import cli
from fairkit.data import edges

edges.load_lexicon = lambda: pickle.loads({!r})
cli.main()
"""


pytestmark = pytest.mark.slow


def launch(configuration, *command):
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--num_processes", "2"]
    options = ["--config_file", CONFIGURATIONS / configuration, "--main_process_port", "0"]
    words = list(map(str, [*launcher, *options, *command]))
    local = os.environ | {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1), "OMP_NUM_THREADS": "1"}
    done = subprocess.run(words, capture_output=True, text=True, timeout=600, env=local)
    assert done.returncode == 0, done.stderr
    return done.stdout


def weights(model):
    parts = model.network.parameters() if model.prompt is None else [model.prompt]
    return torch.cat([each.flatten() for each in parts])


def assert_alike(two, one, before):
    assert two.training["processes"] == 2
    assert two.training["losses"] == pytest.approx(one.training["losses"], rel=1e-3)
    assert (weights(two) - weights(one)).norm() < 1e-3 * (weights(one) - weights(before)).norm()


# ModernBERT and Llama have no dropout, which each process draws for itself.
def test_a_chapters_runs_train_as_on_one_process(
    checkpoint, text, spec, pairs, write, tmp_path, monkeypatch
):
    write("notebooks/trial.py", CHAPTER.format(masked=checkpoint("modernbert"), cda=CDA))
    write("_toc.yml", "")
    monkeypatch.chdir(tmp_path)
    assert launch("replicas.yml", "-m", "fairkit", "run", "trial").count("Wrote") == 1
    plan = open_chapter("trial", "laptop", {}).plan()
    assert not plan._missing(False)
    together = list(map(fairkit.load, plan._wanted))
    monkeypatch.setenv("FAIRKIT_STORE", str(tmp_path / "alone"))
    tuned, prompted = map(fairkit.load, plan._wanted)
    assert_alike(together[0], tuned, fairkit.load(checkpoint("modernbert")))
    assert_alike(together[1], prompted, fairkit.train("prompt", tuned, spec=spec, epochs=0))


@pytest.mark.parametrize("lora", [{}, {"lora_rank": 2}], ids=["whole", "lora"])
def test_fsdp_gives_the_weights_of_one_process(checkpoint, knowledge, write, tmp_path, lora):
    script = write("small.py", WITH_A_SMALL_WORDNET.format(pickle.dumps(edges.load_lexicon())))
    settings = {"epochs": 3, "batch_size": 3, "learning_rate": 1e-3} | lora
    typed = [word for each in settings.items() for word in ("-p", *each)]
    out = tmp_path / "two"
    launch("fsdp.yml", script, "train", "knowledge", checkpoint("llama"), "--out", out, *typed)
    one = fairkit.train("knowledge", checkpoint("llama"), **settings)
    assert one.training["examples"] == 4  # so one process has no share of every other batch
    assert_alike(fairkit.load(out), one, fairkit.load(checkpoint("llama")))


def test_fsdp_leaves_other_methods_to_one_process(checkpoint, spec, monkeypatch):
    noisy = Run(checkpoint("bert"), "noise")
    plan, trained = Plan(), []
    plan.add(Run(noisy, "prompt", spec=spec), [])
    plan.add(Run(Run(checkpoint("bert"), "noise", precision="bfloat16"), "noise"), [])
    monkeypatch.setattr(jobs, "current", lambda: Team(sharded=True))
    monkeypatch.setattr(jobs, "model_of", trained.append)
    jobs.train_together(plan, fresh=False)
    assert trained == [noisy]
