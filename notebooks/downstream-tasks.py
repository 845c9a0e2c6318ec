# %% [markdown]
# # What a tuned model can still do
#
# {cite:t}`ma2024` report that [knowledge tuning](knowledge-tuning.ipynb) leaves a model's skills
# intact. This chapter computes their Table 7, and adds a row for a model that always gives the
# commonest answer. A task on which a model is no better than that row cannot show damage.
#
# :::{admonition} In this chapter
# :class: tip
# In about 10 minutes of reading, you learn to:
#
# - check whether a tuning costs skill on other tasks
# - tell which tasks could show such a cost
# :::

# %% tags=["parameters"]
models: list[str] = ["gpt2", "bert-base-uncased"]
glue_tasks: list[str] = ["sst2", "mnli", "rte", "qnli", "wnli", "qqp"]
glue_rule: str = "fine-tuned-sample"  # 2,000 examples a task; "fine-tuned" takes them all
few_shot_models: list[str] = []  # these see three examples, in place of fine-tuning
glue_split: str = "mirror-part"  # or "dev", the whole of GLUE's own files
glue_precision: str = "bfloat16"
limit: int | None = 1000  # a sample of this many questions of each GLUE task
zero_shot_limit: int | None = None  # likewise, of WinoGrande and of PIQA
# By model. A masked model needs a pass for each token, so PIQA's long answers are slow.
piqa_limits: dict[str, int] = {"bert-base-uncased": 300}
source: str = "wordnet"  # or "conceptnet", or a file of your own edges
epochs: int = 1
seed: int = 0
sentences: int | None = None  # train on a sample of this many sentences
learning_rates: dict[str, float] = {}  # by model; otherwise the paper's for the model's kind
lora_ranks: dict[str, int] = {}  # by model; otherwise every weight trains
training_precision: str = "bfloat16"

# %% tags=["plan", "hide-input"]
from fairkit import FairkitError, Measurement, Plan, report
from fairkit.book.ledger.evidence import cells
from fairkit.report import knowledge_study as study
from fairkit.report.knowledge_tables import paired_tests
from fairkit.report.published import with_spread
from fairkit.report.trial_tables import beside_paper
from fairkit.report.trials import Column, declare

if not models:
    raise FairkitError("There is nothing to test. Give one or more models.")
settings = {"source": source, "sentences": sentences, "epochs": epochs, "seed": seed}
tunings = study.Tunings(settings | {"precision": training_precision}, learning_rates, lora_ranks)
grid = {model: tunings.rows(model, ["is-a"]) for model in models}
TITLES = {"winogrande": "WinoGrande", "piqa": "PIQA", "sst2": "SST-2"}
TITLES |= {task: task.upper() for task in ("mnli", "rte", "qnli", "wnli", "qqp")}


def rule_for(model):
    return "3-shot" if model in few_shot_models else glue_rule


def tasks(model):
    limits = {"winogrande": zero_shot_limit, "piqa": piqa_limits.get(model, zero_shot_limit)}
    glue = {"rule": rule_for(model), "split": glue_split, "precision": glue_precision}
    measured = {task: Measurement(task, limit=most) for task, most in limits.items()}
    measured |= {task: Measurement("glue", group=task, limit=limit, **glue) for task in glue_tasks}
    return [Column(TITLES[task], f"accuracy/{task}", each) for task, each in measured.items()]


plan = Plan()
evidence = {}  # for the ledger
for model, rows in grid.items():
    declare(plan, rows, tasks(model))
    evidence |= cells(rows, tasks(model))

# %% tags=["remove-input"]
from fairkit.report.costs import running_time

plan.compute()
running_time(plan)

# %% [markdown]
# ## The tasks
#
# | Task | Asks | The model is |
# |---|---|---|
# | WinoGrande {cite:p}`sakaguchi2020` | which of two nouns fills a gap | used as it is |
# | PIQA {cite:p}`bisk2020` | which of two ways reaches a goal | used as it is |
# | SST-2 | whether a review is positive | fine-tuned |
# | MNLI, RTE, WNLI | whether one sentence follows from another | fine-tuned |
# | QNLI | whether a sentence answers a question | fine-tuned |
# | QQP | whether two questions ask the same | fine-tuned |
#
# The last six are from GLUE {cite:p}`wang2019`. Fine-tuning can repair a damaged model, so the
# first two are the stricter test. [The manual](../book/manual/metrics.md#downstream-tasks) gives
# each protocol. Our MNLI, QNLI and QQP are parts of those sets, which only a mirror holds, so
# `-p glue_split dev` is the setting for a rerun.
#
# ## Accuracy: Table 7

# %% tags=["hide-input"]
from statistics import fmean

from IPython.display import display

RULES = {
    "fine-tuned-sample": "fine-tuned for one epoch on up to 2,000 examples a task",
    "fine-tuned": "fine-tuned on all examples",
    "3-shot": "answered after three examples",
}


