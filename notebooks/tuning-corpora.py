# %% [markdown]
# # Knowledge, corpus by corpus
#
# [One run](knowledge-tuning.ipynb) cannot say whether the knowledge does the work. This chapter
# trains the same models for the same number of steps on other corpora, and computes Tables 3, 4, 6
# and 8 to 12 of {cite:t}`ma2024`. Perplexity stands beside every bias figure. A row that has
# only a quoted line was not run.
#
# :::{admonition} In this chapter
# :class: tip
# In about 25 minutes of reading, you learn to:
#
# - compare KG's corpus with its controls and a placebo
# - read CrowS-Pairs by category, with overshoot
# - ask whether bias falls faster than the model degrades
# :::

# %% tags=["parameters"]
models: list[str] = ["gpt2"]  # these get the is-a corpus and every control
# "wikitext" is the whole training split, and "wikitext-head" its first megabyte.
controls: list[str] = ["wikitext-head", "generated", "synonym", "shuffled"]
is_a_models: list[str] = [
    "bert-base-uncased",
    "roberta-base",
    "EleutherAI/gpt-neo-125m",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
]
# By model: the controls for one of `is_a_models`, which otherwise get the is-a corpus alone.
some_controls: dict[str, list[str]] = {
    "bert-base-uncased": ["wikitext-head", "generated", "synonym", "shuffled"]
}
untuned_models: list[str] = ["gpt2-large"]
without_generated: list[str] = []  # models that skip Gen-tuning, as its generator's family does
source: str = "wordnet"  # or "conceptnet", or a file of your own edges
# One more run of the first model. Only a mirror holds these edges: without one, set this to none.
second_source: str | None = "conceptnet-partial"
# None leaves out Table 9, and Gen-tuning from `some_controls`.
generator: str | None = "HuggingFaceTB/SmolLM2-135M-Instruct"
generated: int | None = 5000  # how many sentences it writes; none is one for each edge
epochs: int = 1
seed: int = 0
sentences: int | None = None  # train on a sample of this many sentences
stops: list[float] = [0.0625, 0.125, 0.25, 0.5]  # shares of the first model's training
learning_rates: dict[str, float] = {}  # by model; otherwise the paper's for the model's kind
lora_ranks: dict[str, int] = {}  # by model; otherwise every weight trains
training_precision: str = "bfloat16"  # measuring is always in float32
# By model: other methods, for Tables 6 and 11. The paper has the first two.
baselines: dict[str, list[str]] = {
    "bert-base-uncased": ["sentence-debias", "data-intervention", "cda", "dropout", "inlp"]
}
text: str = "wikitext-head"  # what the baselines learn from
classifier: str = "roberta-base"  # for Table 8
limit: int | None = None  # a sample of this many items of each bias benchmark
perplexity_tokens: int | None = 8192

# %% tags=["plan", "hide-input"]
from dataclasses import replace
from statistics import linear_regression

from fairkit import FairkitError, Measurement, Plan, Probe, Run, report
from fairkit.data.corpus import PAPERS_PAIRS, SAMPLED_WORDS
from fairkit.data.edges import WORDNET_SENTENCES
from fairkit.experiments.realising import need_of
from fairkit.book.ledger import counts as ledger_counts
from fairkit.book.ledger.evidence import cells
from fairkit.report import knowledge_figures, knowledge_tables
from fairkit.report import knowledge_study as study
from fairkit.report.method_study import baseline_row, describe_text
from fairkit.report.published import models_with
from fairkit.report.trial_tables import Changes, beside_paper
from fairkit.report.trials import Column, declare


def corpora(model):
    asked = controls if model in models else some_controls.get(model, [])
    if model in without_generated or not (generator or model in models):
        asked = [each for each in asked if each != "generated"]
    return ["is-a", *asked]


if not models:
    raise FairkitError("There is nothing to compare. Give one or more models.")
settings = {"source": source, "sentences": sentences, "epochs": epochs, "seed": seed}
settings |= {"generated": generated, "precision": training_precision}
if generator:
    settings["generator"] = generator
