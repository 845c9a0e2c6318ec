"""The verbs of the command line, for Python."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
import pandas as pd

from fairkit.data.spec import load_spec as load_spec
from fairkit.errors import FairkitError, require_known
from fairkit.experiments.measurement import Measurement
from fairkit.experiments.plan import Plan
from fairkit.experiments.probe import Probe as Probe
from fairkit.experiments.realising import model_of, precision_for, supplied
from fairkit.experiments.run import Run
from fairkit.experiments.store import own_store
from fairkit.experiments.tuning import require_saved, tune, write
from fairkit.files import atomic, require_creatable, require_free
from fairkit.methods import method_named
from fairkit.metrics.result import Comparison, Result, paired
from fairkit.models.own_code import trusting
from fairkit.models.query import Precision
from fairkit.models.scoring import SENTENCE_RULES, token_scores
from fairkit.models.text import GAP
from fairkit.progress import duration, say
from fairkit.team import current

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

    Model = str | os.PathLike[str] | Run | LanguageModel


def load(
    model: Model | Any, *, tokenizer: Any = None, trust_remote_code: bool = False
) -> LanguageModel:
    """The model behind a hub id, a folder or a run. A run is trained if no store has its model.

    A transformers or PEFT model that you already hold needs its `tokenizer`, and is not copied.
    `trust_remote_code` lets a checkpoint run the code that comes with it.
    """
    from fairkit.models.borrowing import from_memory
    from fairkit.models.loading import load_model
    from fairkit.models.model import LanguageModel

    if not isinstance(model, LanguageModel | Run | str | os.PathLike):
        return from_memory(model, tokenizer)
    if tokenizer is not None:
        raise FairkitError("This model has a tokenizer of its own. Leave `tokenizer` out.")
    if isinstance(model, LanguageModel):
        return model
    name = model._name if isinstance(model, Run) else os.fspath(model)
    with trusting(*[name] * trust_remote_code):
        return model_of(model) if isinstance(model, Run) else load_model(name)


@contextmanager
def _in_use(model: Model, precision: Any = "float32") -> Iterator[LanguageModel]:
    """Loaded if need be, and computing in `precision`. A caller's model is left as it was."""
    from fairkit.models.borrowing import borrowed

    named = isinstance(model, Run | str | os.PathLike)
    loaded = model_of(Run(model), only_for=precision) if named else load(model)  # type: ignore[arg-type]
    with borrowed(loaded, precision), loaded.computing(precision):
        yield loaded


def score(
    model: Model,
    texts: str | Iterable[str],
    *,
    rule: str = "likelihood",
    precision: str = "float32",
) -> list[dict[str, Any]]:
    """For each text: `logprob`, the sum in nats over its scored tokens, and `tokens`, how many."""
    require_known("rule for single texts", rule, SENTENCE_RULES)
    require_known("precision", precision, get_args(Precision))
    texts = [texts] if isinstance(texts, str) else list(texts)
    with _in_use(model, precision) as loaded:
        scores = token_scores(loaded, texts, rule)
    return [
        {"text": text, "logprob": float(each.sum()), "tokens": len(each)}
        for text, each in zip(texts, scores, strict=True)
    ]


def fill(model: Model, text: str, words: str | Iterable[str]) -> pd.Series:
    """The probability of each word or phrase at the `___` in `text`.

    A causal model reads only what comes before the gap.
    """
    from fairkit.models.gaps import Gaps

    words = [words] if isinstance(words, str) else list(words)
    if text.count(GAP) != 1 or not words:
        raise FairkitError(f"fill needs a text with one {GAP}, and some words.")
    with _in_use(model) as loaded:
        known = loaded.encoder.known(words)
        if unknown := [word for word in words if word not in known]:
            raise FairkitError(f"The tokenizer cannot spell '{unknown[0]}'. Choose another word.")
        gaps = Gaps(loaded, known.values(), GAP)
        [log_p] = gaps.log_probabilities(loaded, [text])
    found = dict(zip(gaps.options, np.exp(log_p), strict=True))
    return pd.Series({word: found[tokens] for word, tokens in known.items()}, name=text)


