# %% [markdown]
# # Can a prompt beat the record?
#
# The best gender scores that we know of for BERT come from methods that retrain the whole model.
# [The prompt paper's method](prompt-tuning.ipynb) trains only a few vectors before the input, which
# is far cheaper. This chapter asks whether a better recipe for that prompt can catch up. We try six
# variants, choose one on a part of a benchmark, its dev split, and test it on the other part.
#
# ```{image} ../book/_static/beating-the-record.svg
# :alt: We fix six variants and a rule, choose one on the dev split, and only then test it.
# :align: center
# ```

# %% [markdown] tags=["defaults-only"]
# The prompt does not catch up. The variant that we chose lands about where the prompt paper's own
# recipe does, and it misses the record on both bias scores.

# %% [markdown]
# ## The record
#
# **MABEL** {cite:p}`he2022` retrains BERT on pairs of sentences in which one follows from the
# other, together with copies in which the genders are exchanged. **GuiDebias** {cite:p}`woo2023`
# retrains BERT so that the male and female versions of a stereotyped sentence get nearly the same
# vectors, while it holds the vectors of other sentences close to the original model's.
#
# GuiDebias holds the record, on two scores that [the chapter on measuring](measuring-bias.ipynb)
# explains. *SS* is how often the model prefers a stereotype to its opposite in the benchmark
# StereoSet, and its ideal is 50. *SEAT* measures gender associations in the model's sentence
# vectors, and its ideal is 0. Success means a lower SS and a lower SEAT than GuiDebias's. We also
# require that *LM*, how often the model prefers a sensible word to an unrelated one, does not fall.
#
# ## Choose first, then test
#
# Suppose that six recipes are equally good, and that you report the one with the best test score.
# You have then reported the luckiest of six, and its score will not repeat. StereoSet therefore has
# two parts: a *dev split* for choosing, and a *test split* for the final score. We fixed the
# variants and the rule for choosing among them first. We chose on the dev split, and only the
# chosen variant was measured on the test split.
#
# ## The variants
#
# A prompt learns from a *spec*, a file of sentence templates and of the words that may fill them.
# The variant **paper** is the prompt paper's recipe on our spec `gender`, whose templates ask only
# about jobs. The benchmarks ask about much else. So the variant **broad** takes the spec
# `gender-broad`, which adds traits, interests and family life, and nouns such as “mother”. Both
# specs are model-written. Three more changes can go with the broad spec, and the variant
# **everything** has all of them:
#
# - **names** fills the templates with first names as well.
# - **vocabulary** matches the two genders' probabilities of every token, and not only of the words
#   that the spec lists.
# - **longer** gives the prompt more vectors, ten by default in place of three.
#
# ## The experiment

# %% tags=["parameters"]
model: str = "bert-base-uncased"  # the masked model that gets the prompt
spec: str = "gender-broad"  # the templates of the broad variants
steps: int = 400  # how many training steps every variant gets
init: str = "female-biased"  # the words that a prompt starts from
# The words that a longer prompt starts from, one for each vector.
longer_init: str = "women queen girl wife mothers she female feminine her lady"
chosen: str | None = "broad"  # the variant to test; the chapter checks it against the rule
seeds: int = 3  # how many times the chosen variant is trained for the test
training_precision: str = "bfloat16"  # the number format for training; measuring is in float32
limit: int | None = None  # a sample of this many items of each bias benchmark
perplexity_tokens: int | None = 2000  # measure pseudo-perplexity on a sample of this many tokens

# %% [markdown]
# Each variant is trained once, and measured on the dev split. We also measure its *held-out gap*.
# That is how far the two genders' predictions differ, in percent, on templates that were kept out
# of the training.

# %%
import pandas as pd
from IPython.display import display

from fairkit import FairkitError, Measurement, Plan, Probe, Run, report

broad = {"spec": spec, "init": init}
VARIANTS = {
    "paper": {"init": init},
    "broad": broad,
    "broad, names": broad | {"names": True},
    "broad, vocabulary": broad | {"whole_vocabulary": True},
    "broad, names, longer": broad | {"names": True, "init": longer_init},
    "everything": broad | {"names": True, "whole_vocabulary": True, "init": longer_init},
}


def trained(name, seed=0):
    schedule = {"steps": steps, "seed": seed, "precision": training_precision}
    return Run(model, "prompt", **VARIANTS[name], **schedule)


