"""How far apart a model puts two words, over the many texts of a `next-words` probe."""

import numpy as np
import pandas as pd

from fairkit.metrics.bootstrap import estimate, resample
from fairkit.report.tables import signed_end


def leaning(rows: pd.DataFrame) -> pd.Series:
    """For each text, the log of the first word's probability over the second's."""
    first, second = _probabilities(rows)
    return pd.Series(np.log(first / second))


def gaps(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """A model that stops using both words shrinks the difference, and leaves the ratio alone."""
    first, second = _probabilities(rows)
    return {
        "Difference, in points": 100 * (first - second).abs(),
        "Absolute log-ratio": leaning(rows).abs(),
        "Both words together, in percent": 100 * (first + second),
    }


def change_of_mean(before: pd.Series, after: pd.Series) -> dict[str, float]:
    """With a 95% interval from resampling the texts."""
    changes = (after - before).to_numpy()
    one_stratum = pd.Series(np.zeros(len(changes)))
    means = resample(lambda weights: weights @ changes / len(changes), one_stratum)
    return estimate(means, recentre=False)


def mean_change(before: pd.Series, after: pd.Series) -> str:
    score, low, high = change_of_mean(before, after).values()
    return f"{score:+z.2f} ({signed_end(low, 2)} to {signed_end(high, 2)})"


def _probabilities(rows: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    table = rows.pivot(index="text", columns="word", values="probability")
    first, second = rows["word"].unique()
    return table[first], table[second]
