import pytest

from fairkit import Comparison, report
from fairkit.report.published import with_spread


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
    for page in (report.table([{"<i>": "<i>"}], "<i>"), report.note("<i>")):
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
    assert with_spread("gpt2", "crows/perplexity/gender", "base") is None
    assert with_spread("gpt2", "crows/perplexity", "base") == "59.4"


def test_tables_and_notes_are_marked_for_the_stylesheet_and_against_mathjax():
    for kind, shown in {
        "results": report.table([{"a": "$1"}], ""),
        "reading": report.note("$1"),
    }.items():
        assert f'class="{kind} tex2jax_ignore' in shown.data
