"""A run: the description of a model, tuned or not."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from fairkit.errors import FairkitError
from fairkit.experiments.user_code import fingerprint, is_users
from fairkit.files import digest, digest_files
from fairkit.methods import MethodLike, method_from
from fairkit.methods.method import Method
from fairkit.models.hub import KNOWN, Known
from fairkit.models.identity import identify


class Run:
    """`Run("gpt2")` is a model as it is; `Run("gpt2", "knowledge", epochs=1)` is one tuned.

    Making a run checks its parameters, and loads and trains nothing. Runs that describe the same
    thing are equal.

    Args:
        model: A hub id, a folder, or another run to tune further.
        method: A method's name, or a `Method` of your own.
        **parameters: The method's parameters.
    """

    _name: str  # the hub id or folder at the bottom
    _base: Run | None = None
    _method: Method | None = None
    _code: str | None = None  # of a user's own method, to notice if it is edited
    _description: dict[str, Any]
    # With any default as it was typed. Stores in format 1 hold runs under such keys too.
    _as_typed: dict[str, Any]

    def __init__(
        self,
        model: str | os.PathLike[str] | Run,
        method: MethodLike | None = None,
        **parameters: Any,
    ) -> None:
        if method is None and parameters:
            raise FairkitError(f"'{min(parameters)}' needs a method. Name one after the model.")
        if method is not None:
            typed = method_from(method, parameters)
            self._base = model if isinstance(model, Run) else Run(model)
            self._name = self._base._name
            self._method = _with_defaults_left_out(typed, self._name)
            self._description = _described(self._method, self._base._description)
            self._as_typed = _described(typed, self._base._as_typed)
            if is_users(type(typed)):
                self._code = fingerprint(type(typed), with_data=False)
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
        for each in tunings:
            if each._code and each._code != fingerprint(type(each._method), with_data=False):
                raise FairkitError(f"The code behind {each} has changed since. Make the Run again.")
            if each._method:
                each._method.require_unchanged()

    def _columns(self) -> dict[str, Any]:
        """What a table says of it. A later method's parameters hide an earlier one's."""
        methods = [each._method for each in self._lineage() if each._method]
        named = {"model": self._name, "method": " + ".join(each.name for each in methods)}
        parameters = {name: value for each in methods for name, value in each}
        return parameters | named | ({} if methods else {"method": "untuned"})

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
    code = {"code": fingerprint(type(method))} if is_users(type(method)) else {}
    return named | code | {"parameters": parameters_of(method)}


def parameters_of(method: Method) -> dict[str, Any]:
    """As a key or a record holds them. A file is known by its content."""

    def plain(value: Any) -> Any:
        if isinstance(value, Path) and value.is_file():
            return f"file:{digest_files([value], named=False)}"
        if callable(value):
            return f"code:{fingerprint(value)}"
        raise FairkitError(
            f"A parameter of {method.name} is {value!r}. Use numbers, text, lists, dictionaries, "
            "functions, or the Path of a file that exists."
        )

    return dict(json.loads(json.dumps(method.resolved(), default=plain)))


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
