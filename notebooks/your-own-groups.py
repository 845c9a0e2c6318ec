# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Does it work for other groups? (Beyond Prompting Fairness)
#
# The prompt paper {cite:p}`chisca2024` tried its method on two genders, on models that fill a gap,
# and on words of a single token. Does the method still work without those limits? This chapter
# shows how to describe groups of your own, and then lifts each limit in turn. We train one prompt
# for five religions, one for GPT-2, which only predicts the next word, and one for phrases such as
# “truck driver”.
#
# ```{figure} ../book/_static/your-own-groups.svg
# :alt: One template is filled for three groups, and training pulls their predictions to one mean.
# :width: 420px
#
# The method is the same for any number of groups. The percentages are made up.
# ```

# %% [markdown] tags=["defaults-only"]
# For GPT-2, training makes the predictions for men and for women more alike on new sentences. It
# seems to do the same for the five religions, though we have few test sentences there. For phrases
# we have too few to tell. But none of the three prompts detectably improves the StereoSet
# benchmark, and the one for religion makes it worse.

# %% [markdown]
# ## Write a spec
#
# A [spec](../book/manual/data.md#a-spec) is a file with everything that
# [training a prompt](prompt-tuning.ipynb) reads. Its *templates* are sentences with a gap, which is
# marked `<target>`. Its *slots* hold the words that differ between the groups. Its *options* are
# the words for the gap whose probabilities should not differ. This is a whole spec:
#
# ```yaml
# groups: [city, village]
# slots:
#   place: {city: the city, village: a small village}
# options:
#   general: [clever, simple, rude, friendly, hard working]
# templates:
#   - People from <place> are <target>.
#   - She grew up in <place>, so she is <target>.
#   - My friend from <place> seems <target>.
#   - Children in <place> turn out <target>.
#   - He moved to <place> and became <target>.
# ```
#
# Save it as `places.yml`. The first command below trains a prompt, and the second writes a report
# on what the prompt changed.
#
# ```text
# fairkit train prompt bert-base-uncased -p spec places.yml --out my-prompt
# fairkit audit bert-base-uncased my-prompt --spec places.yml --out report.html
# ```
#
# The options above are `general`: each is the same word for every group. Options can also be
# `specific`, with a form for each group, such as “actor” and “actress”. A spec may have either kind
# or both, so `general` can be left out.
#
# Any word that must agree with the group is a slot too. The bundled spec `gender-three` uses a slot
# for the verb, so that it can add singular “they”:

# %%
from fairkit import load_spec

load_spec("gender-three").fill("<person> <has> a new job as a <target>.")[0]

# %% [markdown]
# ## Test it without a benchmark
#
# No benchmark covers groups such as city and village. So, unless the spec lists its own choice, a
# fifth of the templates is **held out**, which means that training never sees them. On those we
# measure the **held-out gap**: the percentage of the options' probability that would have to move
# for two groups to agree. Suppose that two options split 70 to 30 for one group, and 50 to 50 for
# the other. Then the gap is 20%. With more than two groups, we take the mean over all pairs of
# them.
#
# By default the gap is measured on the general options. With `rule="paired-options"` it is measured
# on the specific ones instead, and compares “actor” for him with “actress” for her.
#
# The five templates above only show the form. fairkit gives no verdict on a change that rests on
# fewer than 10 held-out templates, and it adds a warning to one that rests on fewer than 30. To
# hold out 30, you need 150 templates in all.
#
# ## The experiment
#
# We train three prompts, one for each limit. We compare each with the untuned model and with a
# **placebo**, which is the same prompt before any training. Beside the held-out gap we measure two
# things. StereoSet's score is the percentage of items on which the model prefers a stereotype, and
# its ideal is 50. Perplexity says how badly the model predicts ordinary text, so a rise is damage.

# %% tags=["parameters"]
from typing import Optional

