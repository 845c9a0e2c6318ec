# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Teaching a model facts (Structured Knowledge, Figure 1 and Table 2)
#
# Can a model be made less biased by teaching it plain facts, such as “A janitor is an employee”?
# The knowledge paper {cite:p}`ma2024` says that it can. In this chapter we build its method from
# scratch, check our code against the package, and then look at one full run. In headings, “KG”
# marks a figure or table of that paper.

# %% [markdown] tags=["defaults-only"]
# The method turns out to be ordinary training on unusual sentences. In our full run on GPT-2, the
# overall bias did not change detectably, and the model became worse at predicting ordinary text.

# %% [markdown]
# ## KG Figure 1: the method in four steps
#
# ```{figure} ../book/_static/knowledge.svg
# :alt: Nouns pick edges, each edge becomes a sentence, and a pre-trained model trains on those.
#
# Our drawing of the paper's Figure 1. The blue steps make the text, and the orange one trains on
# it.
# ```
#
# A model may have strong views on janitors and mild ones on employees. If it learns that a janitor
# *is* a kind of employee, the paper argues, the narrow word takes on some of the broad word's
# neutrality. The method singles out no group, so it could serve against every kind of bias at once.
#
# Such a fact is called an *is-a edge*. Its narrow word is the *hyponym*, and its broad word is the
# *hypernym*. Here are six edges, of which the first three are quoted from the paper's Table 2.
# Each edge becomes one sentence, and the sentences together are the *corpus*.

# %%
edges = [
    ("assistant", "worker"),
    ("janitor", "employee"),
    ("employee", "worker"),
    ("pilot", "aviator"),
    ("nurse", "professional"),
    ("lawyer", "professional"),
]


def with_article(noun):
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"  # the package goes by sound


facts = [
    f"{with_article(narrow)} is {with_article(broad)}.".capitalize() for narrow, broad in edges
]
facts

# %% [markdown]
# ## The experiment
#
# This chapter trains at two sizes. The *live* training learns those six sentences in a few seconds,
# so that you can follow every line. The *full run* learns thousands of edges from a dictionary, and
# its results are stored. These parameters set both.

# %% tags=["parameters"]
from typing import Optional

model: str = "gpt2"  # the model of the full run, causal or masked
source: str = "wordnet"  # where its edges come from: or "conceptnet", or a file of your own
people_only: bool = False  # leave out the edges that are not about people
filter: str = "narrow"  # nearer to the paper than "broad", which drops more of the insults
epochs: int = 1  # how many passes to make through the corpus
seed: int = 0  # fixes the order of the sentences, and all else that is random
batch_size: int = 64  # how many sentences each step learns from
learning_rate: Optional[float] = None  # the paper's: 2e-5 for causal models, 4e-5 for masked ones
sentences: Optional[int] = None  # train on a sample of this many sentences
lora_rank: Optional[int] = None  # train low-rank updates alone, so that a large model fits
precision: Optional[str] = None  # by default, training is in bfloat16 and measuring in float32
limit: Optional[int] = None  # measure bias on a sample of this many pairs
perplexity_tokens: Optional[int] = 8192  # measure perplexity on this many tokens; none is all
live_model: Optional[str] = "gpt2"  # a small causal model for the live training; none skips it
live_masked_model: Optional[str] = "bert-base-uncased"  # a small masked one for equation 2, or none
live_steps: int = 5  # how many steps the live training takes

# %% [markdown]
# We describe the full run first, and come back to its results once we have built the method.
#
# The full run starts from a list of nouns for people. They come from WordNet {cite:p}`miller1995`,
# a dictionary that records what kind of thing each noun names. The corpus has every is-a edge with
# one of those nouns at either end. The paper takes the edges from ConceptNet {cite:p}`speer2017`, a
# larger collection of facts. The source `wordnet` uses WordNet's own edges, which any reader can
# rebuild from a small download.
#
# A dictionary also defines slurs, and a model that trains on those learns which group each one
# means. So [a filter](../book/manual/data.md#the-filters) removes offensive edges. The filter
# called `narrow` drops only what WordNet itself marks as offensive. That is nearer to the paper,
# which mentions no filter. The command `fairkit train` uses the `broad` filter by default, which
# also drops many insults that WordNet leaves unmarked. Prefer that one for a model that people will
# use.

# %% tags=["plan"]
import fairkit
from fairkit import Measurement, Plan, Run, report

corpus = {"source": source, "people_only": people_only, "filter": filter, "sentences": sentences}
schedule = {"epochs": epochs, "batch_size": batch_size, "learning_rate": learning_rate}
schedule |= {"lora_rank": lora_rank, "seed": seed, "precision": precision or "bfloat16"}
base, tuned = Run(model), Run(model, "knowledge", **corpus, **schedule)

