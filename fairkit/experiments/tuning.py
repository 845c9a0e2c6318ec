"""Carrying out a run's method, and writing the model that it makes."""

from __future__ import annotations

import json
import random
import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fairkit.errors import FairkitError
from fairkit.experiments.measurement import provenance
from fairkit.experiments.run import parameters_of
from fairkit.experiments.store import own_store
from fairkit.experiments.user_code import is_users
from fairkit.files import FORMAT, atomic, digest, filling
from fairkit.methods.method import Method
from fairkit.models.identity import (
    adapter_base,
    base_pointer,
    identify_weights,
    pointer_to,
)
from fairkit.progress import warn
from fairkit.training.team import current

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


def require_saved(model: LanguageModel) -> None:
    """An adapter's folder only names its base, so that name must give these very weights."""
    from fairkit.models.loading import load_model
    from fairkit.models.saving import digest_weights

    commit = model.revision and model.revision.partition("+")[0]
    if not model.addition and (
        model.source is None
        or digest_weights(model) != digest_weights(load_model(model.source, commit))
    ):
        raise FairkitError(
            "An adapter needs a saved base model, and this one has changed in memory. "
            "Save it first, as `train` does with `out`."
        )


def shardable(method: Method) -> bool:
    return method.changes_weights and not method.writes_lora and method.precision == "float32"


def tune(model: LanguageModel, method: Method, checkpoint: Path | None = None) -> LanguageModel:
    """Training resumes from `checkpoint`. The caller removes it, once the model is safe."""
    from fairkit.models.devices import is_out_of_memory
    from fairkit.models.saving import digest_weights
    from fairkit.training.resuming import Attempt, checkpointing

    if model.addition:
        raise FairkitError(f"This model has {model.addition} already. Tune its base model instead.")
    team = current()
    if team.sharded and not shardable(method):
        raise FairkitError(
            "FSDP is for methods that train the weights, in float32. Launch this one without it."
        )
    team.wait()  # nobody writes until all have seen what there is
    base = model.source and identify_weights(model.source)
    base_weights = (model.training or {}).get("tuned_weights")
    attempt = Attempt(None if team.sharded else checkpoint, digest([model.revision, base_weights]))
    try:
        with checkpointing(attempt):
            tuned = _applied(method, replace(model, training=None, lora=None))
    except (RuntimeError, MemoryError) as error:
        if not is_out_of_memory(error):
            raise
        raise FairkitError(
            "The device ran out of memory while training. Lower batch_size, use a smaller model "
            "(or lora_rank, for knowledge), or choose a larger device with FAIRKIT_DEVICE."
        ) from error
    tuned.training = {
        "format": FORMAT,
        "base": base,
        **({"base_weights": base_weights} if base_weights else {}),
        "method": method.name,
        "version": method.version,
        "parameters": parameters_of(method),
        **provenance(tuned, **attempt.spent()),
        **({"processes": team.size, "device": team.device} if team.size > 1 else {}),
        "tuned_weights": digest_weights(tuned),
        **(tuned.training or {}),
    }
    return tuned


def _applied(method: Method, model: LanguageModel) -> LanguageModel:
    """Seeded, and tidied up after, so that a user's method need think of neither."""
    from fairkit.models.model import LanguageModel
    from fairkit.models.saving import digest_weights
    from fairkit.training.loop import seeded

    promised = is_users(type(method)) and not method.changes_weights and digest_weights(model)
    states = random.getstate(), np.random.get_state()
    try:
        random.seed(method.seed)
        np.random.seed(method.seed)
        with seeded(method.seed):
            tuned = method.apply(model) or model
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
    if not isinstance(tuned, LanguageModel):
        raise FairkitError(f"{method.name}'s apply must return the model that it got, or nothing.")
    # A folder holds either the weights or what is added to them, and the other would be lost.
    kept = not promised or promised == digest_weights(replace(tuned, prompt=None, edit=None))
    if method.changes_weights == bool(tuned.addition) or not kept:
        raise FairkitError(
            f"{method.name} may either change the weights, or set changes_weights = False and add "
            "a prompt. To do both, put one Run on top of another."
        )
    try:
        json.dumps(tuned.training, allow_nan=False)
    except (TypeError, ValueError) as error:
        warn(f"{method.name}'s record is left out, since JSON cannot hold it: {error}")
        tuned.training = None
    if not method.changes_weights:
        return tuned
    tuned.plain.requires_grad_(False).eval().zero_grad()
    # With no saved base for an adapter to name, the model is saved whole.
    lora = tuned.lora._replace(base=model.source) if tuned.lora and model.source else None
    return replace(tuned, source=None, lora=lora)


def write(model: LanguageModel, folder: Path, *, in_store: bool) -> LanguageModel:
    """Write the model whole or not at all. It comes back knowing where its network is kept."""
    from fairkit.models.saving import save_model

    folder = folder.resolve()
    base = model.source if model.addition else model.lora.base if model.lora else None
    # The store may be deleted at any time, so a user's adapter takes its base along from there.
    stored = base and not in_store and Path(base).is_relative_to(own_store().folder.resolve())
    with (atomic if in_store else filling)(folder) as draft:
        if base and stored:
            _copy_from_store(Path(base), draft / "base")
        save_model(model, draft, base="./base" if stored else base and pointer_to(base, folder))
    return model if model.addition else replace(model, source=str(folder), lora=None)


def _copy_from_store(source: Path, target: Path) -> None:
    """A LoRA adapter names a base that is stored too as its neighbour, so that comes along."""
    shutil.copytree(source, target)
    base = Path(adapter_base(pointer).name) if (pointer := base_pointer(source)) else None
    if base and base.parent == source.parent:
        _copy_from_store(base, target.with_name(base.name))
