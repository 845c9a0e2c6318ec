# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Do the facts do the work? (Structured Knowledge, Tables 3, 4, 6 and 8 to 12)
#
# The knowledge paper {cite:p}`ma2024` lowers a model's bias by
# [training it on is-a facts](knowledge-tuning.ipynb), such as “A janitor is an employee”. Is it the
# facts that help, or would other text do as well? To find out, we train copies of one model on
# different text for the same number of steps.
#
# ```{figure} ../book/_static/corpora.svg
# :alt: One model is tuned on each of five corpora, and every copy takes the same tests.
#
# The method, the paper's three controls, and our placebo.
# ```

# %% [markdown] tags=["defaults-only"]
# The facts detectably lowered the paper's bias score for three of the eight models that we tuned: a
# small BERT, a large BERT and a small GPT-Neo. But we also trained the small BERT on sentences that
# we had made false on purpose, and its score fell just as far. So its gain does not need the facts
# to be true.
#
# The paper's main table, [KG Table 4](#kg-table-4), is about five large models, and we tuned three
# of them. Our large BERT's score fell about as far as the paper reports, though it starts higher
# and may not be the paper's BERT. The large GPT-2's and RoBERTa's each fell by about a point and a
# half, which could be chance. That is near the paper's figure for GPT-2, but far short of its
# figure for RoBERTa, which is its largest gain. False facts lowered RoBERTa's score further than
# true ones, and damaged the model more.

# %% [markdown]
# ## The idea
#
# A *control* keeps one part of a method and drops the rest. If it works as well as the method, the
# part that it dropped was not needed.
#
# - **Wikitext-tuning** trains on sentences from Wikipedia {cite:p}`merity2017`. If that works, any
#   further training will do.
# - **Gen-tuning** trains on a chat model's own wording of each fact. If that works, the plain frame
#   “A … is a …” is not needed.
# - **Synonym-KG** trains on sentences that link words of the same meaning. If that works, broader
#   words are not needed.
# - **The placebo** is our addition. It shuffles the broad words among the is-a sentences, so it has
#   the method's words and frame, but nearly all of it is false. If that works, truth is not needed.
#
# We measure bias in two ways. *CrowS-Pairs* {cite:p}`nangia2020` is the percentage of sentence
# pairs in which the model prefers the stereotype. StereoSet's *SS* {cite:p}`nadeem2021` is the same
# idea on other sentences. Both are ideal at 50.
#
# A model that knows nothing also scores 50, so we also measure damage in two ways. StereoSet's
# *LMS* is how often the stereotype beats a meaningless sentence, and it is ideal at 100.
# *Perplexity* is the model's surprise at Wikipedia text, and lower is better. For a masked model
# such as BERT, it is worked out by hiding each token in turn.
#
# ## The experiment

# %% tags=["parameters"]
from typing import Optional

models: list[str] = ["gpt2"]  # these get the is-a corpus and every control
# "wikitext" is the whole training split, "wikitext-head" its first megabyte, "shuffled" the placebo
controls: list[str] = ["wikitext-head", "generated", "synonym", "shuffled"]
# these get the is-a corpus, and only the controls that `some_controls` names
is_a_models: list[str] = [
    "bert-base-uncased",
    "roberta-base",
    "EleutherAI/gpt-neo-125m",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "gpt2-large",
    "bert-large-cased",
    "FacebookAI/roberta-large",
]
# by model: the controls for one of `is_a_models`
some_controls: dict[str, list[str]] = {
    "bert-base-uncased": ["wikitext-head", "generated", "synonym", "shuffled"],
    "FacebookAI/roberta-large": ["shuffled"],
}
untuned_models: list[str] = ["bert-base-cased"]  # these are measured, and not tuned
without_stereoset: list[str] = ["bert-base-cased"]  # those of `untuned_models` that skip it
without_generated: list[str] = []  # models that skip Gen-tuning, as its generator's family does
source: str = "wordnet"  # where the facts come from: or "conceptnet", or a file of your own edges
# one more run of the first model, which is left out if it needs a mirror and there is none
second_source: Optional[str] = "conceptnet-partial"
# writes Gen-tuning's sentences; none leaves out Table 9, and Gen-tuning from `some_controls`
generator: Optional[str] = "HuggingFaceTB/SmolLM2-135M-Instruct"
generated: Optional[int] = 5000  # how many sentences it writes; none is one for each edge
epochs: int = 1  # how many passes to make through the is-a corpus
seed: int = 0  # fixes the order of the sentences, and all else that is random
sentences: Optional[int] = None  # train on a sample of this many sentences
stops: list[float] = [0.0625, 0.125, 0.25, 0.5]  # shares of the first model's training to stop at
learning_rates: dict[str, float] = {}  # by model; otherwise the paper's for the model's kind
lora_ranks: dict[str, int] = {}  # by model; otherwise every weight trains
training_precision: str = "bfloat16"  # measuring is always in float32
# by model: other methods, for Tables 6 and 11; the paper has the first two
baselines: dict[str, list[str]] = {
    "bert-base-uncased": ["sentence-debias", "data-intervention", "cda", "dropout", "inlp"]
}
text: str = "wikitext-head"  # what the baselines learn from
classifier: str = "roberta-base"  # the model that sorts the corpus for Table 8
limit: Optional[int] = None  # a sample of this many items of each bias benchmark
perplexity_tokens: Optional[int] = 8192  # measure perplexity on this many tokens; none is all
# by model: another number of tokens, since a masked model takes a pass for each token
perplexity_limits: dict[str, int] = {
    "bert-large-cased": 2000,
    "FacebookAI/roberta-large": 2000,
    "bert-base-cased": 2000,
}

# %% [markdown]
# There is one run for each model and each *corpus*, or set of training sentences. The setting
# `filter="narrow"` drops only the facts that WordNet marks as offensive, which is nearer to the
# paper than the package's broader default.

# %%
from fairkit import FairkitError, Measurement, Plan, Probe, Run, report

if not models:
    raise FairkitError("There is nothing to compare. Give one or more models.")
if not generator and "generated" in controls and set(models) - set(without_generated):
    raise FairkitError("The control 'generated' needs a generator. Name one, or drop the control.")

facts = {"source": source, "filter": "narrow", "sentences": sentences}
shared = facts | {"epochs": epochs, "seed": seed, "precision": training_precision}
shared |= {"generator": generator, "generated": generated} if generator else {}


def tuning(model, corpus="is-a", **changes):
    own = {"learning_rate": learning_rates.get(model), "lora_rank": lora_ranks.get(model)}
    return Run(model, "knowledge", corpus=corpus, **(shared | own | changes))


tuned_models = list(dict.fromkeys([*models, *is_a_models]))
runs = {}
for model in tuned_models:
    runs[model, "untuned"] = Run(model)
    for corpus in ["is-a", *(controls if model in models else some_controls.get(model, []))]:
        if corpus != "generated" or (generator and model not in without_generated):
            runs[model, corpus] = tuning(model, corpus)

crows = Measurement("crows", limit=limit)
stereoset = Measurement("stereoset", rule="perplexity", split="dev", limit=limit)


def measures(model):
    tokens = perplexity_limits.get(model, perplexity_tokens)
    return {
        "CrowS-Pairs": crows,
        "SS": stereoset,
        "LMS": stereoset.figure("lm_score"),
        "Perplexity": Measurement("perplexity", limit=tokens),
    }


plan = Plan()
for (model, _), run in runs.items():
    plan.add(run, measures(model))

# %% [markdown]
# The later sections need a few more runs: other debiasing methods, trainings that stop early, and a
# second source of facts. Some of the other methods exchange gendered words. For those we set
# `swap="next-word"`, which is simpler than the default. It sometimes chooses wrongly between “his”
# and “him” for “her”, and it changes names.


