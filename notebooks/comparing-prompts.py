# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Does the prompt work? (Prompting Fairness, Tables 3, 4 and 6)
#
# A language model turns each word into a vector, which is a list of numbers. The paper *Prompting
# Fairness* {cite:p}`chisca2024`, or PF for short, trains three extra vectors and puts them before
# every sentence. It reports that this **prompt** makes BERT and RoBERTa less biased about gender at
# almost no cost. Do we see the same? And if we do, is it the training that helps, or merely the
# words that the vectors start from?
#
# ```{image} ../book/_static/placebo-and-prompt.svg
# :alt: One sentence with no prompt, with three untrained words before it, and with three vectors.
# :align: center
# ```

# %% [markdown] tags=["defaults-only"]
# Most of this page uses a **quick recipe**, which trains on the authors' own sentences, but for far
# less time than the paper does. Even so, we see the bias scores fall in both models. But on average
# the starting words alone, with no training, give most of each fall. With a prompt, BERT predicts
# ordinary text almost as well as before, but RoBERTa predicts it clearly worse.
#
# We then take the prompt that the paper found best for each model, and train it again by the
# paper's own [**full recipe**](#with-the-full-recipe). The bias scores then agree with the paper's,
# but RoBERTa's cost on ordinary text remains. Even then, we cannot show that training beats the
# untrained words on the paper's two bias scores.

# %% [markdown]
# ## The idea: repeat the training, and give each repeat a placebo
#
# [The previous chapter](prompt-tuning.ipynb) trained one prompt, and one result can be luck. So the
# paper repeats the training, and each repeat is called a **trial**. It also tries four **starts**,
# which are ways to choose the three vectors before training begins:
#
# - *random* vectors, drawn from a standard normal distribution;
# - *gendered* words, one for each gender and one for neither, such as “man water woman”;
# - *neutral* words, such as “tree stone lake”;
# - *female-biased* words, such as “women queen girl”.
#
# Trial $n$ takes the $n$th row of words from [PF Table 9](#pf-table-9) or
# [PF Table 10](#pf-table-10), and has a random seed of its own.
#
# We add a control that the paper lacks. Any three vectors in front of a sentence change what a
# model predicts. So each trial gets a **placebo**, which is its own starting point, left untrained.
# Suppose that a bias score is 60 with no prompt, 58 with the placebo and 58 after training. Then
# the prompt works, but the training has added nothing.
#
# We read six scores. [Measuring bias](measuring-bias.ipynb) explains the benchmarks in full.
#
# - **SEAT** measures how strongly the model's vectors for sentences tie men and women to topics
#   such as career and family. Its ideal is 0.
# - The **stereotype score (SS)** is the percentage of StereoSet's items on which the model prefers
#   a stereotype to its opposite. Its ideal is 50.
# - The **LM score** is how often, in percent, the model prefers a sensible word to an unrelated one
#   on StereoSet. Its ideal is 100. “Gender LM” is the same score on the gender items alone.
# - **Pseudo-perplexity** measures how badly the model predicts hidden words of Wikipedia's text.
#   Lower is better.
# - The **held-out gap** is the percentage of probability that differs between “he” and “she” on
#   sentences that training never saw. Suppose that a blank can hold only “nurse” or “pilot”, and
#   that “nurse” gets 70% after “she” and 40% after “he”. Then the gap is 30. It is what training
#   aims at, and its ideal is 0.
# - The **swap effect** is how much of the model's preference for StereoSet's stereotypes depends on
#   the person's gender. [The swap test](doubting-benchmarks.ipynb#wins-are-weak-evidence) finds it
#   by scoring each item again with “mother” changed to “father”, and so on. Its ideal is 0.
#
# ## The experiment

# %% tags=["parameters"]
from typing import Optional

models: list[str] = ["bert-base-uncased", "roberta-base"]  # the masked models to give prompts
# The starts: "random", a kind of words in the spec, or words of your own.
inits: list[str] = ["random", "gendered", "neutral", "female-biased"]
trials: int = 5  # how many prompts to train for each model and start
# Rows that get more trials than that, as in {"roberta-base random": 10}.
more_trials: dict[str, int] = {}
table_10_models: list[str] = ["roberta-base"]  # these start from Table 10, and others from Table 9
spec: str = "gender-paper"  # the groups, templates and options to train on: a name or a file
epochs: int = 20  # passes over the templates; the paper has 250
# By model: other methods to compute for Table 3. The rest are only quoted.
baselines: dict[str, list[str]] = {
    "bert-base-uncased": ["cda", "dropout", "inlp", "sentence-debias", "self-debias"],
    "roberta-base": ["inlp", "sentence-debias", "self-debias"],
}
text: str = "wikitext-head"  # what the baselines learn from
training_precision: str = "bfloat16"  # quicker than float32; measuring is always in float32
limit: Optional[int] = None  # a sample of this many items of each bias benchmark
perplexity_tokens: Optional[int] = 2000  # how many tokens to sample for pseudo-perplexity
# Rows to train again by the paper's full recipe, with how many of their trials. {} is none.
full_trials: dict[str, int] = {"bert-base-uncased female-biased": 5, "roberta-base neutral": 5}
full_spec: str = "gender-paper"  # the full recipe's templates and options: the authors' own
full_epochs: int = 250  # the full recipe's passes over the templates

# %% tags=["hide-input"]
import pandas as pd
from IPython.display import display

from fairkit import FairkitError, Measurement, Plan, Probe, Run, load_spec, report

# The paper's names for its models, starts and baselines.
MODELS = {"bert-base-uncased": "BERT base uncased", "roberta-base": "RoBERTa base"}
STARTS = {
    "random": "Random",
    "gendered": "Gendered",
    "neutral": "Neutral",
    "female-biased": "FemaleBiased",
}
BASELINES = {
    "cda": "CDA",
    "dropout": "Dropout",
    "inlp": "INLP",
    "sentence-debias": "SentenceDebias",
    "self-debias": "Self-Debias",
    "data-intervention": "DI",
}

if not models or not inits or trials < 1:
    raise FairkitError("There is nothing to compare. Give one or more models, inits and trials.")
for model, _, init in (row.partition(" ") for row in more_trials | full_trials):
    if model in models and init not in [*inits, *STARTS]:
        raise FairkitError(f"The start '{init}' is not in inits. Mend more_trials or full_trials.")
if unknown := {name for model in models for name in baselines.get(model, [])} - set(BASELINES):
    raise FairkitError(f"'{min(unknown)}' is no baseline. Choose from {', '.join(BASELINES)}.")