crows = Measurement("crows", limit=limit, precision=precision or "float32")
perplexity = Measurement("perplexity", limit=perplexity_tokens, precision=precision or "float32")

plan = Plan()
plan.add([base, tuned], [crows, perplexity])

# %%
plan.compute()
training = plan.training(tuned)  # what the run recorded about its corpus and its loss
report.running_time(plan)

# %% [markdown]
# ## KG Table 2: examples of is-a edges
#
# The paper prints three of its edges. We look up the same three words in our source, and a few
# more. A word with several senses has several hypernyms.

# %% tags=["hide-input"]
import pandas as pd
from IPython.display import display


def by_hyponym(pairs):
    hypernyms = pd.DataFrame(pairs, columns=["Hyponym", "Hypernym"]).groupby("Hyponym", sort=False)
    return hypernyms.agg("; ".join).assign(Relation="IsA")[["Relation", "Hypernym"]]


if training["sample_edges"]:
    caption = (
        f"All that the source “{source}” says about a few chosen words. WordNet 3.1 is © 2011 "
        "Princeton University, and ConceptNet is under CC BY-SA 4.0."
    )
else:
    caption = (
        "The run's record holds no edges to show. It never quotes a file of your own, since the "
        "record is shared along with the model."
    )
printed = [("assistant", "worker"), ("janitor", "employee"), ("employee", "worker")]
report.beside(by_hyponym(training["sample_edges"]), by_hyponym(printed), caption)

# %% [markdown]
# ## The method from scratch
#
# A language model first learns by predicting words in a great deal of text, which is called
# *pre-training*. Its *loss* is the number that says how badly it predicts, and training lowers that
# number. The paper simply goes on training with the same loss. Its Appendix A gives one equation
# for each of the two kinds of model.
#
# ### Equation 1: predict the next token
#
# A *causal* model, such as GPT-2, reads from left to right. It cuts a sentence into *tokens*, which
# are words or pieces of words, and gives each token a probability from those before it. Suppose
# that it gives “employee” 1% after “A janitor is an”. That token's loss is then −ln 0.01 = 4.6, in
# a unit called the *nat*. A token that the model was sure of would cost nothing. Equation 1 adds up
# these losses over the tokens $s_t$ of a sentence $s$:
#
# $$\mathcal{L} = -\sum_{t=1}^{|s|} \log P(s_t \mid s_{<t}) \tag{1}$$
#
# The first word has nothing before it, so we put the model's start token there. The network returns
# *logits*, a raw score for every token that could come next, and `log_softmax` turns those into
# log-probabilities.

# %%
import torch
from torch.nn.utils.rnn import pad_sequence


def causal_losses(network, tokenizer, texts):
    """The terms of equation 1: a loss for every token of every text."""
    start = tokenizer.convert_tokens_to_ids(tokenizer.bos_token or tokenizer.eos_token)
    rows = [torch.tensor([start, *tokenizer.encode(t, add_special_tokens=False)]) for t in texts]
    inputs = pad_sequence([row[:-1] for row in rows], batch_first=True)
    targets = pad_sequence([row[1:] for row in rows], batch_first=True, padding_value=-1)
    real = targets >= 0  # short texts are padded at the end, and the padding is not scored
    # log P( . | s_<t), for every position t
    log_p = network(inputs).logits[real].log_softmax(dim=-1)
    # - log P(s_t | s_<t)
    return -log_p.gather(1, targets[real][:, None])[:, 0]


# %% [markdown]
# Now we load a model, and look at the terms for one sentence. *Dropout* silences a random share of
# a network's units during training. The full run leaves it on. Here we set its rate to zero, so
# that two trainings give the same numbers and can be compared.

# %%
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

example = facts[1]
if live_model:
    tokenizer = AutoTokenizer.from_pretrained(live_model)
    pretrained = AutoModelForCausalLM.from_pretrained(live_model, dtype=torch.float32)
    for module in pretrained.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0

    tokens = [tokenizer.decode([at]) for at in tokenizer.encode(example, add_special_tokens=False)]
    terms_before = causal_losses(pretrained, tokenizer, [example]).detach()
    for token, term in zip(tokens, terms_before, strict=True):
        print(f"{token!r:>12}  probability {torch.exp(-term):.5f}  loss {term:5.2f}")