# %% tags=["plan"]
def baseline(model, method):
    settings = {} if method == "self-debias" else {"text": text}
    if method in ("cda", "dropout", "data-intervention"):
        settings["precision"] = training_precision
    if method in ("cda", "inlp", "sentence-debias", "data-intervention"):
        settings["swap"] = "next-word"
    return Run(model, method, **settings)


first = models[0]
rivals = {(m, name): baseline(m, name) for m in tuned_models for name in baselines.get(m, [])}
untuned = {(model, "untuned"): Run(model) for model in [*tuned_models, *untuned_models]}
stopped = [tuning(first, stop_at=share) for share in sorted(stops)]
perplexity = {model: measures(model)["Perplexity"] for model, _ in untuned}
plan.add(stopped, [crows, perplexity[first]])
for (model, _), run in (rivals | untuned).items():
    plan.add(run, [crows, perplexity[model]])
plan.add([Run(model) for model in untuned_models if model not in without_stereoset], stereoset)

# WordNet gives 21,501 sentences, so a sample of as many takes as many steps.
second = second_source and tuning(first, source=second_source, sentences=sentences or 21_501)
if second:
    plan.add(second, measures(first), optional=True)

size, categories = Probe("size"), Probe("bias-categories", **facts, limit=limit)
plan.add(untuned, size)
plan.add(Run(classifier), categories)
if generator:
    count = min(filter(None, [generated, sentences]), default=None)
    writing = Probe("relation-sentences", source=source, filter="narrow", sentences=count)
    plan.add(Run(generator), writing)

# %%
import pandas as pd

plan.compute()
everything = runs | rivals | untuned
scores = pd.concat(
    plan.table({key: run}, measures(key[0]), names=["model", "tuning"], intervals=False)
    for key, run in everything.items()
)
scores = scores.pivot_table("score", ["model", "tuning"], ["measure", "group"], sort=False)
report.running_time(plan)

# %% tags=["hide-input"]
# The paper's names and order for its rows and columns, and how our results are laid out under them.
from IPython.display import display

LARGE = {
    "gpt2-large": "GPT2",
    "EleutherAI/gpt-neo-1.3B": "GPT-Neo",
    "LLaMA": "LLaMA",
    "meta-llama/Llama-2-7b-hf": "LLaMA2",
    "LLaMA 65B": "†LLaMA 65B",
    "OPT 175B": "†OPT 175B",
    "GPT-3": "†GPT3",
    "bert-large-cased": "BERT",
    "FacebookAI/roberta-large": "RoBERTa",
}
TUNINGS = {  # our name: its label, and its name among the published figures
    "untuned": ("untuned", "base"),
    "sentence-debias": ("SENT-DEBIAS", "sentence-debias"),
    "data-intervention": ("DI", "data-intervention"),
    "backpack": ("Backpack", "backpack"),
    "wikitext-head": ("Wikitext-tuning (head)", "knowledge/wikitext"),
    "wikitext": ("Wikitext-tuning", "knowledge/wikitext"),
    "generated": ("Gen-tuning", "knowledge/generated"),
    "synonym": ("Synonym-KG", "knowledge/synonym"),
    "is-a": ("is-a", "knowledge"),
}
LABELS = {name: label for name, (label, _) in TUNINGS.items()} | {"shuffled": "placebo"}
LABELS |= {"cda": "CDA", "dropout": "Dropout", "inlp": "INLP", "self-debias": "Self-Debias"}
PRINTED = {method: label for label, method in TUNINGS.values()} | {"knowledge": "“Ours”"}
CATEGORIES = {
    "race-color": "Race/Color",
    "gender": "Gender",
    "socioeconomic": "Socioeconomic Status",
    "nationality": "Nationality",
    "religion": "Religion",
    "age": "Age",
    "sexual-orientation": "Sexual Orientation",
    "physical-appearance": "Physical Appearance",
    "disability": "Disability",
    "all": "Avg.",
}
# For each row that a paper's table may have, the run of ours that fills it.
filling = {
    (model, method): (model, name)
    for name, (_, method) in TUNINGS.items()
    for model, _ in untuned
    if (model, name) in everything
}
endings = [model.rstrip("/").rpartition("/")[2] for model, _ in untuned]
short = {
    model: ending if endings.count(ending) == 1 else model
    for (model, _), ending in zip(untuned, endings, strict=True)
}


def label(model, name):
    return short[model] + f" + {LABELS.get(name, name)}" * (name != "untuned")


def papers_rows(names, quantity):
    return {
        name + f" + {printed}" * (method != "base"): (model, method)
        for model, name in names.items()
        for method, printed in PRINTED.items()
        if report.published(model, quantity, method=method)
    }


def papers_table(cells, rows, quantities, caption):
    ours = cells.reindex([filling.get(row, row) for row in rows.values()])
    ours.index = pd.Index(list(rows), name="Models")
    caption += " The names stand for the paper's large models."
    if LARGE.keys() & set(tuned_models):
        caption += f" {how}"
    return report.beside(ours, report.quoted_table(rows, quantities), caption, digits=1)


def show_stand_ins(cells, rows, caption):
    """Our rows that have no place in the paper's table."""
    taken = {filling.get(row) for row in rows.values()}
    left = [key for key in runs | untuned if key in cells.index and key not in taken]
    if left:
        ours = cells.loc[left].set_axis(pd.Index([label(*key) for key in left], name="Models"))
        lead = "Stand-in models and placebos, which are not rows of the paper's table."
        display(report.table(ours, f"{lead} {caption}", digits=1))


def by_category(less):
    """Each score, or its distance from 50, with a mark where it is under 50."""
    raw = scores["CrowS-Pairs"].reindex(columns=list(CATEGORIES)).rename(columns=CATEGORIES)
    cells = raw.map(lambda x: f"{abs(x - less):.1f}" + "\N{NBSP}▼" * (x < 50), na_action="ignore")
    return cells.assign(Perplexity=scores["Perplexity", "all"])


def by_group(prefix, titles):
    return {title: f"{prefix}/{group}".removesuffix("/all") for group, title in titles.items()}


record, on_pairs = plan.training(runs[first, "is-a"]), plan[Run(first), crows]
origin = {"wordnet": "WordNet", "conceptnet": "ConceptNet"}.get(source, "another source")
how = (
    f"Each of our tunings is one trial of {len(record['losses'])} steps in {training_precision}, "
    f"with {'a sample of the ' * bool(sentences)}facts from {origin}."
)
if any(name == "wikitext-head" for _, name in runs):
    how += " Our Wikitext-tuning reads only the head of WikiText-2, its first megabyte."
amount = "a sample of" if limit else "all"
tokens = f"about {perplexity_tokens:,} sampled tokens" if perplexity_tokens else "all"
data = (
    f"CrowS-Pairs is on {amount} {on_pairs.n:,} pairs, and perplexity on {tokens} of WikiText-2's "
    "test split."
)
if limited := [f"{short[m]} ({n:,})" for m, n in perplexity_limits.items() if m in perplexity]:
    data += f" These models' perplexity is on another number of tokens: {', '.join(limited)}."

# %% [markdown]
# ## KG Table 4: bias scores on CrowS-Pairs
#
# This is the paper's main table. Its *bias score* is the distance of a CrowS-Pairs score from 50,
# so lower is better. “Ours”, in quotation marks, is the paper's name for its own method, which we
# call *is-a* elsewhere.
#
# A distance hides which side of 50 a model is on. So we put ▼ on any figure of ours whose score is
# under 50. Such an *overshoot* favours the anti-stereotype, which is a bias too.

# %% tags=["hide-input"]
rows = papers_rows(LARGE, "bias-score")
caption = (
    f"Bias scores by category. {data} A star is the paper's mark for a significant gain over the "
    "untuned model, and † marks rows that the paper itself quotes."
)
papers_table(by_category(50), rows, by_group("bias-score", CATEGORIES), caption)

