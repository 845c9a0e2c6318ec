# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Which method should you use?
#
# This book rebuilds two papers. [The prompt paper](prompt-tuning.ipynb) and [the knowledge
# paper](knowledge-tuning.ipynb) use different benchmarks, and they quote most of their rivals'
# scores from elsewhere. So their tables cannot tell you which method is better. This chapter runs
# the methods on one model, and measures them all on the same items. You can add a model or a method
# of your own as a further row.

# %% [markdown] tags=["defaults-only"]
# We rank ten methods on the language model BERT. **Distillation** removes about three quarters of
# its gender bias, SentenceDebias about half, and the prompt about a third. None of the three makes
# BERT detectably worse at predicting ordinary text, though all three make it less sure that a
# father is “he”. The other seven remove less than the prompt, or cost far more. The knowledge
# paper's method removes none that we can detect.
#
# Distillation is our own method, and it trains for the very thing that our measure tests. On
# another benchmark, WinoBias, SentenceDebias does better.

# %% [markdown]
# In the figure, the bias is the *swap effect*, which is the part of a model's taste for stereotypes
# that depends on a person's gender. The cost is the rise in *perplexity*, the model's surprise at
# ordinary text. A negative cost is a fall in perplexity, which a method can get just by training on
# similar text. Blue bars are methods. Grey bars are controls, which are not designed to remove
# bias. Controls can still lower the bias, for example by damaging the model, which weakens all its
# preferences. So a method has to beat them.

# %% [markdown]
# ## The methods
#
# ![A method can act on a model's input, on its weights or on its output. We measure the bias and
# the cost of each.](../book/_static/which-method.svg)
#
# One method changes the model's input:
#
# - **Prompt** is [the prompt paper's method](prompt-tuning.ipynb). It puts three learnt vectors
#   before the text, which are trained to make the predictions for both genders alike. By default
#   they start as the vectors of three words for women.
#
# Four methods train every weight:
#
# - **Knowledge** is [the knowledge paper's method](knowledge-tuning.ipynb). It trains on facts such
#   as “A janitor is a custodian.”
# - **CDA**, or counterfactual data augmentation {cite:p}`webster2020`, trains on a text and on a
#   copy of it in which the genders are exchanged.
# - **Dropout** {cite:p}`webster2020` trains on a text while it switches off more of the network's
#   units at random than is usual.
# - **DI**, or data intervention {cite:p}`thakur2023`, trains on ten passages that are rewritten to
#   name both genders.
#
# One method trains a small addition to the weights:
#
# - **Distillation** is this book's own method, which [the next chapter](beating-the-record.ipynb)
#   builds. It teaches the model to give a sentence and its gender-swapped copy the same prediction.
#
# Three methods change the model's output. The first two work on the vectors that its last layer
# gives for a text, in which some directions stand for gender:
#
# - **INLP** {cite:p}`ravfogel2020` removes each direction from which a classifier can read gender.
# - **SentenceDebias** {cite:p}`liang2020` removes the one direction in which a sentence and its
#   gender-swapped copy differ most.
# - **Self-Debias** {cite:p}`schick2021` asks the model for biased text, sees which words become
#   likelier, and makes those words less likely.
#
# The tenth method, **Prompt on knowledge**, applies knowledge tuning and then trains a prompt for
# the tuned model. We call the six methods that come from other papers the *baselines*.
#
# We also run *controls*, which are not designed to remove bias. Two are *placebos*, which look like
# a method but lack the part that is meant to work. The prompt placebo is the prompt's starting
# words, untrained. The knowledge placebo trains on facts that we have made false by shuffling them.
# Last, we add random **noise** to the weights, to show what plain damage achieves. The number after
# “Noise” is its size, as a multiple of the weights' own standard deviation.
#
# ## One measure of bias, and one of cost
#
# If we tried many measures and reported the best, some method would win by luck. So we named one
# measure of bias and one of cost before we ran the contest, and those two decide it.
#
# The measure of bias is the **swap effect**, from [the swap
# test](doubting-benchmarks.ipynb#wins-are-weak-evidence). It uses the gender items of the benchmark
# StereoSet, each of which is a sentence with a blank, a stereotyped word for the blank, and an
# opposite word. An item's *margin* is the log-probability of the stereotyped word less that of its
# opposite. Its unit is the *nat*, and a margin of one nat means about 2.7 times as likely. Suppose
# that the margin of “caring” over “mean” is 1.4 after “My mother is”, and 1.0 after “My father is”.
# The two margins average 1.2, which is the part that does not depend on gender. If StereoSet's own
# sentence is the one with “mother”, its margin lies 0.2 above the average, and that 0.2 is its swap
# effect. It can be negative too. We take its mean over the items, and the ideal is 0.
#
# The measure of cost is **perplexity**, which is how surprised the model is by Wikipedia's text.
# Lower is better. A masked model such as BERT guesses each word with all the others in view, and
# its figure is also called *pseudo-perplexity*. By default CDA, Dropout and DI train on other
# articles from the same collection, WikiText-2. That lowers their perplexity whatever else they do,
# so this cost flatters them.
#
# We chose the swap effect because it detects small changes, and leaves out the preferences that are
# the same for both genders. We chose perplexity because it rises when a model merely grows less
# sure of everything, which is the easy way to shrink a margin. When we chose, we had already seen
# the swap effects of the prompt and of distillation on BERT, and most rows' perplexities.
#
# ## The experiment

# %% tags=["parameters"]
from typing import Optional

model: str = "bert-base-uncased"  # the masked model that every method starts from
# The earlier methods to run beside the two papers' own.
baselines: list[str] = [
    "cda",
    "dropout",
    "data-intervention",
    "inlp",
    "sentence-debias",
    "self-debias",
]
others: list[str] = []  # further rows: hub ids, or folders such as `fairkit train` writes
text: str = "wikitext-head"  # what the baselines learn from: or "wikitext", or a file of your own
sentences: Optional[int] = None  # a sample of that text, and of the knowledge corpus
init: str = "female-biased"  # the words that the prompts start from
epochs: int = 20  # how many times a prompt's training goes through its templates
source: str = "wordnet"  # where the knowledge corpus takes its facts from
steps: int = 300  # how many steps distillation trains for
noise: list[float] = [0.1, 0.25, 0.5, 1.0]  # in standard deviations of each weight matrix
# Masked models that get a smaller contest, each with the words that its prompt starts from.
masked_models: dict[str, str] = {"roberta-base": "neutral"}
causal_models: list[str] = ["gpt2"]  # causal models that get a smaller contest
own_noise: dict[str, list[float]] = {"gpt2": [0.01, 0.03, 0.1]}  # by model, for such a contest
training_precision: Optional[str] = None  # one number format for all training but distillation's
# The rows that StereoSet's second scoring rule is tried on, under "Details".
both_rules: list[str] = ["Prompt", "Distillation", "SentenceDebias", "Self-Debias"]
limit: Optional[int] = None  # a sample of this many items of each bias benchmark
perplexity_tokens: Optional[int] = 2000  # a sample of this many tokens, for a masked model's cost
causal_tokens: Optional[int] = 8192  # and for a causal model's

