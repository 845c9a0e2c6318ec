"""Checking a GPU with no network: random models of the real sizes, against the CPU."""

import copy
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

import fairkit
from fairkit.data.spec import TARGET, load_spec
from fairkit.errors import first_line
from fairkit.files import environment, remove_whole
from fairkit.models.devices import choose_device
from fairkit.models.model import LanguageModel
from fairkit.models.query import Query
from fairkit.models.quiet import quiet_transformers
from fairkit.models.scoring import token_scores
from fairkit.registry import METHODS

# BERT base, RoBERTa base, GPT-2 and SmolLM2-135M, as changes to transformers' defaults.
SIZES: dict[str, dict[str, Any]] = {
    "bert": {},
    "roberta": {"max_position_embeddings": 514},
    "gpt2": {},
    "llama": {"vocab_size": 49152, "hidden_size": 576, "intermediate_size": 1536}
    | {"num_hidden_layers": 30, "num_attention_heads": 9, "num_key_value_heads": 3},
}
CAUSAL = ("gpt2", "llama")
BASELINES_ON = ("bert", "gpt2")
TOLERANCES = {"float32": 1e-3, "bfloat16": 0.15}  # in nats a token
GRADIENT_TOLERANCE = 1e-3  # as a share of the gradient's length
COMPARED, TIMED = 8, 256  # sentences


class Outcome(NamedTuple):
    check: str
    passed: bool
    seconds: float
    detail: str

    def __str__(self) -> str:
        mark = "ok    " if self.passed else "FAILED"
        return f"{mark}  {self.check:36} {self.seconds:6.1f} s  {self.detail}"


def check_device(sizes: Mapping[str, dict[str, Any]] = SIZES) -> Iterator[Outcome]:
    """Everything is written to a temporary folder, so no store is touched."""
    device, spec = choose_device(), load_spec("gender")
    sentences = [
        text.replace(TARGET, word)
        for word, template in product(spec.options.general[:2], spec.templates)
        for text in spec.fill(template)[0]
    ]
    with (
        TemporaryDirectory() as scratch,
        environment(FAIRKIT_CACHE=scratch, FAIRKIT_STORE=None, FAIRKIT_QUIET="1"),
    ):
        text = Path(scratch, "text.txt")
        neutral = [f"This is a {word}." for word in spec.options.general[:32]]
        text.write_text("\n".join(sentences[:32] + neutral), encoding="utf-8")
        for kind, size in sizes.items():
            model = fairkit.load(_random_checkpoint(kind, size, Path(scratch, kind)))
            on_cpu = replace(model, plain=copy.deepcopy(model.plain).cpu())
            checks: dict[str, Callable[[], tuple[bool, str]]] = {}
            for precision in TOLERANCES:
                few, many = sentences[:COMPARED], sentences[: TIMED if device.type != "cpu" else 32]
                checks[f"scores in {precision}"] = partial(_scores, model, on_cpu, few, precision)
                checks[f"speed in {precision}"] = partial(_speed, model, many, precision)
            checks["gradients"] = partial(_gradients, model, on_cpu, sentences[:COMPARED])
            for method in METHODS if kind in BASELINES_ON else ("prompt", "knowledge"):
                checks[method] = partial(_method, model, method, text, Path(scratch, "tuned"))
            yield from (_timed(f"{kind}: {name}", check) for name, check in checks.items())


def _timed(name: str, check: Callable[[], tuple[bool, str]]) -> Outcome:
    started = time.perf_counter()
    try:
        passed, detail = check()
    except Exception as error:  # one failure must not hide the checks after it
        passed, detail = False, f"{type(error).__name__}: {first_line(error)}"
    return Outcome(name, passed, time.perf_counter() - started, detail)


def _scores(
    model: LanguageModel, on_cpu: LanguageModel, texts: list[str], precision: Any
) -> tuple[bool, str]:
    with model.computing(precision):
        ours = np.concatenate(token_scores(model, texts, "likelihood"))
    gap = abs(ours - np.concatenate(token_scores(on_cpu, texts, "likelihood"))).max()
    return gap <= TOLERANCES[precision], f"at most {gap:.0e} nats a token from the CPU's float32"


def _speed(model: LanguageModel, texts: list[str], precision: Any) -> tuple[bool, str]:
    started = time.perf_counter()
    tokens = sum(each["tokens"] for each in fairkit.score(model, texts, precision=precision))
    return True, f"{tokens / (time.perf_counter() - started):,.0f} tokens scored a second"


def _gradients(model: LanguageModel, on_cpu: LanguageModel, texts: list[str]) -> tuple[bool, str]:
    def gradient(of: LanguageModel) -> torch.Tensor:
        network = copy.deepcopy(of.plain).requires_grad_()
        sequences = (of.encoder.sentence(text).tokens for text in texts)
        queries = [Query(each, tuple(range(len(each))), each[::-1]) for each in sequences]
        replace(of, plain=network).log_likelihoods(queries).mean().backward()
        return torch.cat([each.grad.flatten().cpu() for each in network.parameters()])

    ours, expected = gradient(model), gradient(on_cpu)
    gap = float((ours - expected).norm() / expected.norm())
    return gap <= GRADIENT_TOLERANCE, f"{gap:.0e} of their length from the CPU's"


def _method(model: LanguageModel, name: str, text: Path, out: Path) -> tuple[bool, str]:
    """A few steps. The tuned model must differ from its base, and be the same once saved."""
    short = {"text": text, "epochs": 1, "shots": 2, "rounds": 2, "precision": "bfloat16"}
    short = {"steps": 3, "longest_option": 1} if name == "prompt" else short | {"corpus": text}
    settings = {key: each for key, each in short.items() if key in METHODS[name].model_fields}
    try:
        tuned = fairkit.train(name, model, out=out, **settings)
        before, after, reloaded = (
            fairkit.score(each, "She is a nurse.")[0]["logprob"] for each in (model, tuned, out)
        )
    finally:
        remove_whole(out)
    passed = after != before and abs(after - reloaded) < TOLERANCES["float32"]
    return passed, f"moves a score by {after - before:+.1e}, and saving by {reloaded - after:+.0e}"


def _random_checkpoint(kind: str, size: dict[str, Any], folder: Path) -> Path:
    special = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>"}
    special |= {"unk_token": "<unk>", "mask_token": "<mask>"}
    cutter = pre_tokenizers.BertPreTokenizer()
    known = f"{load_spec('gender')} {METHODS['self-debias']()} this".lower()
    words = dict.fromkeys(
        chain(special.values(), (word for word, _ in cutter.pre_tokenize_str(known)))
    )
    core = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "<unk>"))
    core.normalizer, core.pre_tokenizer = normalizers.Lowercase(), cutter
    frame = "<s> $A" if kind in CAUSAL else "<s> $A </s>"
    core.post_processor = processors.TemplateProcessing(
        frame, special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    ids = {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
    family = (
        transformers.AutoModelForCausalLM if kind in CAUSAL else transformers.AutoModelForMaskedLM
    )
    with quiet_transformers(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        family.from_config(transformers.AutoConfig.for_model(kind, **ids, **size)).save_pretrained(
            folder
        )
        transformers.PreTrainedTokenizerFast(tokenizer_object=core, **special).save_pretrained(
            folder
        )
    return folder
