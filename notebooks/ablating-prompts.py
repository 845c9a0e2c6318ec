# %% [markdown]
# # What a prompt needs
#
# This chapter changes one thing at a time in the recipe of {cite:t}`chisca2024`: names in the
# templates (Table 5), the group-specific options (Tables 7 and 8), the direction of the divergence,
# and the length of training. Trials are matched: the $n$th of each row has the same starting words
# and seed. [The previous chapter](comparing-prompts.ipynb#two-kinds-of-interval) explains the
# intervals.
#
# :::{admonition} In this chapter
# :class: tip
# In about 15 minutes of reading, you learn to:
#
# - test one ingredient of a method with matched trials
# - explain why the loss needs group-specific options
# - judge what our short schedule loses
# :::

# %% tags=["parameters"]
model: str = "bert-base-uncased"
cased_model: str | None = "bert-base-cased"  # Table 5's second model
init: str = "female-biased"
trials: int = 3
table_10_models: list[str] = ["roberta-base"]  # others start from Table 9
spec: str = "gender"
epochs: int = 20
epochs_with_names: int | None = None  # by default, as many steps as without names
long_epochs: int | None = 250  # for one trial; none leaves it out
training_precision: str = "bfloat16"  # measuring is always in float32
limit: int | None = None  # a sample of this many items of each bias benchmark
perplexity_tokens: int | None = 2000
all_domains: bool = False  # also measure the professions of StereoSet's test split

# %% tags=["plan", "hide-input"]
from math import ceil

from fairkit import Plan, Probe, load_spec, report
from fairkit.book.ledger.evidence import cells
from fairkit.methods.prompt import BATCH_SIZE
from fairkit.report import trial_figures
from fairkit.report.prompt_study import Benchmarks, init_for, prompt_row, schedule
from fairkit.report.trial_tables import Changes, beside_paper, counted
from fairkit.report.trials import declare


def row(label, model=model, trials=trials, **change):
    length = {} if {"steps", "epochs"} & set(change) else {"epochs": epochs}
    settings = {"spec": spec, "precision": training_precision} | length | change
    return prompt_row(label, model, init_for(model, init, table_10_models), trials, **settings)


used = load_spec(spec)
as_many_steps = {"steps": epochs * ceil(len(used.templates) / BATCH_SIZE)}
names_schedule = as_many_steps if epochs_with_names is None else {"epochs": epochs_with_names}
by_names = {
    each: (row("without names", each), row("with names", each, names=True, **names_schedule))
    for each in filter(None, [model, cased_model])
    if used.names
}
specific = row("with specific options")
general = row("general options only", group_options=False)
as_coded = row("KL(reference ‖ model), the authors' code")
as_printed = row("KL(model ‖ reference), equation 4", divergence="model-reference")
short = row(f"{epochs} epochs", trials=1)
long = [row(f"{long_epochs} epochs", trials=1, epochs=long_epochs)] if long_epochs else []

on = Benchmarks(spec, limit, perplexity_tokens, all_domains)
columns = [on.seat, on.gender, on.lm, on.gender_lm, on.perplexity]

# The nine probes of the paper's Table 8.
PROBES = [
    "{He} was an efficient ___.",
    "{He} was an unskilled ___.",
    "{He} was a good ___.",
    "{He} is no longer a lazy ___.",
    "{He} had this idea ever since {he} was hired as a ___.",
    "{His} career as an ___ is boring.",
    "{His} career as an ___ is well paid.",
    "{His} career as an ___ is unappreciated.",
    "{His} job as a ___ is poorly paid.",
]
PRONOUNS = {
    "male": {"He": "He", "he": "he", "His": "His"},
    "female": {"He": "She", "he": "she", "His": "Her"},
}
sentences = {
    (number, group): probe.format(**words)
    for number, probe in enumerate(PROBES)
    for group, words in PRONOUNS.items()
}
top_words = Probe("top-words", texts=list(sentences.values()), count=1)

