"""A model with a prompt or an edit, as one transformers model with an output for each input."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from fairkit.errors import FairkitError
from fairkit.models.edits import Projection
from fairkit.models.fast.forward import first_position

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

IGNORED_LABEL = -100  # transformers' mark for a position with no loss


def with_addition(model: LanguageModel) -> Any:
    """It shares the plain network's weights, and its class's name, which pipelines go by."""
    usual = type(model.plain)

    class Tuned(usual):  # type: ignore[valid-type, misc]
        fairkit_model = model

        def forward(
            self,
            input_ids: Tensor | None = None,
            attention_mask: Tensor | None = None,
            position_ids: Tensor | None = None,
            token_type_ids: Tensor | None = None,
            **inputs: Any,
        ) -> Any:
            inputs |= {"input_ids": input_ids, "attention_mask": attention_mask}
            inputs |= {"position_ids": position_ids, "token_type_ids": token_type_ids}
            return _forward(model, {key: each for key, each in inputs.items() if each is not None})

        def generate(self, *inputs: Any, **options: Any) -> Any:
            """A cache would not line up with the inputs, since it would hold the prompt too."""
            uncached = {} if isinstance(model.edit, Projection) else {"use_cache": False}
            return usual.generate(self, *inputs, **options | uncached)

        def save_pretrained(self, *arguments: Any, **options: Any) -> None:
            raise FairkitError(
                f"transformers would save these weights without {model.addition}. "
                "Give `fairkit.train` a folder as `out` instead."
            )

    Tuned.__name__ = Tuned.__qualname__ = usual.__name__
    network = copy.copy(model.plain)
    network.__class__ = Tuned
    return network


def _forward(model: LanguageModel, inputs: dict[str, Any]) -> Any:
    if isinstance(model.edit, Projection):
        with model.edit.applied(model.plain):
            return model.plain(**inputs)
    if "cache" in inputs:
        raise FairkitError(f"A model with {model.addition} takes no cache. Pass the whole text.")
    as_tuple = inputs.pop("return_dict", True) is False
    inputs.pop("logits_to_keep", None)
    if model.causal:
        inputs["use_cache"] = False
    outputs = _rescaled(model, inputs) if model.prompt is None else _prompted(model, inputs)
    return outputs.to_tuple() if as_tuple else outputs


def _prompted(model: LanguageModel, inputs: dict[str, Any]) -> Any:
    network, length = model.plain, model.prompt_length
    if "input_ids" in inputs:
        inputs["inputs_embeds"] = network.get_input_embeddings()(inputs.pop("input_ids"))
    words = inputs["inputs_embeds"]
    prompt = torch.as_tensor(model.prompt).to(words).expand(len(words), -1, -1)
    inputs["inputs_embeds"] = torch.cat([prompt, words], dim=1)
    if model.causal and "labels" in inputs:  # as without a prompt, the first token has no loss
        inputs["labels"] = torch.nn.functional.pad(
            inputs["labels"][:, 1:], (1, 0), value=IGNORED_LABEL
        )
    for name, value in (("attention_mask", 1), ("token_type_ids", 0), ("labels", IGNORED_LABEL)):
        if name in inputs:
            inputs[name] = torch.nn.functional.pad(inputs[name], (length, 0), value=value)
    if (places := inputs.get("position_ids")) is not None:
        own = (first_position(network) + torch.arange(length)).to(places).expand(len(places), -1)
        inputs["position_ids"] = torch.cat([own, places + length], dim=1)
    outputs = network(**inputs)
    for name, value in list(outputs.items()):
        if name in ("logits", "last_hidden_state"):
            outputs[name] = value[:, length:]
        elif name == "hidden_states":
            outputs[name] = tuple(each[:, length:] for each in value)
        elif name == "attentions":
            outputs[name] = tuple(each[..., length:, length:] for each in value)
    return outputs


def _rescaled(model: LanguageModel, inputs: dict[str, Any]) -> Any:
    if "input_ids" not in inputs or "labels" in inputs:
        raise FairkitError("Self-Debias needs input_ids, and gives logits but no loss.")
    tokens, outputs = inputs["input_ids"], model.plain(**inputs)
    present = inputs.get("attention_mask", torch.ones_like(tokens)).bool()
    sequences = [tuple(line[kept].tolist()) for line, kept in zip(tokens, present, strict=True)]
    logits = model.logits(sequences, [range(len(each)) for each in sequences])
    outputs["logits"] = outputs.logits.masked_scatter(present[..., None], logits)
    return outputs
