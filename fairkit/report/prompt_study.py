"""The rows, columns and captions that the chapters on Prompting Fairness share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from fairkit.data.spec import load_spec, spec_file
from fairkit.errors import FairkitError, require_known
from fairkit.experiments.measurement import Measurement
from fairkit.experiments.plan import Plan
from fairkit.experiments.run import Run
from fairkit.report.trial_tables import counted
from fairkit.report.trials import Column, Row

FIRST_TOKENS = 100
PAPERS_INITS = ("random", "gendered", "neutral", "female-biased")


def prompt_row(
    label: str, model: str, init: str, trials: int, *, spec: str, **settings: Any
) -> Row:
    """Trial n starts from the nth row of `init`'s words, with the seed n - 1."""
    if trials < 1:
        raise FairkitError(f"'{label}' has {trials} trials. Give it one or more.")
    starts = [{"spec": spec, "init": init, "init_row": n + 1, "seed": n} for n in range(trials)]
    # Own words at 0 epochs give one run whatever the seed, and that is one trial.
    placebos = {
        Run(model, "prompt", **start, **settings): Run(model, "prompt", **start, epochs=0)
        for start in starts
    }
    return Row(label, model, _quoted_as(init, settings), list(placebos), list(placebos.values()))


def init_for(model: str, init: str, table_10_models: Sequence[str]) -> str:
    """Tables 9 and 10 differ only in their female-biased words."""
    return f"{init}-roberta" if init == "female-biased" and model in table_10_models else init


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

    for model, _, init in (name.partition(" ") for name in more_trials):
        if model in models and init not in inits:
            require_known("init in more_trials", init, dict.fromkeys([*PAPERS_INITS, *inits]))

    def row(model: str, init: str) -> Row:
        count = max(trials, more_trials.get(f"{model} {init}", 0))
        return prompt_row(init, model, init_for(model, init, table_10_models), count, **settings)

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
        domains = "all" if self.all_domains else "gender-race-religion"
        return Measurement("stereoset", group=domains, limit=self.limit)

    @property
    def gender(self) -> Column:
        alone = Measurement("stereoset", group="gender", limit=self.limit)
        return replace(self.domain("gender"), for_placebos=alone)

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
        elif self.limit:  # a sample of all domains would hold little of a small one
            measurement = Measurement("stereoset", group=name, limit=self.limit)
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
    def held_out(self) -> list[Column]:
        """One column, or none for a spec that holds no template out."""
        if not load_spec(self.spec).held_out:
            return []
        gap = Measurement("held-out", data=self._own_spec)
        return [Column("Held-out gap", "held-out", gap, gap)]

    @property
    def forgetting(self) -> list[Column]:
        titles = {"top-word": "Top word of all", "specific-options": "Top specific option"}
        rates = {rule: Measurement("forgetting", rule=rule, data=self._own_spec) for rule in titles}
        return [
            Column(titles[rule], f"forgetting/{rule}", rate, rate) for rule, rate in rates.items()
        ]

    @property
    def _own_spec(self) -> str | None:
        return None if self.spec == "gender" else str(spec_file(self.spec))

    def describe(self, columns: Sequence[Column]) -> str:
        """The data behind these columns, and how it differs from the paper's."""
        shown = {column.quantity for column in columns}
        parts = []
        if shown - {"perplexity", "held-out"}:
            parts.append(
                f"Ours are samples of up to {self.limit} items a column (for SEAT, a list)."
                if self.limit
                else "The bias benchmarks are whole."
            )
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