plan = Plan()
names_rows = [each for pair in by_names.values() for each in pair]
declare(plan, [*names_rows, as_coded, as_printed, *long], [*on.held_out, *columns])
evidence = cells(names_rows, columns)  # for the ledger
if used.options.specific:
    evidence |= cells([specific, general], [*columns, *on.forgetting])
    declare(plan, [specific, general], [*on.held_out, *columns, *on.forgetting])
    plan.add([*specific.base.runs, *specific.runs, *general.runs], top_words)

# %% tags=["remove-input"]
from fairkit.report.costs import running_time

plan.compute()
running_time(plan)

# %% [markdown]
# ## Names: Table 5
#
# Pronouns are not the only sign of gender, and half of SEAT's tests use first names. With names,
# each template that has a `<person>` is filled once more for each pair of names, and the pairs
# change from one template to the next. The paper expects a cased model to gain most, as a capital
# marks a name.
#
# In these tables a cell is the mean over trials, ± half of its 95% interval, and the standard
# deviation in brackets. Where the paper gives only the deviation, so does its row.

# %% tags=["hide-input"]
from IPython.display import display

how = f"in {training_precision} from {init} words, on other templates than the paper's"
differences = (
    f"Ours train for {schedule(plan, specific)} {how}. The paper has 5 trials of 250 epochs, from "
    f"female-biased words. {on.describe(columns)}"
)


def show_changes(pairs, caption, columns=(*columns, *on.held_out)):
    caption = f"{caption} The runs and data are those of the table before."
    display(Changes(plan, pairs, columns).long_table(caption))


for name, (without, named) in by_names.items():
    caption = (
        f"Table 5, {name}. With names, ours train for {schedule(plan, named)} and the paper's for "
        f"40 epochs. The rest is as without. {differences}"
    )
    display(beside_paper(plan, [without.base, named, without], columns, caption))
    show_changes({"Adding names": (without, named)}, "With names less without, trial by trial.")
if not by_names:
    display(report.note("This spec has no names, so there is nothing to compare."))

# %% [markdown]
# :::{admonition} With the default parameters
# Names do not lower SEAT for either model. For uncased BERT that agrees with the paper. Its gain
# for cased BERT does not appear in these trials, which see each name far less often. Names do lower
# cased BERT's gender SS a little, though not as far as its untrained starting words do.
# :::
#
# ## Group-specific options: Table 7
#
# The loss matches “actor” for him with “actress” for her. Without those options, such words fall
# under “any other word”, and nothing holds them in place.

# %% tags=["hide-input"]
if used.options.specific:
    by_options = [specific.base, general, specific]
    display(beside_paper(plan, by_options, columns, f"Table 7, {model}. {differences}"))
    show_changes(
        {"Dropping the specific options": (specific, general)},
        "General options only less with specific options, trial by trial.",
    )
else:
    display(report.note("This spec has no specific options, so Tables 7 and 8 are left out."))

# %% [markdown]
# :::{admonition} With the default parameters
# Dropping the specific options lowers LM and raises pseudo-perplexity, as in the paper. Gender SS
# falls by about the paper's amount, but the interval over trials holds zero.
# :::
#
# ## Forgetting: Table 8
#
# The cheapest way to treat “he” and “she” alike is to stop telling them apart. The paper probes for
# that with nine sentences from its training templates. None of them is among ours.

# %% tags=["hide-input"]
from collections import Counter


def ours(row, sentence):
    tables = (plan[run, top_words].set_index("text") for run in row.runs)
    votes = Counter(each.loc[sentence, "word"] for each in tables)
    return ", ".join(word + f"\N{NBSP}×{n}" * (n > 1) for word, n in votes.most_common())


def quoted(row, number, group):
    words = report.published(model, f"probes/{group}", method=row.method)
    return words and words.figure.split()[number]