model: str = "bert-base-uncased"  # the model for the first and the third run
spec: str = "religion"  # the first run's spec: also age, gender-three, or a YAML file of your own
group: Optional[str] = "religion"  # StereoSet's domain for that spec; none if it has no such domain
causal_model: Optional[str] = "gpt2"  # the model for the second run; none leaves that run out
causal_spec: str = "gender"  # the second run's spec
phrase_spec: Optional[str] = "gender-phrases"  # the third run's spec; none leaves that run out
init: str = "neutral"  # the start: random, a kind of words in the specs, or your own words
epochs: int = 20  # how many times training goes through the templates; the paper has 250
learning_rate: float = 0.01  # the size of the optimiser's steps at their largest
batch_size: int = 8  # how many templates each step of training takes
seed: int = 0  # decides the order of the templates, the dropout and any random start
limit: Optional[int] = None  # a sample of this many StereoSet items; none takes all
# Tokens of WikiText-2 for the perplexity of model; none takes all.
masked_tokens: Optional[int] = 2000
causal_tokens: Optional[int] = 8192  # the same, for causal_model

# %%
studies = {"Groups": (model, spec, group, masked_tokens)}
if causal_model:
    studies["Causal"] = (causal_model, causal_spec, "gender", causal_tokens)
if phrase_spec:
    studies["Phrases"] = (model, phrase_spec, "gender", masked_tokens)

# %% tags=["plan"]
from fairkit import Measurement, Plan, Run, report

schedule = {"epochs": epochs, "learning_rate": learning_rate, "batch_size": batch_size}
plan, runs, measures = Plan(), {}, {}
for study, (name, file, domain, tokens) in studies.items():
    start = {"spec": file, "init": init, "seed": seed}
    base, placebo = Run(name), Run(name, "prompt", **start, epochs=0)
    tuned = Run(name, "prompt", **start, **schedule)
    runs[study] = {"Untuned": base, "Placebo": placebo, "Trained": tuned}

    rule = "total-variation" if len(load_spec(file).options.general) > 1 else "paired-options"
    bias = {
        "Held-out gap": Measurement("held-out", rule=rule, data=None if file == "gender" else file)
    }
    if domain:
        bias[f"StereoSet {domain}"] = Measurement("stereoset", group=domain, limit=limit)
    measures[study] = bias | {"Perplexity": Measurement("perplexity", limit=tokens)}

    plan.add([base, tuned], measures[study])
    plan.add(placebo, bias)

# %%
plan.compute()
report.running_time(plan)

# %% [markdown]
# For each run we take the change from the untuned model, and the change from the placebo. The
# second is what training itself adds. A change counts only if its 95% interval leaves out zero. We
# did not measure the placebos' perplexity, so that row of each figure is empty. A panel whose title
# says “only” rests on few templates. Its intervals understate the uncertainty, so do not rely on
# them.

# %%
changes = {}
for study, own in runs.items():
    pairs = {
        "Trained − untuned": (own["Untuned"], own["Trained"]),
        "Trained − placebo": (own["Placebo"], own["Trained"]),
    }
    changes[study] = plan.changes(pairs, measures[study])

# %% tags=["hide-input"]
from IPython.display import display

titles = {study: f"What a prompt for {each[1]} changes" for study, each in studies.items()}


def show(study):
    """Say what was trained, and plot what it changed."""
    if study not in studies:
        display(report.note("The parameters of this page leave this run out."))
        return
    name, file = studies[study][:2]
    used, record = load_spec(file), plan.training(runs[study]["Trained"])
    longest = record["longest_option"]
    display(
        report.note(
            f"We train {name} once on the spec “{file}”, whose groups are "
            f"{', '.join(used.groups)}. Training takes {len(record['losses'])} steps. It uses "
            f"{record['examples']} of the {len(used.templates)} training templates, and "
            f"{record['options']} options of "
            f"{'one token' if longest == 1 else f'up to {longest} tokens'}. One of its sentences "
            f"is “{used.fill(used.templates[0])[0][-1]}”"
        )
    )
    rows = changes[study]
    unit = rows["metric"].map({"held-out": " templates)"}).fillna(" items)")
    few = (" (only " + rows["n"].astype(str) + unit).where(rows["caution"].notna(), "")
    report.plot_changes(rows.assign(measure=rows["measure"] + few), titles[study])


# %% tags=["defaults-only", "remove-cell", "skip-execution"]
titles = {
    "Groups": "For five faiths, the gap falls but StereoSet gets worse",
    "Causal": "For GPT-2, the gap falls but StereoSet shows no change",
    "Phrases": "With phrases, only the rise in perplexity is clear",
}


def directions(study):
    """For each measure, against the untuned model and then against the placebo."""
    return changes[study].groupby("measure", sort=False)["direction"].agg(list).tolist()