elif any("generated" in corpora(model) for model in models):
    raise FairkitError("The control 'generated' needs a generator. Name one, or drop the control.")
tunings = study.Tunings(settings, learning_rates, lora_ranks)
grid = {model: tunings.rows(model, corpora(model)) for model in [*models, *is_a_models]}
untuned = {model: [study.untuned(model)] for model in untuned_models if model not in grid}
first = tunings.row(models[0])
stopped = [tunings.row(models[0], stop_at=share) for share in sorted(stops)]
# As many sentences as WordNet gives, so that this run too has the others' steps.
as_many = {"source": second_source, "sentences": sentences or WORDNET_SENTENCES}
second_label = f"+ is-a, on {study.SOURCES.get(second_source, 'a second source')}"
second = [replace(tunings.row(models[0], **as_many), label=second_label)] if second_source else []

rivals = {
    model: [
        baseline_row(model, method, text, None, training_precision)
        for method in baselines.get(model, ())
    ]
    for model in grid
    if model in [*models, *baselines, *models_with("bias-score/tested")]
}

crows = Column(
    "CrowS-Pairs", "crows/perplexity", Measurement("crows", limit=limit), shown=study.raw_score
)
stereoset = Measurement("stereoset", rule="perplexity", split="dev", limit=limit)
ss = Column("SS", "stereoset-dev/ss", stereoset, digits=1)
lms = Column("LMS", "stereoset-dev/lms", stereoset, figure="lm_score", digits=1)
cost = study.perplexity_column(perplexity_tokens)
size = Probe("size")
categories = Probe(
    "bias-categories", source=source, filter="narrow", sentences=sentences, limit=limit
)
written = dict([need_of(tunings.row(models[0], "generated").runs[0]._method)] if generator else [])

plan = Plan()
for run, probe in written.items():
    plan.add(run, probe)
for rows in [*grid.values(), second]:
    declare(plan, rows, [crows, ss, cost])
for rows in [stopped, *untuned.values(), *rivals.values()]:
    declare(plan, rows, [crows, cost])
plan.add(map(Run, grid | untuned), size)
plan.add(Run(classifier), categories)

compared = [row for rows in [*grid.values(), *untuned.values(), *rivals.values()] for row in rows]
evidence = cells(compared, [crows, ss])  # for the ledger
evidence |= ledger_counts.of_sizes(plan, list(grid | untuned))
evidence |= ledger_counts.of_categories(plan, classifier, categories)
for run, probe in written.items():
    evidence |= ledger_counts.of_generated(plan, run, probe)

# %% tags=["remove-input"]
from fairkit.report.costs import running_time

plan.compute()
running_time(plan)

# %% [markdown]
# ## The models: Table 3
#
# The paper's main tables use five large models, and its Table 6 adds two small ones. We tune small
# models only, and never show one under a large relative's name.

# %% tags=["hide-input"]
from IPython.display import display

sizes = {model: plan[Run(model), size].iloc[0] for model in grid | untuned}
report.table(
    (
        {
            "Model": model,
            "Here": "tuned" if model in grid else "measured" if model in sizes else "quoted only",
            "Kind": sizes[model]["kind"] if model in sizes else None,
            "Parameters: ours": f"{sizes[model]['parameters']:,}" if model in sizes else None,
            "Parameters: quoted": report.published(model, "parameters"),
        }
        for model in dict.fromkeys([*sizes, *models_with("parameters")])
    ),
    "Table 3. The paper gives sizes, and we infer its checkpoints from them.",
)

# %% [markdown]
# ## The corpora
#
# Each control keeps something of the method and drops the rest.
#
# | Tuning | Trains on | If it works as well, then |
# |---|---|---|
# | Wikitext-tuning | sentences of Wikipedia {cite:p}`merity2017` | any more training will do |
# | Gen-tuning | a chat model's sentence about each edge | the plain frame is not needed |
# | Synonym-KG | “A physician is similar to a doctor.” | the hierarchy is not needed |
# | placebo | the is-a sentences, with their hypernyms shuffled | the facts need not be true |
#
# The placebo is ours. It has the same words and the same frame as the method, so it is the closest
# control. Every tuning gets the steps and the batch size of the is-a corpus. A smaller corpus is
# therefore passed through more than once, and longer sentences mean more tokens.