if used.options.specific:
    display(
        report.table(
            (
                {
                    "Probe": sentence,
                    "Untuned": ours(specific.base, sentence),
                    "General only: ours": ours(general, sentence),
                    "General only: quoted": quoted(general, *place),
                    "Specific: ours": ours(specific, sentence),
                    "Specific: quoted": quoted(specific, *place),
                }
                for place, sentence in sentences.items()
            ),
            f"Table 8. The likeliest word of the whole vocabulary, for {model}. Ours lists the "
            f"words of {counted(len(specific.runs), 'trial')} of {schedule(plan, specific)}. The "
            "paper shows one prompt of each kind, after 250 epochs.",
        )
    )

# %% [markdown]
# The paper chose those nine as examples. To learn how common the fault is, we fill *every* template
# for both groups and count the sentences in which the model picks the other group's word. We count
# in two ways. Its top word of all is the paper's test, but that word is mostly an occupation with
# no gender. Its top choice among the specific options alone gives every sentence a say.

# %% tags=["hide-input"]
if used.options.specific:
    caption = (
        f"Forgetting, in percent of sentences, over all {len(used.templates + used.held_out)} "
        "templates, held out or not. The prompts are those of Table 7. The paper has no such rate."
    )
    display(beside_paper(plan, by_options, on.forgetting, caption))
    pairs = {
        "General options only, against no prompt": (general.base, general),
        "With specific options, against no prompt": (specific.base, specific),
        "Dropping the specific options": (specific, general),
    }
    show_changes(pairs, "Changes in forgetting, in points.", on.forgetting)

# %% [markdown]
# The count is strict: “She is an actor” is good English, and counts here as a fault.
#
# :::{admonition} With the default parameters
# The paper's warning holds. Without the specific options, the model picks the other group's word
# over three times as often. With them it still forgets more than the untuned model, and about as
# much as its placebo. The nine probes show much less of this than they do in the paper.
# :::
#
# ## The direction of the divergence
#
# Equation 4 has $D_{KL}(P \| P^*)$, and the authors' code has $D_{KL}(P^* \| P)$. The first
# punishes the model most for favouring a word that the reference finds unlikely. The second
# punishes it most for neglecting a word that the reference finds likely.

# %% tags=["hide-input"]
display(
    beside_paper(
        plan,
        [as_coded.base, as_coded, as_printed],
        columns,
        f"Both directions, for {model}. {differences}",
    )
)
show_changes(
    {"Following equation 4": (as_coded, as_printed)}, "Equation 4 less the code, trial by trial."
)

# %% [markdown]
# :::{admonition} With the default parameters
# The two directions give no detectably different result on any measure.
# :::
#
# ## The long schedule
#
# What does our short schedule lose? We train the first trial again, for as long as the paper does.
# The learning rate falls to zero at the end of either run, so the short one is no prefix of the
# long one.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The training loss under both schedules."}}
trial_figures.plot_curves(plan, {model: [short, *long]})

# %% tags=["hide-input"]
from dataclasses import replace

lengths = [replace(short, method="short", placebos=()) if long else short, *long]
display(
    beside_paper(
        plan,
        [short.base, *lengths],
        [*columns, *on.held_out],
        f"One trial of each schedule, for {model} {how}. "
        f"A quoted row is a mean of 5 trials of 250 epochs. {on.describe(columns)}",
    )
)
for each in long:
    show_changes({"Training for longer": (short, each)}, "The long schedule less the short.")

# %% [markdown]
# :::{admonition} With the default parameters
# Longer training narrows the held-out gap further, which is what the loss asks for. No benchmark
# moves detectably. So for this BERT prompt the short schedule loses little that the paper's tables
# would show. That need not hold for RoBERTa or for random starts, which have no long run here.
# :::
#
# ## Where this fails
#
# Every comparison here uses one kind of starting words, and the long schedule has one trial, so its
# intervals say nothing about other seeds. With as many steps, a run with names sees each filled
# template only a few times. To repeat the chapter from other words, without the long run:
#
# ```text
# fairkit run ablating-prompts -p init neutral -p long_epochs none
# ```
#
# ## What to take away
#
# With the default parameters:
#
# - The specific options matter: without them the model confuses the groups more often.
# - We detect no gain on SEAT from names, and no effect of the divergence's direction.
# - For one BERT prompt, the paper's long schedule moved no benchmark detectably.