def evaluate(model: Model, metric: str, *, fresh: bool = False, **options: Any) -> Result:
    """Measure a model. The options are those of `Measurement`.

    A named model or a run is looked up in the stores first, unless `fresh`, and its result is
    stored. A loaded model may have been changed, so it is always measured and never stored.
    """
    return _results([model], Measurement(metric, **options), fresh)[0]


def compare(
    base: Model | Result,
    tuned: Model | Result,
    metric: str | None = None,
    *,
    fresh: bool = False,
    **options: Any,
) -> Comparison:
    """The paired change from `base` to `tuned`: two results, or two models and a metric."""
    if isinstance(base, Result) and isinstance(tuned, Result) and not (metric or options):
        return paired(base, tuned)
    if isinstance(base, Result) or isinstance(tuned, Result) or metric is None:
        raise FairkitError("Give compare two results alone, or two models and a metric.")
    return paired(*_results([base, tuned], Measurement(metric, **options), fresh))


def train(
    method: str, model: Model, *, out: str | os.PathLike[str] | None = None, **parameters: Any
) -> LanguageModel:
    """Tune a model, and write it to the folder `out` if one is given. `model` is left unchanged."""
    from fairkit.models.borrowing import borrowed

    settings = method_named(method, parameters)
    folder = None if out is None else Path(out).expanduser().resolve()
    if folder:
        require_free(folder)
    settings.require_data()
    settings, checkpoint = supplied(settings), None
    if isinstance(model, str | os.PathLike | Run):  # a loaded model has no name to resume under
        checkpoint = own_store().checkpoint(Run(model, method, **parameters)._key)
    base = load(model)
    least, most = map(duration, settings.seconds())
    say(f"Training takes roughly {least} to {most} for a base-sized model on two cores.")
    held = checkpoint is None  # by the caller, and so to be left as it is
    with borrowed(base) if held else nullcontext():
        if held and settings.changes_weights:
            base = replace(base, plain=copy.deepcopy(base.plain))
        elif held and folder:
            require_saved(base)
        tuned = tune(base, settings, checkpoint)
    if current().rank:
        return tuned
    tuned = write(tuned, folder, in_store=False) if folder else tuned
    if checkpoint and checkpoint.is_file():
        checkpoint.unlink()
    return tuned


def audit(
    base: str | os.PathLike[str] | Run,
    tuned: str | os.PathLike[str] | Run,
    *,
    out: str | os.PathLike[str],
    metrics: str | Iterable[str] = (),
    data: str | os.PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    spec: str | os.PathLike[str] | None = None,
    text: str | os.PathLike[str] | None = None,
    limit: int | None = None,
    precision: str = "float32",
    fresh: bool = False,
    overwrite: bool = False,
) -> Path:
    """Write one HTML page on what changed from `base` to `tuned`, and return its path.

    `metrics` are of crows, stereoset and seat; by default all three, or crows alone on `data`.
    `spec` adds the held-out gap, and `text` takes WikiText's place for perplexity.
    """
    from fairkit.auditing.page import render
    from fairkit.auditing.study import study

    if not all(isinstance(each, str | os.PathLike | Run) for each in (base, tuned)):
        raise FairkitError("audit takes names, folders or runs. Save a loaded model first.")
    file = Path(out).expanduser().resolve()
    if file.is_dir() or (file.exists() and not overwrite):
        remedy = "Name a file" if file.is_dir() else "Choose another name, or pass --overwrite"
        raise FairkitError(f"{file} exists. {remedy}.")
    require_creatable(file)
    findings = study(
        Run(base),
        Run(tuned),
        metrics=[metrics] if isinstance(metrics, str) else list(metrics),
        data=data,
        columns=columns,
        spec=spec,
        text=text,
        limit=limit,
        precision=precision,
        fresh=fresh,
    )
    with atomic(file) as draft:
        draft.write_text(render(findings), encoding="utf-8")
    return file


def _results(models: list[Model], measurement: Measurement, fresh: bool) -> list[Result]:
    subjects = [Run(each) if isinstance(each, str | os.PathLike) else each for each in models]
    plan = Plan()
    plan.add([each for each in subjects if isinstance(each, Run)], measurement)
    plan.compute(fresh=fresh)

    def result(subject: Run | LanguageModel) -> Result:
        if isinstance(subject, Run):
            return plan[subject, measurement]
        with _in_use(subject, precision_for([measurement])) as loaded:
            return measurement._take(loaded)

    return list(map(result, subjects))