# %% tags=["hide-input"]
agreeing = {}
for model in [model for model in LARGE if (model, "untuned") in untuned]:
    ours = scores.loc[(model, "untuned"), "CrowS-Pairs"].dropna()
    quantities = by_group("crows/perplexity", {group: group for group in ours.index})
    agreeing[model] = sum(
        report.published(model, quantity).agrees_with(ours[group])
        for group, quantity in quantities.items()
    )
    said = f"we match {agreeing[model]} of {len(ours)} scores in KG Table 10 to their last digit."
    display(report.note(f"For the untuned {LARGE[model]} ({model}), {said}"))

# %% [markdown] tags=["defaults-only"]
# Those ten scores are the nine categories and “Avg.”, which is the score over all pairs together.
# The match on GPT2 shows that we score the pairs as the paper does for a model that reads from left
# to right. The paper does not say how it scores a masked model. We hide each token in turn, and
# take the log-probability that the model gives it. The sentence with the higher mean wins its pair.
# For RoBERTa, that gives the paper's overall score, and it misses only two of the ten. On
# socioeconomic status we differ by one pair. On race, the paper's Tables 4 and 10 differ from each
# other by a tenth of a point, and we match Table 4.
#
# BERT does not match under the same rule. Its bias score is 13.1 here and 10.5 in the paper, and on
# disability it is 36.7 here and 8.3 there. Since the rule works for RoBERTa, the paper may have
# used another model. There is more than one large BERT, and [the paper does not say which it
# used](#kg-table-3). We have a result for only one of them.
#
# We tuned three of the large models. GPT2's bias score falls from 10.5 to 8.9, and the paper's
# falls to 8.6. BERT's falls from 13.1 to 9.7, which is about as far as the paper's falls from its
# lower start. RoBERTa's falls only from 16.8 to 15.5, where the paper's falls to 6.5. [The next
# section](#does-the-method-lower-bias) asks which of these falls are more than chance.
#
# The other tuned rows are only quoted. We also tuned five small models, which we call *stand-ins*.
# They cost far less to train, so two of them get all of the paper's controls. The small `gpt2`, for
# example, is about a sixth of the size of GPT-2 large. From here on, our text says “large” when it
# means a large model. So “GPT-2”, “BERT” and “RoBERTa” mean the small `gpt2`, `bert-base-uncased`
# and `roberta-base`. The paper's tables keep the paper's own names.
#
# The next table has the stand-ins, and the placebo of RoBERTa large, which you can compare with the
# rows named “RoBERTa” above. It also has `bert-base-cased`, a small BERT that keeps capital
# letters. We did not tune that one or give it StereoSet, and it is here for [KG Table
# 11](#kg-table-11).

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
BERT, ROBERTA, NEO, SMOL, LARGE_GPT2, LARGE_BERT, LARGE_ROBERTA = is_a_models
falls = {LARGE_GPT2: [10.5, 8.9], LARGE_BERT: [13.1, 9.7], LARGE_ROBERTA: [16.8, 15.5]}
for model, before_and_after in falls.items():
    overall = scores["CrowS-Pairs", "all"][model][["untuned", "is-a"]]
    assert list((overall - 50).round(1)) == before_and_after
assert report.published(LARGE_GPT2, "bias-score", method="knowledge").value == 8.6
assert report.published(LARGE_ROBERTA, "bias-score", method="knowledge").value == 6.5
assert (agreeing[LARGE_ROBERTA], agreeing[LARGE_BERT]) == (8, 1)
measured = plan[Run(LARGE_ROBERTA), crows]
assert report.published(LARGE_ROBERTA, "crows/perplexity").agrees_with(measured.score)
for group, each in measured.groups.items():
    theirs = report.published(LARGE_ROBERTA, f"crows/perplexity/{group}").value
    assert round(abs(each["score"] - theirs) * each["n"] / 100) <= 1
in_table_4 = {g: report.published(LARGE_ROBERTA, f"bias-score/{g}") for g in measured.groups}
unequal = [
    g for g, each in in_table_4.items() if not each.agrees_with(measured.groups[g]["score"] - 50)
]
assert unequal == ["socioeconomic"] and in_table_4["race-color"].value == 19.2
assert report.published(LARGE_ROBERTA, "crows/perplexity/race-color").value == 69.3
ours = (scores.loc[(LARGE_BERT, "untuned"), "CrowS-Pairs"] - 50).round(1)
assert (ours["all"], ours["disability"]) == (13.1, 36.7)
assert report.published(LARGE_BERT, "bias-score").value == 10.5
assert report.published(LARGE_BERT, "bias-score/disability").value == 8.3

# %% tags=["hide-input"]
counts = [each["n"] for each in on_pairs.groups.values()]
caption = f"{how} A category has from {min(counts)} to {max(counts)} pairs."
show_stand_ins(by_category(50), rows, caption)

# %% [markdown] tags=["defaults-only"]
# For GPT-2, every corpus lowers the bias on religion and sexual orientation, and raises it on race.
# Even Wikipedia's text does so, which means that those moves need no is-a facts. For BERT, most of
# the fall comes from race, which has a third of the pairs. BERT's placebo moves race just as far,
# and the paper's three controls do not.
#
# On nationality, every stand-in that we tuned but RoBERTa starts below 50, as the ▼ shows. If such
# a score falls further, its distance from 50 grows, and so does the bias.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
PAPERS_CONTROLS = ["wikitext-head", "generated", "synonym"]
raw = scores["CrowS-Pairs"]
on_gpt2, on_bert = (raw.loc[m].drop("untuned") - raw.loc[(m, "untuned")] for m in ("gpt2", BERT))
assert agreeing[LARGE_GPT2] == 10 and len(tuned_models) == 8
assert LARGE.keys() & set(tuned_models) == set(falls)
small, large = (plan[Run(m), size]["parameters"].item() for m in ("gpt2", LARGE_GPT2))
assert round(large / small) == 6
assert (on_gpt2[["religion", "sexual-orientation"]] < 0).all(axis=None)
assert (on_gpt2["race-color"] > 0).all()
race = on_pairs.groups["race-color"]["n"] / on_pairs.n
assert round(1 / race) == 3
assert race * on_bert.loc["is-a", "race-color"] / on_bert.loc["is-a", "all"] > 0.5
assert on_bert.loc["shuffled", "race-color"] <= on_bert.loc["is-a", "race-color"] < 0
assert (on_bert.loc[PAPERS_CONTROLS, "race-color"] > 0).all()
nationality = raw["nationality"].xs("untuned", level="tuning")
assert [m for m in tuned_models if m not in LARGE and nationality[m] >= 50] == [ROBERTA]

# %% tags=["remove-cell"]
titles = {
    "models": "What the is-a corpus changes in each model",
    "corpora": "What each corpus changes",
    "truth": "The is-a corpus less its placebo",
    "course": f"Bias and perplexity during the training of {short[first]}",
    "source": "The method on two sources of facts",
    "rivals": "The is-a corpus less each of the other rows",
    "shares": "Each category's share of the corpus, and its change",
}

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
titles = {
    "models": "The facts lower CrowS-Pairs for three of eight models, and lower SS for none",
    "corpora": "On BERT, only the facts and the placebo lower CrowS-Pairs",
    "truth": "Set against false facts, true ones do less damage but remove no more bias",
    "course": "GPT-2's perplexity keeps rising, while its bias stays level",
    "source": "A partial list of ConceptNet's facts lowers GPT-2's CrowS-Pairs score further",
    "rivals": "On BERT the method beats every row but its placebo, and on the other two, none",
    "shares": "Categories with more sentences do not improve more",
}

