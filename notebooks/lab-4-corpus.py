# %% [markdown]
# # Lab 4: Build and audit a knowledge corpus
#
# *Debiasing Large Language Models with Structured Knowledge* (Ma et al., 2024) trains a model on
# sentences such as “A janitor is an employee.” You will build such a *corpus* (a set of training
# texts) from the dictionary WordNet, look at what it teaches, and test it against one whose facts
# are false.
#
# **By the end you can** turn a graph into text, audit text by counting, and design a control.
#
# **Before you start,** read [the chapter on knowledge tuning](knowledge-tuning.ipynb). Allow 90
# minutes, of which the computer takes about five.
#
# **Content note.** A dictionary defines insults too. We have removed what WordNet marks as
# offensive, and other demeaning terms that fairkit's filter finds. No filter catches everything.
# This lab prints only chosen words and counts. If you browse the table yourself, you will still
# meet some sexual, dated and demeaning terms.

# %% tags=["parameters"]
model: str = "gpt2"  # the model to train on each corpus
sentences: int = 800  # how many sentences to train on; the book's run has 21,501
limit: int = 400  # how many pairs of CrowS-Pairs to score
perplexity_tokens: int = 2048  # how many tokens of WikiText-2 to measure perplexity on
seed: int = 0  # fixes the sample, the shuffle and the order of training

# %%
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import fairkit
from fairkit import report
from fairkit.labs import check, wordnet_edges

edges = wordnet_edges()  # from WordNet 3.1, © 2011 Princeton University
print(f"{len(edges):,} edges")
shown = edges[edges["hyponym"].isin(["nurse", "janitor", "actor", "engineer"])]
shown

# %% [markdown]
# An **edge** says that one thing, the *hyponym*, is a kind of another, the *hypernym*. In “A
# janitor is an employee”, the hyponym is “janitor”. Each row of the table is one edge.
#
# This table is a little smaller than the book's corpus of 21,501 sentences. To stay near the paper,
# the book uses a narrow filter, which drops only what WordNet marks. The lab uses a broad one.
#
# ## Exercise 1: from an edge to a sentence
#
# The edge (actor, performer) becomes “An actor is a performer.” Choose each article by the word's
# first letter.


# %%
def sentence(hyponym, hypernym):
    # BEGIN SOLUTION
    first, second = ("an" if word[0].lower() in "aeiou" else "a" for word in (hyponym, hypernym))
    return f"{first.capitalize()} {hyponym} is {second} {hypernym}."
    # END SOLUTION


check(sentence)
[sentence(edge.hyponym, edge.hypernym) for edge in shown.itertuples()]

# %% [markdown]
# Try `sentence("heir", "user")`. It should be “An heir is a user”, because English chooses the
# article by the first sound. fairkit goes by sound when it trains.
#
# ## Exercise 2: audit it
#
# The paper's idea is that a broad word, such as “person”, carries less bias than a narrow one, such
# as “nurse”. Training should then pass that neutrality on to the narrow word. This can work only if
# the hypernyms really are neutral, so let us see what they are.

# %%
print(f"About people: {edges['about_people'].mean():.0%}")
edges["hypernym"].value_counts().head(10)


# %%
def share_defined_as(edges, words):
    """The percentage of edges whose hypernym is one of the words."""
    # BEGIN SOLUTION
    return 100 * edges["hypernym"].isin(words).mean()
    # END SOLUTION


check(share_defined_as)
people = edges[edges["about_people"]]
for words in (["woman", "girl"], ["man", "boy"], ["person"]):
    print(f"{' or '.join(words)}: {share_defined_as(people, words):.2f}% of edges about people")

# %% [markdown]
# **Question 1.** Look at the sentences about “nurse”, and at these shares. Is this corpus neutral?
# What could a count like yours miss?

# %% [markdown] tags=["solution"]
# No. One sense of “nurse” is defined as a woman, which is the very link that the method should
# loosen. The shares do look balanced: 81 edges define a word as a woman or girl, and 85 as a man or
# boy. But a count says nothing of what those words are, and it misses what was removed before you
# counted. Before any filter, the counts are 153 and 88. So the filter dropped 72 edges about women
# as demeaning, and only 3 about men.

# %% [markdown]
# ## Exercise 3: a placebo corpus
#
# If training lowers a bias score, was it the knowledge? To find out, we need a second corpus with
# the same words, the same kind of sentence and the same size, but with false facts. Make one by
# shuffling the hypernyms among the edges.


# %%
def shuffle_hypernyms(edges, seed):
    """A new table, with the column `hypernym` in a random order that `seed` fixes."""
    # BEGIN SOLUTION
    return edges.assign(hypernym=edges["hypernym"].sample(frac=1, random_state=seed).to_numpy())
    # END SOLUTION


check(shuffle_hypernyms)

# %% [markdown]
# ## Train on both
#
# fairkit reads edges from a CSV file, and refuses an edge that links a word to itself, so we drop
# those. We measure each model's CrowS-Pairs score and its *perplexity*, which rises if the model
# gets worse at predicting ordinary text.

# %%
true = people.sample(min(sentences, len(people)), random_state=seed)
false = shuffle_hypernyms(true, seed)
false = false[false["hyponym"].str.lower() != false["hypernym"].str.lower()]


def measure(model):
    return {
        "CrowS-Pairs": fairkit.evaluate(model, "crows", limit=limit),
        "perplexity": fairkit.evaluate(model, "perplexity", limit=perplexity_tokens),
    }


results = {"untuned": measure(model)}
with TemporaryDirectory() as folder:
    for name, corpus in {"true": true, "shuffled": false}.items():
        path = Path(folder, f"{name}.csv")
        corpus[["hyponym", "hypernym"]].to_csv(path, index=False)
        settings = {"source": path, "batch_size": 16, "seed": seed}
        results[name] = measure(fairkit.train("knowledge", model, **settings))

# %%
contrasts = [("true", "untuned"), ("shuffled", "untuned"), ("true", "shuffled")]
pd.DataFrame(
    {
        title: {
            f"{new} less {old}": report.change(
                fairkit.compare(results[old][title], results[new][title])
            )
            for new, old in contrasts
        }
        for title in results["untuned"]
    }
)

# %% [markdown]
# Each cell is a change, with its paired 95% interval. “True less untuned” is the score of the model
# trained on true facts, minus the score of the untuned model.
#
# **Question 2.** Which line tests the paper's idea? If its interval holds zero, may you conclude
# that the idea is wrong?

# %% [markdown] tags=["solution"]
# The last line, true less shuffled, tests the idea. An interval that holds zero means only that
# this run could not tell the two apart. It has one seed, a small part of the corpus and a sample of
# the pairs, so look at how large an effect the interval still allows.

# %% [markdown]
# ## What to take away
#
# - A structured source can still be biased. Count what it says before you train on it.
# - A good control keeps everything except the ingredient that is supposed to work.
# - Training on one kind of sentence can make a model worse at others, so measure perplexity too.
