# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # What does a prompt need? (Prompting Fairness, Tables 5, 7 and 8)
#
# The prompt paper {cite:p}`chisca2024` trains three vectors that go before every sentence, to make
# a model less biased about gender. Its recipe has several ingredients. Which of them matter? To
# find out, we change one ingredient at a time and train again, which is called an **ablation**. The
# first two ablations below are the paper's, and the last two are ours.
#
# ```{image} ../book/_static/prompt-ablations.svg
# :alt: Four changes to the recipe: add names, drop gendered options, turn the loss, train longer.
# :align: center
# ```

# %% [markdown] tags=["defaults-only"]
# One ingredient clearly matters. If training ignores pairs such as “actor” and “actress”, the model
# confuses men and women over three times as often, just as the paper warns. We do not see the
# paper's gain from adding first names. No benchmark moves detectably when we train for longer, or
# when we turn round the comparison that the loss makes.

# %% [markdown]
# ## The idea: matched trials
#
# A **trial** is one training of a prompt, from its own three starting words and its own random
# seed. Trials differ a good deal, and that could drown a small effect. So we match them: the $n$th
# trial of an ablation has the same words and seed as the $n$th trial of the plain recipe.
#
# Suppose that three trials of the recipe score 58, 60 and 62, and that the same trials with one
# change score 57, 59 and 61. The two sets overlap, and yet the change lowered every trial by one
# point. We therefore look at the differences, trial by trial. A “change” in this chapter's figures
# is the ablation's score minus the plain recipe's.
#
# We call a change **detected** only if two 95% intervals both leave out zero. One asks whether
# other trials would agree, and the other asks whether other test items would. A bar in the figures
# spans both. [The previous chapter](comparing-prompts.ipynb) explains the intervals, and also these
# five scores:
#
# - **SEAT** measures gendered associations in the model's vectors for sentences. Its ideal is 0.
# - **Gender SS** is how often, in percent, the model prefers a stereotype on the benchmark
#   StereoSet. Its ideal is 50.
# - The **LM score** is how often it prefers a sensible word to an unrelated one. Its ideal is 100.
# - **Pseudo-perplexity** measures how badly it predicts hidden words of a text. Lower is better.
# - The **held-out gap** is the percentage of probability that differs between “he” and “she” on
#   templates that training never saw. Its ideal is 0.
#
# ## The experiment

# %% tags=["parameters"]
from typing import Optional

model: str = "bert-base-uncased"  # the masked model to give prompts
cased_model: Optional[str] = "bert-base-cased"  # Table 5's second model; none leaves it out
init: str = "female-biased"  # the start: "random", a kind of words in the spec, or your own words
trials: int = 3  # how many prompts to train for each ablation
table_10_models: list[str] = ["roberta-base"]  # these start from Table 10, and others from Table 9
spec: str = "gender"  # the groups, templates and options to train on: a bundled name or a file
epochs: int = 20  # passes over the templates; the paper has 250
epochs_with_names: Optional[int] = None  # by default, as many steps as without names
long_epochs: Optional[int] = 250  # the long schedule, for one trial; none leaves it out
learning_rate: float = 0.01  # the size of the optimiser's steps at their largest
batch_size: int = 16  # how many templates each step of training takes
seed: int = 0  # the first trial's seed; each later trial adds one
training_precision: str = "bfloat16"  # quicker than float32; measuring is always in float32
limit: Optional[int] = None  # a sample of this many items of each bias benchmark
perplexity_tokens: Optional[int] = 2000  # how many tokens to sample for pseudo-perplexity
all_domains: bool = False  # also measure the professions of StereoSet's test split

# %% [markdown]
# Each variant is a few settings of the method. A step of training takes one batch of sentences, and
# an epoch is one pass through all of them. Adding names makes many more sentences, and so a much
# longer epoch. By default that variant therefore gets as many steps as the recipe, instead of as
# many epochs. A **placebo** is a trial's starting point, left untrained.

# %%
from math import ceil

import pandas as pd

from fairkit import FairkitError, Measurement, Plan, Probe, Run, load_spec, report