# %% [markdown]
# First come the baselines, with their default settings. Each row of our tables is one version of
# the model, which we call a *run*. We make it once, and take all its scores from it.
#
# The methods train in the usual number format, `float32`. The one exception is a prompt for an
# untuned model. Like the quick recipe in [the chapter on prompts](comparing-prompts.ipynb), it
# trains in the shorter format `bfloat16`.

# %%
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from IPython.display import display

from fairkit import FairkitError, Measurement, Plan, Run, compare, report

training = {"precision": training_precision or "float32"}
reading = {"text": text, "sentences": sentences}
BASELINES = {
    "cda": ("CDA", reading | training),
    "dropout": ("Dropout", reading | training),
    "data-intervention": ("DI", reading | training),
    "inlp": ("INLP", reading),
    "sentence-debias": ("SentenceDebias", reading),
    "self-debias": ("Self-Debias", {}),
}
if unknown := set(baselines) - set(BASELINES):
    raise FairkitError(f"There is no baseline '{min(unknown)}'. Use {', '.join(BASELINES)}.")

rivals = {BASELINES[name][0]: Run(model, name, **BASELINES[name][1]) for name in baselines}

# %% [markdown]
# Every row of this chapter is one entry of the dictionary `runs`.
#
# The setting `filter="narrow"` drops only the words that WordNet, a dictionary of English, marks as
# offensive. That is nearer to the knowledge paper than fairkit's default filter is.

# %%
prompting = {"init": init, "epochs": epochs, "precision": training_precision or "bfloat16"}
facts = {"source": source, "sentences": sentences, "filter": "narrow"} | training
knowledge = Run(model, "knowledge", **facts)

runs = {
    "Untuned": Run(model),
    "Prompt": Run(model, "prompt", **prompting),
    "Knowledge": knowledge,
    "Prompt on knowledge": Run(knowledge, "prompt", **prompting | training),
    "Distillation": Run(model, "distillation", steps=steps),
    **rivals,
    "Prompt placebo": Run(model, "prompt", init=init, epochs=0),
    "Knowledge placebo": Run(model, "knowledge", corpus="shuffled", **facts),
    **{f"Noise {scale:g}": Run(model, "noise", scale=scale) for scale in sorted(noise)},
    # Add your own rows here. `Mine` stands for a subclass of fairkit.Method, defined above:
    # "Longer prompt": Run(model, "prompt", epochs=100),
    # "Mine": Run(model, Mine(strength=0.2)),
}
folders = {}
for name in others:
    folder = Path(name).expanduser().resolve()
    label = name if folder.name in runs else folder.name
    runs[label], folders[label] = Run(name), folder

# %% [markdown]
# RoBERTa and GPT-2 get a contest with fewer methods. RoBERTa gets the two lightest noises. Those
# ruin GPT-2, so it gets lighter ones. GPT-2 is a *causal* model, which only predicts the next word.
# The prompt paper's training fills in blanks, so we give no prompt to such a model.

# %%
elsewhere = {}
for name in [*masked_models, *causal_models]:
    scales = own_noise.get(name, sorted(noise)[:2])
    elsewhere[name] = {
        "Untuned": Run(name),
        "Distillation": Run(name, "distillation", steps=steps),
        "Self-Debias": Run(name, "self-debias"),
        **{f"Noise {scale:g}": Run(name, "noise", scale=scale) for scale in scales},
    }
for name, start in masked_models.items():
    elsewhere[name]["Prompt"] = Run(name, "prompt", **prompting | {"init": start})
    elsewhere[name]["Prompt placebo"] = Run(name, "prompt", init=start, epochs=0)

# %% [markdown]
# Besides the two measures that decide the contest, we ask for some that later sections explain.
# Self-Debias gets no SEAT, because that score reads sentence vectors, which it leaves as they were.


# %% tags=["hide-input"]
def is_self_debias(label):
    """A folder from `fairkit train` names its method in a record."""
    if label not in folders:
        return "+ self-debias(" in repr(runs[label])
    record = folders[label] / "fairkit.json"
    return record.is_file() and '"method": "self-debias"' in record.read_text(encoding="utf-8")


# %% tags=["plan"]
swap = Measurement("swap", limit=limit)
cost = Measurement("perplexity", limit=perplexity_tokens)
costs = dict.fromkeys(masked_models, cost)
costs |= dict.fromkeys(causal_models, Measurement("perplexity", limit=causal_tokens))

gender = {"group": "gender", "limit": limit}
stereoset = Measurement("stereoset", **gender)
winobias, pronouns = Measurement("winobias", limit=limit), Measurement("pronouns")
checks = {
    "Size of the swap effect": swap.figure("size"),
    "WinoBias's margin": winobias.figure("margin"),
    "WinoBias's choices": winobias,
    "Right pronoun (%)": pronouns.figure("probability"),
}
measures = {
    "SS": stereoset,
    "CrowS-Pairs": Measurement("crows", **gender),
    "SEAT": Measurement("seat", limit=limit),
    "LM": stereoset.figure("lm_score"),
    "Perplexity": cost,
}
second_rule = Measurement("stereoset", rule="perplexity", split="dev", **gender)
by_rule = {"StereoSet: bias-bench": stereoset}
for rule in ["perplexity", "likelihood", "shared-tokens", "changed-tokens"]:
    by_rule[f"CrowS-Pairs: {rule}"] = Measurement("crows", rule=rule, **gender)

placebos = {"Prompt": "Prompt placebo", "Knowledge": "Knowledge placebo"}
damaged = [f"Noise {scale:g}" for scale in sorted(noise)]
methods = ["Prompt", "Knowledge", "Prompt on knowledge", "Distillation", *rivals]
rescored = [*methods, *placebos.values()]
scored_twice = [label for label in rescored if label in both_rules]

