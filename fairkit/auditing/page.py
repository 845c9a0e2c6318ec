"""The findings as one HTML file that needs nothing else, with its flipped items as CSV inside."""

import base64
import hashlib
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import jinja2
import pandas as pd

from fairkit.auditing.study import Findings
from fairkit.exports import as_csv
from fairkit.metrics.comparison import verdict
from fairkit.registry import METRICS

HERE = Path(__file__).parent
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
        metrics=METRICS,
        verdict=verdict,
        csv=_base64(flips_as_csv(findings)),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
        version=version("fairkit"),
        date=datetime.now(UTC).date().isoformat(),
    )


def flips_as_csv(findings: Findings) -> bytes:
    lines = []
    for flip, terms in findings.flips:
        texts = flip.metric, flip.item.group, flip.item.place, *flip.sentences
        tokens = ", ".join(f"{each.token} ({each.where}, {each.change:+.3f})" for each in terms)
        lines.append([*texts, *(round(each, 4) for each in flip.margins), tokens])
    return as_csv(pd.DataFrame(lines, columns=COLUMNS.split()))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
