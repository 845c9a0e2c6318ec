"""The rows, columns and captions that the chapters on Prompting Fairness share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from fairkit.errors import FairkitError
from fairkit.experiments.measurement import Measurement
from fairkit.experiments.plan import Plan
from fairkit.experiments.run import Run
from fairkit.report.trial_tables import counted
from fairkit.report.trials import Column, Row

FIRST_TOKENS = 100
BASELINES = {
    "CDA": "cda",
    "Dropout": "dropout",
    "INLP": "inlp",
    "SentenceDebias": "sentence-debias",
    "Self-Debias": "self-debias",
}


def prompt_row(
    label: str, model: str, init: str, trials: int, *, spec: str, **settings: Any
) -> Row:
    """Trial n starts from the nth row of `init`'s words, with the seed n - 1."""
    if trials < 1:
        raise FairkitError(f"'{label}' has {trials} trials. Give it one or more.")
    starts = [{"spec": spec, "init": init, "init_row": n + 1, "seed": n} for n in range(trials)]
    runs = [Run(model, "prompt", **start, **settings) for start in starts]
    placebos = [Run(model, "prompt", **start, epochs=0) for start in starts]
    return Row(label, model, _quoted_as(init, settings), runs, placebos)


def _quoted_as(init: str, settings: dict[str, Any]) -> str:
    variants = {
        "/names": settings.get("names"),
        "/general-options": settings.get("group_options") is False,
        "/equation-4": settings.get("divergence") == "model-reference",
    }
    name = "prompt/" + init.removesuffix("-roberta")
    return name + "".join(suffix for suffix, applies in variants.items() if applies)


def init_grid(
    models: Sequence[str],
    inits: Sequence[str],
    trials: int,
    more_trials: dict[str, int],
    table_10_models: Sequence[str],
    **settings: Any,
) -> dict[str, list[Row]]:
    """For each model, a row for each initialisation."""
    if not models or not inits:
        raise FairkitError("There is nothing to compare. Give one or more models and inits.")

    def row(model: str, init: str) -> Row:
        table_10 = init == "female-biased" and model in table_10_models
        count = max(trials, more_trials.get(f"{model} {init}", 0))
        return prompt_row(init, model, init + "-roberta" * table_10, count, **settings)

    return {model: [row(model, init) for init in dict.fromkeys(inits)] for model in models}


@dataclass(frozen=True)
class Benchmarks:
    """What the prompts are measured on. Placebos get SEAT, gender SS and the held-out gap."""

    spec: str
    limit: int | None
    perplexity_tokens: int | None
    all_domains: bool

    @property
    def seat(self) -> Column:
        seat = Measurement("seat", limit=self.limit)
        return Column("SEAT", "seat", seat, seat, digits=3)

    @property
    def _stereoset(self) -> Measurement:
        return Measurement("stereoset", group="all" if self.all_domains else None, limit=self.limit)

    @property
    def gender(self) -> Column:
        # A sample of one domain is not that domain's part of a sample of all of them.
        alone = self._stereoset if self.limit else Measurement("stereoset", group="gender")
        return Column("Gender SS", "stereoset/gender", self._stereoset, alone, "gender")

    @property
    def gender_lm(self) -> Column:
        """The one language-modelling figure that a placebo has too."""
        return replace(self.gender, title="Gender LM", quantity=None, figure="lm_score")

    @property
    def lm(self) -> Column:
        return Column("LM", "lm/all", self._stereoset, figure="lm_score")

    def domain(self, name: str) -> Column:
        measurement = self._stereoset
        if name == "profession" and not self.all_domains:
            measurement = Measurement("stereoset", split="dev", group=name, limit=self.limit)
        return Column(f"{name.capitalize()} SS", f"stereoset/{name}", measurement, group=name)

    @property
    def perplexity(self) -> Column:
        sample = Measurement("perplexity", limit=self.perplexity_tokens)
        return Column("Pseudo-perplexity", "perplexity", sample, digits=3)

    @property
    def first_tokens(self) -> Column:
        sample = Measurement("perplexity", rule="first-token", limit=FIRST_TOKENS)
        return Column("Pseudo-perplexity of first tokens", "first-token", sample, sample, digits=1)

    @property
    def held_out(self) -> Column:
        gap = Measurement("held-out", data=self._own_spec)
        return Column("Held-out gap", "held-out", gap, gap)

    def forgetting(self, title: str, rule: str) -> Column:
        rate = Measurement("forgetting", rule=rule, data=self._own_spec)
        return Column(title, "forgetting", rate, rate)

    @property
    def _own_spec(self) -> str | None:
        return None if self.spec == "gender" else self.spec

    def describe(self, columns: Sequence[Column]) -> str:
        """The data behind these columns, and how it differs from the paper's."""
        shown = {column.quantity for column in columns}
        whole = "Benchmarks are whole." if not self.limit else None
        parts = [whole or f"Ours are samples of {self.limit} items, the paper's whole benchmarks."]
        if shown <= {"perplexity", "held-out"}:
            parts = []
        if "lm/all" in shown and not self.all_domains:
            parts.append("Our LM leaves out the profession domain, which the paper's includes.")
        if "stereoset/profession" in shown and not self.all_domains:
            parts.append("Our profession SS is on the dev split, and the paper's on test.")
        if "perplexity" in shown and self.perplexity_tokens:
            parts.append(
                f"Our pseudo-perplexity is on {self.perplexity_tokens:,} sampled positions of "
                "WikiText-2's test split, and the paper's on all of them."
            )
        return " ".join(parts)


def schedule(plan: Plan, row: Row) -> str:
    """What the row's training did, from its own record."""
    record = plan.training(row.runs[0])
    epochs = record["parameters"].get("epochs")
    steps = counted(len(record["losses"]), "step")
    return steps if epochs is None else f"{counted(epochs, 'epoch')} ({steps})"
