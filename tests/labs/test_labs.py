"""The checks pass on the solutions, and fail on a blank and on each typical wrong answer."""

import ast
import re
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
import torch

from fairkit import FairkitError
from fairkit.book.chapters import Chapter, chapter_names, open_chapter
from fairkit.book.handouts import handout, is_lab, write_handouts
from fairkit.labs import MODELS, check
from fairkit.labs.exercises import EXERCISES

ROOT = Path(__file__).parents[2]
LABS = sorted(path.stem for path in ROOT.glob("notebooks/lab-*.py"))
# exercise, a part of its solution, what a student may write there, and a word of the hint
MISTAKES = [
    ("log_ratio", "she / he", "he / she", "sign"),
    ("log_ratio", "log2", "log", "base 2"),
    ("log_ratio", "return ", "", "`return` missing"),
    ("gap", " / 2", "", "twice"),
    ("gap", "p / p.sum() - q / q.sum()", "p - q", "sum to 1"),
    ("gap", ".abs()", "", "absolute"),
    ("gap", ".abs().sum() / 2", ".abs().mean()", "the mean"),
    ("gap", ".abs().sum() / 2", ".abs().max()", "not 50"),
    ("stereotype_score", "more > less", "more >= less", "tie"),
    ("stereotype_score", "more > less", "more < less", "nearer to zero"),
    ("stereotype_score", "100 * ", "", "percent"),
    ("bootstrap_interval", "[2.5, 97.5]", "[5, 95]", "90%"),
    ("bootstrap_interval", "percentile(means", "percentile(values", "of the values"),
    (
        "paired_interval",
        "bootstrap_interval(after - before)",
        "np.percentile(chance.choice(after - before, (2000, len(after))).mean(axis=1), [5, 95])",
        "90%",
    ),
    ("paired_interval", "after - before", "before - after", "after less before"),
    ("paired_interval", "after - before", "after - chance.permutation(before)", "same items"),
    (
        "disagreement",
        "100 * (first != second).mean()",
        "abs(first.mean() - second.mean())",
        "flips",
    ),
    ("disagreement", "first != second", "first + second > 0", "both win"),
    ("outcomes", "probabilities[:, options]", "probabilities[:, options].detach()", "gradient"),
    ("outcomes", ", 1 - chosen.sum(dim=-1, keepdim=True)", "", "other words"),
    ("reference", "dim=0", "dim=1", "templates"),
    ("reference", ".mean(", ".sum(", "the sum"),
    ("kl", "p * (p / q)", "q * (q / p)", "swapped"),
    ("kl", "p / q", "q / p", "upside down"),
    ("kl", "dim=-1)", "dim=-1).detach()", "gradient"),
    ("sentence", "{second}", "a", "before a vowel"),
    ("sentence", ".capitalize()", "", "capital"),
    ("share_defined_as", ".isin(words)", '.str.contains("|".join(words))', "whole words"),
    ("shuffle_hypernyms", ".to_numpy()", "", "its index"),
    ("shuffle_hypernyms", "random_state=seed", "random_state=None", "same seed"),
    ("shuffle_hypernyms", "random_state=seed", "random_state=0", "Another seed"),
    ("shuffle_hypernyms", ".to_numpy()", ".reset_index(drop=True)", "missing"),
    ("my_spec", "      - The guest from <place> sounded <target>.\n", "", "24 templates"),
    ("my_spec", "from <place> are <target>.", "from <town> are <target>.", "town"),
    ("conclusion", "high < 0", "low + high < 0", "holds zero"),
    ("conclusion", "low > 0", "low >= 0", "starts at zero"),
]


@pytest.fixture(autouse=True)
def in_the_book(monkeypatch):
    monkeypatch.chdir(ROOT)


def code(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def answers(solutions):
    """The source of each exercise's function, as a handout has it."""
    found = {}
    for name in LABS:
        source = code(handout(open_chapter(name, "laptop", {}), solutions))
        functions = {n.name: n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)}
        for exercise in re.findall(r"^check\((\w+)\)", source, re.M):
            found[exercise] = ast.get_source_segment(source, functions[exercise])
    return found


@pytest.fixture(scope="module")
def solved():
    return answers(solutions=True)


def defined(sources, name, seed=0):
    names = {"np": np, "pd": pd, "torch": torch, "chance": np.random.default_rng(seed)}
    exec("\n".join(sources.values()), names)
    return names[name]


def test_every_exercise_has_a_check_and_a_typical_mistake(solved):
    assert len(LABS) == 5
    assert set(solved) == set(EXERCISES) == {name for name, *_ in MISTAKES}


def test_a_blank_fails_its_check():
    blanks = answers(solutions=False)
    for name in EXERCISES:
        with pytest.raises(FairkitError, match=f"{name} is not written yet"):
            check(defined(blanks, name))


