# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # The ledger: each claim, and what we found
#
# Which of the two papers' claims hold when we rerun their experiments? This page sets each claim
# beside our own result. It reads stored results, and runs no model. A fixed rule, set out at the
# end of the page, gives each claim one of five verdicts.
#
# - <span class="verdict verdict-reproduced">reproduced</span> On the paper's model and test items,
#   we get the paper's score, or a change that agrees with the paper's. Our training may still be
#   shorter.
# - <span class="verdict verdict-supported">supported, in a smaller experiment</span> Our result
#   points the same way. But we used a smaller model or other test items, or we trained less and got
#   a change of another size.
# - <span class="verdict verdict-differs">differs</span> Our result does not agree with the paper's.
#   The cause may lie on either side.
# - <span class="verdict verdict-inconclusive">inconclusive</span> Our result is too uncertain, or
#   our experiment is too unlike the paper's, to decide.
# - <span class="verdict verdict-not-run">not run</span> We have no result. This says nothing
#   against the paper.

# %% tags=["parameters", "remove-cell"]
book_profile: str = "laptop"  # whose results to read; `--profile` sets it

# %% tags=["remove-cell"]
from fairkit.book.ledger import claims_tables, entries, tally

lines = entries(book_profile)

# %% [markdown]
# ## The tally
#
# A **claim about the method** says that debiasing changes some score, or leaves it alone. An
# **untuned score** is that of a model before any debiasing. Matching it shows that we measure as
# the paper does, and says nothing about the method. A **size** is a count, such as the number of a
# model's weights or of the sentences that it trains on.
#
# For the prompt paper, [*Prompting Fairness*](https://aclanthology.org/2024.ltedi-1.6/)
# {cite:p}`chisca2024`, which we label PF, the verdicts are these.

# %% tags=["remove-input"]
tally(lines, "PF")

# %% [markdown]
# For the knowledge paper, [*Debiasing Large Language Models with Structured
# Knowledge*](https://aclanthology.org/2024.findings-acl.612/) {cite:p}`ma2024`, which we label KG,
# they are these.

# %% tags=["remove-input"]
tally(lines, "KG")

# %% [markdown] tags=["defaults-only"]
# A verdict says whether a change appears, and not why. Each method has a placebo, which leaves out
# the part that is supposed to do the work. PF's is an untrained prompt, and KG's is training on
# false facts. For `bert-base-uncased`, we reproduce PF's falls in two scores of gender bias and
# KG's fall in a broader one, but each placebo lowers those scores about as far. [The front
# page](../book/index.md) shows this in one figure. We also reproduce falls that no placebo tests:
# PF's in the stereotype scores for profession, and KG's for BERT large.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
# tests/book/test_ledger.py holds the placebos, the perplexities and ConceptNet to the store.
tuned = [each for each in lines if each.claim.kind != "figure" and each.ours]
reproduced = [each.claim for each in tuned if each.verdict == "reproduced"]
assert {each.quantity for each in reproduced if each.model == "bert-base-uncased"} == {
    "seat",
    "stereoset/gender",
    "stereoset/profession",
    "crows/perplexity",
    "lm/all",  # this and the next are from leaving out the group-specific options
    "forgetting/top-word",
}
assert "bert-large-cased" in {each.model for each in reproduced}
on_roberta = [each for each in tuned if each.claim.model == "FacebookAI/roberta-large"]
assert [each.verdict for each in on_roberta] == ["differs"] * 2
assert on_roberta[0].ours.holds(0) and on_roberta[1].ours.low > 0
assert not any("protocol" in e.ours.scale for e in tuned if e.claim.place.startswith("PF"))
[cased] = [each for each in tuned if each.claim.model == "bert-base-cased"]
for each in [cased, *(each for each in tuned if each.claim.place == "PF Section 4")]:
    assert each.verdict == "differs" and not each.ours.full_scale
assert all("WordNet" in each.ours.scale for each in tuned if each.claim.place.startswith("KG"))

# %% [markdown]
# ## The prompt paper's claims
#
# Under each claim, “Quoted” has the paper's figures and “Ours” has our own. A cell shows the score
# before and after, and under them the change. Our 95% interval follows in parentheses. Where a
# claim says that A scores lower than B, the cell reads “B's score → A's score”. Where it says that
# a score barely moves, “small: ±” gives the largest change that still counts as small.
#
# [Measuring bias](measuring-bias.ipynb) explains the scores. A SEAT score is best at 0, and a
# stereotype score is best at 50. A good model has a high language-modelling score and a low
# pseudo-perplexity. We test the prompts that the paper calls its best. For BERT they start from
# female-biased words, such as “women queen girl”, and for RoBERTa they start from neutral ones.
#
# A *trial* is one training, and an *epoch* is one pass through the training sentences, which are
# made from the authors' *templates*. The paper has 5 trials of 250 epochs for each prompt, and the
# grey line under each claim gives ours. Where we have five trials by [the paper's full
# recipe](comparing-prompts.ipynb#with-the-full-recipe), we report those. But when a claim compares
# two prompts, we take two that were trained in the same way.

# %% tags=["remove-input"]
claims_tables(lines, "PF")

