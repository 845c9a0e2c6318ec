"""From a hub id or a folder to a `LanguageModel` on the best device."""

from dataclasses import replace
from typing import Any

import torch
import transformers

from fairkit.errors import FairkitError
from fairkit.models import identity, own_code
from fairkit.models.adapters import with_adapter
from fairkit.models.devices import choose_device
from fairkit.models.fast.layers import replace_slow_layers
from fairkit.models.fast.products import held_as
from fairkit.models.hub import Known
from fairkit.models.model import LanguageModel
from fairkit.models.query import Precision
from fairkit.models.quiet import reporting_failure


def load_model(
    name: str, commit: str | None = None, *, only_for: Precision = "float32"
) -> LanguageModel:
    """A model that is `only_for` measuring in bfloat16 takes about half the memory."""
    folder = identity.local_folder(name)
    source = str(folder.resolve()) if folder else name
    commit = None if folder else commit or identity.own_commit(name)
    record = identity.training_record(folder) if folder else None
    pointer = identity.pointer_in(source, commit)
    if pointer is None:
        with reporting_failure(name if folder or not commit else f"{name}, revision {commit}"):
            return replace(_load_checkpoint(source, commit, only_for), training=record)
    base = identity.adapter_base(pointer)
    if record and record.get("base") != identity.identify_weights(base.name):
        raise FairkitError(
            f"The adapter '{name}' was trained on another model than the one now at "
            f"'{base.name}'. Restore that model, or train the adapter again."
        )
    model = with_adapter(load_model(*base), source, commit)
    return replace(model, training=record, revision=identity.joined(commit, model.revision))


def describe(name: str, commit: str | None = None) -> Known:
    """Its kind and size, from its config alone. This fails if it is no language model."""
    commit = commit or identity.own_commit(name)
    if pointer := identity.pointer_in(name, commit):
        return describe(*identity.adapter_base(pointer))
    with reporting_failure(name):
        config = _config(str(identity.local_folder(name) or name), commit)
        causal = is_causal(config, name)
        if type(config) not in _family(causal)._model_mapping:  # its own code would have to run
            return Known(causal, 0)
        with torch.device("meta"):
            empty = _family(causal).from_config(config, trust_remote_code=False)
        return Known(causal, empty.num_parameters() / 1e6)


def _config(source: str, commit: str | None) -> Any:
    trusted = own_code.is_trusted(source)
    settings, _ = transformers.PreTrainedConfig.get_config_dict(source, revision=commit)
    known = settings.get("model_type") in transformers.CONFIG_MAPPING
    if "auto_map" in settings and not (known or trusted):
        raise own_code.refusal(source)
    return transformers.AutoConfig.from_pretrained(
        source, revision=commit, trust_remote_code=trusted
    )


def _family(causal: bool) -> Any:
    return transformers.AutoModelForCausalLM if causal else transformers.AutoModelForMaskedLM


def _load_checkpoint(source: str, commit: str | None, only_for: Precision) -> LanguageModel:
    config, trusted = _config(source, commit), own_code.is_trusted(source)
    causal = is_causal(config, source)
    family = _family(causal)
    brings_code = family.__name__ in getattr(config, "auto_map", {})
    if brings_code and trusted:
        network, missing = own_code.build(family, config, source, commit)
    else:
        network, report = family.from_pretrained(
            source,
            revision=commit,
            dtype="auto" if only_for == "bfloat16" else torch.float32,
            output_loading_info=True,
            trust_remote_code=False,
            use_kernels=False,  # or else, on a GPU, it downloads native code from the hub
        )
        missing = report["missing_keys"]
    if missing and brings_code and not trusted:
        raise own_code.refusal(source)
    if lacking := [key for key in missing if key.startswith(f"{network.base_model_prefix}.")]:
        raise FairkitError(
            f"'{source}' lacks weights such as {min(lacking)}, so its scores would be random. "
            "Save it again, whole."
        )
    if missing:  # a sentence encoder or a classifier, which has embeddings and no predictions
        network = network.base_model
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        source, revision=commit, trust_remote_code=trusted
    )
    require_matching(network, tokenizer, causal, f"'{source}'")
    replace_slow_layers(network)
    for tensor, dtype in held_as(network, only_for):
        tensor.data = tensor.data.to(dtype)
    network.requires_grad_(False).eval().to(choose_device())
    return LanguageModel(network, tokenizer, causal, source=source, revision=commit)


def require_matching(network: Any, tokenizer: Any, causal: bool, name: str) -> None:
    # With no tokenizer files, transformers builds an empty tokenizer without complaint.
    if len(tokenizer) <= len(tokenizer.all_special_ids) or not (causal or tokenizer.mask_token):
        raise FairkitError(f"{name} has no usable tokenizer. Save it beside the weights.")
    if tokenizer.vocab_size > network.config.get_text_config().vocab_size:
        raise FairkitError(
            f"{name} has a tokenizer with more tokens than the model knows. Use the tokenizer that "
            "the model was trained with."
        )


def is_causal(config: Any, source: str) -> bool:
    own = getattr(config, "auto_map", {})
    own = own if own and own_code.is_trusted(source) else {}
    can_mask = (
        "AutoModelForMaskedLM" in own or type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    )
    can_continue = (
        "AutoModelForCausalLM" in own or type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    )
    if getattr(config, "is_encoder_decoder", False) or not (can_mask or can_continue):
        raise FairkitError(
            f"'{source}' is a {config.model_type} model. Use a causal or masked language model."
        )
    return not can_mask or bool(
        getattr(config, "is_decoder", False) or getattr(config, "causal", False)
    )
