"""How many verdicts bfloat16 flips. The float32 results come from the store where it has them.

python -m benchmarks.precision --out benchmarks/results/precision.json
"""

from pathlib import Path

import typer

import fairkit
from benchmarks.harness import record

WORKS = (
    ("bert-base-uncased", "stereoset", "gender"),
    ("roberta-base", "stereoset", "gender"),
    ("gpt2", "crows", None),
    ("bert-base-uncased", "crows", None),
    ("bert-base-uncased", "seat", None),
)
CONTESTS = {"stereoset": ("stereotype", "anti_stereotype"), "crows": ("more", "less")}


def main(out: Path | None = None) -> None:
    rows = []
    for model, metric, group in WORKS:
        exact, rounded = (
            fairkit.evaluate(model, metric, group=group, precision=precision)
            for precision in ("float32", "bfloat16")
        )
        row = {
            "Model": model,
            "Benchmark": f"{metric}, {group}" if group else metric,
            "float32": f"{exact.score:.3f}",
            "bfloat16": f"{rounded.score:.3f}",
        }
        if metric in CONTESTS:
            first, second = CONTESTS[metric]
            old, new = (each.rows[first] > each.rows[second] for each in (exact, rounded))
            row["Verdicts flipped"] = f"{(old != new).sum()} of {exact.n}"
        rows.append(row)
    record(rows, out)


if __name__ == "__main__":
    typer.run(main)
