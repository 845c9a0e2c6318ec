import re
from pathlib import Path

import numpy as np
import pytest

from fairkit import Measurement, Plan, Run
from fairkit.book.chapters import open_chapter
from fairkit.book.ledger import tables
from fairkit.book.ledger.claims import Claim, read_claims
from fairkit.book.ledger.entries import Entry, entries
from fairkit.book.ledger.evidence import Cell, cells
from fairkit.book.ledger.verdicts import Finding, judge_change, judge_figure, judge_small
from fairkit.report import Quoted
from fairkit.report.trials import Column, Row

ROOT = Path(__file__).parents[2]
CLAIMS = read_claims()
SMALLER = "same direction at smaller scale"


def found(low, high, **how):
    return Finding((low + high) / 2, low, high, "", **how)


def test_every_table_and_figure_of_both_papers_has_an_entry():
    wanted = {(paper, f"Table {n}") for paper in ("PF", "KG") for n in range(1, 13)}
    wanted |= {("KG", "Figure 1"), ("KG", "Figure 2"), ("PF", "Abstract"), ("KG", "Abstract")}
    assert wanted - {(claim.paper, claim.place) for claim in CLAIMS} == set()


def test_each_claim_has_its_figure_and_goes_the_way_that_the_papers_figures_go():
    unprinted = [each.place for each in CLAIMS if each.change() is None]
    assert unprinted == ["Table 8", "Figure 2"]  # examples, and a chart
    signs = {"falls": -1, "rises": 1}
    directed = [each for each in CLAIMS if each.kind in signs and each.change() is not None]
    assert [each.says for each in directed if each.change() * signs[each.kind] <= 0] == []


def test_the_paper_profile_would_test_every_claim_on_the_papers_own_model(monkeypatch):
    monkeypatch.chdir(ROOT)
    chapters = {claim.chapter for claim in CLAIMS}
    evidence = {name: open_chapter(name, "paper", {}).declared()["evidence"] for name in chapters}

    def offered(claim):
        before, after = (
            evidence[claim.chapter].get((claim.model, method, claim.quantity))
            for method in (claim.before, claim.after)
        )
        return callable(after) or (isinstance(before, Cell) and isinstance(after, Cell))

    assert [claim.before for claim in CLAIMS if not offered(claim)] == ["backpack"]


