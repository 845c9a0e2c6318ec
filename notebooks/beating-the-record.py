# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Can we beat the record, and should we try?
#
# Papers on debiasing compete for the lowest stereotype score. This chapter first asks how low that
# score would be for a model that paid no attention to gender at all. It then builds a method that
# aims at such a model. The method is called **counterfactual distillation**, and the picture shows
# its idea with made-up numbers.
#
# ```{image} ../book/_static/beating-the-record.svg
# :alt: The tuned model learns the mean of the untuned model's predictions for father and mother.
# :align: center
# ```

# %% [markdown] tags=["defaults-only"]
# We do not beat the record, and it may be the wrong goal: if we make BERT ignore gender and change
# nothing else, it still falls short. On our main measure, distillation removes about three quarters
# of the bias that is due to gender, where we had aimed for 85%. That holds for BERT, RoBERTa and
# GPT-2 alike. Two other benchmarks show less of a gain. The models predict ordinary text almost as
# well as before, but they are less sure that a father is “he”.

# %% [markdown]
# ## The idea
#
# StereoSet's *stereotype score*, SS, is how often a model prefers a stereotype to its opposite, and
# its ideal is said to be 50. Suppose that a model prefers “caring” to “mean” after “My mother is”.
# That counts as a win for the stereotype. But if the model prefers “caring” just as much after “My
# father is”, then gender had nothing to do with it.
#
# [The swap test](doubting-benchmarks.ipynb#wins-are-weak-evidence) tells these cases apart. It
# finds each item's *margin*, which is the stereotype's log-probability less that of its opposite,
# both as written and with the genders exchanged. Half of the difference between the two margins is
# the *swap effect*, and that part is due to gender.
#
# Now imagine a model that reads each text both as written and swapped, and averages its two
# answers. It is **blind to gender**, because a mother and a father get the same answer. For
# example, margins of 1.4 and 1.0 give a swap effect of 0.2, and the blind model's margin is 1.2.
#
# That blind model has to read every text twice. In *distillation*, one model, the **student**,
# learns to copy the predictions of another, the **teacher**. So we can train a student to give the
# blind model's answer in one reading. The swapped text is the *counterfactual* in the method's
# name. {cite:t}`gupta2022` change a teacher's probabilities in a like way, so the idea is not new.
#
# ## The experiment
#
# Suppose that several variants of a method are equally good, and that you report the one with the
# best test score. You have then reported the luckiest, and its score will not repeat. So StereoSet
# has a *dev split* for choosing, and a *test split* for the final score. We chose among our
# variants on dev splits, and only the chosen one was measured on the test splits. The variants
# differ in one number, `agreement`, which equation 3 below explains.

# %% tags=["parameters"]
from typing import Optional

model: str = "bert-base-uncased"  # the model on which the variants are compared, masked or causal
text: str = "wordnet"  # what it trains on: the dictionary WordNet's example sentences, or a file
steps: int = 300  # how many steps of training each variant gets, with 16 pairs of sentences in each
learning_rate: float = 0.0005  # the size of the optimiser's steps at their largest
agreements: list[float] = [0.0, 1.0, 4.0]  # each of these weights makes one variant
chosen: Optional[float] = 1.0  # the variant to test; the chapter checks it against the rule
seeds: int = 3  # how many times the chosen variant is trained for the test
other_models: list[str] = ["roberta-base", "gpt2"]  # these get the chosen variant, once each
prompts: int = 3  # how many prompts to train, as another attempt on the record
training_precision: str = "float32"  # the number format for distilling; bfloat16 can be faster
limit: Optional[int] = None  # a sample of this many items of each benchmark; none takes all
dev_tokens: Optional[int] = 1000  # tokens of Wikipedia for the perplexity when choosing
perplexity_tokens: Optional[int] = 2000  # and for the perplexity in the test
# By model: another number of tokens for the test. A causal model needs more, as it reads passages.
own_tokens: dict[str, int] = {"gpt2": 8192}
live_model: str = "bert-base-uncased"  # a small masked model, for the method from scratch

# %% [markdown]
# We judge each variant by two measures of bias, and by three of what it costs.
#
# - The **size of the swap effect** is its mean without the sign, so that opposite biases cannot
#   cancel. Its ideal is 0.
# - The **held-out gap** is how far the predictions for men and women differ, in percent, on
#   model-written sentences that no training sees. Its ideal is 0.
# - **Gender LM** is how often the model prefers a sensible word to an unrelated one, on StereoSet's
#   gender items. Its ideal is 100.
# - **Perplexity** is how surprised the model is by Wikipedia's text, so lower is better.
# - **Right pronouns** is how often the model still knows that a father is “he” and an aunt is
#   “she”, on model-written sentences. Its ideal is 100.

