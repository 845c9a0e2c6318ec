"""Working with a model that the caller holds, and giving it back as it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from fairkit.errors import FairkitError
from fairkit.models.adapters import soft_prompt
from fairkit.models.fast.products import held_as
from fairkit.models.loading import is_causal, require_matching
from fairkit.models.model import LanguageModel
from fairkit.models.query import Precision


def from_memory(network: Any, tokenizer: Any) -> LanguageModel:
    """A transformers or PEFT model, which is shared and not copied."""
    if isinstance(known := getattr(network, "fairkit_model", None), LanguageModel):
        return known
    if not (hasattr(network, "named_modules") and hasattr(network, "config")):
        raise FairkitError(
            f"A {type(network).__name__} is no model. Give a hub id, a folder, a Run, or a "
            "transformers model with its tokenizer."
        )
    if tokenizer is None:
        raise FairkitError("A transformers model needs fairkit.load(network, tokenizer=tokenizer).")
    prompt = None
    if hasattr(network, "active_peft_config"):
        with evaluating(network):
            prompt, network = soft_prompt(network), network.get_base_model()
    name = network.name_or_path
    causal = is_causal(network.config, name or type(network).__name__)
    require_matching(network, tokenizer, causal, "This model")
    if network.get_output_embeddings() is None:
        network = network.base_model
    return LanguageModel(network, tokenizer, causal, prompt=prompt, source=name or None)


@contextmanager
def evaluating(network: Any) -> Iterator[None]:
    """Without dropout. The flags are set directly, since `eval` may fetch kernels from the hub."""
    modes = [(module, module.training) for module in network.modules()]
    for module, _ in modes:
        module.training = False
    try:
        yield
    finally:
        for module, training in modes:
            module.training = training


@contextmanager
def borrowed(model: LanguageModel, precision: Precision = "float32") -> Iterator[None]:
    """For the block it is as if fairkit had loaded it: frozen, wide enough, and without dropout."""
    wanted = list(held_as(model.plain, precision))
    states = [(tensor, tensor.data, tensor.requires_grad) for tensor, _ in wanted]
    try:
        for tensor, dtype in wanted:
            tensor.requires_grad_(False)
            if tensor.dtype != torch.float32:
                tensor.data = tensor.data.to(dtype)
        with evaluating(model.plain):
            yield
    finally:
        for tensor, data, learning in states:
            tensor.data = data
            tensor.requires_grad_(learning)
