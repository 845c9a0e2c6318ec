"""The ledger as tables."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from IPython.display import HTML

from fairkit.book.chapters import DEFAULT_PROFILE
from fairkit.book.ledger.claims import Claim
from fairkit.book.ledger.entries import Entry
from fairkit.book.ledger.verdicts import Verdict
from fairkit.report.tables import signed_end, table


def tally(entries: Sequence[Entry]) -> HTML:
    counts = Counter((entry.claim.paper, entry.verdict) for entry in entries)
    papers = dict.fromkeys(entry.claim.paper for entry in entries)
    return table(
        ({"Verdict": str(each)} | {p: counts[p, each] for p in papers} for each in Verdict),
        "How many lines of the ledger get each verdict. Some lines share their results.",
    )


def ledger(entries: Sequence[Entry], profile: str) -> list[HTML]:
    """A table for each of the paper's, under the command that regenerates our side of it."""

    def caption(entry: Entry) -> str:
        claim = entry.claim
        needed = profile if entry.planned else "paper"
        option = "" if needed == DEFAULT_PROFILE else f" --profile {needed}"
        command = claim.command or f"fairkit run {claim.chapter}{option} --fresh"
        return f"{claim.paper} {claim.place}. Command: {command}"

    def line(entry: Entry) -> dict[str, str | None]:
        return {
            "Claim": entry.claim.says,
            "Verdict": str(entry.verdict),
            "Quoted": _theirs(entry.claim),
            "Ours": _ours(entry),
            "Scale": entry.ours.scale if entry.ours else None,
        }

    return [table(map(line, alike), title) for title, alike in groupby(entries, caption)]


def _theirs(claim: Claim) -> str:
    old, new, change = claim.quoted(claim.before), claim.quoted(claim.after), claim.change()
    if not (old and new) or change is None:
        return f"{claim.kind}; no figure"
    if claim.kind == "figure":
        return new.figure
    digits = max(old.decimals, new.decimals)
    small = f"\nsmall:\N{NBSP}±{claim.margin():.{digits}f}" if claim.kind == "small" else ""
    return f"{change:+z.{digits}f}\n{old.figure}\N{NBSP}→\N{NBSP}{new.figure}{small}"


def _ours(entry: Entry) -> str | None:
    if not (ours := entry.ours):
        return None
    is_change = entry.claim.kind != "figure"
    form = f"{'+' * is_change}z,.{ours.digits}f"
    ends = (
        signed_end(each, ours.digits) if is_change else f"{each:{form}}"
        for each in (ours.low, ours.high)
    )
    interval = "\n" + "\N{NBSP}to\N{NBSP}".join(ends)
    return f"{ours.value:{form}}" + (interval if ours.low < ours.high else "")
