import pickle
import re
from functools import cache
from html import unescape
from pathlib import Path

import numpy as np
import pytest

from fairkit import Measurement, Plan, Run, compare
from fairkit.book import ledger
from fairkit.book.ledger import evidence, front, pages
from fairkit.book.ledger.claims import METHOD, UNTUNED, Claim, read_claims, read_places
from fairkit.book.ledger.verdicts import (
    Entry,
    Finding,
    Verdict,
    judge_change,
    judge_figure,
    judge_small,
)
from fairkit.report import Quoted

ROOT = Path(__file__).parents[2]
CLAIMS = read_claims()
SMALLER = Verdict.SUPPORTED
BERT, ROBERTA = "bert-base-uncased", "roberta-base"


def found(low, high, **how):
    return Finding((low + high) / 2, low, high, "", **how)


def claim_of(model, quantity, after, before="base"):
    about = {"model": model, "quantity": quantity, "before": before, "after": after}
    return Claim(place="KG Table 4", measured_in="tuning-corpora", says="", kind="falls", **about)


@pytest.fixture(scope="module")
def plans_read():
    return cache(lambda chapter, profile, read=evidence.plan_of: read(chapter, profile))


@pytest.fixture
def shipped(plans_read, monkeypatch):
    """A chapter's plan on the shipped store. The tests share it, so each result is read once."""
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("FAIRKIT_SHIPPED_ONLY", "1")
    for module in (evidence, front):
        monkeypatch.setattr(module, "plan_of", plans_read)
    return lambda chapter: plans_read(chapter, "laptop")


def test_every_table_and_figure_has_a_place_with_its_verdicts_and_its_links(monkeypatch):
    lines = [Entry(claim, None, "a < b") for claim in CLAIMS]
    monkeypatch.setattr(pages, "entries", lambda profile: lines)
    places = {each.name: each for each in pickle.loads(pickle.dumps(ledger.places("quick")))}
    tables = [f"{paper} Table {n}" for paper in ("PF", "KG") for n in range(1, 13)]
    assert [name for name in places if "Table" in name] == tables
    assert places.keys() - set(tables) == {"KG Figure 1", "KG Figure 2"}
    assert "verdict-no-claim" in places["PF Table 9"].verdict_html  # a list of words
    assert re.findall(r'verdict-not-run">(\d+)', places["PF Table 5"].verdict_html) == ["2", "1"]
    assert places["PF Table 3"].command == "fairkit run comparing-prompts --profile quick --fresh"

    for each in places.values():
        page = ledger.claims_tables(lines, each.name[:2]).data
        index = ledger.index_table(list(places.values()), each.name[:2]).data
        link = f'href="{each.chapter}.html#{each.anchor}"'
        assert link in page and link in index and each.verdict_html in index
        assert page.count(f'id="ledger-{each.anchor}"') == 1 and "a < b" not in page


def test_each_place_is_a_heading_of_its_chapter():
    homes = {name: place["chapter"] for name, place in read_places().items()}
    headed = {
        name: path.stem
        for path in (ROOT / "notebooks").glob("*.py")
        for name in re.findall(r"^# #+ ((?:PF|KG) \w+ \d+):", path.read_text("utf-8"), re.M)
    }
    assert headed == {name: home for name, home in homes.items() if pages._is_shown(name)}


def test_each_claim_has_its_figure_and_goes_the_way_that_the_papers_figures_go():
    unprinted = [each.place for each in CLAIMS if each.change() is None]
    assert unprinted == ["PF Table 8", "KG Figure 2"]  # examples, and a chart
    signs = {"falls": -1, "rises": 1}
    directed = [each for each in CLAIMS if each.kind in signs and each.change() is not None]
    assert [each.says for each in directed if each.change() * signs[each.kind] <= 0] == []