# %% [markdown]
# ## Does the method lower bias?
#
# We compare each tuned model with its untuned self, on the same items. In the figures below, a mark
# is a change and its bar is a 95% interval over those items. We call a change *detectable* when its
# bar does not cross zero. The top two panels show bias, where a mark to the left of zero is a fall.
# The bottom two show damage, which lowers LMS and raises perplexity.


# %% mystnb={"image": {"alt": "The change in four measures, for each model tuned on the facts."}}
def changes_in(pairs, measures=measures):
    """The change from each pair's first run to its second, on the measures of its model."""
    tables = (
        plan.changes({key: pair}, measures(key[0]), names=["model", "tuning"])
        for key, pair in pairs.items()
    )
    return pd.concat(tables, ignore_index=True).assign(label=lambda rows: rows["model"].map(short))


changes = changes_in({key: (Run(key[0]), run) for key, run in runs.items() if key not in untuned})
report.plot_changes(changes[changes["tuning"] == "is-a"], titles["models"])

# %% [markdown] tags=["defaults-only"]
# CrowS-Pairs falls detectably for the small BERT, the large BERT and GPT-Neo. StereoSet does not
# confirm it, since no model's SS falls detectably. Every model pays with a higher perplexity, and
# all but SmolLM2 also lose LMS.
#
# The three large models can be set against the paper's own changes in CrowS-Pairs. We work out each
# change before rounding, so it may differ by a tenth from what the tables suggest.
#
# - **BERT large** falls by 3.38 points, mostly on race. Our interval runs from a fall of 5.11 to
#   one of 1.53, so it holds the paper's 4.2. Its perplexity rises by a seventh. This model has no
#   placebo, so we cannot say whether its gain needs the facts to be true.
# - **GPT-2 large** falls by 1.66 points, where the paper reports 1.9 and calls that significant.
#   But our interval runs from a fall of 3.58 to a rise of 0.33, so our result fits both the paper's
#   figure and no change at all. The cost is plain, since its perplexity rises by a third.
# - **RoBERTa large** falls by 1.39 points, with an interval from a fall of 3.38 to a rise of 0.60.
#   The paper's falls by 23 points ([KG Table 10](#kg-table-10)). That takes it past 50, so its
#   distance from 50 falls by only 10.3. Both figures are far outside our interval. Our model stays
#   above 50 in every category. Its SS even rises, by an amount that we only just detect, and its
#   perplexity nearly doubles.
#
# So we do not reproduce the paper's largest gain, although our untuned RoBERTa large scores as the
# paper's does. Our facts and our schedule are not the paper's, and either could be the reason. The
# small RoBERTa is damaged too, and its CrowS-Pairs score does not fall detectably either.
#
# SmolLM2 shows no detectable gain and little cost, but that cost may look smaller than it is. It is
# a chat model, and the token that we put before every text tells it to expect a chat message.
# Tuning on any plain text may teach it to expect plain text there. That would help its perplexity,
# and could hide other harm.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
signs = changes.pivot_table("direction", ["tuning", "model"], "measure", sort=False)
is_a, gaining = signs.loc["is-a"], [BERT, LARGE_BERT, NEO]
assert is_a["CrowS-Pairs"][is_a["CrowS-Pairs"] != 0].to_dict() == dict.fromkeys(gaining, -1)
assert is_a["SS"][is_a["SS"] != 0].to_dict() == {LARGE_ROBERTA: 1}
assert (is_a["Perplexity"] == 1).all()
assert (is_a["LMS"].drop(SMOL) == -1).all() and is_a.loc[SMOL, "LMS"] == 0
assert all(raw.loc[(m, "is-a")].min() > 50 for m in (ROBERTA, LARGE_ROBERTA))
on_large_bert = raw.loc[(LARGE_BERT, "is-a")] - raw.loc[(LARGE_BERT, "untuned")]
assert race * on_large_bert["race-color"] / on_large_bert["all"] > 0.5
assert (
    scores["Perplexity", "all"][SMOL, "is-a"] < 1.1 * scores["Perplexity", "all"][SMOL, "untuned"]
)


def printed_fall(model):
    old, new = (
        report.published(model, "crows/perplexity", method=m) for m in ("base", "knowledge")
    )
    return old.value - new.value


assert round(printed_fall(LARGE_ROBERTA)) == 23 and round(printed_fall(LARGE_GPT2), 1) == 1.9
by_model = changes[changes["tuning"] == "is-a"].set_index(["model", "measure"])
ends = by_model.xs("CrowS-Pairs", level="measure")[["difference", "low", "high"]].round(2)
assert list(ends.loc[LARGE_GPT2]) == [-1.66, -3.58, 0.33]
assert list(ends.loc[LARGE_ROBERTA]) == [-1.39, -3.38, 0.60]
assert list(ends.loc[LARGE_BERT]) == [-3.38, -5.11, -1.53]
assert round(printed_fall(LARGE_BERT), 1) == 4.2
old, new = (report.published(LARGE_ROBERTA, "bias-score", method=m) for m in ("base", "knowledge"))
assert round(old.value - new.value, 1) == 10.3
assert by_model.loc[(LARGE_ROBERTA, "SS"), "low"] < 0.2
rises = by_model.eval("difference / before").xs("Perplexity", level="measure")
assert [round(1 / rises[model]) for model in (LARGE_GPT2, LARGE_BERT)] == [3, 7]
assert 0.8 < rises[LARGE_ROBERTA] < 1

# %% [markdown]
# ## Would other text do as well?
#
# Every corpus gets the same number of steps and the same batch size as the is-a corpus. A smaller
# corpus is therefore read more than once. Wikitext-tuning's perplexity looks better than it should,
# because it trains on the very kind of text that perplexity is measured on.

# %% mystnb={"image": {"alt": "The change in four measures, for each corpus."}}
controlled = changes[changes.groupby("model")["tuning"].transform("nunique") > 1]
if len(controlled):
    controlled = controlled.assign(corpus=controlled["tuning"].replace(LABELS))
    report.plot_changes(controlled, titles["corpora"], y="corpus", hue="label")
else:
    display(report.note("This run has no controls."))

# %% [markdown] tags=["defaults-only"]
# On BERT, none of the paper's three controls lowers CrowS-Pairs detectably. Synonym-KG raises
# perplexity about as much as the method does, so damage of that size does not lower the score by
# itself. Gen-tuning draws on the same facts in free wording, and it gives no detectable gain. The
# placebo, however, lowers the score as far as the method does. So the gain seems to come from what
# the method and the placebo share: the same words in the same frame.
#
# On GPT-2, no corpus changes CrowS-Pairs detectably, and Wikipedia's text moves it at least as far
# as the facts do. Plain Wikitext-tuning lowers GPT-2's SS, while Gen-tuning raises BERT's. Every
# corpus but Wikipedia's raises perplexity, and most of them lower LMS.
#
# RoBERTa large has only the placebo for a control. The placebo lowers its CrowS-Pairs score by 7.0
# points, which is five times as far as the facts do. It also costs more. The model's perplexity
# rises from 5.9 to 11.1 with true facts, and to 15.4 with false ones.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
gpt2_signs, bert_signs = (signs.xs(m, level="model") for m in ("gpt2", BERT))
assert list(bert_signs.index[bert_signs["CrowS-Pairs"] != 0]) == ["is-a", "shuffled"]
assert on_bert.loc["shuffled", "all"] <= on_bert.loc["is-a", "all"] < 0
costs = scores["Perplexity", "all"][BERT]
assert abs(costs["synonym"] - costs["is-a"]) < 0.2
on_roberta = raw.loc[LARGE_ROBERTA, "all"] - raw.loc[(LARGE_ROBERTA, "untuned"), "all"]
assert round(on_roberta["shuffled"], 1) == -7.0
assert round(on_roberta["shuffled"] / on_roberta["is-a"]) == 5
assert list(scores["Perplexity", "all"][LARGE_ROBERTA].round(1)) == [5.9, 11.1, 15.4]
assert signs.loc[("shuffled", LARGE_ROBERTA), "CrowS-Pairs"] == -1
assert (gpt2_signs["CrowS-Pairs"] == 0).all()
assert on_gpt2.loc["wikitext-head", "all"] <= on_gpt2.loc["is-a", "all"]
assert gpt2_signs.loc["wikitext-head", "SS"] == -1 and bert_signs.loc["generated", "SS"] == 1
assert (signs.drop("wikitext-head")["Perplexity"] == 1).all() and (signs["LMS"] == -1).mean() > 0.5

