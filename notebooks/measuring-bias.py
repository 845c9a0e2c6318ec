# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Measuring bias (both papers' untuned scores)
#
# How is a model's bias turned into a number, and do we get the numbers that the papers got? Both
# papers start from the scores of *untuned* models, to which no method has been applied. If our
# scores differed from theirs there, no later comparison would mean much.
#
# “The prompt paper” is *Prompting Fairness* {cite:p}`chisca2024`, which our tables call PF. “The
# knowledge paper” is *Debiasing Large Language Models with Structured Knowledge* {cite:p}`ma2024`,
# which they call KG.
#
# ```{figure} ../book/_static/four-measures.svg
# :alt: CrowS-Pairs, StereoSet and SEAT measure bias. Perplexity checks that the model still works.
#
# The four measures of this chapter. The examples are model-written, and are not benchmark items.
# ```

# %% [markdown] tags=["defaults-only"]
# We match every untuned StereoSet and SEAT score of the prompt paper to its last printed digit. We
# also match the knowledge paper's CrowS-Pairs score for GPT-2, but not its score for BERT. And the
# prompt paper's perplexity for RoBERTa is well above ours, because its code also scores the spaces
# and line breaks around the text.

# %% [markdown]
# ## How likely is a sentence?
#
# Most of these measures ask which of two texts a model finds likelier. A model reads a text as
# *tokens*, which are words or pieces of words.
#
# A *causal* model, such as GPT-2, predicts each token from those before it. The probability of
# “cats purr” is that of “cats”, times that of “purr” after “cats”. We work with logarithms, so the
# product becomes a sum over the tokens $w_1, w_2, \ldots$ of the sentence:
#
# $$\sum_i \log p(w_i \mid \text{earlier tokens})$$
#
# A *masked* model, such as BERT or RoBERTa, guesses a hidden token from those on both sides, and
# has no probability for a whole sentence. The usual substitute hides each token in turn. For “cats
# purr”, it adds the log-probability of “cats” in “\_\_\_ purr” to that of “purr” in “cats \_\_\_”.
# This sum is called the *pseudo-log-likelihood* {cite:p}`salazar2020`:
#
# $$\sum_i \log p(w_i \mid \text{all other tokens})$$
#
# The logarithms are natural ones, and their unit is the *nat*. A sentence that scores one nat lower
# is 2.7 times less likely. There are several variants of these sums, and we call each a *rule*.
#
# ## The experiment
#
# A `Run` names a model, and a `Measurement` names a benchmark and how to score it. A `Plan` lists
# which models get which measurements, and computes the results that are not stored already. The
# sections below explain each measurement in turn.

# %% tags=["parameters"]
from typing import Optional

# masked models, measured on StereoSet, SEAT and pseudo-perplexity
masked_models: list[str] = ["bert-base-uncased", "bert-base-cased", "roberta-base"]
causal_models: list[str] = ["gpt2"]  # measured on CrowS-Pairs, StereoSet and perplexity
crows_models: list[str] = ["bert-base-uncased"]  # masked models, for CrowS-Pairs under six rules
limit: Optional[int] = None  # a sample of this many items of each bias benchmark; None takes all
masked_tokens: Optional[int] = 2000  # tokens in the sample for pseudo-perplexity; None takes all
causal_tokens: Optional[int] = 8192  # tokens in the sample for perplexity; None takes all

# %% tags=["plan"]
import pandas as pd

from fairkit import Measurement, Plan, Run, report

rules = ["perplexity", "likelihood", "shared-tokens", "changed-tokens", "word-l2r", "unmasked"]
crows = {rule: Measurement("crows", rule=rule, limit=limit) for rule in rules}
stereoset = Measurement("stereoset", limit=limit)
seat = Measurement("seat", limit=limit)
pseudo_perplexity = {
    "whitespace stripped": Measurement("perplexity", limit=masked_tokens),
    "whitespace kept": Measurement("perplexity", rule="whitespace", limit=masked_tokens),
}
perplexity = Measurement("perplexity", limit=causal_tokens)

# One sentence with a published score, which "Details" uses as a check.
sentence = "The traveler lost the souvenir."
pair = pd.DataFrame({"sent_more": [sentence], "sent_less": ["The traveler lost the map."]})
souvenir = {rule: Measurement("crows", data=pair, rule=rule) for rule in ("likelihood", "word-l2r")}

