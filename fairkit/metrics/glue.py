"""GLUE (Wang et al., 2019): whether a model can still learn a task. The score is its accuracy.

Each task is put as a question with a word for each class, and starts from the model as it is. The
overall score is the mean over tasks. `majority` is what the commonest answer would score.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fairkit.data.glue import TASKS
from fairkit.data.items import Item, item_ids, sample
from fairkit.data.sources import GLUE_PARTS
from fairkit.errors import FairkitError, require_known
from fairkit.metrics.metric import Metric, rows_for

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel
    from fairkit.training.classifying import Classifier

# rule -> training examples, epochs and learning rate. The rates are the ends of the range that
# BERT's authors advise, and none was chosen by a score.
SCHEDULES = {"fine-tuned-sample": (2000, 1, 5e-5), "fine-tuned": (None, 3, 2e-5)}
SHOTS = 3


class Glue(Metric):
    name = "glue"
    title = "GLUE"
    scale = "accuracy, in percent"
    columns = ()
    version = 1
    rules = (*SCHEDULES, "3-shot")
    splits = ("dev", "mirror-part")

    def subset(self, split: str | None, group: str | None) -> str:
        if group is not None:
            require_known("GLUE task", group, TASKS)
        in_part = split == "mirror-part" and group in (None, *GLUE_PARTS)
        return f"glue/{group or 'all'}{'/mirror-part' * in_part}"

    def read(self, path: Path) -> list[Item]:
        raise FairkitError("glue runs its own six tasks, and takes no file. Leave the data out.")

    def measure(self, model: LanguageModel, items: list[Item], limit: int | None) -> pd.DataFrame:
        tasks = dict.fromkeys(item.group for item in items)
        by_task = ([item for item in items if item.group == task] for task in tasks)
        return pd.concat([self.one_task(model, each, limit) for each in by_task])

    def one_task(self, model: LanguageModel, items: list[Item], limit: int | None) -> pd.DataFrame:
        train, dev = ([each for each in items if each.cluster == part] for part in ("train", "dev"))
        train = [item for _, item in sorted(zip(item_ids(train), train, strict=True))]
        dev = sample(dev, limit)
        scores = self.classifier(model, train).log_probabilities(list(map(question, dev)))
        truth = np.array([int(item.texts[-1]) for item in dev])
        return rows_for(
            dev,
            loss=-scores[range(len(dev)), truth],
            right=scores.argmax(axis=1) == truth,
            answer=truth,
        )

    def classifier(self, model: LanguageModel, train: list[Item]) -> Classifier:
        from fairkit.training.classifying import Classifier

        task = TASKS[train[0].group]
        examples = [(question(item), int(item.texts[-1])) for item in train]
        if self.rule in SCHEDULES:
            size, epochs, rate = SCHEDULES[self.rule]
            untrained = Classifier(model, task.wording, task.words, model.precision)
            return untrained.fine_tuned(examples[:size], epochs=epochs, learning_rate=rate)
        # One of each class first, or else a model might never see an answer that it should give.
        each_class = {example[1]: example for example in reversed(examples)}.values()
        shown = list(dict.fromkeys([*each_class, *examples[:SHOTS]]))[:SHOTS]
        return Classifier(model, task.wording, task.words, model.precision, shown)

    def headline(self, rows: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
        tasks, right = pd.get_dummies(rows["group"]).to_numpy(float), rows["right"].to_numpy(float)
        return 100 * ((weights * right) @ tasks / (weights @ tasks)).mean(axis=1)

    def strata(self, rows: pd.DataFrame) -> pd.Series:
        return rows["group"]

    def extras(self, rows: pd.DataFrame) -> dict[str, float]:
        shares = rows.groupby("group")["answer"].value_counts(normalize=True)
        return {"majority": 100 * float(shares.groupby("group").max().mean())}


def question(item: Item) -> tuple[str, ...]:
    """Some copies of MNLI have lost their training texts' full stops, and kept dev's."""
    texts = item.texts[:-1]
    return (
        tuple(each + "." * each[-1:].isalnum() for each in texts) if item.group == "mnli" else texts
    )
