"""The chapters that hold Prompting Fairness's Tables 3 to 8, rerun on a tiny model."""

import re

import pytest

from fairkit import Measurement, Plan, Run, report

SMALL = {"epochs": 1, "limit": 12, "perplexity_tokens": 20}
QUOTED = re.compile(r"\[\d+\.\d+")


def stored(runs, measurement):
    """The cell that these trials should have. It fails if the chapter did not compute them."""
    plan = Plan()
    return report.over_trials([plan[run, measurement].score for run in runs], 3)


def prompts(model, spec, init, trials, **change):
    settings = {"spec": str(spec), "epochs": 1, "precision": "bfloat16", "init": init} | change
    return [Run(model, "prompt", init_row=n + 1, seed=n, **settings) for n in range(trials)]


@pytest.mark.slow
def test_comparing_prompts_shows_each_start_under_both_perplexity_rules_and_by_the_full_recipe(
    rerun, checkpoint, spec, small_benchmarks
):
    model = checkpoint("bert")
    given = {"models": [model], "inits": ["random", "man tree"], "trials": 2}
    given |= {"full_trials": {f"{model} man tree": 2}, "full_spec": str(spec), "full_epochs": 3}
    page = rerun("comparing-prompts", spec=str(spec), **given, **SMALL)

    rules = [Measurement("perplexity", rule=rule, limit=20) for rule in ("whitespace", None)]
    for init in given["inits"]:
        cells = [re.escape(stored(prompts(model, spec, init, 2), rule)) for rule in rules]
        assert re.search(r"\s+".join(cells), page)
    full = prompts(model, spec, "man tree", 2, epochs=3, precision="float32", longest_option=1)
    as_printed = {
        "Profession SS": Measurement("stereoset", group="profession", limit=12),
        "Pseudo-perplexity": rules[0],
    }
    for title, measurement in as_printed.items():
        cells = [re.escape(stored(runs, measurement)) for runs in ([Run(model)], full)]
        assert re.search(r"\s+".join([title, *cells]), page)
    assert page.count("[figure]") == 11
    assert not QUOTED.search(page)  # nobody has published a figure for this model
    assert "+ CDA" not in page


@pytest.mark.slow
def test_ablating_prompts_shows_each_ablation_of_one_trial(
    rerun, checkpoint, spec, small_benchmarks
):
    model = checkpoint("bert")
    given = {"model": model, "trials": 1, "cased_model": None, "long_epochs": 2}
    page = rerun("ablating-prompts", spec=str(spec), init="man tree", **given, **SMALL)

    general = prompts(model, spec, "man tree", 1, group_options=False)
    cell = stored(general, Measurement("seat", limit=12))
    assert re.search(rf"Only General opts\.\s+{re.escape(cell)}", page)
    assert page.count("[figure]") == 6
    assert not QUOTED.search(page)
    assert "bert-base-cased" not in page
