"""The findings as one HTML file that needs nothing else, with its flipped items as CSV inside."""

import base64
import csv
import hashlib
import io
import re
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import jinja2

from fairkit.auditing.study import Findings
from fairkit.metrics.result import direction, verdict
from fairkit.terminal import SCALES

HERE = Path(__file__).parent
TITLES = {
    "crows": "Sentence pairs",
    "stereoset": "StereoSet",
    "seat": "SEAT",
    "held-out": "Held-out templates",
}
# Where a cell may start: in many countries, spreadsheets split a line at semicolons.
FORMULA_START = re.compile(r'(^|[;\t\r\n])(?=[\s"]*[-=+@－＝＋＠])')
COLUMNS = "benchmark group place stereotype other margin_before margin_after tokens"


def render(findings: Findings) -> str:
    script = (HERE / "search.js").read_text(encoding="utf-8")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        findings=findings,
        titles=TITLES,
        scales=SCALES,
        direction=direction,
        verdict=verdict,
        csv=_base64(flips_as_csv(findings).encode("utf-8-sig")),  # Excel needs the mark
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
        version=version("fairkit"),
        date=datetime.now(UTC).date().isoformat(),
    )


def flips_as_csv(findings: Findings) -> str:
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS.split())
    for flip, terms in findings.flips:
        texts = flip.metric, flip.item.group, flip.item.place, *flip.sentences
        tokens = ", ".join(f"{each.token} ({each.where}, {each.change:+.3f})" for each in terms)
        margins = (round(each, 4) for each in flip.margins)
        writer.writerow([*map(_inert, texts), *margins, _inert(tokens)])
    return file.getvalue()


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe precedes it."""
    return FORMULA_START.sub(r"\1'", text)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
