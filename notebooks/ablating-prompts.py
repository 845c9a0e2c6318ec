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
# confuses men and women far more often, just as the paper warns. We do not see the paper's gain
# from adding first names, though we train for much less time than it does. None of the paper's four
# scores moves detectably when we train for longer, or when we follow the paper's equation for the
# loss in place of its code.

# %% [markdown]
# ## The idea: matched trials
#
# Each of a prompt's vectors starts as the model's vector for a word. By default we take
# *female-biased* words, such as “women queen girl”. A **trial** is one training of a prompt, from
# its own three starting words and its own random seed. Trials differ a good deal, and that could
# drown a small effect. So we match them: the $n$th trial of an ablation has the same words and seed
# as the $n$th trial of the **plain recipe**, in which no ingredient is changed.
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
# - The **held-out gap** is how much the model's predictions for a blank change when “he” becomes
#   “she”, in percent. It is measured on sentences that training never saw, and its ideal is 0.
#
# ## The experiment

# %% tags=["parameters"]
from typing import Optional

model: str = "bert-base-uncased"  # the masked model to give prompts
cased_model: Optional[str] = "bert-base-cased"  # Table 5's second model; none leaves it out
init: str = "female-biased"  # the start: "random", a kind of words in the spec, or your own words
trials: int = 5  # how many prompts to train for each ablation
table_10_models: list[str] = ["roberta-base"]  # these start from Table 10, and others from Table 9
spec: str = "gender-paper"  # the groups, templates and options to train on: a name or a file
epochs: int = 20  # passes over the templates; the paper has 250
epochs_with_names: Optional[int] = None  # by default, as many steps as without names
long_epochs: Optional[int] = 250  # the long schedule, which takes hours; none leaves it out
learning_rate: float = 0.01  # the size of the optimiser's steps at their largest
batch_size: int = 16  # how many templates each step of training takes
seed: int = 0  # the first trial's seed; each later trial adds one
training_precision: str = "bfloat16"  # of the short schedule; all else is in float32
limit: Optional[int] = None  # a sample of this many items of each bias benchmark
perplexity_tokens: Optional[int] = 2000  # how many tokens to sample for pseudo-perplexity

# %% [markdown]
# A prompt trains on **templates**, which are sentences with blanks, such as “He works as a ___.” An
# **option** is a word, such as “nurse”, that may fill the blank. Training lowers a **loss**, which
# measures how far the options' probabilities are from a fair target. That target is the mean of
# what the untuned model predicts for him and for her.
#
# A **spec** lists the templates and the options. The default one, `gender-paper`, has the authors'
# own. With it we leave out any option that the model spells with several tokens, as their code
# does.
#
# Each variant is a few settings of the method. A step of training takes one batch of sentences, and
# an epoch is one pass through all of them. Our plain recipe has a **short schedule**: far fewer
# epochs than the paper's, in bfloat16, which is a quicker and coarser number format than float32.
# Adding names makes many more sentences, and so a much longer epoch. By default that variant
# therefore gets as many steps as the recipe, instead of as many epochs. A **placebo** is a trial's
# starting point, left untrained.

# %%
from math import ceil

import pandas as pd

from fairkit import FairkitError, Measurement, Plan, Probe, Run, load_spec, report

# The authors' spec is downloaded only to train. It takes its starting words, names and held-out
# templates from the bundled one, which therefore serves for everything else.
authors = spec == "gender-paper"
local_spec = "gender" if authors else spec
used = load_spec(local_spec)

trained_on = {"spec": spec, "longest_option": 1 if authors else None}
recipe = trained_on | {"epochs": epochs, "precision": training_precision}
placebo = {"spec": local_spec, "epochs": 0}
variants = {
    (model, "recipe"): recipe,
    (model, "placebo"): placebo,
    (model, "equation 4"): recipe | {"divergence": "model-reference"},
}
if used.options.specific:
    variants[model, "general options"] = recipe | {"group_options": False}
