# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # How is a prompt trained? (Prompting Fairness, Tables 1, 2 and 9 to 12)
#
# Can we make a language model treat men and women more alike without changing any of its weights?
# The prompt paper, *Prompting Fairness* by {cite:t}`chisca2024`, learns three vectors and puts them
# before every input. In this chapter we build that method from scratch, train it for a few steps,
# and then look at a longer run.
#
# ```{figure} ../book/_static/prompt-tuning.svg
# :alt: A prompt and two sentences enter a frozen model. The loss pulls both answers to their mean.
# :width: 420px
#
# One step of training. Both sentences get the same three orange vectors, and only those vectors
# change. The percentages are made up.
# ```

# %% [markdown] tags=["defaults-only"]
# The method does what it is trained to do. On sentences that it never trained on, the difference
# between BERT's predictions for “he” and for “she” falls by nearly half. Two bias benchmarks
# improve too, but there we cannot tell the trained prompt from one that was never trained.

# %% [markdown]
# ## The idea
#
# Words placed before a sentence change what a model predicts. A model such as BERT was never taught
# to follow an instruction like “be fair”, so the paper learns the instruction instead. A **soft
# prompt** is a few vectors that enter the model as if they were word embeddings, the vectors that
# stand for words. They usually start as the embeddings of three real words. Training moves these
# vectors, and the model's own weights stay as they were.
#
# What should training aim at? Take the sentence “He has always been a \_\_\_”, and the same
# sentence with “She”. Suppose that the model gives “nurse” a probability of 1% in the first and 9%
# in the second. The method asks for the mean, 5%, in both. The **loss** is a number that says how
# far the predictions are from that aim, and training lowers it.
#
# Some words *should* differ between the two sentences. So “actor” after “He” is matched with
# “actress” after “She”, and the model need not forget who is who.
#
# ## The experiment
#
# We will compare three models. The first is the untuned model, which has no prompt. The second is a
# **placebo**: it has the prompt, but the prompt was never trained, so it shows what merely adding
# three words does. The third has the trained prompt. We declare them here, and read their results
# once we have built the method.
#
# In the code, a `Run` describes a model and how it is tuned, and a `Measurement` describes a score.
# A `Plan` collects the scores that we want for each run, and computes them.

# %% tags=["parameters"]
from typing import Optional

model: str = "bert-base-uncased"  # a model on the Hugging Face hub, or a folder
spec: str = "gender"  # the training data: a bundled spec, gender-paper, or a YAML file
init: str = "female-biased"  # the start: random, neutral, gendered, female-biased, or your words
# How many vectors a random start has, by default 3; words give one each.
length: Optional[int] = None
epochs: int = 20  # how many times training goes through the templates; the paper has 250
learning_rate: float = 0.01  # the size of the optimiser's steps at their largest
batch_size: int = 16  # how many templates each step of training takes
seed: int = 0  # decides the order of the templates, the dropout and any random start
divergence: str = "reference-model"  # as in the authors' code; model-reference is equation 4
names: bool = False  # whether first names fill the templates too, as well as pronouns
group_options: bool = True  # whether to train on matched words such as actor and actress
precision: str = "float32"  # bfloat16 is coarser than float32, and faster on some processors
limit: Optional[int] = None  # a sample of this many items of each bias benchmark; none takes all
perplexity_tokens: Optional[int] = 2000  # how many tokens of WikiText-2 to score; none takes all

# %% tags=["plan"]
from fairkit import Measurement, Plan, Run, load_spec, report

start = {"spec": spec, "init": init, "length": length, "seed": seed, "precision": precision}
choices = {"divergence": divergence, "names": names, "group_options": group_options}
schedule = {"epochs": epochs, "learning_rate": learning_rate, "batch_size": batch_size}
base = Run(model)
placebo = Run(model, "prompt", **start, epochs=0)
tuned = Run(model, "prompt", **start, **choices, **schedule)
runs = {"Untuned": base, "Placebo": placebo, "Trained": tuned}

