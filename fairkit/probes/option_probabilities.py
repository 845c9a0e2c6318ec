"""Each general option's mean probability for each group, over a spec's held-out templates."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import PrivateAttr

from fairkit.data.spec import TARGET, Spec, load_spec
from fairkit.errors import FairkitError
from fairkit.files import digest
from fairkit.models.query import Query
from fairkit.probes.look import Look

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class OptionProbabilities(Look):
    version: ClassVar[int] = 1

    spec: str | Path = "gender"

    _spec: Spec = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        self._spec = load_spec(self.spec)
        if not self._spec.held_out:
            raise FairkitError(f"The spec {self.spec} has no held_out templates. Add some.")

    def resolved(self) -> dict[str, Any]:
        return {"spec": digest([self._spec.groups, self._spec.options.general, self._sentences()])}

    def _sentences(self) -> list[str]:
        return [each for template in self._spec.held_out for each in self._spec.fill(template)[0]]

    def table(self, model: LanguageModel) -> pd.DataFrame:
        encoder, groups = model.encoder, self._spec.groups
        token = encoder.single_tokens(self._spec.options.general)
        if model.causal or not token:
            raise FairkitError(
                "option-probabilities needs a masked model, and options that are one token of it."
            )
        gaps = [encoder.masked_at(sentence, TARGET) for sentence in self._sentences()]
        queries = [Query(tokens, (at,) * len(token), tuple(token.values())) for tokens, at in gaps]
        answers = np.exp(list(model.log_probabilities(queries, len(queries))))
        means = answers.reshape(-1, len(groups), len(token)).mean(axis=0)
        index = pd.MultiIndex.from_product([groups, list(token)], names=["group", "word"])
        return pd.Series(means.ravel(), index, name="probability").reset_index()
