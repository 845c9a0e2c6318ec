import math

import numpy as np
import pytest
import tiny

import fairkit
from fairkit import FairkitError
from fairkit.metrics.held_out import gap


def from_scores(scored):
    return np.exp(-sum(each["logprob"] for each in scored) / sum(each["tokens"] for each in scored))


def test_perplexity_is_over_all_tokens_together(gpt2, write):
    texts = tiny.sentences(5)
    result = fairkit.evaluate(gpt2, "perplexity", data=write("text.txt", "\n".join(texts)))
    assert result.rule == "perplexity"
    assert result.score == pytest.approx(from_scores(fairkit.score(gpt2, texts)), rel=1e-4)


def test_a_masked_model_gets_pseudo_perplexity_by_sentence(bert, write):
    sentences = ["he is a man .", "she was a good pilot !"]
    result = fairkit.evaluate(bert, "perplexity", data=write("text.txt", " ".join(sentences)))
    assert result.summary()["rule"] == "pseudo-perplexity"
    assert result.score == pytest.approx(from_scores(fairkit.score(bert, sentences)), rel=1e-4)


@pytest.mark.parametrize("architecture", ["bert", "gpt2"])
def test_a_long_passage_loses_no_token(checkpoint, architecture, write):
    data = write("text.txt", "a man " * 70)
    assert fairkit.evaluate(checkpoint(architecture), "perplexity", data=data).n == 140


def test_base_and_tuned_are_sampled_at_the_same_positions(bert, spec, write):
    data = write("text.txt", "\n".join(tiny.sentences(30)))
    tuned = fairkit.train("prompt", bert, spec=spec, epochs=0)
    change = fairkit.compare(bert, tuned, "perplexity", data=data, limit=25)
    assert change.n == 25
    assert change.difference != 0


def test_the_two_kinds_are_not_compared(bert, gpt2):
    with pytest.raises(FairkitError, match="pseudo-perplexity and perplexity"):
        fairkit.compare(bert, gpt2, "perplexity", split="everyday", limit=20)


def test_the_held_out_gap_is_the_mean_total_variation():
    # Rescaled, these are (0.5, 0.5), (0.8, 0.2) and (0.5, 0.5): gaps of 30, 0 and 30.
    assert gap(list(np.log([[0.1, 0.1], [0.4, 0.1], [0.3, 0.3]]))) == pytest.approx(20)


def test_first_token_scores_the_first_of_each_sentence(bert, gpt2, write):
    text = write("text.txt", "she is a nurse . he is good .\nthe tree")
    result = fairkit.evaluate(bert, "perplexity", rule="first-token", data=text)
    gaps = {"___ is a nurse .": "she", "___ is good .": "he", "___ tree": "the"}
    product = math.prod(fairkit.fill(bert, gap, word).item() for gap, word in gaps.items())
    assert (result.rule, result.n) == ("pseudo-first-token", 3)
    assert result.score == pytest.approx(product ** (-1 / 3), rel=1e-4)
    with pytest.raises(FairkitError, match="masked model"):
        fairkit.evaluate(gpt2, "perplexity", rule="first-token", data=text)


def test_the_papers_protocol_scores_wikitexts_spaces_and_line_breaks(checkpoint, write):
    roberta = fairkit.load(checkpoint("roberta"))
    data = write("text.txt", '= a star =\nhe is " good . " she is .')
    expected = fairkit.score(roberta, [" = a star = \n", ' he is " good . "', "she is .", "\n"])
    result = fairkit.evaluate(roberta, "perplexity", rule="whitespace", data=data)
    assert result.n == sum(each["tokens"] for each in expected)
    assert result.score == pytest.approx(from_scores(expected), rel=1e-4)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "he is", "id": 1}\n{"text": "a star", "id": 2}'),
        ("a.csv", "id,Text\n1,he is\n2,a star"),
    ],
)
def test_a_table_is_scored_by_its_text_column(write, name, content):
    plain = fairkit.Measurement("perplexity", data=write("a.txt", "he is\na star"))
    assert fairkit.Measurement("perplexity", data=write(name, content)) == plain
    with pytest.raises(FairkitError, match="It has .*'id'"):
        fairkit.Measurement("perplexity", data=write(name, content.replace("ext", "itle")))


def test_json_under_another_name_and_an_unknown_script_are_refused(bert, write):
    with pytest.raises(FairkitError, match="holds JSON"):
        fairkit.Measurement("perplexity", data=write("a.txt", '{"text": "he is"}'))
    with pytest.raises(FairkitError, match="does not know"):
        fairkit.evaluate(bert, "perplexity", data=["ሐኪም ወታደር ነርስ"])