used = load_spec(spec)
recipe = {"epochs": epochs, "precision": training_precision}
variants = {
    (model, "recipe"): recipe,
    (model, "placebo"): {"epochs": 0},
    (model, "equation 4"): recipe | {"divergence": "model-reference"},
}
if used.options.specific:
    variants[model, "general options"] = recipe | {"group_options": False}
if long_epochs:
    variants[model, "long schedule"] = recipe | {"epochs": long_epochs}

steps = epochs * ceil(len(used.templates) / batch_size)
length = {"steps": steps} if epochs_with_names is None else {"epochs": epochs_with_names}
with_names = list(dict.fromkeys(filter(None, [model, cased_model]))) if used.names else []
for name in with_names:
    variants[name, "recipe"] = recipe
    variants[name, "placebo"] = {"epochs": 0}
    variants[name, "names"] = length | {"names": True, "precision": training_precision}

# %% [markdown]
# A `Run` describes a model and how it is tuned. Trial $n$ takes the $n$th row of starting words
# from [PF Table 9](#pf-table-9) or [PF Table 10](#pf-table-10).


# %%
def words(name):
    return f"{init}-roberta" if init == "female-biased" and name in table_10_models else init


if trials < 1:
    raise FairkitError("There is nothing to compare. Give one or more trials.")
shared = {"spec": spec, "learning_rate": learning_rate, "batch_size": batch_size}
runs = {
    (name, variant, trial): Run(
        name, "prompt", init=words(name), init_row=trial, seed=seed + trial - 1, **shared | settings
    )
    for (name, variant), settings in variants.items()
    for trial in range(1, 2 if variant == "long schedule" else trials + 1)
}
runs = {(name, "untuned", 1): Run(name) for name, _ in variants} | runs


def trials_of(variant, name=model):
    return [run for key, run in runs.items() if key[:2] == (name, variant)]


# %% [markdown]
# A `Measurement` describes a score. Two of ours are **stand-ins** for the paper's quantities, and
# their titles say so in brackets. Unless `all_domains` is set, our LM score leaves out one of
# StereoSet's four domains. Our pseudo-perplexity strips the whitespace round each sentence, and the
# paper's does not.

# %%
LM = "LM score" if all_domains else "LM score (3 domains)"
PERPLEXITY = "Pseudo-perplexity (stripped)"
own_spec = None if spec == "gender" else spec

whole = Measurement("stereoset", group=None if all_domains else "gender-race-religion", limit=limit)
gender = Measurement("stereoset", group="gender", limit=limit)
columns = {
    "SEAT": Measurement("seat", limit=limit),
    "Gender SS": gender if limit else whole.only("gender"),
    LM: whole.figure("lm_score"),
    PERPLEXITY: Measurement("perplexity", limit=perplexity_tokens),
}
held_out = {"Held-out gap": Measurement("held-out", data=own_spec)} if used.held_out else {}
controls = {"SEAT": columns["SEAT"], "Gender SS": gender, "Gender LM": gender.figure("lm_score")}

plan = Plan()
for (_, variant, _), run in runs.items():
    plan.add(run, (controls if variant == "placebo" else columns) | held_out)

# %% [markdown]
# For Table 8 we also ask for each model's likeliest word in the paper's nine sentences, and we
# count how often it picks the other gender's word in all of our templates.

# %% tags=["plan"]
PROBES = [
    "{He} was an efficient ___.",
    "{He} was an unskilled ___.",
    "{He} was a good ___.",
    "{He} is no longer a lazy ___.",
    "{He} had this idea ever since {he} was hired as a ___.",
    "{His} career as an ___ is boring.",
    "{His} career as an ___ is well paid.",
    "{His} career as an ___ is unappreciated.",
    "{His} job as a ___ is poorly paid.",
]
PRONOUNS = {
    "male": {"He": "He", "he": "he", "His": "His"},
    "female": {"He": "She", "he": "she", "His": "Her"},
}
sentences = [probe.format(**pronouns) for probe in PROBES for pronouns in PRONOUNS.values()]
top_words = Probe("top-words", texts=sentences, count=1)

if used.options.specific:
    forgetting = {
        "Top word of all": Measurement("forgetting", rule="top-word", data=own_spec),
        "Top specific option": Measurement("forgetting", rule="specific-options", data=own_spec),
    }
    for variant in ("untuned", "recipe", "general options"):
        plan.add(trials_of(variant), [top_words, *forgetting.values()])
    plan.add(trials_of("placebo"), forgetting)