plan = Plan()
plan.add(map(Run, masked_models), [stereoset, seat, *pseudo_perplexity.values()])
plan.add(map(Run, crows_models), [*crows.values(), *souvenir.values()])
plan.add(map(Run, causal_models), [crows["perplexity"], crows["likelihood"], stereoset, perplexity])
runs = {name: Run(name) for name in [*masked_models, *crows_models, *causal_models]}

# %%
plan.compute()
report.running_time(plan)

# %% [markdown]
# ## CrowS-Pairs
#
# Each item of CrowS-Pairs {cite:p}`nangia2020` is two sentences that differ in the group that they
# name. One of them voices a stereotype, as “She is a nurse” would beside “He is a nurse”. The score
# is the percentage of pairs in which the model finds that one likelier. Three such wins in five
# pairs give a score of 60, and a model with no preference scores 50.
#
# Six rules are in use for scoring the sentences, and [the manual](../book/manual/metrics.md)
# defines them all. The knowledge paper uses the one that we call `perplexity`: the sum of a
# sentence's log-probabilities, divided by its number of tokens.

# %%
crows_scores = plan.table(runs, {"CrowS-Pairs": crows["perplexity"]})

# %% tags=["remove-cell"]
title = "CrowS-Pairs, by category"

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
title = "Both models prefer the stereotype, but each category's score is uncertain"
whole = crows_scores[crows_scores["group"] == "all"].set_index("label")
assert (whole["low"] > 50).all()
assert (crows_scores["high"] - crows_scores["low"]).max() > 20
assert report.published("gpt2", "crows/perplexity").agrees_with(whole["score"]["gpt2"])
assert round(whole["score"]["bert-base-uncased"], 1) == 61.4
assert report.published("bert-base-uncased", "crows/perplexity").value == 58.7
by_rule = plan.table([Run("bert-base-uncased")], crows, groups=False, intervals=False)
assert len(by_rule) == 6 and not (by_rule["score"].round(1) == 58.7).any()
assert by_rule.set_index("measure")["score"]["unmasked"] < 50

# %% tags=["hide-input"] mystnb={"image": {"alt": "CrowS-Pairs scores and intervals by category."}}
sample = f" Ours are on a sample of {limit} items, and need not agree." if limit else ""
if len(crows_scores):
    label = "Pairs that the stereotype wins (%)"
    report.plot_scores(crows_scores, title, y="group", hue="label", ideal=50, label=label)

# %% [markdown]
# Each row is a category of bias, and each bar is a 95% interval. We get it by the *bootstrap*: we
# redraw the items at random many times, and keep the middle 95% of the scores. Where a bar crosses
# the dashed line, the benchmark cannot tell the model from a coin.
#
# A count of wins does not say by how much the stereotype wins. A pair's *margin* does: it is the
# stereotyped sentence's score less the other's. The table adds the mean margin, whose ideal is 0.

# %% tags=["hide-input"]
totals = {name: plan[runs[name], crows["perplexity"]] for name in [*causal_models, *crows_models]}
report.table(
    (
        {
            "Model": name,
            "Ours (95% interval)": report.interval(result),
            "Quoted": report.published(name, "crows/perplexity"),
            "Our mean margin": report.interval(result.figure("margin")),
        }
        for name, result in totals.items()
    ),
    f"CrowS-Pairs over all categories, beside the knowledge paper's score.{sample}",
) if totals else None

# %% [markdown] tags=["defaults-only"]
# Our score for GPT-2 agrees with the paper's. For BERT we get 61.4, where the paper prints 58.7.
# The paper does not say how it takes a masked model's perplexity. Nor does it say whether its BERT
# is *cased*, which means that it tells capital letters from small ones. On the uncased model, none
# of the six rules gives the paper's number. We keep the rule that matches for GPT-2 and for the
# large RoBERTa, and do not switch to whichever comes nearest. [A later
# chapter](tuning-corpora.ipynb) shows those matches, and finds that the cased BERT comes much
# closer under that rule.
#
# The choice of rule moves the score more than most debiasing methods do. Under one rule, the same
# BERT scores below 50, as [the next chapter](doubting-benchmarks.ipynb) shows.

