"""The one exception that means "the request was wrong", and helpers that word it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class FairkitError(Exception):
    """A mistake the user can mend. The message names the cause and the remedy."""


@contextmanager
def needing(extra: str, purpose: str) -> Iterator[None]:
    """Around imports that only one of the package's extras provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise FairkitError(
            f"{purpose} needs {error.name}, from the extra '{extra}'. "
            f"Run: pip install 'fairkit[{extra}]'"
        ) from error


def require_known(what: str, name: str, known: Collection[str]) -> None:
    """Refuse a name outside `known`, suggesting the nearest one."""
    if name in known:
        return
    nearest = get_close_matches(str(name), known, n=1)
    suggestion = f" Did you mean '{nearest[0]}'?" if nearest else ""
    choices = f"Choose from: {', '.join(known)}." if known else "There is none to choose."
    raise FairkitError(f"Unknown {what} '{name}'.{suggestion} {choices}")


def explain(error: ValidationError) -> str:
    """pydantic's findings in one line, with list entries counted from 1."""
    findings = []
    for finding in error.errors()[:5]:
        place = " > ".join(
            f"entry {step + 1}" if isinstance(step, int) else step for step in finding["loc"]
        )
        message = finding["msg"].removeprefix("Value error, ")
        if isinstance(finding["input"], str | int | float):
            message += f" (got {finding['input']!r})"
        findings.append(f"{place}: {message}" if place else message)
    return "; ".join(findings)


def first_line(error: BaseException) -> str:
    """The gist of another library's error."""
    first, *rest = (str(error).strip() or type(error).__name__).splitlines()
    # A line that ends in a colon only announces the cause.
    return f"{first} {rest[0].strip()}" if rest and first.endswith(":") else first