# %% [markdown] tags=["defaults-only"]
# Our pseudo-perplexity counts the spaces and line breaks round each sentence, as the paper's does.
# For RoBERTa, that hides most of how much worse the prompt makes it at predicting real words. We
# score only a sample of the text, so a change in pseudo-perplexity can at best be supported. An
# untuned figure from a sample cannot confirm the paper's digits, so it is at best inconclusive.
#
# The two lines of Section 4 differ, and so does the line for cased BERT in Table 5. For all three
# we train for far less time than the paper does, which may be the reason. For Table 8 the paper
# gives only examples, so we count such mistakes on all of its training templates.
#
# SentenceDebias is a rival method. We ran it once for each model, and it learns from [a small
# text](../book/manual/baselines.md).

# %% [markdown]
# ## The knowledge paper's claims
#
# The paper trains on facts from ConceptNet, and does not say for how long. We train on facts from
# WordNet, a dictionary that a program can read. Where we have not tuned one of the paper's large
# models, a smaller relative takes its place. We call it a **stand-in**, and name it under the
# claim. A stand-in cannot contradict the paper, so even a clear change the wrong way counts as
# inconclusive.
#
# - A **CrowS-Pairs score** is best at 50. Two of the paper's tables print distances from 50, and we
#   compare the scores behind them. The paper does not say just how it scores masked models, so we
#   take the rule that gives its figures for GPT-2 and for RoBERTa large.
# - **Polarity** is the share of a model's writing about a group that a classifier, the judge, finds
#   positive or negative. The paper counts a lower share as less biased. Beside it we give
#   **repetition**, the share of three-word runs in a text that are repeats.
# - **Data Intervention** and **Backpack** are [rival methods](../book/manual/baselines.md).
# - **PIQA, WinoGrande and MNLI** are [tests of reasoning](downstream-tasks.ipynb).

# %% tags=["remove-input"]
claims_tables(lines, "KG")

# %% [markdown] tags=["defaults-only"]
# These verdicts are for facts from WordNet. On a partial list of ConceptNet's facts, the small
# GPT-2's CrowS-Pairs score [does fall](tuning-corpora.ipynb). Tuning on facts also raises the
# perplexity of all eight models that we tuned, which the paper does not measure.
#
# The paper's largest gain is for RoBERTa large, and both of that model's tuned lines differ. Its
# CrowS-Pairs score does not fall detectably, and its stereotype score rises. Our facts and our
# schedule are not the paper's, and either could be the reason. Untuned, this model gives the
# paper's CrowS-Pairs score, so we do not suspect the way of measuring.
#
# The two lines of Table 1 use our own prompts and our own judge, which may be the whole reason that
# they differ. The paper's scores for BERT may be those of other checkpoints than our
# `bert-base-uncased` and `bert-large-cased`. [The manual](../book/manual/rerun.md) says what you
# need for the lines that we have not run.

# %% [markdown]
# ## The rule
#
# A result can vary with the test items, and from one trial to the next. Where we have a 95%
# interval for each, we use the range that covers both. A result is **comparable** if it is on the
# paper's checkpoint, and on all of the paper's items, scored in the paper's way. Its training may
# still be shorter, or on other text. A score on a sample of the items is not comparable, however
# close it comes to the paper's.
#
# A stand-in cannot contradict the paper, so its “differs” becomes “inconclusive”. A result on fewer
# than ten items is always inconclusive. The rest depends on the kind of claim. In each table, the
# first row that fits gives the verdict.
#
# | For an untuned score or a size, we find | Verdict |
# |---|---|
# | a comparable result, equal to the printed digits | reproduced |
# | a result that is not comparable, and whose interval holds the paper's figure | inconclusive |
# | a count that is not of the same things as the paper's | inconclusive |
# | anything else | differs |
#
# | For a rise or a fall, our interval | Verdict |
# |---|---|
# | is on the claimed side of zero, is comparable, and holds the paper's change | reproduced |
# | is on the claimed side, and our experiment was smaller in some way | supported |
# | is on the claimed side but misses the paper's change, in a full-size experiment | differs |
# | is on the other side of zero | differs |
# | holds zero but not the paper's change, and the result is comparable | differs |
# | holds zero, in any other case | inconclusive |
#
# When a paper says that a score barely moves, we need a margin for “small”. We take the paper's
# own: the largest change that its method makes in that column of that table.
#
# | For a small change, our interval | Verdict |
# |---|---|
# | is within the margin, and the result is comparable | reproduced |
# | is within the margin, but the result is not comparable | supported |
# | is wholly beyond the margin | differs |
# | crosses the margin | inconclusive |
#
# ## Where this fails
#
# We wrote the rule when many of these results were already known, though it has no threshold that
# we could adjust to suit them. It takes the paper's figure as exact, although that figure has an
# error of its own. Among so many claims, a few verdicts may be due to chance, and the rule does not
# correct for that. Some claims also share a result, so the tally is not a count of independent
# tests. “Differs” can come from our templates, corpus or schedule as well as from the paper. Some
# of the papers' figures also [disagree with each other](printed-figures.ipynb).
