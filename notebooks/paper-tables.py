# %% [markdown]
# # The papers' tables and figures
#
# The two papers have 24 tables and 2 figures between them. This page says what each one shows,
# and links to our version of it. The label PF stands for the prompt paper, and KG for the
# knowledge paper.
#
# Where a table makes claims that we can test, a verdict says how many of them came out as in the
# paper. Claims about a method are counted apart from the scores of untuned models, which only show
# that we measure as the paper does. [The ledger](ledger.ipynb) has the figures behind each verdict,
# and the rule that gives it.

# %% tags=["parameters", "remove-cell"]
book_profile: str = "laptop"  # whose results to read; `--profile` sets it

# %% tags=["remove-cell"]
from fairkit.book.ledger import index_table, places

found = places(book_profile)

# %% [markdown]
# ## The prompt paper
#
# [*Prompting Fairness*](https://aclanthology.org/2024.ltedi-1.6/), by {cite:t}`chisca2024`, learns
# three vectors to put before a model's input.

# %% tags=["remove-input"]
index_table(found, "PF")

# %% [markdown]
# ## The knowledge paper
#
# [*Debiasing Large Language Models with Structured
# Knowledge*](https://aclanthology.org/2024.findings-acl.612/), by {cite:t}`ma2024`, trains a model
# further on plain facts about people.

# %% tags=["remove-input"]
index_table(found, "KG")