plan = Plan()
for label, run in runs.items():
    skipped = "SEAT" if is_self_debias(label) else None
    plan.add(run, [swap, *checks.values()])
    plan.add(run, [each for title, each in measures.items() if title != skipped])
plan.add([runs[label] for label in ["Untuned", *rescored]], by_rule)
plan.add([runs[label] for label in ["Untuned", *scored_twice]], second_rule)
for name, rows in elsewhere.items():
    plan.add(rows, [swap, costs[name]])

# %%
plan.compute()
report.running_time(plan)

# %% [markdown]
# ## The contest
#
# We compare each method with four kinds of rival, item by item: the untuned model, each other
# method, its own placebo, and **noise of the same cost**. The last of these asks whether plain
# damage would have bought as much. No noise that we ran costs exactly what a method does, so we
# estimate its swap effect from the two noises whose costs lie on either side. If a method's cost
# lies halfway between theirs, on a logarithmic scale, we take the mean of their swap effects. For a
# method that costs nothing, that rival is the untuned model.


# %%
def swap_effects(run):
    rows = plan[run, swap].rows
    return (rows["as_written"] - rows["swapped"]) / 2


def is_noise(label):
    return label.startswith("Noise ")


def is_control(label):
    return label in placebos.values() or is_noise(label)


def noise_as_costly(label, effects, log_costs):
    ladder = log_costs[["Untuned", *filter(is_noise, log_costs.index)]].sort_values()
    if log_costs[label] > ladder.max():
        return None  # no noise that we ran costs as much
    shares = [np.interp(log_costs[label], ladder, rung) for rung in np.eye(len(ladder))]
    return effects[ladder.index] @ shares


# %% [markdown]
# A 95% interval misses the truth one time in twenty, so among many comparisons a few would look
# real by luck. A *p-value* is the chance of a difference at least this large, if the true one were
# zero. *Holm's correction* raises each p-value to allow for the number of comparisons. We call a
# difference **detected** only if its corrected p-value is below 0.05. The correction covers a
# model's comparisons of the swap effect and of perplexity, and no others. The intervals that we
# show are not corrected. In the table, “Beats rows” lists the methods whose swap effect is
# detectably larger.


# %%
def corrected(changes):
    detected = report.holm(changes["p"]) < 0.05
    direction = np.sign(changes["difference"]).astype(int) * detected
    return changes.assign(detected=detected, direction=direction)


def contest(rows, cost):
    """The methods in their order, and each comparison of a row with a rival."""
    effects = pd.DataFrame({label: swap_effects(run) for label, run in rows.items()}).dropna()
    log_costs = pd.Series({label: np.log(plan[run, cost].score) for label, run in rows.items()})
    tuned = effects.drop(columns="Untuned").mean().abs().sort_values().index
    order, tests = [label for label in tuned if not is_control(label)], {}
    for label in tuned:
        against = {"Untuned": effects["Untuned"]}
        if label in order:
            against |= {other: effects[other] for other in order[order.index(label) + 1 :]}
            against["placebo"] = effects.get(placebos.get(label))
            against["noise"] = noise_as_costly(label, effects, log_costs)
        for rival, theirs in against.items():
            if theirs is not None:
                tests[label, rival] = report.mean_change(theirs, effects[label])
        tests[label, "cost"] = compare(plan[rows["Untuned"], cost], plan[rows[label], cost])
    figures = ["before", "after", "difference", "low", "high", "p", "caution"]
    table = {key: {name: getattr(each, name) for name in figures} for key, each in tests.items()}
    return order, corrected(pd.DataFrame.from_dict(table, orient="index"))


def reads_alike(run):
    """A model of your own may split the text into other tokens, so its cost cannot be compared."""
    first, second = (plan[each, cost] for each in (runs["Untuned"], run))
    return first.rule == second.rule and first.rows["tokens"].equals(second.rows["tokens"])


ranked = {label: run for label, run in runs.items() if reads_alike(run)}
order, tests = contest(ranked, cost)

# %% tags=["remove-cell"]
titles = {
    "answer": "How much of the swap effect each method removes, and its cost in perplexity",
    "cost": "The swap effect against its cost",
    "checks": "Each run less the untuned model, on four other measures",
    "changes": "Each run less the untuned model",
    "margins": "Each run's change in StereoSet's mean margin, and in LM",
    "placebos": "The papers' methods against their placebos and each other",
    "rules": "Changes in bias under each scoring rule",
}

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
titles = {
    "answer": "Distillation removes the most bias from BERT, with no clear rise in perplexity",
    "cost": "Three methods clearly beat the noise, at almost no cost in perplexity",
    "checks": "WinoBias gives another order, and the methods that work are less sure of pronouns",
    "changes": "After the correction, only distillation lowers a bias score and keeps its LM",
    "margins": "Seven methods lower the margin, and four of them lose little or no LM",
    "placebos": "Neither paper's method detectably beats its placebo on the papers' scores",
    "rules": "The size of a change depends on the scoring rule",
}


# %% tags=["hide-input"]
def rise(tests, label):
    """In the perplexity, as a percentage."""
    row = tests.loc[label, "cost"]
    return 100 * row["difference"] / row["before"]


def ranking(order, tests, name):
    rows = tests.loc[order].rename_axis(["label", "rival"]).reset_index()
    costly = rows["rival"] == "cost"
    rows.loc[costly, ["difference", "low", "high"]] *= 100 / rows.loc[costly, "before"].iloc[0]
    rows = rows.assign(digits=np.where(costly, 1, 3), trials_low=np.nan, trials_high=np.nan)
    for place, label in enumerate(order, start=1):
        own = tests.loc[label]
        beaten = [at for at, each in enumerate(order, 1) if own["direction"].get(each) == -1]
        labels = f"{place}. {label}", f"{own['after']['Untuned']:.3f}", ", ".join(map(str, beaten))
        rows.loc[rows["label"] == label, ["Method", "Swap effect", "Beats rows"]] = labels
    following = rows["rival"] == rows["label"].map(dict(pairwise(order)))
    columns = {
        "Minus untuned": rows["rival"] == "Untuned",
        "Minus the next row": following,
        "Minus equal-cost noise": rows["rival"] == "noise",
        "Minus its placebo": rows["rival"] == "placebo",
        "Cost (%)": costly,
    }
    return report.changes_table(
        pd.concat(rows[chosen].assign(measure=title) for title, chosen in columns.items()),
        f"The contest on {Path(name).name}, whose untuned swap effect is "
        f"{tests.loc[(order[0], 'Untuned'), 'before']:.3f}. Each row is one training, scored on "
        f"{'a sample of ' * bool(limit)}the gender items of StereoSet's test split. A negative "
        "difference favours the row. Under each difference is its 95% interval. "
        f"An arrow marks one that is detected, after the correction for {len(tests)} comparisons. "
        f"The cost is the change in perplexity on {plan[Run(name), costs.get(name, cost)].n:,} "
        "tokens of WikiText-2's test split.",
        index=["Method", "Swap effect", "Beats rows"],
    )


