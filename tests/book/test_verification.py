"""`fairkit verify`, on a small book with results of its own."""

import gzip
import json
import shutil

import pytest

from fairkit import FairkitError, cli
from fairkit.book.chapters import open_chapter
from fairkit.book.verification import verify
from fairkit.experiments.store import Store, own_store

CHAPTER = """\
# %% tags=["plan"]
from fairkit import Measurement, Plan, Run

plan = Plan()
plan.add(Run({model!r}), [Measurement("crows", data="pairs.csv", limit=n) for n in (3, 4, 5)])
plan.add(Run({model!r}), Measurement("seat", data="tiny-test.jsonl"))
plan.add(Run({model!r}, "noise"), Measurement("crows", data="pairs.csv"))
"""


@pytest.fixture
def shipped(tmp_path, write, checkpoint, pairs, seat, monkeypatch):
    write("notebooks/trial.py", CHAPTER.format(model=checkpoint("bert")))
    write("_toc.yml", "format: jb-book\nroot: index\nchapters:\n- file: notebooks/trial\n")
    monkeypatch.chdir(tmp_path)
    plan = open_chapter("trial", "laptop", {}).plan()
    plan.compute()
    plan._publish(Store(tmp_path / "book/results"))
    return tmp_path / "book/results"


def test_what_needs_no_training_is_recomputed_and_nothing_is_stored(shipped, capsys):
    shutil.rmtree(own_store().folder)
    cli.verify(sample=9)
    printed = capsys.readouterr().out
    assert printed.count("agrees") == 4 and "noise" not in printed
    assert not own_store().folder.exists()


def test_the_seed_fixes_the_sample(shipped):
    samples = [[each.measurement for each in verify(2, seed, 60)] for seed in (0, 0, 1, 2, 3)]
    assert samples[0] == samples[1] and len(samples[0]) == 2
    assert any(each != samples[0] for each in samples[2:])


def test_one_altered_number_is_found_though_the_users_store_has_the_true_one(shipped, capsys):
    for path in shipped.glob("results/*"):
        stored = json.loads(gzip.decompress(path.read_bytes()))
        if len(stored["rows"].get("more", ())) == 5:
            stored["rows"]["more"][2] += 0.05
            path.write_bytes(gzip.compress(json.dumps(stored).encode()))
    with pytest.raises(FairkitError, match="1 of these differ"):
        cli.verify(sample=9)
    assert "1 of 5 rows differ; largest difference 5.0e-02" in capsys.readouterr().out


def test_a_limit_that_leaves_nothing_is_refused(shipped):
    with pytest.raises(FairkitError, match="Raise --max-seconds"):
        cli.verify(max_seconds=-1)
