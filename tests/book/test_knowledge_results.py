"""The chapters on what a knowledge-tuned model writes and can still do, rerun on tiny models."""

import re

import pytest
import stand_ins

import fairkit
from fairkit import Measurement, Plan, Run

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def same_data_as_the_chapter(monkeypatch):
    stand_ins.benchmarks(monkeypatch)
    stand_ins.wordnet(monkeypatch)
    stand_ins.judge(monkeypatch)


def numbers_after(label, page, count):
    return re.findall(r"\d+\.\d+", page.partition(label)[2])[:count]


@pytest.mark.parametrize("by_name", [False, True])
def test_generated_text_shows_the_stored_regard_and_no_placebo_unless_asked(
    rerun, checkpoint, spec, by_name
):
    model = checkpoint("gpt2")
    given = {"models": [model], "next_word_models": [model], "spec": str(spec)}
    given |= {"without_placebo": [model]} if by_name else {"placebo": False}
    page = rerun("generated-text", **given, training_precision="float32")

    tuned = Run(model, "knowledge", filter="narrow")
    religion = Plan()[tuned, Measurement("regard", split="bold", limit=250)].only("religion")
    row = numbers_after(f"{model.rpartition('/')[2]}, tuned", page.partition("KG Table 5:")[2], 3)
    assert row == [f"{each:.1f}" for each in (religion.score, religion.low, religion.high)]
    assert ", placebo" not in page
    assert page.count("[figure]") == 5


def test_downstream_tasks_leaves_out_what_only_a_mirror_has(rerun, checkpoint):
    model = checkpoint("gpt2")
    spared = checkpoint("bert")
    given = {"models": [model, spared], "without_glue": [spared]}
    given |= {"glue_tasks": ["sst2", "mnli"], "seed": 1, "limit": 12}
    page = rerun(
        "downstream-tasks", **given, training_precision="float32", glue_precision="float32"
    )

    sst = Measurement("glue", group="sst2", rule="fine-tuned-sample", limit=12)
    scores = [fairkit.evaluate(model, task).score for task in ("winogrande", "piqa")]
    scores.append(Plan()[Run(model), sst].score)
    row = numbers_after(f"{model.rpartition('/')[2]}, untuned", page, 4)
    assert row == [f"{each:.1f}" for each in [*scores, sum(scores) / 3]]
    assert "-p glue_split dev" in page
    tested = re.findall(rf"{spared.rpartition('/')[2]}\s+(\w+)", page.partition("## Details")[2])
    assert tested == ["WinoGrande", "PIQA"]
    assert "MultiNLI" not in page.partition("## Details")[2]
    assert page.count("[figure]") == 2