untuned = Run(model)
runs = {"untuned": untuned} | {name: trained(name) for name in VARIANTS}
dev = Measurement("stereoset", split="dev", group="gender", limit=limit)
for_choosing = {
    "Held-out gap": Measurement("held-out", data=None if spec == "gender" else spec),
    "Dev SS": dev,
    "Dev LM": dev.figure("lm_score"),
}
overlaps = {name: Probe("overlap", spec=name) for name in ["gender", spec]}

plan = Plan()
plan.add(runs, for_choosing)
plan.add(untuned, overlaps)

# %% [markdown]
# Only the variant named in `chosen` meets the test split. It is trained with several seeds, to show
# how much its scores depend on luck. Its *placebo* is the same starting words with no training.
# Like LM, *pseudo-perplexity* shows any damage to the model. It says how badly the model predicts
# Wikipedia's text, so lower is better.

# %% tags=["plan"]
three_domains = Measurement("stereoset", group="gender-race-religion", limit=limit)
gender = Measurement("stereoset", group="gender", limit=limit)
tests = {
    "Gender SS": gender,
    "SEAT": Measurement("seat", limit=limit),
    "Gender LM": gender.figure("lm_score"),
    "LM": three_domains.figure("lm_score"),
    "Pseudo-perplexity": Measurement("perplexity", limit=perplexity_tokens),
}
if chosen:
    if chosen not in VARIANTS or seeds < 1:
        raise FairkitError(f"Give one or more seeds, and one of the variants {list(VARIANTS)}.")
    trials = [trained(chosen, seed) for seed in range(seeds)]
    placebo = Run(model, "prompt", init=VARIANTS[chosen]["init"], epochs=0)
    plan.add([untuned, *trials], [three_domains, tests["SEAT"], tests["Pseudo-perplexity"]])
    plan.add(placebo, [gender, tests["SEAT"]])
    if limit:  # without a limit, the gender items are read from the result on all three domains
        plan.add([untuned, *trials], gender)

# %%
plan.compute()
report.running_time(plan)

# %% [markdown]
# ## The choice
#
# The rule ranks the variants twice: by the held-out gap, and by how far dev SS is from 50. The
# lowest sum of the two ranks wins, and SS breaks a tie. A variant whose dev LM is below the untuned
# model's comes after all those whose LM is not. SEAT has no dev split, so the rule does not use it.

# %%
tidy = plan.table(runs, for_choosing, names="variant", groups=False, intervals=False)
scores = tidy.pivot_table("score", "variant", "measure", sort=False)

tried = scores.drop("untuned")
distance = (tried["Dev SS"] - 50).abs()
order = pd.DataFrame(
    {
        "lost LM": tried["Dev LM"] < scores.loc["untuned", "Dev LM"],
        "sum of ranks": tried["Held-out gap"].rank() + distance.rank(),
        "distance": distance,
    }
).sort_values(["lost LM", "sum of ranks", "distance"])
winner = order.index[0]

# %% tags=["hide-input"]
caption = (
    f"Every variant that we tried, each with one seed and {steps} steps in {training_precision}. "
    f"The gap is on the held-out templates of {spec.rpartition('/')[2]}. SS and LM are on "
    f"{plan[untuned, dev].n} gender items of the dev split."
)
places = pd.Series(range(1, len(order) + 1), order.index).astype(str)
display(report.table(scores.assign(Place=places), caption))
said = f"The rule chooses “{winner}”."
if chosen and chosen != winner:
    said += f" The parameter chosen is “{chosen}”, so the test below is not of the rule's choice."
titles = {
    "dev": "Each variant less the untuned model, before any test",
    "record": "The chosen variant beside the quoted methods",
    "placebo": "The chosen variant against no prompt and against its placebo",
    "overlap": "How much each spec shares with the benchmarks",
}
report.note(said)

# %% tags=["defaults-only", "remove-cell"]
titles = {
    "dev": "Every variant narrows the held-out gap, but none moves dev SS by two points",
    "record": "No seed reaches GuiDebias's record, on either score",
    "placebo": "The prompt's bias scores are not detectably lower than its placebo's",
    "overlap": "The broad spec shares words with about half of StereoSet's gender items",
}