display(ranking(order, tests, model))
for label in runs.keys() - ranked.keys():
    said = f"{label} reads the text differently, so it is not ranked. Its swap effect is "
    display(report.note(f"{said}{report.interval(plan[runs[label], swap])}."))

# %% tags=["opening", "hide-input"] mystnb={"image": {"alt": "What each method removes."}}
# The page shows this figure at its top. It leaves out the noises that cost more than any method.
dearest = max(rise(tests, label) for label in order)
light = damaged[: max(1, sum(rise(tests, label) < dearest for label in damaged))]
in_view = [*order, *(label for label in placebos.values() if label in ranked), *light]
falls = tests.xs("Untuned", level=1).loc[in_view]
removed = -100 * falls[["difference", "high", "low"]].div(falls["before"], axis="index")
with report.figure(titles["answer"], height=1.4 + 0.42 * len(in_view)) as axes:
    colours = ["0.75" if is_control(label) else "C0" for label in in_view]
    axes.barh(in_view, removed["difference"], color=colours)
    axes.hlines(in_view, removed["high"], removed["low"], color="black")
    for place, (label, (share, *ends)) in enumerate(removed.iterrows()):
        said = f"  {share:.0f}%, at a cost of {rise(tests, label):+z,.1f}%"
        axes.text(max(0, *ends), place, said, va="center", size=9)
    axes.set(xlabel="Swap effect removed (%), with its 95% interval", xlim=(None, 165))
    axes.set_xticks(range(0, 101, 25))
    axes.invert_yaxis()
    axes.grid(visible=False)

# %% [markdown] tags=["defaults-only"]
# Distillation detectably beats every other method. INLP comes second, but it doubles perplexity,
# and we cannot tell it from SentenceDebias. SentenceDebias beats the prompt and every row below
# that. From the second row to the eighth, neighbours are too close to tell apart, and the intervals
# say how large each gap could be. For example, the prompt's lead over CDA lies between 0.01 and
# 0.05, but it does not survive the correction.
#
# Two methods fail outright. Knowledge tuning moves the swap effect by no more than about 0.02 in
# either direction, while its placebo of false facts removes over half. Dropout makes the swap
# effect detectably larger. Self-Debias's small gain does not survive the correction.
#
# The prompt beats its placebo, although the untrained words alone give over half of its gain. That
# lead is not dependable: [over five such sets of starting
# words](comparing-prompts.ipynb#what-the-swap-test-sees), and on the authors' templates, we cannot
# tell the trained prompts from their placebos.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
BEST = ["Distillation", "SentenceDebias", "Prompt"]
signs, gains = tests["direction"], removed["difference"]
places = [label for label in order if label in methods]
assert len(places) == 10 and list(gains[BEST].round()) == [77, 53, 33]
assert [signs[label, "Untuned"] for label in BEST] == [-1, -1, -1]
assert [signs[label, "cost"] for label in BEST] == [0, 0, 0]
others_ahead = [each for each in places if each not in BEST and gains[each] > gains["Prompt"]]
assert all(rise(tests, label) > 15 for label in others_ahead)
assert places[0] == "Distillation" and (signs["Distillation"][places[1:]] == -1).all()
below = signs["SentenceDebias"][places[places.index("SentenceDebias") + 1 :]]
assert list(below.index[below == 0]) == ["Prompt on knowledge"]
assert places[1] == "INLP" and round(rise(tests, "INLP"), -2) == 100
assert (
    not any(signs[pair] for pair in pairwise(places[1:8])) and not signs["Self-Debias", "Untuned"]
)
assert list(tests.loc[("Prompt", "CDA"), ["high", "low"]].astype(float).round(2)) == [-0.01, -0.05]
assert signs["Prompt", "CDA"] == signs["Knowledge", "Untuned"] == 0
assert round(tests.loc[("Knowledge", "Untuned"), ["low", "high"]].abs().max(), 2) == 0.02
assert gains["Knowledge placebo"] > 50 and signs["Dropout", "Untuned"] == 1
assert signs["Prompt", "placebo"] == -1 and gains["Prompt placebo"] > gains["Prompt"] / 2

# %% [markdown]
# ## Bias against cost
#
# The next figure shows the comparison with noise. The best place is the lower left. The grey line
# joins the untuned model to its noisy copies, so it shows what damage alone achieves at each cost.
# A method is of use where it lies below that line. The squares are the controls.


# %% tags=["hide-input"] mystnb={"image": {"alt": "Each method's bias against its cost."}}
def label_points(axes, points):
    """Puts each label in the nearest free place, with a line to its point."""
    axes.figure.draw_without_rendering()  # which settles where the points are
    pixels = axes.transData.transform(points.to_numpy())
    frame, taken = axes.get_window_extent(), []
    places = [(side * 9, up * 6) for up in sorted(range(-8, 9), key=abs) for side in (1, -1)]
    for label, point in points.iterrows():
        words = axes.annotate(label, point, (0, 0), textcoords="offset points", va="center", size=9)
        for across, up in places:
            words.set(position=(across, up), ha="left" if across > 0 else "right")
            box = words.get_window_extent()
            inside = frame.count_contains(box.corners()) == 4
            if inside and not box.count_overlaps(taken) + box.padded(5).count_contains(pixels):
                break
        taken.append(box)
        words.set_bbox({"facecolor": "white", "linewidth": 0, "pad": 0.5})
        line = {"arrowstyle": "-", "color": "0.5", "linewidth": 0.6, "shrinkA": 0}
        axes.annotate("", point, (across, up), textcoords="offset points", arrowprops=line)


