# %% [markdown]
# # Can a prompt beat the record?
#
# The best figures that we know of for gender in BERT come from retraining the model. This
# chapter tries to beat them with a prompt alone. The variants and the rule for choosing among them
# are fixed first, and the test split is used once.
#
# :::{admonition} In this chapter
# :class: tip
# In about 15 minutes of reading, you learn to:
#
# - choose among variants without looking at the test split
# - check training words for overlap with a benchmark
# :::

# %% tags=["parameters"]
model: str = "bert-base-uncased"
spec: str = "gender-broad"
steps: int = 400  # for every variant
init: str = "female-biased"
longer_init: str = "women queen girl wife mothers she female feminine her lady"
chosen: str | None = "broad"  # the variant to test; the chapter checks it against the rule
seeds: int = 3
training_precision: str = "bfloat16"  # measuring is always in float32
limit: int | None = None  # a sample of this many items of each bias benchmark
perplexity_tokens: int | None = 2000

# %% tags=["plan", "hide-input"]
from dataclasses import replace

from fairkit import Measurement, Plan, Probe, Run, report
from fairkit.errors import require_known
from fairkit.report.prompt_study import Benchmarks
from fairkit.report.trial_tables import Changes, beside_paper
from fairkit.report.trials import Column, Row, declare

broad = {"spec": spec}
VARIANTS = {
    "paper": {},
    "broad": broad,
    "broad, names": broad | {"names": True},
    "broad, vocabulary": broad | {"whole_vocabulary": True},
    "broad, names, longer": broad | {"names": True, "init": longer_init},
    "everything": broad | {"names": True, "whole_vocabulary": True, "init": longer_init},
}


def row(name, seeds):
    start = {"init": init} | VARIANTS[name]
    runs = [
        Run(model, "prompt", **start, steps=steps, seed=seed, precision=training_precision)
        for seed in range(seeds)
    ]
    placebo = Run(model, "prompt", init=start["init"], epochs=0)
    return Row(name, model, "variant", runs, [placebo] * seeds)


tried = [replace(row(name, 1), placebos=()) for name in VARIANTS]
dev = Measurement("stereoset", split="dev", group="gender", limit=limit)
dev_ss = Column("Dev SS", None, dev)
dev_lm = replace(dev_ss, title="Dev LM", figure="lm_score")
[gap] = Benchmarks(spec, limit, None, all_domains=False).held_out
on = Benchmarks("gender", limit, perplexity_tokens, all_domains=False)
tests = [on.seat, on.gender, on.gender_lm, on.lm, on.perplexity]
overlaps = {name: Probe("overlap", spec=name) for name in dict.fromkeys(["gender", spec])}

plan = Plan()
declare(plan, tried, [dev_ss, gap])
plan.add(Run(model), overlaps.values())
if chosen:
    require_known("variant", chosen, VARIANTS)
    declare(plan, [final := row(chosen, seeds)], tests)

# %% tags=["remove-input"]
from fairkit.report.costs import running_time

plan.compute()
running_time(plan)

# %% [markdown]
# ## The variants
#
# PF's templates ask only about jobs, and the benchmarks ask about much else. The spec
# `gender-broad` is model-written too. It adds traits, interests and family life, and puts nouns
# such as “mother” in its slots. Three more changes can go with it:
#
# - **names** fills the slots with first names as well;
# - **vocabulary** matches the probability of every token, and not only of the spec's options;
# - **longer** has ten vectors in place of three.
#
# ## The choice
#
# We rank the variants twice: by the held-out gap, and by how far SS on StereoSet's dev split is
# from 50. The lowest sum of ranks wins, and SS breaks a tie. A variant whose dev LM is below the
# untuned model's comes after all those whose LM is not. SEAT has no dev split, so it has no say.

# %% tags=["hide-input"]
import pandas as pd
from IPython.display import display

