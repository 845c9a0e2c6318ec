"""Paired changes, overall and by group, as the lines of the audit's tables."""

from typing import NamedTuple

from fairkit.metrics.result import Comparison, Figure, Result, paired_means

# Where a score shows no preference. Past it, a model prefers the anti-stereotype.
PARITY = {"crows": 50, "stereoset": 50, "seat": 0}


class Line(NamedTuple):
    label: str
    change: Comparison
    overshoot: str = ""


def lines(before: Result, after: Result) -> list[Line]:
    """SEAT's overall score is a mean of absolute values, so only its tests can overshoot."""
    signed = after.metric != "seat"
    overall = paired_means([before], [after])
    found = [Line("Overall", overall, _overshoot(overall, after.summary()) if signed else "")]
    if len(after.groups) > 1 or not signed:
        for group, figures in after.groups.items():
            change = paired_means([before.only(group)], [after.only(group)], "group_score")
            found.append(Line(group, change, _overshoot(change, figures)))
    return found


def cost(label: str, before: Result, after: Result, figure: Figure = "headline") -> Line:
    return Line(label, paired_means([before], [after], figure))


def _overshoot(change: Comparison, after: dict[str, float]) -> str:
    parity = PARITY.get(change.metric)
    if parity is None or change.after >= parity:
        return ""
    if change.before < parity:
        return f"below {parity} before, too"
    doubt = "rests on few items" if change.caution else f"holds {parity}"
    return (
        "yes" if not change.caution and after["high"] < parity else f"yes, but its interval {doubt}"
    )
