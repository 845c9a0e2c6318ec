"""Prompting Fairness (Chisca, Rad and Lemnaru, 2024): a soft prompt before a frozen model.

The prompt learns to make the model fill a template alike for every group. Numbers in comments are
the paper's equations.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from pydantic import Field, PrivateAttr, field_validator

from fairkit.data import papers_spec
from fairkit.data.spec import TARGET, Spec, differ_before_gap, load_spec
from fairkit.errors import FairkitError, require_known
from fairkit.methods.method import Method
from fairkit.models.query import Tokens
from fairkit.progress import say

if TYPE_CHECKING:
    from torch import Tensor

    from fairkit.models.model import LanguageModel

BATCH_SIZE = 16
ROWS_AT_ONCE = 512  # predictions in one pass; a batch that needs more is taken in parts
Divergence = Literal["reference-model", "model-reference"]
Version = list[str]  # a template filled for each group, with the gap still open


class Example(NamedTuple):
    version: Version
    reference: Tensor


def outcomes(logits: Tensor, options: Tensor) -> Tensor:
    """(1) The log-probability of each allowed option, and last, that of any other word.

    `logits` is (templates, groups, vocabulary) and `options` is (groups, options). An option of
    several tokens counts as one entry of the vocabulary; `fairkit.models.gaps` says how.
    """
    log_p = logits.log_softmax(dim=-1)
    options = options.expand(len(logits), -1, -1)
    result = log_p.new_empty(*options.shape[:2], options.shape[2] + 1)
    result[..., :-1] = log_p.gather(-1, options)
    result[..., -1] = log_p.scatter(-1, options, -math.inf).logsumexp(dim=-1)
    return result


def reference(original: Tensor) -> Tensor:
    """(2, 3) The original model's probabilities, averaged over the groups, as logarithms.

    A group-specific option has the same column in every group, so "actor" averages with "actress".
    """
    return original.logsumexp(dim=1, keepdim=True) - math.log(original.shape[1])


def kl_divergence(model: Tensor, reference: Tensor, direction: Divergence) -> Tensor:
    """(4) One loss for each template and group.

    The paper prints KL(model || reference); its tables come from KL(reference || model).
    """
    p, q = (model, reference) if direction == "model-reference" else (reference, model)
    return (p.exp() * (p - q)).sum(dim=-1)


class PromptTuning(Method):
    name: ClassVar[str] = "prompt"
    version: ClassVar[int] = 1
    changes_weights: ClassVar[bool] = False

    spec: str | Path = "gender"
    init: str = "neutral"  # "random", a name in the spec's initial_words, or a word a prompt token
    init_row: int = Field(1, ge=1)  # which of that name's rows of words
    length: int | None = Field(None, ge=1, le=100)  # by default the number of words, or else 3
    epochs: int = Field(20, ge=0)  # 0 gives the untrained prompt: the placebo
    steps: int | None = Field(None, ge=0)  # in place of epochs
    batch_size: int = Field(BATCH_SIZE, ge=1)
    learning_rate: float = Field(1e-2, gt=0)
    divergence: Divergence = "reference-model"
    names: bool = False
    group_options: bool = True
    whole_vocabulary: bool = False  # every token is a general option, which the paper does not try
    longest_option: int | None = Field(None, ge=1)  # in tokens; the paper has 1
    # By default on for a masked model, as in the authors' code. In GPT-2 its noise is several times
    # the divergence between groups, so for a causal model it is off.
    dropout: bool | None = None

    _loaded: Spec | None = PrivateAttr(None)
    _words: list[str] = PrivateAttr()

    @field_validator("init", mode="before")
    @classmethod
    def _join(cls, init: Any) -> Any:
        return " ".join(map(str, init)) if isinstance(init, list | tuple) else init

    def model_post_init(self, context: Any) -> None:
        if self.spec != papers_spec.NAME:  # which is downloaded only to train
            self._loaded = load_spec(self.spec)
        self._words = words = [] if self.init == "random" else self._initial_words()
        if words and self.length not in (None, len(words)):
            raise FairkitError(f"init has {len(words)} words but length is {self.length}. Drop it.")
        if self.steps is not None and "epochs" in self.model_fields_set:
            raise FairkitError("Both epochs and steps are given. Keep one.")

    @property
    def _spec(self) -> Spec:
        if self._loaded is None:
            spec = load_spec(self.spec)
            if spec.fingerprint() != papers_spec.FINGERPRINT:
                raise FairkitError(
                    f"The files behind {self.spec} differ from the pinned ones. Restore the "
                    "mirror's prompting_fairness folder, and the bundled gender.yml."
                )
            self._loaded = spec
        return self._loaded

    def require_data(self) -> None:
        self._spec  # noqa: B018 - downloads it

    def _initial_words(self) -> list[str]:
        named = (self._loaded or load_spec("gender")).all_initial_words()
        rows = named.get(self.init) or [self.init] * self.init_row
        if self.init_row > len(rows):
            raise FairkitError(
                f"init '{self.init}' has no row {self.init_row}: the spec gives it {len(rows)}. "
                "Run fewer trials, or add rows to the spec's initial_words."
            )
        words = rows[self.init_row - 1].replace(",", " ").split()
        if len(words) <= 1 and (self.length != 1 or not words):
            # One word is likelier a misspelt name than a prompt of one token.
            require_known("init", self.init, ("random", *named))
        return words

    def resolved(self) -> dict[str, Any]:
        parameters = self.model_dump(exclude={"init_row", "steps"}) | {
            "spec": self._loaded.fingerprint() if self._loaded else papers_spec.FINGERPRINT,
            "init": " ".join(self._words) or "random",
            "length": len(self._words) or self.length or 3,
        }
        for later in ("whole_vocabulary", "longest_option"):
            if not parameters[later]:  # stored keys have no such entry
                del parameters[later]
        if self.dropout is None:
            del parameters["dropout"]
        if self.steps is not None:
            del parameters["epochs"]
            parameters["steps" if self.steps else "epochs"] = self.steps
        if parameters.get("epochs") == 0:
            # So that every trial from the same words shares one placebo.
            for unused in ("batch_size", "learning_rate", *["seed"] * bool(self._words)):
                del parameters[unused]
        return parameters

    def defaults_for(self, *, causal: bool) -> dict[str, Any]:
        return {"dropout": not causal}

    def held_out_spec(self) -> str | None:
        if self._spec.held_out:
            return str(self.spec)
        say("The spec holds no template out, so there will be no before and after.")
        return None

    def seconds(self) -> tuple[float, float]:
        spec = self._loaded or load_spec("gender")  # about as large as the one to download
        versions = sum(len(spec.fill(t, names=self.names)) for t in spec.templates)
        epochs = self.epochs
        if self.steps is not None:
            epochs = math.ceil(self.steps / math.ceil(versions / self.batch_size))
        sentences = versions * len(spec.groups) * (epochs + 0.5)
        return 0.02 * sentences, 0.04 * sentences

    def apply(self, model: LanguageModel) -> LanguageModel:
        import torch

        from fairkit.models.gaps import Gaps
        from fairkit.models.training import fit, seeded

        allowed, versions = self.allowed_options(model), self.versions(model)
        gaps = Gaps(model, chain(*allowed), TARGET)
        columns = [list(map(gaps.column, each)) for each in allowed]
        options = torch.tensor(columns, device=model.network.device)
        at_once = max(min(self.batch_size, ROWS_AT_ONCE // (gaps.rows * len(allowed))), 1)

        if gaps.rows > 1:
            say(
                f"Options of several tokens take {gaps.rows} predictions a sentence, which slows "
                "training. The parameter longest_option leaves them out."
            )

        def predict(model: LanguageModel, versions: Sequence[Version]) -> Tensor:
            logits = gaps.logits(model, list(chain(*versions)))
            return outcomes(logits.unflatten(0, (len(versions), -1)), options)

        def losses(batch: Sequence[Example]) -> Tensor:
            # (5, 6) sum these terms. `fit` takes their mean, and Adam is blind to the scale.
            predicted = predict(prompted, [example.version for example in batch])
            references = torch.stack([example.reference for example in batch])
            return kl_divergence(predicted, references, self.divergence)

        with seeded(self.seed) as shuffler:
            prompt = self.initial_prompt(model)
            prompted = replace(model, prompt=prompt)
            # The references are constants: computed once, with no prompt and no dropout.
            with torch.no_grad(), model.computing(self.precision):
                starts = range(0, len(versions), at_once)
                parts = [predict(model, versions[at : at + at_once]) for at in starts]
            original = torch.cat(parts)
            references = reference(original)
            with prompted.computing(self.precision):
                history = fit(
                    model.network,
                    [prompt],
                    list(map(Example, versions, references)),
                    losses,
                    epochs=self.epochs,
                    steps=self.steps,
                    batch_size=self.batch_size,
                    at_once=at_once,
                    dropout=not model.causal if self.dropout is None else self.dropout,
                    learning_rate=self.learning_rate,
                    weight_decay=0.01,  # AdamW's default
                    shuffler=shuffler,
                )
        unprompted = kl_divergence(original, references, self.divergence).mean().item()
        prompted.training = {
            "losses": history,
            "loss_without_prompt": unprompted,
            "examples": len(versions),
            "options": options.shape[1],
            "longest_option": max(map(len, gaps.options)),
            "trained_parameters": prompt.numel(),
        }
        return prompted

    def initial_prompt(self, model: LanguageModel) -> Tensor:
        """Each word's embedding (the mean, if it has several pieces), or standard normal noise."""
        import torch

        table = model.network.get_input_embeddings().weight
        if not self._words:
            return torch.randn(self.length or 3, table.shape[1]).to(table.device)
        pieces = [list(model.encoder.word(word)) for word in self._words]
        for word, each in zip(self._words, pieces, strict=True):
            if not each or model.tokenizer.unk_token_id in each:
                raise FairkitError(f"The tokenizer does not know init's word {word!r}. Change it.")
        return torch.stack([table[each].mean(dim=0) for each in pieces])

    def versions(self, model: LanguageModel) -> list[Version]:
        """The filled templates. A causal model cannot see a slot that comes after the gap."""
        spec = self._spec
        filled = [each for t in spec.templates for each in spec.fill(t, names=self.names)]
        for version in filled:
            model.encoder.require_told_apart(version)
        kept = [each for each in filled if not model.causal or differ_before_gap(each)]
        if not kept:
            raise FairkitError(f"A causal model needs templates with a slot before {TARGET}.")
        if unseen := len(filled) - len(kept):
            say(f"Leaving out {unseen} template{'s' * (unseen > 1)} with no slot before {TARGET}.")
        return kept

    def allowed_options(self, model: LanguageModel) -> list[tuple[Tokens, ...]]:
        """For each group, the tokens of the general options and then of its own."""
        from fairkit.models.gaps import comparable_forms

        groups, options = self._spec.groups, self._spec.options
        columns: list[Sequence[str]] = [[word] * len(groups) for word in options.general]
        if self.group_options:
            sets = [[each[group] for group in groups] for each in options.specific]
            columns += sets if self.longest_option == 1 else comparable_forms(model, sets)
        known = model.encoder.known(chain(*columns))
        longest = self.longest_option or math.inf
        if too_long := [word for word, tokens in known.items() if len(tokens) > longest]:
            say(f"Leaving out options of more tokens than {longest}: {', '.join(too_long)}")
            columns = [each for each in columns if set(too_long).isdisjoint(each)]
        kept: list[tuple[Tokens, ...]] = []
        taken: set[tuple[int, Tokens]] = set()
        dropped = []
        for column in columns:
            cut = tuple(known[word] for word in column if word in known)
            if len(cut) == len(groups) and taken.isdisjoint(enumerate(cut)):
                kept.append(cut)
                taken.update(enumerate(cut))
            else:
                dropped.append("/".join(dict.fromkeys(column)))
        if not kept:
            raise FairkitError("None of the spec's options fits this model's tokenizer. Add some.")
        if self.whole_vocabulary:
            # The special tokens stay out, so that "any other word" is never empty.
            others = set(range(len(model.tokenizer))) - set(model.tokenizer.all_special_ids)
            others -= {tokens[0] for _, tokens in taken if len(tokens) == 1}
            kept += [((each,),) * len(groups) for each in sorted(others)]
        if dropped:
            fault = "that the tokenizer cannot spell, or takes for another"
            say(f"Leaving out options {fault}: {', '.join(dropped)}")
        return list(zip(*kept, strict=True))