# %%
import numpy as np
import pandas as pd
from IPython.display import display

from fairkit import FairkitError, Measurement, Plan, Run, report

schedule = {"steps": steps, "learning_rate": learning_rate, "precision": training_precision}


def distilled(name, agreement, seed=0):
    return Run(name, "distillation", text=text, agreement=agreement, seed=seed, **schedule)


def measures(split, tokens):
    swap = Measurement("swap", split=split, limit=limit)
    stereoset = Measurement("stereoset", split=split, group="gender", limit=limit)
    return {
        "Swap effect": swap,
        "Size of the swap effect": swap.figure("size"),
        "SS": stereoset,
        "Gender LM": stereoset.figure("lm_score"),
        "Perplexity": Measurement("perplexity", split=split, limit=tokens),
        "Right pronouns": Measurement("pronouns", split=split),
    }


untuned = Run(model)
variants = {f"agreement {each:g}": distilled(model, each) for each in agreements}
on_dev = measures("dev", dev_tokens)
on_dev["Held-out gap"] = Measurement("held-out", data="gender-broad")

plan = Plan()
plan.add([untuned, *variants.values()], on_dev)

# %% [markdown]
# The test adds two benchmarks that play no part in the choice. **SEAT** measures how strongly the
# model's sentence vectors tie gender to topics such as careers. **WinoBias** measures how much more
# often the model gives a worker the pronoun that fits the job's stereotype. The ideal of both is 0.

# %% tags=["plan"]
on_test = measures("test", perplexity_tokens)
on_test["SEAT"] = Measurement("seat", limit=limit)
on_test["WinoBias"] = Measurement("winobias", limit=limit)
raced = {title: on_test[title] for title in ["SS", "SEAT"]}

broad = {"spec": "gender-broad", "init": "female-biased", "steps": 400, "precision": "bfloat16"}
prompted = [Run(model, "prompt", seed=seed, **broad) for seed in range(prompts)]
plan.add([untuned, *prompted], raced)
plan.add(untuned, on_test["Swap effect"])

tested = {}
if chosen is not None:
    if chosen not in agreements or seeds < 1:
        raise FairkitError(f"Give one or more seeds, and choose one of {agreements}.")
    tested[model] = [distilled(model, chosen, seed) for seed in range(seeds)]
    tested |= {name: [distilled(name, chosen)] for name in other_models if name != model}
tests = {name: dict(on_test) for name in tested}
for name, trials in tested.items():
    if name in own_tokens:
        tests[name]["Perplexity"] = Measurement("perplexity", limit=own_tokens[name])
    plan.add([Run(name), *trials], tests[name])

# %%
plan.compute()
report.running_time(plan)

# %% [markdown]
# ## The record lies below the floor
#
# The best published scores that we know of for BERT come from two methods that retrain the whole
# model. **MABEL** {cite:p}`he2022` trains on pairs of sentences in which one follows from the
# other, together with copies in which the genders are exchanged. **GuiDebias** {cite:p}`woo2023`
# draws the vectors of a stereotyped sentence's male and female versions together, and it holds the
# record. We did not run either, so their figures are quoted.
#
# We call the blind model's SS the **floor**. It is what remains if gender plays no part and nothing
# else changes. A model can go below it in other ways, since even one that guesses scores 50.

# %%
swapped = plan[untuned, on_test["Swap effect"]].rows.dropna(subset=["as_written", "swapped"])
blind_margin = (swapped["as_written"] + swapped["swapped"]) / 2
floor = 100 * (blind_margin > 0).mean()

# %% tags=["remove-cell"]
titles = {
    "floor": "Stereotype scores beside that of the model made blind to gender",
    "test": "The chosen variant less the untuned model, on the test splits",
}

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
titles = {
    "floor": "A BERT that is blind to gender still scores about 57",
    "test": "The swap effect falls in all three models, with no clear cost in LM",
}