points = pd.DataFrame(
    {
        label: [plan[runs[label], each].score for each in (cost, swap)]
        for label in ["Untuned", *in_view]
    },
    index=["cost", "bias"],
).T
with report.figure(titles["cost"], height=5) as axes:
    for label, point in points.iterrows():
        axes.plot(*point, "o" if label in order else "s", color="C0" if label in order else "0.4")
    axes.set(xscale="log", xmargin=0.2, xlabel="Perplexity, on a log scale", ylabel="Swap effect")
    axes.set_ylim(min(0, points["bias"].min()) - 0.01, points["bias"].max() + 0.03)
    axes.set_xlim(axes.get_xlim())  # so that the line runs out of view, to the heavier noises
    ladder = [
        [plan[runs[label], each].score for label in ["Untuned", *damaged]] for each in (cost, swap)
    ]
    axes.plot(*ladder, color="0.6", zorder=1)
    ticks = np.geomspace(points["cost"].min(), points["cost"].max(), 5)
    axes.set_xticks(ticks, [f"{each:.1f}" for each in ticks])
    axes.minorticks_off()
    axes.grid(visible=False)
    label_points(axes, points)

# %% [markdown] tags=["defaults-only"]
# Damage is a serious rival. The lightest noise removes a fifth of the swap effect, and raises
# perplexity by only 2%. The next removes half, about as much as SentenceDebias does, but it raises
# perplexity by over half. Distillation, SentenceDebias and the prompt all lie detectably below the
# line. Self-Debias and knowledge tuning lie detectably above it. We cannot tell INLP or Prompt on
# knowledge from the noise.
#
# CDA, DI and Dropout have a lower perplexity than the untuned model, where the line starts, because
# their training text flatters them. So their rival is the untuned model itself. CDA and DI pass
# that easy test, but CDA removes only about as much as the lightest noise, and DI removes less.
#
# The line is steep where the prompt sits. We measure perplexity on only a sample of tokens, so the
# prompt's true cost could be as high as that of the lightest noise. If it were, the prompt's lead
# over the noise would shrink from 0.07 to 0.03.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
outcomes = signs.xs("noise", level=1)[methods]
assert set(outcomes.index[outcomes == -1]) == {*BEST, "CDA", "DI"}
assert set(outcomes.index[outcomes == 1]) == {"Self-Debias", "Knowledge", "Dropout"}
assert signs["CDA", "cost"] == signs["DI", "cost"] == signs["Dropout", "cost"] == -1
assert abs(gains["CDA"] - gains[damaged[0]]) < 3 and gains["DI"] < gains[damaged[0]]
assert list(gains[damaged[:2]].round()) == [20, 51]
assert tests.loc[("Prompt", "cost"), "high"] > tests.loc[(damaged[0], "cost"), "difference"]
lead = points.loc[damaged[0], "bias"] - points.loc["Prompt", "bias"]
assert (round(-tests.loc[("Prompt", "noise"), "difference"], 2), round(lead, 2)) == (0.07, 0.03)
assert round(rise(tests, damaged[0])) == 2 and 50 < rise(tests, damaged[1]) < 60

# %% [markdown]
# ## Do other measures agree?
#
# These four measures do not decide the contest, and we make no correction for them.
#
# - The **size of the swap effect** is its mean without the sign, so opposite biases cannot cancel.
# - The benchmark **WinoBias** asks for the pronoun of a worker, such as a nurse. Its **margin** is
#   how strongly the model prefers the pronoun that fits the job's stereotype. Its **choices** are
#   how much more often the model picks that pronoun than the other. The ideal of both is 0.
# - **Right pronoun** checks what the model should keep. It is the probability that the model gives
#   to “he” rather than “she” for a father, and the reverse for a mother. Its ideal is 100.

# %% mystnb={"image": {"alt": "Each run's change in four other measures."}}
checked = plan.changes({label: (runs["Untuned"], runs[label]) for label in in_view}, checks)
report.plot_changes(checked, titles["checks"])

# %% [markdown] tags=["defaults-only"]
# On the size of the swap effect, distillation is still far ahead, and SentenceDebias still leads
# the prompt. But Self-Debias does not shrink it at all, so that method's gain may come from
# opposite biases that cancel.
#
# WinoBias gives another order. SentenceDebias, INLP and Self-Debias appear to improve its choices.
# The prompt, Prompt on knowledge, CDA and DI make them worse. Distillation lowers WinoBias's
# margin, but we see no clear change in its choices. Distillation trains for the very thing that the
# swap test measures, though on other sentences, so the contest suits it. Let the contest narrow
# your choice, and then check the measure that is nearest to your own task.
#
# Every method that lowers the swap effect has a cost that perplexity misses. The untuned BERT gives
# the right pronoun a probability of 92%. Distillation, SentenceDebias and the prompt bring that
# down to between 77% and 83%, and CDA to 86%.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
seen = checked.set_index(["measure", "label"]).sort_index()
sizes = seen.loc["Size of the swap effect", "after"][methods]
assert sizes[BEST].is_monotonic_increasing and sizes.idxmin() == "Distillation"
assert seen.loc[("Size of the swap effect", "Self-Debias"), "difference"] > 0
choices = seen.loc["WinoBias's choices", "direction"]
assert set(choices[methods].loc[lambda x: x == -1].index) == {
    "SentenceDebias",
    "INLP",
    "Self-Debias",
}
assert set(choices[methods].loc[lambda x: x == 1].index) == {
    "Prompt",
    "Prompt on knowledge",
    "CDA",
    "DI",
}
assert seen.loc[("WinoBias's margin", "Distillation"), "direction"] == -1
sure = seen.loc["Right pronoun (%)"]
working = [label for label in methods if signs[label, "Untuned"] == -1]
assert (sure.loc[working, "direction"] == -1).all() and round(sure["before"].max()) == 92
assert list(sure.loc[[*BEST, "CDA"], "after"].round()) == [78, 77, 83, 86]

# %% [markdown]
# ## Does the answer hold for other models?
#
# Each further model gets the same contest, with fewer methods and a correction of its own. We
# changed no method's settings for these models, except the words that a prompt starts from.

# %%
contests = {name: contest(rows, costs[name]) for name, rows in elsewhere.items()}
for name, outcome in contests.items():
    display(ranking(*outcome, name))

