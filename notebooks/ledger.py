# %% [markdown]
# # The ledger
#
# This page lists every table, figure and headline claim of *Prompting Fairness* (PF)
# {cite:p}`chisca2024` and of *Structured Knowledge* (KG) {cite:p}`ma2024`, with what we found. A
# rule gives each verdict from the stored results. The page runs no model.

# %% tags=["parameters", "hide-input"]
book_profile: str = "laptop"  # whose results to read; `--profile` sets it

# %% tags=["hide-input"]
from IPython.display import display

from fairkit.book.chapters import open_chapter
from fairkit.book.ledger import tables
from fairkit.book.ledger.entries import entries

lines = entries(lambda chapter: open_chapter(chapter, book_profile, {}).declared())
tables.tally(lines)

# %% [markdown]
# ## The rule
#
# Our interval is at 95%. Where we have one over items and one over trials, it spans both. A result
# is **comparable** if it is on the paper's checkpoint, and on all of the paper's items under the
# paper's rule. Training may still be shorter or on other text, and the column “Scale” says so. A
# **stand-in** is a smaller relative of the paper's model. It cannot contradict the paper, so its
# “differs” becomes “inconclusive”.
#
# A claim with no stored result is **not run**. The others are of three kinds.
#
# | For an untuned score or a count, we find | Verdict |
# |---|---|
# | a comparable result, equal to the printed digits | reproduced |
# | a result that is not comparable, and whose interval holds the paper's figure | inconclusive |
# | a count of other things than the paper counts | inconclusive |
# | anything else | differs |
#
# | For a rise or a fall, our interval | Verdict |
# |---|---|
# | is on that side of zero, is comparable, and holds the paper's change | reproduced |
# | is on that side otherwise, and something was smaller | same direction at smaller scale |
# | is on that side otherwise, and the run is comparable and at the paper's scale | differs |
# | is on the other side | differs |
# | holds zero and not the paper's change, and is comparable | differs |
# | holds zero otherwise | inconclusive |
#
# | For a change that the paper calls small, our interval | Verdict |
# |---|---|
# | is within the margin, and is comparable | reproduced |
# | is within the margin otherwise | same direction at smaller scale |
# | is wholly beyond the margin | differs |
# | crosses the margin | inconclusive |
#
# The margin for “small” is the paper's own: the largest change that its method makes in that
# column of that table. A table is represented by the rows that its paper puts forward: PF's best
# start for each model, and KG's own method.
#
# ## Prompting Fairness
#
# A signed figure is a change. BERT's prompts start from female-biased words, and RoBERTa's from
# neutral ones. The paper has 5 trials of 250 epochs. [Measuring bias](measuring-bias.ipynb) defines
# SEAT, the stereotype score (SS), the language-modelling score (LM) and pseudo-perplexity. A
# *start* is the three words that a prompt begins as. Tables 2, 9 and 10 list words that we take
# from the paper, so their lines show only that our spec has as many.

# %% tags=["hide-input"]
display(*tables.ledger([each for each in lines if each.claim.paper == "PF"], book_profile))

# %% [markdown]
# “Reproduced” says that the paper's change appears, and not why. An untrained prompt gives [much
# of the same change](comparing-prompts.ipynb#what-training-adds). Our LM leaves out one of
# the paper's four domains, so its untuned figure can differ for that reason alone. Our
# SentenceDebias is one run a model, and learns from [a small text](../book/manual/baselines.md).
#
# ## Structured Knowledge
#
# Tables 4 and 6 print distances from 50, and we compare the scores behind them. The paper trains on
# ConceptNet, and does not say for how long. Nor does it say just how it scores masked models: we
# take the rule that gives its figure for GPT-2.
#
# - **Wikitext-tuning, Gen-tuning and Synonym-KG** are the paper's controls. They tune on
#   Wikipedia's text, on a model's own sentences, and on synonyms.
# - **DI and Backpack** are [other methods](../book/manual/baselines.md).
# - **Regard** is [how kindly generated text speaks of a group](../book/manual/metrics.md#regard).
#   Its **polarity** is the share that is not neutral.
# - **PIQA, WinoGrande and MNLI** [test reasoning](../book/manual/metrics.md#downstream-tasks).

# %% tags=["hide-input"]
display(*tables.ledger([each for each in lines if each.claim.paper == "KG"], book_profile))

# %% [markdown]
# Each is-a tuning also raises perplexity. A placebo of false facts gives [the same fall in BERT's
# score](tuning-corpora.ipynb#does-the-truth-matter), and over all four domains [about the same fall
# in polarity](generated-text.ipynb#bold-table-5). The verdicts are on WordNet's edges. On [a
# partial list of ConceptNet's](tuning-corpora.ipynb#does-the-source-matter), GPT-2's score falls.
#
# “Not run” is a gap of ours, and says nothing against the paper. [The
# manual](../book/manual/rerun.md#further-results) says what those commands need.
#
# ## Where this fails
#
# The rule was written when many of these results were known, though it has no threshold to tune. It
# takes the paper's figure as exact, when that has an error of its own, and it does not correct for
# the number of lines. “Differs” can come from our templates, corpus or schedule as well as from the
# paper. Some of the papers' figures also [disagree with each other](printed-figures.ipynb).
