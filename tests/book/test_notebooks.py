"""What holds for every chapter, without running it."""

import ast
import json
import re
from importlib import import_module
from pathlib import Path

import pytest

from fairkit.book.chapters import DEFAULTS_ONLY, chapter_names, open_chapter
from fairkit.experiments.lookup import result_key

ROOT = Path(__file__).parents[2]
NAMES = sorted(path.stem for path in ROOT.glob("notebooks/*.py"))
# "profile/chapter" -> the start of each result's key. A change here means results to compute again.
DECLARED = json.loads(Path(__file__).with_name("declared_keys.json").read_bytes())
ABOUT_THE_BOOK = ("ledger", "paper-tables", "chapter-reference")


@pytest.fixture(autouse=True)
def in_the_book(monkeypatch):
    monkeypatch.chdir(ROOT)


def in_the_api_reference():
    page = (ROOT / "book/manual/api.md").read_text(encoding="utf-8")
    names = {"fairkit", *re.findall(r"auto\w+:: ([\w.]+)", page)}
    for module in re.findall(r"automodule:: (\S+)", page):
        names |= {f"{module}.{name}" for name in import_module(module).__all__}
    return names


@pytest.mark.parametrize("name", NAMES)
def test_a_notebook_uses_only_what_the_api_reference_lists(name):
    nodes = list(ast.walk(ast.parse((ROOT / f"notebooks/{name}.py").read_text(encoding="utf-8"))))
    used, modules = set(), {"fairkit": "fairkit", "report": "fairkit.report"}
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            used |= {f"{node.module}.{each.name}" for each in node.names}
        elif isinstance(node, ast.Import):
            used |= {each.name for each in node.names}
        elif isinstance(node, ast.Attribute):
            assert not re.match("_[a-z]", node.attr) or node.attr in ("_asdict", "_replace")
            if module := modules.get(getattr(node.value, "id", None)):
                used.add(f"{module}.{node.attr}")
    ours = {each for each in used if each.startswith("fairkit")}
    assert ours <= in_the_api_reference()
    assert name in ABOUT_THE_BOOK or not [each for each in ours if "fairkit.book" in each]


@pytest.mark.parametrize("profile", ["laptop", "quick", "paper"])
def test_the_chapters_declare_the_recorded_keys(profile):
    declared = {}
    for name in chapter_names():
        if plan := open_chapter(name, profile, {}).plan():
            keys = (result_key(run, each) for run, asked in plan._wanted.items() for each in asked)
            declared[f"{profile}/{name}"] = " ".join(sorted(key[:8] for key in keys))
    assert declared == {name: keys for name, keys in DECLARED.items() if name.startswith(profile)}


@pytest.mark.parametrize("name", NAMES)
def test_every_figure_in_prose_on_the_defaults_is_asserted_when_the_book_is_built(name):
    cells = open_chapter(name, "laptop", {}).notebook.cells
    tagged = [cell for cell in cells if DEFAULTS_ONLY in cell.metadata.get("tags", ())]
    prose, checks = (
        "\n".join(cell.source for cell in tagged if cell.cell_type == kind)
        for kind in ("markdown", "code")
    )
    assert "assert" in checks or not prose
    figure = r"(?<![\w.])\d+\.\d+"
    assert set(re.findall(figure, prose.replace("WordNet 3.1", ""))) <= set(
        re.findall(figure, checks)
    )