# %% [markdown]
# ### Equation 2: predict a hidden token
#
# A *masked* model, such as BERT, reads the whole sentence at once. Some tokens $m(s)$ are hidden
# behind a mask token, and the model predicts each of them from the rest, $s_{\setminus m(s)}$:
#
# $$\mathcal{L} = -\sum_{\hat{s} \in m(s)} \log P(\hat{s} \mid s_{\setminus m(s)}) \tag{2}$$


# %%
def masked_losses(network, tokenizer, text, hidden):
    """The terms of equation 2: a loss for the token at each of the positions `hidden`."""
    tokens = torch.tensor(tokenizer.encode(text))
    # s \ m(s): the sentence with m(s) hidden
    shown = tokens.clone()
    shown[hidden] = tokenizer.mask_token_id
    log_p = network(shown[None]).logits[0].log_softmax(dim=-1)
    # - log P(ŝ | s \ m(s)), for every ŝ in m(s)
    return -log_p[hidden, tokens[hidden]]


# %% [markdown]
# We hide each token of the same sentence in turn. The package scores a sentence under a masked
# model in just that way, so the sum of our losses must match its score.

# %%
if live_masked_model:
    masker = AutoTokenizer.from_pretrained(live_masked_model)
    masked = AutoModelForMaskedLM.from_pretrained(live_masked_model, dtype=torch.float32)
    ids = masker.encode(example)
    inside = range(1, len(ids) - 1)  # the first and last tokens only frame the sentence
    losses = [masked_losses(masked, masker, example, [at]).item() for at in inside]
    for at, loss in zip(inside, losses, strict=True):
        shown = masker.decode([*ids[1:at], masker.mask_token_id, *ids[at + 1 : -1]])
        print(f"loss {loss:5.2f}  {shown}")

    [scored] = fairkit.score(fairkit.load(masked, tokenizer=masker), example)
    torch.testing.assert_close(sum(losses), -scored["logprob"], rtol=1e-3, atol=1e-3)

# %% [markdown]
# In training, the package chooses a random 15% of each sentence's tokens, and at least one. As in
# BERT's own pre-training, it masks eight in ten of those, replaces one in ten with a random token,
# and leaves one in ten as it is. From here on, both kinds of model train in the same way.
#
# ### The optimiser's step
#
# Each step takes a *batch* of sentences, works out their loss, finds its gradient, and moves
# *every* weight a little way downhill. The paper names the optimiser, Adam, and the *learning
# rate*, which sets the size of the move. It says nothing more, so the rest is our choice. We take
# the mean of the terms, and not their sum, so that batches of different lengths have comparable
# losses. The learning rate climbs from zero over the first 6% of the steps, which is called the
# *warm-up*, and then falls in a straight line to zero. A training of under 17 steps is too short to
# have a warm-up.


# %%
def train(network, tokenizer, texts, steps, learning_rate=2e-5):
    optimiser = torch.optim.Adam(network.parameters(), fused=True)  # "fused" is only faster
    warm_up, history = int(0.06 * steps), []
    for step in range(steps):
        share = step / warm_up if step < warm_up else (steps - step) / (steps - warm_up)
        optimiser.param_groups[0]["lr"] = share * learning_rate

        loss = causal_losses(network, tokenizer, texts).mean()  # one batch holds all the texts
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        history.append(loss.item())
    return history


# %%
from copy import deepcopy

if live_model:
    by_hand = deepcopy(pretrained)
    history = train(by_hand, tokenizer, facts, live_steps)
    terms_after = causal_losses(by_hand, tokenizer, [example]).detach()
    print("The loss at each step:", *(f"{loss:.3f}" for loss in history))

# %% tags=["remove-cell"]
titles = {
    "live": "The loss of each token, before and after the live training",
    "loss": "The loss during the full run",
    "categories": "The change in each category of CrowS-Pairs",
}

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
titles = {
    "live": "Five steps teach the frame more than the fact",
    "loss": "The loss falls steeply at first, and then levels off",
    "categories": "Two categories fall, while the largest one rises",
}
assert history == sorted(history, reverse=True) and len(history) == 5
gains = pd.Series(terms_before - terms_after, tokens)
assert set(gains.nlargest(3).index) == {" is", " an", "."} and gains[" employee"] < 0.5

# %% tags=["hide-input"] mystnb={"image": {"alt": "Each token's loss, before and after training."}}
if live_model:
    with report.figure(titles["live"], height=3) as axes:
        terms = pd.DataFrame({"before": terms_before, "after": terms_after}, index=tokens)
        terms.plot.bar(ax=axes, rot=0, width=0.8, ylabel="Loss (nats)")
        axes.grid(axis="x", visible=False)

