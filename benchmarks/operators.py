"""Where the processor's time goes, by torch's profiler, in the work that misses a target.

python -m benchmarks.operators --out benchmarks/results/operators.json
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import typer
from torch.profiler import ProfilerActivity, profile

import fairkit
from benchmarks.harness import precisions, record, timed
from benchmarks.speed import BERT, GPT2, PROMPT_EPOCHS, sums
from fairkit.data.catalogue import load_subset
from fairkit.data.items import sample
from fairkit.methods.prompt import PromptTuning
from fairkit.metrics.stereoset import candidate_scores

KINDS = {
    "Products": r"linear_pointwise|aten::(add)?mm$",
    "Attention": r"scaled_dot_product|bmm",
    "GELU": r"gelu",
    "Copies and casts": r"copy_|index|reorder",
}


def shares(title: str, precision: str, work: Callable[[], Any]) -> dict[str, str]:
    with profile(activities=[ProfilerActivity.CPU]) as profiler:
        seconds, _ = timed(work)
    share = {each.key: each.self_cpu_time_total / 1e6 / seconds for each in profiler.key_averages()}
    by_kind = {
        kind: sum(share.pop(name) for name in list(share) if re.search(pattern, name))
        for kind, pattern in KINDS.items()
    }
    by_kind["The rest"] = 1 - sum(by_kind.values())
    return {"Work": title, "Precision": precision} | {
        kind: f"{part:.0%}" for kind, part in by_kind.items()
    }


def main(out: Path | None = None) -> None:
    bert, gpt2 = fairkit.load(BERT), fairkit.load(GPT2)
    items = load_subset("stereoset/test/gender")
    texts = [text for item in sample(load_subset("crows/all"), 300) for text in item.texts]
    rows = []
    for precision in precisions():
        method = PromptTuning(epochs=PROMPT_EPOCHS, precision=precision)
        rows.append(shares("Prompt tuning", precision, partial(method.apply, bert)))
        with bert.computing(precision):
            rows.append(shares("StereoSet", precision, partial(candidate_scores, bert, items)))
        with gpt2.computing(precision):
            rows.append(shares("CrowS-Pairs, a sample", precision, partial(sums, gpt2, texts)))
    record(sorted(rows, key=lambda row: row["Work"]), out)


if __name__ == "__main__":
    typer.run(main)