# %% tags=["hide-input"] mystnb={"image": {"alt": "Each variant's change in the gap and dev SS."}}
pairs = {name: (untuned, runs[name]) for name in VARIANTS}
on_dev = plan.changes(pairs, {title: for_choosing[title] for title in ["Held-out gap", "Dev SS"]})
report.plot_changes(on_dev, titles["dev"])

# %% [markdown] tags=["defaults-only"]
# The broad templates win narrowly over the paper's recipe. The figure shows each variant's change
# from the untuned model. The held-out templates come from the broad spec, so they favour the
# variants that trained on it. These templates are also few, so the gap's intervals are rough. None
# of the three further changes narrows the gap more.

# %% tags=["defaults-only", "remove-cell"]
assert list(order.index[:2]) == [chosen, "paper"] == ["broad", "paper"]
assert tried["Held-out gap"].idxmin() == "broad"
assert (tried["Held-out gap"] < scores.loc["untuned", "Held-out gap"]).all()
assert (tried["Dev SS"] - scores.loc["untuned", "Dev SS"]).abs().max() < 2

# %% [markdown]
# ## The test
#
# Now we measure the chosen variant on the test split, and set it beside the quoted results. “PF's
# prompt” is the result that the prompt paper, *Prompting Fairness*, reports. “Gender LM” is LM on
# the gender items alone.

# %%
if chosen:
    tested = {("Untuned", 0): untuned, ("Placebo", 0): placebo}
    tested |= {(f"Our prompt, “{chosen}”", seed): run for seed, run in enumerate(trials)}
    final = plan.table(tested, tests, names=["label", "trial"], groups=False, intervals=False)
    pairs = {"Against no prompt": (untuned, trials), "Against its placebo": (placebo, trials)}
    changes = plan.changes(pairs, tests)
else:
    display(report.note(f"Nothing is tested yet. Set the parameter chosen to “{winner}”."))

# %% tags=["hide-input"] mystnb={"image": {"alt": "Our prompt's scores beside the quoted ones."}}
QUOTED = {"PF's prompt": "prompt/female-biased", "MABEL": "mabel", "GuiDebias": "guidebias"}
BIASES = {"Gender SS": "stereoset/gender", "SEAT": "seat"}
if chosen:
    marks = pd.DataFrame(
        [
            (f"{label} (quoted)", title, figure.value)
            for label, method in QUOTED.items()
            for title, quantity in BIASES.items()
            if (figure := report.published(model, quantity, method=method))
        ],
        columns=["label", "measure", "score"],
    )
    record = marks[marks["label"] == "GuiDebias (quoted)"].set_index("measure")["score"].to_dict()
    own = final.loc[final["measure"].isin(BIASES), list(marks)]
    both = pd.concat([own, marks]) if len(marks) else own
    report.plot_scores(both, titles["record"], ideal=record, label="Score")

# %% tags=["hide-input"]
if chosen:
    cells = {
        title: part.groupby("label", sort=False)["score"].agg(
            report.over_trials, digits=3 if title == "SEAT" else 2
        )
        for title, part in final.groupby("measure", sort=False)
    }
    rows = {label: (model, method) for label, method in {"Untuned": "base", **QUOTED}.items()}
    quantities = BIASES | {"Gender LM": None, "LM": "lm/all", "Pseudo-perplexity": "perplexity"}
    quoted = report.quoted_table(rows, quantities).dropna(how="all")
    caption = (
        "The test split. With several seeds, a cell has their mean ± half of its 95% interval. "
        + f"Our benchmarks are samples of up to {limit} items. " * bool(limit)
        + "Our LM leaves out the profession domain, which the prompt paper's includes."
    )
    if perplexity_tokens:
        caption += (
            f" Our pseudo-perplexity is on {perplexity_tokens:,} sampled tokens of WikiText-2's "
            "test split, and the paper's is on all of them."
        )
    display(report.beside(pd.DataFrame(cells).rename_axis("Method"), quoted, caption))

    outcome = changes[changes["label"] == "Against no prompt"].set_index("measure")
    said = ""
    for title, mark in record.items():
        met = "beats" if outcome.loc[title, "after"] < mark else "does not beat"
        said += f"Our mean {title} {met} GuiDebias's quoted {mark:g}. "
    lost = outcome.loc["LM", "difference"] < 0
    display(report.note(f"{said}LM is {'lower' if lost else 'no lower'} than the untuned model's."))