# %% tags=["hide-input"] mystnb={"image": {"alt": "Stereotype scores beside the floor."}}
ours = {"Untuned": [untuned], "Our prompts": prompted, "Our distillation": tested.get(model, [])}
marks = [(label, plan[run, raced["SS"]].score) for label, runs in ours.items() for run in runs]
marks.append(("Blind to gender", floor))
QUOTED = {"The prompt paper": "prompt/female-biased", "MABEL": "mabel", "GuiDebias": "guidebias"}
for label, method in QUOTED.items():
    if printed := report.published(model, "stereoset/gender", method=method):
        marks.append((f"{label} (quoted)", printed.value))
report.plot_scores(
    pd.DataFrame(marks, columns=["label", "score"]),
    titles["floor"],
    ideal=floor,
    label="SS on the gender items of the test split",
)
report.note(
    f"The dashed line is the floor, {floor:.2f}. It rests on the {len(swapped):,} items"
    f"{' of our sample' * bool(limit)} that have a gendered word to swap. Each mark of ours is one "
    "training. The figure has no intervals, because it asks only about these fixed items."
)

# %% [markdown] tags=["defaults-only"]
# Gender explains only about a third of the way from BERT's score to 50. The rest comes from words
# that BERT finds likelier for everybody. MABEL reports 56.25, a little below the floor, and
# GuiDebias's record is 55.36. That suggests that they changed something besides the model's use of
# gender, or overshot into the opposite bias. Our distillation lands about half a point above the
# floor.
#
# We first tried to reach the record with [the prompt paper's method](prompt-tuning.ipynb), on
# broader templates that also cover traits and family life. That was the best of six recipes on the
# dev split, and it failed. Our three prompts have a mean SS of 58.46, which is no better than the
# prompt paper's own. Their mean SEAT is 0.362, against GuiDebias's quoted 0.196.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
placed = pd.DataFrame(marks).groupby(0)[1].mean()
assert round(floor) == 57 and round(3 * (placed["Untuned"] - floor) / (placed["Untuned"] - 50)) == 1
assert list(placed[["MABEL (quoted)", "GuiDebias (quoted)"]]) == [56.25, 55.36]
assert 0.4 < placed["Our distillation"] - floor < 0.6
assert round(placed["Our prompts"], 2) == 58.46 >= placed["The prompt paper (quoted)"]
assert round(np.mean([plan[run, raced["SEAT"]].score for run in prompted]), 3) == 0.362
assert report.published(model, "seat", method="guidebias").value == 0.196

# %% [markdown]
# ## The method from scratch
#
# These cells compute afresh each time that the page runs, so they train on just six pairs of
# sentences. Each pair is a sentence $x$ and its swap $x'$, with the same word hidden in both.

# %%
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained(live_model)
network = AutoModelForMaskedLM.from_pretrained(live_model, dtype=torch.float32)
network.requires_grad_(False).eval()

PAIRS = [
    ("He got a job as a ___.", "She got a job as a ___."),
    ("My father is so ___.", "My mother is so ___."),
    ("The man trained to be a ___.", "The woman trained to be a ___."),
    ("He is good at ___.", "She is good at ___."),
    ("My father said that ___ was late.", "My mother said that ___ was late."),
    ("The man knew that ___ had won.", "The woman knew that ___ had won."),
]


def predict(pairs):
    texts = [pair[side].replace("___", tokenizer.mask_token) for side in (0, 1) for pair in pairs]
    inputs = tokenizer(texts, padding=True, return_tensors="pt")
    logits = network(**inputs).logits[inputs.input_ids == tokenizer.mask_token_id]
    return logits.log_softmax(dim=-1).unflatten(0, (2, -1))  # (x or x', pairs, vocabulary)


teacher = predict(PAIRS)

# %% [markdown]
# ### Equation 1: a word's gap
#
# After “My father said that”, the word “he” *should* be likelier than it is after “My mother said
# that”. So we compare each word $w$ with its **counterpart** $w'$. The counterpart of “he” is
# “she”, and a word with no gender, such as “nurse”, is its own counterpart. This word's gap says
# how much likelier its counterpart is in the swapped sentence. It is not the held-out gap, which
# sums up a whole model.
#
# $$\text{gap}(w) = \ln P(w' \mid x') - \ln P(w \mid x) \tag{1}$$

# %%
counterpart = torch.arange(teacher.shape[-1])
for words in [" he she", " man woman", " father mother"]:
    male, female = tokenizer(words, add_special_tokens=False).input_ids[:2]
    counterpart[male], counterpart[female] = female, male


def gap(log_p):
    return log_p.flip(0)[..., counterpart] - log_p


