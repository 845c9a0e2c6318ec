import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fairkit import FairkitError, Result, compare
from fairkit.report import published
from fairkit.report.prompt_study import init_grid, prompt_row
from fairkit.report.tables import signed_end
from fairkit.report.trial_tables import Changes, beside_paper, over_trials
from fairkit.report.trials import Column, Contrast, Row, contrast

GAP = Column("Gap", "seat", "trained", "untrained")


def result(gaps):
    ids = [f"{number:03}" for number in range(len(gaps))]
    rows = pd.DataFrame({"id": ids, "group": "all", "cluster": "", "gap": gaps})
    return Result("held-out", "total-variation", "float32", rows, {})


def study(before, after):
    """A stand-in for a plan, and a row of trials with their placebos."""
    plan = {(n, "untrained"): result(each) for n, each in enumerate(before)}
    plan |= {(n, "trained"): result(each) for n, each in enumerate(after)}
    row = Row("mine", "bert-base-uncased", "prompt/neutral", range(len(after)), range(len(before)))
    return plan, row


def test_a_cell_has_the_papers_interval():
    # Five values with the mean and deviation of the paper's best row, printed 0.330 ± 0.071 (0.057)
    values = 0.330 + 0.057 * stats.zscore([1, 2, 3, 4, 5], ddof=1)
    assert over_trials(list(values), 3) == "0.330 ± 0.071 (0.057)"
    assert over_trials([0.33], 3) == "0.330"
    assert over_trials([], 3) is None


def test_both_intervals_of_a_change():
    chance = np.random.default_rng(0)
    before, after = chance.normal(30, 5, (3, 40)), chance.normal(20, 5, (3, 40))
    plan, row = study(before, after)
    change = contrast(plan, row.placebo, row, GAP)
    by_trial = stats.ttest_rel(after.mean(axis=1), before.mean(axis=1)).confidence_interval()
    by_item = compare(result(before.mean(axis=0)), result(after.mean(axis=0)))
    assert change.difference == pytest.approx(after.mean() - before.mean())
    assert change.over_trials == pytest.approx(tuple(by_trial))
    assert change.over_items == pytest.approx((by_item.low, by_item.high))


def test_one_run_is_set_against_every_trial():
    plan, row = study([[10, 10]], [[7, 7], [8, 8], [9, 9]])
    changes = Changes(plan, {"x": (row.placebo, row)}, [GAP])
    assert changes.cells["x"][0][1].over_trials == pytest.approx((-4.484, 0.484), abs=1e-3)
    assert changes.reading("x") == "Gap fell over items but not over trials (-2.00)"


@pytest.mark.parametrize(
    ("end", "shown"),
    [(-3.37, "-3.4"), (-0.047, "-0.05"), (0.0004, "+0.0004"), (0.0, "+0.0"), (-1e-15, "+0.0")],
)
def test_an_intervals_end_shows_its_side_of_zero(end, shown):
    assert signed_end(end, 1) == shown


def test_an_arrow_never_stands_over_an_interval_that_seems_to_reach_zero():
    plan, row = study([[10, 10]], [[9.996, 9.996]])
    shown = Changes(plan, {"x": (row.placebo, row)}, [GAP]).table("").data
    assert "↓\nitems -0.004, -0.004" in shown.replace("\N{NBSP}", " ")


def test_trials_on_other_items_are_refused():
    plan, row = study([[1, 2]] * 2, [[1, 2], [1, 2, 3]])
    with pytest.raises(FairkitError, match="differ in their items"):
        contrast(plan, row.placebo, row, GAP)


@pytest.mark.parametrize(
    ("items", "trials", "direction"),
    [
        ((-2, -1), (-3, -1), -1),
        ((1, 2), None, 1),
        ((1, 2), (-1, 3), 0),
        ((-1, 2), (1, 2), 0),
        ((0, 0), (0, 0), 0),
    ],
)
def test_a_change_needs_every_interval_to_leave_out_zero(items, trials, direction):
    assert Contrast(0, items, trials).direction == direction


def test_each_line_says_whose_figures_it_holds():
    plan, row = study([[4, 4], [4, 4]], [[1, 1], [3, 3]])
    quoted = Row("INLP", "bert-base-uncased", "inlp")
    cells = beside_paper(plan, [row, quoted], [GAP], "").data.split("<td")[1:]
    assert [cell.partition(">")[2].partition("<")[0] for cell in cells] == [
        *("mine", "ours, 2 trials", "2.00 ± 12.71 (1.41)"),
        *("", "quoted", "0.454 ± 0.092 (0.074)"),
        *("", "placebo", "4.00 ± 0.00 (0.00)"),
        *("INLP", "quoted", "0.204"),
    ]


@pytest.mark.parametrize(
    ("model", "init", "change", "figure"),
    [
        ("bert-base-uncased", "female-biased", {}, "0.330"),
        ("bert-base-uncased", "female-biased", {"names": True}, "0.397"),
        ("bert-base-cased", "female-biased", {"names": True}, "0.414"),
        ("bert-base-uncased", "female-biased", {"group_options": False}, "0.335"),
        ("bert-base-uncased", "female-biased", {"divergence": "model-reference"}, None),
        ("bert-base-uncased", "neutral", {"names": True}, None),
        ("roberta-base", "female-biased-roberta", {}, "0.702"),
    ],
)
def test_a_row_stands_beside_its_own_published_figure(model, init, change, figure):
    row = prompt_row("", model, init, 1, spec="gender", **change)
    quoted = published(model, "seat", method=row.method)
    assert (quoted and quoted.figure) == figure


def test_one_run_is_never_counted_as_several_trials():
    assert len(prompt_row("", "any", "a b", 3, spec="gender", epochs=0).runs) == 1
    assert len(prompt_row("", "any", "a b", 3, spec="gender", epochs=1).placebos) == 3


def test_a_misspelt_row_in_more_trials_is_refused():
    with pytest.raises(FairkitError, match="Did you mean 'neutral'"):
        init_grid(["any"], ["neutral"], 1, {"any nuetral": 5}, [], spec="gender")


@pytest.mark.parametrize(("models", "trials"), [([], 1), (["any"], 0), (["any"], 6)])
def test_a_grid_that_cannot_be_filled_is_refused(models, trials):
    with pytest.raises(FairkitError):
        init_grid(models, ["neutral"], trials, {}, [], spec="gender")
