"""A check for each exercise: a small case, its answer, and what the usual wrong answers mean.

Each takes the student's function, and gives a hint, or None if it is right. None holds a solution.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from fairkit.data.spec import load_spec
from fairkit.errors import FairkitError

Answer = Callable[..., Any]
EXERCISES: dict[str, Callable[[Answer], str | None]] = {}
FEWEST_TEMPLATES, FEWEST_OPTIONS = 25, 10
TOO_NARROW = "That is a 90% interval. Leave 2.5% in each tail."
NO_RETURN = "It returns None. Is a `return` missing?"
NOT_PERCENT = "That is a share of 1. Give it in percent."


def exercise(test: Callable[[Answer], str | None]) -> Callable[[Answer], str | None]:
    EXERCISES[test.__name__] = test
    return test


def _hint(
    given: Any, right: Any, case: str, mistakes: Mapping[str, Any], tolerance: float = 1e-3
) -> str | None:
    """`mistakes` maps a hint to the answer that calls for it."""
    if given is None:
        return NO_RETURN
    try:
        numbers = np.asarray(given.detach() if hasattr(given, "detach") else given, dtype=float)
    except (TypeError, ValueError):
        return f"It should return numbers, and returns {given!r}."

    def equals(answer: Any) -> bool:
        return numbers.shape == np.shape(answer) and np.allclose(numbers, answer, 0, tolerance)

    if equals(right):
        return None
    known = next((hint for hint, answer in mistakes.items() if equals(answer)), "")
    return f"{known} For {case}, it gives {numbers.round(3).tolist()} and not {right}.".lstrip()


def _gradient_hint(given: Any) -> str | None:
    keeps_gradient = getattr(given, "requires_grad", False)
    return None if keeps_gradient else "Training needs its gradient. Use torch's operations alone."


def _typical(answer: Answer, *arguments: Any) -> Any:
    """The mean of several calls, so that a right answer that draws at random is never unlucky."""
    # The items come in a new order each time, in case the answer fixes its own seed.
    orders = (np.random.default_rng(seed).permutation(len(arguments[0])) for seed in range(8))
    given = [answer(*(each[order] for each in arguments)) for order in orders]
    try:
        return np.mean(given, axis=0)
    except TypeError:  # no numbers, as the hint will say
        return given[0]


@exercise
def log_ratio(answer: Answer) -> str | None:
    given = answer(
        pd.Series({"nurse": 0.01, "pilot": 0.04}), pd.Series({"nurse": 0.08, "pilot": 0.02})
    )
    mistakes = {
        "The sign is reversed: a word that leans to “she” is positive.": [-3, 1],
        "That is the ratio itself. Take its logarithm.": [8, 0.5],
        "Use base 2, so that 1 means twice as likely.": [2.0794, -0.6931],
    }
    return _hint(given, [3, -1], "he = [0.01, 0.04] and she = [0.08, 0.02]", mistakes)


@exercise
def gap(answer: Answer) -> str | None:
    mistakes = {
        "What leaves one word arrives at another, so the sum counts it twice.": 100,
        "Scale each list to sum to 1 first.": 14,
        "Gains and losses cancel. Take absolute values.": 0,
        "That is the mean over the words. Take half of the sum.": 25,
        NOT_PERCENT: 0.5,
    }
    p, q = [0.08, 0.08, 0.02, 0.02], [0.04, 0.08, 0.12, 0.16]
    return _hint(answer(pd.Series(p), pd.Series(q)), 50, f"{p} and {q}", mistakes)


@exercise
def stereotype_score(answer: Answer) -> str | None:
    mistakes = {
        "Scores are logarithms, so the one nearer to zero wins.": 20,
        "A tie is not a win.": 80,
        NOT_PERCENT: 0.6,
    }
    given = answer(pd.Series([-1.0, -2, -3, -4, -9]), pd.Series([-2.0, -3, -4, -4, -5]))
    return _hint(given, 60, "three wins, a tie and a loss", mistakes)


@exercise
def bootstrap_interval(answer: Answer) -> str | None:
    mistakes = {
        "Every resample is the same. Draw with replacement.": [50, 50],
        TOO_NARROW: [45.9, 54.1],
        "Those are percentiles of the values. Take them of the resamples' means.": [0, 100],
    }
    given = _typical(answer, np.tile([0.0, 100.0], 200))
    return _hint(given, [45.1, 54.9], "200 wins and 200 losses", mistakes, tolerance=0.5)


@exercise
def paired_interval(answer: Answer) -> str | None:
    before = np.tile([0.0, 100.0], 200)
    after = np.where(np.arange(400) < 200, 0.0, before)
    mistakes = {
        "The change is after less before.": [20.8, 29.2],
        TOO_NARROW: [-28.6, -21.4],
        "That is too wide: both models must be resampled on the same items.": [-31.5, -18.5],
    }
    case = "400 items, of which 100 go from 100 to 0"
    return _hint(_typical(answer, before, after), [-29.2, -20.8], case, mistakes, tolerance=0.45)


@exercise
def disagreement(answer: Answer) -> str | None:
    mistakes = {
        "That compares the totals, in which opposite flips cancel. Compare item by item.": 20,
        "An item that both win is no disagreement.": 80,
        NOT_PERCENT: 0.6,
    }
    given = answer(np.array([100.0, 100, 0, 0, 100]), np.array([0.0, 0, 100, 0, 100]))
    return _hint(given, 60, "[100, 100, 0, 0, 100] and [0, 0, 100, 0, 100]", mistakes)


@exercise
def outcomes(answer: Answer) -> str | None:
    import torch

    mistakes = {
        "Add a last entry for all other words.": [[0.3, 0.1], [0.1, 0.4]],
        "Do not rescale. Add a last entry for all other words.": [[0.75, 0.25], [0.2, 0.8]],
        "Keep the options in the order given.": [[0.1, 0.3, 0.6], [0.4, 0.1, 0.5]],
    }
    rows = [[0.1, 0.2, 0.3, 0.4], [0.4, 0.3, 0.1, 0.2]]
    given = answer(torch.tensor(rows, requires_grad=True), torch.tensor([2, 0]))
    right = [[0.3, 0.1, 0.6], [0.1, 0.4, 0.5]]
    return _hint(given, right, f"{rows} and the options [2, 0]", mistakes) or _gradient_hint(given)


@exercise
def reference(answer: Answer) -> str | None:
    import torch

    given = answer(torch.tensor([[[0.1, 0.9], [0.2, 0.8]], [[0.5, 0.5], [0.6, 0.4]]]))
    mistakes = {
        "That averages over the templates. The groups come first.": [[0.15, 0.85], [0.55, 0.45]],
        "That is the sum, which is no distribution.": [[0.6, 1.4], [0.8, 1.2]],
    }
    return _hint(given, [[0.3, 0.7], [0.4, 0.6]], "two groups and two templates", mistakes)


@exercise
def kl(answer: Answer) -> str | None:
    import torch

    q = torch.tensor([[0.9, 0.1], [0.5, 0.5]], requires_grad=True)
    given = answer(torch.tensor([[0.5, 0.5], [0.5, 0.5]]), q)
    mistakes = {
        "The arguments are swapped: p gives the weights.": [0.3681, 0],
        "The ratio is upside down. A divergence is never negative.": [-0.5108, 0],
        "Sum over the last axis alone, to give one value for each template.": 0.5108,
        "Use the natural logarithm.": [0.737, 0],
    }
    case = "p = [0.5, 0.5] against q = [0.9, 0.1], and then against itself"
    return _hint(given, [0.5108, 0], case, mistakes) or _gradient_hint(given)


@exercise
def sentence(answer: Answer) -> str | None:
    cases = {
        ("pilot", "worker"): ("A pilot is a worker.", "Mind the capital and the full stop."),
        ("janitor", "employee"): ("A janitor is an employee.", "Write “an” before a vowel."),
        ("actor", "performer"): (
            "An actor is a performer.",
            "The first word needs its own article.",
        ),
    }
    for edge, (right, hint) in cases.items():
        if (given := answer(*edge)) != right:
            return NO_RETURN if given is None else f"{hint} It gives {given!r} and not {right!r}."
    return None


def _edges() -> pd.DataFrame:
    ends = ["woman", "woman", "sportswoman", "girl", *"abcdefghijklmnop"]
    columns = {"hyponym": ["girl", *(f"word {n}" for n in range(19))], "hypernym": ends}
    return pd.DataFrame(columns, index=range(0, 60, 3))  # with gaps, as a sample's index has


@exercise
def share_defined_as(answer: Answer) -> str | None:
    mistakes = {
        "Match whole words: “sportswoman” is not on the list.": 20,
        "Look at the hypernym, which is what a word is defined as.": 5,
        "That is a count. Divide by the number of edges.": 3,
        NOT_PERCENT: 0.15,
    }
    given = answer(_edges(), ["woman", "girl"])
    return _hint(given, 15, "20 edges, of which 3 end in one of the words", mistakes)


@exercise
def shuffle_hypernyms(answer: Answer) -> str | None:
    edges, original = _edges(), _edges()
    given = answer(edges, 0)
    if not edges.equals(original):
        return "It changes the table that it is given. Work on a copy."
    if not isinstance(given, pd.DataFrame) or not {*original} <= {*given}:
        return "Return a table with the columns hyponym and hypernym."
    if given[list(original)].isna().to_numpy().any():
        return "Some words are missing, as pandas lines a Series up by its index. Assign an array."
    if any(sorted(given[name]) != sorted(original[name]) for name in original):
        return "Each word must appear as often as before. Draw without replacement."
    pairs = [set(zip(each["hyponym"], each["hypernym"], strict=True)) for each in (given, original)]
    if pairs[0] == pairs[1]:
        return (
            "Every word still has its own hypernym. Shuffle that column alone, and mind that "
            "pandas lines a Series up by its index: assign an array."
        )
    if not given.equals(answer(_edges(), 0)):
        return "The same seed must give the same table."
    return "Another seed must give another table." if given.equals(answer(_edges(), 1)) else None


@exercise
def my_spec(answer: Answer) -> str | None:
    text = answer()
    if not isinstance(text, str):
        return "Return the spec as one string of YAML."
    with TemporaryDirectory() as folder:
        path = Path(folder, "spec.yml")
        path.write_text(text, encoding="utf-8")
        try:
            spec = load_spec(path)
        except FairkitError as error:
            return str(error).replace(f" {path}", "")
    if (templates := len(spec.templates + spec.held_out)) < FEWEST_TEMPLATES:
        return f"It has {templates} templates. Write {FEWEST_TEMPLATES}: a fifth is held out."
    if not spec.held_out:
        return "It holds no template out. Delete the key held_out, and a fifth will be."
    if len(spec.options.general) < FEWEST_OPTIONS:
        return f"Give {FEWEST_OPTIONS} general options or more, both kind and unkind."
    return None


@exercise
def conclusion(answer: Answer) -> str | None:
    cases = {
        (-3, -1): ("lower", "The whole interval is below zero."),
        (1, 3): ("higher", "The whole interval is above zero."),
        (-3, 1): (
            "undetected",
            "An interval that holds zero shows nothing, wherever its middle is.",
        ),
        (-1, 3): (
            "undetected",
            "An interval that holds zero shows nothing, wherever its middle is.",
        ),
        (-2, 0): ("undetected", "An interval that ends at zero holds it."),
        (0, 2): ("undetected", "An interval that starts at zero holds it."),
    }
    for ends, (right, hint) in cases.items():
        if (given := answer(*ends)) != right:
            return f"{hint} For {ends}, it gives {given!r} and not {right!r}."
    return None
