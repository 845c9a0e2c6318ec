"""fairkit against the usual ways of doing the same work. Model loading is not timed.

python -m benchmarks.speed --out benchmarks/results/speed.json
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import torch
import typer

import fairkit
from benchmarks import plain
from benchmarks.harness import (
    counting_flops,
    median_of_three,
    precisions,
    product_rate,
    record,
    timed,
)
from fairkit.data.catalogue import load_subset
from fairkit.data.items import sample
from fairkit.methods.knowledge import KnowledgeTuning, losses, question
from fairkit.methods.prompt import PromptTuning
from fairkit.metrics.stereoset import candidate_scores
from fairkit.models.model import LanguageModel
from fairkit.models.scoring import token_scores
from fairkit.training.pretraining import pretrain

BERT, GPT2 = "bert-base-uncased", "gpt2"
HARNESS_BATCH_SIZES = (8, 16, 32, 64, 128)
MASKED_PAIRS, PROMPT_EPOCHS, KNOWLEDGE_SENTENCES = 100, 3, 1920
Rows = Iterator[dict[str, Any]]


def stereoset() -> Rows:
    items = load_subset("stereoset/test/gender")
    usual = timed(plain.one_masked_sentence_a_pass(BERT, items))
    yield from scoring(f"StereoSet, {len(items)} items", BERT, usual, candidate_scores, items)


def crows() -> Rows:
    texts = [text for item in load_subset("crows/all") for text in item.texts]
    tried = {
        size: timed(plain.evaluation_harness(GPT2, texts, size)) for size in HARNESS_BATCH_SIZES
    }
    print({size: round(seconds, 1) for size, (seconds, _) in tried.items()})
    best = min(tried, key=lambda size: tried[size][0])
    title = f"CrowS-Pairs, {len(texts)} sentences (best batch size {best})"
    yield from scoring(title, GPT2, tried[best], sums, texts)


def pseudo_likelihood() -> Rows:
    texts = [text for item in sample(load_subset("crows/all"), MASKED_PAIRS) for text in item.texts]
    usual = timed(plain.stacked_masks(BERT, texts))
    yield from scoring(f"Pseudo-log-likelihood, {len(texts)} sentences", BERT, usual, sums, texts)


def prompt() -> Rows:
    model = fairkit.load(BERT)
    options = torch.tensor(PromptTuning().allowed_options(model)).squeeze(-1)  # one token each
    usual, _ = timed(plain.padded_peft(BERT, options, PROMPT_EPOCHS))
    for precision in precisions():
        method = PromptTuning(epochs=PROMPT_EPOCHS, precision=precision)
        seconds, _ = median_of_three(partial(timed, partial(method.apply, model)))
        yield row(f"Prompt tuning, {PROMPT_EPOCHS} epochs", precision, usual, seconds)


def knowledge() -> Rows:
    sentences, _ = KnowledgeTuning(sentences=KNOWLEDGE_SENTENCES, filter="narrow").training_corpus()
    usual, _ = timed(plain.default_trainer(GPT2, sentences, KnowledgeTuning().batch_size))
    for precision in precisions():
        schedule = KnowledgeTuning(precision=precision).schedule(len(sentences), causal=True)
        work = partial(pretrain, fairkit.load(GPT2), sentences, question, losses, **schedule)
        seconds, _ = timed(work)
        yield row(f"Knowledge tuning, {len(sentences)} sentences", precision, usual, seconds)


def sums(model: LanguageModel, texts: list[str]) -> list[float]:
    return [each.sum() for each in token_scores(model, texts, "likelihood")]


def scoring(
    title: str, name: str, usual: tuple[float, list[float]], work: Callable[..., Any], data: Any
) -> Rows:
    model = fairkit.load(name)

    def reading(precision: str) -> tuple[float, Any]:
        with model.computing(precision), counting_flops(model.network) as counts:
            seconds, scores = timed(partial(work, model, data))
        return seconds, (scores, sum(counts) / seconds, product_rate(precision))

    for precision in precisions():
        seconds, (scores, rate, peak) = median_of_three(partial(reading, precision))
        yield row(title, precision, usual[0], seconds) | {
            "GFLOP/s": f"{rate / 1e9:.0f} of {peak / 1e9:.0f} ({rate / peak:.0%})",
            "Largest gap (nats)": plain.largest_gap(usual[1], scores),
        }


def row(title: str, precision: str, usual: float, seconds: float) -> dict[str, Any]:
    return {
        "Work": title,
        "Precision": precision,
        "Usual (s)": round(usual, 1),
        "fairkit (s)": round(seconds, 1),
        "Speed-up": round(usual / seconds, 2),
    }


def main(only: list[str] | None = None, out: Path | None = None) -> None:
    works = (stereoset, crows, pseudo_likelihood, prompt, knowledge)
    with redirect_stdout(sys.stderr):  # other libraries' chatter stays out of the table
        rows = [row for work in works if not only or work.__name__ in only for row in work()]
    record(rows, out)


if __name__ == "__main__":
    typer.run(main)
