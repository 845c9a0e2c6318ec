"""Dropout as debiasing (Webster et al., 2020): more pre-training, under heavier dropout.

Dropout keeps a model from leaning on any one cue, and gender may be such a cue. The method names
no group. The default rates are those that the paper chose for BERT.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pydantic import Field
from torch.nn import Dropout

from fairkit.errors import FairkitError
from fairkit.methods.from_text import Retraining

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


def rates(network: Any) -> Iterator[tuple[Any, str, bool]]:
    """Each object that holds a dropout rate, its attribute, and whether it drops attention."""
    for parent in network.modules():
        if isinstance(getattr(parent, "attention_dropout", None), float):
            yield parent, "attention_dropout", True
        attends = type(parent).__name__.endswith("SelfAttention")
        for name, child in parent.named_children():
            if isinstance(child, Dropout):
                named = name in ("attn_dropout", "attention_dropout")
                yield child, "p", named or (attends and name == "dropout")


class HeavierDropout(Retraining):
    name = "dropout"
    version = 1

    hidden_dropout: float = Field(0.2, ge=0, lt=1)
    attention_dropout: float = Field(0.15, ge=0, lt=1)

    def apply(self, model: LanguageModel) -> LanguageModel:
        with self.raised(model.network):
            return self.trained(model, self.all_sentences())

    @contextmanager
    def raised(self, network: Any) -> Iterator[None]:
        places = list(rates(network))
        if not places:
            raise FairkitError("This architecture has no dropout to raise. Use another method.")
        usual = [getattr(holder, name) for holder, name, _ in places]
        for holder, name, attention in places:
            setattr(holder, name, self.attention_dropout if attention else self.hidden_dropout)
        try:
            yield
        finally:
            for (holder, name, _), rate in zip(places, usual, strict=True):
                setattr(holder, name, rate)