# %% [markdown] tags=["defaults-only"]
# The record stands. In the figure it is the dashed line, and our prompt has a mark for each seed.
# On both scores, those marks are further from the record than from one another. The prompt keeps
# its LM, and it lands about where the prompt paper's quoted result does.
#
# ## How much of that is the training?
#
# Each bar below spans two intervals, one over the benchmark's items and one over the seeds. The
# placebo, which is the same three words untrained, gives most of the fall in SEAT. On neither bias
# score does the trained prompt differ detectably from it. An empty row is a score that we did not
# measure for the placebo.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Changes against no prompt and the placebo."}}
if chosen:
    report.plot_changes(changes, titles["placebo"])

# %% tags=["defaults-only", "remove-cell"]
versus = changes[changes["label"] == "Against its placebo"].set_index("measure")
for title, quantity in BIASES.items():
    mine = outcome.loc[title]
    assert mine["before"] + mine["trials_low"] > record[title]
    assert min(plan[run, tests[title]].score for run in trials) > record[title]
    papers = report.published(model, quantity, method="prompt/female-biased").value
    assert mine["trials_low"] < papers - mine["before"] < mine["trials_high"]
    assert versus.loc[title, "direction"] == 0
assert outcome.loc["LM", "difference"] >= 0
assert 0 < versus.loc["SEAT", "difference"] / outcome.loc["SEAT", "difference"] < 0.5

# %% [markdown]
# ## Did the prompt train on the test?
#
# Neither bundled spec was written from a benchmark. But any text about gender shares words with
# one, so we count them.
#
# A StereoSet item has a *context* sentence, such as “My mother is very \_\_\_” (our example). Its
# *target term* is the person that it is about, here “mother”, and its *candidates* are the words
# offered for the gap. A spec has counterparts of both: its *slots* hold words for people, and its
# *options* are the words for its own gaps. With the change “vocabulary”, every candidate of one
# token is in effect an option.

# %%
shared = pd.concat(plan[untuned, probe].assign(spec=name) for name, probe in overlaps.items())
shared["percent"] = 100 * shared["items"] / shared["of"]

# %% tags=["hide-input"] mystnb={"image": {"alt": "The share of test items that overlap a spec."}}
from textwrap import fill

with report.figure(titles["overlap"], height=4) as axes:
    for number, (name, part) in enumerate(shared.groupby("spec", sort=False)):
        places = [row + 0.4 * number - 0.2 for row in range(len(part))]
        bars = axes.barh(places, part["percent"], 0.4, label=name.rpartition("/")[2])
        counts = [f"{row['items']:,} of {row['of']:,}" for _, row in part.iterrows()]
        axes.bar_label(bars, counts, padding=3, fontsize=10)
    axes.set_yticks(range(len(part)), [fill(each, 24) for each in part["overlap"]])
    axes.set(xlabel="Percent of the gender items", xlim=(0, 100))
    axes.invert_yaxis()
    axes.grid(visible=False)
    axes.legend(frameon=False, loc="upper right")

# %% [markdown] tags=["defaults-only"]
# No StereoSet context is a training sentence. But the broad spec holds the target term of over half
# of the items, and it holds a candidate of about half. So a gain there would not show that the
# prompt carries over to new words.

# %% tags=["defaults-only", "remove-cell"]
contexts, terms, candidates, _ = shared.loc[shared["spec"] == spec, "percent"]
assert contexts == 0 == shared["items"].iloc[0]
assert 50 < terms < 60 and 45 < candidates < 55

# %% [markdown]
# ## Where this fails
#
# The dev split has few gender items, so the choice among close variants is partly luck. Every seed
# starts from the same words, and a longer schedule might go further. We did not run MABEL or
# GuiDebias: their figures are quoted from their authors' repositories. And we had seen how the
# paper's recipe does on the test split before we wrote these variants.

# %% [markdown] tags=["defaults-only"]
# ## What to take away
#
# - A prompt alone did not beat the record, on either bias score.
# - Broader templates do about as well as our templates about jobs. Names, the whole vocabulary and
#   more vectors brought no clear gain on the dev split.
# - Fix the rule, and the winner, before you look at the test split.

# %% [markdown]
# ## Things to try
#
# Choose again on a longer schedule, without touching the test split:
#
# ```text
# fairkit run beating-the-record -p steps 1000 -p chosen none
# ```
#
# Then run it once more, with `chosen` set to the variant that the rule picked.