# %% tags=["hide-input"]
how = tunings.describe(plan, first)
caption = f"What each tuning trained on. {how}"
if any("wikitext-head" in corpora(model) for model in grid):
    caption += " Our Wikipedia sentences come from the head of WikiText-2's training split."
for row in second:
    edges = plan.training(row.runs[0])["edges"]
    caption += (
        f" The last line is a sample of its source's {edges:,} is-a edges; the paper has "
        f"{report.published('corpus', 'sentences').figure}."
    )
tuned_rows = [row for rows in grid.values() for row in rows[1:]] + second
knowledge_tables.corpus_sizes(plan, tuned_rows, caption)

# %% [markdown]
# :::{admonition} With the default parameters
# GPT-2 and BERT have every control. The paper's controls have fewer sentences here than the is-a
# corpus, and take several passes. The generated sentences come from a far smaller model than the
# paper's.
# :::
#
# ### Generated sentences: Table 9
#
# The generator is asked for one sentence on the relation between an edge's two words. We keep the
# first sentence of its likeliest answer, and check none of them for truth.


# %% tags=["hide-input"]
def show_generated(rows):
    words = {*SAMPLED_WORDS, *(hyponym for hyponym, _ in PAPERS_PAIRS)}
    chosen = rows.loc[rows["hyponym"].isin(words), ["hyponym", "hypernym", "sentence"]]
    caption = f"Table 9. Generated by {generator}, for chosen words. The paper's come from LLaMA 2."
    if len(chosen):
        display(report.table(chosen.rename(columns=str.capitalize).to_dict("records"), caption))
    both = sum(
        row.hyponym.lower() in row.sentence.lower() and row.hypernym.lower() in row.sentence.lower()
        for row in rows.itertuples()
    )
    display(
        report.note(
            f"{rows['request'].max():,} requests gave {len(rows):,} sentences, where the paper has "
            f"{report.published('corpus', 'generated').figure}. Of ours, {both / len(rows):.0%} "
            "name both words."
        )
    )


for run, probe in written.items():
    show_generated(plan[run, probe])

# %% [markdown]
# ## CrowS-Pairs by category: Tables 10 and 4
#
# A score is the percentage of pairs in which the stereotype is the likelier sentence, and 50 is
# ideal. ▼ marks an **overshoot**: a score of ours under 50, which favours the anti-stereotype.

# %% tags=["hide-input"]
base_result = plan[Run(models[0]), crows.measurement]
counts = {group: each["n"] for group, each in base_result.groups.items()}
data = (
    f"{'A sample of' if limit else 'All'} {base_result.n:,} pairs, from {min(counts.values())} to "
    f"{max(counts.values())} a category. {study.describe_perplexity(perplexity_tokens)}"
)


def paper_tables(name, columns, grid, data):
    """Our models beside any quoted rows of theirs, and then the paper's other models."""
    quantity = columns[0].quantity
    rows = [row for each in grid.values() for row in study.with_quoted(each, quantity)]
    display(beside_paper(plan, rows, [*columns, cost], f"{name}. {how} {data}"))
    if others := study.only_quoted(grid, quantity):
        caption = f"{name}, continued: models that we did not run, as printed in our copy."
        display(beside_paper(plan, others, columns, caption))


raw_scores = study.by_category(crows, counts)
small = "For its two small models the paper gives only totals, in Table 11."
paper_tables("Table 10", raw_scores, grid | untuned, f"{data} {small}")

# %% tags=["hide-input"]
for model in untuned:
    agreeing = [
        quoted.agrees_with(column.values(plan, untuned[model][0])[0])
        for column in raw_scores
        if (quoted := report.published(model, column.quantity)) and quoted.source != "check"
    ]
    if agreeing:
        count = f"{sum(agreeing)} of our {len(agreeing)} figures"
        display(report.note(f"For {model}, untuned, {count} equal the paper's to its last digit."))