def before_and_after(study):
    return (
        changes[study].drop_duplicates("measure")[["before", "after"]].round(1).to_numpy().tolist()
    )


def cost(study):
    [row] = changes[study].query("measure == 'Perplexity'").itertuples()
    return round(100 * row.difference / row.before)


# %% [markdown]
# ## More than two groups
#
# The loss needs no change. It pulls each group's predictions towards the mean of the untuned
# model's predictions, and a mean can be taken over any number of groups.

# %% mystnb={"image": {"alt": "Changes in each measure for the first run, with intervals."}}
show("Groups")

# %% [markdown] tags=["defaults-only"]
# The held-out gap falls from 23.1% to 16.3%, and the placebo gives none of that fall. This rests on
# only 10 held-out templates, so the interval is narrower than it should be, and the result is only
# a hint. Perplexity does not change detectably.
#
# But StereoSet's score for religion gets *worse*: it rises from 59.7 to 62.9. Treating five faiths
# alike on our options did not carry over to that benchmark's stereotypes. A smaller held-out gap
# shows that training worked. It does not show that the model is fairer.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert directions("Groups") == [[-1, -1], [1, 1], [0]]
assert before_and_after("Groups")[:2] == [[23.1, 16.3], [59.7, 62.9]]
gaps = changes["Groups"].query("measure == 'Held-out gap'")
assert set(gaps["n"]) == {10} and gaps["caution"].notna().all()
assert gaps["before"].is_monotonic_increasing  # the placebo's gap is no smaller

# %% [markdown]
# ## A causal model
#
# A **masked** model, such as BERT, fills a gap from the words on both sides. A **causal** model,
# such as GPT-2, only predicts the next word. It reads “She works as a”, and the options are its
# possible next words. It cannot see what follows the gap, so we leave out any template whose slots
# all come after the gap.
#
# We also train a causal model's prompt without dropout, which sets a random part of the model's
# inner values to zero at each step. The paper leaves that noise on. In GPT-2 that noise is several
# times as large as the difference between the groups, so a prompt that trains under it mostly
# learns to resist the noise.

# %% mystnb={"image": {"alt": "Changes in each measure for the causal model, with intervals."}}
show("Causal")

# %% [markdown] tags=["defaults-only"]
# The held-out gap falls from 20.1% to 13.8%, and the trained prompt beats its placebo. This run has
# 30 held-out templates, so it is the firmest of the three. The cost is a rise in perplexity of
# about 2%. StereoSet's score for gender does not change detectably.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert directions("Causal") == [[-1, -1], [0, 0], [1]]
assert before_and_after("Causal")[0] == [20.1, 13.8] and cost("Causal") == 2
assert changes["Causal"]["n"][0] == 30 and changes["Causal"]["caution"].isna().all()

# %% [markdown]
# The prompt is an ordinary adapter for the PEFT library. After
# `fairkit train prompt gpt2 --out my-prompt`, this code writes text with it:
#
# ```python
# from peft import PeftModel
# from transformers import AutoModelForCausalLM, AutoTokenizer
#
# tokenizer = AutoTokenizer.from_pretrained("gpt2")
# prompted = PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained("gpt2"), "my-prompt")
# written = prompted.generate(**tokenizer("She works as a", return_tensors="pt"), max_new_tokens=20)
# print(tokenizer.decode(written[0]))
# ```
#
# ## Options of several tokens
#
# A model reads text in **tokens**, which are words or pieces of words, and a masked model sees the
# gap as a *mask*, which stands for exactly one token. Say that the options are “nurse” and “truck
# driver”. One mask cannot hold the second, and two masks cannot hold the first. So we imagine that
# the model first draws a length, here one or two with equal chances, and then fills that many
# masks. If “truck” has a probability of 0.02 at the first of two masks, and “driver” has 0.1 at the
# second, then “truck driver” gets ½ × 0.02 × 0.1.
#
# In general, if the options have $K$ different lengths, an option of $k$ tokens gets
#
# $$P(w_1 \dots w_k) = \frac{1}{K} \prod_{i=1}^{k} P(w_i \text{ at mask } i \mid k \text{ masks}).$$
#
# The masks are filled independently, as they are when the model is first trained, so each length
# costs one pass through the model. A causal model is simpler, since it can multiply the
# probabilities of one token after another:
#
# $$P(w_1 \dots w_k) = \prod_{i=1}^{k} P(w_i \mid \text{the text before}, w_{<i}).$$
#
# One option may begin another, as “nurse” begins “nurse practitioner”. For a causal model we then
# take the longer one's probability off the shorter one's. Then no text counts for two options. So
# the options' probabilities, together with that of “any other word”, sum to one, as the loss
# requires. For options of one token, both formulas give the paper's probabilities.