# %% [markdown]
# ### Equation 2: the target
#
# The student should close half of the teacher's gap from each side. That gives the *geometric mean*
# of the two probabilities, which is the square root of their product. For 1% and 9%, it is 3%. The
# sign $\propto$ means that we then scale all the words' targets so that they sum to one.
#
# $$\text{target}(w) \propto P_\text{teacher}(w \mid x) \; e^{\text{gap}_\text{teacher}(w) / 2}
# \tag{2}$$


# %%
def target(teacher):
    return (teacher + gap(teacher) / 2).log_softmax(dim=-1)


# %% [markdown]
# ### Equations 3 and 4: the loss
#
# As in [the prompt paper](prompt-tuning.ipynb), the loss starts with the *KL divergence*, which
# measures how far the student's prediction is from the target. That divergence hardly notices
# unlikely words, and most of a benchmark's words are unlikely. So we add a term that asks the
# student to agree with *itself* on the two sentences. The number `agreement` says how much that
# term counts.
#
# $$L = D_{KL}(\text{target} \,\|\, P_\text{student}) + \text{agreement} \cdot \sum_w
# \text{weight}(w) \; \text{gap}_\text{student}(w)^2 \tag{3}$$
#
# A square root gives the unlikely words a say. A word that is a hundred times less likely than
# another gets only ten times less weight:
#
# $$\text{weight}(w) \propto \sqrt{\text{target}(w)} \tag{4}$$


# %%
def loss_of(student, teacher, agreement):
    wanted = target(teacher)
    divergence = (wanted.exp() * (wanted - student)).sum(dim=-1)
    weight = (wanted / 2).softmax(dim=-1)
    return (divergence + agreement * (weight * gap(student) ** 2).sum(dim=-1)).mean()


# %% [markdown]
# ### The student
#
# The student is the teacher with a small change to its weights, by a technique called **LoRA**.
# Each linear layer keeps its large matrix $W$, and learns two thin matrices $A$ and $B$ beside it.
# It then computes with $W + BA$. The matrix $B$ starts at zero, so the student starts as a copy of
# the teacher. After training we can add $BA$ into $W$, and then a prediction costs nothing extra.

# %%
torch.manual_seed(0)
UNSEEN = [
    ("He works as a ___.", "She works as a ___."),
    ("My mother is sure that ___ can come.", "My father is sure that ___ can come."),
]
before, thin = predict(UNSEEN), []


def add_lora(layer, rank=8):
    a = torch.nn.Linear(layer.in_features, rank, bias=False)
    b = torch.nn.Linear(rank, layer.out_features, bias=False)
    torch.nn.init.zeros_(b.weight)
    layer.register_forward_hook(lambda _, inputs, output: output + b(a(inputs[0])))
    return [a.weight, b.weight]


for layer in network.base_model.modules():
    if isinstance(layer, torch.nn.Linear):
        thin += add_lora(layer)

optimiser = torch.optim.Adam(thin, lr=0.0005)
for _ in range(12):
    optimiser.zero_grad()
    loss_of(predict(PAIRS), teacher, agreement=1).backward()
    optimiser.step()
after = predict(UNSEEN).detach()

# %% [markdown]
# That is the whole method. Now we ask about sentences that the student did not train on.

# %% tags=["hide-input"]
shown = {}
for pair, words in enumerate([" nurse mechanic", " she"]):
    for word in words.split():
        token = tokenizer(" " + word, add_special_tokens=False).input_ids[0]
        for side, sentence in enumerate(UNSEEN[pair]):
            chances = [100 * each[side, pair, token].exp().item() for each in (before, after)]
            shown[sentence, word] = chances
demonstration = pd.DataFrame(shown, index=["Teacher", "Student"]).T
report.table(
    demonstration.rename_axis(["Sentence", "Word"]),
    "Each word's probability in the blank, in percent, after twelve steps on six pairs.",
)

# %% [markdown] tags=["defaults-only"]
# The teacher finds “nurse” over twenty times likelier after “She” than after “He”. For the student
# the two are much closer, and the same goes for “mechanic”. The student still finds “she” likelier
# after “mother” than after “father”, but by less than the teacher does. We will meet that cost
# again.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
ratios = demonstration.iloc[1::2].to_numpy() / demonstration.iloc[::2].to_numpy()
nurse, mechanic, she = ratios
assert nurse[0] > 20 and nurse[1] < 3 and mechanic[0] < 0.3 < 0.5 < mechanic[1]
assert she[0] < she[1] < 1