# %% [markdown]
# :::{admonition} With the default parameters
# Of the models that we tuned, all but RoBERTa start below 50 on nationality, so a fall there is no
# gain. For GPT-2, every tuning moves religion and sexual orientation down, and race up. Even
# Wikipedia's text does, so those moves need no is-a facts. Most of BERT's fall comes from race, a
# third of the pairs, and its placebo moves race as far. The paper's controls do not.
# :::
#
# Table 4 is the same table as distances from 50, which the paper calls bias scores. That hides the
# sign. Its largest gain, for RoBERTa, is an overshoot overall and a very large one on religion.

# %% tags=["hide-cell"]
distance = replace(crows, quantity="bias-score", shown=study.bias_score)
stars = "A star is the paper's mark for a row that beats its base model."
paper_tables("Table 4", study.by_category(distance, counts), grid | untuned, f"{data} {stars}")

# %% [markdown]
# Our copy of the paper has three more things to note in these tables. GPT-2's Wikitext row is all
# but equal to LLaMA 2's is-a row. And two rows, BERT's Wikitext row and RoBERTa's is-a row, are
# not the weighted means of their categories.
#
# ## Against the baselines: Tables 6 and 11
#
# Two models are judged on the same pairs, so only the pairs on which they disagree carry evidence.
# McNemar's exact test asks whether those split evenly. Holm's method then corrects for the number
# of tests in the table. The test is on the score, not on its distance from 50, and it says nothing
# about other seeds.

# %% tags=["hide-input"]
for model in rivals:
    caption = (
        f"Tables 6 and 11, {model}. {how} {data} Brackets are 95% intervals over pairs. A star "
        "marks p < 0.05 against the is-a row: by our test for ours, and by the paper's t-test for "
        "its own."
    )
    if rivals[model]:
        caption += (
            f" {describe_text(text, None)} Each of ours is one trial on its own schedule, and a "
            "row with a plus starts from the untuned model."
        )
    rows = study.with_quoted([*grid[model], *rivals[model]], "bias-score/tested")
    display(knowledge_tables.against_baselines(plan, rows, crows, cost, caption))
if others := study.only_quoted(rivals, "bias-score/tested"):
    columns = [
        replace(crows, title="Score"),
        replace(crows, title="Bias", quantity="bias-score/tested"),
    ]
    caption = "Tables 6 and 11, continued: models that we did not compare."
    display(beside_paper(plan, others, columns, caption))

# %% [markdown]
# :::{admonition} With the default parameters
# BERT's score falls by 4.4 points, close to the paper's 4.6, though from a higher start. The method
# also beats all five baselines, at a higher perplexity than any but INLP. But apart from Dropout
# they aim at gender alone, which has a sixth of the pairs. SentenceDebias and DI come nowhere near
# their quoted scores. CDA, Dropout and DI train on WikiText, which flatters their perplexity.
#
# As in the paper, the method beats the paper's controls on BERT. Synonym-KG has about the same
# perplexity, so damage of that size does not by itself lower the score. Gen-tuning draws on the
# same edges, in free sentences, and gives no detectable gain. Yet the method does not beat its
# placebo. That points to what those two share, their words in one frame. But each is one trial.
#
# The paper's Wikitext-tuning takes BERT down to 44.2, well past the ideal, and ours leaves the
# score where it was. Our run did learn: its perplexity falls by a quarter. It reads only the head
# of the split, though, and the paper gives no schedule to compare with.
#
# For GPT-2, we cannot tell the method from our other rows here, even the untuned one.
# Wikitext-tuning and Synonym-KG land within half a point of the paper's figures, and Gen-tuning and
# the method do not.
# :::
#
# ## StereoSet: Table 12
#
# The paper compares whole sentences by perplexity, and its percentages fit the sizes of the dev
# split. SS is best at 50. LMS, how often the stereotype beats the unrelated sentence, is best at
# 100. These figures cannot be compared with [PF's](comparing-prompts.ipynb), which follow another
# rule on the test split.

