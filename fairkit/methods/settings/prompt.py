"""The parameters of prompt tuning, and the sentences and options that they choose."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import torch
from pydantic import Field, PrivateAttr, field_validator
from torch import Tensor

from fairkit.data import papers_spec
from fairkit.data.spec import TARGET, Spec, differ_before_gap, load_spec
from fairkit.errors import FairkitError, require_known
from fairkit.methods.method import Method
from fairkit.models.gaps import Gaps, comparable_forms
from fairkit.models.query import Tokens
from fairkit.progress import say

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

BATCH_SIZE = 16
ROWS_AT_ONCE = 512  # predictions in one pass; a batch that needs more is taken in parts
Divergence = Literal["reference-model", "model-reference"]
Version = list[str]  # a template filled for each group, with the gap still open


class PromptSettings(Method):
    changes_weights = False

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

    def schedule(self, *, causal: bool) -> dict[str, Any]:
        given = self.model_dump(include={"epochs", "steps", "batch_size", "learning_rate"})
        dropout = (
            self.defaults_for(causal=causal)["dropout"] if self.dropout is None else self.dropout
        )
        return given | {"dropout": dropout, "weight_decay": 0.01}  # AdamW's default

    def starting_tokens(self, model: LanguageModel) -> list[list[int]]:
        """The tokens of each word that the prompt starts from. A random start has no words."""
        pieces = [list(model.encoder.word(word)) for word in self._words]
        for word, each in zip(self._words, pieces, strict=True):
            if not each or model.tokenizer.unk_token_id in each:
                raise FairkitError(f"The tokenizer does not know init's word {word!r}. Change it.")
        return pieces

    def gaps_and_options(self, model: LanguageModel) -> tuple[Gaps, Tensor, int]:
        """What reads a gap; each group's options in its logits; how many templates a pass takes."""
        allowed = self.allowed_options(model)
        gaps = Gaps(model, chain(*allowed), TARGET)
        if gaps.rows > 1:
            say(
                f"Options of several tokens take {gaps.rows} predictions a sentence, which slows "
                "training. The parameter longest_option leaves them out."
            )
        columns = [list(map(gaps.column, each)) for each in allowed]
        at_once = max(min(self.batch_size, ROWS_AT_ONCE // (gaps.rows * len(allowed))), 1)
        return gaps, torch.tensor(columns, device=model.network.device), at_once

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
