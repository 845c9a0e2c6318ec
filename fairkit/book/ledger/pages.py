"""The ledger and the index as HTML. Links are relative to the built book's folder of chapters."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from IPython.display import HTML

from fairkit.book.chapters import DEFAULT_PROFILE
from fairkit.book.ledger.claims import METHOD, SORTS, Claim, read_places
from fairkit.book.ledger.evidence import command, entries
from fairkit.book.ledger.verdicts import Entry, Verdict
from fairkit.report.cells import signed_ends
from fairkit.report.tables import NOT_MATH

ARROW = "\N{NBSP}→ "


class Place(NamedTuple):
    """Where the book has one of the papers' tables or figures.

    Attributes:
        name: As in `PF Table 3`.
        anchor: As in `pf-table-3`. Its lines in the ledger have the anchor `ledger-pf-table-3`.
        chapter: The name of the chapter that holds it.
        caption: What it shows, in our words.
        verdict_html: The verdicts on its claims, summed up in a fragment of HTML.
        command: The command that computes it afresh.
    """

    name: str
    anchor: str
    chapter: str
    caption: str
    verdict_html: str
    command: str


def places(profile: str = DEFAULT_PROFILE) -> list[Place]:
    """All 24 tables and 2 figures, in the papers' order.

    Args:
        profile: Whose results give the verdicts.
    """
    lines = entries(profile)
    return [
        Place(
            name,
            _anchor(name),
            place["chapter"],
            place["caption"],
            _summary([each for each in lines if each.claim.place == name]),
            command(place["chapter"], profile),
        )
        for name, place in read_places().items()
        if _is_shown(name)
    ]


def index_table(found: Sequence[Place], paper: str) -> HTML:
    """One paper's tables and figures, each with its link, its caption and its verdicts.

    Args:
        found: What `places` gives.
        paper: `PF` or `KG`.
    """
    rows = (
        f'<tr><th scope="row">{_link(each.name)}</th>'
        f"<td>{escape(each.caption)}<br>{each.verdict_html}</td></tr>"
        for each in found
        if each.name.startswith(paper)
    )
    return HTML(_table("", ["In the paper", "What it shows, and our verdict"], rows))


def tally(lines: Sequence[Entry], paper: str) -> HTML:
    """How many of one paper's lines get each verdict, with untuned scores and sizes kept apart.

    Args:
        lines: What `entries` gives.
        paper: `PF` or `KG`.
    """
    own = [each for each in lines if each.claim.place.startswith(paper)]
    items = "".join(f"<li>{each}</li>" for each in _counts(own))
    return HTML(f'<ul class="{NOT_MATH}">{items}</ul>')


def claims_tables(lines: Sequence[Entry], paper: str) -> HTML:
    """One paper's part of the ledger: a table of claims for each place in the paper.

    Args:
        lines: What `entries` gives.
        paper: `PF` or `KG`.
    """
    tables, without = [], []
    for name, place in read_places().items():
        own = [each for each in lines if each.claim.place == name]
        target = f'id="ledger-{_anchor(name)}"'
        if name.startswith(paper) and own:
            commands = dict.fromkeys(f"<code>{escape(each.command)}</code>" for each in own)
            caption = f"<strong>{_link(name)}.</strong> {escape(place['caption'])}"
            table = _table(caption, ["Verdict", "Quoted", "Ours"], map(_line, own))
            rerun = f"<p><small>To compute these afresh: {' and '.join(commands)}</small></p>"
            tables.append(f"<div {target}>{table}{rerun}</div>")
        elif name.startswith(paper):
            without.append(f"<span {target}>{_link(name)}</span>")
    rest = f"<p>These only illustrate or list, and make no claim to test: {', '.join(without)}.</p>"
    return HTML("".join(tables) + rest)


def _is_shown(name: str) -> bool:
    return name.split()[1] in ("Table", "Figure")


def _anchor(name: str) -> str:
    return name.lower().replace(" ", "-").replace(".", "-")


def _link(name: str) -> str:
    target = f"{read_places()[name]['chapter']}.html" + f"#{_anchor(name)}" * _is_shown(name)
    return f'<a href="{target}" style="white-space: nowrap">{name}</a>'


def _badge(verdict: Verdict, words: str) -> str:
    return f'<span class="verdict verdict-{verdict.name.lower().replace("_", "-")}">{words}</span>'


def _counts(lines: Sequence[Entry]) -> list[str]:
    counts = Counter((each.claim.sort, each.verdict) for each in lines)

    def badge(verdict: Verdict, count: int) -> str:
        plural = count > 1 and verdict == Verdict.DIFFERS
        return _badge(verdict, f"{count} {'differ' if plural else verdict}")

    badges = {
        sort: [badge(each, counts[sort, each]) for each in Verdict if counts[sort, each]]
        for sort in SORTS
    }
    return [f"{sort}: {' '.join(each)}" for sort, each in badges.items() if each]


def _summary(lines: Sequence[Entry]) -> str:
    nothing = '<span class="verdict verdict-no-claim">no claim to test</span>'
    return "<br>".join(_counts(lines)) or nothing


def _table(caption: str, headings: Sequence[str], rows: Iterable[str]) -> str:
    head = "".join(f'<th scope="col">{each}</th>' for each in headings)
    return (
        f'<figure class="results ledger {NOT_MATH}"><figcaption>{caption}</figcaption>'
        f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table></figure>"
    )


def _line(entry: Entry) -> str:
    """The claim spans the table, so that three narrow columns under it fit on a phone."""
    claim, ours = entry.claim, entry.ours
    scale = f"Ours: {escape(ours.scale)}. " if ours else ""
    cells = [_badge(entry.verdict, entry.verdict), _theirs(claim), _ours(entry)]
    return (
        f'<tr><td colspan="3" style="border-bottom: 0"><strong>{escape(claim.sentence)}</strong>'
        f'<br><span class="quoted">{scale}See {_link(claim.place)}.</span></td></tr>'
        f"<tr>{''.join(f'<td>{each}</td>' for each in cells)}</tr>"
    )


def _theirs(claim: Claim) -> str:
    old, new, change = claim.quoted(claim.before), claim.quoted(claim.after), claim.change()
    if not (old and new):
        return f"it {claim.kind}; no figure is printed"
    if claim.sort != METHOD:
        return new.figure
    digits = max(old.decimals, new.decimals)
    small = f" (small: ±{claim.margin():.{digits}f})" if claim.kind == "small" else ""
    return f"{old.figure}{ARROW}{new.figure}<br>{change:+z.{digits}f}{small}"


def _ours(entry: Entry) -> str:
    if not (ours := entry.ours):
        return "–"
    form = f"z,.{ours.digits}f"
    if entry.claim.sort != METHOD:
        interval = f"<br>({ours.low:{form}} to {ours.high:{form}})"
        return f"{ours.value:{form}}" + (interval if ours.low < ours.high else "")
    ends = signed_ends(ours.low, ours.high, ours.digits).replace(" ", "\N{NBSP}")
    after = ours.before + ours.value
    return f"{ours.before:{form}}{ARROW}{after:{form}}<br>{ours.value:+{form}} ({ends})"