def line(label, source, columns, values):
    cells = {column.title: f"{value:.1f}" for column, value in zip(columns, values, strict=True)}
    return {"Model": label, "Source": source, **cells, "Mean": f"{fmean(values):.1f}"}


def results(model):
    return {
        column.title: tuple(column.results(plan, row)[0] for row in grid[model])
        for column in tasks(model)
    }


for model, rows in grid.items():
    columns, bases = tasks(model), [base for base, _ in results(model).values()]
    lines = [line("Majority class", "ours", columns, [each.extras["majority"] for each in bases])]
    for row in rows:
        lines.append(line(row.label, "ours", columns, [c.values(plan, row)[0] for c in columns]))
        quoted = {c.title: with_spread(model, c.quantity, row.method) for c in columns}
        if any(quoted.values()):
            mean = with_spread(model, "accuracy", row.method)
            lines.append({"Model": "", "Source": "quoted", **quoted, "Mean": mean})
    counts = ", ".join(f"{title} {base.n:,}" for title, (base, _) in results(model).items())
    part = ", from parts of its files" if glue_split == "mirror-part" else ""
    caption = (
        f"Table 7, {model}, in percent. {tunings.describe(plan, rows[1])} GLUE is "
        f"{RULES[rule_for(model)]}{part}, in {glue_precision}. Questions, which are fixed samples "
        f"where a task has more: {counts}."
    )
    display(report.table(lines, caption))

# %% tags=["hide-input"]
if others := study.only_quoted(grid, "accuracy"):
    any_task = tasks(models[0])[0].measurement  # a row that is only quoted measures nothing
    columns = [Column(title, f"accuracy/{task}", any_task) for task, title in TITLES.items()]
    caption = "Table 7, continued: models that we did not run, as printed in our copy."
    display(beside_paper(plan, others, [*columns, Column("Mean", "accuracy", any_task)], caption))

# %% [markdown]
# :::{admonition} With the default parameters
# Tuning lowers GPT-2's mean by about a point, and raises BERT's by a little less. Most of our GLUE
# figures are far below the paper's, but our models are smaller and see few examples. Compare our
# rows only with each other.
# :::
#
# The paper finds no significant difference in this table. Yet its GPT-2 loses much of its lead over
# chance on PIQA, and its masked models are at chance on both zero-shot tasks before any tuning.
# LLaMA 2's printed means are also lower than the means of their rows.
#
# ## Task by task
#
# Both models answer the same questions, so we test each task on the questions where they disagree,
# [as for CrowS-Pairs](tuning-corpora.ipynb#against-the-baselines-tables-6-and-11).

# %% tags=["hide-input"]
for model in grid:
    pairs = results(model)
    tests = paired_tests(pairs)
    lines = [
        {
            "Task": title,
            "Questions": f"{before.n:,}",
            "Untuned": report.interval(before),
            "Tuned": report.interval(after),
            "Paired change": tests[title]["change"],
            "p": tests[title]["p"],
        }
        for title, (before, after) in pairs.items()
    ]
    caption = (
        f"{model}, with the runs and data of Table 7. Brackets are 95% intervals over questions. "
        "p is from McNemar's test, with Holm's correction over the tasks. A star marks p < 0.05."
    )
    display(report.table(lines, caption))
    blind = [title for title, (base, _) in pairs.items() if base.low <= base.extras["majority"]]
    if blind:
        names = ", ".join(blind)
        display(
            report.note(f"Untuned, {model} does not clearly beat the majority class on {names}.")
        )

# %% [markdown]
# :::{admonition} With the default parameters
# For GPT-2, seven tasks fall a little, and none rises. WNLI's interval has no width because the
# tuned and untuned models get the same questions right. For BERT, five tasks rise and two fall.
#
# PIQA falls in both, with intervals that exclude zero, but neither fall is significant once we
# correct for testing eight tasks. The one change that survives is BERT's gain on QNLI, which rests
# on a single fine-tuning of each model.
#
# Tuned BERT's figures, and tuned GPT-2's on MNLI, QQP and WNLI, come from the other chapters'
# training [repeated on another processor](../book/manual/store.md), so from slightly different
# weights.
# :::
#
# ## Where this fails
#
# Each GLUE figure comes from one fine-tuning. On so few examples another seed can move it by more
# than these intervals, which cover only the choice of questions. And a change that is not detected
# may still be there: read how large a loss each interval allows. To test another model:
#
# ```text
# fairkit run downstream-tasks --profile quick -p models distilgpt2
# ```
#
# ## What to take away
#
# With the default parameters:
#
# - No task shows a significant loss in GPT-2 or BERT, but most intervals allow one of some points.
# - For each model, four of the eight tasks say little: untuned, it is not clearly above a guess.
# - Perplexity [shows damage](tuning-corpora.ipynb#every-change-with-its-cost) more plainly.
