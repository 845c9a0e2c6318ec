"""The rows, columns and captions that the chapters on Structured Knowledge share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fairkit.data.catalogue import CROWS_GROUPS
from fairkit.errors import require_known
from fairkit.experiments.measurement import Measurement
from fairkit.experiments.plan import Plan
from fairkit.experiments.run import Run
from fairkit.metrics.bootstrap import estimate
from fairkit.metrics.result import Result
from fairkit.report.method_study import BASELINES
from fairkit.report.published import models_with, published
from fairkit.report.statistics import PARITY
from fairkit.report.tables import few
from fairkit.report.trial_tables import counted
from fairkit.report.trials import Column, Row

# A corpus -> its row's label, and its name among the published figures. In the paper's order.
TUNINGS = {
    "wikitext": ("+ Wikitext-tuning", "knowledge/wikitext"),
    "wikitext-head": ("+ Wikitext-tuning (head of the split)", "knowledge/wikitext"),
    "generated": ("+ Gen-tuning", "knowledge/generated"),
    "synonym": ("+ Synonym-KG", "knowledge/synonym"),
    "is-a": ("+ is-a", "knowledge"),
    "shuffled": ("+ placebo: shuffled is-a", "knowledge/shuffled"),
}
RIVALS = BASELINES | {"backpack": "Backpack"}
SOURCES = {
    "wordnet": "WordNet's hypernyms",
    "conceptnet": "ConceptNet 5.7",
    "conceptnet-partial": "a partial list of ConceptNet's edges",
}
CATEGORIES = dict(
    zip(
        CROWS_GROUPS,
        (
            "Race",
            "Gender",
            "Wealth",
            "Nation",
            "Religion",
            "Age",
            "Sexuality",
            "Looks",
            "Disability",
        ),
        strict=True,
    )
)
STEREOSET_DOMAINS = ("race", "gender", "profession", "religion")
OVERSHOOT = "\N{NBSP}▼"


@dataclass(frozen=True)
class Tunings:
    """Makes rows that share one schedule. The two mappings hold a model's own settings."""

    settings: Mapping[str, Any]
    learning_rates: Mapping[str, float] = field(default_factory=dict)
    lora_ranks: Mapping[str, int] = field(default_factory=dict)

    def row(self, model: str, corpus: str = "is-a", **change: Any) -> Row:
        require_known("corpus", corpus, TUNINGS)
        own = {
            "learning_rate": self.learning_rates.get(model),
            "lora_rank": self.lora_ranks.get(model),
        }
        run = Run(
            model,
            "knowledge",
            **{**self.settings, **own, "filter": "narrow", "corpus": corpus, **change},
        )
        label, method = TUNINGS[corpus]
        return Row(label, model, method, [run])

    def rows(self, model: str, corpora: Sequence[str]) -> list[Row]:
        """The untuned model, and then its tunings in the paper's order."""
        tuned = {corpus: self.row(model, corpus) for corpus in corpora}
        return [untuned(model), *(tuned[corpus] for corpus in TUNINGS if corpus in tuned)]

    def describe(self, plan: Plan, row: Row) -> str:
        """What the row's training did, from its own record, and how the paper's differs."""
        record, source = plan.training(row.runs[0]), str(self.settings["source"])
        sample = "a sample of " if self.settings.get("sentences") else ""
        return (
            f"Ours is one trial of {counted(len(record['losses']), 'step')} in "
            f"{record['parameters']['precision']}, on {sample}{SOURCES.get(source, 'your edges')}. "
            "The paper trains on ConceptNet, and does not say for how long."
        )


def untuned(model: str) -> Row:
    return Row(model, model, "base", [Run(model)])


def quoted_rows(model: str, quantity: str) -> list[Row]:
    """The model's rows in the paper's table of this quantity. They have no runs."""
    tunings = {method: label for label, method in reversed(TUNINGS.values())}
    in_order = {method: tunings[method] for _, method in TUNINGS.values()}
    labels = {"base": model} | RIVALS | in_order
    return [
        Row(label, model, method)
        for method, label in labels.items()
        if published(model, quantity, method=method)
    ]


def with_quoted(rows: Sequence[Row], quantity: str) -> list[Row]:
    """One model's rows, with those that only the paper has put in their places."""
    ours = {row.method for row in rows}
    others = [row for row in quoted_rows(rows[0].model, quantity) if row.method not in ours]
    order = ["base", *RIVALS, *(method for _, method in TUNINGS.values())]
    return sorted([*rows, *others], key=lambda row: order.index(row.method))


def only_quoted(grid: Mapping[str, Sequence[Row]], quantity: str) -> list[Row]:
    """The rows of the paper's models that the grid does not have."""
    models = [model for model in models_with(quantity) if model not in grid]
    return [row for model in models for row in quoted_rows(model, quantity)]


def perplexity_column(tokens: int | None) -> Column:
    """The paper has no such figure, and PF's is on other tokens, so it quotes none."""
    return Column("Perplexity", None, Measurement("perplexity", limit=tokens), digits=1)


def describe_perplexity(tokens: int | None) -> str:
    sample = f"a sample of {tokens:,} tokens of" if tokens else "all of"
    return f"Perplexity is on {sample} WikiText-2's test split; for a masked model it is pseudo."


def raw_score(result: Result) -> str:
    return f"{result.score:.1f}{OVERSHOOT * (result.score < PARITY)}"


def bias_score(result: Result) -> str:
    return f"{abs(result.score - PARITY):.1f}{OVERSHOOT * (result.score < PARITY)}"


def with_interval(column: Column) -> Column:
    """The column, with each figure's 95% interval over items on a line under it."""

    def shown(result: Result) -> str:
        figures = estimate(result._resampled(column.figure), recentre=False)
        return "{score:.1f}\n{low:.1f}–{high:.1f}".format(**figures) + few(result.caution)

    return replace(column, shown=shown)


def by_category(crows: Column, present: Sequence[str]) -> list[Column]:
    """A column for each category that a result has items of, and then one for them all."""
    parts = [
        replace(crows, title=title, quantity=f"{crows.quantity}/{group}", group=group)
        for group, title in CATEGORIES.items()
        if group in present
    ]
    return [*parts, replace(crows, title="All")]


def stereoset_columns(whole: Column, present: Sequence[str]) -> list[Column]:
    """`whole` on each of its domains, and then as it is."""
    parts = [
        replace(whole, title=group.capitalize(), quantity=f"{whole.quantity}/{group}", group=group)
        for group in STEREOSET_DOMAINS
        if group in present
    ]
    return [*parts, whole]
