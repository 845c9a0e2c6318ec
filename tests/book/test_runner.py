"""The chapter runner and the book builder, on a small book of their own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from fairkit import FairkitError
from fairkit.book import chapter_costs, chapter_parameters
from fairkit.book.build import build_book
from fairkit.book.chapters import chapter_names, listed_chapters, open_chapter
from fairkit.book.handouts import is_lab
from fairkit.book.reruns import rerun
from fairkit.experiments.store import own_store
from fairkit.parameters import read_assignments

ROOT = Path(__file__).parents[2]
CHAPTER = """\
# %% [markdown]
# # Trial

# %% tags=["parameters"]
epochs: int = 1
rate: float = 0.01
names: bool = True
sizes: list[int] = [1]
limit: int | None = 5
counts: dict[str, int] = dict(a=1)

# %% tags=["plan"]
from fairkit import Measurement, Plan, Run

run = Run({model!r}, "prompt", spec="spec.yml", epochs=epochs, learning_rate=rate, names=names)
crows = Measurement("crows", data="pairs.csv", limit=limit)
plan = Plan()
plan.add(run, crows)

# %%
plan.compute()
print("steps", len(plan.training(run)["losses"]), "pairs", plan[run, crows].n)
"""


@pytest.fixture
def book(tmp_path, write, checkpoint, spec, pairs, monkeypatch):
    monkeypatch.setattr("fairkit.book.reruns.render_page", lambda _, folder: folder / "index.html")
    write("notebooks/trial.py", CHAPTER.format(model=checkpoint("bert")))
    write("profiles/quick.yml", "trial:\n  rate: 1e-3\n  limit: none\n")
    write("book/index.md", "# Front\n\n$x$\n")
    write("_toc.yml", "format: jb-book\nroot: book/index\nchapters:\n- file: notebooks/trial\n")
    for name in ("_config.yml", "book/references.bib"):
        shutil.copy(ROOT / name, tmp_path / name)
    shutil.copytree(ROOT / "book/_static", tmp_path / "book/_static")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(*assignments, publish=False):
    page = rerun("trial", "laptop", read_assignments(assignments), {}, publish=publish)
    return nbformat.read(page.with_name("trial.ipynb"), 4).cells[-1].outputs[0].text.strip()


def test_a_second_run_trains_nothing(book, capsys):
    assert run("epochs=2") == "steps 2 pairs 5"
    assert capsys.readouterr().err.count("Training") == 1
    assert run("epochs=2") == "steps 2 pairs 5"
    assert capsys.readouterr().err == "Executing trial\n"
    assert not (book / "book/results").exists()


def test_an_optional_parameter_is_not_called_unknown(book, caplog):
    assert run("limit=3") == "steps 1 pairs 3"
    assert "unknown parameter" not in caplog.text


def test_parameters_arrive_with_their_declared_types(book):
    given = read_assignments(["names=false", "sizes=[1,2]", "epochs=3"])
    expected = {"rate": 0.001, "limit": None, "names": False, "sizes": [1, 2], "epochs": 3}
    assert open_chapter("trial", "quick", given).parameters == expected


@pytest.mark.parametrize(
    ("typed", "value"),
    [("{}", {}), ("{a b: 2, c/d: 3}", {"a b": 2, "c/d": 3}), ('{"a b": 2}', {"a b": 2})],
)
def test_a_mapping_can_be_typed(book, typed, value):
    given = read_assignments([f"counts={typed}"])
    assert open_chapter("trial", "laptop", given).parameters == {"counts": value}


@pytest.mark.parametrize("typed", ['["a, b", c]', '"a, b", c', "['a, b', 'c']"])
def test_a_list_keeps_the_commas_inside_quotes(book, write, typed):
    write("notebooks/trial.py", '# %% tags=["parameters"]\nsizes: list[str] = []\n')
    given = read_assignments([f"sizes={typed}"])
    assert open_chapter("trial", "laptop", given).parameters == {"sizes": ["a, b", "c"]}


@pytest.mark.parametrize(
    ("profile", "assignments", "kept"),
    [
        ("laptop", [], True),
        ("laptop", ["epochs=1", "rate=1e-2", "names=true", "sizes=[1]", "counts={a: 1}"], True),
        ("quick", ["rate=0.01", "limit=5"], True),
        ("laptop", ["epochs=2"], False),
        ("laptop", ["limit=none"], False),
        ("quick", [], False),
    ],
)
def test_some_cells_are_only_for_the_defaults(book, profile, assignments, kept):
    with (book / "notebooks/trial.py").open("a") as chapter:
        chapter.write('\n# %% [markdown] tags=["defaults-only"]\n# It falls.\n')
        chapter.write('\n# %% tags=["defaults-only", "remove-cell"]\nassert falls\n')
    cells = open_chapter("trial", profile, read_assignments(assignments)).notebook.cells
    assert [cell.source for cell in cells[4:]] == ["It falls.", "assert falls"] * kept
    assert "plan.compute()" in cells[3].source


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("epoch=2", "Did you mean 'epochs'"),
        ("epochs=two", "'epochs'.*integer"),
        ("epochs=2.5", "'epochs'.*integer"),
        ("epochs=-1", "epochs"),
        ("counts=5", "'counts'.*dictionary"),
        ("names=maybe", "'names'.*boolean"),
    ],
)
def test_a_bad_parameter_fails_before_any_work(book, assignment, message):
    with pytest.raises(FairkitError, match=message):
        run(assignment)
    assert not own_store().folder.exists()


@pytest.mark.slow
def test_the_default_book_shows_only_what_ships(book):
    run()
    with pytest.raises(FairkitError, match="shipped store lacks"):
        build_book("laptop", False)
    run(publish=True)
    shutil.rmtree(own_store().folder)
    page = (build_book("laptop", False).parent / "notebooks/trial.html").read_text()
    assert "steps 1 pairs 5" in page


def test_a_fresh_book_computes_what_two_chapters_share_once(book, capsys, monkeypatch):
    shutil.copy(book / "notebooks/trial.py", book / "notebooks/again.py")
    with (book / "_toc.yml").open("a") as toc:
        toc.write("- file: notebooks/again\n")
    for step in ("_execute", "_render"):
        monkeypatch.setattr(f"fairkit.book.build.{step}", lambda *_: None)
    build_book("laptop", True)
    said = capsys.readouterr().err
    assert (said.count("Training"), said.count("Measured")) == (1, 1)


@pytest.mark.slow
def test_a_notebook_that_raises_fails_the_build_every_time(book, write):
    write("notebooks/trial.py", "# %% [markdown]\n# # Trial\n\n# %%\n1 / 0\n")
    write("_build/html/index.html", "an earlier build")
    for _ in range(2):
        with pytest.raises(FairkitError, match="trial failed: ZeroDivisionError"):
            build_book("laptop", False)
    assert not (book / "_build/html").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs Unix sockets")
def test_the_opening_cells_output_stands_above_the_first_section(book, write):
    cells = ["[markdown]\n# # Title", "[markdown]\n# ## Work", "\nx = 6", 'tags=["opening"]\nx * 7']
    write("notebooks/early.py", "\n\n".join(f"# %% {each}" for each in cells))
    open_chapter("early", "laptop", {}).execute(book / "early.ipynb")
    page = nbformat.read(book / "early.ipynb", 4).cells
    shown = [[each.data["text/plain"] for each in cell.get("outputs", [])] for cell in page]
    assert shown == [[], ["42"], [], [], []]
    assert [cell.source for cell in page[2:]] == ["## Work", "x = 6", "x * 7"]


def test_what_a_parameters_cell_imports_is_no_parameter(book, write):
    source = "from pathlib import Path\nimport math as m\nsize = m.pi"
    write("notebooks/importing.py", f'# %% tags=["parameters"]\n{source}\n')
    assert open_chapter("importing", "laptop", {"size": 1.5}).parameters == {"size": 1.5}
    for name in ("Path", "m"):
        with pytest.raises(FairkitError, match="parameter"):
            open_chapter("importing", "laptop", {name: "x"})


def test_a_kernel_takes_no_port_that_another_could_pick(book, write):
    source = "import ipykernel\nprint(ipykernel.get_connection_info(unpack=True)['transport'])"
    write("notebooks/trial.py", f"# %%\n{source}\n")
    assert run() == "ipc"


def test_the_book_has_the_chapters_of_its_table_of_contents(book, write):
    for name in ("trial-2", "parked", "tri"):
        write(f"notebooks/{name}.py", "")
    with (book / "_toc.yml").open("a") as toc:
        toc.write("# - file: notebooks/parked\n- file: 'notebooks/trial-2.ipynb'\n")
    assert listed_chapters() == ["trial", "trial-2"]


def test_a_broken_marker_stops_the_build_before_any_work(book, write):
    write("notebooks/lab-1.py", "# %%\n# BEGIN SOLUTION\nsecret = 1\n")
    with (book / "_toc.yml").open("a") as toc:
        toc.write("- file: notebooks/lab-1\n")
    with pytest.raises(FairkitError, match="do not pair up"):
        build_book("laptop", True)
    assert not own_store().folder.exists()


@pytest.mark.slow
@pytest.mark.parametrize("solutions", [False, True])
def test_a_lab_is_shown_unexecuted_and_solved_only_on_request(book, write, solutions):
    lab = "# %% [markdown]\n# # Lab\n\n# %%\n# BEGIN SOLUTION\nsecret = 1 / 0\n# END SOLUTION\n"
    write("notebooks/lab-1.py", lab)
    write("_toc.yml", "format: jb-book\nroot: book/index\nchapters:\n- file: notebooks/lab-1\n")
    site = build_book("laptop", False, solutions).parent
    names = ("notebooks/lab-1.html", "_sources/notebooks/lab-1.ipynb")
    assert ["secret" in (site / name).read_text() for name in names] == [solutions] * 2


def test_parameters_are_described_with_their_comments(book, write):
    cell = (
        '# %% tags=["parameters"]\na: int = 1  # beside\n# above\nb: str | None = "x"\nc: int = 2'
    )
    write("notebooks/trial.py", cell)
    assert open_chapter("trial", "laptop", {}).described_parameters() == [
        ("a", "int", "1", "beside"),
        ("b", "str | None", "'x'", "above"),
        ("c", "int", "2", ""),
    ]


def test_the_parameters_are_listed_with_what_a_profile_sets(book):
    listed = chapter_parameters("quick").set_index("parameter")
    assert listed.loc["rate", ["chapter", "type", "default"]].tolist() == ["trial", "float", "0.01"]
    assert listed["value"].dropna().to_dict() == {"rate": "0.001", "limit": "None"}


def test_the_costs_count_a_shared_result_once(book, write):
    source = (book / "notebooks/trial.py").read_text()
    write("notebooks/again.py", source)
    write("notebooks/longer.py", source.replace("epochs: int = 1", "epochs: int = 2"))
    write("notebooks/live.py", "# %%\n1\n")
    open_chapter("trial", "laptop", {}).plan().compute()
    costs = chapter_costs().set_index("chapter")
    assert list(costs.index) == ["trial", "again", "longer", "all"]
    assert costs["seconds"]["trial"] == costs["seconds"]["again"] == costs["seconds"]["all"]
    assert costs.isna().sum(axis="columns").tolist() == [0, 0, 2, 0]


def test_the_public_names_load_only_on_use():
    code = "import sys, fairkit.book; sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
def test_a_warning_fails_the_build(book, write):
    write("notebooks/trial.py", "# %% [markdown]\n# # Trial\n#\n# [gone](missing.md)\n")
    with pytest.raises(FairkitError, match="missing.md"):
        build_book("laptop", False)


@pytest.mark.parametrize("profile", ["quick", "laptop", "paper"])
def test_every_profile_fits_every_real_chapter(profile, monkeypatch):
    monkeypatch.chdir(ROOT)
    planned = {name for name in chapter_names() if open_chapter(name, profile, {}).plan()}
    live = {"start-here", "paper-tables", "ledger", "printed-figures", "chapter-reference"}
    assert planned == {name for name in chapter_names() if not is_lab(name)} - live
