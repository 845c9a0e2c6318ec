"""Carrying out a run's method, and writing the model that it makes."""

from __future__ import annotations

import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fairkit.errors import FairkitError
from fairkit.experiments.measurement import provenance
from fairkit.experiments.store import FORMAT
from fairkit.files import atomic
from fairkit.methods.method import Method
from fairkit.models.identity import identify

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


def tune(model: LanguageModel, method: Method) -> LanguageModel:
    from fairkit.models.saving import digest_weights

    if model.prompt is not None:
        raise FairkitError("This model has a soft prompt already. Tune its base model instead.")
    base, started = model.source and identify(model.source), time.perf_counter()
    tuned = method.apply(model)
    tuned.training = {
        "format": FORMAT,
        "base": base,
        "method": method.name,
        "version": method.version,
        "parameters": method.resolved(),
        **provenance(tuned, started),
        "tuned_weights": digest_weights(tuned),
        **(tuned.training or {}),
    }
    return tuned


def write(model: LanguageModel, folder: Path) -> LanguageModel:
    """Write the model whole or not at all. It comes back knowing where its network is kept."""
    from fairkit.models.saving import save_model

    with atomic(folder) as draft:
        save_model(model, draft, base=model.source)
    return model if model.prompt is not None else replace(model, source=str(folder.resolve()))