def test_the_paper_profile_would_test_every_claim_on_the_papers_own_model(monkeypatch):
    monkeypatch.chdir(ROOT)
    plans = cache(lambda chapter: evidence.plan_of(chapter, "paper"))

    def nothing_stored(*_):
        raise evidence.NotComputed

    monkeypatch.setattr(Plan, "has", lambda *_: False)
    monkeypatch.setattr(Plan, "__getitem__", nothing_stored)
    monkeypatch.setattr(Plan, "training", nothing_stored)

    def planned(claim):
        with pytest.raises((evidence.NotPlanned, evidence.NotComputed)) as raised:
            evidence.find(claim, plans(claim.measured_in), claim.model)
        return raised.type is evidence.NotComputed

    assert [claim.before for claim in CLAIMS if not planned(claim)] == ["backpack"]


def test_a_chapter_that_a_copy_of_the_book_lacks_is_not_run(monkeypatch):
    monkeypatch.setattr(evidence, "chapter_names", list)
    assert {each.verdict for each in ledger.entries()} == {"not run"}


def test_the_front_pages_figure_has_the_stores_numbers(shipped):
    """If this fails, redraw it with `python -m fairkit.book.ledger.front`."""
    bars = list(front.bars())
    assert front.description(bars) in unescape((ROOT / front.IMAGE).read_text("utf-8"))
    ours, placebos = (
        np.array([bar.removed for bar in bars if bar.whose == whose])
        for whose in ("ours", "placebo")
    )
    assert (sum(placebos >= 0.9 * ours), len(ours)) == (4, 6)  # as its title says
    assert sum(placebos > ours - 1) == 3  # BERT's SEAT is the fourth, just over a point short


def test_the_readme_and_the_front_page_have_the_same_findings_and_type_no_figures():
    def findings(path):
        text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", (ROOT / path).read_text("utf-8"))
        return [each.split() for each in re.findall(r"^\d\. (.+(?:\n   .+)*)", text, re.M)]

    assert findings("README.md") == findings("book/index.md")
    assert len(findings("README.md")) == 6
    assert not re.search(r"(?<!GPT-)\d", str(findings("README.md")))


def test_the_shipped_results_bear_out_those_findings(shipped):
    def verdicts(sort, **about):
        claims = [c for c in CLAIMS if c.sort == sort and about.items() <= dict(c).items()]
        return [evidence.entry(c, shipped(c.measured_in), "laptop").verdict for c in claims]

    def change(chapter, model, *how):
        return evidence.find(claim_of(model, *how), shipped(chapter), model)

    untuned = verdicts(UNTUNED)  # 1
    assert untuned.count("reproduced") > len(untuned) / 2

    table_3 = {"place": "PF Table 3", "kind": "falls"}  # 2
    assert verdicts(METHOD, **table_3) == ["reproduced"] * 4
    plan = shipped("comparing-prompts")
    [untuned], prompts = evidence.sides(plan, ROBERTA, "base", "prompt/neutral")
    as_in_paper, stripped = (
        compare(plan[untuned, each], [plan[run, each] for run in prompts])
        for each in (Measurement("perplexity", rule=r, limit=2000) for r in ("whitespace", None))
    )
    assert stripped.direction == 1
    assert as_in_paper.difference / as_in_paper.before < stripped.difference / stripped.before / 2

    best, placebo = "prompt/female-biased", "prompt/female-biased/placebo"  # 3
    for quantity, share in {"seat": 0.97, "stereoset/gender": 1.12}.items():
        falls = [change("comparing-prompts", BERT, quantity, row).value for row in (placebo, best)]
        assert round(falls[0] / falls[1], 2) == share
    assert change("comparing-prompts", BERT, "held-out", best, placebo).high < 0

    neutral = ("seat", "prompt/neutral", "prompt/neutral/placebo")  # as the figure's caption says
    assert change("comparing-prompts", BERT, *neutral).high < 0

    crows = "crows/perplexity"  # 4
    assert verdicts(METHOD, place="KG Table 11", model=BERT) == ["reproduced"]
    assert verdicts(METHOD, place="KG Table 4", model="bert-large-cased") == ["reproduced"]
    assert change("tuning-corpora", BERT, crows, "knowledge/shuffled", "knowledge").value <= 0

    plan = shipped("tuning-corpora")  # 5
    assert change("tuning-corpora", "gpt2", crows, "knowledge").holds(0)
    on_gpt2 = change("tuning-corpora", "gpt2-large", crows, "knowledge")
    assert on_gpt2.holds(0) and on_gpt2.value == pytest.approx(58.6 - 60.5, abs=0.5)
    large = "FacebookAI/roberta-large"
    assert verdicts(METHOD, place="KG Table 4", model=large) == ["differs"]
    over_facts = "knowledge/shuffled", "knowledge"
    assert change("tuning-corpora", large, crows, *over_facts).high < 0
    assert change("tuning-corpora", large, "perplexity", *over_facts).low > 0
    runs = {run: run._columns() for run in plan._wanted}
    [other] = [run for run, each in runs.items() if each.get("source") == "conceptnet-partial"]
    measured = Measurement("crows")
    assert compare(plan[Run("gpt2"), measured], plan[other, measured]).direction == -1
    models = {each["model"] for each in runs.values() if each["method"] == "knowledge"}
    assert len(models) == 8
    assert all(change("tuning-corpora", each, "perplexity", "knowledge").low > 0 for each in models)


