"""A run: the description of a model, tuned or not."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from fairkit.errors import FairkitError
from fairkit.files import digest
from fairkit.methods import method_named
from fairkit.methods.method import Method
from fairkit.models.hub import KNOWN, Known
from fairkit.models.identity import identify


class Run:
    """`Run("gpt2")` is a model as it is; `Run("gpt2", "knowledge", epochs=1)` is one tuned.

    `model` is a hub id, a folder or another run. Making a run checks its parameters, and loads
    and trains nothing. Runs that describe the same thing are equal.
    """

    _name: str  # the hub id or folder at the bottom
    _base: Run | None = None
    _method: Method | None = None
    _description: dict[str, Any]
    # With any default as it was typed. Stores in format 1 hold runs under such keys too.
    _as_typed: dict[str, Any]

    def __init__(
        self, model: str | os.PathLike[str] | Run, method: str | None = None, **parameters: Any
    ) -> None:
        if method is None and parameters:
            raise FairkitError(f"'{min(parameters)}' needs a method. Name one after the model.")
        if method is not None:
            typed = method_named(method, parameters)
            self._base = model if isinstance(model, Run) else Run(model)
            self._name = self._base._name
            self._method = _with_defaults_left_out(typed, self._name)
            self._description = _described(self._method, self._base._description)
            self._as_typed = _described(typed, self._base._as_typed)
        elif isinstance(model, Run):
            vars(self).update(vars(model))
        else:
            self._name = os.fspath(model)
            self._description = self._as_typed = {"model": identify(self._name)}
        self._key = digest(self._description)
        self._keys = list(dict.fromkeys([self._key, digest(self._as_typed)]))

    def _lineage(self) -> Iterator[Run]:
        """The untuned model, and then each tuning up to this one."""
        if self._base:
            yield from self._base._lineage()
        yield self

    def _require_unchanged(self) -> None:
        """Or else what the files hold now would be stored under the key of what they held."""
        untuned, *tunings = self._lineage()
        folder = Path(self._name).expanduser()
        if folder.is_dir() and identify(self._name) != untuned._description["model"]:
            raise FairkitError(f"{folder} has changed since this Run was made. Make it again.")
        for method in filter(None, (each._method for each in tunings)):
            method.require_unchanged()

    def _label(self) -> str:
        """As `repr`, for a page that others may see: files are named without their paths."""
        if self._base is None or self._method is None:
            on_hub = self._description["model"] == self._name
            return self._name if on_hub else Path(self._name).expanduser().resolve().name
        settings = ", ".join(
            f"{name}={Path(value).name if _is_path(value) else value}"
            for name, value in self._method.model_dump(exclude_defaults=True).items()
        )
        return f"{self._base._label()} + {self._method.name}({settings})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Run) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        if self._method is None:
            return self._name
        given = self._method.model_dump(exclude_defaults=True)
        settings = ", ".join(f"{name}={value}" for name, value in given.items())
        return f"{self._base} + {self._method.name}({settings})"


def _is_path(value: Any) -> bool:
    return isinstance(value, str | Path) and os.path.exists(os.path.expanduser(value))  # noqa: PTH110, PTH111 - any text may be asked about


def _described(method: Method, base: dict[str, Any]) -> dict[str, Any]:
    named = {"base": base, "method": method.name, "version": method.version}
    return named | {"parameters": method.resolved()}


def _with_defaults_left_out(method: Method, model: str) -> Method:
    """So that typing a default, even as 50.0 for 50, describes the run that leaves it out."""
    fields = type(method).model_fields
    usual = {name: fields[name].default for name, value in method if value == fields[name].default}
    by_kind = {causal: method.defaults_for(causal=causal) for causal in (True, False)}
    for name, value in method:
        kinds = [kind for kind, each in by_kind.items() if name in each and each[name] == value]
        if len(kinds) == 2 or (kinds and (known := facts(model)) and known.causal in kinds):
            usual[name] = None
    return method.model_copy(update=usual)


def facts(model: str) -> Known | None:
    """A model's kind and size, or None if its config is out of reach."""
    if model in KNOWN and not Path(model).is_dir():
        return KNOWN[model]
    from fairkit.models.loading import describe

    with suppress(FairkitError):
        return describe(model)
    return None