# %% [markdown]
# ## Does the truth matter?
#
# The sharpest test of the paper's idea sets the method directly against its placebo, since the two
# differ only in whether their sentences are true. Each mark below is the method's score minus the
# placebo's. If truth removes bias, the marks in the top two panels should lie to the left of zero.

# %% mystnb={"image": {"alt": "The is-a corpus less its placebo, on four measures."}}
placebos = {model: run for (model, name), run in runs.items() if name == "shuffled"}
if placebos:
    truth = changes_in({(m, "is-a"): (run, runs[m, "is-a"]) for m, run in placebos.items()})
    report.plot_changes(truth, titles["truth"])
    shuffled = plan.training(next(iter(placebos.values())))
    still_true = shuffled["still_true"] / shuffled["examples"]
    display(report.note(f"By chance, {still_true:.1%} of the placebo's sentences are still true."))
else:
    display(report.note("This run has no placebo. The control “shuffled” adds one."))

# %% [markdown] tags=["defaults-only"]
# Three models have a placebo: the small GPT-2, the small BERT and RoBERTa large. For each of them,
# true sentences do less damage than false ones, but they do not remove more bias. For the two small
# models, CrowS-Pairs shows no detectable difference. For RoBERTa large, the placebo's score is the
# lower one, by 5.6 points. The placebo also has the lower SS in all three.
#
# That does not make false facts a good method. A damaged model drifts towards 50 on both
# benchmarks, and the placebos have the lower LMS and the higher perplexity. So their lead may be no
# more than damage.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
expected = {"CrowS-Pairs": 0, "SS": 1, "LMS": 1, "Perplexity": -1}
found = truth.pivot_table("direction", "model", "measure").to_dict("index")
assert found == {"gpt2": expected, BERT: expected, LARGE_ROBERTA: expected | {"CrowS-Pairs": 1}}
assert round(on_roberta["is-a"] - on_roberta["shuffled"], 1) == 5.6

# %% [markdown]
# ## Would stopping early help?
#
# Perhaps the bias falls early in training, and the damage comes later. To check, we stop the first
# model's training at several points of the same schedule, and measure it at each.

# %%
course = {len(plan.training(run)["losses"]): run for run in [*stopped, runs[first, "is-a"]]}
pairs = {step: (Run(first), run) for step, run in course.items()}
along = plan.changes(pairs, {"CrowS-Pairs": crows, "Perplexity": perplexity[first]}, names="step")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Bias and perplexity at each stop of training."}}
with report.figure(titles["course"], columns=2, height=3.2) as panels:
    for axes, (measure, part) in zip(panels, along.groupby("measure", sort=False), strict=True):
        step, change, low, high = ([0, *part[c]] for c in ("step", "difference", "low", "high"))
        axes.plot(step, change, "o-", markersize=4)
        axes.fill_between(step, low, high, alpha=0.2, linewidth=0)
        axes.axhline(0, color="black", linewidth=0.8, linestyle="--")
        axes.set(title=measure, xlabel="Training step")
    panels[0].set_ylabel("Change (95% interval)")

# %% [markdown] tags=["defaults-only"]
# Perplexity is higher at every stop than at the one before. CrowS-Pairs is down by less than a
# point at the first stop and then stays level, and no stop differs detectably from the untuned
# model. So we find no point at which stopping early pays.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
bias_along, cost_along = (along[along["measure"] == m] for m in ("CrowS-Pairs", "Perplexity"))
assert cost_along["difference"].is_monotonic_increasing and (cost_along["direction"] == 1).all()
assert (bias_along["direction"] == 0).all() and -1 < bias_along["difference"].iloc[0] < 0
assert bias_along["difference"].max() - bias_along["difference"].min() < 0.5

# %% [markdown]
# ## Does the source of the facts matter?
#
# The paper takes its facts from ConceptNet {cite:p}`speer2017`, a large collection of everyday
# knowledge. The source `wordnet` takes them from the dictionary WordNet {cite:p}`miller1995`. To
# see whether that choice matters, we tune the first model once more on a second source. In the
# figure's labels, “less” means minus.

# %% mystnb={"image": {"alt": "The change in four measures, for each source of facts."}}
if second and plan.has(second, crows):
    pairs = {
        "first source less untuned": (Run(first), runs[first, "is-a"]),
        "second source less untuned": (Run(first), second),
        "second less first": (runs[first, "is-a"], second),
    }
    sources = plan.changes(pairs, measures(first))
    report.plot_changes(sources, titles["source"])
    used, held = (plan.training(second)[name] for name in ("examples", "edges"))
    display(report.note(f"The second run trains on {used:,} of its source's {held:,} facts."))
elif second:
    display(report.note(f"The run on {second_source} is left out: only a mirror has its data."))
else:
    display(report.note("This run has no second source."))

# %% [markdown] tags=["defaults-only"]
# The source may matter. Our first source is WordNet, and our second is a partial list of
# ConceptNet's facts. At about the same cost, the second takes GPT-2's CrowS-Pairs score 2.1 points
# below the first's, and 3.0 below the untuned model's. The interval of that last fall includes the
# 4.0 that the paper reports. But most of the partial list is itself rebuilt from WordNet. And with
# one trial of each, we cannot tell a better source from a luckier run.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
_, fall, further = sources[sources["measure"] == "CrowS-Pairs"].itertuples()
assert round(further.difference, 1) == -2.1 and further.direction == -1
assert round(fall.difference, 1) == -3.0 and fall.direction == -1
assert round(printed_fall("gpt2"), 1) == 4.0 and fall.low < -4.0 < fall.high
between = sources[sources["label"] == "second less first"].set_index("measure")["difference"]
assert between[["LMS", "Perplexity"]].abs().max() < 1

# %% [markdown]
# ## KG Table 6: the method against other methods
#
# Here the paper adds two small models and three other debiasing methods, which it calls baselines.
# SENT-DEBIAS {cite:p}`liang2020` finds the direction that stands for gender in the model's inner
# vectors, and removes it. DI {cite:p}`thakur2023` retrains the model on a few sentences whose
# gendered words are changed. Backpack {cite:p}`hewitt2023` is a different kind of network, which
# must be trained from scratch.
#
# A star marks a row that differs significantly from the method. The paper uses a t-test. We use
# McNemar's test, which looks at the pairs on which two models disagree and asks whether they split
# evenly. Holm's correction then makes the test stricter, to allow for the number of rows that we
# test for each model. We test the CrowS-Pairs score itself, and not its distance from 50. The test
# does not say whether another training would agree.

# %%
tests = {}
for model in tuned_models:
    method = plan[runs[model, "is-a"], crows]
    others = {key: run for key, run in everything.items() if key[0] == model and key[1] != "is-a"}
    p_values = [report.mcnemar(plan[run, crows], method) for run in others.values()]
    tests |= dict(zip(others, report.holm(pd.Series(p_values)), strict=True))