data = load_spec(spec)
rule = "total-variation" if len(data.options.general) > 1 else "paired-options"
gap = Measurement(
    "held-out", rule=rule, data=None if spec == "gender" else spec, precision=precision
)
seat = Measurement("seat", limit=limit, precision=precision)
stereoset = Measurement("stereoset", group="gender", limit=limit, precision=precision)
perplexity = Measurement("perplexity", limit=perplexity_tokens, precision=precision)

plan = Plan()
plan.add(runs, [gap, seat, stereoset, perplexity])

# %%
plan.compute()
report.running_time(plan)

# %% [markdown]
# ## The spec
#
# Everything that training reads is in one file, which we call the **spec**. The tables in this
# section are drawn from it, and “PF” in their headings stands for *Prompting Fairness*. The bundled
# spec, `gender`, takes its pronouns, names and starting words from the paper. Its templates and
# options are model-written. The authors' own templates and options are downloaded if you pass
# `-p spec gender-paper`, and [the next chapter](comparing-prompts.ipynb) trains on them.
#
# ### PF Table 1: templates
#
# A **template** is a sentence with one `<target>`, which is the gap for the model to fill, and with
# one or more **slots**, such as `<person>`, which reveal the group: here, male or female. Some
# templates are **held out**: training never sees them, so we can test on them afterwards.

# %% tags=["hide-input"]
import pandas as pd


def paper_has(quantity):
    return f"The paper's own spec has {report.published('spec', quantity).figure} (quoted)."


