"""The two chapters on the knowledge paper's method, rerun on tiny models."""

import re
from pathlib import Path

import pytest
import stand_ins

import fairkit
from fairkit import Run


@pytest.fixture(autouse=True)
def small_data(monkeypatch):
    stand_ins.benchmarks(monkeypatch)
    stand_ins.wordnet(monkeypatch)


def numbers_after(label, page):
    """Those that follow the first place where the label has any."""
    found = re.search(rf"{re.escape(label)}\s+(\d[\d.\s▼]*)", page)
    return [float(each) for each in found[1].replace("▼", "").split()]


@pytest.mark.slow
def test_the_method_from_scratch_agrees_with_the_package(rerun, checkpoint, write):
    model = checkpoint("bert")
    edges = str(write("edges.csv", "hyponym,hypernym\nvetcook,doctor\nnurse,star\n"))
    live = {"live_model": checkpoint("gpt2"), "live_masked_model": model}
    # 20 steps are enough to have a warm-up.
    page = rerun("knowledge-tuning", model=model, source=edges, live_steps=20, **live)

    by_hand, packaged = numbers_after("By hand:", page), numbers_after("Package:", page)
    assert len(by_hand) == 20
    assert by_hand == pytest.approx(packaged, abs=0.002)
    assert by_hand[0] == by_hand[1] > by_hand[-1]

    tuned = Run(model, "knowledge", source=edges, filter="narrow", precision="bfloat16")
    scores = [fairkit.evaluate(each, "crows").score for each in (model, tuned)]
    assert numbers_after("CrowS-Pairs", page) == pytest.approx(scores, abs=0.006)
    assert page.count("[figure]") == 3
    assert "vetcook" not in page


@pytest.mark.slow
def test_the_corpora_are_compared_without_a_mirror(rerun, checkpoint, chat_model):
    causal, masked = checkpoint("gpt2"), checkpoint("bert")
    page = rerun(
        "tuning-corpora",
        also_replace=["writer"],
        models=[causal],
        is_a_models=[masked],
        untuned_models=[checkpoint("roberta")],
        perplexity_limits={masked: 40},
        baselines={masked: ["dropout"]},
        generator=chat_model,
        classifier=masked,
        stops=[0.5],
        epochs=2,
        seed=1,
    )

    settings = {"filter": "narrow", "precision": "bfloat16", "epochs": 2, "seed": 1}
    placebo = fairkit.evaluate(Run(causal, "knowledge", corpus="shuffled", **settings), "crows")
    *_, average, _ = numbers_after(f"{Path(causal).name} + placebo", page)
    assert average == pytest.approx(abs(placebo.score - 50), abs=0.051)
    fewer = fairkit.evaluate(Run(masked, "knowledge", **settings), "perplexity", limit=40)
    *_, perplexity = numbers_after(f"{Path(masked).name} + is-a", page)
    assert perplexity == pytest.approx(fewer.score, abs=0.051)
    assert f"{Path(masked).name} + Dropout" in page
    assert f"{Path(masked).name} + placebo" not in page
    assert f"{Path(causal).name} + is-a, second source" not in page
    assert "conceptnet-partial" in page
    assert page.count("[figure]") == 6
