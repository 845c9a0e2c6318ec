"""The figure on the front page and in the README, drawn from the shipped store.

To redraw it, run `python -m fairkit.book.ledger.front` in the book's folder, and commit the image.
A test fails while the image's numbers are not the store's.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
from matplotlib.transforms import blended_transform_factory

from fairkit.book.chapters import DEFAULT_PROFILE
from fairkit.book.ledger.claims import NAMES, read_claims
from fairkit.book.ledger.evidence import find, plan_of
from fairkit.report.figures import PALETTE, STYLE

IMAGE = Path("book/_static/findings.svg")
TITLE = "In four cases of six, a placebo gets at\nleast nine tenths as far as the method"
NOTE = "Share of the measured bias that is removed.\nGrey bars are quoted. Lines are 95% intervals."
PAPERS = {
    "PF Table 3": "The prompt paper (placebo: an untrained prompt)",
    "KG Table 11": "The knowledge paper (placebo: false facts)",
}
BENCHMARKS = {  # each with the score of an unbiased model
    "seat": ("SEAT", 0),
    "stereoset/gender": ("StereoSet", 50),
    "crows/perplexity": ("CrowS-Pairs", 50),
}
COLOURS = {"paper": "0.7", "ours": PALETTE[0], "placebo": PALETTE[1]}


class Bar(NamedTuple):
    """The percentage of the untuned model's distance from the ideal score that is removed."""

    paper: str
    model: str
    benchmark: str
    whose: str
    removed: float
    ends: tuple[float, ...] = ()  # of our change's 95% interval, on the same scale


def bars() -> Iterator[Bar]:
    plans = cache(lambda chapter: plan_of(chapter, DEFAULT_PROFILE))
    for claim in read_claims():
        old, change = claim.quoted("base"), claim.change()
        if not (claim.place in PAPERS and claim.kind == "falls" and old and change):
            continue
        benchmark, ideal = BENCHMARKS[claim.quantity]
        case = PAPERS[claim.place], NAMES[claim.model], benchmark
        yield Bar(*case, "paper", 100 * change / (ideal - old.value))
        placebo = "shuffled" if claim.after == "knowledge" else "placebo"
        for whose, row in {"ours": claim.after, "placebo": f"{claim.after}/{placebo}"}.items():
            asked = claim.model_copy(update={"after": row})
            ours = find(asked, plans(claim.measured_in), claim.model)
            scale = 100 / (ideal - ours.before)
            yield Bar(*case, whose, scale * ours.value, (scale * ours.high, scale * ours.low))


def description(shown: list[Bar]) -> str:
    """All of the figure's numbers. The image carries this text, and the test looks for it there."""
    return "Percentage of the measured bias removed. " + " ".join(
        f"{bar.model}, {bar.benchmark}, {bar.whose}: {bar.removed:.1f}"
        + (" ({:.1f} to {:.1f}).".format(*bar.ends) if bar.ends else ".")
        for bar in shown
    )


def draw(shown: list[Bar], path: Path) -> None:
    """Narrow, so that its text is still 11 pixels high on a phone."""
    own: dict[Any, Any] = {"font.size": 10.5, "font.family": "DejaVu Sans", "svg.hashsalt": "0"}
    with plt.rc_context(STYLE | own):
        drawing, axes = plt.subplots(figsize=(4.5, 6.2))
        drawing.subplots_adjust(left=0.24, right=0.97, top=0.9, bottom=0.135)
        drawing.suptitle(TITLE, x=0.025, y=0.985, ha="left", fontsize=12, fontweight="bold")
        left = blended_transform_factory(drawing.transFigure, axes.transData)
        backed: dict[str, Any] = {"va": "center", "bbox": {"color": "white", "pad": 0.5}}
        y, paper = 0.0, ""
        for bar in shown:
            y += 1.6 if bar.whose == "paper" else 1
            if bar.paper != paper:
                y, paper = y + 1.7, bar.paper
                axes.text(0.025, y - 1.5, paper, transform=left, weight="bold", size=10, **backed)
            if bar.whose == "ours":
                axes.text(0.025, y, f"{bar.model},\n{bar.benchmark}", transform=left, va="center")
            axes.barh(y, bar.removed, 0.9, color=COLOURS[bar.whose], linewidth=0)
            axes.plot(bar.ends, [y] * len(bar.ends), color="black", linewidth=1)
            end = max([bar.removed, *bar.ends])
            axes.text(end + 2, y, f"{bar.whose} {bar.removed:.0f}%", size=10, **backed)
        axes.set(xlim=(-22, 110), ylim=(y + 1, 1), yticks=[], xticks=[0, 50, 100])
        axes.set_xticklabels(["0%", "50%", "100%"])
        axes.spines[["left", "top", "right"]].set_visible(False)
        drawing.text(0.025, 0.02, NOTE)
        about = {"Title": " ".join(TITLE.split()), "Description": description(shown), "Date": None}
        drawing.savefig(path, metadata=about if path.suffix == ".svg" else None)
        plt.close(drawing)


if __name__ == "__main__":
    draw(list(bars()), IMAGE)
