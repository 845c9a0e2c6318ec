import inspect
import json
import re
from pathlib import Path

import nbformat
import papermill
import pytest

import fairkit
from fairkit import report

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "benchmark", ["speed", "operators", "scale", "precision", "peers", "onednn"]
)
def test_the_performance_page_shows_the_stored_figures(benchmark):
    page = (ROOT / "book/manual/performance.md").read_text(encoding="utf-8")
    rows = json.loads((ROOT / f"benchmarks/results/{benchmark}.json").read_bytes())["rows"]
    lines = [f"| {' | '.join(map(str, row.values()))} |" for row in rows]
    assert lines
    assert [line for line in lines if line not in page] == []


@pytest.mark.parametrize("module", [fairkit, report])
def test_every_public_parameter_is_explained(module):
    for name in module.__all__:
        public = getattr(module, name)
        members = {name: public}
        if name in ("Plan", "Result", "Measurement", "Table"):
            members = {key: each for key, each in vars(public).items() if key[0] != "_"}
        for key, each in members.items():
            if inspect.isfunction(each):
                names = set(inspect.signature(each).parameters) - {"self"}
                assert names <= set(re.findall(r"\w+", inspect.getdoc(each))), key


@pytest.mark.slow
def test_the_page_on_extending_runs_in_a_notebook_outside_the_checkout(wordy_bert, tmp_path):
    page = (ROOT / "book/manual/extending.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    setup = f"import sys; sys.path.append({str(ROOT / 'tests')!r})\nimport pytest, stand_ins\n"
    setup += "stand_ins.benchmarks(pytest.MonkeyPatch())"
    tiny = [each.replace('"bert-base-uncased"', repr(wordy_bert)) for each in blocks]
    # The tiny model's prompts do not ship, so they are trained, briefly.
    tiny = [each.replace('"precision": "bfloat16"', '"steps": 1') for each in tiny]
    check = "assert result.n == 3 and changes['trials'].tolist() == [3] * 9; fairkit.load(squared)"
    cells = [nbformat.v4.new_code_cell(each) for each in (setup, *tiny, check)]
    notebook = nbformat.v4.new_notebook(cells=cells)
    papermill.execute_notebook(
        notebook, None, kernel_name="python3", language="python", cwd=tmp_path
    )
    lines = (tmp_path / "changes.tex").read_text().splitlines()
    assert [line.count("&") for line in lines if " less " in line] == [3, 3, 3]