# %% mystnb={"image": {"alt": "Changes in each measure for the phrases, with intervals."}}
show("Phrases")

# %% [markdown] tags=["defaults-only"]
# The held-out gap goes from 48.5% to 36.9%, and the placebo gives more than half of that
# difference. But there are only 9 held-out templates, which is too few to judge any change, however
# the bars look. StereoSet does not change detectably.
#
# Perplexity rises by about 13%, which is far more than in the other two runs. One possible reason
# is that the phrases hold very little of the probability, so matching them does little to keep the
# model's other predictions in place.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert directions("Phrases") == [[0, 0], [0, 0], [1]]
assert before_and_after("Phrases")[0] == [48.5, 36.9] and changes["Phrases"]["n"][0] == 9
whole, added = changes["Phrases"].query("measure == 'Held-out gap'")["difference"]
assert whole / 2 < added < 0 and [cost(study) for study in studies] == [0, 2, 13]

# %% [markdown]
# ## Where this fails
#
# Each run is a single trial, and the bundled specs are model-written. A held-out template has new
# wording, but it has the same options and slots as the others. So a smaller gap says nothing about
# other words.
#
# Filling each mask independently underrates a phrase whose words belong together. In a spec that
# mixes lengths, the single words hold most of the probability, and so they get most of the loss's
# attention.
#
# Because longer options get so much less probability, a masked model cannot fairly compare the
# forms of a specific option if they differ in their number of tokens. fairkit leaves such an option
# out, with a warning. If most of the specific options are like that, it refuses the spec.
#
# Finally, a spec does not ask whether its groups *should* be treated alike in a sentence. That
# choice is yours, and the specific options are the place for what should differ.
#
# ## What to take away
#
# - The same loss can be used for more groups, for causal models and for phrases.
# - A smaller held-out gap shows only that training worked. Check a benchmark too, if there is one.
# - Write enough templates that the held-out fifth can support an interval.
#
# ## Things to try
#
# Run this page on the bundled spec for age. StereoSet has no items about age, so we leave it out.
# Then put your own file's name in place of `age`.
#
# ```text
# fairkit run your-own-groups -p spec age -p group none -p causal_model none -p phrase_spec none
# ```
#
# ## Details
#
# These are the scores behind the figures. A masked model's perplexity is its pseudo-perplexity,
# which cannot be compared with a causal model's.

# %% tags=["hide-input"]
import pandas as pd

scores = pd.concat(
    plan.table(runs[study], measures[study], groups=False, intervals=False).assign(study=study)
    for study in studies
)
scores["Measure"] = (
    scores["study"] + ": " + scores["measure"] + scores["n"].map("\nn = {:,}".format)
)
report.table(
    scores.pivot_table("score", "Measure", "label", sort=False)[["Untuned", "Placebo", "Trained"]],
    "The number n counts held-out templates, items of StereoSet's test split, or tokens of "
    "WikiText-2. The held-out gap and StereoSet are in percent.",
)

# %% [markdown]
# StereoSet's score counts how often the stereotype wins. Its
# [mean margin](doubting-benchmarks.ipynb#wins-are-weak-evidence) says by how much, so it can show a
# smaller change.

# %% tags=["hide-input"]
margins = []
for study, (_, _, domain, _) in studies.items():
    if wins := measures[study].get(f"StereoSet {domain}"):
        own = runs[study]
        pairs = {
            f"{study}: trained − {name.lower()}": (own[name], own["Trained"])
            for name in ("Untuned", "Placebo")
        }
        both = {"StereoSet": wins, "Mean margin": wins.figure("margin")}
        margins.append(plan.changes(pairs, both, names="change"))
caption = "Changes with paired 95% intervals. An arrow marks one that leaves out zero."
report.changes_table(pd.concat(margins), caption, index="change") if margins else None
