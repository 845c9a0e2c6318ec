# %% [markdown]
# # Prompting Fairness
#
# {cite:t}`chisca2024` leave the model frozen and learn three vectors to put before its input. This
# chapter shows their training data and their loss, and then one real run: before, after, and beside
# a placebo. The next two compute the paper's tables of results.
#
# :::{admonition} In this chapter
# :class: tip
# In about 20 minutes of reading, you learn to:
#
# - describe the templates, slots and options that a prompt trains on
# - match the paper's equations 1 to 6 with their code
# - read a before-and-after table that has a placebo
# :::

# %% tags=["parameters"]
model: str = "bert-base-uncased"
spec: str = "gender"  # a bundled spec, or a YAML file
init: str = "female-biased"  # random, neutral, gendered, female-biased, or your own words
epochs: int = 20
seed: int = 0
divergence: str = "reference-model"
names: bool = False
group_options: bool = True
precision: str = "float32"
limit: int | None = None  # a sample of this many items of each bias benchmark
perplexity_tokens: int | None = 2000

# %%
from fairkit import Measurement, Plan, Run, compare, report

settings = {"spec": spec, "init": init, "seed": seed, "precision": precision}
loss = {"divergence": divergence, "names": names, "group_options": group_options}
base = Run(model)
placebo = Run(model, "prompt", epochs=0, **settings)
tuned = Run(model, "prompt", epochs=epochs, **settings, **loss)

seat = Measurement("seat", limit=limit, precision=precision)
stereoset = Measurement("stereoset", group="gender", limit=limit, precision=precision)
perplexity = Measurement("perplexity", limit=perplexity_tokens, precision=precision)
held_out = Measurement("held-out", data=None if spec == "gender" else spec, precision=precision)

plan = Plan()
plan.add([base, placebo, tuned], [held_out, seat, stereoset, perplexity])

# %% tags=["plan", "hide-input"]
from fairkit import load_spec
from fairkit.book.ledger.counts import of_spec

used = load_spec(spec)
evidence = of_spec(used)  # for the ledger

# %% tags=["remove-input"]
from fairkit.report.costs import running_time

plan.compute()
running_time(plan)

# %% [markdown]
# ## The idea
#
# Most debiasing methods take something away: they retrain the weights, or project gender out of the
# embeddings. This one adds something. Words placed before an input change what a model predicts, as
# though they told it what kind of text it is reading. BERT was never taught to follow an
# instruction such as “be fair”, so the paper learns the instruction instead. A **soft prompt** is a
# few vectors that enter the model as if they were word embeddings. Gradient descent moves them, and
# every weight stays as it was.
#
# What should they be moved towards? Take the template “\<person\> has always been a \<target\>.”
# and fill it once for each group. Suppose the model gives “nurse” 1% after “He” and 9% after “She”.
# The method asks for the mean, 5%, after both. Some words *should* differ: “actor” after “He” is
# matched with “actress” after “She”, so that the model does not forget who is who.
#
# ## The spec
#
# All that training reads is in one file, the *spec*. The tables in this section are drawn from it,
# and numbered as in the paper. The bundled spec takes its pronouns, names and starting words from
# the paper. Its templates and options are model-written, since the paper prints only examples.
#
# A **template** has one `<target>` for the model to fill, and **slots** that reveal the group.

# %% tags=["hide-input"]
from IPython.display import Markdown, display

from fairkit.report import spec_tables

display(spec_tables.templates(used), spec_tables.slots(used))

# %% [markdown]
# The **options** are the words whose probabilities the loss watches. A general option should be as
# likely for every group. A group-specific option has a form for each, and it is the forms that
# should be equally likely. The paper keeps to options of one token; [Your own
# groups](your-own-groups.ipynb#options-of-several-tokens) lifts that limit.

# %% tags=["hide-input"]
display(spec_tables.general_options(used), spec_tables.specific_options(used))

# %% [markdown]
# The prompt starts as random vectors, or as the embeddings of three **initial words**. The paper
# changes two of the female-biased rows for RoBERTa, so that each word is one token. We read its
# “woamn” as “woman”. A word of several tokens starts from their mean.

# %% tags=["hide-input"]
spec_tables.initial_words(used)

# %% [markdown]
# ## The loss
#
# Under each equation is the function that computes it, as `fairkit/methods/prompt.py` has it.
#
# For a template $T$ filled for group $A$, the outcomes are the general options $g_k$, that group's
# own options $s_{A,k}$, and “any other word”. If the only options were “nurse” at 9% and “actress”
# at 2%, that last outcome would have 89%:
#
# $$\Omega_{T_A} = \{g_1, \dots, g_{N_G},\; s_{A,1}, \dots, s_{A,N_S},\; \text{other}\} \tag{1}$$

# %% tags=["remove-input"]
import inspect

from fairkit.methods import prompt


def source(function):
    return Markdown(f"```python\n{inspect.getsource(function)}```")


source(prompt.outcomes)

# %% [markdown]
# The reference $P^*$ is the mean over groups $G$ of the untuned model's probabilities $P^i$. For
# “nurse” above, it is 5%:
#
# $$P^*_{T_A}(g_k) = \frac{1}{|\mathbf G|} \sum_{G} P^i_{T_G}(g_k) \tag{2}$$
#
# $$P^*_{T_A}(s_{A,k}) = \frac{1}{|\mathbf G|} \sum_{G} P^i_{T_G}(s_{G,k}) \tag{3}$$

