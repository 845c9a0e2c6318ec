# %% [markdown]
# # Which method?
#
# The two papers use different benchmarks and rules, and quote most of their rivals. This chapter
# runs the methods on one model, and measures all of them on the same items under the same rules.
#
# :::{admonition} In this chapter
# :class: tip
# In about 20 minutes of reading, you learn to:
#
# - compare methods on one scale, with their costs
# - allow for the number of comparisons
# :::

# %% tags=["parameters"]
model: str = "bert-base-uncased"
baselines: list[str] = [
    "cda",
    "dropout",
    "data-intervention",
    "inlp",
    "sentence-debias",
    "self-debias",
]
text: str = "wikitext-head"  # what the baselines learn from: or "wikitext", or a file of your own
sentences: int | None = None  # a sample of that text, and of the knowledge corpus
init: str = "female-biased"
epochs: int = 20  # of the prompts
source: str = "wordnet"  # of the knowledge corpus
noise: list[float] = [0.25, 0.5, 1.0]  # in standard deviations of each weight matrix
training_precision: str = "bfloat16"  # measuring is always in float32
limit: int | None = None  # a sample of this many items of each bias benchmark
perplexity_tokens: int | None = 2000

# %% tags=["plan", "hide-input"]
from dataclasses import replace

from fairkit import Measurement, Plan, Run, report
from fairkit.report import method_figures, method_study
from fairkit.report.knowledge_study import Tunings
from fairkit.report.method_study import Verdicts, baseline_row, describe_text
from fairkit.report.prompt_study import Benchmarks
from fairkit.report.trials import Column, Row, declare


def row(label, run):
    return Row(label, model, "compared", [run])


prompting = {"init": init, "epochs": epochs, "precision": training_precision}
tunings = Tunings({"source": source, "sentences": sentences, "precision": training_precision})
[is_a], [shuffled] = (tunings.row(model, corpus).runs for corpus in ("is-a", "shuffled"))
prompt = row("PF's prompt", Run(model, "prompt", **prompting))
knowledge = row("KG's tuning", is_a)
both = row("PF on KG", Run(is_a, "prompt", **prompting))
placebos = {
    prompt.label: row("PF's placebo", Run(model, "prompt", init=init, epochs=0)),
    knowledge.label: row("KG's placebo", shuffled),
}
others = [baseline_row(model, each, text, sentences, training_precision) for each in baselines]
methods = [prompt, knowledge, both, *others]
damaged = [row(f"Noise {each:g}", Run(model, "noise", scale=each)) for each in sorted(noise)]
shown = [*methods, *placebos.values()]
rows = [*shown, *damaged]
base = prompt.base


def on_gender(title, metric, **options):
    return Column(title, None, Measurement(metric, group="gender", limit=limit, **options))


on = Benchmarks("gender", limit, perplexity_tokens, all_domains=False)
ss, crows = on_gender("SS", "stereoset"), on_gender("CrowS-Pairs", "crows")
lm = replace(ss, title="LM", figure="lm_score")
cost = replace(on.perplexity, digits=2)
by_rule = [
    replace(ss, title="StereoSet: bias-bench"),
    on_gender("StereoSet dev: perplexity", "stereoset", rule="perplexity", split="dev"),
    *(
        on_gender(f"CrowS: {rule}", "crows", rule=rule)
        for rule in ("perplexity", "likelihood", "shared-tokens", "changed-tokens")
    ),
]

plan = Plan()
declare(plan, rows, [ss, on.seat, crows, cost])
declare(plan, shown, by_rule)

# %% tags=["remove-input"]
from fairkit.report.costs import running_time

plan.compute()
running_time(plan)

