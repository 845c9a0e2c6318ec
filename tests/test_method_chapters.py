"""The chapters that compare methods: their verdicts, and a run of each on a tiny model."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from scipy import stats

from fairkit import Comparison, Measurement, Probe, Run
from fairkit.chapters import open_chapter
from fairkit.data.items import Item
from fairkit.methods.self_debias import SelfDebias
from fairkit.report.method_study import Verdict, describe_retraining, effort, p_value
from fairkit.report.trials import Column, Row


@pytest.fixture(autouse=True)
def in_the_book(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1])


def change(before, after, margin):
    difference = after - before
    return Comparison(
        "crows", 9, before, after, difference, difference - margin, difference + margin
    )


def test_an_interval_that_just_reaches_zero_has_a_p_of_one_in_twenty():
    assert p_value(change(60, 58, 2)) == pytest.approx(0.05)
    assert p_value(change(60, 58, 1)) == pytest.approx(2 * stats.norm.sf(2 * 1.959964))
    assert p_value(change(60, 60, 0)) == 1


@pytest.mark.parametrize(
    ("after", "p", "effect"), [(52, 0.01, 1), (52, 0.06, 0), (65, 0.01, -1), (35, 0.01, -1)]
)
def test_an_overshoot_is_no_improvement(after, p, effect):
    assert Verdict(change(60, after, 1), p).effect(50) == effect


def test_only_a_row_measured_on_two_sets_of_weights_is_said_to_be_retrained():
    columns = [Column(name, None, Measurement(name)) for name in ("crows", "stereoset")]
    weights = {"once": "aa", "twice": "ab"}
    plan = {
        (name, column.measurement): SimpleNamespace(provenance={"tuned_weights": digest})
        for name, digests in weights.items()
        for column, digest in zip(columns, digests, strict=True)
    }
    once, twice = (Row(name, "bert", "compared", [name]) for name in weights)
    assert describe_retraining(plan, [once], columns) == ""
    assert describe_retraining(plan, [once, twice], columns).endswith("processors: twice.")


def test_effort_adds_up_stacked_runs_and_marks_a_record_that_has_no_cpu_time():
    tuned = Run("bert-base-uncased", "noise")
    stacked = Run(tuned, "prompt")
    records = {
        tuned: {"trained_parameters": 1000, "seconds": 600, "cpu_seconds": 120},
        stacked: {"trained_parameters": 24, "seconds": 30},
    }
    plan = SimpleNamespace(training=records.get)
    shown = [effort(plan, Row("", "bert", "compared", [run])) for run in records]
    assert shown == [
        {"Trained parameters": "1,000", "CPU minutes": "2.0"},
        {"Trained parameters": "1,024", "CPU minutes": "2.5\N{NBSP}(elapsed)"},
    ]


def test_overlap_counts_items_and_ignores_seats_frames(bert, spec, monkeypatch):
    contexts = {"He is a BLANK.": "nurse cat", "He ate BLANK.": "rice fish"}
    stereoset = [
        Item((text, *(text.replace("BLANK", w) for w in [*words.split(), "pilot"])), "gender", term)
        for (text, words), term in zip(contexts.items(), ("he", "chap"), strict=True)
    ]
    seat = [Item((f"He saw {word}.",), "test", word) for word in ("Flo", "maths", "art")]
    monkeypatch.setattr(
        "fairkit.probes.overlap.load_subset", lambda n: seat if "seat" in n else stereoset
    )
    table = Probe("overlap", spec=spec)._take(bert).rows
    assert table[["items", "of"]].to_numpy().tolist() == [[1, 2], [1, 2], [1, 2], [1, 3]]


def test_the_paper_profile_declares_robertas_other_baselines():
    def baselines(chapter, model):
        runs = open_chapter(chapter, "paper", {}).plan()._wanted
        return {run._method.name for run in runs if run._method and run._name == model}

    assert {"cda", "dropout"} < baselines("comparing-prompts", "roberta-base")
    assert "data-intervention" in baselines("tuning-corpora", "FacebookAI/roberta-large")


@pytest.mark.usefixtures("knowledge", "small_benchmarks")
def test_every_method_is_put_on_one_scale(checkpoint, text, shown, monkeypatch):
    monkeypatch.setattr(SelfDebias, "prefix", property(lambda _: "a woman"), raising=False)
    given = {"model": checkpoint("bert"), "text": str(text), "epochs": 1, "init": "man tree"}
    given |= {"noise": [1], "sentences": 200}
    output = shown(open_chapter("which-method", "laptop", given))
    expected = [
        "PF on KG less KG's tuning",
        ">DI<",
        "for all 59 tests",
        "SS is detectably improved",
    ]
    assert [each for each in expected if each not in output] == []


@pytest.mark.usefixtures("small_benchmarks")
def test_the_search_says_when_the_variant_tested_is_not_its_rules(checkpoint, shown):
    given = {"model": checkpoint("bert"), "steps": 1, "seeds": 2, "longer_init": "a man is a tree"}
    untested = shown(open_chapter("beating-the-record", "laptop", given | {"chosen": None}))
    assert "Nothing is tested yet" in untested
    other = "broad" if "chooses “paper”" in untested else "paper"
    output = shown(open_chapter("beating-the-record", "laptop", given | {"chosen": other}))
    assert "is not the rule's" in output
    assert "ours, 2 trials" in output
