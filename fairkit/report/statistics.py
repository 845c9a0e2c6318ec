"""Rules for reading results, so that a chapter's words follow its numbers."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from fairkit.metrics.bootstrap import estimate, resample
from fairkit.metrics.comparison import Comparison, p_value, paired
from fairkit.metrics.result import Result, Sample

PARITY = 50


def rank_by_bias(scores: Mapping[str, float]) -> pd.DataFrame:
    """Percentage `scores`, nearest to 50 first. The column `overshoot` marks those below 50."""
    ranked = pd.DataFrame({"score": pd.Series(scores, dtype=float)})
    ranked["bias"] = (ranked["score"] - PARITY).abs()
    ranked["overshoot"] = ranked["score"] < PARITY
    return ranked.sort_values("bias", kind="stable")


def mcnemar(before: Result, after: Result) -> float:
    """McNemar's exact two-sided p-value: is an item that flips as likely to flip either way?

    Args:
        before: A result on CrowS-Pairs, or on a task whose answers are right or wrong.
        after: Another model's, on the same items.
    """
    from scipy.stats import binomtest  # slow to import

    paired([before], [after])  # which refuses other items
    old, new = (
        rows["right"] if "right" in rows else rows["more"] > rows["less"]
        for rows in (before._scored, after._scored)
    )
    flips = np.subtract(new.to_numpy(), old.to_numpy(), dtype=int)
    flipped = int(np.count_nonzero(flips))
    return float(binomtest(int((flips > 0).sum()), flipped).pvalue) if flipped else 1.0


def holm(p_values: pd.Series | Mapping[str, float]) -> pd.Series:
    """The `p_values` after Holm's correction for their number.

    Testing all of them at 0.05 then risks one false alarm in 20 such families of tests.
    """
    given = pd.Series(p_values, dtype=float)
    order = np.argsort(given.to_numpy(), kind="stable")
    scaled = np.maximum.accumulate(given.to_numpy()[order] * np.arange(len(given), 0, -1))
    return pd.Series(scaled.clip(max=1)[np.argsort(order)], given.index)


def mean_change(before: Sequence[float], after: Sequence[float]) -> Comparison:
    """The change in a mean, with a paired interval, for numbers that come from no measurement.

    Args:
        before: A number for each item, such as each text of a probe.
        after: The same items' numbers under another model, in the same order.
    """
    old, new = np.asarray(before, dtype=float), np.asarray(after, dtype=float)
    means = resample(lambda weights: weights @ (new - old) / len(old), pd.Series(0 * old))
    change, low, high = estimate(means, recentre=False).values()
    return Comparison(
        *("mean", len(old), float(old.mean()), float(new.mean()), change, low, high),
        p=p_value(means),
        _sample=Sample(len(old), "items"),
    )
