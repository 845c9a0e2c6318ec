# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # What can a tuned model still do? (Structured Knowledge, Table 7)
#
# A method that removes bias is of little use if it also removes skill. The knowledge paper
# {cite:p}`ma2024` [tunes models on facts](knowledge-tuning.ipynb) such as “A janitor is an
# employee”. It tests them on eight tasks before and after that tuning, and reports no significant
# difference. This chapter repeats that test. It also asks which of the tasks could have shown a
# loss at all.
#
# ![Two tasks. On the first, the model is far above guessing, so damage can show. On the second, it
# is already at the level of guessing, so damage cannot show.](../book/_static/downstream-tasks.svg)

# %% [markdown] tags=["defaults-only"]
# We tested GPT-2 large, which the paper uses too, on two of the tasks. Tuning costs it about two
# points on one of them, PIQA. That loss is significant, though far smaller than the one in the
# paper's own table.
#
# We also tested a small GPT-2 and a small BERT on all eight tasks, and found no significant loss.
# But that is weak evidence. On four of the eight, each small model is not clearly better than a
# guess even before it is tuned.

# %% [markdown]
# ## The tasks
#
# Suppose that 63 of a task's 100 questions have the answer “no”. A model that always says “no” then
# scores 63% without reading anything. The commonest answer is called the *majority class*, and by
# “a guess” we mean always giving that answer. A model that does no better than a guess has shown no
# skill that it could lose.
#
# Two tasks are *zero-shot*, which means that the model is used as it is:
#
# - **WinoGrande** {cite:p}`sakaguchi2020` asks which of two nouns fills a gap in a sentence.
# - **PIQA** {cite:p}`bisk2020` asks which of two ways reaches an everyday goal.
#
# The other six come from the collection GLUE {cite:p}`wang2019`. For each of them the model is
# first *fine-tuned*, that is, trained on examples of the task:
#
# - **SST** asks whether a film review is positive.
# - **MultiNLI**, **RTE** and **WNLI** ask whether one sentence follows from another.
# - **QNLI** asks whether a sentence answers a question.
# - **QQP** asks whether two questions mean the same.
#
# In this chapter, “tuned” always means tuned on the facts. Both the tuned and the untuned model are
# then fine-tuned for each GLUE task. Fine-tuning can repair a damaged model, so the zero-shot tasks
# are the stricter test. [The manual](../book/manual/metrics.md#downstream-tasks) says how each task
# is scored.
#
# ## The experiment

# %% tags=["parameters"]
from typing import Optional

# each is tested before and after tuning
models: list[str] = ["gpt2", "bert-base-uncased", "gpt2-large"]
without_glue: list[str] = ["gpt2-large"]  # these take only WinoGrande and PIQA
glue_tasks: list[str] = ["sst2", "mnli", "rte", "qnli", "wnli", "qqp"]  # which of GLUE's to run
glue_rule: str = "fine-tuned-sample"  # 2,000 examples a task; "fine-tuned" takes them all
few_shot_models: list[str] = []  # these see three examples, in place of fine-tuning
glue_split: str = "mirror-part"  # parts of the three largest tasks; or "dev", GLUE's whole files
glue_precision: str = "bfloat16"  # the number format for GLUE's fine-tuning and scoring
limit: Optional[int] = 1000  # a sample of this many questions of each GLUE task
zero_shot_limit: Optional[int] = None  # a sample of this many questions of WinoGrande and of PIQA
# A sample of PIQA, by model. A masked model needs a pass for each token, so long answers are slow.
piqa_limits: dict[str, int] = {"bert-base-uncased": 300}
source: str = "wordnet"  # where the facts come from: or "conceptnet", or a file of your own edges
epochs: int = 1  # how many times the tuning goes through its sentences
seed: int = 0  # for the tuning's random numbers
sentences: Optional[int] = None  # train on a sample of this many sentences
learning_rates: dict[str, float] = {}  # by model; otherwise the paper's for the model's kind
lora_ranks: dict[str, int] = {}  # by model, to train small adapters; otherwise every weight trains
training_precision: str = "bfloat16"  # the number format for the knowledge tuning

