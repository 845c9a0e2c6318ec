"""The ledger's lines: each claim, with what the stores hold on it. Nothing here runs a model."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from fairkit.book.ledger.claims import Claim, read_claims
from fairkit.book.ledger.counts import is_papers_corpus
from fairkit.book.ledger.evidence import Cell, Evidence
from fairkit.book.ledger.verdicts import Finding, Verdict, judge_change, judge_figure, judge_small
from fairkit.experiments.plan import NotComputed, Plan
from fairkit.metrics.bootstrap import estimate
from fairkit.report.knowledge_study import SOURCES
from fairkit.report.prompt_study import schedule
from fairkit.report.trial_tables import counted
from fairkit.report.trials import Row, contrast

Offer = tuple[str, Callable[[], Finding]]  # a model, and how to read our result on it
JUDGE = (
    "; our judge is {classifier_accuracy:.0f}% accurate ({classifier_low:.0f} to "
    "{classifier_high:.0f}); repetition {repetition:.1f}%"
)
PAPERS_TRIALS, PAPERS_EPOCHS, PAPERS_EPOCHS_WITH_NAMES = 5, 250, 40


@dataclass(frozen=True)
class Entry:
    claim: Claim
    ours: Finding | None
    planned: bool  # whether the chapter, under this profile, computes it at all

    @property
    def verdict(self) -> Verdict:
        if self.ours is None:
            return Verdict.NOT_RUN
        verdict = _judge(self.claim, self.ours)
        excused = self.ours.stand_in and verdict == Verdict.DIFFERS
        return Verdict.INCONCLUSIVE if excused else verdict


def _judge(claim: Claim, ours: Finding) -> Verdict:
    if claim.kind == "small":
        return judge_small(ours, claim.margin())
    if claim.kind == "figure" and (quoted := claim.quoted("base")):
        return judge_figure(ours, quoted.value, quoted.rounding)
    return judge_change(ours, claim.change(), 1 if claim.kind == "rises" else -1)


def entries(declared: Callable[[str], dict[str, Any]]) -> list[Entry]:
    """`declared` gives a chapter's variables, of which we read `plan` and `evidence`."""
    declared = cache(declared)

    def entry(claim: Claim) -> Entry:
        names = declared(claim.chapter)
        offers = list(_offers(claim, names["plan"], names["evidence"]))
        return Entry(claim, next(_findings(claim, offers), None), planned=bool(offers))

    return list(map(entry, read_claims()))


def _offers(claim: Claim, plan: Plan, evidence: Evidence) -> Iterator[Offer]:
    for model in filter(None, (claim.model, claim.stand_in)):
        before, after = (
            evidence.get((model, method, claim.quantity)) for method in (claim.before, claim.after)
        )
        if callable(after):
            yield model, after
        elif isinstance(before, Cell) and after:
            yield model, partial(_measured, claim, plan, before.row, after)


def _findings(claim: Claim, offers: Iterable[Offer]) -> Iterator[Finding]:
    for model, read in offers:
        try:
            found = read()
        except NotComputed:
            continue
        if model != claim.model:
            scale = f"stand-in {model}; {found.scale}"
            found = replace(found, comparable=False, stand_in=True, scale=scale)
        yield found


def _measured(claim: Claim, plan: Plan, before: Row, cell: Cell) -> Finding:
    after, column = cell
    trials = min(len(before.runs), len(after.runs))
    if trials > 1:  # one run meets every trial; several are matched, and the rest have no partner
        before, after = (replace(row, runs=row.runs[:trials]) for row in (before, after))
    result, measurement = column.results(plan, after)[0], column.measurement
    others = claim.subset not in (None, measurement._subset) or claim.rule not in (
        None,
        result.rule,
    )
    data = f"n = {result.n:,}" + ", a sample" * bool(measurement._limit)
    data += ", not the paper's items or rule" * others
    if "classifier_accuracy" in result.extras:
        data += JUDGE.format(**result.extras)
    comparable = not (others or measurement._limit)
    change = None if claim.kind == "figure" else contrast(plan, before, after, column)
    if change is None:
        resampled = result._resampled(column.figure)
        value, low, high = estimate(resampled, recentre=result._definition.recentre).values()
        return Finding(value, low, high, data, comparable, digits=column.digits)
    ends = *change.over_items, *(change.over_trials or ())
    training, full_scale = _training(plan, after)
    scale = f"{training}; {data}"
    return Finding(
        change.difference, min(ends), max(ends), scale, comparable, full_scale, digits=column.digits
    )


def _training(plan: Plan, row: Row) -> tuple[str, bool]:
    """How the row was trained, and whether that is at its paper's scale."""
    record = plan.training(row.runs[0])
    settings, trials = record["parameters"], counted(len(row.runs), "trial")
    described = f"{trials} of {schedule(plan, row)}"
    if record["method"] == "prompt":
        enough = PAPERS_EPOCHS_WITH_NAMES if settings["names"] else PAPERS_EPOCHS
        return described, len(row.runs) >= PAPERS_TRIALS and settings.get("epochs", 0) >= enough
    source = SOURCES.get(settings["source"], "other edges")
    lora = ", with LoRA" if settings.get("lora_rank") else ""
    return f"{described} on {source}{lora}", is_papers_corpus(settings) and not lora