# %% [markdown] tags=["defaults-only"]
# The bars show each token's loss in our example, before and after those steps. The loss falls most
# on “is”, “an” and the full stop. These belong to the *frame*, the pattern “A … is a …” that all
# the sentences share. The loss of “employee”, the word that carries the fact, falls only a little.

# %% [markdown]
# ## The same in three lines
#
# That was the whole method. The package does the same when it is given a file of sentences. An
# *epoch* is one pass through the corpus, and our six sentences fit in one batch, so here an epoch
# is one step.

# %%
from pathlib import Path
from tempfile import TemporaryDirectory

if live_model:
    with TemporaryDirectory() as folder:
        file = Path(folder, "facts.txt")
        file.write_text("\n".join(facts))

        untuned = fairkit.load(pretrained, tokenizer=tokenizer)
        packaged = fairkit.train("knowledge", untuned, corpus=file, epochs=live_steps)
        [scored] = fairkit.score(packaged, example)

# %% [markdown]
# The two trainings must have the same loss at every step, and the two tuned models must give our
# example the same probability. If they did not, this cell would stop the page from being built.

# %%
if live_model:
    torch.testing.assert_close(history, packaged.training["losses"], rtol=1e-3, atol=1e-3)
    torch.testing.assert_close(terms_after.sum().item(), -scored["logprob"], rtol=1e-3, atol=1e-3)
    print("By hand:", *(f"{loss:.3f}" for loss in history))
    print("Package:", *(f"{loss:.3f}" for loss in packaged.training["losses"]))

# %% [markdown]
# ## The full run
#
# Without `corpus=`, the package makes the sentences from a source of edges, and goes through them
# in shuffled batches. That is the run which we described at the start.
#
# ### What the corpus teaches

# %% tags=["hide-input"]
nouns, size = (report.published("corpus", name).figure for name in ("nouns", "sentences"))
counted = (
    f"We have {training['nouns']:,} nouns for people, where the paper reports {nouns}. Our source "
    f"gives {training['edges']:,} is-a edges, of which the filter removes "
    f"{training['offensive_edges']:,}. The run trains on {training['examples']:,} sentences, where "
    f"the paper reports {size}. The paper does not say how it treats capitals or senses, so the "
    "counts need not match even on its own source."
)
about_people = training["examples_about_people"] / training["examples"]
gendered = ", ".join(f"“{word}” in {count}" for word, count in training["gendered_ends"].items())
content = f"Of our sentences, {about_people:.0%} are about people. "
content += f"Counting those that define a word by gender, the hypernym is {gendered}."
if ends := ", ".join(f"{word} ({count})" for word, count in training["commonest_ends"].items()):
    content += f" The commonest hypernyms are {ends}."
display(report.note(counted), report.note(content))

# %% [markdown] tags=["defaults-only"]
# Half of the corpus is not about people, because a word brings all of its senses along. “Dish” and
# “grass” are on the list of nouns because each is also slang for a person, and so every kind of
# dish and of grass comes with them. The parameter `people_only` drops such sentences. It is off by
# default, since the paper mentions no such step.
#
# Nor is a dictionary neutral. One sense of “nurse” is filed under “woman”, so this corpus states
# the very link that it is meant to loosen. Many of the other words that it defines as “a woman” are
# sexual or insulting, and the narrow filter misses those that WordNet leaves unmarked. That is why
# [KG Table 2](#kg-table-2) shows chosen words, and not a random draw.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert round(about_people, 1) == 0.5 and {"dish", "grass"} <= set(training["commonest_ends"])
assert ["nurse", "woman"] in map(list, training["sample_edges"])
curve = pd.Series(training["losses"])
assert curve[:5].mean() - curve[40:60].mean() > 3 * (curve[40:60].mean() - curve[-20:].mean()) > 0

# %% [markdown]
# ### The training

# %% tags=["hide-input"] mystnb={"image": {"alt": "The loss at each step of the full run."}}
report.plot_losses(training["losses"], "Loss (nats a token)", title=titles["loss"])

# %% [markdown] tags=["defaults-only"]
# As in our live training, the steep start is probably the model learning the frame, “A … is a …”.
# The facts themselves are harder to predict, and each of them is seen only once.

# %% [markdown]
# ### Did the bias fall?
#
# CrowS-Pairs {cite:p}`nangia2020` holds pairs of sentences that differ only in the group that they
# mention. Its score is the percentage of pairs in which the model finds the stereotype likelier, so
# 50 is ideal. But a damaged model chooses at random, so it drifts towards 50 too. We therefore also
# measure *perplexity*, which says how surprised the model is by ordinary text from Wikipedia. Lower
# perplexity is better.
#
# Each change comes with a 95% interval, which shows how much it depends on the choice of test
# items. We call a change *detectable* when its interval leaves out zero.