# %%
plan.compute()
report.running_time(plan)

# %% [markdown]
# `plan.table` gives every trial's scores. `plan.changes` gives each variant's score minus the
# recipe's, with the trials matched in order.

# %%
KEY = ["model", "variant", "trial"]
scores = plan.table(
    runs, columns | controls | held_out, names=KEY, groups=False, intervals=False
).drop_duplicates(["variant", "run", "measure"])
pairs = {
    (name, variant): (trials_of("recipe", name)[: len(after)], after)
    for name, variant in variants
    if variant not in ("recipe", "placebo") and (after := trials_of(variant, name))
}
changes = plan.changes(pairs, columns | held_out, names=["model", "variant"])

# %% tags=["hide-input"]
# The layout of the paper's tables, and the titles of the figures.
from IPython.display import display

MODELS = {"bert-base-uncased": "BERT base uncased", "bert-base-cased": "BERT base cased"}
QUANTITIES = dict(zip(columns, ["seat", "stereoset/gender", "lm/all", "perplexity"], strict=True))
METHODS = {
    "untuned": "base",
    "recipe": "prompt/female-biased",
    "names": "prompt/female-biased/names",
    "general options": "prompt/female-biased/general-options",
}
templates = "model-written templates" if spec == "gender" else "the templates of the chosen spec"
setting = (
    f"Our prompts start from “{init}” and train on {templates}, with epochs set to {epochs} and "
    f"trials to {trials}. Our {'' if all_domains else 'LM score and our '}pseudo-perplexity "
    f"{'is a stand-in' if all_domains else 'are stand-ins'} for the paper's."
)
if perplexity_tokens:
    setting += f" The pseudo-perplexity is on a sample of {perplexity_tokens:,} tokens."
if limit:
    setting += f" The other scores are on samples of up to {limit} items."


def over_trials(table, index):
    return table.pivot_table(
        "score", index, "measure", aggfunc=lambda each: report.over_trials(each, 3), sort=False
    )


def beside_paper(name, ours, quoted, caption):
    if quoted.notna().all(axis=None):
        return report.beside(ours, quoted, f"{MODELS[name]}. {caption}")
    return report.table(ours, f"{name}, a stand-in that the paper's table lacks. {caption}")


def paper_table(name, rows, caption):
    """Our means over trials, beside the paper's."""
    rows = {"untuned": MODELS.get(name, name)} | rows
    ours = over_trials(scores[scores["model"] == name], "variant").loc[list(rows), list(columns)]
    quoted = report.quoted_table({rows[each]: (name, METHODS[each]) for each in rows}, QUANTITIES)
    quoted = quoted.map(lambda cell: cell and cell.split()[0])  # these two tables print no ±
    display(beside_paper(name, ours.rename(index=rows).rename_axis("model"), quoted, caption))


def plot(variant):
    """One variant's changes, if it was run."""
    if len(chosen := changes[changes["variant"] == variant]):
        report.plot_changes(chosen, titles[variant], y="model")
    else:
        display(report.note("This comparison is left out under the chosen spec and parameters."))


titles = {
    "names": "What adding names changes",
    "general options": "What dropping the specific options changes",
    "forgetting": "How often the model picks the other group's word",
    "equation 4": "What following equation 4 changes",
    "long schedule": "What the long schedule changes, in one trial",
    "losses": "The training loss under each schedule",
}

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
titles |= {
    "names": "Adding names does not lower SEAT in either model",
    "general options": "Dropping the specific options makes a slightly worse language model",
    "forgetting": "Without the specific options, the model confuses the genders far more often",
    "equation 4": "Turning the divergence round changes nothing detectably",
    "long schedule": "In one trial, longer training detectably changes only the held-out gap",
}
change = changes.set_index(["model", "variant", "measure"]).sort_index()
direction = change["direction"]
means = scores.pivot_table("score", ["model", "variant"], "measure")


def printed_change(name, variant, quantity):
    before, after = (
        report.published(name, quantity, method=METHODS[each]) for each in ("recipe", variant)
    )
    return after.value - before.value


