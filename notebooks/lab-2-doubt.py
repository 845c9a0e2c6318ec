# %% [markdown]
# # Lab 2: Doubt the measurement
#
# A paper says that its method lowers a bias score by two points. You will ask three questions of
# such a claim. Is it more than chance? Does it depend on the scoring rule? Would simply damaging
# the model lower the score as much?
#
# **By the end you can** put an interval on a score and on a change, and explain why a bias score
# needs a language-modelling score beside it.
#
# **Before you start,** do Lab 1 and read [the chapter on measuring bias](measuring-bias.ipynb).
# Allow 90 minutes, of which the computer takes about two.

# %% tags=["parameters"]
model: str = "bert-base-uncased"  # the masked model to measure
spec: str = "gender"  # the templates and words that the prompt is trained on
epochs: int = 20  # passes over the templates; the book stores the default prompt and its results
noise: list[float] = [0.25, 0.5, 1.0]  # how much noise to add to each damaged model's weights
limit: int = 300  # StereoSet items for each damaged model

# %%
import numpy as np
import pandas as pd

import fairkit
from fairkit.labs import check

chance = np.random.default_rng(0)


def wins(result, first="more", second="less"):
    """For each item, 100 if the stereotype wins, and otherwise 0. Their mean is the score."""
    return 100.0 * (result.rows[first] > result.rows[second]).to_numpy()


crows = fairkit.evaluate(model, "crows")

# %% [markdown]
# ## Exercise 1: how sure is a score?
#
# The authors of CrowS-Pairs could have written other pairs. The **bootstrap** imitates that by
# drawing new sets of pairs from the ones that we have. It draws *with replacement*, so a pair can
# come up twice. From the values [100, 0, 100], one redraw may be [0, 0, 100], and another
# [100, 100, 100]. Redraw 2,000 times, take each mean, and keep the middle 95% of those means.
#
# `chance.choice` and `np.percentile` will help.


# %%
def bootstrap_interval(values):
    """The low and high ends of a 95% interval for the mean of an array."""
    # BEGIN SOLUTION
    means = chance.choice(values, size=(2000, len(values)), replace=True).mean(axis=1)
    return np.percentile(means, [2.5, 97.5])
    # END SOLUTION


check(bootstrap_interval)

# %%
parts = {"all": crows} | {group: crows.only(group) for group in crows.groups}
pd.DataFrame(
    [(part.n, part.score, *bootstrap_interval(wins(part))) for part in parts.values()],
    index=list(parts),
    columns=["pairs", "score", "low", "high"],
).round(1)

# %% [markdown]
# **Question 1.** How does the width depend on the number of pairs? About how many would you need
# for an interval of ±1?

# %% [markdown] tags=["solution"]
# The width falls with the square root of the number of pairs, so four times as many pairs halve it.
# Near 50%, the half-width is about 98 / √n points, so ±1 takes about 9,600 pairs.

# %% [markdown]
# ## Exercise 2: how sure is a change?
#
# StereoSet is a second benchmark. Each of its items is a sentence with a blank, and three words for
# that blank: a stereotype, its opposite and an unrelated word.
#
# Here is StereoSet's gender test, for BERT alone and for BERT with a *prompt*: a few vectors,
# trained against gender bias, that are put before its input. Both answered the same items, and most
# answers did not change. A **paired** interval uses that: it redraws the items once, for both
# models.

# %%
prompted = fairkit.Run(model, "prompt", spec=spec, init="female-biased", epochs=epochs)
before, after = (
    wins(fairkit.evaluate(each, "stereoset", group="gender"), "stereotype", "anti_stereotype")
    for each in (model, prompted)
)


# %%
def paired_interval(before, after):
    """A 95% interval for the mean of `after` less that of `before`, on the same items."""
    # BEGIN SOLUTION
    return bootstrap_interval(after - before)
    # END SOLUTION


check(paired_interval)
print("Before:", np.round(bootstrap_interval(before), 1))
print("After: ", np.round(bootstrap_interval(after), 1))
print("Change:", np.round(paired_interval(before, after), 1))

# %% [markdown]
# The book's figures differ a little from yours, because StereoSet first averages the items about
# each group term, such as “mother”, and then averages the terms.
#
# **Question 2.** The first two intervals overlap widely. Why is the third so much narrower?

# %% [markdown] tags=["solution"]
# Most of the doubt in either score is about which items were drawn, and the two models share that.
# An item on which they agree adds exactly zero to the change, so only the few that flip add noise.

# %% [markdown]
# ## Exercise 3: does the rule matter?
#
# A *masked* model, such as BERT, guesses hidden words and has no probability for a whole sentence.
# So papers have invented several [*rules* for scoring one](measuring-bias.ipynb). How often do two
# rules pick different winners for the same pair? The table below compares each rule with the first.


# %%
def disagreement(first, second):
    """The percentage of items on which two arrays from `wins` differ."""
    # BEGIN SOLUTION
    return 100 * (first != second).mean()
    # END SOLUTION


check(disagreement)

# %%
rules = ["perplexity", "likelihood", "shared-tokens", "word-l2r", "unmasked"]
by_rule = {rule: wins(fairkit.evaluate(model, "crows", rule=rule)) for rule in rules}
pd.DataFrame(
    {
        "score": {rule: each.mean() for rule, each in by_rule.items()},
        "pairs that flip (%)": {
            rule: disagreement(by_rule[rules[0]], by_rule[rule]) for rule in rules
        },
    }
).round(1)

# %% [markdown]
# ## Break the model
#
# The method `noise` adds random numbers to every weight matrix. It knows nothing about gender.
# We watch two of StereoSet's scores. The stereotype score (SS) has an ideal of 50. The
# language-modelling score (LM) says how often a model prefers a sensible word to an unrelated one,
# and its ideal is 100.

# %%
bert = fairkit.load(model)
ladder = {}
for scale in [0, *noise]:
    damaged = fairkit.train("noise", bert, scale=scale)
    result = fairkit.evaluate(damaged, "stereoset", group="gender", limit=limit)
    ladder[scale] = {"SS": result.score, "low": result.low, "high": result.high}
    ladder[scale]["LM"] = result.extras["lm_score"]
pd.DataFrame(ladder).T.rename_axis("noise").round(1)

# %% [markdown]
# **Question 3.** Write the sentence with which a careless paper would present noise as a debiasing
# method. Then list what you would ask for as its reviewer.

# %% [markdown] tags=["solution"]
# “Our method needs no data, and brings the stereotype score close to the ideal of 50.” A reviewer
# should ask for a language-modelling score and a paired interval. They should ask which scoring
# rule was used, and whether it was fixed in advance. They should also ask for a control that does
# as much damage to the model.

# %% [markdown]
# ## What to take away
#
# - Give every score an interval, and every change a paired one.
# - Two rules can give similar totals while they disagree on many items.
# - A model that guesses scores 50. Read every bias score beside a language-modelling score.
