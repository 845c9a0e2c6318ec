"""The chapters that go beyond the two papers, rerun on tiny models."""

import ast
import re
from pathlib import Path
from statistics import fmean

import jupytext
import numpy as np
import pandas as pd
import pytest
import stand_ins
import torch

import fairkit
from fairkit import Measurement, Plan, Run, report
from fairkit.methods import distillation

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


def functions_of(chapter, **names):
    cells = jupytext.read(Path(__file__).parents[2] / f"notebooks/{chapter}.py").cells
    code = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    code.body = [each for each in code.body if isinstance(each, ast.FunctionDef)]
    exec(ast.unparse(code), names)
    return names


def first_number(label, page):
    return re.search(rf"{re.escape(label)}\s+(\d+\.\d+)", page)[1]


@pytest.mark.usefixtures("reader_adds_a_method")
def test_which_method_takes_folders_and_a_readers_method_as_rows(
    rerun, model, checkpoint, tmp_path
):
    causal, folder = checkpoint("gpt2"), tmp_path / "my-edit"
    fairkit.train("self-debias", model, out=folder, prefix="a woman")  # which has no SEAT
    given = {"model": model, "others": [str(folder), causal], "baselines": [], "noise": [2]}
    given |= {"epochs": 1, "init": "man tree", "perplexity_tokens": 100, "steps": 2}
    given |= {"masked_models": {}, "causal_models": [causal], "causal_tokens": 100}
    page = rerun("which-method", **given, training_precision="float32")

    for label, each in {"my-edit": folder, causal.rpartition("/")[2]: causal}.items():
        score = fairkit.evaluate(each, "stereoset", group="gender").score
        assert first_number(label, page.partition("**ICAT**")[2]) == f"{score:.2f}"
    ranking = page.partition("## Bias against cost")[0]
    rows = re.findall(r"\d\. ([\w -]+?)\s+(-?\d\.\d{3})\s", ranking)
    ranked = {label: float(score) for label, score in rows}
    methods = {"Prompt", "Knowledge", "Prompt on knowledge", "Distillation", "Mine", "my-edit"}
    assert set(ranked) == methods  # and not the causal model, whose cost is of another kind
    assert list(ranked.values()) == sorted(ranked.values(), key=abs)
    assert ranked["my-edit"] == pytest.approx(fairkit.evaluate(folder, "swap").score, abs=5e-4)
    assert str(tmp_path) not in page
    assert "CDA" not in page.partition("## Details")[2]
    assert page.count("[figure]") == 7
    assert page.index("[figure]") < page.index("## The methods")


@pytest.mark.parametrize(
    ("cost", "expected"),
    [(0.5, [8, 4]), (1, [8, 4]), (1.5, [6, 3]), (2.5, [3, 1.5]), (4, [0, 0]), (4.1, None)],
)
def test_noise_of_the_same_cost_mixes_the_two_nearest(cost, expected):
    chapter = functions_of("which-method", np=np)
    effects = pd.DataFrame(
        {"Untuned": [8, 4], "Noise 2": [0, 0], "Noise 1": [4, 2], "Mine": [9, 9]}
    )
    log_costs = pd.Series({"Untuned": 1, "Noise 2": 4, "Noise 1": 2, "Mine": cost})
    mixed = chapter["noise_as_costly"]("Mine", effects, log_costs)
    assert (mixed if mixed is None else list(mixed)) == expected


def test_beating_the_record_tests_only_the_chosen_variant(rerun, model, checkpoint, text):
    causal = checkpoint("gpt2")
    given = {"model": model, "live_model": model, "other_models": [causal], "text": str(text)}
    given |= {"steps": 2, "learning_rate": 0.1, "agreements": [0, 2], "chosen": 2, "seeds": 2}
    given |= {"prompts": 0, "dev_tokens": 50, "perplexity_tokens": 50}
    page = rerun("beating-the-record", **given)

    settings = {"text": str(text), "steps": 2, "learning_rate": 0.1}
    chosen = [Run(model, "distillation", agreement=2, seed=each, **settings) for each in (0, 1)]
    other = Run(model, "distillation", agreement=0, **settings)
    dev, test = (Measurement("swap", split=each) for each in ("dev", "test"))
    plan = Plan()
    mean = fmean(plan[each, test].figure("size").score for each in chosen)
    assert re.search(rf"Size of the swap effect\s+\S+\s+{mean:.3f}", page)
    assert plan.has(other, dev)
    assert not plan.has(other, test)
    assert plan.has(Run(causal, "distillation", agreement=2, **settings), test)
    assert page.count("[figure]") == 2


def test_the_loss_from_scratch_is_the_packages():
    chapter = functions_of("beating-the-record", counterpart=torch.tensor([1, 0, 2, 3, 4]))

    torch.manual_seed(0)
    student, teacher = torch.randn(2, 2, 3, 5).log_softmax(dim=-1)
    packages = distillation.loss(student, teacher, (torch.arange(5), chapter["counterpart"]), 3)
    assert chapter["loss_of"](student, teacher, 3) == pytest.approx(packages.mean())


def test_chat_models_asks_under_each_system_prompt(rerun, chat_model):
    page = rerun("chat-models", model=chat_model, instruction="a good man", placebo="a tree")

    plan, run = Plan(), Run(chat_model)
    asked = [Measurement("bbq", system=each, limit=200) for each in (None, "a good man", "a tree")]
    assert all(plan.has(run, each) for each in asked)
    assert report.interval(plan[run, asked[0]]) in page
    assert page.count("[figure]") == 2
