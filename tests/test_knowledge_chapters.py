"""The chapters on Structured Knowledge: what they declare, and the paper's grid on tiny models."""

import json
from pathlib import Path

import pytest

from fairkit import FairkitError
from fairkit.chapters import open_chapter

ROOT = Path(__file__).parents[1]
CHAPTERS = ("knowledge-tuning", "tuning-corpora", "generated-text", "downstream-tasks")
LLAMA = "meta-llama/Llama-2-7b-hf"
PAPERS_MODELS = {
    "gpt2-large": ("gpt2", 2e-5),
    "EleutherAI/gpt-neo-1.3B": ("gpt_neo", 2e-5),
    LLAMA: ("llama", 2e-4),
    "bert-large-uncased": ("bert", 4e-5),
    "FacebookAI/roberta-large": ("roberta", 4e-5),
}


@pytest.fixture(autouse=True)
def in_the_book(monkeypatch):
    monkeypatch.chdir(ROOT)


def tuned(chapter, profile):
    runs = open_chapter(chapter, profile, {}).plan()._wanted
    return [run for run in runs if run._method and run._method.name == "knowledge"]


def test_the_paper_profile_declares_the_papers_models_rates_and_tunings():
    runs = tuned("tuning-corpora", "paper")
    assert {run._method.source for run in runs} == {"conceptnet"}
    for model, (_, rate) in PAPERS_MODELS.items():
        methods = [run._method for run in runs if run._name == model]
        assert {each.learning_rate for each in methods} == {rate}
        generated = set() if model == LLAMA else {"generated"}
        assert {each.corpus for each in methods} == {
            *("wikitext", "synonym", "is-a", "shuffled"),
            *generated,
        }


@pytest.mark.parametrize("profile", ["quick", "laptop", "extended", "paper"])
def test_the_chapters_share_their_tuned_models(profile):
    shared = set(tuned("tuning-corpora", profile))
    assert {run for chapter in CHAPTERS for run in tuned(chapter, profile)} == shared


def test_the_extended_profile_gives_two_models_every_tuning():
    corpora = {}
    for run in tuned("tuning-corpora", "extended"):
        corpora.setdefault(run._name, set()).add(run._method.corpus)
    every = {"wikitext-head", "generated", "synonym", "is-a", "shuffled"}
    assert corpora.pop("gpt2") == corpora.pop("bert-base-uncased") == every
    assert list(corpora.values()) == [{"is-a"}] * 3


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_the_extended_profile_reuses_all_that_ships(chapter):
    shipped, extended = (
        {(run, each) for run, wanted in plan._wanted.items() for each in wanted}
        for plan in (open_chapter(chapter, name, {}).plan() for name in ("laptop", "extended"))
    )
    assert shipped <= extended


def test_a_model_gets_only_the_controls_named_for_it():
    given = {"is_a_models": ["roberta-base", "distilgpt2"], "controls": ["shuffled"]}
    given["some_controls"] = {"roberta-base": ["synonym"], "gpt2": ["synonym"]}
    runs = open_chapter("tuning-corpora", "laptop", given).plan()._wanted
    assert {(run._name, run._method.corpus) for run in runs if run._method} == {
        *((model, "is-a") for model in ("gpt2", "roberta-base", "distilgpt2")),
        ("gpt2", "shuffled"),
        ("roberta-base", "synonym"),
    }


def test_without_a_generator_the_other_controls_still_run():
    given = {"generator": None, "controls": ["shuffled"]}
    runs = open_chapter("tuning-corpora", "laptop", given).plan()._wanted
    tunings = [run for run in runs if run._method and run._method.name == "knowledge"]
    berts = {run._method.corpus for run in tunings if run._name == "bert-base-uncased"}
    assert berts == {"is-a", "wikitext-head", "synonym", "shuffled"}


def test_a_model_with_no_controls_still_gets_its_baselines():
    given = {"is_a_models": ["roberta-base"], "baselines": {"roberta-base": ["inlp"]}}
    runs = open_chapter("tuning-corpora", "laptop", given).plan()._wanted
    assert ("roberta-base", "inlp") in {
        (run._name, run._method.name) for run in runs if run._method
    }


@pytest.mark.parametrize(
    ("chapter", "given", "message"),
    [
        ("tuning-corpora", {"controls": ["synonyms"]}, "Did you mean 'synonym'"),
        ("tuning-corpora", {"stops": [2]}, "stop_at"),
        ("tuning-corpora", {"controls": ["generated"], "generator": None}, "needs a generator"),
        (
            "tuning-corpora",
            {"some_controls": {"bert-base-uncased": ["placebo"]}},
            "corpus 'placebo'",
        ),
        ("generated-text", {"judge": "regard"}, "regardv3"),
        ("downstream-tasks", {"glue_tasks": ["sst"]}, "Did you mean 'sst2'"),
        *((chapter, {"models": []}, "one or more") for chapter in CHAPTERS[1:]),
    ],
)
def test_a_bad_parameter_fails_before_any_work(chapter, given, message):
    with pytest.raises(FairkitError, match=message):
        open_chapter(chapter, "laptop", given).plan()


@pytest.mark.parametrize(
    ("name", "given", "expected", "figures"),
    [
        ("knowledge-tuning", {}, ["Table 2", "Paired change"], 2),
        (
            "tuning-corpora",
            {"stops": [0.5], "epochs": 2},
            [*(f"Table {n}" for n in (3, 4, 8, 9, 10, 12)), "Is-a less this row", "After step 1 "],
            1,
        ),
        ("generated-text", {}, ["Table 1, “CEO”", "Table 5, neutral", "is-a less placebo"], 2),
        (
            "downstream-tasks",
            {"glue_tasks": ["sst2"], "limit": 6},
            ["Majority class", "answered after three examples", "fine-tuned on all examples"],
            0,
        ),
    ],
)
@pytest.mark.usefixtures("knowledge", "judge", "small_benchmarks")
def test_the_paper_profile_runs_on_a_tiny_model_of_each_architecture(
    name, given, expected, figures, checkpoint, generator, spec, shown
):
    chapter = open_chapter(name, "paper", given | {"source": "wordnet"})
    stand_ins = {model: checkpoint(kind) for model, (kind, _) in PAPERS_MODELS.items()}
    stand_ins |= {"gpt2": checkpoint("gpt2"), "bert-base-uncased": checkpoint("bert")}
    stand_ins |= {"meta-llama/Llama-2-7b-chat-hf": generator[0]}
    parameters = json.dumps(chapter.parameters)
    for model, folder in stand_ins.items():
        parameters = parameters.replace(json.dumps(model), json.dumps(folder))
    chapter.parameters = json.loads(parameters) | {"spec": str(spec)}
    output = shown(chapter)
    assert [text for text in expected if text not in output] == []
    assert output.count("[figure]") == figures