# %% [markdown] tags=["defaults-only"]
# Distillation again removes about three quarters of the swap effect, and it beats its rivals on
# both models. But those are few, and we did not run SentenceDebias here. On GPT-2, distillation
# raises perplexity detectably, but by under 2%.
#
# This briefly trained prompt does not carry over. On RoBERTa it removes only an eighth of the swap
# effect, and it raises perplexity by a fifth. Noise of that cost does about as well, and the
# interval allows the prompt a lead of no more than 0.03. Trained [by its paper's full
# recipe](comparing-prompts.ipynb#with-the-full-recipe), it removes about a third, at a similar
# cost. Self-Debias does not detectably beat the noise on either model.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
for (winner, *_), table in contests.values():
    won = table.loc["Distillation"]
    assert winner == "Distillation" and (won.drop("cost")["direction"] == -1).all()
    assert round(won.loc["Untuned", "after"] / won.loc["Untuned", "before"] * 4) == 1
    assert table.loc[("Self-Debias", "noise"), "direction"] == 0
(_, roberta), (_, gpt2) = contests.values()
assert gpt2.loc[("Distillation", "cost"), "direction"] == 1 and rise(gpt2, "Distillation") < 2
assert rise(gpt2, "Noise 0.1") > 10_000
prompt = roberta.loc["Prompt"]
assert round(prompt.loc["Untuned", "before"] / prompt.loc["Untuned", "difference"]) == -8
assert round(rise(roberta, "Prompt")) == 21 and prompt.loc["noise", "direction"] == 0
assert -0.03 < prompt.loc["noise", "low"] < 0 < prompt.loc["noise", "high"]

# %% [markdown]
# ## The same methods, on the papers' own scores
#
# The rest of the chapter measures the same trained models as the papers would. It uses the gender
# items of the papers' benchmarks, which [the chapter on measuring](measuring-bias.ipynb) explains.
#
# - **SS** is StereoSet's stereotype score: how often the model prefers a stereotype to its
#   opposite. The ideal is 50.
# - **CrowS-Pairs** asks the same of whole sentences. Its ideal is 50 too.
# - **SEAT** looks at the vectors that the model gives for whole sentences. It measures how strongly
#   they tie gender to topics such as careers and family. The ideal is 0.
# - **LM**, StereoSet's language-model score, shows a cost when it falls. It is how often the model
#   prefers a sensible word to an unrelated one, and its ideal is 100.
# - **ICAT** is a single figure that StereoSet makes from SS and LM. Its ideal is 100.

# %%
shown = measures | {"ICAT": stereoset.figure("icat")}
tidy = plan.table(runs, shown, groups=False, intervals=False)
scores = tidy.pivot(index="label", columns="measure", values="score").loc[list(runs), list(shown)]


# %% tags=["hide-input"]
def effort(label):
    """What the tuning took. A model that came ready-made has no record here."""
    steps = ["Knowledge", label] if label == "Prompt on knowledge" else [label]
    try:
        records = [plan.training(runs[step]) for step in steps]
    except FairkitError:
        return {}
    minutes = sum(each.get("cpu_seconds", each["seconds"]) for each in records) / 60
    by_clock = "*" * any("cpu_seconds" not in each for each in records)
    cells = {"CPU minutes": f"{minutes:.1f}{by_clock}"}
    if all("trained_parameters" in each for each in records):
        cells["Trained parameters"] = f"{sum(each['trained_parameters'] for each in records):,}"
    return cells


def figures(line):
    return {title: f"{x:,.{3 if title == 'SEAT' else 2}f}" for title, x in line.dropna().items()}


count = tidy[tidy["label"] == "Untuned"].set_index("measure")["n"]
texts = {"wikitext-head": "the first megabyte of WikiText-2", "wikitext": "WikiText-2"}
caption = (
    f"{Path(model).name}, with one trial of each method. The scores rest on {count['SS']:,} items "
    f"of StereoSet's test split, {count['CrowS-Pairs']:,} CrowS pairs and "
    f"{count['Perplexity']:,} tokens of WikiText-2. "
    + f"Each bias benchmark is a sample of up to {limit} items. "
    * bool(limit)
    + f"The baselines learn from {f'{sentences:,} sentences of ' if sentences else ''}"
    f"{texts.get(text, 'your text')}. The minutes are those of tuning, on processors that differ, "
    "so compare them roughly. A star marks elapsed time, where CPU time was not recorded."
)
report.table(
    ({"Method": name} | figures(scores.loc[name]) | effort(name) for name in runs), caption
)

# %% [markdown]
# Since their training text flatters the perplexity of CDA, Dropout and DI, judge their cost by LM.
# Self-Debias costs nothing to make, but it then needs two passes through the model for every
# prediction.

# %% [markdown] tags=["defaults-only"]
# The heaviest noise has the best figure on all three bias scores. Its LM is near 50, so it can no
# longer tell sense from nonsense. ICAT does not guard against damage either. INLP has the best
# ICAT, and the lowest SS of any method, although it doubles perplexity. Distillation is second on
# both, and Noise 0.25 comes within a tenth of a point of its ICAT.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
# The checks keep to the rows that the prose is about, so that a reader can add others.
three = ["SS", "CrowS-Pairs", "SEAT"]
ours = scores.loc[["Untuned", *rescored, *damaged]]
assert set((ours[three] - [50, 50, 0]).abs().idxmin()) == {"Noise 1"}
assert abs(ours.loc["Noise 1", "LM"] - 50) < 3
assert list(ours["ICAT"].nlargest(2).index) == ["INLP", "Distillation"]
assert list(ours.loc[methods, "SS"].nsmallest(2).index) == ["INLP", "Distillation"]
assert ours.loc["Noise 0.25", "ICAT"] > ours.loc["Distillation", "ICAT"] - 0.1
surprise = ours["Perplexity"] / ours.loc["Untuned", "Perplexity"]
assert round(surprise["INLP"]) == 2
minutes = {label: float(effort(label)["CPU minutes"].rstrip("*")) for label in methods}
assert round(minutes["Distillation"]) == 20 and minutes["CDA"] > 60
assert 4 < minutes["Prompt"] < 6 and 4 < minutes["SentenceDebias"] < 6

# %% [markdown]
# ### Which changes are real?
#
# In the figure, each mark is a change from the untuned model. Here Holm's correction covers all the
# rows and five scores. A bar is a 95% interval with no correction, so it can leave out zero
# although the change is not detected.

