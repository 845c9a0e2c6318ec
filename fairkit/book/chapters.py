"""Executing a chapter: check its parameters, read its plan, and hand it to papermill."""

import ast
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from fairkit.data.items import read_text
from fairkit.data.plain_yaml import parse_yaml
from fairkit.errors import FairkitError, first_line, needing, require_known
from fairkit.experiments.plan import Plan
from fairkit.files import atomic, book_folder, environment, project_folder
from fairkit.parameters import checked, read_value
from fairkit.progress import say

with needing("book", "Running a chapter"):
    import jupytext
    import nbformat
    import papermill
    from sphinx_external_toc.parsing import MalformedError, parse_toc_yaml
    from traitlets.config import Config

DEFAULT_PROFILE = "laptop"
DEFAULTS_ONLY = "defaults-only"  # the tag of a cell that is left out under other parameters
KERNEL_ENVIRONMENT = {
    "FAIRKIT_QUIET": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "TRANSFORMERS_VERBOSITY": "error",
    "PYTHONWARNINGS": "ignore:IProgress not found",  # tqdm asks for widgets that no page shows
    "MPLBACKEND": None,  # any backend but the kernel's own drops the figures
}
# A reader's chapter may have a type that papermill cannot read, such as `int | None`. We have
# checked the names already.
logging.getLogger("papermill").addFilter(lambda log: "unknown parameter" not in log.getMessage())


@dataclass
class Chapter:
    name: str
    notebook: Any
    parameters: dict[str, Any]  # those that a profile or the user has set

    def plan(self) -> Plan | None:
        """A chapter without one runs live."""
        names = self.declared()
        with _blaming(self.name):
            return names["plan"] if names else None

    def declared(self) -> dict[str, Any]:
        """The variables of the cells up to the one tagged `plan`."""
        last = _tagged(self.notebook, "plan")
        if last is None:
            return {}
        names: dict[str, Any] = {}
        with _blaming(self.name):
            for cell in self.notebook.cells[: last + 1]:
                if cell.cell_type == "code":
                    exec(cell.source, names)
                    if "parameters" in _tags(cell):
                        names.update(self.parameters)
        return names

    def described_parameters(self) -> list[tuple[str, str, str, str]]:
        """Each annotated parameter's name, type, default, and the comment beside or above it."""
        at = _tagged(self.notebook, "parameters")
        source = "" if at is None else self.notebook.cells[at].source
        lines, described = ["", *source.splitlines()], []
        for node in ast.parse(source).body:
            if isinstance(node, ast.AnnAssign) and node.value:
                name, kind, default = map(ast.unparse, (node.target, node.annotation, node.value))
                above, own = lines[node.lineno - 1 : node.lineno + 1]
                note = own.partition("  # ")[2] or (above[2:] if above.startswith("# ") else "")
                described.append((name, kind, default, note))
        return described

    def changed(self) -> dict[str, tuple[Any, Any]]:
        """Each parameter that differs from the notebook's own: its value, and then that default."""
        defaults, _ = _declared_parameters(self.name, self.notebook)
        given = self.parameters.items()
        return {
            key: (new, defaults.get(key)) for key, new in given if defaults.get(key, ...) != new
        }

    def execute(self, destination: Path) -> None:
        say(f"Executing {self.name}")
        destination.unlink(missing_ok=True)
        with environment(**KERNEL_ENVIRONMENT), TemporaryDirectory() as sockets:
            try:
                executed = papermill.execute_notebook(
                    self.notebook,
                    None,
                    self.parameters,
                    kernel_name="python3",
                    language="python",
                    progress_bar=False,
                    stderr_file=sys.stderr,
                    extra_arguments=["--IPKernelApp.log_level=CRITICAL"],
                    config=_kernel_config(sockets),
                )
            except papermill.PapermillExecutionError as error:
                cause = "" if error.ename == FairkitError.__name__ else f"{error.ename}: "
                raise FairkitError(f"{self.name} failed: {cause}{error.evalue}") from error
        _keep_only_what_readers_need(executed)
        _show_the_opening_first(executed)
        save(executed, destination)


def _kernel_config(sockets: str) -> Config:
    """Kernels that start side by side can pick the same TCP port. Socket files cannot clash."""
    if os.name != "posix":
        return Config()
    return Config(KernelManager={"transport": "ipc", "ip": str(Path(sockets, "kernel"))})


def save(notebook: Any, destination: Path) -> None:
    with atomic(destination) as draft:
        nbformat.write(notebook, draft)


def project() -> Path:
    if folder := project_folder():
        return folder
    raise FairkitError("There is no book here. Make one with `fairkit init DIR`, and go there.")


def chapter_names() -> list[str]:
    return sorted(path.stem for path in (book_folder() / "notebooks").glob("*.py"))


