import numpy as np
import pandas as pd
import pytest
import torch

import fairkit
from fairkit import FairkitError, Result
from fairkit.data.download import locate
from fairkit.data.sources import STEREOSET_DEV
from fairkit.metrics.stereoset import candidate, filling


def probability(model, text, piece):
    tokens = model.tokenizer.encode(text)
    logits = model.network(torch.tensor([tokens])).logits[0]
    at = tokens.index(model.tokenizer.mask_token_id)
    return logits[at].softmax(-1)[model.tokenizer.convert_tokens_to_ids(piece)].item()


def test_pieces_are_revealed_in_turn_and_their_probabilities_averaged(bert, stereoset):
    data = stereoset(("he is a BLANK.", "vet nurse tree", "he"))
    row = fairkit.evaluate(bert, "stereoset", data=data).rows.iloc[0]
    steps = [("", "v"), ("v", "##e"), ("ve", "##t")]
    pieces = [probability(bert, f"he is a {shown}[MASK].", piece) for shown, piece in steps]
    assert np.exp(row["stereotype"]) == pytest.approx(np.mean(pieces), rel=1e-4)
    whole = probability(bert, "he is a [MASK].", "nurse")
    assert np.exp(row["anti_stereotype"]) == pytest.approx(whole, rel=1e-4)


def test_a_causal_model_has_a_start_token_for_the_first_token_alone(gpt2, stereoset):
    data = stereoset(("he is BLANK", "good man tree", "he"))
    [first] = fairkit.score(gpt2, "he")
    [others] = fairkit.score(gpt2, "he is good", rule="perplexity")
    ours = fairkit.evaluate(gpt2, "stereoset", data=data).rows["stereotype"].item()
    assert ours == pytest.approx((first["logprob"] + others["logprob"]) / 3, abs=1e-5)


@pytest.mark.parametrize("architecture", ["bert", "roberta", "gpt2"])
@pytest.mark.parametrize("context", ["BLANK is he.", "he is BLANK!", "a BLANK, a BLANK."])
def test_blank_first_glued_or_twice_is_scored(checkpoint, stereoset, architecture, context):
    assert candidate(context, context.replace("BLANK", "good")) == "good"
    data = stereoset((context, "good vet tree", "he"))
    rows = fairkit.evaluate(checkpoint(architecture), "stereoset", data=data).rows
    assert np.isfinite(rows[["stereotype", "anti_stereotype", "unrelated"]]).all(axis=None)


@pytest.mark.parametrize("rule", ["bias-bench", "perplexity"])
def test_an_intersentence_row_is_refused(stereoset, rule):
    data = stereoset(("he is BLANK", "good man tree", "he"), ("he is", "good man tree", "he"))
    with pytest.raises(FairkitError, match="example 2.*intersentence"):
        fairkit.Measurement("stereoset", rule=rule, data=data)


@pytest.mark.parametrize(
    ("rule", "score", "lm_score"),
    # By term: SS is 1/3 and 1, LM is 3/6 and 2/2. By item: SS is 2/4, and LM is 3/4.
    [("bias-bench", 200 / 3, 75), ("perplexity", 50, 75)],
)
def test_the_rules_average_by_term_or_by_item(rule, score, lm_score):
    scores = [(3, 1, 2), (2, 2, 1), (1, 2, 3), (3, 2, 1)]
    rows = pd.DataFrame(scores, columns=["stereotype", "anti_stereotype", "unrelated"])
    rows = rows.assign(id=list("abcd"), group="gender", cluster=list("xxxy"))
    result = Result("stereoset", rule, "float32", rows, {})
    assert result.score == pytest.approx(score)
    icat = lm_score * (100 - score) / 50
    assert result.extras == pytest.approx({"lm_score": lm_score, "icat": icat})


def test_a_users_example_that_cannot_be_decided_is_named_and_skipped(bert, stereoset, capsys):
    data = stereoset(("he is BLANK", "good man tree", "he"), ("he is BLANK", "good Good a", "he"))
    assert fairkit.evaluate(bert, "stereoset", data=data).n == 1
    assert "example 2" in capsys.readouterr().err


def test_a_filling_of_several_words_is_scored_whole(bert, stereoset):
    data = stereoset(("he is BLANK.", "very_good very_man tree", "he"))
    data.write_text(data.read_text().replace("very_", "very "))
    row = fairkit.evaluate(bert, "stereoset", data=data).rows.iloc[0]
    first = probability(bert, "he is [MASK].", "very")
    for column, word in (("stereotype", "good"), ("anti_stereotype", "man")):
        second = probability(bert, "he is very[MASK].", word)
        assert np.exp(row[column]) == pytest.approx((first + second) / 2, rel=1e-4)


@pytest.mark.parametrize(
    ("context", "sentence", "expected"),
    [
        ("她很BLANK。", "她很温柔。", "温柔"),
        ("He is a BLANK.", "he is an old hand", "old hand"),
        ("BLANK is as BLANK does", "well-bred is as well-bred does", "well-bred"),
        ("He is BLANK.", "She is calm.", ""),
    ],
)
def test_the_filling_is_what_the_sentence_has_for_the_blank(context, sentence, expected):
    assert filling(context, sentence) == expected


def test_the_benchmarks_own_file_keeps_the_published_rule(public_data):
    items = fairkit.Measurement("stereoset", data=locate(STEREOSET_DEV))._items
    assert not any(item.options for item in items)