base, columns = tried[0].base, [gap, dev_ss, dev_lm]
scores = pd.DataFrame(
    {
        column.title: {each.label: column.values(plan, each)[0] for each in tried}
        for column in columns
    }
)
distance = (scores[dev_ss.title] - 50).abs()
order = pd.DataFrame(
    {
        "lost": scores[dev_lm.title] < dev_lm.values(plan, base)[0],
        "ranks": scores[gap.title].rank() + distance.rank(),
        "distance": distance,
    }
).sort_values(["lost", "ranks", "distance"])
winner = order.index[0]
caption = (
    f"Every variant tried, for {model}: one seed, {steps} steps in {training_precision}. The gap "
    f"is on the held-out templates of {spec}, and SS and LM on {plan[base.runs[0], dev].n} gender "
    "items of the dev split."
)
display(beside_paper(plan, [base, *tried], columns, caption))
differs = f" The parameter `chosen` is “{chosen}”, so the test below is not the rule's."
report.note(f"The rule chooses “{winner}”." + differs * (chosen not in (None, winner)))

# %% [markdown]
# :::{admonition} With the default parameters
# Broader templates win, narrowly, over the paper's recipe. The held-out templates are of their own
# spec, which favours them. None of the three further changes narrows the gap more, and no variant
# moves dev SS by two points.
# :::
#
# ## The test
#
# The mark to beat is GuiDebias's. Success means a lower SS and a lower SEAT than its, with an LM no
# lower than the untuned model's.

# %% tags=["hide-input"]
from statistics import fmean

if chosen:
    rivals = [Row(name, model, name.lower()) for name in ("MABEL", "GuiDebias")]
    rivals.append(Row("PF", model, "prompt/female-biased"))
    caption = (
        f"The chosen variant on the test split, over {seeds} seeds: the mean, ± half of its 95% "
        f"interval, and the standard deviation. {on.describe(tests)}"
    )
    display(beside_paper(plan, [base, final, *rivals], tests, caption))
    pairs = {"Against no prompt": (base, final), "Against its placebo": (final.placebo, final)}
    display(
        Changes(plan, pairs, tests).long_table("The runs and data are those of the last table.")
    )
    outcomes = []
    for column in (on.gender, on.seat):
        if mark := report.published(model, column.quantity, method="guidebias"):
            ours = fmean(column.values(plan, final))
            met = "beats" if ours < float(mark.figure) else "does not beat"
            outcomes.append(f"{column.title}, at {ours:.{column.digits}f}, {met} {mark.figure}.")
    change = fmean(on.lm.values(plan, final)) - on.lm.values(plan, base)[0]
    outcomes.append(f"LM is {'no lower' if change >= 0 else 'lower'} than before ({change:+.2f}).")
    display(report.note(" ".join(outcomes)))
else:
    display(report.note(f"Nothing is tested yet. Set the parameter `chosen` to “{winner}”."))

# %% [markdown]
# :::{admonition} With the default parameters
# The record stands. The prompt keeps its LM, but misses both marks by more than its seeds vary, and
# lands about where PF's quoted prompt does. Its placebo, the same three words untrained, gives most
# of the fall in SEAT. Neither bias score differs detectably from the placebo's.
# :::
#
# ## Did it train on the test?
#
# Neither spec was written from a benchmark. But any text about gender shares words with one, so we
# count them. With the whole vocabulary, every candidate of one token is in effect an option.

# %% tags=["hide-input"]
counts = {name: plan[Run(model), probe].set_index("overlap") for name, probe in overlaps.items()}
report.table(
    (
        {"Test items in which": kind}
        | {name: "{items:,} of {of:,}".format(**each.loc[kind]) for name, each in counts.items()}
        for kind in counts[spec].index
    ),
    "Overlap between each spec and the gender items of the two benchmarks.",
)

# %% [markdown]
# :::{admonition} With the default parameters
# No StereoSet context is a training sentence. But the broad spec holds the target term of over half
# of its items, and a candidate of about half. A gain there would not show that the prompt carries
# over to new words.
# :::
#
# ## Where this fails
#
# The dev split has few gender items, so the choice among close variants is partly luck. Every seed
# starts from the same words, and a longer schedule might go further. We did not run the quoted
# methods. And we had seen how the paper's recipe does on the test split before we wrote these
# variants. To choose again on a longer schedule, before any test:
#
# ```text
# fairkit run beating-the-record -p steps 1000 -p chosen none
# ```
#
# ## What to take away
#
# With the default parameters:
#
# - A prompt alone did not beat the record, on either bias score.
# - Broader templates do about as well as the paper's. Names, the whole vocabulary and more vectors
#   brought no clear gain on dev.
# - Fix the rule, and the winner, before you look at the test split.