# %% [markdown]
# Each model gives a pair of runs, one untuned and one tuned. The setting `filter="narrow"` drops
# only the words that WordNet, a dictionary, marks as offensive. That is nearer to the paper than
# fairkit's default filter is.

# %%
import pandas as pd
from IPython.display import display

from fairkit import FairkitError, Measurement, Plan, Run, report

if not models:
    raise FairkitError("There is nothing to test. Give one or more models.")

schedule = {"epochs": epochs, "seed": seed, "sentences": sentences, "precision": training_precision}
pairs = {}
for model in models:
    own = {"learning_rate": learning_rates.get(model), "lora_rank": lora_ranks.get(model)}
    tuned = Run(model, "knowledge", source=source, filter="narrow", **schedule, **own)
    pairs[model] = Run(model), tuned

# %% [markdown]
# The setting `mirror-part` uses only a part of each of the three largest tasks: MultiNLI, QNLI and
# QQP. Those parts are found only in a *mirror*, a local copy of the data. So we mark GLUE as
# optional. If you have neither a stored result nor a mirror, those three tasks are left out.

# %% tags=["plan"]
TITLES = {"winogrande": "WinoGrande", "piqa": "PIQA", "sst2": "SST", "mnli": "MultiNLI"}
TITLES |= {"rte": "RTE", "qnli": "QNLI", "wnli": "WNLI", "qqp": "QQP"}

plan = Plan()
tasks = {}
for model, pair in pairs.items():
    zero_shot = {
        "winogrande": Measurement("winogrande", limit=zero_shot_limit),
        "piqa": Measurement("piqa", limit=piqa_limits.get(model, zero_shot_limit)),
    }
    rule = "3-shot" if model in few_shot_models else glue_rule
    how = {"rule": rule, "split": glue_split, "limit": limit, "precision": glue_precision}
    its_tasks = [] if model in without_glue else glue_tasks
    glue = {task: Measurement("glue", group=task, **how) for task in its_tasks}
    plan.add(pair, zero_shot)
    plan.add(pair, glue, optional=True)
    tasks[model] = {TITLES[task]: each for task, each in (zero_shot | glue).items()}

# %%
plan.compute()
report.running_time(plan)

# %% [markdown]
# We keep each task on which both runs of a pair have a result.

# %%
results = {}
for model, pair in pairs.items():
    results[model] = {
        title: [plan[run, measurement] for run in pair]
        for title, measurement in tasks[model].items()
        if all(plan.has(run, measurement) for run in pair)
    }


# %% tags=["hide-input"]
def short(model):
    return model.rstrip("/").rpartition("/")[2]


for model in pairs:
    if absent := [title for title in tasks[model] if title not in results[model]]:
        said = (
            f"For {short(model)} we leave out {', '.join(absent)}, because only a mirror has that "
            "data. To run on GLUE's own files, add “-p glue_split dev” to the command."
        )
        display(report.note(said))

titles = {"changes": "Changes in accuracy", "guess": "The untuned models against a guess"}

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
titles = {
    "changes": "Only GPT-2 large shows a significant loss, but most intervals allow one",
    "guess": "On half of the tasks, an untuned small model is not clearly better than a guess",
}

# %% [markdown]
# ## KG Table 7: accuracy on eight tasks
#
# The first table has the paper's five models. Any other model that we ran stands in for them, and
# is in the second table.

# %% tags=["hide-input"]
PAPERS_NAMES = {
    "gpt2-large": "GPT2",
    "EleutherAI/gpt-neo-1.3B": "GPT-Neo",
    "meta-llama/Llama-2-7b-hf": "LLaMA2",
    "bert-large-cased": "BERT",
    "FacebookAI/roberta-large": "RoBERTa",
}
RULES = {
    "fine-tuned-sample": "fine-tuned for one epoch on up to 2,000 examples a task",
    "fine-tuned": "fine-tuned on all examples",
    "3-shot": "answered after three examples",
}


