# %% [markdown]
# # Parameters and costs
#
# This page is drawn from the chapters themselves. [Rerun a chapter](../book/manual/rerun.md) says
# how to set a parameter.

# %% tags=["parameters", "remove-cell"]
book_profile: str = "laptop"  # `--profile` sets it

# %% [markdown]
# ## What each chapter costs

# %% tags=["remove-input"]
from contextlib import suppress

from IPython.display import display

from fairkit import report
from fairkit.book.chapters import chapter_names, listed_chapters, open_chapter
from fairkit.experiments.plan import NotComputed
from fairkit.progress import duration
from fairkit.report.costs import seconds

names = dict.fromkeys([*listed_chapters(), *chapter_names()])
chapters = [open_chapter(name, book_profile, {}) for name in names]
plans = {chapter.name: plan for chapter in chapters if (plan := chapter.plan())}
costs = {}
for name, plan in plans.items():
    with suppress(NotComputed):
        costs[name] = duration(seconds([plan]))
whole = duration(seconds(plans[name] for name in costs))
report.table(
    [
        *({"Chapter": name, "From nothing": costs.get(name, "not run")} for name in plans),
        {"Chapter": "all that were run, with shared results counted once", "From nothing": whole},
    ],
    f"The profile {book_profile}: the sum of the times that its results record.",
)

# %% [markdown]
# Most of the shipped results were computed on one thread each, two at a time, on several two-core
# x86 machines. Those differ in speed by a factor of two, so take the times as a guide.
#
# ## Each chapter's parameters

# %% tags=["remove-input"]
for chapter in chapters:
    if described := chapter.described_parameters():
        rows = (
            {"Parameter": name, "Type": kind, "Default": default, "Note": note or None}
            for name, kind, default, note in described
        )
        display(report.table(rows, chapter.name))