def listed_chapters() -> list[str]:
    """Those in the table of contents, in its order. The others can be run, but are left out."""
    try:
        pages = parse_toc_yaml(book_folder() / "_toc.yml", encoding="utf-8-sig")
    except (MalformedError, yaml.YAMLError) as error:
        raise FairkitError(f"Mend _toc.yml: {first_line(error)}") from error

    def below(page: str) -> Iterator[Path]:
        yield Path(page)
        for each in pages[page].child_files() if page in pages else ():
            yield from below(each)

    names = (page.stem for page in below(pages.root.docname) if page.parent.name == "notebooks")
    return [name for name in names if name in chapter_names()]


def open_chapter(name: str, profile: str, given: dict[str, Any]) -> Chapter:
    names = chapter_names()
    name = Path(name).stem.replace("_", "-") if Path(name).stem not in names else Path(name).stem
    if name not in names and len(begun := [each for each in names if each.startswith(name)]) == 1:
        [name] = begun
    require_known("chapter", name, names)
    notebook = jupytext.read(book_folder() / "notebooks" / f"{name}.py")
    notebook.metadata.kernelspec = {
        "name": "python3",
        "display_name": "Python 3",
        "language": "python",
    }
    values = _profile(profile).get(name, {}) | given
    _, types = _declared_parameters(name, notebook)
    if "book_profile" in types and profile != DEFAULT_PROFILE:  # a page about the other chapters
        values = {"book_profile": profile} | values
    chapter = Chapter(name, notebook, checked(values, types, name))
    if chapter.changed():
        notebook.cells = [cell for cell in notebook.cells if DEFAULTS_ONLY not in _tags(cell)]
    # Plain papermill cannot leave those cells out, so the sources tell it to skip them.
    for cell in notebook.cells:
        if DEFAULTS_ONLY in _tags(cell):
            cell.metadata.tags = [tag for tag in _tags(cell) if tag != "skip-execution"]
    return chapter


def as_one(plans: Iterable[Plan | None]) -> Plan:
    """So that what the plans share is computed once."""
    whole = Plan()
    for plan in filter(None, plans):
        for run, wanted in plan._wanted.items():
            for optional in (False, True):
                asked = [each for each in wanted if wanted[each] == optional]
                whole.add(run, asked, optional=optional)
    return whole


def _profile(name: str) -> dict[str, dict[str, Any]]:
    paths = {path.stem: path for path in sorted((book_folder() / "profiles").glob("*.yml"))}
    if name == DEFAULT_PROFILE and name not in paths:
        return {}
    require_known("profile", name, paths)
    try:
        chapters = {
            chapter: {key: read_value(value) for key, value in (values or {}).items()}
            for chapter, values in (parse_yaml(read_text(paths[name])) or {}).items()
        }
    except (ValueError, TypeError, AttributeError, yaml.YAMLError) as error:
        raise FairkitError(
            f"Mend {paths[name]}, which maps chapters to their parameters: {first_line(error)}"
        ) from error
    for chapter in chapters:
        require_known(f"chapter in {paths[name].name}", chapter, chapter_names())
    return chapters


def _declared_parameters(name: str, notebook: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Each parameter's default; and its annotation, or else the type of that default."""
    at = _tagged(notebook, "parameters")
    source = "" if at is None else notebook.cells[at].source
    names: dict[str, Any] = {}
    with _blaming(name):
        exec(source, names)
        nodes = ast.parse(source).body
        # From the source, since Python 3.14 no longer leaves annotations in the namespace.
        annotated = {
            ast.unparse(node.target): eval(ast.unparse(node.annotation), names)
            for node in nodes
            if isinstance(node, ast.AnnAssign)
        }
    imports = (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
    imported = {each.asname or each.name for node in imports for each in node.names}
    defaults = {key: value for key, value in names.items() if key[0] != "_" and key not in imported}
    inferred = {key: Any if value is None else type(value) for key, value in defaults.items()}
    return defaults, inferred | annotated


def _tags(cell: Any) -> list[str]:
    return list(cell.metadata.get("tags", ()))


def _tagged(notebook: Any, tag: str) -> int | None:
    cells = enumerate(notebook.cells)
    return next((at for at, cell in cells if tag in _tags(cell)), None)


def _keep_only_what_readers_need(notebook: Any) -> None:
    """Timings and warnings name this machine's paths. The terminal has shown the warnings."""
    notebook.metadata.pop("papermill", None)
    for cell in notebook.cells:
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            cell.outputs = [each for each in cell.outputs if each.get("name") != "stderr"]


def _show_the_opening_first(notebook: Any) -> None:
    """A figure is drawn after its results, but the one with the answer belongs at the top."""
    at = _tagged(notebook, "opening")
    if at is None:
        return
    drawn = notebook.cells[at]
    shown = nbformat.v4.new_code_cell(
        "# A later cell draws this.",
        outputs=drawn.outputs,
        metadata=drawn.metadata | {"tags": ["remove-input"]},
    )
    drawn.outputs = []
    sections = (
        number
        for number, cell in enumerate(notebook.cells[:at])
        if cell.cell_type == "markdown" and cell.source.startswith("## ")
    )
    notebook.cells.insert(next(sections, at), shown)


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except FairkitError:
        raise
    except Exception as error:
        raise FairkitError(f"{name} failed: {type(error).__name__}: {error}") from error
