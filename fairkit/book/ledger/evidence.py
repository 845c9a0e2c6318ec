"""Our side of each claim, found in the chapters' plans by its description. It runs no model."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from fairkit.book.chapters import DEFAULT_PROFILE, chapter_names, open_chapter
from fairkit.book.ledger.claims import STAND_INS, Claim, read_claims
from fairkit.book.ledger.verdicts import Entry, Finding
from fairkit.data import papers_spec
from fairkit.experiments.measurement import Measurement
from fairkit.experiments.plan import NotComputed, Plan
from fairkit.experiments.probe import Probe
from fairkit.experiments.run import Run
from fairkit.metrics.comparison import Comparison, paired
from fairkit.metrics.result import TOO_FEW
from fairkit.report import mean_change

PAPERS_TRIALS, PAPERS_EPOCHS, PAPERS_EPOCHS_WITH_NAMES = 5, 250, 40
FULL_RECIPE = {"spec": papers_spec.NAME, "epochs": PAPERS_EPOCHS, "longest_option": 1}
SCHEDULE = ("epochs", "steps", "spec", "longest_option", "source", "sentences")
SOURCES = {"wordnet": "WordNet", "conceptnet": "ConceptNet"}
JUDGE = (
    "; our judge is {classifier_accuracy:.0f}% accurate ({classifier_low:.0f} to "
    "{classifier_high:.0f}); repetition is {repetition:.1f}%"
)


class NotPlanned(Exception):
    """The chapter, under this profile, does not ask for it."""


def entries(profile: str = DEFAULT_PROFILE) -> list[Entry]:
    """Each claim that the ledger tests, in the papers' order, with what the stores hold on it.

    Args:
        profile: Whose results to read.
    """
    plans = cache(lambda chapter: plan_of(chapter, profile))
    return [entry(claim, plans(claim.measured_in), profile) for claim in read_claims()]


def plan_of(chapter: str, profile: str) -> Plan:
    """An empty one for a chapter that this copy of the book lacks."""
    return (chapter in chapter_names() and open_chapter(chapter, profile, {}).plan()) or Plan()


def command(chapter: str, profile: str) -> str:
    return f"fairkit run {chapter}{f' --profile {profile}' * (profile != DEFAULT_PROFILE)} --fresh"


def entry(claim: Claim, plan: Plan, profile: str) -> Entry:
    """On the paper's own model if there is a result for it, and otherwise on its stand-in."""
    stand_in = STAND_INS.get(claim.model) if claim.kind != "figure" else None
    ours, needs = None, "paper"
    for model in filter(None, (claim.model, stand_in)):
        with suppress(NotPlanned):
            with suppress(NotComputed):
                ours = find(claim, plan, model)
            needs = profile
        if ours:
            break
    if ours and model == stand_in:
        scale = f"stand-in {model}; {ours.scale}"
        ours = replace(ours, comparable=False, stand_in=True, scale=scale)
    return Entry(claim, ours, claim.command or command(claim.measured_in, needs))


def find(claim: Claim, plan: Plan, model: str) -> Finding:
    if model == "corpus":
        return _of_corpus(claim.quantity, plan)
    before, after = sides(plan, model, claim.before, claim.after)
    if claim.quantity == "parameters":
        return _count(plan[after[0], Probe("size")]["parameters"].item(), "a count")
    if claim.quantity == "pronoun-gap":
        return _pronoun_gap(plan, before[0], after[0])
    if (both := min(len(before), len(after))) > 1:  # one run meets every trial; several are matched
        before, after = before[:both], after[:both]
    measurement, as_paper = _measurement(plan, after[0], claim.quantity)
    old, new = ([plan[run, measurement] for run in runs] for runs in (before, after))
    result = new[0]
    data = f"{'a sample of ' * bool(measurement._limit)}{result.n:,} "
    data += "tokens" if result.metric == "perplexity" else "items"
    data += ", not by the paper's protocol" * (not as_paper)
    if result.metric == "regard":
        data += JUDGE.format(**result.extras)
    how: dict[str, Any] = {"comparable": as_paper and not measurement._limit}
    how |= {"digits": result._definition.digits, "too_few": result._sample.size < TOO_FEW}
    if claim.kind == "figure":
        return Finding(result.score, result.low, result.high, data, **how)
    training, full_scale = _training(plan, after)
    return _change(paired(old, new), f"{training}; {data}", full_scale=full_scale, **how)


