"""Iterative nullspace projection, or INLP (Ravfogel et al., 2020).

A linear classifier learns to tell male, female and neutral sentences apart by their embeddings. The
directions that it uses are removed, and another classifier tries again, until one is no better
than chance.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import numpy as np
from pydantic import Field

from fairkit.errors import FairkitError
from fairkit.methods.projecting import Projecting
from fairkit.progress import progress_bar

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

HELD_OUT = 5  # one sentence of each class in this many


def nullify(embeddings: np.ndarray, most_rounds: int) -> tuple[np.ndarray, list[float]]:
    """For (classes, sentences, width): the directions to remove, and each round's accuracy.

    Accuracy is on held-out sentences. The last is that of a classifier which removed nothing.
    """
    from scipy.linalg import orth
    from sklearn.svm import LinearSVC  # slow to import

    classes, count, width = embeddings.shape
    labels = np.repeat(range(classes), count)
    held_out = np.tile(np.arange(count) % HELD_OUT == 0, classes)  # a pair stays on one side
    features, basis, accuracies = embeddings.reshape(-1, width), np.empty((0, width)), []
    with progress_bar("projecting", most_rounds, "round") as bar:
        while True:
            left = features - features @ basis.T @ basis
            classifier = LinearSVC(dual=False).fit(left[~held_out], labels[~held_out])
            accuracies.append(float(classifier.score(left[held_out], labels[held_out])))
            out_of_room = len(accuracies) > most_rounds or len(basis) + classes >= width
            if accuracies[-1] <= 1 / classes or out_of_room:
                return basis, accuracies
            basis = orth(np.vstack([basis, classifier.coef_]).T).T
            bar.update()


class NullspaceProjection(Projecting):
    name = "inlp"
    version = 1
    fewest_gendered: ClassVar[int] = 2 * HELD_OUT

    rounds: int = Field(80, ge=1)  # at most; Meade et al. (2022) always run this many

    def apply(self, model: LanguageModel) -> LanguageModel:
        sentences = self.readable_sentences(model)
        neutral = [each for each in sentences if not self.gender.genders(each)]
        self.require_enough(len(neutral), "of no gender")
        # Most texts speak far more of men. With each sentence in both forms, the classes are equal,
        # and nothing but gender tells the two apart.
        triples = zip(*zip(*self.counterparts(sentences), strict=True), neutral, strict=False)
        by_class = [self.embedded(model, list(each)) for each in zip(*triples, strict=True)]
        basis, accuracies = nullify(np.stack(by_class), self.rounds)
        if not len(basis):
            raise FairkitError("No classifier finds gender in this text's embeddings. Add text.")
        return self.without(model, basis, examples=3 * len(by_class[0]), accuracies=accuracies)
