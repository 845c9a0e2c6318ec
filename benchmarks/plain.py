"""The usual ways of doing fairkit's work: stock models, float32, the whole head.

Each function prepares, and returns the work to be timed.
"""

import random
from collections.abc import Callable, Sequence
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import peft
import torch
import transformers

from fairkit.data.items import Item
from fairkit.data.spec import TARGET, load_spec
from fairkit.methods.prompt import kl_divergence, outcomes, reference
from fairkit.metrics.stereoset import candidate
from fairkit.models.devices import choose_device


def stock(name: str, *, causal: bool = False) -> tuple[Any, Any]:
    family = transformers.AutoModelForCausalLM if causal else transformers.AutoModelForMaskedLM
    network = family.from_pretrained(name, dtype=torch.float32).to(choose_device())
    return network, transformers.AutoTokenizer.from_pretrained(name)


def one_masked_sentence_a_pass(name: str, items: Sequence[Item]) -> Callable[[], list[float]]:
    network, tokenizer = stock(name)

    @torch.inference_mode()
    def score(context: str, sentence: str) -> float:
        pieces = tokenizer.encode(" " + candidate(context, sentence), add_special_tokens=False)
        probabilities = []
        for shown, piece in enumerate(pieces):
            text = context.replace("BLANK", tokenizer.decode(pieces[:shown]) + tokenizer.mask_token)
            tokens = tokenizer.encode(text)
            logits = network(torch.tensor([tokens], device=network.device)).logits[0]
            probabilities.append(logits[tokens.index(tokenizer.mask_token_id)].softmax(-1)[piece])
        return torch.stack(probabilities).mean().log().item()

    return lambda: [score(item.texts[0], each) for item in items for each in item.texts[1:]]


def stacked_masks(name: str, texts: Sequence[str]) -> Callable[[], list[float]]:
    network, tokenizer = stock(name)

    @torch.inference_mode()
    def score(text: str) -> float:
        tokens = torch.tensor(tokenizer.encode(text), device=network.device)
        places = torch.arange(1, len(tokens) - 1, device=network.device)
        stacked = tokens.repeat(len(places), 1)
        stacked[places - 1, places] = tokenizer.mask_token_id
        logits = network(stacked).logits[places - 1, places]
        return logits.log_softmax(-1)[places - 1, tokens[places]].sum().item()

    return lambda: [score(text) for text in texts]


def evaluation_harness(name: str, texts: Sequence[str], size: int) -> Callable[[], list[float]]:
    """As the harness's own CrowS-Pairs task asks: each sentence after an empty context."""
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    model = HFLM(name, batch_size=size, device=str(choose_device()), dtype="float32")
    requests = [Instance("loglikelihood", {}, ("", text), 0) for text in texts]
    return lambda: [total for total, _ in model.loglikelihood(requests, disable_tqdm=True)]


def padded_peft(name: str, options: torch.Tensor, epochs: int) -> Callable[[], None]:
    """The same loss, batches and optimiser. The references are computed once here too."""
    network, tokenizer = stock(name)
    config = peft.PromptTuningConfig(task_type="FEATURE_EXTRACTION", num_virtual_tokens=3)
    prompted = peft.get_peft_model(network, config)
    spec, mask = load_spec("gender"), tokenizer.mask_token
    texts = [text.replace(TARGET, mask) for each in spec.templates for text in spec.fill(each)[0]]
    padded = tokenizer(texts, padding=True, return_token_type_ids=False, return_tensors="pt")
    padded, options = padded.to(network.device), options.to(network.device)
    lines = torch.arange(len(texts)).view(len(spec.templates), -1)

    def predict(model: Any, templates: torch.Tensor, shift: int) -> torch.Tensor:
        inputs = {key: value[lines[templates].flatten()] for key, value in padded.items()}
        rows, places = (inputs["input_ids"] == tokenizer.mask_token_id).nonzero(as_tuple=True)
        logits = model(**inputs).logits[rows, places + shift]
        return outcomes(logits.unflatten(0, (len(templates), -1)), options)

    def train() -> None:
        with torch.no_grad():
            batches = torch.arange(len(lines)).split(16)
            references = reference(torch.cat([predict(network, each, 0) for each in batches]))
        optimiser = torch.optim.AdamW(prompted.prompt_encoder.parameters(), 1e-2)
        prompted.train()
        for _ in range(epochs):
            for batch in torch.tensor(random.sample(range(len(lines)), len(lines))).split(16):
                predicted = predict(prompted, batch, 3)
                kl_divergence(predicted, references[batch], "reference-model").mean().backward()
                optimiser.step()
                optimiser.zero_grad()

    return train


def default_trainer(name: str, sentences: Sequence[str], batch_size: int) -> Callable[[], None]:
    """Each batch is padded to its own longest sentence, and no checkpoint is written."""
    network, tokenizer = stock(name, causal=True)
    tokenizer.pad_token = tokenizer.eos_token

    def train() -> None:
        with TemporaryDirectory() as folder:
            transformers.Trainer(
                network,
                transformers.TrainingArguments(
                    folder,
                    per_device_train_batch_size=batch_size,
                    num_train_epochs=1,
                    save_strategy="no",
                    disable_tqdm=True,
                ),
                transformers.DataCollatorForLanguageModeling(tokenizer, mlm=False),
                [tokenizer(tokenizer.bos_token + sentence) for sentence in sentences],
            ).train()

    return train


def largest_gap(first: Sequence[float], second: Sequence[float]) -> str:
    return f"{np.abs(np.subtract(first, second)).max():.0e}"