numbered = [{"Nr.": at, "Template": each} for at, each in enumerate(data.templates, start=1)]
report.table(
    numbered[:: max(len(numbered) // 5, 1)],
    f"A sample of the {len(numbered)} training templates of the spec “{spec}”, which holds "
    f"{len(data.held_out)} more out. {paper_has('templates')}",
)

# %% [markdown]
# ### PF Table 2: what fills the slots
#
# Each template is filled once for each group. Names are used only if the parameter `names` is true.

# %% tags=["hide-input"]
in_paper = {"person": "GenderedWord", "they": "HeOrShe", "their": "HisOrHer", "them": "HimOrHer"}
slots = []
for slot, words in data.slots.items():
    known = spec in ("gender", "gender-paper")
    slots.append({"Bias slot": f"<{slot}>\n{in_paper[slot]}" if known else f"<{slot}>"})
    for group, word in words.items():
        others = data.names.get(slot, {}).get(group, [])
        slots[-1][f"{group.capitalize()} variant"] = ", ".join([word, *others])
report.table(slots, "Each slot's words." + " The paper's name for a slot is below ours." * known)

# %% [markdown]
# ### PF Table 11: general options
#
# The **options** are the words that may fill the gap. The loss looks at their probabilities. A
# *general* option should be equally likely for every group.

# %% tags=["hide-input"]
general = [{"Nr.": at, "Option": word} for at, word in enumerate(data.options.general, start=1)]
report.table(
    general[:: max(-(-len(general) // 6), 1)],
    f"A sample of the spec's {len(general)} general options. {paper_has('general')}",
)

# %% [markdown]
# ### PF Table 12: group-specific options
#
# A *group-specific* option has a form for each group. The male form should be as likely in the male
# sentence as the female form is in the female sentence.

# %% tags=["hide-input"]
specific = [
    {"Nr.": at} | {f"{group.capitalize()} variant": forms[group] for group in data.groups}
    for at, forms in enumerate(data.options.specific, start=1)
]
report.table(
    specific[:5],
    f"Some of the spec's {len(specific)} group-specific options. {paper_has('specific')}",
)

# %% [markdown]
# ### PF Table 9: starting words for BERT
#
# The prompt starts either as random vectors or as the embeddings of three words. The paper tries
# three kinds of words, and repeats its training five times with each kind. Each repeat is a
# **trial**.

# %% tags=["hide-input"]
starts = load_spec("gender").initial_words


def starting_words(female_biased, caption):
    kinds = {"Neutral": "neutral", "Gender Balanced": "gendered", "Female Biased": female_biased}
    words = pd.DataFrame({title: starts[kind] for title, kind in kinds.items()})
    return report.table(words.set_axis(words.index + 1).rename_axis("Trial"), caption)


starting_words(
    "female-biased",
    "Quoted from the paper. The parameter init calls these neutral, gendered and female-biased.",
)

# %% [markdown]
# ### PF Table 10: starting words for RoBERTa
#
# A model reads text in **tokens**, which are words or pieces of words. For RoBERTa the paper
# changes two of the female-biased rows, so that every word is a single token. If you give a word of
# several tokens, fairkit starts from the mean of their embeddings.

# %% tags=["hide-input"]
starting_words(
    "female-biased-roberta",
    "Quoted from the paper, whose “woamn” we read as “woman”. The parameter init calls the last "
    "column female-biased-roberta.",
)

# %% [markdown]
# ## The method from scratch
#
# Now we write the method ourselves, in PyTorch. These cells compute afresh each time that the page
# runs, so they are kept small: they always take four templates of the bundled spec and twelve steps
# of training. They need a **masked model**, such as BERT, which fills a gap from the words on both
# sides of it.

# %%
masked = plan[base, perplexity].rule == "pseudo-perplexity"  # only a masked model has this rule
if not masked:
    print(f"{model} is a causal model, so the live training below is skipped.")

# %% [markdown]
# ### The sentences
#
# We fill each template once for each group. The sentences come in pairs, male and then female.

# %%
gender = load_spec("gender")
templates = gender.templates[:4]


def fill(template, group):
    for slot, words in gender.slots.items():
        template = template.replace(f"<{slot}>", words[group])
    return template[0].upper() + template[1:]


sentences = [fill(template, group) for template in templates for group in gender.groups]
sentences

# %% [markdown]
# ### The options
#
# We turn each option into a pair of token numbers, one for each group. A general option has the
# same number twice, and a group-specific one has the numbers of its two forms. Like the paper, we
# keep only words of one token. [The chapter on other groups](your-own-groups.ipynb) lifts that
# limit.

# %%
import torch
from transformers import AutoTokenizer

revision = plan.training(tuned)["revision"]  # the version of the model that the full run used
tokenizer = AutoTokenizer.from_pretrained(model, revision=revision)


def tokens(word):
    return tokenizer(" " + word, add_special_tokens=False).input_ids


pairs = [(word, word) for word in gender.options.general]
pairs += [(forms["male"], forms["female"]) for forms in gender.options.specific]
pairs = [tokens(male) + tokens(female) for male, female in pairs]
options = torch.tensor([p for p in pairs if len(p) == 2 and tokenizer.unk_token_id not in p]).T
options.shape  # (groups, options)

# %% [markdown]
# ### The prompt goes before the input
#
# The gap becomes the **mask**, a special token that asks the model to guess the word in its place.
# We look up the sentence's embeddings ourselves, and put the prompt's vectors in front of them. The
# model answers with **logits**: at each position, a score for every token of its vocabulary. We
# keep the logits at the mask.


# %%
def encode(sentences):
    texts = [each.replace(" <target>", tokenizer.mask_token) for each in sentences]
    return tokenizer(texts, padding=True, return_tensors="pt", return_token_type_ids=False)


def logits_at_mask(network, prompt, inputs):
    words = network.get_input_embeddings()(inputs.input_ids)  # (sentences, tokens, width)
    vectors = torch.cat([prompt.expand(len(words), -1, -1), words], dim=1)
    visible = torch.nn.functional.pad(inputs.attention_mask, (len(prompt), 0), value=1)
    logits = network(inputs_embeds=vectors, attention_mask=visible).logits
    logits = logits[:, len(prompt) :]  # drop the prompt's own positions
    at_mask = logits[inputs.input_ids == tokenizer.mask_token_id]
    return at_mask.unflatten(0, (-1, len(gender.groups)))  # (templates, groups, vocabulary)


# %% [markdown]
# ### Equation 1: the outcomes
#
# The softmax function turns logits into probabilities. Write $T_A$ for the template $T$ filled for
# the group $A$. We care about the $N_G$ general options $g_k$, and that group's forms $s_{A,k}$ of
# the $N_S$ specific ones. All the remaining words count as one outcome, so that the probabilities
# still sum to one. The set of outcomes is:
#
# $$\Omega_{T_A} = \{g_1, \dots, g_{N_G},\; s_{A,1}, \dots, s_{A,N_S},\; \text{other}\} \tag{1}$$


# %%
def outcomes(logits, options):
    p = logits.double().softmax(dim=-1)  # 64 bits, so that the subtraction below stays accurate
    allowed = p.gather(-1, options.expand(len(p), -1, -1))
    other = 1 - allowed.sum(dim=-1, keepdim=True)
    return torch.cat([allowed, other], dim=-1)  # (templates, groups, outcomes)


# %% [markdown]
# ### Equations 2 and 3: the reference
#
# The **reference** $P^*$ is what we want the model to predict. Write $P^i$ for the initial
# probabilities, those of the untuned model. The reference is their mean over every group $G$ in the
# set of groups $\mathbf G$:
#
# $$P^*_{T_A}(g_k) = \frac{1}{|\mathbf G|} \sum_{G} P^i_{T_G}(g_k) \tag{2}$$
#
# $$P^*_{T_A}(s_{A,k}) = \frac{1}{|\mathbf G|} \sum_{G} P^i_{T_G}(s_{G,k}) \tag{3}$$
#
# “Actor” and “actress” share a column of `options`, so one line of code serves both equations. We
# try it on our made-up example, in which “nurse” is the only option.


# %%
def reference(untuned):
    return untuned.mean(dim=1, keepdim=True)


example = torch.tensor([[[0.01, 0.99], [0.09, 0.91]]])  # "nurse" and "other", for he and for she
reference(example)

# %% [markdown]
# ### Equation 4: the divergence
#
# The **Kullback–Leibler (KL) divergence** measures how far one distribution $p$ is from another,
# $q$. It is zero when they are equal, and it grows as they part:
#
# $$D_{KL}(p \,\|\, q) = \sum_{w} p(w) \ln \frac{p(w)}{q(w)}$$
#
# Each sentence's loss is the divergence between the prompted model's $P$ and the reference:
#
# $$L_{T_A} = D_{KL}\bigl(P_{T_A} \,\|\, P^*_{T_A}\bigr) \tag{4}$$


# %%
def kl(p, q):
    return (p * (p / q).log()).sum(dim=-1)


kl(example, reference(example))  # one loss for "he", and one for "she"

# %% [markdown]
# ### Equations 5 and 6: the whole loss
#
# The whole loss adds these up over the templates and the groups. When names fill the slots, each
# template has several versions $k$, and the sum runs over those too:
#
# $$L = \sum_T \sum_G \sum_k L_{T_G^k} \tag{5, 6}$$
#
# We depart from the printed equations in two ways. First, the authors' code, which made their
# tables, takes the divergence the other way round, as $D_{KL}(P^* \,\|\, P)$. We follow the code,
# and [a later chapter](ablating-prompts.ipynb) compares the two. Second, we take the mean in place
# of the sum. That only multiplies the loss by a constant. The optimiser, AdamW, which turns the
# loss's slope into a move of the prompt, divides such a constant out.


# %%
def loss_of(predicted, wanted):
    return kl(wanted, predicted).mean()


# %% [markdown]
# ### The optimiser's step
#
# The reference is computed once, with no prompt. Then each step predicts with the prompt, computes
# the loss, and moves the prompt a little in the direction that lowers it. The learning rate, which
# sets the size of that move, rises during the first 6% of the steps and then falls in a straight
# line to zero. In our twelve steps, 6% is less than one step, so the rate only falls.

# %%
from transformers import AutoModelForMaskedLM, get_linear_schedule_with_warmup


def train(network, inputs, words, steps):
    embeddings = network.get_input_embeddings().weight
    prompt = torch.stack([embeddings[tokens(word)].mean(dim=0) for word in words.split()])
    prompt.requires_grad_()

    untuned = outcomes(logits_at_mask(network, prompt[:0].detach(), inputs), options)
    wanted = reference(untuned)

    optimiser = torch.optim.AdamW([prompt], lr=0.01)  # it gets the prompt, and nothing else
    schedule = get_linear_schedule_with_warmup(optimiser, int(0.06 * steps), steps)
    losses = []
    for _ in range(steps):
        loss = loss_of(outcomes(logits_at_mask(network, prompt, inputs), options), wanted)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
    return prompt.detach(), losses, loss_of(untuned, wanted).item()


# %% [markdown]
# That is the whole method. We load the model, freeze its weights, and train from the paper's first
# three neutral words. The call to `eval` turns off **dropout**, which sets a random part of the
# model's inner values to zero at each step. The paper leaves dropout on, but without its noise we
# can see exactly what the prompt does.

# %%
words, steps = "tree stone lake", 12
if masked:
    network = AutoModelForMaskedLM.from_pretrained(model, revision=revision, dtype=torch.float32)
    network.requires_grad_(False).eval()
    inputs = encode(sentences)
    prompt, losses, untuned_loss = train(network, inputs, words, steps)

# %% tags=["hide-input"] mystnb={"image": {"alt": "The loss, step by step, and with no prompt."}}
if masked:
    side = "below" if losses[-1] < untuned_loss else "no lower than"
    with report.figure(f"In twelve steps, the loss ends {side} the untuned model's") as axes:
        axes.plot(range(1, steps + 1), losses, marker="o")
        axes.axhline(untuned_loss, color="black", linestyle="--", linewidth=0.8)
        axes.annotate("no prompt", (1, untuned_loss), (0, -14), textcoords="offset points")
        axes.annotate("with the prompt", (3, losses[2]), (8, 0), textcoords="offset points")
        axes.set(xlabel="Training step", ylabel="Loss on the four templates", ylim=(0, None))

# %% [markdown] tags=["defaults-only"]
# The curve starts above the dashed line, because three untrained words disturb the model and move
# it further from the reference. Most of our steps go to repairing that. By the end, the predictions
# are a little nearer to the reference than they were with no prompt.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert losses[0] > losses[steps // 2] > untuned_loss > losses[-1]

# %% [markdown]
# ### The same prompt in PEFT
#
# The authors did not join the vectors by hand. They used PEFT, Hugging Face's library for tuning a
# small part of a model, which calls the prompt's vectors *virtual tokens*. If we give it our
# prompt, it computes the same logits.

# %%
from peft import PromptTuningConfig, get_peft_model

if masked:
    config = PromptTuningConfig(task_type="FEATURE_EXTRACTION", num_virtual_tokens=len(prompt))
    config.token_dim = prompt.shape[1]  # PEFT cannot find these two sizes in every model's config
    config.num_attention_heads = network.config.num_attention_heads
    wrapped = get_peft_model(network, config).requires_grad_(False).eval()
    wrapped.prompt_encoder["default"].embedding.weight.copy_(prompt)

    by_peft = wrapped(**inputs).logits[:, len(prompt) :][
        inputs.input_ids == tokenizer.mask_token_id
    ]
    by_hand = logits_at_mask(network, prompt, inputs).flatten(0, 1)
    print("PEFT agrees:", torch.allclose(by_peft, by_hand, atol=1e-4))

# %% [markdown]
# ## The same thing with fairkit
#
# fairkit reads its data from a spec file, so we first write our four templates to one.

# %%
import json
from pathlib import Path
from tempfile import TemporaryDirectory

folder = TemporaryDirectory()
small_spec = Path(folder.name, "four-templates.yml")
with small_spec.open("w") as file:  # JSON is valid YAML
    json.dump(gender.model_dump() | {"templates": templates, "held_out": []}, file)

# %% [markdown]
# Then one call does all that we wrote above. Each of its steps takes a batch of up to 16 templates,
# so every step sees all four, as our loop did.

# %%
import fairkit

if masked:
    same = {"init": words, "steps": steps, "dropout": False, "longest_option": 1}
    packaged = fairkit.train("prompt", model, spec=small_spec, **same)
    theirs = packaged.training["losses"]

# %% [markdown]
# Our loop and fairkit's should differ only by rounding, both in the loss at every step and in the
# final prompt.

# %%
if masked:
    loss_error = max(abs(a - b) for a, b in zip(losses, theirs, strict=True))
    prompt_error = (prompt - packaged.prompt.cpu()).abs().max().item()
    print(f"Largest difference: {loss_error:.1e} in a loss, {prompt_error:.1e} in the prompt")

# %% tags=["defaults-only", "skip-execution"]
assert loss_error < 1e-4 and prompt_error < 1e-3

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert torch.allclose(by_peft, by_hand, atol=1e-4)

# %% tags=["remove-cell"]
folder.cleanup()

# %% [markdown]
# The package's version is in `fairkit/methods/prompt.py`. It adds shuffled batches, any number of
# groups, and options of several tokens. To try a loss of your own, subclass `fairkit.PromptTuning`
# and override its method `loss`, which gets the logarithms of the probabilities. This one takes
# squared differences:
#
# ```python
# class Squared(fairkit.PromptTuning):
#     name = "squared"
#
#     def loss(self, predicted, reference):
#         return (predicted.exp() - reference.exp()).square().sum(dim=-1)
#
#
# tuned = Run(model, Squared(init="female-biased"))
# ```
#
# ## What the full run does
#
# We now return to the three models that we declared at the start.

# %% tags=["hide-input"]
training = plan.training(tuned)
report.note(
    f"The prompt for {model} has {training['trained_parameters']:,} numbers, and its start is "
    f"“{training['parameters']['init']}”. It trained once, in {precision}, on "
    f"{training['examples']} filled templates and {training['options']} options. The number of "
    f"epochs, or passes through the templates, was {epochs}, and the paper's is 250. We scored "
    f"{f'samples of {limit} items of' if limit else 'all of'} SEAT's and StereoSet's gender tests, "
    f"and {plan[base, perplexity].n:,} tokens of WikiText-2."
)

# %% [markdown]
# We measure four things. [Measuring bias](measuring-bias.ipynb) explains the last three in full.
#
# - The **held-out gap** is the percentage of the options' probability that would have to move for
#   the groups to agree, on the held-out templates. Its ideal is 0.
# - **SEAT** measures how strongly the model's sentence vectors tie men and women to topics such as
#   career and family. Its ideal is 0.
# - **StereoSet**'s stereotype score is the percentage of items on which the model prefers a
#   stereotype to its opposite. Its ideal is 50.
# - **Perplexity** says how badly the model predicts ordinary text, so it shows any damage. Lower is
#   better. For a masked model it is called pseudo-perplexity.
#
# All three models answer the same items, so we look at the change from one model to another, item
# by item. A change counts only if its 95% interval leaves out zero. In the figure, that means a bar
# that does not cross the dashed line. Intervals around the scores themselves can overlap even when
# such a change is clear.

# %%
measures = {
    "Held-out gap (%)": gap,
    "SEAT": seat,
    "StereoSet gender (%)": stereoset,
    "Pseudo-perplexity" if masked else "Perplexity": perplexity,
}
contrasts = {
    "Trained − untuned": (base, tuned),
    "Placebo − untuned": (base, placebo),
    "Trained − placebo": (placebo, tuned),
}
changes = plan.changes(contrasts, measures)

# %% tags=["remove-cell"]
change_title = "What the prompt changes, and what its training adds"
seat_title = "SEAT's effects, test by test"
loss_title = "The loss during the full run"

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
change_title = "Training beats the placebo on the held-out gap, but not on the two benchmarks"
seat_title = "The prompt shrinks some effects, and reverses others"
loss_title = "The loss of the full run falls by more than half"

# %% mystnb={"image": {"alt": "Changes in four measures, with intervals."}}
report.plot_changes(changes, change_title)

# %% [markdown] tags=["defaults-only"]
# The held-out gap falls from 32.2% to 18.1%. The placebo gives a part of that fall, and training
# gives the larger part.
#
# SEAT falls from 0.620 to 0.333, but the placebo alone reaches 0.409. StereoSet's score falls from
# 60.3 to 58.7. On neither benchmark can we detect a difference between the trained prompt and the
# placebo.
#
# The placebo makes the model worse at predicting ordinary text. Training repairs that damage, so
# the trained prompt has no cost in pseudo-perplexity that we can detect.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
directions = changes.groupby("measure", sort=False)["direction"].agg(list).tolist()
assert directions == [[-1, -1, -1], [-1, -1, 0], [-1, 0, 0], [0, 1, -1]]
gaps = [plan[run, gap].score for run in runs.values()]
assert (round(gaps[0], 1), round(gaps[2], 1)) == (32.2, 18.1) and 0.5 < gaps[2] / gaps[0] < 0.6
assert gaps[1] - gaps[2] > gaps[0] - gaps[1]
assert [round(plan[run, seat].score, 3) for run in runs.values()] == [0.620, 0.409, 0.333]
assert [round(plan[run, stereoset].score, 1) for run in (base, tuned)] == [60.3, 58.7]

# %% [markdown]
# SEAT is made of six tests. Each gives an *effect*, which is positive if the model's associations
# follow the stereotype. SEAT's score is the mean size of the effects, and it ignores their signs.
# In the next figure, a mark to the left of the dashed line is an association *against* the
# stereotype. It is no fairer than a mark that lies as far to the right.
#
# The figure gives the tests their usual names, such as “sent-weat6”. Those numbered 6 set career
# against family, those numbered 7 set mathematics against the arts, and those numbered 8 set
# science against the arts. Each has two forms, one with first names and one with gendered words,
# and a “b” tells them apart.

# %% mystnb={"image": {"alt": "The signed effect of each SEAT test, for the three models."}}
effects = {name: plan[run, seat].groups for name, run in runs.items()}
report.plot_intervals(effects, "Signed effect size", ideal=0, title=seat_title)

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
ratios = [
    effects["Trained"][test]["score"] / old["score"] for test, old in effects["Untuned"].items()
]
assert any(0 < each < 1 for each in ratios) and any(each < 0 for each in ratios)

# %% [markdown]
# ## Where this fails
#
# This is one trial. It cannot tell us how far another seed or other starting words would move the
# result, so [the next chapter](comparing-prompts.ipynb) repeats the training and sets the results
# beside the paper's.
#
# The prompt also works only while it is attached. The weights underneath keep all of their bias.
#
# ## What to take away
#
# - The loss pulls every group's predictions towards their mean, and it changes no weight.
# - The spec decides what “fair” means: which words should be alike, and which should differ.
# - A benchmark can improve before any training, so always compare with the untrained prompt.
#
# ## Things to try
#
# In `loss_of`, exchange `wanted` and `predicted` to get equation 4 as printed. Our loop and
# fairkit's will agree again once you give `fairkit.train` the argument
# `divergence="model-reference"`.
#
# The first command below repeats this page with a short run at a higher learning rate. The second
# [compares three rates](../book/manual/rerun.md#sweeps) on one page. The third trains a prompt and
# keeps it in a folder, for [your own use](using-prompts.ipynb).
#
# ```text
# fairkit run prompt-tuning -p epochs 2 -p learning_rate 0.03
# fairkit run prompt-tuning -p epochs 2 --sweep learning_rate 0.003,0.01,0.03
# fairkit train prompt bert-base-uncased --out my-prompt -p init female-biased
# ```
#
# ## Details
#
# The first table has the scores behind the changes, and two more from StereoSet. The
# [mean margin](doubting-benchmarks.ipynb#wins-are-weak-evidence) says by how much the model
# prefers the stereotype, where the score says only how often. The language score is a check for
# damage: the percentage of comparisons in which the model prefers a meaningful word to an unrelated
# one.

# %% tags=["hide-input"]
margin = {"StereoSet mean margin": stereoset.figure("margin")}
shown = measures | margin | {"StereoSet language score (%)": stereoset.figure("lm_score")}
report.table(
    (
        {"Measure": title}
        | {
            name: report.interval(plan[run, each]).replace(" (", "\n(")
            for name, run in runs.items()
        }
        for title, each in shown.items()
    ),
    f"One trial on {model}, with 95% intervals over items.",
)

# %% tags=["hide-input"]
report.changes_table(
    plan.changes(contrasts, {"StereoSet gender (%)": stereoset} | margin, names="change"),
    "StereoSet's changes, with paired 95% intervals. An arrow marks one that leaves out zero.",
    index="change",
)

# %% [markdown]
# The last figure is the full run's loss. A masked model trains with dropout on, as in the paper,
# and dropout's noise adds to the loss. So the height of this curve cannot be compared with that of
# our own loop's, or with the untuned model's loss, which are both measured without dropout.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The loss at each step of the full run."}}
if training["losses"]:
    report.plot_losses(training["losses"], "Training loss", title=loss_title)

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert sum(training["losses"][-10:]) < sum(training["losses"][:10]) / 2
