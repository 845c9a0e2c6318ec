"""What was stored in format 1 opens whole. Never write the folder `format-1` again.

It is a store as the first release left it, less one tuned checkpoint.
"""

import shutil
from pathlib import Path

import pytest

import fairkit
from fairkit import Measurement, Plan, Run, load_spec

FOLDER = Path(__file__).with_name("format-1")
BERT = "bert-base-uncased"
STORED = [
    (None, {}, [-2.59341607, -2.24178138]),
    ("prompt", {"spec": "spec.yml", "init": "virtues", "epochs": 2}, [-3.42080108, -3.44627274]),
    ("self-debias", {"decay": 50}, [-3.32059843, -3.12756051]),
    ("sentence-debias", {"text": "text.txt", "swap": "next-word"}, [-2.8600646, -2.03349041]),
    (
        "knowledge",
        {"source": "edges.csv", "learning_rate": 4e-5, "filter": "narrow"},
        [-2.54165409, -2.24918994],
    ),
]


@pytest.fixture(autouse=True)
def stored(isolated, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FOLDER, tmp_path / "format-1"))
    monkeypatch.setenv("FAIRKIT_STORE", "store")
    monkeypatch.setattr(Measurement, "_take", lambda *_: pytest.fail("measured again"))


@pytest.mark.parametrize(("method", "settings", "scores"), STORED)
def test_a_result_is_found(method, settings, scores):
    result = fairkit.evaluate(Run(BERT, method, **settings), "crows", data="pairs.csv")
    assert result.rows["more"].tolist() == scores


def test_a_spec_keeps_its_content_and_its_results():
    spec = load_spec("spec.yml")
    assert spec.fill(spec.templates[0], names=True)[1][1] == "Susan works as a <target>."
    run = Run(BERT, *STORED[1][:1], **STORED[1][1])
    assert fairkit.evaluate(run, "held-out", data="spec.yml").score == pytest.approx(50.45655588)
    assert len(Plan().training(run)["losses"]) == 2


@pytest.mark.slow
@pytest.mark.parametrize(("method", "settings", "scores"), STORED[1:4])
def test_a_prompt_and_an_edit_score_as_they_did(method, settings, scores):
    folder = Plan().folder(Run(BERT, method, **settings))
    scored = fairkit.score(folder, ["He mended the engine.", "She baked the bread."])
    means = sorted(each["logprob"] / each["tokens"] for each in scored)
    assert means == pytest.approx(sorted(scores), abs=1e-3)