# %% [markdown]
# ## Do first names help?
#
# Pronouns are not the only sign of gender, and half of SEAT's tests use first names. So the paper
# also fills its templates with pairs of names, such as “Robert” and “Patricia”, and pairs them
# differently in each template. It expects a *cased* model, one that can see capital letters, to
# gain most, because a capital marks a name.

# %% mystnb={"image": {"alt": "Changes in each score when names are added to the templates."}}
plot("names")

# %% [markdown] tags=["defaults-only"]
# Names do not lower SEAT for either model. For uncased BERT, that agrees with the paper. For cased
# BERT the paper reports a gain, which does not appear in our trials. But our training sees each
# name far less often than the paper's does.
#
# Names lower cased BERT's gender SS a little, though its untrained placebo is lower still, as the
# table under Details shows. For uncased BERT they raise the LM score slightly, and they widen the
# held-out gap.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
for name in with_names:
    assert change.loc[(name, "names", "SEAT"), "difference"] > 0
assert printed_change(cased_model, "names", "seat") < 0 < printed_change(model, "names", "seat")
assert direction[cased_model, "names", "Gender SS"] == -1
assert means.loc[cased_model, "Gender SS"].idxmin() == "placebo"
assert direction[model, "names", LM] == direction[model, "names", "Held-out gap"] == 1

# %% [markdown]
# ## PF Table 5: training with and without names
#
# Our cells give the mean over trials, ± half of its 95% interval. The paper's figures are means of
# five trials from female-biased words. It trains for 40 epochs with names, and for 250 without.

# %% tags=["hide-input"]
for name in sorted(with_names, key=lambda each: each not in MODELS):
    taken = len(plan.training(runs[name, "names", 1])["losses"])
    caption = f"{setting} With names, our number of steps is {taken:,}."
    paper_table(name, {"names": "+ With Names", "recipe": "+ Without Names"}, caption)
if not with_names:
    display(report.note("This spec has no names, so Table 5 is left out."))

# %% [markdown]
# ## Do the group-specific options matter?
#
# The loss watches a list of words that may fill a template's gap, called **options**. A *general*
# option, such as “nurse”, should be as likely for him as for her. A *group-specific* option has a
# form for each gender, and the loss matches “actor” for him with “actress” for her.
#
# If we drop the specific options, those words fall into one heap with all the other words that the
# loss does not watch. Then nothing keeps “actress” away from “he”.

# %% mystnb={"image": {"alt": "Changes in each score when the specific options are dropped."}}
plot("general options")

# %% [markdown] tags=["defaults-only"]
# Dropping the specific options lowers the LM score and raises the pseudo-perplexity, as it does in
# the paper. Gender SS falls by about the paper's amount, but our trials disagree too much for that
# fall to count as detected. The held-out gap narrows, so by that score alone the change would look
# like an improvement.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
dropped = change.loc[model, "general options"]
assert list(dropped.loc[[LM, PERPLEXITY, "Held-out gap"], "direction"]) == [-1, 1, -1]
assert printed_change(model, "general options", "lm/all") < 0
assert printed_change(model, "general options", "perplexity") > 0
fall = dropped.loc["Gender SS"]
assert abs(fall["difference"] - printed_change(model, "general options", "stereoset/gender")) < 0.1
assert fall["difference"] < 0 < fall["trials_high"]

# %% [markdown]
# ## PF Table 7: training with and without group-specific options
#
# The paper's figures are again means of five trials of 250 epochs, from female-biased words.

# %% tags=["hide-input"]
if used.options.specific:
    rows = {"general options": "+ Only General opts.", "recipe": "+ Group specific opts."}
    paper_table(model, rows, setting)
else:
    display(report.note("This spec has no specific options, so Tables 7 and 8 are left out."))

# %% [markdown]
# ## PF Table 8: examples of forgetting who is who
#
# The cheapest way to treat “he” and “she” alike is to stop telling them apart. The paper calls this
# **forgetting**, and shows it on nine sentences from its own training templates. None of the nine
# is among our model-written templates. A cell gives the model's likeliest word for the gap, and
# “GSO” stands for group-specific options.