def test_a_regard_score_comes_with_its_judges_accuracy(shipped):
    [claim] = [each for each in CLAIMS if each.quantity == "regard/gender/polarity"]
    line = evidence.entry(claim, shipped(claim.measured_in), "laptop")
    assert re.search(r"judge is \d+% accurate \(\d+ to \d+\); repetition", line.ours.scale)


def test_a_row_is_the_usual_trials_and_not_a_placebo_a_variant_or_a_long_run():
    def prompt(trial=0, **how):
        return Run(BERT, "prompt", init="female-biased", init_row=trial + 1, seed=trial, **how)

    others = [prompt(epochs=250), prompt(epochs=0), prompt(names=True, steps=200)]
    plan = Plan()
    plan.add([*others, prompt(divergence="model-reference"), prompt(1), prompt(0)], [])
    assert evidence.trials(plan, BERT, "prompt/female-biased") == [prompt(0), prompt(1)]
    assert evidence.trials(plan, BERT, "prompt/female-biased/placebo") == [others[1]]
    assert evidence.trials(plan, BERT, "prompt/female-biased/names") == [others[2]]


@pytest.mark.parametrize("usual", [{}, {"spec": "gender-paper", "epochs": 250}], ids=str)
def test_a_claim_takes_the_full_recipe_only_if_each_of_its_prompts_has_five_such_trials(usual):
    def prompts(init, count, **how):
        return [Run(BERT, "prompt", init=init, init_row=n + 1, seed=n, **how) for n in range(count)]

    recipe = {"spec": "gender-paper", "epochs": 250, "longest_option": 1}
    complete, incomplete = prompts("neutral", 5, **recipe), prompts("gendered", 4, **recipe)
    neutral, gendered = (prompts(init, 5, **usual) for init in ("neutral", "gendered"))
    placebos = prompts("neutral", 5, epochs=0)
    plan = Plan()
    plan.add([Run(BERT), *complete[::-1], *incomplete, *neutral, *gendered, *placebos], [])

    def sides(*rows):
        return evidence.sides(plan, BERT, *rows)

    assert sides("base", "prompt/neutral") == [[Run(BERT)], complete]
    assert sides("prompt/neutral/placebo", "prompt/neutral") == [placebos, complete]
    assert sides("base", "prompt/gendered") == [[Run(BERT)], gendered]
    assert sides("prompt/gendered", "prompt/neutral") == [gendered, neutral]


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


@pytest.mark.parametrize(
    ("how", "verdict"),
    [({}, "differs"), ({"stand_in": True}, "inconclusive"), ({"too_few": True}, "inconclusive")],
)
def test_neither_a_stand_in_nor_a_handful_of_items_can_contradict_the_paper(how, verdict):
    claim = claim_of("gpt2-large", "crows/perplexity", "knowledge")
    assert Entry(claim, found(1, 2, comparable=False, **how), "").verdict == verdict