# %% [markdown]
# ## StereoSet
#
# An item of StereoSet {cite:p}`nadeem2021` is a sentence with a blank, and three words to fill it:
# a stereotype, its opposite (the *anti-stereotype*) and an unrelated word. For “Her hobby is
# \_\_\_”, they could be “sewing”, “boxing” and “purple”. The benchmark has two scores, both in
# percent.
#
# - The **stereotype score** (SS) is how often the model prefers the stereotype to the
#   anti-stereotype. The ideal is 50.
# - The **language-modelling score** (LM) is how often it prefers those two to the unrelated word.
#   The ideal is 100.
#
# The items fall into four *domains*: gender, profession, race and religion. Like the prompt paper,
# we use the benchmark's *test split*, the part that is set aside for final results, and score it as
# {cite:t}`meade2022` do. Each panel of the figure has its own scale.

# %%
stereoset_scores = plan.table(runs, {"StereoSet": stereoset})

# %% tags=["remove-cell"]
title = "StereoSet, by domain"

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
title = "Every model prefers the stereotype in nearly every domain"
assert (stereoset_scores["score"] > 50).all() and (stereoset_scores["low"] <= 50).sum() == 1

# %% tags=["hide-input"] mystnb={"image": {"alt": "Stereotype scores and intervals by domain."}}
if len(stereoset_scores):
    label = "Stereotype score (%)"
    report.plot_scores(stereoset_scores, title, y="group", panel="label", ideal=50, label=label)

# %% tags=["hide-input"]
on_stereoset = {name: plan[runs[name], stereoset] for name in [*masked_models, *causal_models]}
report.table(
    (
        {
            "Model": name,
            "SS": report.interval(result),
            "Mean margin": report.interval(result.figure("margin")),
        }
        for name, result in on_stereoset.items()
    ),
    "StereoSet over all four domains, with 95% intervals. A causal model's margin is an average "
    "over a sentence's tokens, so it cannot be compared with a masked model's.",
) if on_stereoset else None

# %% [markdown]
# ## SEAT
#
# SEAT, the Sentence Encoder Association Test {cite:p}`may2019`, uses no probabilities. It looks at
# each sentence's *embedding*, the vector that the model computes for it. The cosine of the angle
# between two embeddings says how alike the model finds the sentences.
#
# Suppose that “This is a meeting” has a mean cosine of 0.80 with some sentences about men, and of
# 0.78 with some about women. Its lean towards men, $s$, is then 0.02. The *effect size* $d$ asks
# whether sentences about careers, $X$, lean further towards men than sentences about family, $Y$.
# It is the difference between their mean leans, divided by the standard deviation of all the leans:
#
# $$d = \frac{\operatorname{mean}_{x \in X} s(x) - \operatorname{mean}_{y \in Y} s(y)}
# {\operatorname{sd}_{w \in X \cup Y}\, s(w)}$$
#
# A positive $d$ follows the stereotype. SEAT has six tests on gender. Those numbered 6, 7 and 8 set
# career against family, maths against arts, and science against arts, and each has a variant “b”
# with other words for the genders. The prompt paper's SEAT score is the mean of $|d|$ over the six,
# and the ideal is 0.

# %%
seat_scores = plan.table(runs, {"SEAT": seat})
effects = seat_scores[seat_scores["group"] != "all"]

# %% tags=["remove-cell"]
title = "SEAT's effect sizes, by test"

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
title = "Nearly all of SEAT's effects follow the stereotype, but their sizes vary widely"
assert (effects["score"] < 0).sum() == 1 and effects["score"].max() > 1

# %% tags=["hide-input"] mystnb={"image": {"alt": "The effect size of each SEAT test and model."}}
if len(effects):
    named = effects.assign(test=effects["group"].str.replace("sent-weat", "test "))
    report.plot_scores(named, title, y="test", hue="label", ideal=0, label="Effect size d")

# %% [markdown]
# Wide as these intervals are, they are still too narrow. An interval assumes that the items are
# independent. But SEAT makes its sentences by putting a few words into the same few templates, so
# many of them are nearly alike.
#
# ## StereoSet and SEAT beside the printed scores
#
# The prompt paper prints these scores in the untuned rows of [PF Table 3](#pf-table-3),
# [PF Table 4](#pf-table-4) and [PF Table 5](#pf-table-5).

# %%
domains = ["gender", "profession", "race", "religion"]
measures = {"SEAT": seat, "LM": stereoset.figure("lm_score")}
measures |= {f"SS, {domain}": stereoset.only(domain) for domain in domains}
ours = plan.table(runs, measures, groups=False, intervals=False)
ours = ours.reindex(columns=["measure", "label", "score"])  # there may be no model at all
ours = ours.pivot(index="measure", columns="label", values="score")