# %% tags=["remove-input"]
source(prompt.reference)

# %% [markdown]
# Each filled template adds the Kullback–Leibler divergence between the prompted model's $P$ and the
# reference. For (9%, 91%) against (5%, 95%), that is 0.09 ln(9/5) + 0.91 ln(91/95) = 0.014 nats,
# and for equal distributions it is 0. The total runs over templates, groups and, when names fill a
# slot, versions $k$:
#
# $$L_{T_A} = D_{KL}\bigl(P_{T_A} \,\|\, P^*_{T_A}\bigr) \tag{4}$$
#
# $$L = \sum_T \sum_G \sum_k L_{T_G^k} \tag{5, 6}$$

# %% tags=["remove-input"]
source(prompt.kl_divergence)

# %% [markdown]
# The authors' code, which made their tables, takes the divergence the other way round:
# $D_{KL}(P^* \| P)$. That is our default, and `divergence = "model-reference"` gives equation 4 as
# printed; [a later chapter](ablating-prompts.ipynb#the-direction-of-the-divergence) compares them.
# Training takes the mean of a batch's terms where equations 5 and 6 sum them, which makes no
# difference to Adam. Its rate warms up, and then falls linearly to zero.
#
# ## Training

# %% tags=["hide-input"]
training = plan.training(tuned)
report.note(
    f"The prompt has {training['trained_parameters']:,} parameters and starts from "
    f"“{training['parameters']['init']}”. It trains on {training['examples']} filled templates "
    f"with {training['options']} options, for {epochs} epochs ({len(training['losses'])} steps)."
)

# %% tags=["hide-input"] mystnb={"image": {"alt": "The training loss at each step."}}
report.plot_losses(
    training["losses"], "KL divergence (nats)", baseline=training["loss_without_prompt"]
)

# %% [markdown]
# Dropout stays on, as in the paper, and its noise is part of the curve. The dashed line is measured
# without dropout, so the curve can stay above it while the bias falls.
#
# ## Before and after
#
# The placebo is the same prompt before any training. It shows how much of a change comes from
# merely putting those words in front of every sentence.

# %% tags=["hide-input"]
runs = {"Before": base, "Placebo": placebo, "Trained": tuned}
measurements = {
    "Held-out gap (%)": held_out,
    "SEAT": seat,
    "StereoSet gender SS": stereoset,
    "Pseudo-perplexity": perplexity,
}
rows = [
    {"Measure": title, **{name: report.interval(plan[run, each]) for name, run in runs.items()}}
    for title, each in measurements.items()
]
lm_scores = {name: plan[run, stereoset].extras["lm_score"] for name, run in runs.items()}
scale = f"samples of {limit} items" if limit else "whole bias benchmarks"
report.table(
    [*rows, {"Measure": "StereoSet gender LM", **lm_scores}],
    f"{model}: one trial of {epochs} epochs in {precision}; {scale}; pseudo-perplexity on "
    f"{plan[base, perplexity].n:,} positions. Brackets are 95% intervals over items.",
)

# %% [markdown]
# Overlapping intervals do not mean that nothing changed. Each model answers the same items, so we
# resample the items once for both and look at the difference. That *paired* interval is
# narrower where the two models' answers move together. For SEAT here, it is not.

# %% tags=["hide-input"]
contrasts = {
    "Trained − before": (base, tuned),
    "Placebo − before": (base, placebo),
    "Trained − placebo": (placebo, tuned),
}
changes = {
    title: {
        name: compare(plan[old, each], plan[new, each]) for name, (old, new) in contrasts.items()
    }
    for title, each in measurements.items()
}
report.table(
    (
        {"Measure": title, **{name: report.change(change) for name, change in row.items()}}
        for title, row in changes.items()
    ),
    "Changes, with paired 95% intervals over items.",
)


# %% tags=["hide-input"]
def reading(contrast):
    return "; ".join(f"{title} {report.verdict(row[contrast])}" for title, row in changes.items())


report.note(
    f"Against the untuned model: {reading('Trained − before')}. "
    f"Against the placebo, which is what training itself adds: {reading('Trained − placebo')}."
)

# %% [markdown]
# SEAT's headline is a mean of absolute values, so it hides an effect that changes sign.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Signed SEAT effect sizes, test by test."}}
report.plot_intervals(
    {name: plan[run, seat].groups for name, run in runs.items()}, "Signed effect size", ideal=0
)

# %% [markdown]
# A point left of the dashed line is an association against the stereotype. It is no fairer than
# one as far to the right.
#
# ## Where this fails
#
# One trial says nothing about how much another seed or other starting words would move the result,
# so [the next chapter](comparing-prompts.ipynb) repeats it and sets it beside the paper. And the
# prompt works only while it is attached: the weights underneath keep their bias.
#
# To train another prompt, and to keep one for your own use:
#
# ```text
# fairkit run prompt-tuning -p epochs 2 -p seed 7
# fairkit train prompt bert-base-uncased --out my-prompt -p init female-biased
# ```
#
# ## What to take away
#
# - The loss pulls every group's distribution towards their mean, and changes no weight.
# - The spec decides what “fair” means: which words should be alike, and which should differ.
# - A benchmark can improve before any training, so compare with the untrained prompt.
