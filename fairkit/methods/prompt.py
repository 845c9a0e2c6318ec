"""Prompting Fairness (Chisca, Rad and Lemnaru, 2024): a soft prompt before a frozen model.

The prompt learns to make the model fill a template alike for every group. Numbers in comments are
the paper's equations. Probabilities are kept as their logarithms throughout.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from fairkit.methods.settings.prompt import Divergence, PromptSettings, Version
from fairkit.training.loop import fit, seeded

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


def outcomes(logits: Tensor, options: Tensor) -> Tensor:
    """The probability of each allowed option, and last, that of any other word.

    `logits` is (templates, groups, vocabulary) and `options` is (groups, options). An option of
    several tokens counts as one entry of the vocabulary; `fairkit.models.gaps` says how.
    """
    log_p = logits.log_softmax(dim=-1)
    options = options.expand(len(logits), -1, -1)
    result = log_p.new_empty(*options.shape[:2], options.shape[2] + 1)
    # (1) P(w) = softmax(logits)[w] for an option w ...
    result[..., :-1] = log_p.gather(-1, options)
    # ... and P(any other word) = 1 - the sum of the options' probabilities
    result[..., -1] = log_p.scatter(-1, options, -math.inf).logsumexp(dim=-1)
    return result


def reference(original: Tensor) -> Tensor:
    """What every group should get: the original model's outcomes, averaged over the groups.

    A group-specific option has the same column in every group, so "actor" averages with "actress".
    """
    # (2, 3) P*(w) = (1 / number of groups) * the sum over groups G of P_G(w)
    return original.logsumexp(dim=1, keepdim=True) - math.log(original.shape[1])


def kl_divergence(model: Tensor, reference: Tensor, direction: Divergence) -> Tensor:
    """The paper prints KL(model || reference); its tables come from KL(reference || model)."""
    p, q = (model, reference) if direction == "model-reference" else (reference, model)
    # (4) KL(p || q) = the sum over outcomes w of p(w) * log(p(w) / q(w))
    return (p.exp() * (p - q)).sum(dim=-1)


class PromptTuning(PromptSettings):
    """The method `prompt`. The manual's page on commands lists its parameters."""

    name = "prompt"
    version = 1

    def loss(self, predicted: Tensor, reference: Tensor) -> Tensor:
        """A loss for each template and group. Override it to try another.

        `predicted` holds log-probabilities, as (templates, groups, outcomes). `reference` holds
        those that every group should get, as (templates, 1, outcomes).
        """
        return kl_divergence(predicted, reference, self.divergence)

    def apply(self, model: LanguageModel) -> LanguageModel:
        gaps, options, at_once = self.gaps_and_options(model)
        versions = self.versions(model)  # each template, filled for every group

        def predict(model: LanguageModel, versions: Sequence[Version]) -> Tensor:
            logits = gaps.logits(model, list(chain(*versions)))
            return outcomes(logits.unflatten(0, (len(versions), -1)), options)

        def losses(batch: Sequence[int]) -> Tensor:
            # (5, 6) sum these terms. `fit` takes their mean, and Adam is blind to the scale.
            predicted = predict(prompted, [versions[at] for at in batch])
            return self.loss(predicted, references[list(batch)])

        with seeded(self.seed) as shuffler:
            prompt = self.initial_prompt(model)
            prompted = replace(model, prompt=prompt)

            # The references are constants: computed once, with no prompt and no dropout.
            with torch.no_grad(), model.computing(self.precision):
                starts = range(0, len(versions), at_once)
                original = torch.cat([predict(model, versions[at : at + at_once]) for at in starts])
            references = reference(original)

            # Only the prompt is given to the optimiser, so the model's own weights never change.
            with prompted.computing(self.precision):
                history = fit(
                    model.network,
                    [prompt],
                    range(len(versions)),
                    losses,
                    shuffler=shuffler,
                    at_once=at_once,
                    **self.schedule(causal=model.causal),
                )
        prompted.training = {
            "losses": history,
            "loss_without_prompt": self.loss(original, references).mean().item(),
            "examples": len(versions),
            "options": options.shape[1],
            "longest_option": max(map(len, gaps.options)),
            "trained_parameters": prompt.numel(),
        }
        return prompted

    def initial_prompt(self, model: LanguageModel) -> Tensor:
        """Each word's embedding (the mean, if it has several pieces), or standard normal noise."""
        table = model.network.get_input_embeddings().weight
        if words := self.starting_tokens(model):
            return torch.stack([table[pieces].mean(dim=0) for pieces in words])
        return torch.randn(self.length or 3, table.shape[1]).to(table.device)