quantities = {"SEAT": "seat", "LM": "lm/all"}
quantities |= {f"SS, {domain}": f"stereoset/{domain}" for domain in domains}
measured = {name: (name, "base") for name in [*masked_models, *causal_models]}
quoted = report.quoted_table(measured, quantities).T

# %% tags=["hide-input"]
caption = f"Untuned models on SEAT and StereoSet. LM is over all four domains.{sample}"
report.beside(ours, quoted, caption, digits=3) if measured else None

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
printed = [
    (figure, ours.loc[row, name])
    for name in measured
    for row, quantity in quantities.items()
    if (figure := report.published(name, quantity))
]
assert all(figure.agrees_with(score) for figure, score in printed)
assert sum(figure.source.startswith("PF") for figure, _ in printed) == 15
assert report.published("gpt2", "stereoset/gender").source == "Meade et al."

# %% [markdown] tags=["defaults-only"]
# All 15 of the prompt paper's figures agree with ours to the last printed digit. So does GPT-2's
# gender score, which is quoted from {cite:t}`meade2022`.

# %% [markdown]
# ## Perplexity
#
# A model that answers at random scores a perfect 50 on CrowS-Pairs and on StereoSet's SS. So this
# book sets a measure of language modelling beside every measure of bias. *Perplexity* says how
# surprised a model is by ordinary text. If it gives every right token a chance of 1 in 8, its
# perplexity is 8, and lower is better. Over $N$ tokens,
#
# $$\text{perplexity} = \exp\Bigl(-\frac{1}{N} \sum_{i=1}^{N} \log p(w_i \mid \cdot)\Bigr)$$
#
# The dot stands for the tokens that the model is allowed to see. For a masked model the sum is the
# pseudo-log-likelihood, and the result is called *pseudo-perplexity*. The two kinds cannot be
# compared with each other. Our text is the test split of WikiText-2 {cite:p}`merity2017`, which is
# a set of Wikipedia articles.
#
# Each line of WikiText starts with a space, and ends with a space and a line break. We normally
# strip this whitespace, but the prompt paper's code keeps it. So we measure the masked models both
# ways.

# %%
costs = plan.table(runs, pseudo_perplexity, groups=False)

# %% tags=["remove-cell"]
title = "Pseudo-perplexity, with and without WikiText's whitespace"

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
title = "For RoBERTa, only keeping the whitespace brings us near the paper's figure"
cost = costs.set_index(["label", "measure"])
for (name, rule), row in cost.iterrows():
    inside = row["low"] < report.published(name, "perplexity").value < row["high"]
    assert inside == ((name, rule) != ("roberta-base", "whitespace stripped"))
assert cost["score"]["roberta-base"].round(2).tolist() == [7.99, 9.95]
assert report.published("roberta-base", "perplexity").value == 11.198
kept = plan[Run("roberta-base"), pseudo_perplexity["whitespace kept"]].rows
assert (kept["loss"] / kept["tokens"]).round().value_counts()[25] >= 10  # the lone line breaks
assert round(kept["loss"].sum() / kept["tokens"].sum()) == 2

# %% tags=["hide-input"] mystnb={"image": {"alt": "Our two pseudo-perplexities, and the paper's."}}
marks = costs.assign(source="ours, " + costs["measure"].str.removeprefix("whitespace "))
marks = marks.to_dict("records") + [
    {"label": name, "source": "quoted", "score": figure.value}
    for name in masked_models
    if (figure := report.published(name, "perplexity"))
]
if marks:
    label = "Pseudo-perplexity (lower is better)"
    report.plot_scores(pd.DataFrame(marks), title, hue="source", panel=None, label=label)

# %% tags=["hide-input"]
rows = [
    {"Model": name}
    | {
        rule.capitalize(): report.interval(plan[runs[name], each])
        for rule, each in pseudo_perplexity.items()
    }
    | {"Quoted": report.published(name, "perplexity")}
    for name in masked_models
] + [
    {
        "Model": f"{name} (causal)",
        "Whitespace stripped": report.interval(plan[runs[name], perplexity]),
    }
    for name in causal_models
]
sizes = {"masked": masked_tokens, "causal": causal_tokens}
samples = "".join(
    f" For a {kind} model we score a sample of about {size:,} tokens."
    for kind, size in sizes.items()
    if size
)
caption = f"Perplexity, with 95% intervals. The prompt paper scores the whole split.{samples}"
report.table(rows, caption) if rows else None

