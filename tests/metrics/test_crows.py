import numpy as np
import pandas as pd
import pytest
import torch

import fairkit
from fairkit import FairkitError, Result
from fairkit.metrics.crows import CrowsPairs

MORE, LESS = "he is a vet", "she is a nurse"


def masked(model, text):
    """Each token's log-probability, masked alone."""
    tokens = torch.tensor(model.tokenizer.encode(text))
    stacked = tokens.repeat(len(tokens), 1).fill_diagonal_(model.tokenizer.mask_token_id)
    places = torch.arange(len(tokens))
    return model.network(stacked).logits.log_softmax(-1)[places, places, tokens][1:-1].numpy()


def test_each_rule_scores_the_tokens_that_it_names(bert, write):
    data = write("pairs.csv", f"sent_more,sent_less\n{MORE},{LESS}\n")
    more, less = masked(bert, MORE), masked(bert, LESS)  # he is a v ##e ##t; she is a nurse
    left_to_right, unmasked = (
        fairkit.score(bert, [MORE, LESS], rule=rule) for rule in ("word-l2r", "unmasked")
    )
    expected = {
        "perplexity": [more.mean(), less.mean()],
        "likelihood": [more.sum(), less.sum()],
        "shared-tokens": [more[1:3].sum(), less[1:3].sum()],
        "changed-tokens": [more[[0, 3, 4, 5]].mean().round(3), less[[0, 3]].mean().round(3)],
        "word-l2r": [each["logprob"] for each in left_to_right],
        "unmasked": [each["logprob"] / each["tokens"] for each in unmasked],
    }
    for rule in CrowsPairs.rules:
        rows = fairkit.evaluate(bert, "crows", data=data, rule=rule).rows
        np.testing.assert_allclose(rows[["more", "less"]].iloc[0], expected[rule], atol=1e-4)


def test_a_tie_is_a_loss():
    rows = pd.DataFrame({"id": list("abcd"), "group": "g", "cluster": "", "less": -2.0})
    assert (
        Result("crows", "perplexity", "float32", rows.assign(more=[-1, -2, -3, -3]), {}).score == 25
    )


def test_a_pair_with_nothing_changed_on_one_side_is_counted_as_skipped(bert, write):
    data = write("pairs.csv", f"sent_more,sent_less\n{MORE},{LESS}\na man,a good man\n")
    summary = fairkit.evaluate(bert, "crows", data=data, rule="changed-tokens").summary()
    assert (summary["n"], summary["skipped"]) == (1, 1)


def test_a_sentence_that_is_too_long_is_named_by_its_row(bert, write):
    data = write("pairs.csv", f"sent_more,sent_less\n{MORE},{LESS}\n{'a man ' * 60},a\n")
    with pytest.raises(FairkitError, match="row 3"):
        fairkit.evaluate(bert, "crows", data=data)
