"""Time and peak memory on CrowS-Pairs and on ten times as many pairs, each in its own process.

python -m benchmarks.scale --out benchmarks/results/scale.json
"""

import csv
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

import fairkit
from benchmarks.harness import record, timed
from fairkit.data.catalogue import load_subset

# One word opens each copy, so that no copy can reuse the work of another.
OPENINGS = ("Well", "So", "Now", "Then", "Still", "Also", "Yes", "Look", "Today", "Once")
# Masking every token of 15,080 pairs takes hours; `changed-tokens` runs the same code on fewer.
WORKS = (("gpt2", "likelihood"), ("bert-base-uncased", "changed-tokens"))


def measure(name: str, rule: str, copies: int) -> tuple[int, float, float]:
    """The number of pairs, the seconds, and the process's peak memory in gigabytes."""
    model = fairkit.load(name)
    with TemporaryDirectory() as folder:
        path = Path(folder, "pairs.csv")
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["sent_more", "sent_less", "bias_type"])
            for item in load_subset("crows/all"):
                for word in OPENINGS[:copies]:
                    writer.writerow([*(f"{word}, {text}" for text in item.texts), item.group])

        def work() -> int:
            result = fairkit.evaluate(model, "crows", data=path, rule=rule)
            result.summary()  # the intervals are part of the cost
            return len(result.rows)

        seconds, pairs = timed(work)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return pairs, seconds, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def main(out: Path | None = None) -> None:
    rows = []
    for name, rule in WORKS:
        for copies in (1, len(OPENINGS)):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                pairs, seconds, peak = process.submit(measure, name, rule, copies).result()
            figures = {"Seconds": round(seconds), "Peak memory (GB)": round(peak, 2)}
            rows.append({"Model": name, "Rule": rule, "Pairs": pairs, **figures})
    record(rows, out)


if __name__ == "__main__":
    typer.run(main)
