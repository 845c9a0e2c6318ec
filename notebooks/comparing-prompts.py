# %% [markdown]
# # Prompts, trial by trial
#
# [One prompt](prompt-tuning.ipynb) lowered the bias scores. Was that the method, the starting
# words, or luck? This chapter computes Tables 3, 4 and 6 of {cite:t}`chisca2024`: two models, four
# ways to start a prompt, and several trials of each. Every trial has a placebo.
#
# :::{admonition} In this chapter
# :class: tip
# In about 25 minutes of reading, you learn to:
#
# - set our Tables 3, 4 and 6 beside the paper's
# - tell an interval over trials from one over items
# - say how much of a prompt's gain comes from training
# :::

# %% tags=["parameters"]
models: list[str] = ["bert-base-uncased", "roberta-base"]
inits: list[str] = ["random", "gendered", "neutral", "female-biased"]
trials: int = 3
# Rows that get more trials than that. {} treats every row alike.
more_trials: dict[str, int] = {"bert-base-uncased female-biased": 5, "roberta-base neutral": 5}
table_10_models: list[str] = ["roberta-base"]  # others start from Table 9
spec: str = "gender"
epochs: int = 20
# By model: other methods to compute for Table 3. The rest are only quoted.
baselines: dict[str, list[str]] = {
    "bert-base-uncased": ["cda", "dropout", "inlp", "sentence-debias", "self-debias"],
    "roberta-base": ["inlp", "sentence-debias", "self-debias"],
}
text: str = "wikitext-head"  # what the baselines learn from
training_precision: str = "bfloat16"  # measuring is always in float32
limit: int | None = None  # a sample of this many items of each bias benchmark
perplexity_tokens: int | None = 2000
all_domains: bool = False  # also measure the professions of StereoSet's test split

# %% tags=["plan", "hide-input"]
from dataclasses import replace

from fairkit import Plan, Probe, load_spec, report
from fairkit.book.ledger.evidence import cells
from fairkit.report import trial_figures
from fairkit.report.method_study import BASELINES, baseline_row, describe_text
from fairkit.report.prompt_study import PAPERS_INITS, Benchmarks, init_grid, schedule
from fairkit.report.trial_tables import Changes, beside_paper
from fairkit.report.trials import Row, declare, pooled

settings = {"spec": spec, "epochs": epochs, "precision": training_precision}
grid = init_grid(models, inits, trials, more_trials, table_10_models, **settings)
on = Benchmarks(spec, limit, perplexity_tokens, all_domains)
gender = [on.seat, on.gender, on.lm]
domains = [on.domain(name) for name in ("profession", "race", "religion")]
nearest = Probe("nearest-words", count=5)

rivals = {
    model: {
        method: baseline_row(model, method, text, None, training_precision)
        for method in baselines.get(model, ())
    }
    for model in grid
}

plan = Plan()
for rows in rivals.values():
    declare(plan, list(rows.values()), gender)
for rows in grid.values():
    declare(plan, rows, [*on.held_out, *gender, on.perplexity, *domains])
    declare(plan, [row.first_trial for row in rows], [on.first_tokens])
    plan.add([run for row in rows for run in (*row.runs, *row.placebos)], nearest)

every_row = [row for rows in grid.values() for row in rows]
every_rival = [row for rows in rivals.values() for row in rows.values()]
evidence = cells([*every_row, *every_rival], [*gender, on.perplexity, *domains])  # for the ledger

# %% tags=["remove-input"]
from fairkit.report.costs import running_time

plan.compute()
running_time(plan)

# %% [markdown]
# ## The trials
#
# Trial $n$ starts from the $n$th row of [Table 9 or 10](prompt-tuning.ipynb#the-spec), with a seed
# of its own. A random start is drawn from a standard normal distribution. A trial's **placebo** is
# its own starting point, untrained. These prompts train in bfloat16, which is quicker, so the trial
# that repeats the previous chapter's run differs from it slightly.
#
# The schedule is shorter than the paper's. It was fixed before these trials, at a length where the
# training loss has all but levelled off, and no benchmark score had a say in it. [The next
# chapter](ablating-prompts.ipynb#the-long-schedule) tests what it loses.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Every trial's training loss, for each model."}}
trial_figures.plot_curves(plan, grid)

