"""Parameters as they are typed after `-p`, or written in a profile, given their declared types."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, get_origin

import yaml
from pydantic import TypeAdapter, ValidationError

from fairkit.data.plain_yaml import parse_yaml
from fairkit.errors import FairkitError, explain, require_known


def read_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for name, equals, text in (each.partition("=") for each in assignments):
        if not equals:
            raise FairkitError(f"The parameter '{name}' has no value. Write -p {name} VALUE.")
        if name in given:
            raise FairkitError(f"The parameter '{name}' is given twice. Keep one.")
        given[name] = read_value(text)
    return given


def read_value(text: Any) -> Any:
    """`none` is None and `[a, b]` is a list. The rest stays text until its type is known."""
    if not isinstance(text, str):
        return text
    if text.startswith("[") and text.endswith("]"):
        return _entries(text[1:-1])
    return None if text.lower() in ("none", "null") else text


def checked(given: dict[str, Any], types: dict[str, Any], owner: str) -> dict[str, Any]:
    values = {}
    for name, value in given.items():
        require_known(f"{owner} parameter", name, types)
        if isinstance(value, str) and get_origin(types[name]) is list:
            value = _entries(value)
        elif isinstance(value, str) and get_origin(types[name]) is dict:
            with suppress(ValueError, yaml.YAMLError):  # what stays text is refused below
                value = parse_yaml(value)
        try:
            values[name] = TypeAdapter(types[name]).validate_python(value)
        except ValidationError as error:
            raise FairkitError(f"Mend the {owner} parameter '{name}': {explain(error)}.") from error
    return values


def _entries(text: str) -> list[str]:
    return [entry.strip().strip("'\"") for entry in text.split(",") if entry.strip()]