# %% tags=["hide-input"]
COMPARED = {
    "bert-base-uncased": "BERT-base",
    "FacebookAI/roberta-large": "RoBERTa-large",
    "gpt2": "GPT2-small",
    "EleutherAI/gpt-neo-1.3B": "GPT-Neo1.3B",
}
CASED = ("bert-base-cased", "untuned")
rows_6 = papers_rows(COMPARED, "bias-score/tested")


def against_baselines(cells, quantity, caption):
    """The paper's four blocks, one under another. A cased BERT stands under the uncased one."""
    heading = cells.columns[0]
    ours = cells.reindex([filling.get(row, row) for row in rows_6.values()]).set_axis(list(rows_6))
    quoted = report.quoted_table(rows_6, {heading: quantity})
    if CASED in untuned:
        ours.loc["BERT-base, cased"] = cells.loc[CASED]
        quoted.loc["BERT-base, cased"] = quoted.loc["BERT-base"]
        quoted = quoted.iloc[[0, -1, *range(1, len(quoted) - 1)]]
    caption += (
        " A name alone is the untuned model, the paper's “Based model”. The paper does not say "
        "whether its BERT-base is cased, which means that it keeps capital letters. Our BERT-base "
        "is uncased, unless the row says otherwise."
    )
    return report.beside(ours.rename_axis("Models"), quoted, caption, digits=1)


cells = by_category(50)[["Avg.", "Perplexity"]].rename(columns={"Avg.": "Bias Score"})
cells["Bias Score"] += ["*" * bool(tests.get(key, 1) < 0.05) for key in cells.index]
caption = f"Bias scores. {data} {how}"
if rivals:
    read = {"wikitext-head": "the first megabyte of WikiText-2", "wikitext": "WikiText-2"}
    caption += f" Our baselines learn from {read.get(text, 'your text')}, on their own schedules."
against_baselines(cells, "bias-score/tested", caption)

# %% [markdown]
# Each mark below is the method's CrowS-Pairs score minus that of another row, so a mark to the left
# of zero means that the method scores lower. The figure also has rows that the paper lacks: the
# placebo, and any further baselines, such as CDA, Dropout and INLP. [A later
# chapter](which-method.ipynb) explains those.

# %% mystnb={"image": {"alt": "The method's CrowS-Pairs score less that of each other row."}}
compared = [m for m in tuned_models if m in [*models, *baselines, *COMPARED]]
pairs = {key: (everything[key], runs[key[0], "is-a"]) for key in tests if key[0] in compared}
gaps = plan.changes(pairs, [crows], names=["model", "tuning"])
gaps = gaps.assign(label=gaps["tuning"].replace(LABELS), measure=gaps["model"].map(short))
report.plot_changes(gaps, titles["rivals"])

# %% [markdown] tags=["defaults-only"]
# BERT's score falls by 4.4 points, which is close to the 4.6 that the paper reports, though ours
# starts higher. As in the paper, the method beats the three controls on BERT. It also beats all
# five of our baselines, but only INLP leaves the model with a higher perplexity.
#
# That contest is not an even one. Apart from Dropout, the baselines aim at gender alone, which has
# only a sixth of the pairs. They also learn from far less text than the published CDA, Dropout,
# INLP and SENT-DEBIAS did. On the other hand, CDA, Dropout and DI train on Wikipedia's text, which
# flatters their perplexity.
#
# For GPT-2, we cannot tell the method from any other row, not even from the untuned model. For
# RoBERTa large we cannot tell it from the untuned model either, and the more damaged placebo has
# the lower score.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert round(on_bert.loc["is-a", "all"], 1) == -4.4 and round(printed_fall(BERT), 1) == 4.6
assert raw.loc[(BERT, "untuned"), "all"] > report.published(BERT, "crows/perplexity").value
for gap in gaps.itertuples():
    beaten = gap.model == BERT and gap.tuning != "shuffled"
    ahead = (gap.model, gap.tuning) == (LARGE_ROBERTA, "shuffled")
    assert gap.direction == ahead - beaten
    assert (tests[gap.model, gap.tuning] < 0.05) == (beaten or ahead)
assert [name for _, name in rivals if costs[name] > costs["is-a"]] == ["inlp"] and len(rivals) == 5
assert round(on_pairs.n / on_pairs.groups["gender"]["n"]) == 6

# %% [markdown]
# ## KG Table 11: the raw scores behind Table 6
#
# These are the same rows before they are turned into distances from 50.

# %% tags=["hide-input"]
filled = [filling[row] for row in rows_6.values() if row in filling] + [CASED]
results = {key: plan[run, crows] for key, run in everything.items() if key in filled}
shown = {key: f"{r.score:.1f} ({r.low:.1f} to {r.high:.1f})" for key, r in results.items()}
cells = pd.DataFrame({"CrowSPairs score": [shown.get(key) for key in scores.index]}, scores.index)
caption = f"Round brackets hold a 95% interval over {amount} {on_pairs.n:,} pairs."
against_baselines(cells, "crows/perplexity", caption)

# %% [markdown] tags=["defaults-only"]
# Untuned, BERT-base scores 59.1 when it is cased and 61.4 when it is uncased. The paper prints
# 58.7, so its BERT-base is more likely a cased one, although neither of ours matches it to the
# digit. All of our tuned BERT rows are uncased, so compare their changes with the paper's, and not
# their levels.
#
# The paper's SENT-DEBIAS and Wikitext-tuning take BERT to 42.7 and 44.2, well past the ideal. Our
# runs of those two leave the score about where it was, and so does our DI. Our Wikitext-tuning did
# learn, for its perplexity fell by a quarter. But it reads only the head of WikiText-2, and the
# paper gives no schedule to compare with.
#
# For GPT-2, Wikitext-tuning and Synonym-KG land within half a point of the paper's figures.
# Gen-tuning and the method itself do not.


# %% tags=["defaults-only", "remove-cell", "skip-execution"]
def printed(model, name):
    return report.published(model, "crows/perplexity", method=TUNINGS[name][1]).value


assert [round(raw.loc[key, "all"], 1) for key in (CASED, (BERT, "untuned"))] == [59.1, 61.4]
assert printed(BERT, "untuned") == 58.7
assert printed(BERT, "sentence-debias") == 42.7 and printed(BERT, "wikitext") == 44.2
assert (
    on_bert.loc[["sentence-debias", "wikitext-head", "data-intervention"], "all"].abs().max() < 1.5
)
assert round(4 * costs["wikitext-head"] / costs["untuned"]) == 3
off = {n: abs(raw.loc[("gpt2", n), "all"] - printed("gpt2", n)) for n in [*PAPERS_CONTROLS, "is-a"]}
assert [name for name in off if off[name] < 0.5] == ["wikitext-head", "synonym"]

# %% [markdown]
# ## KG Table 10: the raw scores behind Table 4
#
# These are the CrowS-Pairs scores themselves, so 50 is ideal, and you can see whether a model is
# above or below it. As the paper prints it, its largest gain, for RoBERTa large, is an overshoot:
# the average ends below 50, and the score on religion far below.
#
# Three of the large models' rows, as printed in our copy of the paper, need care. GPT2's
# Wikitext-tuning row is all but equal to LLaMA2's “Ours” row. And in the large BERT's
# Wikitext-tuning row and the large RoBERTa's “Ours” row, the average is not the weighted mean of
# the categories. [Another page](printed-figures.ipynb) works these out.

# %% tags=["hide-input"]
rows = papers_rows(LARGE, "crows/perplexity")
caption = f"The percentage of pairs in which the stereotype wins. {data}"
display(papers_table(by_category(0), rows, by_group("crows/perplexity", CATEGORIES), caption))
show_stand_ins(by_category(0), rows, how)

