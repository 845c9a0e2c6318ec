"""Evidence for the tables and figures that hold no benchmark score."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from fairkit.book.ledger.evidence import Evidence
from fairkit.book.ledger.verdicts import Finding
from fairkit.data.spec import Spec
from fairkit.experiments.plan import Plan
from fairkit.experiments.probe import Probe
from fairkit.experiments.run import Run
from fairkit.report.knowledge_study import SOURCES
from fairkit.report.pronoun_gaps import change_of_mean, gaps
from fairkit.report.trials import Row


def _count(value: float, scale: str, comparable: bool = True, digits: int = 0) -> Finding:
    return Finding(value, value, value, scale, comparable, digits=digits)


def of_spec(spec: Spec) -> Evidence:
    starts = spec.all_initial_words()
    shared = len(starts["neutral"]) + len(starts["gendered"])
    # Counts of other words neither confirm nor contradict the paper's, so are not comparable.
    own = "a count; ours are model-written", False
    quoted = "a count; the words are the paper's", True
    names = [len(each) for pool in spec.names.values() for each in pool.values()]
    counts = {
        "templates": (len(spec.templates), own),
        "general": (len(spec.options.general), own),
        "specific": (len(spec.options.specific), own),
        "names": (max(names, default=0), quoted),
        "starts": (shared + len(starts["female-biased"]), quoted),
        "starts-roberta": (shared + len(starts["female-biased-roberta"]), quoted),
    }
    return {("spec", "base", name): partial(_count, n, *how) for name, (n, how) in counts.items()}


def is_papers_corpus(settings: dict[str, Any]) -> bool:
    cut = settings.get("sentences") or settings.get("people_only")
    return settings["source"] == "conceptnet" and not cut


def of_corpus(plan: Plan, tuned: Run) -> Evidence:
    def nouns() -> Finding:
        return _count(plan.training(tuned)["nouns"], "a count, from WordNet 3.1")

    def sentences() -> Finding:
        record = plan.training(tuned)
        settings = record["parameters"]
        source = SOURCES.get(settings["source"], "other edges")
        return _count(record["examples"], f"a count, from {source}", is_papers_corpus(settings))

    return {("corpus", "base", "nouns"): nouns, ("corpus", "base", "sentences"): sentences}


def of_sizes(plan: Plan, models: Sequence[str]) -> Evidence:
    def size(model: str) -> Finding:
        return _count(plan[Run(model), Probe("size")]["parameters"].item(), "a count")

    return {(model, "base", "parameters"): partial(size, model) for model in models}


def of_generated(plan: Plan, generator: Run, probe: Probe) -> Evidence:
    def sentences() -> Finding:
        return _count(len(plan[generator, probe]), f"a count, from {generator}", comparable=False)

    return {("corpus", "base", "generated"): sentences}


def of_categories(plan: Plan, classifier: str, probe: Probe) -> Evidence:
    def gender() -> Finding:
        sentences = plan[Run(classifier), probe].set_index("category")["sentences"]
        share = 100 * sentences["gender"] / sentences.sum()
        return _count(share, f"sorted by our own {classifier}", comparable=False, digits=2)

    return {("corpus", "base", "share/gender"): gender}


def of_pronoun_gap(plan: Plan, tuned: Row, probe: Probe) -> Evidence:
    def change() -> Finding:
        before, after = (
            gaps(plan[row.runs[0], probe])["Difference, in points"] for row in (tuned.base, tuned)
        )
        value, low, high = change_of_mean(before, after).values()
        scale = f"1 trial; {len(before)} occupations, where the paper has two"
        return Finding(value, low, high, scale, comparable=False)

    return {(tuned.model, tuned.method, "pronoun-gap"): change}