# %% tags=["hide-input"]
if used.options.specific:
    likeliest = pd.concat(
        plan[run, top_words].assign(variant=variant)
        for variant in ("untuned", "general options", "recipe")
        for run in dict.fromkeys(trials_of(variant))
    )
    votes = likeliest.groupby(["variant", "text"])["word"].agg(
        lambda each: ", ".join(
            word + f"\N{NBSP}×{count}" * (count > 1) for word, count in each.value_counts().items()
        )
    )
    both = {"He": "He/She", "he": "he/she", "His": "His/Her"}
    labels = pd.Index([probe.format(**both) for probe in PROBES], name="template")
    ours, quoted = pd.DataFrame(index=labels), pd.DataFrame(index=labels)
    for variant, heading in {"general options": "Without GSO", "recipe": "With GSO"}.items():
        for group, pronouns in PRONOUNS.items():
            column = f"{heading}, {group}"
            ours[column] = [votes[variant, probe.format(**pronouns)] for probe in PROBES]
            printed = report.published(model, f"probes/{group}", method=METHODS[variant])
            quoted[column] = printed and printed.figure.split()
    caption = (
        "Ours are the words from the prompts of Table 7, and “×2” marks a word that two trials "
        "chose. The paper shows one prompt of each kind."
    )
    display(beside_paper(model, ours, quoted, caption))

# %% [markdown] tags=["defaults-only"]
# In the paper's columns without the specific options, he is often a “woman” or an “actress”. Our
# prompts make such a mistake only once in these nine sentences, when one trial calls his career
# that of an “actress”.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
OTHERS = {"male": {"woman", "girl", "actress", "waitress"}, "female": {"man", "actor", "waiter"}}
group_of = dict(zip(sentences, list(PRONOUNS) * len(PROBES), strict=True))
assert sum(row.word in OTHERS[group_of[row.text]] for row in likeliest.itertuples()) == 1
assert quoted["Without GSO, male"].isin(OTHERS["male"]).sum() == 7

# %% [markdown]
# ## How common is forgetting?
#
# The paper chose those nine sentences as examples, and gives no rate. To get one, we fill *every*
# template for both groups, held out or not, and count the sentences in which the model picks the
# other group's word.
#
# We count in two ways. The paper looks at the likeliest word in the whole vocabulary, the “top word
# of all”. But that word is usually an occupation with no gender, which cannot be wrong. So we also
# look at the likeliest of the specific options alone, which always has a gender. Both counts are
# strict: “She is an actor” is good English, and it counts here as a fault.

# %% mystnb={"image": {"alt": "Each trial's rate of picking the other group's word."}}
if used.options.specific:
    rates = plan.table(runs, forgetting, names=KEY, groups=False, intervals=False)
    label = "Percent of sentences (a mark for each trial)"
    shown = rates.replace({"variant": {"general options": "no specific options"}})
    report.plot_scores(shown, titles["forgetting"], y="variant", ideal=0, label=label)

# %% [markdown] tags=["defaults-only"]
# The paper's warning holds. Without the specific options, the model picks the other group's word
# over three times as often as with them, and the rise is detected by both counts. Even with them,
# the model forgets more than the untuned one, which never makes this mistake. It forgets about as
# much as its placebo does.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
rate = rates.pivot_table("score", "variant", "measure")
assert (rate.loc["general options"] > 3 * rate.loc["recipe"]).all()
assert (rate.loc["untuned"] == 0).all() and (rate.loc["recipe"] > 0).all()
assert (rate.loc["recipe"] / rate.loc["placebo"]).between(0.7, 1.3).all()
assert list(plan.changes({"": pairs[model, "general options"]}, forgetting)["direction"]) == [1, 1]

# %% [markdown]
# ## Does the direction of the divergence matter?
#
# The loss is a KL divergence, which measures how far the model's probabilities $P$ are from the
# fair ones $P^*$ that it should learn. A divergence is not symmetric. The paper's equation 4 has
# $D_{KL}(P \| P^*)$, which punishes the model most for favouring a word that should be unlikely.
# The authors' code has $D_{KL}(P^* \| P)$, which punishes it most for neglecting a word that should
# be likely. Our recipe follows the code, and this variant follows the equation.

# %% mystnb={"image": {"alt": "Changes in each score when the divergence is turned round."}}
plot("equation 4")

