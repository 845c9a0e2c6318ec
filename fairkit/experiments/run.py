"""A run: the description of a model, tuned or not."""

from __future__ import annotations

import os
from typing import Any

from fairkit.errors import FairkitError
from fairkit.files import digest
from fairkit.methods import method_named
from fairkit.models.identity import identify


class Run:
    """`Run("gpt2")` is a model as it is; `Run("gpt2", "knowledge", epochs=1)` is one tuned.

    `model` is a hub id, a folder or another run. Making a run checks its parameters, and loads
    and trains nothing. Runs that describe the same thing are equal.
    """

    def __init__(
        self, model: str | os.PathLike[str] | Run, method: str | None = None, **parameters: Any
    ) -> None:
        if method is None and parameters:
            raise FairkitError(f"'{min(parameters)}' needs a method. Name one after the model.")
        self._method = None if method is None else method_named(method, parameters)
        self._base: Run | None = None
        if self._method is not None:
            self._base = model if isinstance(model, Run) else Run(model)
            self._name: str = self._base._name
            self._description: dict[str, Any] = {
                "base": self._base._description,
                "method": self._method.name,
                "version": self._method.version,
                "parameters": self._method.resolved(),
            }
        elif isinstance(model, Run):
            vars(self).update(vars(model))
        else:
            self._name = os.fspath(model)
            self._description = {"model": identify(self._name)}
        self._key = digest(self._description)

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