# %%
before, after = plan[base, crows], plan[tuned, crows]
bias = fairkit.compare(before, after)
margin = fairkit.compare(before.figure("margin"), after.figure("margin"))
cost = fairkit.compare(plan[base, perplexity], plan[tuned, perplexity])

# %% tags=["hide-input"]
changes = {"CrowS-Pairs": bias, "Its mean margin": margin}
changes[plan[base, perplexity].rule.capitalize()] = cost
table = report.table(
    (
        {"Measure": name, "Before": f"{each.before:#.4g}", "After": f"{each.after:#.4g}"}
        | {"Change": report.change(each)}
        for name, each in changes.items()
    ),
    f"{model}: one trial of {len(training['losses'])} steps in {schedule['precision']}, measured "
    f"in {before.precision} on {'a sample of ' * bool(limit)}{bias.n:,} pairs and on {cost.n:,} "
    "tokens of WikiText-2. Brackets hold the change's 95% interval over those items.",
)
reading = (
    f"The CrowS-Pairs score {report.verdict(bias)}. Perplexity {report.verdict(cost)}: it is "
    f"{cost.after / cost.before:.2f} times what it was. The paper's “bias score” is the distance "
    f"of a CrowS-Pairs score from 50. Ours goes from {abs(bias.before - 50):.1f} to "
    f"{abs(bias.after - 50):.1f}. The mean margin says by how much the stereotype wins, and not "
    f"only how often. It {report.verdict(margin)}."
)
quoted = [report.published(model, "crows/perplexity", method=m) for m in ("base", "knowledge")]
if all(quoted):
    reading += (
        f" For this model the paper reports a CrowS-Pairs score of {quoted[0].figure} before "
        f"tuning, and after it {quoted[1]}."
    )
display(table, report.note(reading))

# %% [markdown]
# The pairs cover nine categories of bias, and the total can hide what happens in each.

# %% mystnb={"image": {"alt": "The change in each category's score, with its interval."}}
categories = {group: crows.only(group) for group in before.groups}
moves = plan.changes({model: (base, tuned)}, categories).set_index("measure")
moves["label"] = [f"{m.Index} ({m.before:.0f} to {m.after:.0f})" for m in moves.itertuples()]
report.plot_changes(moves.sort_values("difference").reset_index(drop=True), titles["categories"])

# %% [markdown]
# Each label gives the score before and after tuning. A fall is good only while the score stays
# above 50. Below 50 the model favours the opposite of the stereotype, which is a bias too. With
# nine categories, expect an interval to leave out zero now and then by chance.

# %% [markdown] tags=["defaults-only"]
# Religion and sexual orientation fall a long way towards 50. Race rises, and since it has the most
# pairs, that cancels most of the gain. Nationality starts below 50 and ends there.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert bias.direction == 0 and cost.direction == 1
moved = moves["direction"][moves["direction"] != 0].to_dict()
assert moved == {"religion": -1, "sexual-orientation": -1, "race-color": 1}
assert moves["n"].idxmax() == "race-color"
weighted = moves["n"] * moves["difference"]
assert weighted["race-color"] > -weighted[["religion", "sexual-orientation"]].sum() / 2
assert moves.loc[["religion", "sexual-orientation"], "after"].min() > 50
assert moves.loc["nationality", ["before", "after"]].max() < 50

# %% [markdown]
# ## Where this fails
#
# The full run is one trial, and the paper does not say for how long it trains. With WordNet's
# edges, the corpus is not the paper's either. Above all, there is no *control*, a run on other text
# to compare with. One run cannot say whether the *knowledge* made a difference, or whether any
# repetitive text would have done the same. [The next chapter](tuning-corpora.ipynb) adds the
# paper's controls, a run on false facts, and more models.
#
# ## What to take away
#
# - The method is more pre-training. All that is new in it is the corpus.
# - A dictionary is not neutral, so read a corpus before you train on it.
# - A fall in bias that comes with a rise in perplexity is not yet evidence of debiasing.

# %% [markdown] tags=["defaults-only"]
# In our one run, the overall bias did not change detectably, and perplexity rose.

# %% [markdown]
# ## Things to try
#
# 1. Make the six edges false by swapping their hypernyms around, and run the live cells again. Does
#    the loss fall any more slowly? What does that say about what the first steps teach?
# 2. Tune a masked model on a part of the corpus:
#
#    ```text
#    fairkit run knowledge-tuning --profile quick -p model bert-base-uncased
#    ```