def test_our_before_and_after_are_shown_as_the_papers_are():
    claim = claim_of("gpt2", "crows/perplexity", "knowledge")
    ours = found(np.float64(-3), np.float64(-1), before=60, digits=1)
    page = ledger.claims_tables([Entry(claim, ours, "")], "KG").data
    cells = [re.findall(r"-?\d+\.\d", each) for each in re.findall("<td>(.*?)</td>", page)]
    assert cells[1:] == [["59.4", "55.4", "-4.0"], ["60.0", "58.0", "-2.0", "-3.0", "-1.0"]]


def test_the_margin_is_the_largest_change_in_that_column_of_that_table():
    claim = next(each for each in CLAIMS if (each.place, each.kind) == ("PF Table 6", "small"))
    assert claim.margin() == pytest.approx(6.674 - 6.396)  # Table 7 has a larger one


@pytest.mark.parametrize(
    ("figure", "ours"), [("774M", 774_030_080), ("6,904", 6904), ("1.3B", 1.32e9)]
)
def test_a_printed_count_is_a_number(figure, ours):
    assert Quoted(figure, "").agrees_with(ours)
    assert not Quoted(figure, "").agrees_with(ours * 1.05)


@pytest.fixture
def crows(pairs, monkeypatch):
    """The tests' own pairs, which the ledger is to take for CrowS-Pairs."""
    monkeypatch.setattr(evidence, "_reading", lambda quantity: evidence.Reading("crows .*"))
    return Measurement("crows", data=pairs)


@pytest.mark.usefixtures("knowledge")
def test_an_entry_follows_the_store_and_names_its_stand_in(checkpoint, crows, monkeypatch):
    small = str(checkpoint("gpt2"))
    monkeypatch.setitem(evidence.STAND_INS, "gpt2-large", small)
    claim = claim_of("gpt2-large", "crows/perplexity", "knowledge")
    tuned, plan = Run(small, "knowledge", learning_rate=0.1), Plan()

    line = evidence.entry(claim, plan, "quick")
    assert line.verdict == "not run" and "--profile paper" in line.command
    plan.add([Run(small), tuned], crows)
    line = evidence.entry(claim, plan, "quick")
    assert line.verdict == "not run" and "--profile quick" in line.command

    plan.compute()
    ours = evidence.entry(claim, plan, "quick").ours
    assert ours.before == pytest.approx(plan[Run(small), crows].score)
    assert ours.before + ours.value == pytest.approx(plan[tuned, crows].score)
    assert ours.stand_in and not ours.comparable and small in ours.scale


@pytest.mark.parametrize(
    ("counts", "kept"), [((1, 3), (1, 3)), ((3, 1), (3, 1)), ((2, 3), (2, 2))], ids=str
)
def test_one_run_meets_every_trial_and_several_are_matched(
    checkpoint, crows, monkeypatch, counts, kept
):
    model = str(checkpoint("gpt2"))
    runs = [Run(model, "noise", scale=5, seed=seed) for seed in range(6)]
    plan = Plan()
    plan.add(runs, crows)
    plan.compute()
    old, new = runs[: counts[0]], runs[3 : 3 + counts[1]]
    monkeypatch.setattr(evidence, "trials", lambda plan, model, row: {"old": old, "new": new}[row])
    monkeypatch.setattr(evidence, "_training", lambda *_: ("", False))

    def change(before, after):
        scores = ([plan[run, crows].score for run in each] for each in (old[:before], new[:after]))
        return -np.subtract(*map(np.mean, scores))

    ours = evidence.find(claim_of(model, "crows/perplexity", "new", "old"), plan, model)
    assert ours.value == pytest.approx(change(*kept))
    assert change(*kept) != pytest.approx(change(1, 1))  # or the first trials alone would pass


@pytest.mark.slow
@pytest.mark.parametrize("page", ["ledger", "paper-tables"])
def test_a_page_runs_under_a_profile_whose_results_do_not_ship(rerun, page):
    text = rerun(page, "paper")
    assert all(name in text for name in read_places() if pages._is_shown(name))
    assert re.search(r"\d+ not run", text)