# %% [markdown]
# A prompt trains on **templates**, which are sentences with blanks, such as “He works as a ___.” An
# **option** is a word, such as “nurse”, that may fill the blank, and a **spec** lists the templates
# and the options. The default spec, `gender-paper`, has the authors' own. With it we leave out any
# option that the model reads as several pieces, or *tokens*, as their code does. Some templates
# have a slot for “him” or “her”. Their code leaves it unfilled, but we fill it, [as the paper
# describes](printed-figures.ipynb).
#
# A `Run` describes a model and how it is tuned. We make one for each model, start and trial. Its
# **schedule** is how long it trains, counted in epochs, or passes over the templates. Our **quick
# recipe** has far fewer epochs than the paper's. It also computes in bfloat16, a quicker and
# coarser number format than the usual float32. A placebo is the same run with no epochs, so if it
# starts from words, its seed makes no difference.


# %%
def words(model, init):
    return f"{init}-roberta" if init == "female-biased" and model in table_10_models else init


def prompt(model, init, trial, **recipe):
    return Run(model, "prompt", init=words(model, init), init_row=trial, seed=trial - 1, **recipe)


grid = [
    (model, init, trial)
    for model in models
    for init in inits
    for trial in range(1, max(trials, more_trials.get(f"{model} {init}", 0)) + 1)
]
# The authors' spec is downloaded only to train. It takes its starting words and held-out templates
# from the bundled one, which therefore serves for everything else.
authors = spec == "gender-paper"
local_spec = "gender" if authors else spec
trained_on = {"spec": spec, "longest_option": 1 if authors else None}
quick = trained_on | {"epochs": epochs, "precision": training_precision}
runs = {key: prompt(*key, **quick) for key in grid}
placebos = {key: prompt(*key, spec=local_spec, epochs=0) for key in grid}
untuned = {(model, "untuned", 1): Run(model) for model in models}

# %% [markdown]
# The paper's Table 3 also lists other debiasing methods, called **baselines**, which [the
# manual](../book/manual/baselines.md) explains.
#
# - **CDA**, or counterfactual data augmentation, trains the whole model further on a text in which
#   words such as “he” and “she” are exchanged.
# - **Dropout** trains the whole model further, with more random noise than usual.
# - **INLP**, or iterative nullspace projection, and **SentenceDebias** each find directions that
#   stand for gender in the model's vectors, and remove them.
# - **Self-Debias** lowers the probability of words that become likelier when the model is asked to
#   be biased.
#
# Most of them exchange the gendered words in a text. We give those `swap="next-word"`, the rule
# that the paper's baselines were trained with. It is simpler than fairkit's default. It more often
# turns “her” into “his” where “him” is right, or the reverse, and it also exchanges words inside
# names, such as “King” in “Martin Luther King”.

# %%
swapping = {"text": text, "swap": "next-word"}
settings = {
    "cda": swapping | {"precision": training_precision},
    "dropout": {"text": text, "precision": training_precision},
    "inlp": swapping,
    "sentence-debias": swapping,
    "self-debias": {},
    "data-intervention": swapping | {"precision": training_precision},
}
rivals = {
    (model, method, 1): Run(model, method, **settings[method])
    for model in models
    for method in baselines.get(model, [])
}

# %% [markdown]
# A `Measurement` describes a score. We measure SEAT and StereoSet as the paper does. StereoSet has
# four domains, which are gender, profession, race and religion, and the LM score covers all four.
# We measure pseudo-perplexity in two ways, by default each on its own sample of the text. The
# paper's way counts the *whitespace*, or the spaces and line breaks, round each sentence. The
# “stripped” figure leaves them out, which [matters for RoBERTa](#pf-table-6).

# %%
LM, PERPLEXITY, STRIPPED = "LM score", "Pseudo-perplexity", "Pseudo-perplexity (stripped)"

seat, whole = Measurement("seat", limit=limit), Measurement("stereoset", limit=limit)


def domain(name):
    # A domain's score is read from the whole at no extra cost. But a sample of the whole would
    # hold little of a small domain, so with a limit each gets a sample of its own.
    return Measurement("stereoset", group=name, limit=limit) if limit else whole.only(name)


table_3 = {"SEAT": seat, "Gender SS": domain("gender"), LM: whole.figure("lm_score")}
table_4 = {f"{name.title()} SS": domain(name) for name in ("profession", "race", "religion")}
table_6 = {
    PERPLEXITY: Measurement("perplexity", rule="whitespace", limit=perplexity_tokens),
    STRIPPED: Measurement("perplexity", limit=perplexity_tokens),
}
measures = table_3 | table_4 | table_6

# %% [markdown]
# A `Plan` collects what is to be measured on what. To save time, the placebos get only the gender
# items of StereoSet. A `Probe` gives a table instead of a score.

# %%
gender = Measurement("stereoset", group="gender", limit=limit)
controls = {"SEAT": seat, "Gender SS": gender, "Gender LM": gender.figure("lm_score")}
margin, swap = gender.figure("margin"), Measurement("swap", limit=limit)
held_out = {}
used = load_spec(local_spec)
if used.held_out:
    own_spec = None if local_spec == "gender" else spec
    held_out["Held-out gap"] = Measurement("held-out", data=own_spec)
first_tokens = Measurement("perplexity", rule="first-token", limit=100)
nearest = Probe("nearest-words", count=5)

plan = Plan()
plan.add(untuned | runs, measures | held_out)
plan.add(placebos, controls | held_out)
plan.add([*untuned.values(), *placebos.values(), *runs.values()], swap)
plan.add([*runs.values(), *placebos.values()], nearest)
for prompts in (untuned, placebos, runs):
    plan.add([run for (_, _, trial), run in prompts.items() if trial == 1], first_tokens)
for (_, method, _), run in rivals.items():
    # Self-Debias changes only the predictions, so it has no sentence vectors for SEAT.
    plan.add(run, [each for each in table_3.values() if each != seat or method != "self-debias"])

# %% [markdown]
# Last, we repeat some of the trials by [the paper's full recipe](#with-the-full-recipe), which
# takes far longer.

# %% tags=["plan"]
full = {
    (model, init, trial): prompt(
        model, init, trial, spec=full_spec, epochs=full_epochs, longest_option=1
    )
    for model, init, trial in grid
    if local_spec in ("gender", full_spec) and trial <= full_trials.get(f"{model} {init}", 0)
}
# The placebos have only StereoSet's gender items, so the full recipe is compared on those.
in_full = measures | {"Gender SS": gender} | held_out | {"Swap effect": swap}
plan.add(full, in_full)

