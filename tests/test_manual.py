import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("benchmark", ["speed", "operators", "scale", "precision"])
def test_the_performance_page_shows_the_stored_figures(benchmark):
    page = (ROOT / "book/manual/performance.md").read_text(encoding="utf-8")
    rows = json.loads((ROOT / f"benchmarks/results/{benchmark}.json").read_bytes())["rows"]
    lines = [f"| {' | '.join(map(str, row.values()))} |" for row in rows]
    assert lines
    assert [line for line in lines if line not in page] == []