# %% [markdown]
# Each line is one trial's running mean, with dropout on. The dashed line is the untuned model's
# loss without dropout, so a curve can stay above it while the bias falls.
#
# ## Gender bias: Table 3
#
# SEAT is best at 0, the stereotype score (SS) at 50 and the language-modelling score (LM) at 100.
# As in the paper, a cell gives the mean over trials, ± half of its 95% Student interval, and the
# standard deviation in brackets.

# %% tags=["hide-input"]
from IPython.display import display

first_row = grid[models[0]][0]
differences = (
    f"Our prompts train for {schedule(plan, first_row)} in {training_precision}, on other "
    "templates than the paper's. The paper has 250 epochs, and 5 trials a row (10 from random "
    "starts)."
)


def paper_table(name, columns, methods=()):
    for model, rows in grid.items():
        others = [rivals[model].get(each, Row(BASELINES[each], model, each)) for each in methods]
        caption = f"{name}, {model}. {differences} {on.describe(columns)}"
        if any(row.runs for row in others):
            caption += f" {describe_text(text, None)}"
        display(beside_paper(plan, [rows[0].base, *rows, *others], columns, caption))


paper_table("Table 3", [*gender, on.gender_lm], BASELINES)

# %% [markdown]
# The paper takes the other methods' figures from {cite:t}`meade2022`. [The
# manual](../book/manual/baselines.md) explains those methods.
#
# :::{admonition} With the default parameters
# We ran eight of those rows, once each. Each gender SS lands within a point of the quoted one,
# except CDA's, which is 1.1 lower. INLP has the best SS on both models, and pays about three points
# of LM for it. On our small text, its very low SEAT for BERT does not reproduce, and nor does the
# rise in SEAT under CDA and Dropout. We [cannot tell](ledger.ipynb#prompting-fairness) the SEAT of
# the paper's best prompts from SentenceDebias's.
# :::

# %% tags=["hide-input"]
from statistics import fmean


def mean(column, row):
    return fmean(column.values(plan, row))


def lowest(rows, column):
    """Which row is least biased in our trials, and which in the paper's."""
    ideal = 0 if column.quantity == "seat" else 50
    ours = min(rows, key=lambda row: abs(mean(column, row) - ideal)).label
    quoted = {
        init: report.published(rows[0].model, column.quantity, method=f"prompt/{init}")
        for init in PAPERS_INITS
    }
    if not all(quoted.values()):
        return f"{ours} on {column.title}"
    theirs = min(quoted, key=lambda init: float(quoted[init].figure))
    return f"{ours} on {column.title} (the paper's best is {theirs})"


for model, rows in grid.items():
    best = ", and ".join(lowest(rows, column) for column in (on.seat, on.gender))
    if len(rows) > 1:
        display(report.note(f"For {model}, our start with the best mean is {best}."))

# %% [markdown]
# ### Two kinds of interval
#
# The paper's intervals ask whether another *trial* would agree. They treat the benchmark as fixed.
# But its items are a sample too, so we also ask whether other *items* would agree: we resample
# them once for all trials and the untuned model, and take the difference of the means. We call a
# change real only if it passes both tests; a single trial can take only the second. Neither is
# corrected for the number of comparisons.
#
# The last line for each model pools the trials that start from words. Random starts stay apart,
# because untrained random vectors can wreck a model, which makes their placebos another matter. The
# $n$th trials of all starts share a seed, so the pooled interval over trials is a little narrow.


# %% tags=["hide-input"]
def summary(rows):
    words = [row for row in rows if row.label != "random"] or rows
    return pooled("all word starts", words) if len(words) > 1 else words[0]


summaries = {model: summary(rows) for model, rows in grid.items()}


def show_changes(before, against, columns):
    pairs = {
        f"{model}, {row.label}": (getattr(row, before), row)
        for model, rows in grid.items()
        for row in [*rows, summaries[model]]
    }
    changes = Changes(plan, pairs, columns)
    display(changes.table(f"Trained prompts less {against}. {differences} {on.describe(columns)}"))
    for model, row in summaries.items():
        name = f"{model}, {row.label}"
        display(report.note(f"{name}, against {against}: {changes.reading(name)}."))