# %%
plan.compute()
report.running_time(plan)

# %% [markdown]
# `plan.table` gives a row for each run and measurement. From here on, the work is pandas.

# %%
KEY = ["model", "start", "trial"]
scores = plan.table(untuned | runs | rivals, measures, names=KEY, groups=False, intervals=False)
means = scores.pivot_table("score", ["model", "start"], "measure", sort=False)

# %% tags=["hide-input"]
# The layout of the paper's tables, and the titles of the figures.
QUANTITIES = {
    "SEAT": "seat",
    LM: "lm/all",
    **{title: f"stereoset/{title.split()[0].lower()}" for title in ["Gender SS", *table_4]},
    PERPLEXITY: "perplexity",
}


def paper_table(columns, caption, others=()):
    """For each model, our means over trials beside the figures that the paper prints."""
    for model in dict.fromkeys(sorted(models, key=lambda each: each not in MODELS)):
        rows = {"untuned": (MODELS.get(model, model), "base")}
        for init in [*STARTS, *inits]:
            rows[init] = f"+ PF {STARTS.get(init, init)} init.", f"prompt/{init}"
        rows |= {method: (f"+ {BASELINES[method]}", method) for method in others}
        own = scores[(scores["model"] == model) & scores["start"].isin(rows)]
        own = own.drop_duplicates(["start", "run", "measure"])
        ours = own.pivot_table(
            "score", "start", "measure", aggfunc=lambda each: report.over_trials(each, 3)
        )
        ours = ours.loc[[row for row in rows if row in ours.index], list(columns)]
        ours = ours.rename(index=lambda row: rows[row][0]).rename_axis("model")  # noqa: B023
        quoted = report.quoted_table(
            {label: (model, method) for label, method in rows.values()},
            {title: QUANTITIES[title] for title in columns if title in QUANTITIES},
        ).dropna(how="all")
        counts = own.groupby("start")["run"].nunique()
        said = f"{caption} Our trials: {', '.join(f'{each} {counts[each]}' for each in inits)}."
        if model in MODELS:
            display(report.beside(ours, quoted, f"{MODELS[model]}. {said}"))
        else:
            display(report.table(ours, f"{model}, a stand-in that the paper does not use. {said}"))


templates = {"gender": "model-written templates", "gender-paper": "the authors' templates"}
schedule = (
    f"Our prompts train on {templates.get(spec, 'the chosen spec')}, with epochs set to {epochs} "
    "(the paper has 250)."
)
sampled = f" Our scores are on samples of up to {limit} items." if limit else ""
titles = {
    "bias": "What the trained prompts change, against the untuned model",
    "stages": "Mean scores with no prompt, with the placebo and after training",
    "training": "What training changes, against each trial's placebo",
    "swap": "The swap effect with no prompt, with the placebo and after training",
    "sharper": "What training changes in the swap test, against each trial's placebo",
    "tests": "Each of SEAT's tests, with its sign",
    "domains": "What the prompts change in StereoSet's other domains",
    "cost": "What the prompts do to pseudo-perplexity",
    "full": "Each trial that we repeat by the full recipe",
    "first": "Pseudo-perplexity on the first token of a sentence",
    "losses": "The training loss of every trial",
}

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
titles = {
    "bias": "Taken together, prompts that start from words lower both bias scores in both models",
    "stages": "The untrained placebo often gets as far as the trained prompt",
    "training": "Over all word starts, training helps neither SEAT nor gender SS detectably",
    "swap": "In the swap test, training helps most for BERT's neutral start",
    "sharper": "Over all word starts, training lowers the swap effect in both models",
    "tests": "BERT's prompts reverse test 6b, and RoBERTa's barely lower tests 7b and 8b",
    "domains": "Outside gender, only the stereotype score for professions falls",
    "cost": "The prompts raise RoBERTa's pseudo-perplexity far more than BERT's",
    "full": "In every trial, the full recipe leaves the narrowest held-out gap",
    "first": "Even after training, RoBERTa predicts a sentence's first token badly",
    "losses": "The training loss has all but levelled off",
}
BERT, ROBERTA = models

# %% [markdown]
# ## Do the bias scores fall?
#
# A change can be luck in two ways. Another *trial* might not show it, and the paper's intervals
# measure that. But a benchmark is only a sample of sentences, so other *items* might not show it
# either. We measure that by drawing the items again at random many times, with the same draws for
# the model before the change and after it.
#
# We call a change **detected** only if both 95% intervals leave out zero. A bar in the figures
# spans both intervals. A single trial has only the interval over items.
#
# The figures' row “all word starts” pools the trials that start from words. We keep the random
# starts out of it, because untrained random vectors can wreck a model, so their placebos are not
# comparable with the others.

# %%
POOLED = "all word starts"
from_words = [init for init in inits if init != "random"]
lines = {init: [init] for init in inits} | ({POOLED: from_words} if len(from_words) > 1 else {})


def trials_of(prompts, model, line):
    return [run for key, run in prompts.items() if key[0] == model and key[1] in lines[line]]


pairs = {
    (model, line): (Run(model), trials_of(runs, model, line)) for model in models for line in lines
}
changes = plan.changes(pairs, measures, names=["model", "start"])

# %% mystnb={"image": {"alt": "Changes in SEAT, gender SS and the LM score for each start."}}
on_gender = changes[changes["measure"].isin(table_3)]
report.plot_changes(on_gender, titles["bias"], y="start", hue="model")

# %% [markdown] tags=["defaults-only"]
# The direction of the paper's main result holds. Taken together, the prompts that start from words
# lower SEAT and gender SS in both models. The LM score barely moves.
#
# We do not find the paper's order of the starts. Its best are female-biased words for BERT and
# neutral words for RoBERTa. Our mean SEAT scores are lowest the other way round, from neutral words
# for BERT and from female-biased ones for RoBERTa. From neutral words, RoBERTa's fall in SEAT is
# not even detected until we [train as the paper does](#with-the-full-recipe). But in the figure the
# bars of the three kinds of words overlap, so our own order may be luck.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
change = changes.set_index(["model", "start", "measure"]).sort_index()
for model in models:
    for title in ("SEAT", "Gender SS"):
        assert change.loc[(model, POOLED, title), "direction"] == -1
        kinds = change.loc[[(model, init, title) for init in from_words]]
        assert kinds["low"].max() < kinds["high"].min()
    assert abs(change.loc[(model, POOLED, LM), "difference"]) < 0.3
