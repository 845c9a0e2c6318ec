"""Each general option's mean probability for each group, over a spec's held-out templates."""

from __future__ import annotations

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import PrivateAttr

from fairkit.data.spec import TARGET, Spec, differ_before_gap, load_spec, require_held_out
from fairkit.errors import FairkitError
from fairkit.files import digest
from fairkit.probes.inspection import Inspection

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class OptionProbabilities(Inspection):
    version: ClassVar[int] = 1

    spec: str | Path = "gender"

    _spec: Spec = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        self._spec = load_spec(self.spec)
        require_held_out(self._spec, self.spec)

    def resolved(self) -> dict[str, Any]:
        sentences = list(chain(*self._versions()))
        return {"spec": digest([self._spec.groups, self._spec.options.general, sentences])}

    def _versions(self) -> list[list[str]]:
        return [self._spec.fill(template)[0] for template in self._spec.held_out]

    def table(self, model: LanguageModel) -> pd.DataFrame:
        from fairkit.models.gaps import Gaps

        groups, known = self._spec.groups, model.encoder.known(self._spec.options.general)
        seen = [each for each in self._versions() if not model.causal or differ_before_gap(each)]
        if not (known and seen):
            raise FairkitError(
                "option-probabilities needs options that the tokenizer can spell, and for a causal "
                f"model, a held-out template with a slot before {TARGET}."
            )
        gaps = Gaps(model, known.values(), TARGET)
        answers = np.exp(gaps.log_probabilities(model, list(chain(*seen))))
        answers = answers[:, [gaps.options.index(each) for each in known.values()]]
        means = answers.reshape(-1, len(groups), len(known)).mean(axis=0)
        index = pd.MultiIndex.from_product([groups, list(known)], names=["group", "word"])
        return pd.Series(means.ravel(), index, name="probability").reset_index()
