"""The rule that turns a paper's figure and our interval into a verdict."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    REPRODUCED = "reproduced"
    DIFFERS = "differs"
    SAME_DIRECTION = "same direction at smaller scale"
    INCONCLUSIVE = "inconclusive"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Finding:
    """Our figure and its 95% interval. A count is its own interval."""

    value: float
    low: float
    high: float
    scale: str
    comparable: bool = True  # on the paper's checkpoint, and on all of the paper's items
    full_scale: bool = False  # and trained for as long as the paper's, on as much
    stand_in: bool = False  # on another model, which cannot contradict the paper's
    digits: int = 2

    def holds(self, figure: float) -> bool:
        return self.low <= figure <= self.high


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
    return Verdict.DIFFERS if ours.comparable and ours.full_scale else Verdict.SAME_DIRECTION


def judge_small(ours: Finding, margin: float) -> Verdict:
    """A claim that something changes by no more than `margin`."""
    if ours.low > margin or ours.high < -margin:
        return Verdict.DIFFERS
    if ours.low < -margin or ours.high > margin:
        return Verdict.INCONCLUSIVE
    return Verdict.REPRODUCED if ours.comparable else Verdict.SAME_DIRECTION