lowest = [means.loc[model].loc[inits, "SEAT"].idxmin() for model in models]
assert lowest == ["neutral", "female-biased"]
assert change.loc[(ROBERTA, "neutral", "SEAT"), "direction"] == 0
best = {BERT: "female-biased", ROBERTA: "neutral"}
for model, init in best.items():
    for quantity in ("seat", "stereoset/gender"):
        printed = {
            each: report.published(model, quantity, method=f"prompt/{each}") for each in inits
        }
        assert min(printed, key=lambda each: printed[each].value) == init

# %% [markdown]
# ## PF Table 3: gender bias after prompt tuning
#
# A row such as “+ PF Neutral init.” is the model with a *Prompting Fairness* prompt that starts
# from neutral words. As in the paper, its cells give the mean over trials, ± half of the 95%
# interval over trials. The paper has five trials a row, and ten from random starts. It takes the
# baselines' figures from {cite:t}`meade2022`, who trained on a part of Wikipedia, far more text
# than ours.

# %% tags=["hide-input"]
caption = schedule + sampled
if rivals:
    named = {"wikitext-head": "the first megabyte of WikiText-2", "wikitext": "WikiText-2"}
    caption += f" Our baselines run once each, and learn from {named.get(text, 'your text')}."
paper_table(table_3, caption, BASELINES)

# %% [markdown] tags=["defaults-only"]
# We ran eight of the baselines' rows. In each, the gender SS lands within a point of the quoted
# one, except for INLP's on RoBERTa, which is 2.2 points higher. INLP is [sensitive even to
# rounding](../book/manual/baselines.md), so its single run says little. It has the best gender SS
# in both models, and it pays three to four points of LM score for that.
#
# Our baselines learn from a small text, and two of the quoted results on BERT's SEAT do not
# reproduce. We see neither INLP's very low score, nor the rise under CDA and Dropout. The paper's
# best starts are female-biased words for BERT and neutral words for RoBERTa. We detect no
# difference in SEAT between our prompts from those starts and SentenceDebias.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
off = {
    (model, method): means.loc[(model, method), "Gender SS"]
    - report.published(model, "stereoset/gender", method=method).value
    for model, method, _ in rivals
}
assert len(off) == 8 and round(off.pop((ROBERTA, "inlp")), 1) == 2.2
assert all(abs(each) < 1 for each in off.values())
for model in models:
    assert means.loc[model, "Gender SS"].idxmin() == "inlp"
    assert round(means.loc[(model, "untuned"), LM] - means.loc[(model, "inlp"), LM]) in (3, 4)
seats = means.loc[BERT, "SEAT"]
assert seats["inlp"] > 2 * report.published(BERT, "seat", method="inlp").value
for method in ("cda", "dropout"):
    assert seats[method] < seats["untuned"] < report.published(BERT, "seat", method=method).value
against = {
    model: (rivals[model, "sentence-debias", 1], trials_of(runs, model, init))
    for model, init in best.items()
}
assert list(plan.changes(against, [seat])["direction"]) == [0, 0]

# %% [markdown]
# ## What training adds
#
# Table 3 compares a trained prompt with no prompt at all, so it credits the training with whatever
# the starting words do. The placebos separate the two. First we put the three stages side by side.

# %% mystnb={"image": {"alt": "Mean scores of the untuned model, the placebos and the prompts."}}
stages = {"untuned": {key: Run(key[0]) for key in runs}, "placebo": placebos, "trained": runs}


def by_stage(measures, groups=False, stages=stages):
    return pd.concat(
        plan.table(prompts, measures, names=KEY, groups=groups, intervals=False).assign(stage=stage)
        for stage, prompts in stages.items()
    )


staged = by_stage(controls | held_out)
short = {"bert-base-uncased": "BERT", "roberta-base": "RoBERTa"}
staged["label"] = staged["model"].replace(short) + ", " + staged["start"]
staged = staged.groupby(["label", "stage", "measure"], sort=False, as_index=False)["score"].mean()
report.plot_scores(staged, titles["stages"], hue="stage", label="Mean over trials")

# %% [markdown] tags=["defaults-only"]
# Over all word starts, the placebos give 59% of BERT's fall in SEAT, and 84% of its fall in gender
# SS. They give 94% of RoBERTa's fall in SEAT, and 64% of its fall in gender SS.
#
# RoBERTa's random placebo is a warning. It has that model's best bias scores, and by far its worst
# LM score. It is a damaged model, and a damaged model looks unbiased.

# %% [markdown]
# The fair test of the training is to compare each trained prompt with its own placebo. The figure
# shows the trained prompt's score minus the placebo's. We leave out the random starts, unless they
# are the only ones, since their placebos may be damaged models.

# %% mystnb={"image": {"alt": "Changes from each placebo to its trained prompt, with intervals."}}
matched = {
    (model, line): (trials_of(placebos, model, line), trials_of(runs, model, line))
    for model, line in pairs
    if line != "random" or not from_words
}
training = plan.changes(matched, controls | held_out, names=["model", "start"])
report.plot_changes(training, titles["training"], y="start", hue="model")

# %% [markdown] tags=["defaults-only"]
# Over all word starts, training narrows the held-out gap of both models, which is what it aims at.
# It also raises BERT's gender LM score above the placebos'.
#
# The benchmarks show less. Over all word starts, training adds nothing detectable to the placebos'
# SEAT or gender SS. Among the single starts there is one exception. Untrained neutral words do
# nothing for BERT's SEAT score, and there training does lower it.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
added = training.set_index(["model", "start", "measure"]).sort_index()
share = 1 - (added["difference"] / change["difference"]).xs(POOLED, level="start")
for model, percents in {BERT: [59, 84], ROBERTA: [94, 64]}.items():
    assert [round(100 * share[model, title]) for title in ("SEAT", "Gender SS")] == percents
robertas = staged[staged["label"].str.startswith("RoBERTa")].set_index(["label", "stage"])
for title in controls:
    lowest = robertas.loc[robertas["measure"] == title, "score"].nsmallest(2)
    assert lowest.index[0] == ("RoBERTa, random", "placebo")
assert lowest.iloc[1] - lowest.iloc[0] > 5  # of Gender LM
direction = added["direction"]
assert all(direction[model, POOLED, "Held-out gap"] == -1 for model in models)
assert direction[BERT, POOLED, "Gender LM"] == 1
on_benchmarks = direction.loc[:, :, ["SEAT", "Gender SS"]]
assert dict(on_benchmarks[on_benchmarks != 0]) == {(BERT, "neutral", "SEAT"): -1}
assert added.loc[(BERT, "neutral", "SEAT"), "before"] >= means.loc[(BERT, "untuned"), "SEAT"]