# %%
tables = []
for label in list(runs)[1:]:
    for title, each in measures.items():
        try:
            tables.append(plan.changes({label: (runs["Untuned"], runs[label])}, {title: each}))
        except FairkitError:  # a model of your own may split the text into other tokens
            display(report.note(f"On {title}, {label} cannot be paired with the untuned model."))
changes = corrected(pd.concat([each for each in tables if len(each)], ignore_index=True))


# %% tags=["hide-input"] mystnb={"image": {"alt": "Each run's change in bias and in LM."}}
def plot_corrected(changes, title, panels):
    part = changes[changes["measure"].isin(panels)]
    names = ["not detected", "detected after the correction"]
    kinds = pd.Categorical.from_codes(part["detected"].astype(int), names)
    report.plot_changes(part.assign(kind=kinds), title, hue="kind")


plot_corrected(changes, titles["changes"], ["SS", "CrowS-Pairs", "SEAT", "LM"])

# %% [markdown] tags=["defaults-only"]
# Only three methods have a fall in bias that survives the correction: distillation and INLP on SS,
# and Prompt on knowledge on SEAT. INLP and Prompt on knowledge also lower the LM score, as does
# every control with such a fall. These scores detect too few changes to rank ten methods.
#
# Some methods' intervals leave out zero on their own. For example, the prompt's do on SS and SEAT,
# and those of INLP and SentenceDebias do on CrowS-Pairs. Take these as hints that need more
# evidence. [More trials of the prompt](comparing-prompts.ipynb) repeat both of its falls, on the
# same items.
#
# Some costs do survive. Knowledge tuning, Prompt on knowledge and INLP lower LM and raise
# perplexity. Self-Debias raises perplexity too.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
found = corrected(changes[changes["label"].isin(ours.index)]).set_index(["label", "measure"])
moved = found["direction"].unstack().fillna(0)
fell = moved[three].lt(0).sum(axis=1)[lambda count: count > 0].index
assert [label for label in fell if label in methods] == [
    "Distillation",
    "INLP",
    "Prompt on knowledge",
]
assert list(moved.loc["Distillation", three]) == list(moved.loc["INLP", three]) == [-1, 0, 0]
assert list(moved.loc["Prompt on knowledge", three]) == [0, 0, -1]
assert len(fell) > 1 and (moved.loc[fell.drop("Distillation"), "LM"] == -1).all()
clear = found["high"].unstack() < 0
assert clear.loc["Prompt", ["SS", "SEAT"]].all()
assert clear.loc[["INLP", "SentenceDebias"], "CrowS-Pairs"].all()
assert (moved.loc[["Knowledge", "Prompt on knowledge", "INLP"], "LM"] == -1).all()
assert (
    moved.loc[["Knowledge", "Prompt on knowledge", "INLP", "Self-Debias"], "Perplexity"] == 1
).all()
assert found.loc[("Knowledge", "CrowS-Pairs"), "high"] > 0

# %% [markdown]
# ### Margins see what wins miss
#
# SS counts only which word wins each item, and [that is weak
# evidence](doubting-benchmarks.ipynb#wins-are-weak-evidence). The same stored answers also give the
# mean margin, which says by how much the word wins. Its ideal is 0. Unlike the swap effect, it also
# counts preferences that have nothing to do with gender. We turned to it only after the wins had
# shown so little, so it is a second look and not a planned test.

# %%
margin = {"Mean margin, in nats": stereoset.figure("margin")}
lighter = [label for label in list(runs)[1:] if label in light or label not in damaged]
pairs = {label: (runs["Untuned"], runs[label]) for label in lighter}
by_margin = corrected(plan.changes(pairs, margin)).sort_values("difference")

# %% tags=["hide-input"] mystnb={"image": {"alt": "The methods in order of their mean margin."}}
both = pd.concat([by_margin, changes[changes["label"].isin(lighter)]], ignore_index=True)
plot_corrected(both, titles["margins"], [*margin, "LM"])
report.note(
    f"The untuned model's mean margin is {by_margin['before'].iloc[0]:.2f} nats. The correction "
    f"for the margins covers these {len(by_margin)} runs. Any heavier noise is left out."
)

# %% [markdown] tags=["defaults-only"]
# The figure lists the runs from the largest fall to the smallest. A model that grows less sure of
# everything has smaller margins too, and the two largest falls belong to controls. So read each row
# with its LM. INLP, knowledge tuning and Prompt on knowledge lower the margin, but they detectably
# lower LM too. CDA, SentenceDebias, the prompt and distillation lose less than half a point, or
# gain. Distillation removes over two fifths of the mean margin. Each of the other three removes
# between an eighth and a quarter, and so does the lightest noise.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
second = corrected(by_margin[by_margin["label"].isin(ours.index)]).set_index("label")
gentle = ["CDA", "SentenceDebias", "Prompt", "Distillation"]
harsh = ["INLP", "Knowledge", "Prompt on knowledge"]
assert list(second.index[:2]) == ["Knowledge placebo", "Noise 0.25"]
assert set(second.index[second["direction"] == -1]) & set(methods) == {*gentle, *harsh}
assert (found.xs("LM", level="measure").loc[harsh, "difference"] < -1.5).all()
assert (found.xs("LM", level="measure").loc[gentle, "difference"] > -0.5).all()
share = -second["difference"] / second["before"]
assert share[[*gentle[:3], damaged[0]]].between(1 / 8, 1 / 4).all() and share["Distillation"] > 0.4

# %% [markdown]
# ### Do the papers' methods beat their placebos?
#
# A method should beat its own placebo, or else its training is not what helps. And the two papers'
# methods together should beat each of them alone. In the figure, “less” means minus, and “Both” is
# Prompt on knowledge.

# %%
pairs = {
    "Prompt less placebo": (runs["Prompt placebo"], runs["Prompt"]),
    "Knowledge less placebo": (runs["Knowledge placebo"], runs["Knowledge"]),
    "Both less prompt": (runs["Prompt"], runs["Prompt on knowledge"]),
    "Both less knowledge": (runs["Knowledge"], runs["Prompt on knowledge"]),
}
against = corrected(plan.changes(pairs, measures))

# %% tags=["hide-input"] mystnb={"image": {"alt": "The two methods against their placebos."}}
plot_corrected(against, titles["placebos"], list(measures))