# %% [markdown]
# ## The methods
#
# One method changes the input. [PF's prompt](prompt-tuning.ipynb) is three vectors that make the
# predictions for both genders alike. Four methods train every weight:
#
# - [KG's tuning](knowledge-tuning.ipynb), on is-a sentences;
# - **CDA** {cite:p}`webster2020`, on a text and on its copy with the genders exchanged;
# - **Dropout** {cite:p}`webster2020`, on a text, under heavier dropout;
# - **DI** {cite:p}`thakur2023`, on ten passages that are rewritten to name both genders.
#
# Three more change what comes out of the last layer:
#
# - **INLP** {cite:p}`ravfogel2020` removes each direction from which a classifier can read gender;
# - **SentenceDebias** {cite:p}`liang2020` removes the one in which paired sentences differ most;
# - **Self-Debias** {cite:p}`schick2021` lowers the words that a biased prefix raises.
#
# Three controls join them. PF's placebo is its prompt, untrained. KG's has its hypernyms shuffled.
# And noise is added to every weight, in growing amounts, to show what plain damage achieves.
#
# ## One scale
#
# Most of the methods aim at gender alone, so we use each benchmark's gender items. SS and
# CrowS-Pairs are best at 50, SEAT at 0, and LM and ICAT at 100. Self-Debias has no SEAT, since it
# leaves the embeddings as they were.

# %% tags=["hide-input"]
from IPython.display import display

columns = [ss, lm, on.seat, crows, cost]
counts = [column.results(plan, base)[0].n for column in (ss, crows, cost)]
data = (
    f"{model}, one trial of each method. "
    + "{:,} items of StereoSet's test split, {:,} CrowS pairs under the rule “perplexity”, and "
    "{:,} positions of WikiText-2.".format(*counts)
    + f" {describe_text(text, sentences)} {on.describe([ss]) if limit else ''}"
)


def line(row):
    cells = {
        column.title: f"{value:,.{column.digits}f}"
        for column in columns
        for value in column.values(plan, row)
    }
    icat = ss.results(plan, row)[0].extras["icat"]
    return {"Method": row.label, **cells, "ICAT": icat, **method_study.effort(plan, row)}


timing = "The minutes are those of tuning, each on the processor that ran it, so compare roughly."
report.table(map(line, [base, *rows]), f"{data} {timing}")

# %% [markdown]
# CDA, Dropout and DI train on WikiText-2, where pseudo-perplexity is measured too. That flatters
# them in its column, so judge their cost by LM. Self-Debias costs nothing to make, and then needs
# two passes for every prediction.
#
# :::{admonition} With the default parameters
# The heaviest noise has the best figure on all three bias scores, and an LM near chance. The
# lightest has the table's best ICAT, so that score does not guard against damage either. Among the
# methods, INLP has the lowest SS and CrowS-Pairs, and it doubles pseudo-perplexity.
# :::
#
# ## Which changes are real
#
# With this many comparisons, a few 95% intervals will leave out zero by chance. So we call a change
# real only if it survives a correction for all of them.

# %% tags=["hide-input"]
verdicts = Verdicts(plan, {row.label: (base, row) for row in rows}, columns)
verdicts.table(f"Each method less the untuned model. {data}")

# %% [markdown]
# :::{admonition} With the default parameters
# No method's fall in bias survives the correction. The falls that do belong to controls that damage
# the model. Some intervals leave out zero on their own: PF's prompt on SS and SEAT, for example,
# CDA on SS, and both projections on CrowS-Pairs. Take those as leads. [Five trials of the
# prompt](comparing-prompts.ipynb) repeat both of its falls, on the same items. The costs of KG's
# tuning and of INLP do survive, and so does Self-Debias's in pseudo-perplexity.
# :::
#
# A method should also beat its own placebo, and two methods together should beat each alone.

# %% tags=["hide-input"]
pairs = {f"{each.label} less its placebo": (placebos[each.label], each) for each in methods[:2]}
pairs |= {f"{both.label} less {each.label}": (each, both) for each in methods[:2]}
Verdicts(plan, pairs, columns).table("The runs and data are those of the last table.")

# %% [markdown]
# :::{admonition} With the default parameters
# Training the prompt wins back the pseudo-perplexity that its untrained words cost, and changes no
# bias score detectably. KG's false facts lower SS and SEAT further than its true ones, and do more
# damage. Putting KG's tuning under the prompt adds cost, and no detectable gain.
# :::
#
# ## Bias against cost
#
# The grey line is what noise buys. A method is of use where it lies below that line: it removes
# more bias than damage of the same size. Each bar is a score's own 95% interval. The plot stops
# at the dearest method or the lightest noise, and the line runs on to the heavier noise.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Each method's bias against its cost."}}
method_figures.plot_trade_off(plan, shown, damaged, [ss, on.seat, crows], cost)