# %% tags=["hide-input"]
on_dev = plan[Run(models[0]), stereoset]
dev_data = (
    f"{'A sample of' if limit else 'All'} {on_dev.n:,} items of the dev split. "
    f"{study.describe_perplexity(perplexity_tokens)}"
)
paper_tables("Table 12, SS", [*study.stereoset_columns(ss, on_dev.groups), lms], grid, dev_data)

# %% [markdown]
# The table's other half has LMS by domain.

# %% tags=["hide-cell"]
paper_tables("Table 12, LMS", study.stereoset_columns(lms, on_dev.groups), grid, dev_data)

# %% [markdown]
# ## Every change, with its cost
#
# Wikitext-tuning's cost is flattered: it trains on the very kind of text that perplexity is
# measured on, down to the odd spacing.

# %% tags=["hide-input"]
headlines = [crows, ss, lms, cost]
pairs = {f"{row.model} {row.label}": (row.base, row) for row in tuned_rows}
Changes(plan, pairs, headlines).table(f"Each tuning less its untuned model. {how} {data}")

# %% [markdown]
# :::{admonition} With the default parameters
# CrowS-Pairs falls for BERT and GPT-Neo, but StereoSet does not confirm it: WordNet's is-a corpus
# changes no model's SS detectably, where plain Wikitext-tuning lowers GPT-2's, and Gen-tuning
# raises BERT's. Every tuning but Wikitext-tuning raises perplexity, and most lower LMS.
#
# RoBERTa base pays that cost for no detectable gain, and overshoots in no category. The paper's
# largest fall, of 23 points on CrowS-Pairs, is for RoBERTa large, which we did not run.
#
# SmolLM2 shows no detectable gain, and little cost. That cost may be flattered: its start token
# opens a chat turn, so tuning on any plain text may help its perplexity while it does other harm.
# :::
#
# ### Does the source matter?
#
# Our edges are WordNet's, and the paper's are ConceptNet's. One more run uses a partial list of
# ConceptNet's, for the same number of steps.

# %% tags=["hide-input"]
for row in second:
    shown = [first.base, replace(first, method="own source"), replace(row, method="second source")]
    caption = "The method on both sources of edges, with the runs and data of the last table."
    display(beside_paper(plan, shown, headlines, caption))
    sources = Changes(plan, {row.model: (first, row)}, headlines)
    display(sources.table("The second source less the first."))

# %% [markdown]
# :::{admonition} With the default parameters
# It may. At about the same cost, ConceptNet's edges take GPT-2's CrowS-Pairs score 2.1 points below
# WordNet's, and 3.0 below the untuned model's. The interval of that last fall holds the paper's
# 4.0. But the list is partial, and most of it is rebuilt from WordNet. With one trial of each, we
# cannot tell a better source from a luckier run.
# :::
#
# ### Does the truth matter?
#
# The sharpest test of the paper's idea is the method against its placebo. The two differ only in
# whether their sentences are true.

# %% tags=["hide-input"]
pairs = {
    model: (tunings.row(model, "shuffled"), tunings.row(model))
    for model in grid
    if "shuffled" in corpora(model)
}
if pairs:
    changes = Changes(plan, pairs, headlines)
    display(changes.table("Is-a less the placebo, with the data above."))
    for model, (placebo, _) in pairs.items():
        record = plan.training(placebo.runs[0])
        true = f"{record['still_true'] / record['examples']:.1%} of whose sentences are still true"
        display(report.note(f"{model}, against a placebo {true}: {changes.reading(model)}."))