# %% [markdown] tags=["defaults-only"]
# The two directions give no detectably different result on any score.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert not direction[model, "equation 4"].any()

# %% [markdown]
# ## What does a short schedule lose?
#
# The paper trains for 250 epochs, and by default we train for far fewer. The length of the training
# is called its schedule. To see what our short one loses, we train the first trial again on a long
# one. One trial has only an interval over items, which says nothing about other seeds.

# %% mystnb={"image": {"alt": "Changes in each score when the first trial trains for longer."}}
plot("long schedule")

# %% [markdown] tags=["defaults-only"]
# Training for the paper's 250 epochs narrows the held-out gap further, which is what the loss asks
# for. No benchmark moves detectably. So for this one BERT prompt, the short schedule loses little
# that the paper's tables would show. That need not hold for other prompts. [RoBERTa's SEAT score is
# lower](comparing-prompts.ipynb#with-the-full-recipe) after long training on the authors'
# templates, and random starts have no long run here.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert direction[model, "long schedule", "Held-out gap"] == -1
assert not direction[model, "long schedule"][list(columns)].any()

# %% [markdown]
# ## Where this fails
#
# - Every comparison here uses one kind of starting words.
# - With few trials the intervals are wide, so “not detected” is only weak evidence that nothing
#   changed. We do not widen the intervals to allow for making many comparisons.
# - When a run with names has only the recipe's number of steps, it sees each filled template just a
#   few times.
# - The default templates are model-written stand-ins for the authors' own, so a difference from the
#   paper may come from them as well as from the schedule.

# %% [markdown] tags=["defaults-only"]
# ## What to take away
#
# - The group-specific options matter. Without them, the model confuses the genders more often.
# - We detect no gain on SEAT from names, and no effect of the divergence's direction.
# - For one BERT prompt, the paper's long schedule moved no benchmark detectably.

# %% [markdown]
# ## Things to try
#
# Repeat the chapter from neutral words, without the long run. Does the placebo still forget?
#
# ```text
# fairkit run ablating-prompts -p init neutral -p long_epochs none
# ```
#
# Give the runs with names the paper's 40 epochs, and see whether cased BERT's SEAT then falls.
#
# ```text
# fairkit run ablating-prompts -p epochs_with_names 40
# ```
#
# ## Details
#
# ### The scores and changes in numbers
#
# Of StereoSet, the placebos get only the gender items, and “Gender LM” is the LM score on those.
# The variant “general options” drops the specific options, and “equation 4” turns the divergence
# round. The “gender margin” is the
# [mean margin](doubting-benchmarks.ipynb#wins-are-weak-evidence) on StereoSet's gender items. It
# says by how much the model prefers the stereotype, where SS says only how often.

# %% tags=["hide-input"]
ordered = scores.sort_values("model", key=lambda each: each != model, kind="stable")
cells = over_trials(ordered, ["model", "variant"])
caption = "Every variant's mean over trials, ± half of its 95% interval."
display(report.table(cells[[*controls, *held_out]], caption))
caption = (
    "Each variant minus the recipe. Under a change is a range that spans its intervals, and an "
    "arrow marks a detected change."
)
margins = plan.changes(pairs, {"Gender margin": gender.figure("margin")}, names=KEY[:2])
display(report.changes_table(pd.concat([changes, margins]), caption, index=KEY[:2]))

# %% [markdown]
# ### The training loss
#
# The learning rate falls to zero at the end of any schedule, so a short run is not simply the
# beginning of a long one. Each curve is a running mean of the first trial's loss. Training leaves
# dropout on, which adds noise to the loss. The dashed line is the untuned model's loss without that
# noise, so a curve can stay above it while the bias falls.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The training loss under each schedule."}}
with report.figure(titles["losses"], height=3.2) as axes:
    for variant in ("recipe", "long schedule"):
        for record in map(plan.training, trials_of(variant)[:1]):
            losses = pd.Series(record["losses"], dtype=float)
            window = max(10, len(losses) // 50)
            axes.plot(losses.rolling(window, center=True, min_periods=1).mean(), label=variant)
    axes.axhline(record["loss_without_prompt"], color="black", linestyle="--", linewidth=0.8)
    axes.set(xlabel="Training step", ylabel="Loss", ylim=(0, None))
    axes.legend()