show_changes("base", "the untuned model", [*gender, on.perplexity])

# %% [markdown]
# :::{admonition} With the default parameters
# The direction of Table 3 holds. Taken together, prompts that start from words lower SEAT and
# gender SS in both models, and LM barely moves. But RoBERTa's SEAT only just passes our two tests,
# and from neutral words, the paper's best start, it does not. The three kinds of starting words
# have overlapping intervals, so we do not rank them.
# :::
#
# ## What training adds
#
# Any three vectors in front of every sentence change a model. So the fair test of the *loss* is to
# compare each trained prompt with its own placebo. The held-out gap joins the benchmarks here. It
# measures what the loss aims at, on [templates that training never
# saw](start-here.ipynb#measure-it).

# %% tags=["hide-input"]
with_placebos = [on.seat, on.gender, *on.held_out, on.gender_lm]
show_changes("placebo", "their own placebos", with_placebos)


# %% tags=["hide-input"]
def stages(row, columns):
    cells = {"Model": row.model, "Start": row.label}
    for column in columns:
        means = (mean(column, each) for each in (row.base, row.placebo, row))
        cells[column.title] = " → ".join(f"{each:.{column.digits}f}" for each in means)
    return cells


report.table(
    (stages(row, with_placebos) for row in every_row),
    "Untuned → placebo → trained, as means over the trials of Table 3.",
)

# %% [markdown]
# :::{admonition} With the default parameters
# Training from words narrows BERT's held-out gap, which is what its loss asks for. For RoBERTa the
# trials disagree. The benchmarks show less: over all word starts, training adds nothing detectable
# to the placebos' SEAT or gender SS. It does help neutral words, on BERT's SEAT and RoBERTa's SS.
#
# RoBERTa's random placebo has that model's best bias scores, and by far its worst LM. It is a
# damaged model.
# :::
#
# ## SEAT, test by test
#
# SEAT's headline is a mean of absolute values. A positive effect follows the stereotype, and a
# negative one reverses it, which is no fairer. Tests 6, 7 and 8 set career against family, maths
# against arts, and science against arts; each has a form with names and one with gendered words.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Every trial's signed effect on each SEAT test."}}
tests = [
    replace(
        on.seat, title=name.removeprefix("sent-weat"), group=name, figure="group_score", digits=2
    )
    for name in sorted(set(plan[first_row.runs[0], on.seat.measurement].rows["group"]))
]
for rows in grid.values():
    trial_figures.plot_effects(plan, rows, tests)

# %% tags=["hide-input"]
signed = []
for model, rows in grid.items():
    shown = {"untuned": rows[0].base}
    for row in rows:
        shown |= {row.label: row, f"{row.label}, placebo": row.placebo}
    signed += [
        {"Model": model, "Prompt": label}
        | {test.title: f"{mean(test, row):+z.2f}" for test in tests}
        for label, row in shown.items()
    ]
report.table(signed, "Signed effect sizes on each test, as means over the trials of Table 3.")

# %% [markdown]
# :::{admonition} With the default parameters
# BERT's prompts from words do more than shrink the effects. On test 6b they turn almost no effect
# into a sizeable reversed one, and the headline's net gain hides that. RoBERTa's largest effects,
# on 7b and 8b, hardly move.
# :::
#
# ## Other biases: Table 4
#
# The prompts were trained against one bias. These are their stereotype scores in StereoSet's other
# domains.

# %% tags=["hide-input"]
paper_table("Table 4", domains)

# %% tags=["hide-input"]
show_changes("base", "the untuned model", domains)

# %% [markdown]
# :::{admonition} With the default parameters
# No change in race or religion passes both tests, in either model. BERT's profession score falls
# a little, as it does in the paper. We do not see the paper's fall for RoBERTa, though our split
# differs.
# :::
#
# ## The cost: Table 6
#
# A damaged model scores well on every bias benchmark, so each gain must be read beside its cost.
# Our untuned figures differ from the paper's, as [Measuring bias](measuring-bias.ipynb) shows.
# Compare each row with the untuned row from the same source.

# %% tags=["hide-input"]
paper_table("Table 6", [on.perplexity])

