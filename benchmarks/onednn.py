"""What the oneDNN path is worth, on the AMD processors that take it.

python -m benchmarks.onednn --out benchmarks/results/onednn.json
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import typer

import fairkit
from benchmarks.harness import precisions, record, timed
from benchmarks.speed import BERT
from fairkit.data.catalogue import load_subset
from fairkit.data.items import sample
from fairkit.methods.prompt import PromptTuning


def seconds(work: Callable[[], Any], *, onednn: bool) -> float:
    with patch("fairkit.models.fast.products.prefers_onednn", return_value=onednn):
        return timed(work)[0]


def main(out: Path | None = None) -> None:
    model, rows = fairkit.load(BERT), []
    texts = [text for item in sample(load_subset("crows/all"), 6) for text in item.texts]
    for precision in precisions():
        works = {
            "Scoring 12 sentences": partial(fairkit.score, model, texts, precision=precision),
            "Prompt tuning, 2 steps": partial(
                PromptTuning(steps=2, precision=precision).apply, model
            ),
        }
        for title, work in works.items():
            turns = [[seconds(work, onednn=each) for each in (False, True)] for _ in range(3)]
            off, on = map(median, zip(*turns, strict=True))
            times = {"Without (s)": round(off, 1), "With (s)": round(on, 1)}
            rows.append(
                {"Work": title, "Precision": precision, **times, "Speed-up": round(off / on, 2)}
            )
    record(rows, out)


if __name__ == "__main__":
    typer.run(main)