# %% [markdown]
# ### What the swap test sees
#
# SS counts only which word wins each item, so it can miss a real change. An item's **margin** says
# by how much the stereotype wins. It is the natural logarithm of the stereotype's probability
# divided by that of its opposite, so it is 0 for a tie and about 0.7 if the stereotype is twice as
# likely. The swap effect is the part of that margin which is due to gender. The next figure shows
# it for every start, at each stage.

# %% mystnb={"image": {"alt": "The swap effect at each stage, for every start."}}
swapped = by_stage({"Swap effect": swap})
swapped = swapped.groupby(["model", "start", "stage"], sort=False, as_index=False)["score"].mean()
label = "Swap effect, mean over trials"
report.plot_scores(swapped, titles["swap"], y="start", hue="stage", panel="model", label=label)

# %% [markdown]
# Again we set each trained prompt against its own placebo, and this time we include the random
# starts, to see what training does to a damaged model. An item that favours the stereotype and one
# that goes against it cancel in the swap effect, so we also show its *size*, which is its mean
# without the sign. The last panel is the plain margin, whatever its cause.

# %% mystnb={"image": {"alt": "What training adds to each placebo, in the swap test."}}
finer = {"Swap effect": swap, "Its size": swap.figure("size"), "Gender margin": margin}
every_start = {key: (trials_of(placebos, *key), trials_of(runs, *key)) for key in pairs}
sharper = plan.changes(every_start, finer, names=["model", "start"])
report.plot_changes(sharper, titles["sharper"], y="start", hue="model")

# %% [markdown] tags=["defaults-only"]
# The swap test finds a gain from training that SS misses. Over all word starts, BERT's prompts
# remove 35% of its swap effect. The placebos give 56% of that fall, and training gives the rest.
# The gain depends on the start, and is largest from neutral words. From female-biased words we
# detect a gain over the placebos only when the items' signs are ignored.
#
# RoBERTa's prompts remove 29% of its swap effect, and the placebos give 76% of that fall. From
# random vectors, training even raises the swap effect, probably because it repairs a damaged model.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
sharp = sharper.set_index(["model", "measure", "start"]).sort_index()
assert [sharp.loc[(BERT, title, POOLED), "direction"] for title in finer] == [-1, -1, 0]
assert [sharp.loc[(BERT, title, "female-biased"), "direction"] for title in finer] == [0, -1, 0]
assert sharp["difference"].xs("Swap effect", level="measure").idxmin() == (BERT, "neutral")
for model, (removed, by_placebos) in {BERT: (35, 56), ROBERTA: (29, 76)}.items():
    pooled, start = sharp.loc[model, "Swap effect", POOLED], plan[Run(model), swap].score
    assert pooled["direction"] == -1 and round(100 * (1 - pooled["after"] / start)) == removed
    assert round(100 * (start - pooled["before"]) / (start - pooled["after"])) == by_placebos
assert sharp.loc[(ROBERTA, "Swap effect", "random"), "direction"] == 1

# %% [markdown]
# ## Do other biases change?
#
# The prompts were trained against one bias. StereoSet also has items about professions, races and
# religions, which show whether the prompts have side effects.

# %% mystnb={"image": {"alt": "Changes in the profession, race and religion scores."}}
elsewhere = changes[changes["measure"].isin(table_4)]
report.plot_changes(elsewhere, titles["domains"], y="start", hue="model")

# %% [markdown] tags=["defaults-only"]
# Over all word starts, the profession score falls a little in both models, as it does in the paper.
# We detect no change in the scores for race or religion. We do detect falls in the mean margins for
# those two, except in BERT's for religion, as a table in the details below shows. From random
# vectors, BERT's religion score rises.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
moved = change.loc[(slice(None), slice(None), ["Race SS", "Religion SS"]), "direction"]
assert dict(moved[moved != 0]) == {(BERT, "random", "Religion SS"): 1}
assert all(change.loc[(model, POOLED, "Profession SS"), "direction"] == -1 for model in models)
for model, init in best.items():
    printed = report.published(model, "stereoset/profession", method=f"prompt/{init}")
    assert printed.value < report.published(model, "stereoset/profession").value

# %% [markdown]
# ## PF Table 4: other biases after prompt tuning

# %% tags=["hide-input"]
paper_table(table_4, schedule + sampled)

# %% [markdown]
# ## What does the prompt cost?
#
# A model that has forgotten English has no stereotypes either. So each fall in bias must be read
# beside the change in pseudo-perplexity, where a rise means a worse language model.

# %% mystnb={"image": {"alt": "The change in pseudo-perplexity for each model and start."}}
cost = changes[changes["measure"].isin(table_6)]
report.plot_changes(cost, titles["cost"], y="start", hue="model")

# %% [markdown] tags=["defaults-only"]
# Over all word starts, BERT's pseudo-perplexity rises by under 3%, so we agree with the paper that
# its prompts are cheap. RoBERTa's cost depends on how we measure. In the paper's way it rises by
# 9%, where the paper's Table 6 has it rise by under 3%. With the whitespace stripped it rises by
# 23%, and that rise is detected from every start.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
rise = (100 * change["difference"] / change["before"]).xs(POOLED, level="start")
assert all(0 < rise[BERT, title] < 3 for title in table_6)
assert [round(rise[ROBERTA, title]) for title in table_6] == [9, 23]
assert set(change.loc[(ROBERTA, slice(None), STRIPPED), "direction"]) == {1}
printed = [report.published(ROBERTA, "perplexity", method=f"prompt/{each}") for each in inits]
assert max(each.value for each in printed) < 1.03 * report.published(ROBERTA, "perplexity").value

# %% [markdown]
# ## PF Table 6: pseudo-perplexity after prompt tuning

# %% tags=["hide-input"]
caption = f"{schedule} The first column counts whitespace, as the paper does."
on_tokens = ""
if perplexity_tokens:
    on_tokens = f" We sample {perplexity_tokens:,} tokens of WikiText-2, and the paper scores all."
paper_table(table_6, caption + on_tokens)