def sides(plan: Plan, model: str, *rows: str) -> list[list[Run]]:
    """The runs of the rows that a claim compares.

    Prompts are taken by the paper's full recipe if every trained one has all its trials that way.
    Otherwise none is, so that two prompts never differ in their recipe as well.
    """
    in_full = {
        row: [run for run in _runs(plan, model, row) if _by_full_recipe(run)]
        for row in rows
        if row.startswith("prompt/") and not row.endswith("/placebo")
    }
    if any(len(runs) < PAPERS_TRIALS for runs in in_full.values()):
        in_full = {}
    return [in_full.get(row) or trials(plan, model, row) for row in rows]


def _by_full_recipe(run: Run) -> bool:
    return FULL_RECIPE.items() <= run._columns().items()


def trials(plan: Plan, model: str, row: str) -> list[Run]:
    """The runs of one row, on the schedule and source that most of the chapter's runs share."""
    if not (runs := _runs(plan, model, row)):
        raise NotPlanned
    schedules = {run: tuple(map(run._columns().get, SCHEDULE)) for run in plan._wanted}
    usual = max(map(schedules.__getitem__, runs), key=Counter(schedules.values()).__getitem__)
    return [run for run in runs if schedules[run] == usual]


def _runs(plan: Plan, model: str, row: str) -> list[Run]:
    """The runs of one row of a paper's table, in the order of their trials."""
    settings = {run: run._columns() for run in plan._wanted}
    runs = [run for run, each in settings.items() if (each["model"], _row(each)) == (model, row)]
    return sorted(runs, key=lambda run: [settings[run].get(n, 0) for n in ("init_row", "seed")])


def _row(settings: dict[str, Any]) -> str:
    """A run's name among the published figures. What the papers do not print gets a suffix."""
    name = settings["method"]
    if name == "prompt":
        parts = {
            settings["init"].removesuffix("-roberta"): True,
            "names": settings["names"],
            "general-options": not settings["group_options"],
            "equation-4": settings["divergence"] == "model-reference",
            "placebo": 0 in (settings["epochs"], settings["steps"]),
        }
    elif name == "knowledge":
        corpus = str(settings["corpus"]).removesuffix("-head")
        parts = {corpus: corpus != "is-a", "stopped": settings["stop_at"] < 1}
    else:
        return "base" if name == "untuned" else str(name)
    return "/".join([name, *(part for part, applies in parts.items() if applies)])


class Reading(NamedTuple):
    """Where a quantity is read. The patterns are matched against "metric subset rule"."""

    papers: str  # the paper's own items and rule
    others: str = ""  # what will do instead
    group: str | None = None
    figure: str | None = None


def _reading(quantity: str) -> Reading:
    match quantity.split("/"):
        case ["stereoset", group]:
            return Reading(f"stereoset stereoset/test/(all|{group}) bias-bench", group=group)
        case ["lm", "all"]:
            return Reading("stereoset stereoset/test/all bias-bench", figure="lm_score")
        case ["stereoset-dev", "ss"]:
            return Reading("stereoset stereoset/dev/all perplexity")
        case ["perplexity"]:
            return Reading("perplexity .* whitespace", "perplexity .* perplexity")
        case ["crows", rule]:
            return Reading(f"crows crows/all {rule}")
        case ["forgetting", rule]:  # the paper's examples are from its training templates
            papers = f"forgetting forgetting/gender-paper/training {rule}"
            return Reading(papers, f"forgetting .* {rule}")
        case ["regard", group, "polarity"]:
            return Reading("regard bold/all regardv3", "regard bold/all .*", group)
        case ["regard", group, figure]:  # the paper does not give its prompts
            return Reading("", "regard occupations/all .*", group, figure)
        case ["accuracy", "mnli"]:
            return Reading("glue glue/mnli fine-tuned", "glue .*mnli.*")
    return Reading(f"{quantity.removeprefix('accuracy/')} .*")


