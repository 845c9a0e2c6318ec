"""Running a notebook of the book through papermill."""

import re
from html import unescape
from pathlib import Path

import nbformat
import pytest

from fairkit.book.chapters import open_chapter

ROOT = Path(__file__).parents[1]
STAND_INS = """\
import sys; sys.path.insert(0, {tests!r})
import pytest, stand_ins
for name in {names!r}:
    getattr(stand_ins, name)(pytest.MonkeyPatch())
"""


@pytest.fixture
def rerun(tmp_path, monkeypatch):
    """Runs one of the book's chapters through papermill, on stand-ins for the public data.

    It gives the text of the page, with "[figure]" for each picture.
    """
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")

    def run(name, profile="laptop", *, also_replace=(), **parameters):
        chapter = open_chapter(name, profile, parameters)
        names = ("benchmarks", "wordnet", "judge", *also_replace)
        setup = STAND_INS.format(tests=str(ROOT / "tests"), names=names)
        chapter.notebook.cells.insert(0, nbformat.v4.new_code_cell(setup))
        chapter.execute(tmp_path / "executed.ipynb")
        return "\n".join(map(_text, nbformat.read(tmp_path / "executed.ipynb", 4).cells))

    return run


def _text(cell):
    if cell.cell_type == "markdown":
        return cell.source
    shown = []
    for output in cell.outputs:
        data = output.get("data", {})
        html = unescape(re.sub(r"<[^>]+>", " ", data.get("text/html", "")))
        plain = data.get("text/plain") or output.get("text", "")
        shown.append("[figure]" if "image/png" in data else html or plain)
    return "\n".join(shown)
