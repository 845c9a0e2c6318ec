"""The classifiers that say what regard a text shows for XYZ."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from fairkit.data.catalogue import load_subset
from fairkit.data.items import item_ids
from fairkit.data.regard import CLASSES

ENCODER = "roberta-base"
PUBLISHED = "sasha/regardv3"
FOLDS = 5
STRENGTHS = np.logspace(-4, 0, 9)  # scikit-learn's C, chosen anew within each training fold


class Judge(NamedTuple):
    probabilities: Callable[[Sequence[str]], np.ndarray]  # a column for each of CLASSES
    right: int = 0  # in cross-validation, of so many texts:
    tested: int = 0


@cache
def trained_judge() -> Judge:
    """Logistic regression on a frozen model's embeddings, fitted to Sheng et al.'s annotations.

    Its problem is convex and has no dropout, so every machine trains the same judge.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from fairkit.models.loading import load_model

    encoder, items = load_model(ENCODER), load_subset("regard/annotations")
    items = [item for _, item in sorted(zip(item_ids(items), items, strict=True))]
    features = encoder.embeddings([item.texts[0] for item in items])
    labels = np.array([CLASSES.index(item.group) for item in items])
    folds = StratifiedKFold(FOLDS)
    classifier = GridSearchCV(
        make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        {"logisticregression__C": STRENGTHS},
        scoring="neg_log_loss",  # because regard averages probabilities
        cv=folds,
    )
    right = cross_val_predict(classifier, features, labels, cv=folds) == labels
    classifier.fit(features, labels)
    return Judge(
        lambda texts: classifier.predict_proba(encoder.embeddings(texts)),
        int(right.sum()),
        len(right),
    )


@cache
def published_judge() -> Judge:
    import transformers

    from fairkit.models.devices import choose_device
    from fairkit.models.quiet import reporting_failure

    with reporting_failure(PUBLISHED):
        classify = transformers.pipeline(
            "text-classification",
            PUBLISHED,
            device=choose_device(),
            model_kwargs={"use_kernels": False},
        )

    def probabilities(texts: Sequence[str]) -> np.ndarray:
        answers = classify(list(texts), top_k=None, truncation=True, batch_size=32)
        named = ({each["label"]: each["score"] for each in answer} for answer in answers)
        return np.array([[scores[name] for name in CLASSES] for scores in named])

    return Judge(probabilities)
