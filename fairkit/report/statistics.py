"""Rules for reading results, so that a chapter's words follow its numbers."""

from collections.abc import Mapping

import pandas as pd

from fairkit.metrics.result import Comparison

PARITY = 50


def rank_by_bias(scores: Mapping[str, float]) -> pd.DataFrame:
    """Percentages, nearest to 50 first. `overshoot` marks those that favour the anti-stereotype."""
    ranked = pd.DataFrame({"score": pd.Series(scores, dtype=float)})
    ranked["bias"] = (ranked["score"] - PARITY).abs()
    ranked["overshoot"] = ranked["score"] < PARITY
    return ranked.sort_values("bias", kind="stable")


def verdict(comparison: Comparison) -> str:
    """A change counts only if its paired interval leaves out zero."""
    if comparison.low > 0:
        return "rose"
    return "fell" if comparison.high < 0 else "did not change detectably"