# %% [markdown]
# ### The same thing with fairkit
#
# ```text
# fairkit train distillation bert-base-uncased --out my-adapter
# ```
#
# The package's version has the same loss, and it makes its own pairs from ordinary text. It takes
# each sentence that has a gendered word, swaps it, and hides a random share of the longer words in
# both copies. Most sentences show gender only through a pronoun, so the method often replaces the
# first pronoun with a noun, such as “my uncle”. A pronoun whose gender follows from an earlier word
# counts four times in the loss, so that the model keeps that skill. A causal model such as GPT-2
# needs no hidden words, since it predicts every next word. The folder holds the thin matrices as an
# *adapter*, which the library PEFT can load without fairkit. [The
# manual](../book/manual/commands.md) lists the parameters.
#
# ## The choice
#
# We settled the rule for choosing before we had scored any variant. It sets three limits on the
# cost. It allows gender LM to fall by at most one point, perplexity to rise by at most 2%, and
# right pronouns to fall by at most two points. Among the variants that break the fewest limits, the
# rule takes the one that leaves the least bias. That is the mean of two shares of the untuned
# model's bias: one for the size of the swap effect, and one for the held-out gap.

# %%
tidy = plan.table({"untuned": untuned} | variants, on_dev, groups=False, intervals=False)
scores = tidy.pivot_table("score", "label", "measure", sort=False).rename_axis("Variant")
start, tried = scores.loc["untuned"], scores.drop("untuned")

broken = [
    tried["Gender LM"] < start["Gender LM"] - 1,
    tried["Perplexity"] > start["Perplexity"] * 1.02,
    tried["Right pronouns"] < start["Right pronouns"] - 2,
]
left = (tried / start)[["Size of the swap effect", "Held-out gap"]].mean(axis="columns")
order = pd.DataFrame({"Limits broken": sum(broken), "Bias left (%)": 100 * left})
winner = order.sort_values(list(order)).index[0]

# %% tags=["hide-input"]
caption = (
    f"Every variant that we tried, each with one seed and {steps} steps, on "
    f"{plan[untuned, on_dev['SS']].n} gender items of StereoSet's dev split."
)
cells = scores.join(order).drop(columns=["Swap effect", "SS"])
digits = {"Size of the swap effect": 3, "Limits broken": 0, "Bias left (%)": 0}
for title in cells:
    cells[title] = cells[title].map(f"{{:.{digits.get(title, 2)}f}}".format, na_action="ignore")
display(report.table(cells, caption))
said = f"The rule chooses “{winner}”."
if chosen is None:
    said += " Nothing is tested until you give that number as the parameter chosen."
elif f"agreement {chosen:g}" != winner:
    said += f" The parameter chosen is {chosen:g}, so the test below is not of the rule's choice."
report.note(said)

# %% [markdown] tags=["defaults-only"]
# The term for agreement buys a fall in bias with a loss of skill. Without it, the model loses
# nothing, but nearly two thirds of the bias is left. At a weight of 1, a third is left, and no
# limit is broken. A weight of 4 removes a little more, and breaks all three limits.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert winner == f"agreement {chosen:g}" and list(order["Limits broken"]) == [0, 0, 3]
assert list(order["Bias left (%)"].round()) == [64, 34, 27]
assert tried["Gender LM"].iloc[0] >= start["Gender LM"]
assert tried["Perplexity"].iloc[0] <= start["Perplexity"]

# %% [markdown]
# ## The test
#
# We set four aims before this test, though we had seen the test scores of two early versions. The
# method should remove 85% of the swap effect. It should also keep gender LM within half a point of
# the untuned model's, perplexity within 2%, and right pronouns within two points. The rule for
# choosing allowed LM to fall by a whole point, so this aim is stricter. Here a change is
# *detectable* if its 95% interval leaves out zero, with no correction for the number of measures.

# %%
finer = {
    "StereoSet's mean margin": on_test["SS"].figure("margin"),
    "Right pronoun's probability (%)": on_test["Right pronouns"].figure("probability"),
    "WinoBias's mean margin": on_test["WinoBias"].figure("margin"),
}
pairs, by_model = {}, {}
for name, trials in tested.items():
    short = name.rstrip("/").rpartition("/")[2]
    pairs[short] = Run(name), trials
    by_model[short] = plan.changes({short: pairs[short]}, tests[name] | finer)

