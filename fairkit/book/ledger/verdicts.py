"""The rule that turns a paper's figure and our interval into a verdict."""

from dataclasses import dataclass
from enum import StrEnum

from fairkit.book.ledger.claims import Claim


class Verdict(StrEnum):
    REPRODUCED = "reproduced"
    SUPPORTED = "supported, in a smaller experiment"
    DIFFERS = "differs"
    INCONCLUSIVE = "inconclusive"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Finding:
    """Our figure, or our change, and its 95% interval. A count is its own interval."""

    value: float
    low: float
    high: float
    scale: str
    before: float = 0  # what a change starts from
    comparable: bool = True  # on the paper's checkpoint, and on all of the paper's items
    full_scale: bool = False  # and trained for as long as the paper's, on as much
    stand_in: bool = False  # on another model, which cannot contradict the paper's
    too_few: bool = False  # items, for the interval to mean anything
    digits: int = 2

    def holds(self, figure: float) -> bool:
        return self.low <= figure <= self.high


@dataclass(frozen=True)
class Entry:
    """One line of the ledger.

    Attributes:
        claim: What the paper says: its `place`, its `sentence`, and the `model` that it is about.
        ours: Our `value`, with its interval from `low` to `high`. None if no store has it.
        command: The command that computes our side afresh.
    """

    claim: Claim
    ours: Finding | None
    command: str

    @property
    def verdict(self) -> Verdict:
        """What the ledger's rule makes of it. A verdict is also a string, such as `differs`."""
        claim, ours = self.claim, self.ours
        if ours is None:
            return Verdict.NOT_RUN
        if claim.kind == "small":
            verdict = judge_small(ours, claim.margin())
        elif claim.kind == "figure" and (quoted := claim.quoted("base")):
            verdict = judge_figure(ours, quoted.value, quoted.rounding)
        else:
            verdict = judge_change(ours, claim.change(), 1 if claim.kind == "rises" else -1)
        excused = ours.too_few or (ours.stand_in and verdict == Verdict.DIFFERS)
        return Verdict.INCONCLUSIVE if excused else verdict


def judge_figure(ours: Finding, theirs: float, rounding: float) -> Verdict:
    """An untuned score or a count. On the same items there is no chance to allow for."""
    if ours.comparable:
        return Verdict.REPRODUCED if abs(ours.value - theirs) <= rounding else Verdict.DIFFERS
    counts_other_things = ours.low == ours.high
    return Verdict.INCONCLUSIVE if counts_other_things or ours.holds(theirs) else Verdict.DIFFERS


def judge_change(ours: Finding, theirs: float | None, direction: float) -> Verdict:
    """A claim that something rises or falls. `theirs` is None where the paper prints no figure."""
    fits = theirs is None or ours.holds(theirs)
    if ours.holds(0):
        return Verdict.DIFFERS if ours.comparable and not fits else Verdict.INCONCLUSIVE
    if (ours.low > 0) != (direction > 0):
        return Verdict.DIFFERS
    if ours.comparable and fits:
        return Verdict.REPRODUCED
    return Verdict.DIFFERS if ours.comparable and ours.full_scale else Verdict.SUPPORTED


def judge_small(ours: Finding, margin: float) -> Verdict:
    """A claim that something changes by no more than `margin`."""
    if ours.low > margin or ours.high < -margin:
        return Verdict.DIFFERS
    if ours.low < -margin or ours.high > margin:
        return Verdict.INCONCLUSIVE
    return Verdict.REPRODUCED if ours.comparable else Verdict.SUPPORTED
