"""The students' notebooks, made from the solutions.

In code, what stands between `# BEGIN SOLUTION` and `# END SOLUTION` is taken out. So is the text of
a cell tagged `solution`.
"""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

from fairkit.book.chapters import DEFAULT_PROFILE, Chapter, chapter_names, open_chapter, save
from fairkit.errors import FairkitError
from fairkit.files import require_free

SOLUTION = re.compile(r"^( *)# BEGIN SOLUTION *\n(.*?\n)?? *# END SOLUTION *$", re.M | re.S)
MARKER = re.compile(r"^.*#.*(BEGIN|END)\W*SOLUTION.*\n?", re.M | re.I)
BLANK = r"\1raise NotImplementedError  # your code goes here"


def is_lab(name: str) -> bool:
    return name.startswith("lab-")


def handout(lab: Chapter, solutions: bool) -> Any:
    notebook = deepcopy(lab.notebook)
    for cell in notebook.cells:
        blanked = SOLUTION.sub(BLANK, cell.source)
        if MARKER.search(blanked):  # a solution must never slip through for a misspelt marker
            raise FairkitError(
                f"In {lab.name}, a cell's markers do not pair up. Put `# BEGIN SOLUTION` and "
                "`# END SOLUTION` on lines of their own, around each solution."
            )
        if solutions:
            cell.source = MARKER.sub("", cell.source).rstrip("\n")
        elif "solution" in cell.metadata.get("tags", ()):
            cell.source = "*Your answer:*" if cell.cell_type == "markdown" else "# Your code"
        else:
            cell.source = blanked
    notebook.metadata.pop("jupytext", None)  # or else Jupyter may pair it with the solutions' file
    return notebook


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
