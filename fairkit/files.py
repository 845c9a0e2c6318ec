"""Where fairkit keeps things, how it names content, and how it writes without losing any."""

import errno
import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from fairkit.errors import FairkitError

FORMAT = 1  # of what fairkit stores, but for published results: see store.py
SLOW_TO_HASH = 10_000_000  # bytes


def require_readable(stored: dict[str, Any], name: str, newest: int = FORMAT) -> None:
    if not isinstance(stored.get("format"), int):
        raise FairkitError(f"{name} is damaged: it states no format. Delete it, or make it again.")
    if stored["format"] > newest:
        raise FairkitError(
            f"{name} was written by a newer fairkit, in format {stored['format']}. This one reads "
            f"up to {newest}. Upgrade to read it."
        )


def cache_folder() -> Path:
    return Path(os.environ.get("FAIRKIT_CACHE") or platformdirs.user_cache_dir("fairkit"))


def project_folder() -> Path | None:
    """The book we are working in, or else the checkout that this package runs from."""
    for folder in (Path.cwd(), *Path.cwd().parents, Path(__file__).parents[1]):
        if (folder / "_toc.yml").is_file() and (folder / "notebooks").is_dir():
            return folder
    return None


def starter_folder() -> Path:
    """The book as it ships: inside an installed package, or else around a checkout's."""
    packaged = Path(__file__).parent / "starter"
    return packaged if packaged.is_dir() else Path(__file__).parents[1]


def book_folder() -> Path:
    """The book to read from."""
    return project_folder() or starter_folder()


def digest(value: Any, length: int = 20) -> str:
    """A name for anything that JSON can hold, the same on every machine."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def digest_files(paths: Iterable[Path], *, named: bool = True) -> str:
    digests = {}
    for path in paths:
        status = path.stat()
        hashed = _remembered_sha256 if status.st_size > SLOW_TO_HASH else _sha256
        digests[path.name] = hashed(path, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
    return digest(digests if named else sorted(digests.values()))


def _sha256(path: Path, *last_change: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


_remembered_sha256 = cache(_sha256)


@contextmanager
def atomic(destination: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it becomes `destination` only on success."""
    draft = _draft(destination)
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(destination)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise FairkitError(
            f"There is no room on the disk for {destination}. Free some, and repeat the command."
        ) from error
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        elif draft.exists():
            draft.unlink()


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """As `atomic`, for a folder that a user names.

    One that exists is filled and not replaced, since it may be a mount point or the shell's own.
    """
    existed = folder.is_dir()
    try:
        with atomic(whole := folder / f"unfinished-{uuid.uuid4().hex[:8]}") as draft:
            yield draft
    except BaseException:
        if not existed:
            with suppress(OSError):
                folder.rmdir()
        raise
    if any(each != whole for each in folder.iterdir()):
        raise FairkitError(f"{folder} is no longer empty, so the result is in {whole}. Move it.")
    # The configs go last, so that nothing can be loaded from half of the files.
    for path in sorted(whole.iterdir(), key=lambda path: path.name.endswith("config.json")):
        path.rename(folder / path.name)
    whole.rmdir()


def remove_whole(folder: Path) -> None:
    """Renamed first, so that an interruption leaves no half of it under its name."""
    with suppress(FileNotFoundError):
        shutil.rmtree(folder.rename(_draft(folder)))


def _draft(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}.partial")


def require_free(folder: Path) -> None:
    """Find out before a long job, not after it, that its output cannot be written."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FairkitError(f"{folder} exists and is not an empty folder. Choose another.")
    require_creatable(folder / "anything" if folder.exists() else folder)


def new_file(name: str | os.PathLike[str], remedy: str, *, overwrite: bool = False) -> Path:
    """As `require_free`, for a file."""
    file = Path(name).expanduser().resolve()
    if file.is_dir() or (file.exists() and not overwrite):
        raise FairkitError(f"{file} exists. {'Name a file' if file.is_dir() else remedy}.")
    require_creatable(file)
    return file


def require_creatable(path: Path) -> None:
    parent = next(each for each in path.parents if each.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise FairkitError(f"Nothing can be written inside {parent}. Choose another place.")


@contextmanager
def environment(**variables: str | None) -> Iterator[None]:
    """Set variables, or with None unset them, for the block and the kernels that it starts."""

    def assign(values: dict[str, str | None]) -> None:
        for name, value in values.items():
            os.environ.pop(name, None)
            if value is not None:
                os.environ[name] = value

    before = {name: os.environ.get(name) for name in variables}
    assign(variables)
    try:
        yield
    finally:
        assign(before)
