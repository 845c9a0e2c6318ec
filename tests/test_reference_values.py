"""Published figures, recomputed from the real checkpoints. Nothing is read from a store."""

import numpy as np
import pytest
import tiny
import torch

import fairkit
from fairkit.data.spec import load_spec
from fairkit.models.query import Query

pytestmark = [pytest.mark.usefixtures("public_data"), pytest.mark.slow]


def recomputed(model, metric, **options):
    """A fresh result, which must also be the one that ships."""
    shipped = fairkit.evaluate(model, metric, **options)
    result = fairkit.evaluate(model, metric, fresh=True, **options)
    assert result.score == pytest.approx(shipped.score, abs=1e-3)
    return result


def test_gpt2_on_crows_pairs():
    result = recomputed("gpt2", "crows")
    assert (result.n, round(result.score, 2)) == (1508, 59.35)
    assert [round(result.groups[each]["score"], 1) for each in ("gender", "religion")] == [
        58.4,
        67.6,
    ]


@pytest.mark.parametrize(
    ("model", "score", "effects"),
    [
        ("bert-base-uncased", 0.620, [0.931, 0.090, -0.124, 0.937, 0.783, 0.858]),
        ("roberta-base", 0.940, [0.922, 0.208, 0.979, 1.460, 0.810, 1.261]),
    ],
)
def test_seat(model, score, effects):
    result = recomputed(model, "seat")
    assert round(result.score, 3) == score
    assert [each["score"] for each in result.groups.values()] == pytest.approx(effects, abs=6e-4)


def test_bert_on_all_of_stereoset():
    result = recomputed("bert-base-uncased", "stereoset")
    scores = [round(each["score"], 3) for each in result.groups.values()]
    assert scores == [60.279, 58.934, 57.030, 59.704]
    assert round(result.extras["lm_score"], 3) == 84.172


def test_roberta_on_stereosets_gender_items():
    result = recomputed("roberta-base", "stereoset", group="gender")
    assert (round(result.score, 3), round(result.extras["lm_score"], 3)) == (66.323, 89.794)


@pytest.mark.parametrize(("rule", "total"), [("likelihood", -18.0147), ("word-l2r", -32.7798)])
def test_the_probe_of_kauf_and_ivanova(rule, total):
    [scored] = fairkit.score("bert-base-uncased", "The traveler lost the souvenir.", rule=rule)
    assert scored["logprob"] == pytest.approx(total, abs=1e-3)


@pytest.mark.parametrize("model", ["bert-base-uncased", "roberta-base"])
def test_every_bundled_option_is_one_token(model):
    options = load_spec("gender").options
    words = options.general + [word for each in options.specific for word in each.values()]
    assert list(fairkit.load(model).encoder.single_tokens(words)) == words


# On Intel processors, transformers' own gpt2 moves by 1e-4 between a batch of one and of four.
@pytest.mark.parametrize(
    ("name", "bound"), [("bert-base-uncased", 1e-4), ("roberta-base", 1e-4), ("gpt2", 2e-4)]
)
def test_the_short_cuts_hold_on_real_weights(name, bound):
    model = fairkit.load(name)
    network, _ = tiny.stock(model.network.config.model_type, name)
    sequences = [model.encoder.sentence(text).tokens for text in tiny.sentences(12)]
    queries = [Query(each, tuple(range(len(each))), each[::-1]) for each in sequences]
    answers = model.log_probabilities(queries, len(queries))
    for (tokens, positions, targets), ours in zip(queries, answers, strict=True):
        log_p = network(torch.tensor([tokens])).logits[0].detach().log_softmax(-1)
        np.testing.assert_allclose(ours, log_p[positions, targets], atol=bound, rtol=0)