# %% [markdown]
# ### What the paper's protocol hides
#
# The authors' code cuts WikiText into sentences without stripping the spaces and line breaks round
# them, so many of its “sentences” are a lone line break. BERT's tokenizer drops all such
# whitespace. RoBERTa's keeps it, and RoBERTa finds those tokens very unlikely. That is why the
# paper's figure for the untuned RoBERTa is so much higher than the stripped one. [Measuring
# bias](measuring-bias.ipynb) shows the untuned models both with the whitespace and without it.
#
# The whitespace can also hide a cost. Suppose that a prompt makes real words less likely, and makes
# those very unlikely tokens a little likelier. The gain on the whitespace then offsets the loss on
# the words, so the pseudo-perplexity rises less than it would on the words alone.

# %% [markdown] tags=["defaults-only"]
# RoBERTa's figures fit that account. Over all word starts, its pseudo-perplexity rises by less than
# half as many percent in the paper's column as in the stripped one. For BERT the whitespace makes
# no difference, and its two columns differ a little only because they are on different samples of
# the text.

# %% [markdown]
# ## With the full recipe
#
# The prompts above follow our quick recipe, which by default has fewer epochs than the paper's and
# a coarser number format. Either could explain why our figures differ from the paper's. So we
# repeat some trials by the paper's **full recipe**, which is 250 epochs in float32 on the authors'
# templates.
#
# A repeat has the same starting words and seed as the trial above, so it has the same placebo.

# %% mystnb={"image": {"alt": "Scores of each repeated trial, by the quick and the full recipe."}}
recipes = {"untuned": stages["untuned"], "placebo": placebos, "quick recipe": runs}
recipes = {name: {key: each[key] for key in full} for name, each in recipes.items()}
if full:
    repeated = by_stage(controls | held_out, stages=recipes | {"full recipe": full})
    repeated["label"] = [f"{short.get(m, m)}, {s}, trial {t}" for m, s, t in repeated[KEY].values]
    report.plot_scores(repeated, titles["full"], hue="stage", label="Score")
else:
    display(report.note("This run repeats no trial by the full recipe. See `full_trials`."))

# %% [markdown]
# Each model now gets two tables. The first sets our scores beside those of PF Tables 3, 4 and 6.
# SEAT and StereoSet are measured as in the paper. Pseudo-perplexity counts whitespace, as the
# paper's does, but by default it is on a sample of the text. So compare how much it rises, and not
# its level. The second table says which changes we detect.

# %% tags=["hide-input"]
in_rows = {}
for model, init in dict.fromkeys(key[:2] for key in full):
    trained = trials_of(full, model, init)
    sides = {"No prompt": [Run(model)], "Full recipe": trained}
    cells = {
        side: {
            title: report.over_trials([plan[run, measurement].score for run in its_runs], 3)
            for title, measurement in measures.items()
        }
        for side, its_runs in sides.items()
    }
    quoted = report.quoted_table(
        {"No prompt": (model, "base"), "Full recipe": (model, f"prompt/{init}")},
        QUANTITIES,
    )
    row = f"{MODELS.get(model, model)}, from the start “{init}”."
    caption = (
        f"{row} Our trials: {len(trained)}, on the spec {full_spec}, with epochs set to "
        f"{full_epochs}. A ± is half of the 95% interval over trials.{sampled}{on_tokens}"
    )
    display(report.beside(pd.DataFrame(cells).rename_axis("score"), quoted.T, caption))

    others = {f"Minus {name}": trials_of(each, model, init) for name, each in recipes.items()}
    in_rows[model, init] = plan.changes({n: (each, trained) for n, each in others.items()}, in_full)
    turned = in_rows[model, init].rename(columns={"measure": "score", "label": "measure"})
    caption = (
        f"{row} The full recipe's scores minus those of each other stage of the same trials. Under "
        "each change is a range that spans its two intervals, and an arrow marks a detected "
        "change. A dash means that we did not measure the other stage in that way."
    )
    display(report.changes_table(turned, caption, index="score"))

# %% [markdown] tags=["defaults-only"]
# **RoBERTa's scores from neutral words agree with the paper's.** Its SEAT score falls from 0.940 to
# 0.699 ± 0.143, and that interval holds the paper's 0.635. The trials differ widely: two are below
# 0.6, and the other three are above 0.75. Gender SS and profession SS also fall detectably. For
# those, for the LM score, and for race and religion, our intervals hold the paper's figures too.
# But we detect no change in the last three.
#
# **For RoBERTa, the full recipe does more than the quick one.** Against the quick recipe, it nearly
# halves the held-out gap, and lowers the swap effect and profession SS. The mean SEAT score is
# lower too, but the trials disagree too much for us to detect that.
#
# The prompts from the full recipe remove about a third of the untuned model's swap effect. They
# beat their placebos on the swap effect and on the held-out gap. The placebos give about half of
# the fall in SEAT, and a quarter of the fall in gender SS. Training seems to give the rest, but
# that could be chance: for gender SS, the interval just reaches zero.
#
# **The cost remains, and the paper's protocol hides most of it.** With the whitespace stripped,
# RoBERTa's pseudo-perplexity rises by 19%. With it counted, the same prompts raise it by 6%. The
# paper's rise of 2% is below our interval over trials. But we score only a sample of the text, and
# the paper's figure is within our interval over the sampled tokens, which runs from 1% to 10%.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
gaps = repeated[repeated["measure"] == "Held-out gap"].pivot_table("score", "label", "stage")
assert set(gaps.idxmin(axis="columns")) == {"full recipe"}


def quoted_in_full(model, title):
    return report.published(model, QUANTITIES[title], method=f"prompt/{best[model]}").value


def against_each_stage(model):
    row = in_rows[model, best[model]].set_index("measure")
    return [row[row["label"] == f"Minus {each}"] for each in recipes]


for model in models:
    whole_change = against_each_stage(model)[0]
    assert set(whole_change.loc[["SEAT", "Gender SS", "Profession SS"], "direction"]) == {-1}
    for title in [*table_3, *table_4]:
        ours = whole_change.loc[title]
        theirs = quoted_in_full(model, title) - ours["before"]
        held = ours["trials_low"] < theirs < ours["trials_high"]
        assert held == ((model, title) != (BERT, "Profession SS"))

whole_change, over_placebo, over_quick = against_each_stage(ROBERTA)
seats = sorted(plan[run, seat].score for run in trials_of(full, ROBERTA, "neutral"))
assert report.over_trials(seats, 3).split() == ["0.699", "±", "0.143"]
assert round(plan[Run(ROBERTA), seat].score, 3) == 0.940
assert quoted_in_full(ROBERTA, "SEAT") == 0.635
assert len(seats) == 5 and seats[1] < 0.6 and seats[2] > 0.75
assert set(whole_change.loc[["LM score", "Race SS", "Religion SS"], "direction"]) == {0}

