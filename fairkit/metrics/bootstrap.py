"""95% intervals: percentiles from resampling items, and Wilson's for a plain count."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
import pandas as pd

RESAMPLES = 2000
AT_ONCE = 100  # keeps memory small for long benchmarks
MOST_ITEMS_KEPT = 8192
Strata = tuple[tuple[int, ...], ...]  # the places of each stratum's items
Statistic = Callable[[np.ndarray], np.ndarray]  # (resamples, items) weights -> (resamples,)


def resample(
    statistic: Statistic, strata: pd.Series, copies: pd.Series | None = None
) -> np.ndarray:
    """The statistic itself, and then its value on each resample.

    Items are drawn within their stratum, from one seed. So results on the same items get the same
    draws, and subtracting their arrays pairs them. Rows with the same label in `copies` are one
    item, and are drawn together.
    """
    if copies is not None:
        _, firsts, item_of = np.unique(copies.to_numpy(), return_index=True, return_inverse=True)
        return resample(lambda weights: statistic(weights[:, item_of]), strata.iloc[firsts])
    members = tuple(tuple(places.tolist()) for places in strata.groupby(strata).indices.values())
    blocks = _kept_draws(members) if len(strata) <= MOST_ITEMS_KEPT else _draws(members)
    once = np.ones((1, len(strata)))
    return np.concatenate([statistic(once), *(statistic(each.astype(float)) for each in blocks)])


def _draws(members: Strata) -> Iterator[np.ndarray]:
    """How often each item is drawn, for a few resamples at a time."""
    generator = np.random.default_rng(0)
    for _ in range(RESAMPLES // AT_ONCE):
        weights = np.empty((AT_ONCE, sum(map(len, members))), dtype=np.uint8)
        for places in members:
            size = len(places)
            draws = generator.integers(size, size=(AT_ONCE, size))
            draws += size * np.arange(AT_ONCE)[:, None]  # so that one count serves all lines
            weights[:, places] = np.bincount(draws.ravel(), minlength=draws.size).reshape(-1, size)
        yield weights


@lru_cache(maxsize=16)
def _kept_draws(members: Strata) -> list[np.ndarray]:
    """A chapter resamples the same items for dozens of models."""
    return np.array_split(np.concatenate(list(_draws(members))), 4)


def estimate(resampled: np.ndarray, *, recentre: bool) -> dict[str, float]:
    """The statistic and its 95% interval, from what `resample` gives.

    `recentre` moves the resampled values' median onto the statistic, and keeps their spread.
    """
    score = resampled[0]
    low, median, high = np.percentile(resampled[1:], [2.5, 50, 97.5])
    shift = score - median if recentre else 0
    return {"score": float(score), "low": float(low + shift), "high": float(high + shift)}


def wilson(right: int, total: int) -> tuple[float, float, float]:
    """A percentage, and the ends of its interval."""
    from scipy.stats import binomtest  # slow to import

    low, high = binomtest(right, total).proportion_ci(method="wilson")
    return 100 * right / total, 100 * float(low), 100 * float(high)
