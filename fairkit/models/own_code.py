"""Checkpoints that bring their own code, as Backpack's does. It runs only when the user says so."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from fairkit.errors import FairkitError
from fairkit.models.identity import local_folder

_trusted: ContextVar[frozenset[str]] = ContextVar("trusted", default=frozenset())


@contextmanager
def trusting(*names: str) -> Iterator[None]:
    """Inside the block, these checkpoints may run their code. A base that one names may not."""
    token = _trusted.set(_trusted.get() | set(map(_canonical, names)))
    try:
        yield
    finally:
        _trusted.reset(token)


def is_trusted(name: str) -> bool:
    return _canonical(name) in _trusted.get()


def _canonical(name: str) -> str:
    folder = local_folder(name)
    return str(folder.resolve()) if folder else name


def refusal(name: str) -> FairkitError:
    return FairkitError(
        f"'{name}' needs the code that comes with it. Read that code, and if you trust it, pass "
        "--trust-remote-code (in Python, trust_remote_code=True to fairkit.load)."
    )


def build(family: Any, config: Any, source: str, commit: str | None) -> tuple[Any, list[str]]:
    """The network, and the weights that the checkpoint lacks.

    `from_pretrained` asks things of a class that code written for an older transformers lacks.
    """
    import torch
    from huggingface_hub import load_torch_model, snapshot_download

    network = family.from_config(config, trust_remote_code=True, dtype=torch.float32)
    folder = local_folder(source) or snapshot_download(source, revision=commit)
    unloaded = load_torch_model(network, folder, safe=False).missing_keys  # type: ignore[attr-defined]
    tensors = network.state_dict()
    loaded = {each.data_ptr() for name, each in tensors.items() if name not in unloaded}
    return network, [name for name in unloaded if tensors[name].data_ptr() not in loaded]


def has_own_code(network: Any) -> bool:
    return type(network).__module__.startswith("transformers_modules.")


def architecture(network: Any) -> str | None:
    """None for a checkpoint's own code, whatever its config claims: Backpack's says gpt2."""
    return None if has_own_code(network) else network.config.model_type


def accepted(module: Any, inputs: dict[str, Any]) -> dict[str, Any]:
    """The inputs less the hints that `forward` lacks, with None for what else it insists on."""
    parameters = inspect.signature(module.forward).parameters
    hints = {"attention_mask", "use_cache"} - set(parameters)
    required = (
        name
        for name, each in parameters.items()
        if each.default is each.empty and each.kind is each.POSITIONAL_OR_KEYWORD
    )
    return dict.fromkeys(required) | {k: v for k, v in inputs.items() if k not in hints}
