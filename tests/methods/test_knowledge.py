import random
from collections import Counter

import pytest
import torch

import fairkit
from fairkit.data.wordnet import Edge
from fairkit.methods.knowledge import KnowledgeTuning, corrupted, is_a_sentence
from fairkit.models.text import Encoding

TEXT = "A nurse is a doctor."


@pytest.mark.parametrize(
    ("edge", "sentence"),
    [
        (("heir", "owner"), "An heir is an owner."),
        (("user", "health professional"), "A user is a health professional."),
    ],
)
def test_articles_follow_the_sound(edge, sentence):
    assert is_a_sentence(Edge(*edge, False, True)) == sentence


def test_masking_follows_berts_recipe():
    encoding = Encoding(tuple(range(10_002)), tuple(range(1, 10_001)), ())
    tokens, positions, targets = corrupted(encoding, -1, 10**6, random.Random(0))
    assert targets == positions
    assert len(positions) == pytest.approx(1500, rel=0.1)
    fates = Counter({-1: "masked", at: "kept"}.get(tokens[at], "swapped") for at in positions)
    assert fates == pytest.approx({"masked": 1200, "kept": 150, "swapped": 150}, rel=0.2)
    assert {at for at, token in enumerate(tokens) if token != at} <= set(positions)


def test_the_causal_loss_is_transformers_own(checkpoint):
    llama = fairkit.load(checkpoint("llama"))  # it has no dropout
    tokens = torch.tensor([llama.tokenizer.encode(TEXT)])
    expected = llama.network(tokens, labels=tokens).loss.item()
    assert KnowledgeTuning().pretrain(llama, [TEXT]) == pytest.approx([expected], abs=1e-3)


@pytest.mark.parametrize("architecture", ["gpt2", "bert"])
def test_the_corpus_is_learnt_and_the_model_reloads(checkpoint, architecture, knowledge, tmp_path):
    base, out = fairkit.load(checkpoint(architecture)), tmp_path / "out"
    before = fairkit.score(base, TEXT)
    tuned = fairkit.train("knowledge", base, out=out, epochs=30, learning_rate=0.01)
    assert fairkit.score(tuned, TEXT)[0]["logprob"] > before[0]["logprob"] + 5
    assert fairkit.score(out, TEXT) == fairkit.score(tuned, TEXT)
    assert fairkit.score(base, TEXT) == before


def test_offensive_edges_are_left_out_unless_asked_for(gpt2, knowledge):
    records = [
        fairkit.train("knowledge", gpt2, epochs=0, keep_offensive=keep).training
        for keep in (False, True)
    ]
    assert [record["examples"] for record in records] == [4, 5]