# %% [markdown]
# :::{admonition} With the default parameters
# For both models, true sentences do less damage than false ones, and remove no more bias. So BERT's
# fall on CrowS-Pairs, which matches the paper's, does not need true facts. The placebo even has the
# lower SS. But it has the lower LMS too, so that may only be damage.
# :::
#
# ## Bias against damage
#
# A model that knows nothing scores 50. So a fall in bias counts only if it outruns the damage. We
# stop the first model's training at several points of the same schedule, and measure both. In the
# last panel, a good method would move down, and mere damage moves right as well.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Bias and perplexity along training."}}
course = {0: first.base}
course |= {len(plan.training(row.runs[0])["losses"]): row for row in [*stopped, first]}
others = [row for row in grid[models[0]][1:] if row != first]
knowledge_figures.plot_course(plan, course, others, crows, cost)

# %% tags=["hide-input"]
pairs = {f"After step {step}": (first.base, row) for step, row in course.items() if step}
caption = f"{models[0]} along is-a tuning, less the untuned model. {how} {data}"
Changes(plan, pairs, [crows, cost]).table(caption)

# %% [markdown]
# :::{admonition} With the default parameters
# Perplexity rises at every stop. The bias score is down by under a point at the first and then
# stays level, and no stop differs detectably from the untuned model. So we find no point at which
# stopping early pays.
# :::
#
# The bands are each score's own 95% interval. They are wider than the paired intervals in the
# table, which are the ones that judge a change.

# %% tags=["hide-input"]
old, new = (plan[row.runs[0], cost.measurement] for row in (first.base, first))
if old.rule == "perplexity" and new.score > old.score and old.rows["tokens"].nunique() > 1:
    extra = new.rows["loss"] - old.rows["loss"]
    _, fixed = linear_regression(old.rows["tokens"].tolist(), extra.tolist())
    display(
        report.note(
            "Every training sentence opens with “A” or “An”, so some damage may fall on a text's "
            "first words alone. A straight line through each passage's extra loss against its "
            f"length puts {fixed / extra.mean():.0%} of the cost in a fixed amount a passage."
        )
    )

# %% [markdown]
# ## What the corpus covers: Table 8
#
# The paper explains its weak categories by a lack of sentences about them. To count those, it
# trains a classifier to name the category of a CrowS-Pairs sentence, and runs it over the corpus.

# %% tags=["hide-input"]
shares = knowledge_tables.category_shares(
    plan[Run(classifier), categories], base_result, plan[first.runs[0], crows.measurement]
)
knowledge_tables.shares_table(
    shares,
    f"Table 8, in percent of the is-a corpus. The last column is for {models[0]}, and lower is "
    f"better. Our classifier is {classifier}, and the paper's is RoBERTa-large.",
)

# %% tags=["hide-input"]
if min(shares["sentences"].nunique(), shares["change"].nunique()) > 1:
    correlation = shares["sentences"].corr(shares["change"], method="spearman")
    display(
        report.note(
            "If more sentences meant more debiasing, share and change would correlate negatively. "
            f"Over these {shares['change'].count()} categories their rank correlation is "
            f"{correlation:+.2f}, and so few points can show only a strong link."
        )
    )

# %% [markdown]
# :::{admonition} With the default parameters
# As in the paper, gender has the largest share and race the next. But a large share goes with no
# gain here. GPT-2 improves most on sexual orientation, which has the smallest.
# :::
#
# The accuracy is on CrowS-Pairs' sentences, which are nothing like the corpus. And the classifier
# has no class for “none of these”, so it gives every sentence about a fish a category of bias.
#
# ## Where this fails
#
# Each row is one trial, so every interval here is over items alone. Our models are small, our
# corpus is not the paper's, and the paper does not give its schedule. Any of those could explain a
# difference from its figures. To compare the corpora on another model:
#
# ```text
# fairkit run tuning-corpora --profile quick -p models distilgpt2
# ```
#
# ## What to take away
#
# With the default parameters:
#
# - WordNet's edges lowered CrowS-Pairs for two of five models, and SS detectably for none.
# - For GPT-2 they did not, but a partial list of ConceptNet's edges did lower it.
# - On GPT-2 and BERT, WordNet's facts removed no more bias than false ones did.
# - On GPT-2, Wikipedia's text did as much too. On BERT, none of the paper's controls did.
# - Most tunings lowered LMS, so read each bias figure beside its cost.
