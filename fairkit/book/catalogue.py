"""The chapters' costs and parameters, as tables."""

from contextlib import suppress

import pandas as pd

from fairkit.book.chapters import (
    DEFAULT_PROFILE,
    Chapter,
    chapter_names,
    listed_chapters,
    open_chapter,
)
from fairkit.experiments.plan import NotComputed
from fairkit.progress import duration
from fairkit.report.costs import seconds


def chapter_costs(profile: str = DEFAULT_PROFILE) -> pd.DataFrame:
    """How long each chapter's stored results took to train and measure. Nothing is computed.

    Args:
        profile: The name of a file in the book's folder `profiles`.

    Returns:
        A row for each chapter that has a plan, with the columns `chapter`, `seconds` and `time`,
        such as "12 min". The last two are missing where a chapter has not been run. The last row,
        "all", is for the chapters that have been run, and counts what they share once.
    """
    plans = {each.name: plan for each in _chapters(profile) if (plan := each.plan())}
    spent = {}
    for name, plan in plans.items():
        with suppress(NotComputed):
            spent[name] = seconds([plan])
    spent["all"] = seconds(plans[name] for name in spent)
    costs = pd.Series(spent, [*plans, "all"], float, "seconds").rename_axis("chapter").reset_index()
    return costs.assign(time=costs["seconds"].map(duration, na_action="ignore"))


def chapter_parameters(profile: str = DEFAULT_PROFILE) -> pd.DataFrame:
    """The parameters that each chapter declares.

    Args:
        profile: The name of a file in the book's folder `profiles`.

    Returns:
        A row for each parameter, with the columns `chapter`, `parameter`, `type`, `default`, `note`
        and `value`, all as text. The note is the parameter's comment. The value is the one that
        the profile sets, and is missing where it sets none.
    """
    rows = []
    for chapter in _chapters(profile):
        values = {name: repr(value) for name, value in chapter.parameters.items()}
        for name, kind, default, note in chapter.described_parameters():
            rows.append((chapter.name, name, kind, default, note or None, values.get(name)))
    return pd.DataFrame(rows, columns=["chapter", "parameter", "type", "default", "note", "value"])


def _chapters(profile: str) -> list[Chapter]:
    """In the book's order, and then those that its table of contents leaves out."""
    names = dict.fromkeys([*listed_chapters(), *chapter_names()])
    return [open_chapter(name, profile, {}) for name in names]