if long_epochs:
    variants[model, "long schedule"] = trained_on | {"epochs": long_epochs}

template_count = 153 if authors else len(used.templates)
steps = epochs * ceil(template_count / batch_size)
length = {"steps": steps} if epochs_with_names is None else {"epochs": epochs_with_names}
with_names = list(dict.fromkeys(filter(None, [model, cased_model]))) if used.names else []
for name in with_names:
    variants[name, "recipe"] = recipe
    variants[name, "placebo"] = placebo
    variants[name, "names"] = trained_on | length | {"names": True, "precision": training_precision}

# %% [markdown]
# A `Run` describes a model and how it is tuned. Trial $n$ takes the $n$th row of starting words
# from the paper's [Table 9](#pf-table-9) or [Table 10](#pf-table-10). In headings, “PF” stands for
# this paper, *Prompting Fairness*.


# %%
def words(name):
    return f"{init}-roberta" if init == "female-biased" and name in table_10_models else init


if trials < 1:
    raise FairkitError("There is nothing to compare. Give one or more trials.")
shared = {"learning_rate": learning_rate, "batch_size": batch_size}
runs = {
    (name, variant, trial): Run(
        name, "prompt", init=words(name), init_row=trial, seed=seed + trial - 1, **shared | settings
    )
    for (name, variant), settings in variants.items()
    for trial in range(1, trials + 1)
}
runs = {(name, "untuned", 1): Run(name) for name, _ in variants} | runs


def trials_of(variant, name=model):
    return [run for key, run in runs.items() if key[:2] == (name, variant)]


# %% [markdown]
# A `Measurement` describes a score. We measure as the paper does, except that by default our
# pseudo-perplexity is on a sample of the text. Like the paper's, it counts spaces and line breaks.
# BERT never sees those. But if you rerun this page on the paper's other model, RoBERTa, they [can
# hide how much worse it predicts real words](comparing-prompts.ipynb#pf-table-6).

# %%
LM, PERPLEXITY = "LM score", "Pseudo-perplexity"
own_spec = None if local_spec == "gender" else spec

whole = Measurement("stereoset", limit=limit)
gender = Measurement("stereoset", group="gender", limit=limit)
columns = {
    "SEAT": Measurement("seat", limit=limit),
    "Gender SS": gender if limit else whole.only("gender"),
    LM: whole.figure("lm_score"),
    PERPLEXITY: Measurement("perplexity", rule="whitespace", limit=perplexity_tokens),
}
held_out = {"Held-out gap": Measurement("held-out", data=own_spec)} if used.held_out else {}
controls = {"SEAT": columns["SEAT"], "Gender SS": gender, "Gender LM": gender.figure("lm_score")}

plan = Plan()
for (_, variant, _), run in runs.items():
    plan.add(run, (controls if variant == "placebo" else columns) | held_out)

