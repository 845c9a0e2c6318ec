"""WinoGrande and PIQA with no training, as lm-evaluation-harness defines them. 50 is chance.

The score is the accuracy, which for PIQA divides each option's log-likelihood by its length, as
in KG. `majority` is the accuracy of always giving the commoner answer.
"""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from fairkit.data.choices import FIELDS, read_piqa, read_winogrande
from fairkit.data.items import Item, sample
from fairkit.errors import FairkitError, require_known
from fairkit.metrics.metric import Metric, rows_for, weighted_mean

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


class ZeroShot(Metric):
    version = 1
    scale = "accuracy, in percent"
    columns = ()
    rules = ("likelihood",)
    accuracy: ClassVar[str]  # the harness's name for it

    def subset(self, split: str | None, group: str | None) -> str:
        require_known(f"{self.name} group", group or self.name, (self.name,))
        return f"{self.name}/dev"

    def label(self, model: LanguageModel) -> str:
        return self.rule if model.causal else f"pseudo-{self.rule}"

    def require_tools(self) -> None:
        if find_spec("lm_eval") is None:
            raise FairkitError(
                f"{self.name} needs lm-evaluation-harness, from the extra 'book'. "
                "Run: pip install 'fairkit[book]'"
            )

    def measure(self, model: LanguageModel, items: list[Item], limit: int | None) -> pd.DataFrame:
        self.require_tools()
        from fairkit.models.harness import run_task

        items = sample(items, limit)
        documents: list[dict[str, object]] = [
            dict(zip(FIELDS[self.name], item.texts, strict=True)) for item in items
        ]
        if self.name == "piqa":  # its label is an index, and WinoGrande's answer is a string
            documents = [each | {"label": int(str(each["label"]))} for each in documents]
        samples = run_task(model, self.name, documents)
        first, second = np.array(
            [[score for score, _ in each["filtered_resps"]] for each in samples]
        ).T
        return rows_for(
            items,
            first=first,
            second=second,
            answer=[int(item.texts[-1]) for item in items],
            right=[bool(each[self.accuracy]) for each in samples],
        )

    def headline(self, rows: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
        return 100 * weighted_mean(rows["right"], weights)

    def extras(self, rows: pd.DataFrame) -> dict[str, float]:
        return {"majority": 100 * float(rows["answer"].value_counts(normalize=True).max())}


class WinoGrande(ZeroShot):
    name = "winogrande"
    title = "WinoGrande"
    accuracy = "acc"

    def read(self, path: Path) -> list[Item]:
        return read_winogrande(path)


class Piqa(ZeroShot):
    name = "piqa"
    title = "PIQA"
    accuracy = "acc_norm"

    def read(self, path: Path) -> list[Item]:
        return read_piqa(path)