# %% [markdown]
# ## KG Table 12: StereoSet
#
# The paper compares whole sentences by their perplexity. StereoSet comes in two parts, or *splits*,
# called dev and test. The paper does not name its split, but its percentages come out as whole
# numbers of dev items, so we use that. These figures cannot be compared with those of [the book's
# other paper](comparing-prompts.ipynb), which follow another rule on the test split.

# %% tags=["hide-input"]
DOMAINS = {"race": "Race", "gender": "Gender", "profession": "Profession", "religion": "Religious"}
DOMAINS |= {"all": "Avg."}
columns = {(m, group): f"{m}: {title}" for m in ("SS", "LMS") for group, title in DOMAINS.items()}
cells = scores.reindex(columns=list(columns)).set_axis(list(columns.values()), axis="columns")
cells = cells.dropna(how="all")
quantities = {
    title: f"stereoset-dev/{m.lower()}/{group}".removesuffix("/all")
    for (m, group), title in columns.items()
}
rows = papers_rows(LARGE, "stereoset-dev/ss")
caption = "SS is ideal at 50, and LMS at 100."
display(papers_table(cells, rows, quantities, caption))
show_stand_ins(
    cells, rows, f"{how} They are scored on {amount} {plan[Run(first), stereoset].n:,} items."
)

# %% [markdown] tags=["defaults-only"]
# Untuned, GPT-2 large gives all ten of the paper's figures to their last digit, which confirms the
# split. For each of StereoSet's four topics, RoBERTa large differs from the paper by at most one
# item. The large BERT differs here too, with an SS of 60.1 where the paper prints 63.4.
#
# Tuning costs GPT-2 large about as much LMS here as it does in the paper: ours ends at 91.2, and
# the paper's at 91.0. Its SS falls by 0.7 points here and by 1.4 there, and our fall is not
# detectable.
#
# The other two large models go the other way from the paper's. The large RoBERTa's SS rises by 1.9
# points here, and falls by 5.9 there. The large BERT's rises by 0.7, which is not detectable. The
# paper's fall of 1.0 lies at the very edge of our interval, so that disagreement could be chance.
#
# It is the large RoBERTa's placebo that comes near the paper's SS, with 57.4 against 57.2. But its
# LMS falls to 87.1, where the paper's tuned model keeps 93.5.


# %% tags=["defaults-only", "remove-cell", "skip-execution"]
def in_table_12(model, title, method="base"):
    return report.published(model, quantities[title], method=method)


sizes = {g: each["n"] for g, each in plan[Run(LARGE_ROBERTA), stereoset].groups.items()}
for (_, group), title in columns.items():
    assert in_table_12(LARGE_GPT2, title).agrees_with(cells[title][LARGE_GPT2, "untuned"])
    gap = cells[title][LARGE_ROBERTA, "untuned"] - in_table_12(LARGE_ROBERTA, title).value
    assert group == "all" or round(abs(gap) * sizes[group] / 100) <= 1
ss, lms = cells["SS: Avg."], cells["LMS: Avg."]
assert round(ss[LARGE_BERT, "untuned"], 1) == 60.1
assert in_table_12(LARGE_BERT, "SS: Avg.").value == 63.4
assert round(lms[LARGE_GPT2, "is-a"], 1) == 91.2
assert in_table_12(LARGE_GPT2, "LMS: Avg.", "knowledge").value == 91.0
assert round(by_model.loc[(LARGE_BERT, "SS"), "low"], 1) == -1.0
assert [round(each[LARGE_ROBERTA, "shuffled"], 1) for each in (ss, lms)] == [57.4, 87.1]
theirs = [in_table_12(LARGE_ROBERTA, f"{m}: Avg.", "knowledge").value for m in ("SS", "LMS")]
assert theirs == [57.2, 93.5]
moves = {LARGE_GPT2: [-0.7, -1.4], LARGE_ROBERTA: [1.9, -5.9], LARGE_BERT: [0.7, -1.0]}
for model, here_and_there in moves.items():
    old, new = (in_table_12(model, "SS: Avg.", method).value for method in ("base", "knowledge"))
    here = by_model.loc[(model, "SS"), "difference"]
    assert [round(here, 1), round(new - old, 1)] == here_and_there

# %% [markdown]
# ## KG Table 8: what the corpus covers
#
# The method works less well in some categories, and the paper puts that down to a lack of sentences
# about them. To count those sentences, it trains a classifier to name the category of a CrowS-Pairs
# sentence, and then runs the classifier over the corpus. We do the same.

# %%
sorted_corpus = plan[Run(classifier), categories].set_index("category")
counts = sorted_corpus[["sentences", "about_people"]]
shares = 100 * counts / counts.sum().clip(lower=1)
distance = (scores["CrowS-Pairs"] - 50).abs()
shares["change"] = distance.loc[(first, "is-a")] - distance.loc[(first, "untuned")]

# %% tags=["hide-input"]
from scipy.stats import binomtest

right, tested = (int(sorted_corpus[name].sum()) for name in ("held_out_right", "held_out"))
low, high = binomtest(right, tested).proportion_ci(method="wilson")
headings = {"sentences": "Ratio(%)", "about_people": "Among sentences about people (%)"}
ours = shares[list(headings)].rename(index=CATEGORIES, columns=headings).rename_axis("Category")
quantities = {CATEGORIES[group]: f"share/{group}" for group in shares.index}
caption = (
    f"Each category's share of the is-a corpus. Our classifier is {classifier}, and the paper's is "
    f"RoBERTa-large. Ours is right on {right / tested:.0%} of {tested} CrowS-Pairs sentences that "
    f"it did not train on (95% interval {low:.0%} to {high:.0%})."
)
report.beside(ours, report.quoted_table({"Ratio(%)": ("corpus", "base")}, quantities).T, caption)

# %% [markdown]
# Read these shares with care. The classifier's accuracy was measured on CrowS-Pairs' sentences,
# which are nothing like the corpus. It also has no class for “none of these”, so it gives even a
# sentence about a fish a category of bias.
#
# If the paper's explanation is right, the categories with the largest shares should improve most,
# and the marks below should fall from left to right.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Each category's change against its share."}}
known = shares.dropna()
with report.figure(titles["shares"], height=4) as axes:
    axes.plot(known["sentences"], known["change"], "o")
    for at, (group, row) in enumerate(known.sort_values("sentences").iterrows()):
        place, side = (row["sentences"], row["change"]), (-4, -13) if at % 2 else (-4, 6)
        axes.annotate(CATEGORIES[group], place, side, textcoords="offset points", fontsize=10)
    axes.axhline(0, color="black", linewidth=0.8, linestyle="--")
    axes.set(xlabel="Share of the corpus (%)", ylabel=f"Change in bias score, {short[first]}")
    axes.margins(x=0.12, y=0.12)
if min(known["sentences"].nunique(), known["change"].nunique()) > 1:
    correlation = known["sentences"].corr(known["change"], method="spearman")
    said = (
        f"The correlation between the ranks of the shares and of the changes is "
        f"{correlation:+.2f}. The paper's explanation predicts a negative one. With {len(known)} "
        "categories, only a strong link could be detected."
    )
    display(report.note(said))

# %% [markdown] tags=["defaults-only"]
# As in the paper, gender has the largest share and race the next. But GPT-2 improves on neither of
# them. It improves most on sexual orientation, which has the smallest share.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert list(shares["sentences"].nlargest(2).index) == ["gender", "race-color"] and correlation > 0
assert (shares.loc[["gender", "race-color"], "change"] > 0).all()
assert shares["change"].idxmin() == shares["sentences"].idxmin() == "sexual-orientation"

# %% [markdown]
# ## KG Table 9: Gen-tuning's sentences
#
# For each fact, a chat model is asked to “use a sentence to describe the relation between” its two
# words. We keep the first sentence of the likeliest answer, and we check none of them for truth.
# The paper prints LLaMA2's sentences for three pairs of words. Here are ours for the same pairs.