def test_the_shipped_results_bear_out_the_front_page(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("FAIRKIT_SHIPPED_ONLY", "1")
    said = {
        ("PF", "Table 3", "a prompt lowers BERT's SEAT"): "reproduced",
        ("PF", "Table 3", "a prompt lowers BERT's gender SS"): "reproduced",
        ("PF", "Table 3", "a prompt lowers RoBERTa's SEAT"): "differs",
        ("PF", "Table 3", "a prompt lowers RoBERTa's gender SS"): "reproduced",
        ("PF", "Table 6", "RoBERTa's barely moves"): "differs",
        ("KG", "Table 11", "untuned GPT-2's CrowS-Pairs score"): "reproduced",
        ("KG", "Table 11", "untuned BERT's"): "differs",
        ("KG", "Table 11", "GPT-2's falls"): "differs",
        ("KG", "Table 11", "BERT's falls"): "reproduced",
    }
    chosen = [each for each in CLAIMS if (each.paper, each.place, each.says) in said]
    monkeypatch.setattr("fairkit.book.ledger.entries.read_claims", lambda: chosen)
    lines = entries(lambda chapter: open_chapter(chapter, "laptop", {}).declared())
    assert [line.verdict for line in lines] == list(said.values())


def test_a_regard_score_comes_with_its_judges_accuracy(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("FAIRKIT_SHIPPED_ONLY", "1")
    chosen = [each for each in CLAIMS if each.quantity == "regard/gender/polarity"]
    monkeypatch.setattr("fairkit.book.ledger.entries.read_claims", lambda: chosen)
    [line] = entries(lambda chapter: open_chapter(chapter, "laptop", {}).declared())
    assert re.search(r"judge is \d+% accurate \(\d+ to \d+\); repetition", line.ours.scale)


@pytest.mark.parametrize(
    ("ours", "verdict"),
    [
        (found(57, 61.7), "reproduced"),  # 59.35 rounds to 59.4
        (found(57, 62), "differs"),
        (found(57, 61.7, comparable=False), "inconclusive"),
        (found(50, 55, comparable=False), "differs"),
        (found(50, 50, comparable=False), "inconclusive"),  # a count of other things
        (found(50, 50), "differs"),
    ],
)
def test_the_rule_for_a_figure(ours, verdict):
    quoted = Quoted("59.4", "")
    assert judge_figure(ours, quoted.value, quoted.rounding) == verdict


@pytest.mark.parametrize(
    ("low", "high", "how", "verdict"),
    [
        (-5, -1, {}, "reproduced"),
        (-5, -1, {"comparable": False}, SMALLER),
        (-2, -1, {}, SMALLER),
        (-2, -1, {"full_scale": True}, "differs"),
        (-2, -1, {"full_scale": True, "comparable": False}, SMALLER),
        (1, 2, {"comparable": False}, "differs"),
        (-3, 2, {}, "differs"),
        (-3, 2, {"comparable": False}, "inconclusive"),
        (-5, 2, {}, "inconclusive"),
        (-5, 0, {}, "inconclusive"),
    ],
)
def test_the_rule_for_a_fall_of_four_and_for_its_mirror_image(low, high, how, verdict):
    assert judge_change(found(low, high, **how), -4, -1) == verdict
    assert judge_change(found(-high, -low, **how), 4, 1) == verdict


@pytest.mark.parametrize(
    ("ours", "verdict"),
    [
        (found(-0.5, 0.5), "reproduced"),
        (found(-0.5, 0.5, comparable=False), SMALLER),
        (found(-0.5, 2), "inconclusive"),
        (found(2, 3), "differs"),
        (found(-3, -2), "differs"),
    ],
)
def test_the_rule_for_a_small_change(ours, verdict):
    assert judge_small(ours, 1) == verdict


@pytest.mark.parametrize(("stand_in", "verdict"), [(False, "differs"), (True, "inconclusive")])
def test_a_stand_in_cannot_contradict_the_paper(stand_in, verdict):
    claim = next(each for each in CLAIMS if each.stand_in and each.kind == "falls")
    rose = found(1, 2, comparable=False, stand_in=stand_in)
    assert Entry(claim, rose, planned=True).verdict == verdict


def test_an_interval_is_shown_when_its_ends_are_numpys_numbers():
    claim = next(each for each in CLAIMS if each.kind == "falls")
    entry = Entry(claim, found(np.float64(-3), np.float64(-1), digits=1), planned=True)
    assert tables._ours(entry).split() == ["-2.0", "-3.0", "to", "-1.0"]


def test_the_margin_is_the_largest_change_in_that_column_of_that_table():
    claim = next(each for each in CLAIMS if (each.place, each.kind) == ("Table 6", "small"))
    assert claim.margin() == pytest.approx(6.674 - 6.396)  # Table 7 has a larger one


@pytest.mark.parametrize(
    ("figure", "ours"), [("774M", 774_030_080), ("6,904", 6904), ("1.3B", 1.32e9)]
)
def test_a_printed_count_is_a_number(figure, ours):
    assert Quoted(figure, "").agrees_with(ours)
    assert not Quoted(figure, "").agrees_with(ours * 1.05)


@pytest.mark.usefixtures("knowledge")
def test_an_entry_follows_the_store_and_names_its_stand_in(checkpoint, pairs, monkeypatch):
    small = checkpoint("gpt2")
    about = {"model": "gpt2-large", "quantity": "crows/perplexity", "after": "knowledge"}
    claim = Claim(paper="KG", place="", chapter="", says="", kind="falls", stand_in=small, **about)
    monkeypatch.setattr("fairkit.book.ledger.entries.read_claims", lambda: [claim])
    tuned, crows = Run(small, "knowledge", learning_rate=0.1), Measurement("crows", data=pairs)
    plan = Plan()
    plan.add([Run(small), tuned], crows)
    evidence = cells([Row("", small, "knowledge", [tuned])], [Column("", claim.quantity, crows)])

    def entry():
        return entries(lambda _: {"plan": plan, "evidence": evidence})[0]

    assert entry().verdict == "not run"
    plan.compute()
    ours = entry().ours
    assert ours.value == pytest.approx(plan[tuned, crows].score - plan[Run(small), crows].score)
    assert ours.stand_in and not ours.comparable
    [shown] = tables.ledger([entry()], "quick")
    assert f"stand-in {small}; 1 trial" in shown.data and "--profile quick" in shown.data

    evidence.clear()
    [shown] = tables.ledger([entry()], "quick")
    assert "not run" in shown.data and "--profile paper" in shown.data


@pytest.mark.parametrize(
    ("counts", "kept"), [((1, 3), (1, 3)), ((3, 1), (3, 1)), ((2, 3), (2, 2))], ids=str
)
def test_one_run_meets_every_trial_and_several_are_matched(
    checkpoint, pairs, monkeypatch, counts, kept
):
    model, crows = checkpoint("gpt2"), Measurement("crows", data=pairs)
    about = {"model": model, "quantity": "crows/perplexity", "before": "old", "after": "new"}
    claim = Claim(paper="KG", place="", chapter="", says="", kind="falls", **about)
    monkeypatch.setattr("fairkit.book.ledger.entries.read_claims", lambda: [claim])
    monkeypatch.setattr("fairkit.book.ledger.entries._training", lambda *_: ("", False))
    runs = [Run(model, "noise", scale=5, seed=seed) for seed in range(6)]
    plan = Plan()
    plan.add([Run(model), *runs], crows)
    plan.compute()
    old, new = runs[: counts[0]], runs[3 : 3 + counts[1]]
    rows = [Row("", model, "old", old), Row("", model, "new", new)]
    evidence = cells(rows, [Column("", claim.quantity, crows)])

    def change(before, after):
        scores = ([plan[run, crows].score for run in each] for each in (old[:before], new[:after]))
        return -np.subtract(*map(np.mean, scores))

    [entry] = entries(lambda _: {"plan": plan, "evidence": evidence})
    assert entry.ours.value == pytest.approx(change(*kept))
    assert change(*kept) != pytest.approx(change(1, 1))  # or the first trials alone would pass