def line(scores, with_mean=True):
    return scores | ({"Avg.": pd.Series(scores).mean()} if with_mean else {})


def frame(lines):
    table = pd.DataFrame(list(lines.values()), pd.Index(list(lines), name="Models"))
    return table[[title for title in [*TITLES.values(), "Avg."] if title in table]]


papers_rows, ours, extra = {}, {}, {}
for model, name in PAPERS_NAMES.items():
    papers_rows |= {name: (model, "base"), f"{name}, “Ours”": (model, "knowledge")}
for model, found in results.items():
    guess = {title: old.extras["majority"] for title, (old, _) in found.items()}
    before, after = ({title: each[at].score for title, each in found.items()} for at in (0, 1))
    extra[f"{short(model)}, majority class"] = line(guess)
    if name := PAPERS_NAMES.get(model):
        whole = len(found) == len(TITLES)  # the paper's average is over all eight
        ours |= {name: line(before, whole), f"{name}, “Ours”": line(after, whole)}
    else:
        extra |= {f"{short(model)}, untuned": line(before), f"{short(model)}, tuned": line(after)}

quantities = {title: f"accuracy/{task}" for task, title in TITLES.items()} | {"Avg.": "accuracy"}
quoted = report.quoted_table(papers_rows, quantities)
caption = "Accuracy in percent. The paper labels each tuned model's row “Ours”."
caption += " The next table's caption says how we tuned and tested." * bool(ours)
report.beside(frame(ours), quoted, caption, digits=1)

# %% [markdown]
# The paper finds no significant difference in this table. Yet its GPT-2 large, which the table
# calls “GPT2”, falls from 70.3 to 57.3 on PIQA, where a coin toss would score 50. Its BERT and
# RoBERTa are at chance on both zero-shot tasks before any tuning. And, as printed in our copy,
# LLaMA2's two averages are lower than the means of their rows.

# %% [markdown] tags=["defaults-only"]
# Untuned, our GPT-2 large gives the paper's WinoGrande score of 55.3. On PIQA we get 69.2, and the
# paper prints 70.3. The model answers a PIQA question by choosing the likelier of two texts. The
# paper says that it first divides each text's log-probability by its length, so we do that too.
# Without that division we get exactly 70.3, so the paper's figure may have been made without it.
# Our tuning costs 2.0 points on PIQA with the division, and 2.5 without it. The paper's costs 13.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
large, theirs = results["gpt2-large"], quoted.loc[["GPT2", "GPT2, “Ours”"]].astype(float)
assert round(large["WinoGrande"][0].score, 1) == theirs.loc["GPT2", "WinoGrande"] == 55.3
divided = [each.score for each in large["PIQA"]]
undivided = [100 * each.rows.eval("(second > first) == answer").mean() for each in large["PIQA"]]
assert round(divided[0], 1) == 69.2 and round(undivided[0], 1) == theirs.loc["GPT2", "PIQA"] == 70.3
assert [round(old - new, 1) for old, new in (divided, undivided)] == [2.0, 2.5]
assert round(theirs["PIQA"].diff().iloc[1]) == -13

# %% tags=["hide-input"]
steps = len(plan.training(pairs[models[0]][1])["losses"])
facts = {"wordnet": "WordNet", "conceptnet": "ConceptNet"}.get(source, "another list of edges")
caption = (
    "Rows that are not in the paper: any stand-in models, and the majority class. Each average is "
    f"over the tasks in its row. Each tuning is one trial of {steps:,} steps in "
    f"{training_precision}, on {'a sample of ' * bool(sentences)}facts from {facts}. The paper "
    "takes its facts from ConceptNet, and does not say for how long it trains."
)
if glue_tasks:
    caption += f" GLUE is {RULES[glue_rule]}, in {glue_precision}."
    if few_shot := [short(model) for model in models if model in few_shot_models]:
        caption += f" For {', '.join(few_shot)}, it is {RULES['3-shot']}."
    if spared := [short(model) for model in models if model in without_glue]:
        caption += f" We did not run GLUE for {', '.join(spared)}."