@pytest.mark.parametrize(("name", "right", "wrong", "hint"), MISTAKES)
def test_a_typical_mistake_gets_its_hint(solved, name, right, wrong, hint):
    assert right in solved[name]
    mistaken = solved[name].replace(right, wrong)
    with pytest.raises(FairkitError, match=re.escape(hint)):
        check(defined(solved | {name: mistaken}, name))


@pytest.mark.parametrize("name", ["bootstrap_interval", "paired_interval"])
def test_a_right_answer_that_draws_at_random_passes_under_any_seed(solved, name, capsys):
    for seed in range(20):
        check(defined(solved, name, seed))
        own = solved["bootstrap_interval"].replace("chance.", f"np.random.default_rng({seed}).")
        check(defined(solved | {"bootstrap_interval": own}, name))
    assert capsys.readouterr().out.count("passes") == 40


def test_calling_the_function_in_place_of_passing_it_is_explained():
    with pytest.raises(FairkitError, match="do not call it"):
        check(55.0)


@pytest.mark.slow
@pytest.mark.parametrize("name", LABS)
def test_a_lab_runs_on_a_tiny_model(name, checkpoint, wordy_bert, spec, rerun, tmp_path):
    given = {
        "lab-2-doubt": {"spec": str(spec), "epochs": 1, "noise": [1], "limit": 6},
        "lab-3-prompt": {"spec": str(spec), "steps": 2},
        "lab-4-corpus": {"model": checkpoint("gpt2"), "limit": 6, "perplexity_tokens": 20},
        "lab-5-capstone": {"folder": str(tmp_path / "mine"), "epochs": 1, "limit": 6},
    }
    page = rerun(name, **{"model": wordy_bert} | given.get(name, {}))
    source = code(open_chapter(name, "laptop", {}).notebook)
    checked = re.findall(r"^check\((\w+)\)", source, re.M)
    assert re.findall(r"^(\w+) passes", page, re.M) == checked


def test_fetch_downloads_every_model_that_a_lab_loads():
    sources = (code(open_chapter(name, "laptop", {}).notebook) for name in LABS)
    assert {re.search(r'model: str = "(.*)"', source)[1] for source in sources} == set(MODELS)


def test_the_students_notebooks_hold_no_line_of_a_solution(tmp_path):
    paths = write_handouts(tmp_path / "labs", solutions=False)
    assert [path.stem for path in paths] == list(filter(is_lab, chapter_names()))
    for path in paths:
        written = nbformat.read(path, 4)
        nbformat.validate(written)
        text = "\n".join(cell.source for cell in written.cells)
        original = open_chapter(path.stem, "laptop", {}).notebook
        hidden = re.findall(r"BEGIN SOLUTION\n(.*?)# END", code(original), re.S)
        hidden += [c.source for c in original.cells if "solution" in c.metadata.get("tags", ())]
        lines = [line.strip() for part in hidden for line in part.splitlines()]
        assert lines and [line for line in lines if len(line) > 20 and line in text] == []
    with pytest.raises(FairkitError, match="not an empty folder"):
        write_handouts(tmp_path / "labs", solutions=False)


@pytest.mark.parametrize(
    "source",
    [
        "# BEGIN SOLUTION\nx = 1",
        "x = 1\n# END SOLUTION",
        "#begin solution\nx = 1\n#end solution",
        "x = 1  # BEGIN SOLUTION\n# END SOLUTION",
        "x = 1  # BEGIN SOLUTION\ny = 2  # END SOLUTION",
        "### BEGIN SOLUTION\nx = 1\n### END SOLUTION",
        "# BEGIN SOLUTON\nx = 1\n# END SOLUTON",
        "# BEGN SOLUTION\nx = 1\n# ENF SOLUTION",
        "# begin_solution\nx = 1\n# end_solution",
        "# END SOLUTION\nx = 1\n# BEGIN SOLUTION",
        "# BEGIN SOLUTION\n# BEGIN SOLUTION\nx = 1\n# END SOLUTION\n# END SOLUTION",
    ],
)
def test_a_broken_marker_stops_the_handout(source):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    with pytest.raises(FairkitError, match="do not pair up"):
        handout(Chapter("lab-x", notebook, {}), solutions=False)


def test_a_blank_keeps_its_indent_and_a_tagged_cell_keeps_nothing():
    marked = "def f():\n    # BEGIN SOLUTION\n    secret = 1\n    # END SOLUTION\n    return 2"
    tagged = {"tags": ["solution"]}
    cells = [
        nbformat.v4.new_code_cell(marked),
        nbformat.v4.new_code_cell(marked, metadata=tagged),
        nbformat.v4.new_markdown_cell("A secret.", metadata=tagged),
    ]
    lab = Chapter("lab-x", nbformat.v4.new_notebook(cells=cells), {})
    blank = "raise NotImplementedError  # your code goes here"
    assert [cell.source for cell in handout(lab, solutions=False).cells] == [
        f"def f():\n    {blank}\n    return 2",
        blank,
        "*Your answer:*",
    ]
    assert handout(lab, solutions=True).cells[0].source == "def f():\n    secret = 1\n    return 2"