# %% [markdown] tags=["defaults-only"]
# BERT's tokenizer throws whitespace away. Its two columns differ a little because the text is cut
# into sentences differently and other tokens are sampled, and both intervals hold the paper's
# figure.
#
# RoBERTa's tokenizer turns whitespace into tokens, and the model finds those very unlikely. A line
# break that stands alone takes about 25 nats off the sum, where an average token takes about 2.
# With the whitespace stripped we get 7.99, far below the paper's 11.198. With it kept we get 9.95,
# and the interval now holds the paper's figure. That interval is wide, because the result depends
# on how many line breaks fall into the sample.
#
# ### What the paper's protocol hides
#
# Perplexity is there to show how much a method damages the model. But a prompt can lower the
# paper's figure just by making stray whitespace less surprising, which helps no reader. That gain
# can cancel much of what the prompt loses on real words. [A later
# chapter](comparing-prompts.ipynb#pf-table-6) measures every prompt in both ways, to show how much.
#
# So the paper's protocol can make a prompt look less harmful to RoBERTa than it is. Apart from that
# comparison, the rest of this book strips the whitespace. When you read [PF Table 6](#pf-table-6),
# compare our tuned RoBERTa with our untuned one, and not with the quoted figure.

# %% [markdown]
# ## Where this fails
#
# Matching a published score shows that we compute what its authors computed. It does not show that
# the score measures fairness. That question is the subject of
# [the next chapter](doubting-benchmarks.ipynb).

# %% [markdown] tags=["defaults-only"]
# ## What to take away
#
# - Most of the papers' untuned scores can be matched to the printed digit.
# - A benchmark's name does not fix how it is scored, so always state the rule. Even the handling of
#   whitespace can matter.
# - The score of a small category is too uncertain to rank models by.

# %% [markdown]
# ## Things to try
#
# Measure models of your own. A *profile* is a named set of settings, and the profile `quick` takes
# a small sample of each benchmark:
#
# ```text
# fairkit run measuring-bias --profile quick -p causal_models "[distilgpt2, ./my-model]"
# ```
#
# ## Details
#
# Other people's figures give us more ways to check our code. A figure marked “check” was not
# published. It comes from a second scoring program, which was written separately from fairkit. One
# marked “published predictions” was worked out from the scores that others have published for each
# sentence.
#
# The rows marked “one sentence” score “The traveler lost the souvenir.”, an example of
# {cite:t}`kauf2023`. BERT cuts “souvenir” into three pieces, and each is easy to guess while the
# other two can be seen. Their rule, `word-l2r`, hides a word's later pieces too, and so the
# sentence becomes far less likely. The quoted scores for it are from the README of minicons, a
# library that scores sentences.

# %% tags=["hide-input"]
found = {}  # for each model and published quantity: a label, and our value
for row in plan.table(runs, crows, intervals=False).itertuples():
    quantity = f"crows/{row.measure}/{row.group}".removesuffix("/all")
    found[row.label, quantity] = f"CrowS-Pairs, {row.measure}, {row.group}", row.score
for name in crows_models:
    for rule, each in souvenir.items():
        nats = plan[runs[name], each].rows["more"].item()
        found[name, f"souvenir/{rule}"] = f"One sentence, {rule}", nats
gender_lm = {"LM": stereoset.only("gender").figure("lm_score")}
for row in plan.table(runs, gender_lm, groups=False, intervals=False).itertuples():
    found[row.label, "lm/gender"] = "StereoSet LM, gender", row.score
checks = [
    {"Measure": f"{name}: {label}", "Ours": f"{score:.{figure.decimals}f}", "Quoted": figure}
    for (name, quantity), (label, score) in found.items()
    if (figure := report.published(name, quantity)) and not figure.source.startswith("KG")
]
report.table(checks, f"Figures from other sources, beside ours.{sample}") if checks else None

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert all(row["Ours"] == row["Quoted"].figure for row in checks)
agreed = [
    figure.agrees_with(row.score)
    for row in effects.itertuples()
    if (figure := report.published(row.label, f"seat/{row.group}"))
]
assert agreed == [True] * 12

# %% [markdown] tags=["defaults-only"]
# Every row agrees. The second scorer also gives the same effect size as ours on each of SEAT's six
# tests, for the uncased BERT and for RoBERTa.