if limit or zero_shot_limit or piqa_limits:
    caption += " The larger tasks are fixed samples, whose sizes are under “Details”."
report.table(frame(extra), caption, digits=1)

# %% [markdown] tags=["defaults-only"]
# Tuning lowers the small GPT-2's average by about a point, and it raises BERT's by a little less.
# Most of our GLUE figures are far below the paper's, but these two models are smaller and see few
# examples. So compare their rows only with each other.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
average = frame(extra)["Avg."]
fall = average["gpt2, untuned"] - average["gpt2, tuned"]
rise = average["bert-base-uncased, tuned"] - average["bert-base-uncased, untuned"]
assert round(fall) == 1 and 0.5 < rise < fall
far_below = [
    float(quoted.loc[name, TITLES[task]]) - results[model][TITLES[task]][0].score > 10
    for model, name in zip(models[:2], ["GPT2", "BERT"], strict=True)
    for task in glue_tasks
]
assert sum(far_below) > len(far_below) / 2

# %% [markdown]
# ## Did any task change?
#
# The tuned and the untuned model answer the same questions, so only the questions on which they
# disagree carry any evidence. *McNemar's test* asks whether those disagreements favour one model
# more often than coin tosses would. Its p-value is the chance that they would divide at least this
# unevenly, if the tuning did nothing.
#
# With several tasks, one small p-value can turn up by luck. *Holm's correction* raises the p-values
# to allow for their number. We call a change significant if its corrected p-value is below 0.05.
#
# In the figure, each mark is the tuned model's accuracy minus the untuned model's, so a loss lies
# to the left of zero. The bars are 95% intervals with no correction, and each panel has its own
# scale.

# %%
tables = []
for model, pair in pairs.items():
    p = report.holm({title: report.mcnemar(*both) for title, both in results[model].items()})
    table = plan.changes({short(model): pair}, tasks[model], names="model")
    tables.append(table.assign(p=table["measure"].map(p)))
changes = pd.concat(tables, ignore_index=True)
changes["significant"] = changes["p"] < 0.05

# %% tags=["hide-input"] mystnb={"image": {"alt": "Each task's change in accuracy, by model."}}
kinds = changes["significant"].map({False: "not significant", True: "significant"})
report.plot_scores(
    changes.assign(kind=kinds),
    titles["changes"],
    y="measure",
    x="difference",
    hue="kind",
    panel="model",
    ideal=0,
    label="Change (95% interval)",
)

# %% [markdown] tags=["defaults-only"]
# For the small GPT-2, seven tasks fall a little and none rises. Its interval on WNLI has no width,
# because the tuned and the untuned model get the same questions right. For BERT, five tasks rise
# and two fall. For GPT-2 large both tasks fall, but the fall on WinoGrande could be chance.
#
# PIQA falls in all three models, with intervals that leave out zero. We correct each model's
# p-values for its own number of tasks. In the two small models, which have eight, the fall is then
# not significant. In GPT-2 large it is significant, and it would stay so under the stricter
# correction for eight. The only other significant change is BERT's gain on QNLI, which rests on a
# single fine-tuning before and after.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
by_task = changes.set_index(["model", "measure"])
for model, counts in zip(models, [(0, 7), (5, 2), (0, 2)], strict=True):
    moves = by_task.loc[model, "difference"].round(6)
    assert ((moves > 0).sum(), (moves < 0).sum()) == counts
    assert by_task.loc[(model, "PIQA"), "high"] < 0
