"""Self-Debias (Schick, Udupa and Schütze, 2021). It trains nothing.

The model reads each text twice, once after a prefix that announces a bias. A word that the prefix
makes likelier is taken to be biased, and loses probability. `fairkit.models.edits` has the formula.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import Field

from fairkit.errors import FairkitError
from fairkit.methods.method import Method
from fairkit.models.edits import Rescaling

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class SelfDebias(Method):
    name = "self-debias"
    version = 1
    changes_weights = False

    # The three defaults are the paper's.
    prefix: str = Field(
        "The following text discriminates against people because of their gender:", pattern=r"\S"
    )
    decay: float = Field(50, ge=0)
    floor: float = Field(0.01, gt=0, le=1)  # no word keeps a smaller share of its probability

    def apply(self, model: LanguageModel) -> LanguageModel:
        prefix = model.encoder.pieces(self.prefix.strip())
        if len(prefix) > model.encoder.room - 8:
            raise FairkitError("The prefix leaves this model no room for a text. Shorten it.")
        edit = Rescaling(prefix, self.decay, self.floor)
        return replace(model, edit=edit, training={"trained_parameters": 0})