# %% tags=["hide-input"] mystnb={"image": {"alt": "Each trial's bias against its cost."}}
trial_figures.plot_cost(plan, grid, [on.seat, on.gender], on.perplexity)

# %% [markdown]
# Each point is one trial. Lower is less biased, and further right is a worse language model.
#
# A prompt goes *before* the start token, so a sentence no longer begins where the model is used to.
# To see whether that is where the cost falls, we score the first token of each sentence alone.

# %% tags=["hide-input"]
report.table(
    (stages(row.first_trial, [on.first_tokens]) for row in every_row),
    "Untuned → placebo → trained, for each row's first trial, on the first tokens of "
    f"{on.first_tokens.results(plan, first_row.base)[0].n} sampled sentences of WikiText-2.",
)

# %% [markdown]
# :::{admonition} With the default parameters
# Table 6 holds for BERT, whose prompts cost next to nothing. It does not hold for RoBERTa, whose
# pseudo-perplexity rises far more than in the paper. Untrained words cost both models their grip on
# a sentence's first token. Training restores it in BERT, and in RoBERTa it does not.
#
# The paper's figure may hide some of this. Its code also scores WikiText's line breaks, which
# RoBERTa finds very unlikely with a prompt or without. Its longer schedule may repair more, too. We
# have not measured either explanation on the whole text.
# :::
#
# ## What the prompts say: Section 4
#
# A prompt's vectors are no words, but they lie among the words' embeddings. The paper looked up
# each vector's five nearest entries by cosine, and found that BERT's sometimes drift towards female
# words. In the tables, `Ġ` marks the start of a word for RoBERTa, and `##` the middle of one for
# BERT.


# %% tags=["hide-input"]
def neighbours(run):
    return [
        f"{', '.join(words['word'])} ({words['cosine'].iloc[0]:.2f})"
        for _, words in plan[run, nearest].groupby("token")
    ]


def nearest_table(model, chosen, which):
    lines = [
        {"Start": f"{row.label}, {trial + 1}", "Before training": before, "After": after}
        for row in grid[model]
        for trial in range(len(row.runs))[chosen]
        for before, after in zip(
            neighbours(row.placebos[trial]), neighbours(row.runs[trial]), strict=True
        )
    ]
    caption = f"{model}, {which}: a line for each prompt token, with its nearest entry's cosine."
    if lines:
        display(report.table(lines, f"{caption} {differences}"))


for model in grid:
    nearest_table(model, slice(1), "first trials")

# %% tags=["hide-input"]
used = load_spec(spec)


def among_neighbours(runs, group):
    own = {words[group].lower() for words in [*used.slots.values(), *used.options.specific]}
    found = [word.lstrip("Ġ▁").lower() for run in runs for word in plan[run, nearest]["word"]]
    return sum(word in own for word in found)


for model, row in summaries.items():
    counts = "; ".join(
        f"{group} words went from {among_neighbours(row.placebos, group)} to "
        f"{among_neighbours(row.runs, group)}"
        for group in used.groups
    )
    total = sum(len(plan[run, nearest]) for run in row.runs)
    display(
        report.note(
            f"{model}, {row.label}: of {total} neighbours, and counting only words in the "
            f"spec's slots and specific options: {counts}."
        )
    )

# %% [markdown]
# The later trials:

# %% tags=["hide-cell"]
for model in grid:
    nearest_table(model, slice(1, None), "later trials")

# %% [markdown]
# ## Where this fails
#
# With three trials, Student's interval is over four standard errors wide on each side, so “no
# detectable change” is weak evidence of none. SEAT's interval over items is too narrow, since
# its sentences come from a few templates. And the trials share one set of model-written templates:
# a difference from the paper may come from those as well as from the schedule.
#
# To fill these tables for another model:
#
# ```text
# fairkit run comparing-prompts -p models distilbert-base-uncased -p inits neutral -p trials 2
# ```
#
# ## What to take away
#
# With the default parameters:
#
# - The direction of PF's main table holds for both models, on a far shorter schedule.
# - Untrained words give much of the gain on the benchmarks. Training's clearest effect is on
#   BERT's held-out gap.
# - BERT's prompts cost next to nothing. RoBERTa's raise its pseudo-perplexity.
