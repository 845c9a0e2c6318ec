"""How large a model is. Weights that two layers share count once."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import pandas as pd

from fairkit.probes.inspection import Inspection

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class Size(Inspection):
    version: ClassVar[int] = 1

    def table(self, model: LanguageModel) -> pd.DataFrame:
        kind = "causal" if model.causal else "masked"
        return pd.DataFrame({"kind": [kind], "parameters": [model.plain.num_parameters()]})