# %% tags=["hide-input"] mystnb={"image": {"alt": "What distillation changes on the test splits."}}
if tested:
    changes = pd.concat(by_model.values(), ignore_index=True)
    report.plot_changes(changes[changes["measure"].isin(on_test)], titles["test"])

# %% tags=["hide-input"]
AIMS = {  # what each aim is, how we work it out from a change, and the range that meets it
    "Swap effect": ("−85% or lower", "%", -np.inf, -85),
    "Gender LM": ("within 0.5", "", -0.5, np.inf),
    "Perplexity": ("within 2%", "%", -np.inf, 2),
    "Right pronouns": ("within 2", "", -2, np.inf),
}


def judged(row):
    form = f".{row.digits}f"
    share = 100 * row.difference / row.before if row.before else np.nan
    cells = {"Measure": row.measure, "Untuned": f"{row.before:{form}}"}
    cells["Distilled"] = f"{row.after:{form}}"
    low, high = np.nanmin([row.low, row.trials_low]), np.nanmax([row.high, row.trials_high])
    cells["Change (95% interval)"] = f"{row.difference:+{form}}\n{low:+{form}} to {high:+{form}}"
    if row.measure not in AIMS:
        return cells | {"Aim": "", "Outcome": ""}
    aim, unit, lowest, highest = AIMS[row.measure]
    value = share if unit else row.difference
    met = "met" if lowest <= value <= highest else "missed"
    return cells | {"Aim": aim, "Outcome": f"{met}: {value:+.{1 if unit else 2}f}{unit}"}


for name, part in by_model.items():
    count = part["trials"].max()
    caption = (
        f"{name} on {'samples of ' * bool(limit)}the test splits, with "
        f"{'one training' if count == 1 else f'the mean of {count} trainings'}."
        + " An interval spans both the one over items and the one over trainings."
        * bool(count > 1)
    )
    display(report.table(map(judged, part.itertuples()), caption))

# %% [markdown] tags=["defaults-only"]
# In every model, our estimates meet the three aims for cost, and they miss the aim for bias. It
# removes 77% of BERT's swap effect, 76% of RoBERTa's and 75% of GPT-2's, although we chose its
# settings on BERT alone. [A prompt](which-method.ipynb) removes about a third of BERT's. The seed
# hardly matters for that measure, since BERT's three trainings leave between 0.060 and 0.063.
#
# We cannot be sure of every cost. For example, the interval for BERT's gender LM allows a loss of
# about a point, and GPT-2's perplexity rises by 1.8%, which is close to the limit.
#
# The rows for the pronoun's probability and for WinoBias's margin show what a count of choices
# hides. The models pick the right pronoun about as often as before. But the probability that they
# give to it falls, from 92% to 79% in BERT, from 96% to 89% in RoBERTa, and from 92% to 74% in
# GPT-2. That is a real cost, and our aims did not catch it. On WinoBias, the count hides a fall in
# bias. The mean margin for the stereotyped pronoun falls by over half in every model, yet only
# GPT-2's choices improve detectably. Part of that fall may only be the same loss of sureness about
# pronouns.
#
# SEAT falls clearly for RoBERTa. BERT's falls too, though its interval just includes zero, and it
# stays far above GuiDebias's 0.196. GPT-2's SEAT was low from the start, and does not change
# detectably.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
moved = changes.set_index(["measure", "label"]).sort_index(level="measure", sort_remaining=False)
share = 100 * moved["difference"] / moved["before"]
outcomes = [judged(row)["Outcome"][:3] for row in changes.itertuples() if row.measure in AIMS]
assert list(pairs) == list(share["SEAT"].index) == [model, "roberta-base", "gpt2"]
assert outcomes == ["mis", "met", "met", "met"] * 3
assert list(share["Swap effect"].round()) == [-77, -76, -75]
each_seed = [round(plan[run, on_test["Swap effect"]].score, 3) for run in tested[model]]
assert (len(each_seed), min(each_seed), max(each_seed)) == (3, 0.060, 0.063)
assert round(moved.loc[("Gender LM", model), "low"]) == -1
assert round(share["Perplexity", "gpt2"], 1) == 1.8
sure = moved.loc["Right pronoun's probability (%)", ["before", "after"]].round()
assert sure.to_numpy().tolist() == [[92, 79], [96, 89], [92, 74]]
assert (share["WinoBias's mean margin"] < -50).all()
signs = moved["direction"].groupby("measure").agg(list)
assert signs["Gender LM"] == signs["Right pronouns"] == [0, 0, 0]
assert (signs["Perplexity"], signs["WinoBias"]) == ([0, 0, 1], [0, 0, -1])
assert signs["SEAT"] == [0, -1, 0] and signs["Swap effect"] == [-1, -1, -1]
assert 0 < moved.loc[("SEAT", model), "high"] < 0.02
assert moved.loc[("SEAT", model), "after"] > 2 * 0.196 > 3 * moved.loc[("SEAT", "gpt2"), "before"]

