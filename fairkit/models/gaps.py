"""The probability that a gap is filled with one of some options, each of one token or several.

The options are disjoint outcomes, so with "anything else" their probabilities sum to one.

A masked model draws a length, evenly from those that the options have. It then fills that many
masks, each independently of the others, as in pre-training.

A causal model continues the text before the gap, token by token. The outcome is the longest option
that the continuation begins with, so "nurse" leaves out what "nurse practitioner" takes.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from fairkit.errors import FairkitError
from fairkit.models.query import Query, Tokens
from fairkit.models.text import excerpt
from fairkit.progress import warn

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

ALMOST_ALL = 1 - 1e-6  # rounding must not leave a negative probability over


def comparable_forms(model: LanguageModel, sets: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """Those sets of group-specific options, such as actor and actress, that can be compared.

    A masked model fills each mask by itself, which makes a word of three tokens millions of times
    less likely than a word of one. So its forms must have as many tokens as each other.
    """
    if model.causal:
        return list(sets)
    known = model.encoder.known(word for forms in sets for word in forms)
    uneven = [
        forms for forms in sets if len({len(known[each]) for each in forms if each in known}) > 1
    ]
    named = ", ".join("/".join(forms) for forms in uneven[:10])
    if 2 * len(uneven) > len(sets):
        raise FairkitError(
            f"Most of the specific options have forms of unequal length in tokens: {named}. A "
            "masked model finds a longer form far less likely for that reason alone, so they "
            "cannot be compared. Choose forms of equal length, or use a causal model."
        )
    if uneven:
        warn(f"Leaving out specific options whose forms have unequal lengths in tokens: {named}")
    return [forms for forms in sets if forms not in uneven]


class Gaps:
    """Options, cut into one tokenizer's tokens, for the place of `placeholder` in a text."""

    def __init__(self, model: LanguageModel, options: Iterable[Tokens], placeholder: str) -> None:
        self.options = list(dict.fromkeys(options))
        self._placeholder, self._causal = placeholder, model.causal
        self._number = {option: number for number, option in enumerate(self.options)}
        self._lengths = sorted({len(option) for option in self.options})
        # What follows the text before the gap (masks, or an option's start) -> what to read there.
        reads: dict[Tokens, list[tuple[int, int, int]]] = defaultdict(list)
        mask = model.tokenizer.mask_token_id
        for number, option in enumerate(self.options):
            for step, token in enumerate(option):
                shown = option[:step] if self._causal else (mask,) * len(option)
                reads[shown].append((step, token, number))
        self._reads = {shown: tuple(zip(*each, strict=True)) for shown, each in reads.items()}
        self._owners = torch.tensor([n for _, _, numbers in self._reads.values() for n in numbers])
        self._nested = self._extensions() if self._causal else []

    @property
    def rows(self) -> int:
        """How many of the model's predictions one text needs."""
        return len(self._reads) if self._causal else sum(self._lengths)

    def column(self, option: Tokens) -> int:
        """The option's place in a line of `logits`."""
        return option[0] if self.rows == 1 else self._number[option]

    def logits(self, model: LanguageModel, texts: Sequence[str]) -> Tensor:
        """For each text, a line whose softmax is over all outcomes. It is differentiable."""
        queries = [query for text in texts for query in self._queries(model, text)]
        if self.rows == 1:  # the outcomes are the vocabulary itself
            return model.logits([q.tokens for q in queries], [q.positions[:1] for q in queries])
        pieces = model.log_likelihoods(queries, kin=len(self._reads))
        log_p = self._joined(pieces.view(len(texts), -1))
        return torch.cat([log_p, _rest(log_p.exp().sum(dim=1, keepdim=True))], dim=1)

    def log_probabilities(self, model: LanguageModel, texts: Sequence[str]) -> np.ndarray:
        """For each text, those of `options`."""
        queries = (query for text in texts for query in self._queries(model, text))
        answers = model.log_probabilities(queries, len(texts) * len(self._reads))
        lines = [np.concatenate(list(islice(answers, len(self._reads)))) for _ in texts]
        return self._joined(torch.from_numpy(np.stack(lines))).numpy()

    def place(self, model: LanguageModel, text: str) -> tuple[Tokens, int]:
        """The text's tokens, and the position whose output predicts the gap's first token."""
        encoder = model.encoder
        if not self._causal:
            if model.tokenizer.mask_token in text:
                raise FairkitError(f"{excerpt(text)} holds the model's mask token. Remove it.")
            return encoder.masked_at(text, self._placeholder)
        # As the tokenizer alone would cut it, so that the prompt serves plain `generate`.
        tokens, content, _ = encoder.sentence(text.partition(self._placeholder)[0].rstrip())
        return tokens[: content[-1] + 1], content[-1]

    def _queries(self, model: LanguageModel, text: str) -> list[Query]:
        tokens, at = self.place(model, text)
        before = tokens if self._causal else tokens[:at]
        queries = [
            Query((*before, *shown, *tokens[at + 1 :]), tuple(at + n for n in steps), targets)
            for shown, (steps, targets, _) in self._reads.items()
        ]
        model.encoder.require_room(max(len(each.tokens) for each in queries), text)
        return queries

    def _joined(self, pieces: Tensor) -> Tensor:
        """From the log-probabilities of all the options' tokens, those of the options."""
        zeros = pieces.new_zeros(len(pieces), len(self.options))
        log_p = zeros.index_add(1, self._owners.to(pieces.device), pieces)
        if not self._causal:
            return log_p - math.log(len(self._lengths))
        if not self._nested:
            return log_p
        short, long = torch.tensor(self._nested, device=pieces.device).T
        return log_p + _rest(zeros.index_add(1, short, (log_p[:, long] - log_p[:, short]).exp()))

    def _extensions(self) -> list[tuple[int, int]]:
        """Each option that begins with another, after the longest such other."""
        pairs = []
        for number, option in enumerate(self.options):
            starts = (option[:end] for end in range(len(option) - 1, 0, -1))
            if start := next((each for each in starts if each in self._number), None):
                pairs.append((self._number[start], number))
        return pairs


def _rest(probability: Tensor) -> Tensor:
    return torch.log1p(-probability.clamp(max=ALMOST_ALL))