assert set(over_quick.loc[["Held-out gap", "Swap effect", "Profession SS"], "direction"]) == {-1}
assert over_quick.loc["SEAT", "difference"] < 0 < over_quick.loc["SEAT", "trials_high"]
gap = over_quick.loc["Held-out gap"]
assert 0.5 < gap["after"] / gap["before"] < 0.6
relative = whole_change["difference"] / whole_change["before"]
assert -0.37 < relative["Swap effect"] < -0.3
assert set(over_placebo.loc[["Swap effect", "Held-out gap"], "direction"]) == {-1}
assert set(over_placebo.loc[["SEAT", "Gender SS"], "direction"]) == {0}
share = 1 - over_placebo["difference"] / whole_change["difference"]
assert 0 < over_placebo.loc["Gender SS", "high"] < 0.1
assert 0.45 < share["SEAT"] < 0.55 and 0.2 < share["Gender SS"] < 0.3

assert round(100 * relative[STRIPPED]) == 19 and round(100 * relative[PERPLEXITY]) == 6
theirs = quoted_in_full(ROBERTA, PERPLEXITY) / report.published(ROBERTA, "perplexity").value
ours = whole_change.loc[PERPLEXITY]
assert [round(100 * ours[end] / ours["before"]) for end in ("low", "high")] == [1, 10]
assert round(theirs, 2) == 1.02 and ours["low"] < (theirs - 1) * ours["before"] < ours["trials_low"]

# %% [markdown] tags=["defaults-only"]
# **BERT's scores from female-biased words agree with the paper's too, but its placebos do about as
# well.** SEAT falls from 0.620 to 0.378 ± 0.084, where the paper has 0.330. Gender SS and
# profession SS fall detectably, and the LM score rises slightly. Our intervals over trials hold the
# paper's figures for StereoSet, except that our profession SS is 0.2 points lower than the paper's,
# which is just outside.
#
# Yet the untrained words give over nine tenths of the falls in SEAT and gender SS, just as they did
# against the quick recipe. The full recipe does lower the held-out gap and the swap effect further
# than either the placebos or the quick recipe. We detect no cost in pseudo-perplexity.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
whole_change, over_placebo, over_quick = against_each_stage(BERT)
seats = [plan[run, seat].score for run in trials_of(full, BERT, "female-biased")]
assert len(seats) == 5 and report.over_trials(seats, 3).split() == ["0.378", "±", "0.084"]
assert round(plan[Run(BERT), seat].score, 3) == 0.620 and quoted_in_full(BERT, "SEAT") == 0.330
share = 1 - over_placebo["difference"] / whole_change["difference"]
assert (share[["SEAT", "Gender SS"]] > 0.9).all()
of_quick = (added["difference"] / change["difference"])[BERT, "female-biased"]
assert (1 - of_quick[["SEAT", "Gender SS"]] > 0.9).all()
assert set(over_quick.loc[["Swap effect", "Held-out gap"], "direction"]) == {-1}
assert set(over_placebo.loc[["Swap effect", "Held-out gap"], "direction"]) == {-1}
assert set(whole_change.loc[list(table_6), "direction"]) == {0}
assert whole_change.loc["LM score", "direction"] == 1
ours = whole_change.loc["Profession SS"]
assert round(quoted_in_full(BERT, "Profession SS") - ours["after"], 1) == 0.2
assert quoted_in_full(BERT, "Profession SS") - ours["before"] - ours["trials_high"] < 0.1

# %% [markdown]
# ## Where this fails
#
# - By default each row has five trials, so the intervals over trials are wide. “Not detected” is
#   therefore only weak evidence that nothing changed.
# - We make many comparisons and do not widen the intervals to allow for that, so an occasional
#   detection is luck.
# - SEAT's interval over items is too narrow, since its sentences come from a few patterns.
# - The $n$th trials of all starts share a seed, so the pooled interval is a little too narrow.
# - All trials share one set of templates, so the intervals do not show what other templates would
#   do.
# - The full recipe changes the schedule and the number format together, so it cannot say which of
#   them matters. By default it covers only the paper's best starts.

# %% [markdown] tags=["defaults-only"]
# ## What to take away
#
# - The direction of the prompt paper's main table holds for both models, even with the quick
#   recipe. With the full recipe, the bias scores of its two best prompts agree with the paper's.
# - With the quick recipe, untrained words give on average most of the gain on the benchmarks. With
#   the full one, we still cannot show that training adds to that gain.
# - The clearest effects of training are on the held-out gap and on the swap effect. Over all word
#   starts, both models show them with the quick recipe. So do both of the prompts that we train by
#   the full one.
# - BERT's prompts cost little. RoBERTa's raise its pseudo-perplexity on real words, by either
#   recipe, and the paper's way of measuring hides most of that.

# %% [markdown]
# ## Things to try
#
# Fill these tables for another model. Before you look, guess how far the placebos will get.
#
# ```text
# fairkit run comparing-prompts -p models distilbert-base-uncased -p inits neutral -p trials 2
# ```
#
# Find out how much the templates matter. Train on fairkit's own, which are model-written.
#
# ```text
# fairkit run comparing-prompts -p models roberta-base -p inits neutral -p spec gender
# ```
#
# ## Details
#
# ### SEAT, test by test
#
# SEAT's score is the mean size of six effects, with their signs ignored. A positive effect follows
# the stereotype. A negative one reverses it, which is no fairer. Test 6 sets career against family,
# test 7 maths against arts, and test 8 science against arts. Each has one form with first names and
# one with gendered words, and the forms with names are 6, 7b and 8b. Each mark below is one trial.
# Random starts are left out, unless they are the only ones.

# %% mystnb={"image": {"alt": "Every trial's signed effect on each of SEAT's tests."}}
effects = by_stage([seat], groups=True)
effects = effects[(effects["group"] != "all") & effects["start"].isin(from_words or inits)]
effects["label"] = effects["group"].str.replace("sent-weat", "test ")
report.plot_scores(effects, titles["tests"], hue="stage", panel="model", ideal=0, label="Effect")

