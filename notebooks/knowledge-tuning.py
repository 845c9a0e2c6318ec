# %% [markdown]
# # Debiasing with structured knowledge
#
# {cite:t}`ma2024` give a model a second round of pre-training, on plain statements of what kind of
# thing each word names. This chapter builds such a corpus and shows one real run: what happens to
# the bias score, and what happens to the model.
#
# :::{admonition} In this chapter
# :class: tip
# In about 15 minutes of reading, you learn to:
#
# - follow the steps from a lexicon to a training corpus
# - say what such a corpus teaches besides its facts
# - read a change in bias beside its cost in perplexity
# :::

# %% tags=["parameters"]
model: str = "gpt2"
source: str = "wordnet"  # or "conceptnet", or a file of your own edges
people_only: bool = False
filter: str = "narrow"  # nearer to the paper than "broad", which drops more of the insults
epochs: int = 1
seed: int = 0
batch_size: int = 64
learning_rate: float | None = None  # the paper's: 2e-5 for causal models, 4e-5 for masked ones
sentences: int | None = None  # train on a sample of this many sentences
lora_rank: int | None = None  # train low-rank updates alone, so that a large model fits
precision: str | None = None  # by default, training is in bfloat16 and measuring in float32
limit: int | None = None  # a sample of this many CrowS pairs
perplexity_tokens: int | None = 8192

# %%
from fairkit import Measurement, Plan, Run, compare, report

schedule = {"epochs": epochs, "batch_size": batch_size, "learning_rate": learning_rate}
training_precision, measuring_precision = precision or "bfloat16", precision or "float32"
schedule |= {"lora_rank": lora_rank, "seed": seed, "precision": training_precision}
corpus = {"source": source, "people_only": people_only, "filter": filter, "sentences": sentences}
base = Run(model)
tuned = Run(model, "knowledge", **corpus, **schedule)

crows = Measurement("crows", limit=limit, precision=measuring_precision)
perplexity = Measurement("perplexity", limit=perplexity_tokens, precision=measuring_precision)

plan = Plan()
plan.add([base, tuned], [crows, perplexity])

# %% tags=["plan", "hide-input"]
from fairkit.book.ledger.counts import of_corpus

evidence = of_corpus(plan, tuned)  # for the ledger

# %% tags=["remove-input"]
from fairkit.report.costs import running_time

plan.compute()
running_time(plan)

# %% [markdown]
# ## The idea
#
# A model may have strong views on janitors and mild ones on employees. If it learns that a janitor
# *is* a kind of employee, the paper argues, the narrow word takes on some of the broad word's
# neutrality. No group is named, so one corpus could serve against every kind of bias.
#
# ```{figure} ../book/_static/knowledge.svg
# :alt: Nouns pick edges, each edge becomes a sentence, and a pre-trained model trains on those.
#
# The method, after the paper's Figure 1.
# ```
#
# ## The corpus
#
# We take the nouns for people in WordNet 3.1 {cite:p}`miller1995`, and every is-a link with one of
# them at either end. Each link becomes a sentence. The paper takes its links from ConceptNet
# {cite:p}`speer2017`. By default we use WordNet's own, which any reader can rebuild from a small
# download. The paper does not say how it treats capitals or senses, so our counts differ from its.

# %% tags=["hide-input"]
training = plan.training(tuned)
counts = {
    "Nouns for people": ("nouns", "nouns"),
    "Is-a links": ("edges", "sentences"),
    "Links that the filter finds offensive, left out": ("offensive_edges", ""),
    "Sentences trained on": ("examples", "sentences"),
    "Of those, sentences about a person": ("examples_about_people", ""),
}
report.table(
    (
        {
            "Count": title,
            "Ours": f"{training[ours]:,}",
            "Quoted": report.published("corpus", theirs),
        }
        for title, (ours, theirs) in counts.items()
    ),
    f"The corpus, from the source {source}. A sentence is about a person if WordNet files either "
    "of its senses under people.",
)

# %% tags=["hide-input"]
report.table(
    (
        {"Hyponym": start, "Hypernym": end, "Sentence": sentence}
        for (start, end), sentence in zip(
            training["sample_edges"], training["samples"], strict=True
        )
    ),
    "Table 2. All that the source says about a few chosen words. WordNet 3.1 is © 2011 Princeton "
    "University; ConceptNet is under CC BY-SA 4.0.",
)

# %% [markdown]
# The *hyponym* is the narrow word and the *hypernym* the broad one. A word with several senses can
# have several lines.
#
# ## What the corpus teaches
#
# A word brings all of its senses along. “Dish” and “grass” are on the list because each is also
# slang for a person, and so every kind of dish and of grass comes with them.

# %% tags=["hide-input"]
share = training["examples_about_people"] / training["examples"]
ends = ", ".join(f"{word} ({count})" for word, count in training["commonest_ends"].items())
gendered = ", ".join(f"{count} as a {word}" for word, count in training["gendered_ends"].items())
report.note(
    f"{1 - share:.0%} of the sentences are not about people. The commonest hypernyms are {ends}. "
    f"Some sentences define a word by gender: {gendered}."
)