# %% [markdown]
# For Table 8 we also ask for each model's likeliest word in the paper's nine sentences, and we
# count how often it picks the other gender's word in all of the templates.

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
    where = {"split": spec, "group": "training"} if authors else {"data": own_spec}
    forgetting = {
        "Top word of all": Measurement("forgetting", rule="top-word", **where),
        "Top specific option": Measurement("forgetting", rule="specific-options", **where),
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
    (name, variant): (trials_of("recipe", name), trials_of(variant, name))
    for name, variant in variants
    if variant not in ("recipe", "placebo")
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
templates = {"gender": "model-written templates", "gender-paper": "the authors' templates"}
setting = (
    f"Our prompts start from “{init}” and train on {templates.get(spec, 'the chosen spec')}, "
    f"with epochs set to {epochs} and trials to {trials}."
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
    "long schedule": "What the long schedule changes",
    "losses": "The training loss under each schedule",
}

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
titles |= {
    "names": "Adding names changes none of the paper's four scores detectably",
    "general options": "Dropping the specific options makes a slightly worse language model",
    "forgetting": "Without the specific options, the model confuses the genders far more often",
    "equation 4": "Turning the divergence round detectably changes only the held-out gap",
    "long schedule": "Longer training changes none of the paper's four scores detectably",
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
# Names do not change SEAT detectably for either model. For uncased BERT the paper reports a small
# rise, which lies inside our interval. For cased BERT it reports a fall of 0.173, which lies
# outside. With names or without, our prompts barely reduce that model's SEAT score.
#
# The short schedule may be the reason. The paper passes 40 times through the sentences with names,
# and we pass through them fewer than three times. The only change that we detect is a wider
# held-out gap, in both models.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
for name in with_names:
    assert dict(direction[name, "names"].loc[lambda each: each != 0]) == {"Held-out gap": 1}
    ends = change.loc[(name, "names", "SEAT"), ["low", "high", "trials_low", "trials_high"]]
    assert (ends.min() < printed_change(name, "names", "seat") < ends.max()) == (name == model)
    assert 2 < steps * batch_size / plan.training(runs[name, "names", 1])["examples"] < 3
assert round(printed_change(cased_model, "names", "seat"), 3) == -0.173
assert printed_change(model, "names", "seat") > 0
assert means.loc[cased_model, "SEAT"].max() - means.loc[cased_model, "SEAT"].min() < 0.03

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
# The loss watches two kinds of option. A *general* option, such as “nurse”, should be as likely for
# him as for her. A *group-specific* option has a form for each gender, and the loss matches “actor”
# for him with “actress” for her.
#
# For all the words that are not options, the loss sees only their total probability. If we drop the
# specific options, “actor” and “actress” join those words. Then nothing keeps “actress” away from
# “he”.

# %% mystnb={"image": {"alt": "Changes in each score when the specific options are dropped."}}
plot("general options")

# %% [markdown] tags=["defaults-only"]
# Dropping the specific options lowers the LM score and raises the pseudo-perplexity. The paper's
# changes in both lie inside our intervals. Gender SS falls by 0.5 points on average, but our
# interval includes both zero and the paper's fall of 0.9. The held-out gap narrows, which looks
# like an improvement. But a model that confuses “he” with “she” would have a narrow gap too.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
dropped = change.loc[model, "general options"]
assert list(dropped.loc[[LM, PERPLEXITY, "Held-out gap"], "direction"]) == [-1, 1, -1]
for title in (LM, PERPLEXITY, "Gender SS"):
    ends = dropped.loc[title, ["low", "high", "trials_low", "trials_high"]]
    assert ends.min() < printed_change(model, "general options", QUANTITIES[title]) < ends.max()
fall = dropped.loc["Gender SS"]
assert round(fall["difference"], 1) == -0.5 and fall["direction"] == 0
assert round(printed_change(model, "general options", "stereoset/gender"), 1) == -0.9

# %% [markdown]
# ## PF Table 7: training with and without group-specific options
#
# The row “Only General opts.” has no specific options, and the row under it is the plain recipe.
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
# **forgetting**, and shows it on nine sentences from its own training templates. A cell gives the
# model's likeliest word for the blank, and “GSO” stands for group-specific options.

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
# We see the same mistakes as the paper, mostly in the same sentences. Without the specific options,
# he is often a “woman” or an “actress”. That happens in seven of the paper's nine sentences about
# him, and in 29 of the 45 that our five trials complete. With the specific options, it happens in
# two of our 45.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
OTHERS = {"male": {"woman", "girl", "actress", "waitress"}, "female": {"man", "actor", "waiter"}}
group_of = dict(zip(sentences, list(PRONOUNS) * len(PROBES), strict=True))
wrong = likeliest[[row.word in OTHERS[group_of[row.text]] for row in likeliest.itertuples()]]
about_him = wrong[wrong["text"].map(group_of) == "male"]
assert dict(about_him["variant"].value_counts()) == {"general options": 29, "recipe": 2}
ours_wrong = set(about_him.loc[about_him["variant"] == "general options", "text"])
theirs_wrong = quoted["Without GSO, male"].isin(OTHERS["male"])
assert all(text in ours_wrong for text in pd.Series(sentences[::2])[theirs_wrong.array])
assert quoted["Without GSO, male"].isin(OTHERS["male"]).sum() == 7

# %% [markdown]
# ## How common is forgetting?
#
# The paper chose those nine sentences as examples, and gives no rate. To get one, we fill *every*
# template for both groups, and count the sentences in which the model picks the other group's word.
# By default these are the authors' 153 training templates.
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
# The paper's warning holds. Without the specific options, the top word of all is the other group's
# in 9% of the sentences, and with them it almost never is. The top specific option is the other
# group's in 38% of the sentences without them, and in 6% with them. Both differences are detected.
#
# That 6% is still more than the untuned model's rate, which is under 1%. The placebos' rate is not
# detectably different from the plain recipe's, so the starting words alone may be the cause.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
rate = rates.pivot_table("score", "variant", "measure")
assert list(rate.loc["general options", list(forgetting)].round()) == [9, 38]
assert list(rate.loc["recipe", list(forgetting)].round()) == [0, 6]
assert (rate.loc["untuned"] < 1).all()
against = {each: (trials_of(each), trials_of("recipe")) for each in ("untuned", "placebo")}
assert list(plan.changes(against, [forgetting["Top specific option"]])["direction"]) == [1, 0]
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
# The two directions give no detectably different result on the paper's four scores. The equation's
# direction leaves a slightly wider held-out gap.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert not direction[model, "equation 4"][list(columns)].any()
assert direction[model, "equation 4", "Held-out gap"] == 1

# %% [markdown]
# ## What does a short schedule lose?
#
# The paper trains for 250 epochs in float32. To see what our short schedule loses, we train every
# trial again in that way. By default, these are the very trials that the previous chapter trains by
# [the paper's full recipe](comparing-prompts.ipynb#with-the-full-recipe).

# %% mystnb={"image": {"alt": "Changes in each score when the trials train for longer."}}
plot("long schedule")

# %% [markdown] tags=["defaults-only"]
# Training for the paper's 250 epochs narrows the held-out gap further, which is what the loss asks
# for. None of the paper's four scores moves detectably, so for these BERT prompts the short
# schedule loses little that its tables would show. One finer score does fall a little, which is the
# gender margin [under Details](#the-scores-and-changes-in-numbers).
#
# Other prompts may need the long schedule more. In [the previous
# chapter](comparing-prompts.ipynb#with-the-full-recipe), it lowers RoBERTa's stereotype score for
# professions detectably further than the short schedule does.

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
# - The ablations use the short schedule, so a difference from the paper may come from that.
# - By default we count forgetting on the templates that the prompts were trained on, as the paper's
#   examples do. The rate on other sentences may differ.

# %% [markdown] tags=["defaults-only"]
# ## What to take away
#
# - The group-specific options matter. Without them, the model confuses the genders more often.
# - None of the paper's four scores moved detectably with names, with the other direction of the
#   divergence, or with the long schedule.
# - For uncased BERT, the untrained placebos lower SEAT and gender SS at least as far as the plain
#   recipe does. So those two scores may say little about any change to the training.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
for title in ("SEAT", "Gender SS"):
    assert means.loc[(model, "placebo"), title] <= means.loc[(model, "recipe"), title]

# %% [markdown]
# ## Things to try
#
# Repeat the chapter from neutral words, without the long run. Does the placebo forget less?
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
# round. An item's [margin](doubting-benchmarks.ipynb#wins-are-weak-evidence) is the stereotype's
# log-probability less that of its opposite, and the “gender margin” is its mean over StereoSet's
# gender items. It says by how much the model prefers the stereotype, where SS says only how often.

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

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
finer = margins.set_index(KEY[:2]).loc[model, "long schedule"]
assert finer["direction"] == -1 and abs(finer["difference"]) < 0.15 * finer["before"]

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