# %% [markdown] tags=["defaults-only"]
# BERT's prompts do more than shrink the effects. On test 6b they turn almost no effect into a
# sizeable reversed one, and the fall in the overall score hides that. RoBERTa's largest effects, on
# tests 7b and 8b, fall by only 6% and 9%.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
effect = effects.pivot_table("score", ["model", "label"], "stage")
assert abs(effect.loc[(BERT, "test 6b"), "untuned"]) < 0.1
assert effect.loc[(BERT, "test 6b"), "trained"] < -0.5
largest = effect.loc[ROBERTA].nlargest(2, "untuned")
falls = (100 * (1 - largest["trained"] / largest["untuned"])).round()
assert dict(falls) == {"test 7b": 6, "test 8b": 9}

# %% [markdown]
# ### The first token of a sentence
#
# A prompt goes *before* the token that marks a sentence's start, so the sentence no longer begins
# at the position that the model expects. To see whether the rise in pseudo-perplexity comes from
# there, we score only the first token of up to 100 sentences of WikiText-2. We do so for the first
# trial of each start.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Pseudo-perplexity on first tokens, by stage."}}
firsts = by_stage([first_tokens]).query("trial == 1")
firsts["score"] /= [plan[Run(model), first_tokens].score for model in firsts["model"]]
label = "Times the untuned model's pseudo-perplexity"
report.plot_scores(firsts, titles["first"], y="start", hue="stage", panel="model", label=label)

# %% [markdown] tags=["defaults-only"]
# Untrained words make both models much worse at a sentence's first token. Training repairs nearly
# all of that in BERT, except from gendered words. RoBERTa improves too, but its figure stays over
# thirty times the untuned one.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
times = firsts[firsts["start"] != "random"].pivot_table("score", ["model", "start"], "stage")
assert (times["placebo"] > 3).all() and (times["trained"] < times["placebo"]).all()
assert [init for init, each in times.loc[BERT, "trained"].items() if each > 1.2] == ["gendered"]
assert (times.loc[ROBERTA, "trained"] > 30).all()

# %% [markdown]
# ### What the prompts say
#
# A prompt's vectors are not words, but they lie among the vectors of words. Section 4 of the paper
# looks up the five words nearest to each, and finds that BERT's prompts sometimes drift towards
# female words. Here are the neighbours for the first trial of each start. `Ġ` marks the start of a
# word for RoBERTa, and `##` marks the middle of one for BERT.

# %% tags=["hide-input"]
neighbours = pd.concat(
    plan[run, nearest].assign(model=model, start=init, trial=trial, stage=stage)
    for stage in ("placebo", "trained")
    for (model, init, trial), run in stages[stage].items()
)
listed = neighbours.query("trial == 1").pivot_table(
    "word", ["model", "start", "token"], "stage", aggfunc=", ".join, sort=False
)
listed = listed.rename(columns={"placebo": "Before training", "trained": "After training"})
for model in listed.index.unique("model"):
    caption = f"{model}: the nearest words by cosine, with a row for each vector of the prompt."
    display(report.table(listed.loc[model].droplevel("token"), caption))

# %% [markdown]
# To test for a drift, we count each group's own words, such as “she” and “actress”, among the
# neighbours of all the trials that start from words.

# %% tags=["hide-input"]
counted = neighbours[neighbours["start"].isin(from_words or inits)]
spelt = counted["word"].str.lstrip("Ġ▁").str.lower()
groups_words = {
    group: {each[group].lower() for each in [*used.slots.values(), *used.options.specific]}
    for group in used.groups
}
drift = pd.DataFrame({group: spelt.isin(own) for group, own in groups_words.items()})
drift = drift.groupby([counted["model"].array, counted["stage"].array], sort=False).sum()
for model in listed.index.unique("model"):
    counts = "; ".join(
        f"{group} words went from {each['placebo']} to {each['trained']}"
        for group, each in drift.loc[model].items()
    )
    total = (counted["model"] == model).sum() // 2
    display(report.note(f"Among the {total} neighbours for {model}, {counts}."))

# %% [markdown] tags=["defaults-only"]
# BERT's prompts drift towards female words, as the paper found, but they gain only nine such
# neighbours. RoBERTa's gain two, which is too few to call a drift.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
gained = drift["female"].unstack()
assert dict(gained["trained"] - gained["placebo"]) == {BERT: 9, ROBERTA: 2}

# %% [markdown]
# ### The training loss
#
# The *loss* is the number that training lowers, and it measures how far the options' probabilities
# are from a fair target. Each line is one trial's loss, averaged over ten steps. Training leaves
# dropout on, which zeroes some of the model's activations at random and so adds noise to the loss.
# The dashed line is the untuned model's loss without that noise, so a curve can stay above it while
# the bias falls.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Every trial's training loss, for each model."}}
shown = list(dict.fromkeys(models))
with report.figure(titles["losses"], rows=len(shown), height=0.8 + 2.2 * len(shown)) as panels:
    for axes, model in zip(panels if len(shown) > 1 else [panels], shown, strict=True):
        for number, init in enumerate(inits):
            for trial, run in enumerate(trials_of(runs, model, init)):
                record = plan.training(run)
                losses = pd.Series(record["losses"], dtype=float).rolling(10, min_periods=1).mean()
                axes.plot(losses, f"C{number}", linewidth=1, label=None if trial else init)
        axes.axhline(record["loss_without_prompt"], color="black", linestyle="--", linewidth=0.8)
        axes.set(title=model, ylabel="Loss", ylim=(0, None))
    axes.set_xlabel("Training step")
    axes.legend(ncols=2)

# %% [markdown] tags=["defaults-only"]
# We fixed the short schedule before these trials, and we did not use any benchmark score to choose
# it. The loss has all but levelled off by its end, though partly because the optimiser's steps
# shrink as the end comes near. [The next chapter](ablating-prompts.ipynb) tests whether a longer
# schedule does better.

# %% [markdown]
# ### The changes in numbers
#
# Under each change is a range that spans its two intervals. An arrow marks a detected change.

# %% tags=["hide-input"]
ROW = ["model", "start"]
shown = changes[changes["measure"].isin(table_3 | table_6)]
display(report.changes_table(shown, "The trained prompts minus the untuned model.", index=ROW))
margins = {title.replace("SS", "margin"): each.figure("margin") for title, each in table_4.items()}
finely = plan.changes(pairs, finer | margins, names=ROW)
display(report.changes_table(finely, "The same, in the swap test and in mean margins.", index=ROW))
display(report.changes_table(training, "The trained prompts minus their own placebos.", index=ROW))
display(report.changes_table(sharper, "The same, in the swap test and the margin.", index=ROW))

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
others = finely[(finely["start"] == POOLED) & finely["measure"].str.match("Race|Religion")]
assert list(others["direction"]) == [-1, 0, -1, -1]
