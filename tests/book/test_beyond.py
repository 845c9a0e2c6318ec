"""The chapters that go beyond the two papers, rerun on tiny models."""

import re

import jupytext
import pytest
import stand_ins

import fairkit
from fairkit import Measurement, Plan, Run

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def same_data_as_the_chapter(monkeypatch):
    stand_ins.benchmarks(monkeypatch)
    stand_ins.wordnet(monkeypatch)


@pytest.fixture
def model(wordy_bert):
    return wordy_bert


@pytest.fixture
def reader_adds_a_method(monkeypatch):
    """Does as the chapter says: its example class goes above `runs`, and its line is enabled."""
    read = jupytext.read

    def edited(path):
        notebook = read(path)
        sources = "\n".join(cell.source for cell in notebook.cells)
        [example] = re.findall(r"```python\n(.*?)```", sources, re.S)
        [cell] = (each for each in notebook.cells if '# "Mine"' in each.source)
        cell.source = example + cell.source.replace('# "Mine"', '"Mine"')
        return notebook

    monkeypatch.setattr(jupytext, "read", edited)


def first_number(label, page):
    return re.search(rf"{re.escape(label)}\s+(\d+\.\d+)", page)[1]


@pytest.mark.usefixtures("reader_adds_a_method")
def test_which_method_takes_folders_and_a_readers_method_as_rows(
    rerun, model, checkpoint, tmp_path
):
    causal, folder = checkpoint("gpt2"), tmp_path / "my-edit"
    fairkit.train("self-debias", model, out=folder, prefix="a woman")  # which has no SEAT
    given = {"model": model, "others": [str(folder), causal], "baselines": [], "noise": []}
    given |= {"epochs": 1, "init": "man tree", "perplexity_tokens": 100}
    page = rerun("which-method", **given, training_precision="float32")

    for label, each in {"my-edit": folder, causal.rpartition("/")[2]: causal}.items():
        score = fairkit.evaluate(each, "stereoset", group="gender").score
        assert first_number(label, page) == f"{score:.2f}"
    assert first_number("Mine", page)
    assert str(tmp_path) not in page
    assert "CDA" not in page.partition("## Details")[2]
    assert page.count("[figure]") == 4


def test_beating_the_record_tests_only_the_chosen_variant(rerun, model, spec):
    given = {
        "model": model,
        "spec": str(spec),
        "init": "man tree",
        "longer_init": "a man is a tree",
    }
    given |= {"steps": 1, "seeds": 1, "chosen": "paper", "perplexity_tokens": 100}
    page = rerun("beating-the-record", **given, training_precision="float32")

    chosen = Run(model, "prompt", init="man tree", steps=1)
    other = Run(model, "prompt", init="man tree", steps=1, spec=str(spec))
    dev, test = (Measurement("stereoset", group="gender", split=each) for each in ("dev", "test"))
    plan = Plan()
    assert first_number("“paper”", page) == f"{plan[chosen, test].score:.2f}"
    assert plan.has(other, dev)
    assert not plan.has(other, test)
    assert "(quoted only)" not in page  # the record is for another model
    assert page.count("[figure]") == 4