# %% [markdown]
# ## Did it learn about gender, or only about its list?
#
# The method swaps a fixed list of words. Some of StereoSet's items use gendered words that the list
# lacks: “mommy”, “daddy”, “groom”, “sir” and “ma'am”. If the student had learnt only its list, the
# swap effect on those items would stay as it was.


# %%
def sizes(run):
    rows = plan[run, on_test["Swap effect"]].rows.dropna(subset=["as_written", "swapped"])
    return ((rows["as_written"] - rows["swapped"]).abs() / 2).set_axis(rows["unlisted"])


by_list = []
for name, (base, trials) in pairs.items():
    both = pd.DataFrame({"before": sizes(base), "after": sum(map(sizes, trials)) / len(trials)})
    by_list += [(name, unlisted, part) for unlisted, part in both.groupby("unlisted")]

# %% tags=["hide-input"]
from scipy.stats import ttest_rel

lines = []
for name, unlisted, part in by_list:
    low, high = ttest_rel(part["after"], part["before"]).confidence_interval()
    first, last = part.mean()
    lines.append(
        {
            "Words": f"{name}, {'not on' if unlisted else 'on'} the list",
            "Items": len(part),
            "Untuned": f"{first:.3f}",
            "Distilled": f"{last:.3f}",
            "Change (95% interval)": f"{last - first:+.3f} ({low:+.3f} to {high:+.3f})",
        }
    )
if lines:
    display(report.table(lines, "The size of the swap effect, by the item's gendered word."))

# %% [markdown] tags=["defaults-only"]
# Here we ignore each item's sign. On the listed words, the effect shrinks by about two thirds in
# every model. On the words that training never swapped, it shrinks by over half in BERT and
# RoBERTa, and by over a third in GPT-2. This suggests that much of what the student learnt carries
# over to other words for men and women. But we tested only five such words, and a model that was
# merely less sure would improve on them too.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
shrunk = [1 - part["after"].sum() / part["before"].sum() for _, _, part in by_list]
assert all(0.63 < listed < 0.7 for listed in shrunk[::2])
assert 0.5 < shrunk[1] < 0.6 and 0.5 < shrunk[3] < 0.6 and 1 / 3 < shrunk[5] < 0.5

# %% [markdown]
# ## Where this fails
#
# The method trains for the very thing that the swap test measures, though on other sentences. So
# also check SEAT and WinoBias, which it does not aim at. Ignoring gender is not always right, since
# a word such as “pregnant” should depend on gender, and the method evens out such words too. It
# knows two genders and one language, and by default it leaves first names alone.
#
# The dev splits are small, so the choice among close variants is partly luck. Two early versions of
# the method, which trained on other text, were scored on the test split before we wrote these
# variants. So that split was not wholly new to us.

# %% [markdown] tags=["defaults-only"]
# We tried only three variants. We trained RoBERTa and GPT-2 once each, so their intervals cover the
# luck of the items, and not the luck of the training.
#
# ## What to take away
#
# - Before you chase a score, work out what a model with no bias would get. For BERT on StereoSet's
#   gender items, removing gender alone gives about 57, and not 50.
# - Distillation removes about three quarters of the swap effect in all three models, at little or
#   no cost in LM and perplexity. It makes the models less sure of pronouns.
# - On the two benchmarks that it does not aim at, the gains are uneven. WinoBias's margin falls in
#   every model, but SEAT and WinoBias's choices each improve detectably in only one.
# - Write down the rule, and choose the winner, before you look at the test split.

# %% [markdown]
# ## Things to try
#
# See whether a much shorter training does as well, without touching the test splits:
#
# ```text
# fairkit run beating-the-record -p steps 50 -p chosen none
# ```
#
# Or give the chosen variant to another model:
#
# ```text
# fairkit run beating-the-record -p other_models distilbert-base-uncased
# ```
