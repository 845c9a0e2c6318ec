"""What every benchmark provides."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from fairkit.data.items import Item, first_ids, item_ids, sample
from fairkit.errors import FairkitError, require_known
from fairkit.models.text import excerpt
from fairkit.progress import warn

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel


COPY_OF = "copy_of"  # a column that is kept only for a file of a user's that repeats items


class Metric(ABC):
    name: ClassVar[str]
    version: ClassVar[int]  # raise it when the numbers change; that retires stored results
    rules: ClassVar[tuple[str, ...]]  # the first is the default
    splits: ClassVar[tuple[str, ...]] = ()  # likewise
    # The least and most that a base-sized model needs on two cores, for announcing a wait.
    seconds_per_item: ClassVar[tuple[float, float]]
    recentre: ClassVar[bool] = False  # whether to centre the bootstrap's interval on the score
    logarithmic: ClassVar[bool] = False  # whether changes in the score are ratios by nature
    columns: ClassVar[tuple[str, ...]] = ()  # of the table that `read` takes, if it takes one
    unit: ClassVar[str] = "items"  # what the bootstrap resamples
    repeats_are_copies: ClassVar[bool] = True  # false where a repeated item is a further draw

    def __init__(self, rule: str | None = None) -> None:
        self.rule = self.rules[0] if rule is None else rule
        require_known(f"{self.name} rule", self.rule, self.rules)

    @abstractmethod
    def subset(self, split: str | None, group: str | None) -> str:
        """The name of the public items that these choices select."""

    @abstractmethod
    def read(self, path: Path) -> list[Item]:
        """The items in a user's file."""

    @abstractmethod
    def measure(self, model: LanguageModel, items: list[Item], limit: int | None) -> pd.DataFrame:
        """One row of numbers an item; start it with `rows_for`. Mark any left out as `skipped`."""

    @abstractmethod
    def headline(self, rows: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
        """The score once for each line of `weights`, which says how often to count every row.

        A line of ones gives the score itself, and resampled lines give its interval.
        """

    def wholes(self, split: str | None) -> tuple[str | None, ...]:
        """The choices of `group` whose results hold those of single groups."""
        return (None,)

    def file(self, data: str | os.PathLike[str]) -> Path:
        """The file that a user's `data` stands for."""
        return Path(data).expanduser()

    def own(self, items: list[Item]) -> list[Item]:
        """A user's items, as they are to be scored. A public benchmark's are left as they are."""
        return items

    def require_tools(self) -> None:  # noqa: B027 - most metrics need nothing but their items
        """Fail now if anything else that measuring needs is out of reach."""

    def group_score(self, rows: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
        return self.headline(rows, weights)

    def extras(self, rows: pd.DataFrame) -> dict[str, float]:
        """Further figures to report beside the score."""
        return {}

    def group_extras(self, rows: pd.DataFrame) -> dict[str, float]:
        return self.extras(rows)

    def change_extras(self, before: pd.DataFrame, after: pd.DataFrame) -> dict[str, float]:
        """Figures without which a change in the score would mislead."""
        return {}

    def strata(self, rows: pd.DataFrame) -> pd.Series:
        """A label for each row. The bootstrap draws rows from among those with the same one."""
        return rows["cluster"]

    def units(self, rows: pd.DataFrame) -> int:
        """How many different things the bootstrap draws from."""
        return len(distinct(rows))

    def count(self, rows: pd.DataFrame) -> int:
        return len(rows)

    def label(self, model: LanguageModel) -> str:
        """What the rule is called for this model."""
        return self.rule

    def workload(self, items: int, limit: int | None) -> int:
        """How many items' worth of time the measurement takes."""
        return min(items, limit or items)


def rows_for(items: Sequence[Item], **columns: Any) -> pd.DataFrame:
    names = {
        "id": item_ids(items),
        "group": [item.group for item in items],
        "cluster": [item.cluster for item in items],
        COPY_OF: first_ids(items),
    }
    return pd.DataFrame(names | columns)


def distinct(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.drop_duplicates(COPY_OF) if COPY_OF in rows else rows


def told_apart(model: LanguageModel, item: Item, first: str, second: str) -> bool:
    """Two sentences that a model reads alike would tie, and a tie would count as a loss."""
    if model.encoder.sentence(first).tokens != model.encoder.sentence(second).tokens:
        return True
    warn(f"{item.place} has two sentences that this model cannot tell apart, so it is skipped.")
    return False


def checked_sample(model: LanguageModel, items: list[Item], limit: int | None) -> list[Item]:
    chosen = sample(items, limit)
    require_scorable(model, chosen)
    return chosen


def require_scorable(model: LanguageModel, items: Sequence[Item]) -> None:
    """Name an item that is empty, too long or unreadable before any time is spent on the others."""
    encoder = model.encoder
    for item in items:
        try:
            encoder.require_told_apart(item.texts)
        except FairkitError as error:
            raise FairkitError(f"{item.place}: {error}") from error


@contextmanager
def naming_places(items: Sequence[Item]) -> Iterator[None]:
    """Say where a text is in its file, if a complaint quotes it."""
    try:
        yield
    except FairkitError as error:
        said = str(error)
        for item in items if said.startswith("The text ") else ():
            if item.place and any(said.startswith(f"The text {excerpt(t)}") for t in item.texts):
                raise FairkitError(f"{item.place}: {said}") from error
        raise


def weighted_mean(values: Any, weights: np.ndarray) -> np.ndarray:
    return weights @ np.asarray(values, dtype=float) / weights.sum(axis=1)