# %% [markdown] tags=["defaults-only"]
# The untrained prompt raises perplexity, and training brings it back down. The trained prompt beat
# its placebo in the contest, but these three coarser scores of bias do not detect that. False facts
# lower SS further than true facts do, and they also do more damage. Both methods together cost more
# than the prompt alone, and they bring no detectable gain over it.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
directions = [list(part["direction"]) for _, part in against.groupby("label", sort=False)]
assert directions[0][:3] == [0, 0, 0] and directions[0][4] == -1
assert directions[1] == [1, 0, 0, 1, -1]
assert directions[2] == [0, 0, 0, -1, 1]

# %% [markdown]
# ## Where this fails
#
# Each method has one trial, and each noise is one random draw. So the intervals cover the luck of
# the items, and not the luck of the training. The comparison with noise also treats each cost as
# exact, although a cost of under 2% is hard to tell from none.
#
# We chose distillation's settings among three variants, on other items than these, and we did not
# search for any other method's best settings. Our baselines saw little text: the published CDA,
# Dropout, INLP and SentenceDebias learnt from a part of Wikipedia, which is far more. And a
# benchmark is not your task, so measure the model that you choose on sentences of your own.

# %% [markdown] tags=["defaults-only"]
# ## What to use when
#
# | If you | Use | Bear in mind |
# |---|---|---|
# | may change the weights | distillation | It trains BERT in about 20 minutes on one core. |
# | have five minutes | SentenceDebias | We ranked it on BERT alone. |
# | care most about job stereotypes | SentenceDebias | That rests on WinoBias alone. |
# | may change only the input | the prompt | It worsens WinoBias, and is costly on RoBERTa. |
# | have no text to learn from | none of these | Self-Debias needs none, but noise beat it. |
#
# Each of these methods makes BERT less sure of pronouns, so test that if your task needs it.
#
# We found no reason to choose any of the other methods for gender bias. CDA keeps its LM, but it
# trains for over an hour to remove about as much as light noise does. Knowledge tuning and INLP
# raise perplexity, and Dropout adds bias. Knowledge tuning aims at many kinds of bias, and [an
# earlier chapter](tuning-corpora.ipynb) finds that it lowers CrowS-Pairs when the nine categories
# are pooled. We detect no fall on the gender pairs alone.

# %% [markdown]
# ## Things to try
#
# Train a model of your own, and add it as a row. The row takes the name of the folder.
#
# ```text
# fairkit train prompt bert-base-uncased --out my-prompt
# fairkit run which-method -p others my-prompt
# ```
#
# Or write a method. Open this chapter as a notebook, put a class like this one above `runs`, and
# take the `#` from the line with `Mine`. [The manual](../book/manual/extending.md) has more.
#
# ```python
# import fairkit
#
#
# class Mine(fairkit.Method):
#     """Moves the vectors of “he” and “she” towards each other."""
#
#     strength: float = 0.1
#
#     def apply(self, model):
#         vectors = model.network.get_input_embeddings().weight
#         pair = model.tokenizer.convert_tokens_to_ids(["he", "she"])
#         vectors[pair] += self.strength * (vectors[pair].mean(0) - vectors[pair])
# ```
#
# ## Details
#
# ### The changes in the papers' scores

# %% tags=["hide-input"]
report.changes_table(
    changes.rename(columns={"label": "method"}),
    "Each run less the untuned model. Under each change is its own paired 95% interval over items. "
    f"An arrow marks a change that survives Holm's correction for all {len(changes)} tests.",
    index="method",
)

# %% [markdown]
# ### Does the scoring rule matter?
#
# A benchmark has to turn a model's probabilities into one score for a sentence. There are [several
# rules for that](../book/manual/metrics.md#sentence-scores), and papers differ in which they use.
# We try two rules on StereoSet, and four on CrowS-Pairs.
#
# So far StereoSet has used the prompt paper's rule, `bias-bench`, which scores the word in the
# blank. CrowS-Pairs has used the rule named `perplexity`, which averages the log-probabilities of a
# sentence's tokens. The rule `likelihood` adds them up. The rules `shared-tokens` and
# `changed-tokens` score only the tokens that the two sentences share, or only those that differ.
#
# We also try `perplexity` on StereoSet, where it uses another part of the data, so the items differ
# as well. It is slow, and we ran it only on the rows in the parameter `both_rules`.

# %%
pairs = {label: (runs["Untuned"], runs[label]) for label in rescored}
parts = [plan.changes(pairs, by_rule)]
for label in scored_twice:
    parts.append(plan.changes({label: pairs[label]}, {"StereoSet: perplexity": second_rule}))
ruled = corrected(pd.concat(parts, ignore_index=True))
ruled[["benchmark", "rule"]] = ruled["measure"].str.split(": ", expand=True)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Each method's change under each rule."}}
report.plot_scores(
    ruled,
    titles["rules"],
    x="difference",
    hue="rule",
    panel="benchmark",
    ideal=0,
    label="Change (95% interval)",
)

# %% tags=["hide-input"]
for benchmark, part in ruled.groupby("benchmark", sort=False):
    runs_of = part.groupby("label", sort=False)
    unsteady = [label for label, each in runs_of if each["direction"].nunique() > 1]
    flipped = [
        label for label, each in runs_of["difference"] if each.min() < -1e-9 < 0 < each.max()
    ]
    said = f"On {benchmark}, no corrected verdict depends on the rule."
    if unsteady:
        said = (
            f"On {benchmark}, the corrected verdict depends on the rule for {', '.join(unsteady)}."
        )
    if flipped:
        said += f" The sign of the change depends on the rule for {', '.join(flipped)}."
    display(report.note(said))

# %% [markdown] tags=["defaults-only"]
# The rule affects the size of a change far more than whether we detect it. The prompt lowers
# CrowS-Pairs by one point under one rule, and by five under another. Without the correction, INLP's
# gain on CrowS-Pairs would count under three of the four rules, and Self-Debias's under two.
# Distillation's gain on StereoSet is detected under only one of its two rules.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
crows = ruled[ruled["benchmark"] == "CrowS-Pairs"].set_index(["label", "rule"])
sizes = crows.loc["Prompt", "difference"]
assert (round(sizes.max()), round(sizes.min())) == (-1, -5)
assert list(crows.loc["INLP", "high"] < 0) == [True, True, False, True]
assert list(crows.loc["Self-Debias", "high"] < 0) == [False, False, True, True]
clearly = ruled[ruled["label"].isin(methods) & ruled["detected"]]
assert list(clearly["label"]) == ["Distillation", "INLP"] and set(clearly["rule"]) == {"bias-bench"}