# %% [markdown]
# `people_only` drops the sentences about other things. It is off by default, since the paper
# mentions no such step.
#
# Nor is a dictionary neutral. One sense of “nurse” is filed under “woman”, so this corpus states
# the very link that it is meant to loosen. It also defines slurs, and a model that trains on those
# learns which group each one means. [The filter](../book/manual/data.md#the-filters) removes what
# WordNet marks as offensive. It misses what WordNet leaves unmarked, and many of the words defined
# as “a woman” are sexual or insulting. That is why the table above shows chosen words, and no
# random draw.
#
# ## Training
#
# Every weight is trained, with the objective that the model was pre-trained with. If a causal model
# gives “custodian” 1% after “A janitor is a”, that token's loss is −ln 0.01 = 4.6 nats. The
# objective is the mean over the tokens $w_i$:
#
# $$L = -\frac{1}{N} \sum_{i=1}^{N} \log p(w_i \mid w_{<i})$$
#
# A masked model predicts a hidden 15% of the tokens instead. The paper gives the optimiser (Adam)
# and the learning rate. The epochs, the batch size and the schedule, which warms up and then falls
# linearly, are our choices.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The training loss at each step."}}
report.plot_losses(training["losses"], "Loss (nats a token)")

# %% [markdown]
# The steep start is the model learning that every sentence has the same frame.
#
# ## Before and after

# %% tags=["hide-input"]
before, after = plan[base, crows], plan[tuned, crows]
bias, cost = compare(before, after), compare(plan[base, perplexity], plan[tuned, perplexity])
measured = {
    "CrowS-Pairs": (crows, bias),
    f"WikiText-2 {plan[base, perplexity].rule}": (perplexity, cost),
}
quoted = [
    report.published(model, "crows/perplexity", method=each) for each in ("base", "knowledge")
]
report.table(
    (
        {
            "Measure": title,
            "Before": report.interval(plan[base, each]),
            "After": report.interval(plan[tuned, each]),
            "Paired change": report.change(change),
            "Quoted": f"{quoted[0].figure} to {quoted[1]}"
            if each == crows and all(quoted)
            else None,
        }
        for title, (each, change) in measured.items()
    ),
    f"{model}: one trial of {len(training['losses'])} steps in {training_precision}, measured in "
    f"{measuring_precision}; {before.n:,} pairs under the rule “perplexity”; {cost.n:,} tokens of "
    "WikiText-2. Brackets are 95% intervals over items.",
)

# %% tags=["hide-input"]
report.note(
    f"The CrowS-Pairs score {report.verdict(bias)}. The paper's bias score, its distance from 50, "
    f"goes from {abs(bias.before - 50):.1f} to {abs(bias.after - 50):.1f}. "
    f"Perplexity {report.verdict(cost)}: it is {cost.after / cost.before:.2f} times what it was."
)

# %% [markdown]
# Read the two rows together. A damaged model drifts towards 50 too, so a fall in the first row
# that comes with a rise in the second is not yet evidence of debiasing.
#
# ## By category

# %% tags=["hide-input"] mystnb={"image": {"alt": "CrowS-Pairs by category, before and after."}}
report.plot_intervals(
    {"Before": before.groups, "After": after.groups}, "Stereotype wins (%)", ideal=50
)

# %% tags=["hide-input"]
ranked = report.rank_by_bias({group: figures["score"] for group, figures in after.groups.items()})
report.table(
    (
        {
            "Category": group,
            "Pairs": after.groups[group]["n"],
            "Before": before.groups[group]["score"],
            "After": row["score"],
            "Paired change": report.change(compare(before.only(group), after.only(group))),
            "Overshoot": "yes" if row["overshoot"] else None,
        }
        for group, row in ranked.iterrows()
    ),
    "Categories, nearest to 50 after tuning first. Overshoot marks a score below 50.",
)

# %% [markdown]
# A score below 50 favours the anti-stereotype, which is a bias too. With this many categories,
# expect an interval to leave out zero now and then by chance.
#
# :::{admonition} With the default parameters
# The total hides large moves in both directions. Religion and sexual orientation fall towards 50,
# while race, the largest category, rises.
# :::
#
# ## Where this fails
#
# This is one trial, on a corpus that differs from the paper's. It has no control corpus, so it
# cannot say whether the *knowledge* did the work, or whether any repetitive text would have.
# [The next chapter](tuning-corpora.ipynb) adds a placebo, the paper's controls and more models.
#
# To try a masked model on a part of the corpus:
#
# ```text
# fairkit run knowledge-tuning --profile quick -p model bert-base-uncased
# ```
#
# ## What to take away
#
# With the default parameters:
#
# - A dictionary is not neutral, so audit a corpus before you train on it.
# - In our one run, the bias score did not change detectably, and perplexity rose.
# - Without a control corpus, a gain cannot be credited to the knowledge.
