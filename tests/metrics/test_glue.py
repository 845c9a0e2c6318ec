import pandas as pd
import pytest

import fairkit
from fairkit import FairkitError, Measurement
from fairkit.data.items import Item
from fairkit.metrics.glue import SCHEDULES, Glue, question
from fairkit.training.classifying import Classifier


@pytest.mark.parametrize("architecture", ["bert", "roberta", "gpt2", "gpt_neo", "llama"])
def test_a_task_is_learnt_by_a_copy_of_the_model(
    checkpoint, architecture, small_benchmarks, monkeypatch
):
    monkeypatch.setitem(SCHEDULES, "fine-tuned", (None, 40, 3e-3))
    model = fairkit.load(checkpoint(architecture))
    before = fairkit.score(model, "he is good")
    result = fairkit.evaluate(model, "glue", group="sst2", rule="fine-tuned")
    assert result.score > 90
    assert (result.n, result.extras["majority"]) == (24, pytest.approx(100 * 2 / 3))
    assert fairkit.score(model, "he is good") == before


def test_a_task_scores_the_same_alone_as_among_the_others(bert, small_benchmarks):
    every = fairkit.evaluate(bert, "glue", limit=9)
    assert every.only("rte").rows.equals(fairkit.evaluate(bert, "glue", group="rte", limit=9).rows)
    assert every.score == pytest.approx(sum(each["score"] for each in every.groups.values()) / 6)


def test_shots_come_before_the_question(gpt2):
    shown = [(["he"], 0), (["she"], 1)]
    query = Classifier(gpt2, ("a", " is"), ("bad", "good"), "float32", shown)._query(["tree"])
    assert gpt2.tokenizer.decode(query.tokens) == "<s>a he is bad.\na she is good.\na tree is"
    assert gpt2.tokenizer.decode(query.targets) == "  good"
    assert query.positions == (len(query.tokens) - 1,) * 2


def test_a_long_example_keeps_its_short_text_and_its_question(bert):
    classifier = Classifier(bert, ("the", "an", "is"), ("bad", "good"), "float32")
    query = classifier._query(["tree " * 500, "she works"])
    assert bert.tokenizer.decode(query.tokens).endswith("tree an she works is [MASK]. [SEP]")
    assert query.tokens[query.positions[0]] == bert.tokenizer.mask_token_id


def test_answers_that_start_alike_are_refused(bert):
    with pytest.raises(FairkitError, match="cannot tell bad, big, good apart"):
        Classifier(bert, ("", ""), ("bad", "big", "good"), "float32").predict([["he"]])


def test_a_part_of_a_task_has_a_name_of_its_own():
    assert Measurement("glue", group="qqp", split="mirror-part") != Measurement("glue", group="qqp")
    assert Measurement("glue", group="rte", split="mirror-part") == Measurement("glue", group="rte")


def test_the_majority_is_each_tasks_own_among_its_questions():
    rows = pd.DataFrame({"group": list("aaaabb"), "answer": [0, 0, 0, 1, 1, 1]})
    assert Glue().extras(rows) == {"majority": 87.5}


def test_an_mnli_text_ends_alike_with_its_full_stop_or_without():
    assert question(Item(("It is", "Is it?", "0"), "mnli")) == ("It is.", "Is it?")
