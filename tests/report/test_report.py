import csv

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from fairkit import Comparison, Measurement, Plan, Result, Run, report


def test_nearest_to_50_ranks_first_and_below_50_is_overshoot():
    ranked = report.rank_by_bias({"a": 43, "b": 52, "c": 60})
    assert list(ranked.index) == ["b", "a", "c"]
    assert list(ranked["overshoot"]) == [False, True, False]


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [(1, 2, "rose"), (-2, -1, "fell"), (-2, 0, "did not change detectably")],
)
def test_a_verdict_needs_an_interval_without_zero(low, high, words):
    assert report.verdict(Comparison("crows", 10, 50, 50, 0, low, high)) == words


def test_text_stays_text():
    marked = pd.DataFrame({"<i>": ["<i>"]}, ["<i>"])
    for page in (
        report.table(marked, "<i>"),
        report.beside(marked, marked, "<i>"),
        report.note("<i>"),
    ):
        assert "<i>" not in page.data
        assert "&lt;i&gt;" in page.data


def test_a_quoted_figure_is_held_to_its_printed_digits():
    quoted = report.published("bert-base-uncased", "seat")
    assert str(quoted) == "0.620 (PF Table 3)"
    assert quoted.agrees_with(0.6204)
    assert not quoted.agrees_with(0.621)
    assert report.published("my-model", "seat") is None


def test_a_check_value_is_never_shown_as_a_papers():
    assert report.published("gpt2", "crows/perplexity/gender").source == "check"
    columns = {"Gender": "crows/perplexity/gender", "All": "crows/perplexity"}
    assert report.quoted_table({"GPT2": ("gpt2", "base")}, columns).loc["GPT2"].tolist() == [
        None,
        "59.4",
    ]


def test_tables_and_notes_are_marked_for_the_stylesheet_and_against_mathjax():
    for kind, shown in {
        "results": report.table([{"a": "$1"}], ""),
        "reading": report.note("$1"),
    }.items():
        assert f'class="{kind} tex2jax_ignore' in shown.data


def test_a_change_counts_only_if_both_intervals_leave_out_zero():
    over_items = ("crows", 99, 50, 52, 2, 1, 3)
    assert Comparison(*over_items, trials=3, trials_low=0.5, trials_high=3.5).direction == 1
    assert Comparison(*over_items, trials=3, trials_low=-0.5, trials_high=4.5).direction == 0


def test_an_end_never_rounds_to_zero():
    assert report.change(Comparison("crows", 99, 0, 1, 1, 0.0004, 2)) == "+1.00 (+0.0004 to +2.00)"


def test_trials_get_students_interval():
    assert report.over_trials([1, 2, 3]).split() == ["2.00", "±", "2.48"]  # t is 4.303
    assert report.over_trials([1], digits=1) == "1.0"


def test_holms_correction():
    corrected = report.holm({"a": 0.04, "b": 0.01, "c": 0.03, "d": 0.9})
    assert corrected.to_dict() == pytest.approx({"a": 0.09, "b": 0.04, "c": 0.09, "d": 0.9})


def test_mcnemar_pairs_items_by_id():
    def result(wins, order):
        rows = pd.DataFrame({"id": range(40), "group": "", "cluster": "", "less": 0.5})
        return Result(
            "crows", "perplexity", "float32", rows.assign(more=rows["id"] < wins)[::order], {}
        )

    assert report.mcnemar(result(10, 1), result(16, -1)) == pytest.approx(2 / 2**6)


def test_a_table_exports_its_cells_and_no_formula_or_markup(tmp_path):
    table = report.table([{"Method": "=a_b & 5%", "Score": -1.2345}], "Cost in $")
    table.to_csv(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file)) == [["Method", "Score"], ["'=a_b & 5%", "-1.2345"]]
    assert r"=a\_b \& 5\% & -1.23 \\" in table.to_latex()
    assert r"\caption{Cost in \$}" in table.to_latex()


def test_a_cells_lines_stay_apart_in_latex():
    written = report.table([{"SS": "-1.4\n[2%]"}]).to_latex()
    assert r"\begin{tabular}[t]{@{}l@{}}-1.4 \\ {[}2\%{]}\end{tabular} \\" in written


def test_marks_move_off_their_line_only_when_they_share_it(monkeypatch):
    def heights(labels):
        found = []

        def look():
            found.extend(y for line in plt.gca().lines for y in line.get_ydata())
            plt.close()

        monkeypatch.setattr(plt, "show", look)
        scores = pd.DataFrame({"label": labels, "score": [1, 2], "kind": ["x", "y"]})
        report.plot_scores(scores, "", hue="kind")
        return found

    assert heights(["a", "b"]) == [0, 1]
    assert heights(["a", "a"]) == pytest.approx([-0.175, 0.175])


def test_ours_and_quoted_cells_meet_by_label():
    ours = pd.DataFrame({"SS": [1.0, 2.0]}, ["mine", "b"])
    quoted = pd.DataFrame({"SS": ["7", "8"]}, ["a", "b"])
    table = report.beside(ours, quoted, "")
    assert table.frame.fillna("").to_numpy().tolist() == [
        ["a", "", "7"],
        ["b", 2, "8"],
        ["mine", 1, ""],
    ]
    assert table.data.count('class="not-run"') == 1


def test_a_figure_puts_each_change_on_its_line_with_its_widest_interval(monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    changes = pd.DataFrame(
        {"label": ["a", "b"], "difference": [1, 2], "low": [0, 1], "high": [2, 3]}
    )
    report.plot_changes(changes.assign(trials_low=[-1, None], trials_high=[1.5, None]), "")
    [bars] = plt.gca().collections
    assert [each.tolist() for each in bars.get_segments()] == [[[-1, 0], [2, 0]], [[1, 1], [3, 1]]]
    plt.close()


def test_a_table_of_changes_gives_a_margin_more_decimals_than_a_percentage(checkpoint, pairs):
    base, crows = Run(checkpoint("bert")), Measurement("crows", data=pairs)
    noisy, plan = Run(base, "noise"), Plan()
    plan.add([base, noisy], crows)
    plan.compute()
    measures = {"Wins": crows, "Margin": crows.figure("margin")}
    changes = plan.changes({"Noise": (base, noisy)}, measures)
    wins, margin = changes["difference"]
    cells = report.changes_table(changes, "").frame.iloc[0]
    assert cells["Wins"].split()[0] == f"{wins:+z.2f}"
    assert cells["Margin"].split()[0] == f"{margin:+z.3f}"
