"""The students' notebooks, made from the solutions.

In code, what stands between `# BEGIN SOLUTION` and `# END SOLUTION` is taken out. So is the text of
a cell tagged `solution`.
"""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

from fairkit.book.chapters import DEFAULT_PROFILE, Chapter, chapter_names, open_chapter, save
from fairkit.errors import FairkitError, needing
from fairkit.files import require_free

BEGIN, END = "# BEGIN SOLUTION", "# END SOLUTION"
# Any line that may have been meant as one of those.
MARKER = re.compile(
    r"^.*#.*(?:(?i:(?:BEGIN|END)[\W_]*SOLUTION)|\b(?:BEGIN|END|SOLUTION)\b).*\n?", re.M
)


def is_lab(name: str) -> bool:
    return name.startswith("lab-")


def require_paired_markers(lab: Chapter) -> None:
    """nbgrader passes over a misspelt marker, and would hand out the solution."""
    for cell in lab.notebook.cells:
        markers = [line.strip() for line in MARKER.findall(cell.source)]
        if markers != [BEGIN, END] * (len(markers) // 2):
            raise FairkitError(
                f"In {lab.name}, a cell's markers do not pair up. Put `{BEGIN}` and `{END}` on "
                f"lines of their own, around each solution. The cell has: {'; '.join(markers)}"
            )


def handout(lab: Chapter, solutions: bool) -> Any:
    require_paired_markers(lab)
    notebook = deepcopy(lab.notebook)
    notebook.metadata.pop("jupytext", None)  # or else Jupyter may pair it with the solutions' file
    if solutions:
        for cell in notebook.cells:
            cell.source = MARKER.sub("", cell.source).rstrip("\n")
        return notebook
    with needing("book", "Making the students' notebooks"):
        from nbgrader.preprocessors import ClearSolutions  # here, since it takes seconds
    for cell in notebook.cells:
        if "solution" in cell.metadata.get("tags", ()):
            cell.source = f"{BEGIN}\n{END}"
    clear = ClearSolutions(
        begin_solution_delimeter=BEGIN,
        end_solution_delimeter=END,
        code_stub={"python": "raise NotImplementedError  # your code goes here"},
        text_stub="*Your answer:*",
        enforce_metadata=False,
    )
    return clear.preprocess(notebook, {})[0]


def write_handouts(folder: Path, solutions: bool) -> list[Path]:
    folder = folder.expanduser().resolve()
    require_free(folder)
    labs = [open_chapter(name, DEFAULT_PROFILE, {}) for name in chapter_names() if is_lab(name)]
    if not labs:
        raise FairkitError("This book has no labs. Name each one notebooks/lab-SOMETHING.py.")
    notebooks = {folder / f"{lab.name}.ipynb": handout(lab, solutions) for lab in labs}
    for path, notebook in notebooks.items():
        save(notebook, path)
    return list(notebooks)