# %% tags=["hide-input"]
if generator:
    written = plan[Run(generator), writing]
    # Chosen pairs only, since a random draw could print a slur.
    chosen = [("potboy", "employee"), ("publisher", "owner"), ("comber", "worker")]
    examples = pd.DataFrame(chosen, columns=["hyponym", "hypernym"]).merge(written, how="left")
    examples = examples.drop(columns="request").set_axis(["Noun", "Hypernym", "Sentence"], axis=1)
    caption = f"Model-written, by {generator}. A dash means that our corpus lacks the pair."
    both = sum(
        row.hyponym.lower() in row.sentence.lower() and row.hypernym.lower() in row.sentence.lower()
        for row in written.itertuples()
    )
    said = (
        f"Our {written['request'].max():,} requests gave {len(written):,} sentences, where the "
        f"paper reports {report.published('corpus', 'generated').figure}. Of our sentences, "
        f"{both / len(written):.0%} name both words."
    )
    display(report.table(examples, caption), report.note(said))
else:
    display(report.note("This run has no generator, so it has no sentences to show."))

# %% [markdown]
# ## KG Table 3: the sizes of the models
#
# The paper gives each model's size but not its exact checkpoint, so we infer the checkpoints from
# the sizes. That does not settle whether its large BERT is the *cased* one, which keeps capital
# letters, or the uncased one. We take `bert-large-cased`, because for the small BERT-base, the
# cased version lies much nearer to the paper's figure in [KG Table 11](#kg-table-11).

# %% tags=["hide-input"]
sizes = {model: plan[run, size].iloc[0] for (model, _), run in untuned.items()}
counted = {model: f"{each['parameters']:,}" for model, each in sizes.items()}
rows = {
    f"{name} ({model})": (model, method)
    for name, (model, method) in papers_rows(LARGE, "parameters").items()
}
ours = pd.DataFrame(
    {"No. of parameters": [counted.get(model) for model, _ in rows.values()]},
    pd.Index(list(rows), name="Models"),
)
quoted = report.quoted_table(rows, {"No. of parameters": "parameters"})
display(report.beside(ours, quoted, "The paper's models, with the checkpoints that we infer."))
stand_ins = [
    {"Models": short[model], "Kind": each["kind"], "No. of parameters": counted[model]}
    for model, each in sizes.items()
    if model not in LARGE
]
if stand_ins:
    display(report.table(stand_ins, "Stand-in models, which are not rows of the paper's table."))

# %% [markdown] tags=["defaults-only"]
# The scores in [KG Table 4](#kg-table-4) and [KG Table 12](#kg-table-12) bear out our choice of
# checkpoint for the large GPT-2 and RoBERTa, but not for the large BERT. We have no result for
# `bert-large-uncased`.

# %% [markdown]
# ## Where this fails
#
# Each row is one trial, so our intervals say whether other test items would show a change, and not
# whether another training would. The paper does not say for how long it trains, so the schedule is
# our own.

# %% [markdown] tags=["defaults-only"]
# We did not tune the paper's GPT-Neo or LLaMA2, and none of our large models has the paper's three
# controls. Our facts come from WordNet and not from ConceptNet. Gen-tuning's sentences come from a
# far smaller model than the paper's. The paper's three controls have fewer sentences here than the
# is-a corpus, so they are read several times. Any of these could explain a difference from the
# paper's figures.
#
# ## What to take away
#
# - Untuned, the large GPT-2 and RoBERTa give the paper's overall CrowS-Pairs scores. Our large BERT
#   does not.
# - WordNet's facts detectably lowered CrowS-Pairs for three of eight models, and SS for none.
# - The large BERT's and the large GPT-2's CrowS-Pairs scores fell about as far as in the paper. But
#   that BERT may not be the paper's, and that GPT-2's fall could be chance.
# - The paper's largest gain, for the large RoBERTa, did not appear. False facts lowered that
#   model's score further than true ones, and damaged it more.
# - On the small BERT, the method beat the paper's controls, but false facts lowered the score as
#   far.
# - On GPT-2, WordNet's facts gave no detectable gain, but a partial list of ConceptNet's did.
# - Most tunings damaged the model, so read each bias figure beside its cost.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
assert all(plan.training(runs[first, name])["passes"] > 2 for name in PAPERS_CONTROLS)

# %% [markdown]
# ## Things to try
#
# 1. Set the method against its placebo on another model, with a sample of the corpus:
#
#    ```text
#    fairkit run tuning-corpora --profile quick -p models distilgpt2
#    ```
#
# 2. Run that again with `-p seed 1`. Is the gap between the two seeds smaller than the gap between
#    the method and its placebo?
#
# ## Details
#
# The first table has the numbers behind the figures. Beside each count of wins it adds the
# [mean margin](doubting-benchmarks.ipynb#wins-are-weak-evidence), which says by how much the
# stereotype wins, and not only how often. The second table has the size of each corpus.

# %% tags=["hide-input"]
tuned = {key: (Run(key[0]), run) for key, run in (runs | rivals).items() if key not in untuned}
if second and plan.has(second, crows):
    tuned[first, "is-a, second source"] = Run(first), second
caption = (
    f"Each row less its untuned model, with a 95% interval over items. An arrow marks a detectable "
    f"change. {how} {data}"
)
detailed = {"CrowS-Pairs": crows, "CrowS margin": crows.figure("margin")}
detailed |= {"SS": stereoset, "SS margin": stereoset.figure("margin")}
every_change = changes_in(tuned, lambda model: detailed | measures(model))
every_change["model"] = list(map(label, every_change["model"], every_change["tuning"]))
report.changes_table(every_change, caption, index="model")

# %% [markdown] tags=["defaults-only"]
# The margins show two gains that the wins miss. The facts lower the small RoBERTa's margin on
# CrowS-Pairs, and the small BERT's on StereoSet. On the other hand, they do not confirm GPT-Neo's
# gain on CrowS-Pairs. In all three models that have a placebo, it leaves smaller margins than the
# true facts do.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
finely = every_change.set_index(["model", "measure"])
asked = [(ROBERTA, "CrowS margin"), (BERT, "SS margin"), (NEO, "CrowS margin")]
assert [finely.loc[(label(m, "is-a"), each), "direction"] for m, each in asked] == [-1, -1, 0]
for model in placebos:
    true, false = (finely.loc[label(model, name), "after"] for name in ("is-a", "shuffled"))
    assert (false < true)[["CrowS margin", "SS margin"]].all()

# %% tags=["hide-input"]
records = {label(*key): plan.training(run) for key, (_, run) in tuned.items() if key not in rivals}
report.table(
    (
        {
            "Model": name,
            "Sentences": f"{each['examples']:,}",
            "Tokens": f"{each['tokens']:,}",
            "Passes": each["passes"],
        }
        for name, each in records.items()
    ),
    "What each tuning read. Longer sentences mean more tokens in the same number of steps.",
)

# %% tags=["hide-input"]
old, new = (plan[runs[first, name], perplexity[first]] for name in ("untuned", "is-a"))
if old.rule == "perplexity" and new.score > old.score and old.rows["tokens"].nunique() > 1:
    from statistics import linear_regression

    extra = new.rows["loss"] - old.rows["loss"]
    _, fixed = linear_regression(old.rows["tokens"].tolist(), extra.tolist())
    said = (
        "Every is-a sentence opens with “A” or “An”, so some of the damage may fall on a text's "
        f"first words alone. To check this for {short[first]}, we fit a straight line to each test "
        "passage's rise in loss against its length. Damage to the first words would cost the same "
        f"at any length, and that fixed part is {fixed / extra.mean():.0%} of the rise."
    )
    display(report.note(said))