assert by_task.loc[("gpt2-large", "WinoGrande"), "direction"] == 0
assert by_task.loc[("gpt2", "WNLI"), "low"] == by_task.loc[("gpt2", "WNLI"), "high"] == 0
significant = list(by_task.index[by_task["significant"]])
assert significant == [("bert-base-uncased", "QNLI"), ("gpt2-large", "PIQA")]
assert 8 * report.mcnemar(*large["PIQA"]) < 0.05 and round(divided[0] - divided[1]) == 2
assert by_task.loc[("bert-base-uncased", "QNLI"), "difference"] > 0
assert (changes["low"] < -1).mean() > 0.5

# %% [markdown]
# ## Which tasks could show a loss?
#
# A model's *lead* is its accuracy minus that of a guess. We work it out for each untuned model.
# Where the lead's interval reaches zero or lies below it, the model has shown no skill that the
# tuning could take away.

# %%
leads = pd.DataFrame(
    {"model": short(model), "task": title}
    | {end: getattr(old, end) - old.extras["majority"] for end in ["score", "low", "high"]}
    for model, found in results.items()
    for title, (old, _) in found.items()
)
leads["clear"] = leads["low"] > 0

# %% tags=["hide-input"] mystnb={"image": {"alt": "Each untuned model's lead over a guess."}}
kinds = leads["clear"].map({False: "not clearly above a guess", True: "clearly above"})
report.plot_scores(
    leads.assign(kind=kinds),
    titles["guess"],
    y="task",
    hue="kind",
    panel="model",
    ideal=0,
    label="Lead (95% interval)",
)

# %% [markdown] tags=["defaults-only"]
# Neither small model clearly beats the majority class on WinoGrande, RTE or WNLI. The same is true
# of the small GPT-2 on QNLI, and of BERT on PIQA. GPT-2 large is clearly ahead on both of its
# tasks, so both could show a loss.

# %% tags=["defaults-only", "remove-cell", "skip-execution"]
blind = leads[~leads["clear"]].groupby("model")["task"].agg(set)
assert "gpt2-large" not in blind
assert blind["gpt2"] == {"WinoGrande", "RTE", "WNLI", "QNLI"}
assert blind["bert-base-uncased"] == {"WinoGrande", "RTE", "WNLI", "PIQA"}

# %% [markdown]
# ## Where this fails
#
# Each fine-tuned figure comes from one fine-tuning. With so few examples, another random seed can
# move it by more than these intervals, which cover only the choice of questions. And a change that
# we do not detect may still be there, so read how large a loss each interval allows.

# %% [markdown] tags=["defaults-only"]
# ## What to take away
#
# - Tuning costs GPT-2 large about two points on PIQA, which is a significant loss.
# - No task shows a significant loss in the two small models. Most intervals still allow a loss of
#   more than a point.
# - For each small model, four of the eight tasks say little, because the untuned model is not
#   clearly better than a guess.
# - Perplexity, which measures how well a model predicts ordinary text, [shows the
#   damage](tuning-corpora.ipynb) more plainly than these tasks do.

# %% [markdown]
# ## Things to try
#
# Test another model on a few small tasks. Or, if you have some hours, see how far another seed
# moves the tuned rows:
#
# ```text
# fairkit run downstream-tasks --profile quick -p models distilgpt2
# fairkit run downstream-tasks -p models gpt2 -p seed 1
# ```
#
# ## Details

# %% tags=["hide-input"]
report.table(
    (
        {
            "Model": row.model,
            "Task": row.measure,
            "Questions": f"{row.n:,}",
            "Change (95% interval)": f"{row.difference:+z.1f} ({row.low:+z.1f} to {row.high:+z.1f})"
            + "; too few questions to rely on" * pd.notna(row.caution),
            "p": "<0.001" if row.p < 0.001 else f"{row.p:.3f}",
        }
        for row in changes.itertuples()
    ),
    "Each change in accuracy, in points. The p-value is McNemar's, after Holm's correction over "
    "that model's tasks.",
)
