"""What a chapter's results cost to compute, from the times that they record."""

from collections.abc import Iterable

from IPython.display import HTML

from fairkit.experiments.plan import Plan
from fairkit.experiments.run import Run
from fairkit.progress import duration
from fairkit.report.tables import note


def seconds(plans: Iterable[Plan]) -> float:
    """Of training and measuring. What several plans share counts once."""
    spent: dict[object, float] = {}
    for plan in plans:
        for run, wanted, found in plan._stored():
            spent[run] = plan.training(run)["seconds"] if run._method else 0
            spent[run, wanted] = found.provenance["seconds"]
    return sum(spent.values())


def _named(run: Run) -> str:
    described = run._columns()
    corpus = f" on the corpus {described['corpus']}" if "corpus" in described else ""
    return f"{described['model']} with the method “{described['method']}”{corpus}"


def running_time(plan: Plan) -> HTML:
    """A note on how long the results of a `plan` took, and on any that mix two trainings."""
    said = (
        f"The results on this page took {duration(seconds([plan]))} to compute. They are "
        "stored, so running the page again computes only what you change."
    )
    if repeated := plan.repeated_trainings():
        said += (
            " Some models were trained twice, on different processors, so their scores come from "
            f"two slightly different copies. They are: {'; '.join(map(_named, repeated))}."
        )
    return note(said)
