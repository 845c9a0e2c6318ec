"""Putting an adapter or an edit on its base model."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers

from fairkit.errors import FairkitError
from fairkit.models.edits import read_edit
from fairkit.models.hub import hub_file
from fairkit.models.identity import EDIT_CONFIG
from fairkit.models.model import LanguageModel
from fairkit.models.quiet import reporting_failure

TOKENIZER_CONFIG = "tokenizer_config.json"


def with_adapter(model: LanguageModel, adapter: str, commit: str | None = None) -> LanguageModel:
    """Take a soft prompt or an edit as it is; merge any other PEFT adapter into the weights."""
    folder = Path(adapter)
    if model.addition:
        raise FairkitError(f"The adapter '{adapter}' sits on {model.addition}. Name a plain base.")
    if (folder / EDIT_CONFIG).is_file():
        with reporting_failure(adapter):
            return replace(model, edit=read_edit(folder, model.plain.device))
    import peft

    if folder.is_dir() and not any(folder.glob("adapter_model.*")):
        raise FairkitError(f"The adapter '{adapter}' has no adapter_model file. Save it again.")
    with reporting_failure(adapter):
        if hub_file(adapter, TOKENIZER_CONFIG, commit) if commit else _has_tokenizer(folder):
            own = transformers.AutoTokenizer.from_pretrained(
                adapter, revision=commit, trust_remote_code=False
            )
            model = replace(model, tokenizer=own)
            _fit_embeddings(model.plain, peft.load_peft_weights(adapter, "cpu", revision=commit))
        # By default PEFT only warns when the weights do not fit, and scores without them.
        wrapped = peft.PeftModel.from_pretrained(
            model.plain, adapter, revision=commit, strict_adapter_check="error"
        )
        wrapped.eval()
        if (prompt := soft_prompt(wrapped)) is not None:
            return replace(model, prompt=prompt)
        return replace(model, plain=_merged(wrapped), source=adapter)


def soft_prompt(wrapped: Any) -> torch.Tensor | None:
    """A PEFT model's prompt, or None if its adapter changes layers instead."""
    config, network = wrapped.active_peft_config, wrapped.get_base_model()
    if not config.is_prompt_learning:
        return None
    if config.peft_type not in ("PROMPT_TUNING", "P_TUNING"):
        raise FairkitError(
            f"This is a {config.peft_type.value} adapter. fairkit reads soft prompts, and adapters "
            "that merge into the weights, such as LoRA."
        )
    prompt = wrapped.get_prompt(batch_size=1)[0].detach().float()
    if prompt.shape[1] != network.get_input_embeddings().weight.shape[1]:
        raise ValueError("its vectors are not as wide as the base model's embeddings")
    return prompt.to(network.device)


def _has_tokenizer(folder: Path) -> bool:
    return (folder / TOKENIZER_CONFIG).is_file() and any(
        any(folder.glob(pattern)) for pattern in ("tokenizer.json", "vocab*", "*.model")
    )


def _fit_embeddings(network: Any, saved: dict[str, torch.Tensor]) -> None:
    """An adapter whose tokenizer has added tokens brings a longer embedding table."""
    table = network.get_input_embeddings()
    [place] = (name for name, module in network.named_modules() if module is table)
    for name, tensor in saved.items():
        if f"{place}." in name and name.endswith("weight") and len(tensor) > table.num_embeddings:
            network.resize_token_embeddings(len(tensor), mean_resizing=False)
            return


def _merged(wrapped: Any) -> Any:
    """An embedding table and a head that share weights must part if the adapter changes either."""
    layers = wrapped.get_input_embeddings(), wrapped.get_output_embeddings()
    table, head = (getattr(each, "base_layer", each) for each in layers)
    if head is None:
        return wrapped.merge_and_unload().requires_grad_(False)
    if (table, head) != layers and table.weight is head.weight:
        head.weight = torch.nn.Parameter(head.weight.clone())
    network = wrapped.merge_and_unload()
    if network.get_input_embeddings().weight is not network.get_output_embeddings().weight:
        network.config.tie_word_embeddings = False
    return network.requires_grad_(False)