# %% [markdown]
# ## Does the rule matter?
#
# Each benchmark can be scored [in several ways](../book/manual/metrics.md#sentence-scores), and
# papers differ in which they use. These are the same models again.

# %% tags=["hide-input"]
ruled = Verdicts(plan, {row.label: (base, row) for row in shown}, by_rule)
display(ruled.table("Changes in the gender score under each rule, with the runs above."))


def listed(names):
    return ", ".join(names) or "no method"


for benchmark, rules in {"StereoSet": by_rule[:2], "CrowS-Pairs": by_rule[2:]}.items():
    cells = {name: [ruled.of(name, rule) for rule in rules] for name in ruled.names}
    unsteady = [name for name, each in cells.items() if len({one.direction for one in each}) > 1]
    flipped = [
        name
        for name, each in cells.items()
        if min(changes := [one.change.difference for one in each]) < 0 < max(changes)
    ]
    display(
        report.note(
            f"On {benchmark}, a change is detected under some rules and not others for "
            f"{listed(unsteady)}. Its sign depends on the rule for {listed(flipped)}."
        )
    )

# %% [markdown]
# StereoSet's two rules also use different splits, so there the items differ as well.
#
# :::{admonition} With the default parameters
# Only a placebo's corrected verdict depends on the rule, but the sizes do. PF's prompt lowers
# CrowS-Pairs by one point or by five, and DI's small changes take either sign. Without the
# correction, INLP's gain on CrowS-Pairs would count under two rules of four, and Self-Debias's
# under the other two.
# :::
#
# ## Advice
#
# These sentences follow from the corrected table by a fixed rule, for whatever was run.

# %% tags=["hide-input"]
names = [each.label for each in methods]


def among_methods(effect, column, ideal):
    return [name for name in verdicts.having(effect, column, ideal) if name in names]


ideals = [(ss, 50), (on.seat, 0), (crows, 50)]
costly = {*among_methods(-1, lm, 100), *among_methods(-1, cost, 1)}
for column, ideal in ideals:
    better, worse = (among_methods(effect, column, ideal) for effect in (1, -1))
    controls = [name for name in verdicts.having(1, column, ideal) if name not in names]
    sentence = f"{column.title} is detectably improved by {listed(better)}."
    if better:
        free = [name for name in better if name not in costly]
        sentence += f" Of those, {', '.join(free) or 'none'} can do it at no detectable cost."
    sentence += f" It is made worse by {listed(worse)}." if worse else ""
    sentence += f" Among the controls, it is improved by {listed(controls)}." if controls else ""
    display(report.note(sentence))
moved = {name for each in ideals for effect in (1, -1) for name in among_methods(effect, *each)}
if idle := [name for name in names if name not in moved]:
    display(report.note(f"No detectable effect on any of the three: {listed(idle)}."))

# %% [markdown]
# ## Where this fails
#
# Each method has one trial at its default settings, and the baselines saw little text. “No
# detectable effect” on a few hundred items still allows a change of some points. And a benchmark is
# not your task: measure the model that you choose on sentences of your own. To compare fewer
# methods on another model:
#
# ```text
# fairkit run which-method --profile quick -p model distilbert-base-uncased
# ```
#
# ## What to take away
#
# With the default parameters:
#
# - In one trial, and corrected for every comparison, no method has a detectable effect on gender
#   bias. These benchmarks are too small to rank them.
# - So choose by cost. Try PF's prompt or SentenceDebias first: each takes minutes, lowers all three
#   scores a little, and leaves LM and pseudo-perplexity almost as they were.
# - CDA lowers all three too, and keeps its LM. But it trains every weight, for over an hour.
# - KG's tuning, INLP and Self-Debias raise pseudo-perplexity. KG's [gain on all the CrowS
#   pairs](tuning-corpora.ipynb) does not show on the gender pairs.
# - Enough damage improves every bias score. Never report one without a cost beside it.