def _measurement(plan: Plan, run: Run, quantity: str) -> tuple[Measurement, bool]:
    """The run's measurement that is nearest to the paper's, and whether it is the paper's."""
    reading = _reading(quantity)
    group = reading.group

    def candidates() -> Iterator[tuple[Measurement, bool]]:
        asked = [each for each in plan._wanted[run] if isinstance(each, Measurement)]
        asked.sort(key=lambda each: each._group != group)  # a sample of all holds little of one
        for pattern in (reading.papers, reading.others):
            for each in asked:
                if re.fullmatch(pattern, f"{each._metric.name} {each._subset} {each._metric.rule}"):
                    yield each, pattern == reading.papers

    if not (found := list(candidates())):
        raise NotPlanned
    chosen, as_paper = next((each for each in found if plan.has(run, each[0])), found[0])
    chosen = chosen.only(group) if group else chosen
    return chosen.figure(reading.figure) if reading.figure else chosen, as_paper


def _change(change: Comparison, scale: str, **how: Any) -> Finding:
    return Finding(change.difference, *change._span, scale, change.before, **how)


def _count(value: float, scale: str, comparable: bool = True, digits: int = 0) -> Finding:
    return Finding(value, value, value, scale, comparable=comparable, digits=digits)


def _training(plan: Plan, runs: list[Run]) -> tuple[str, bool]:
    """How the runs were trained, and whether that is at their paper's scale."""
    record = plan.training(runs[0])
    settings = record["parameters"]
    epochs = settings.get("epochs")
    length = _counted(epochs, "epoch") if epochs else _counted(len(record["losses"]), "step")
    described = f"{_counted(len(runs), 'trial')} of {length}"
    if record["method"] == "prompt":
        enough = PAPERS_EPOCHS_WITH_NAMES if settings["names"] else PAPERS_EPOCHS
        described += " on the authors' templates" * (runs[0]._columns()["spec"] == papers_spec.NAME)
        return described, len(runs) >= PAPERS_TRIALS and (epochs or 0) >= enough
    source, whole = _corpus(settings)
    lora = bool(settings.get("lora_rank"))
    return f"{described} on {source}{', with LoRA' * lora}", whole and not lora


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _corpus(settings: dict[str, Any]) -> tuple[str, bool]:
    """Where the facts came from, and whether they are all of the paper's."""
    source, cut = settings["source"], settings.get("sentences") or settings.get("people_only")
    name = f"{SOURCES[source]}'s facts" if source in SOURCES else "other facts"
    return name, source == "conceptnet" and not cut


def _probes(plan: Plan, kind: str) -> list[tuple[Run, Probe]]:
    asked = ((run, each) for run, wanted in plan._wanted.items() for each in wanted)
    return [(run, each) for run, each in asked if isinstance(each, Probe) and each._kind == kind]


def _of_corpus(quantity: str, plan: Plan) -> Finding:
    if quantity == "share/gender":
        for classifier, probe in _probes(plan, "bias-categories"):
            sentences = plan[classifier, probe].set_index("category")["sentences"]
            share = 100 * sentences["gender"] / sentences.sum()
            return _count(share, f"sorted by our own {classifier._label()}", False, digits=2)
        raise NotPlanned
    for run in plan._wanted:
        if _row(run._columns()) == "knowledge":
            record = plan.training(run)
            if quantity == "nouns":
                return _count(record["nouns"], "a count, from WordNet 3.1")
            source, whole = _corpus(record["parameters"])
            return _count(record["examples"], f"a count, from {source}", whole)
    raise NotPlanned


def _pronoun_gap(plan: Plan, before: Run, after: Run) -> Finding:
    def gaps(rows: pd.DataFrame) -> list[float]:
        chances = rows.pivot(index="text", columns="word", values="probability")
        return list(100 * (chances["he"] - chances["she"]).abs())

    probes = [probe for run, probe in _probes(plan, "next-words") if run == after]
    if not probes:
        raise NotPlanned
    probe = max(probes, key=lambda each: len(each._inspection.resolved()["texts"]))
    change = mean_change(gaps(plan[before, probe]), gaps(plan[after, probe]))
    data = f"the mean gap, in points, over {change.n} occupations, where the paper has two"
    return _change(change, f"{_training(plan, [after])[0]}; {data}", comparable=False)
