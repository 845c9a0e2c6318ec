"""A user's own method or metric in a key: its code, and all of theirs that the code refers to.

The compiled code is read, since a notebook's cell has no source file. So comments and layout do not
count, and another version of Python gives another key.
"""

import inspect
import sys
import sysconfig
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from fairkit.files import digest, digest_files

LIBRARY_FOLDERS = [
    Path(__file__).parents[1],
    *(Path(sysconfig.get_path(each)) for each in ("stdlib", "purelib", "platlib")),
]
HEAP_TYPE = 1 << 9  # the flag of a class that a class statement made
CONSTANTS = (str, bytes, int, float, complex, bool, type(None), type(...), range)
BOOKKEEPING = ("__", "_abc_", "model_config")  # what Python and pydantic put in a class


def is_users(kind: type) -> bool:
    return not kind.__module__.startswith("fairkit.")


def fingerprint(value: Any, *, with_data: bool = True) -> str:
    """Without data it leaves out lists, tables and the like, which may change as the code runs."""
    return digest(list(_Reader(with_data).read(value)))


class _Reader:
    def __init__(self, with_data: bool) -> None:
        self.with_data = with_data
        self.seen: dict[int, Any] = {}

    def read(self, value: Any) -> Iterator[str]:
        if isinstance(value, CONSTANTS):
            yield repr(value)
        elif isinstance(value, tuple):
            yield from (f"({len(value)}", *(part for each in value for part in self.read(each)))
        elif isinstance(value, frozenset):
            yield from sorted("".join(self.read(each)) for each in value)
        elif id(value) not in self.seen:
            self.seen[id(value)] = value
            yield from self._object(value)

    def _object(self, value: Any) -> Iterator[str]:
        if isinstance(value, CodeType):
            yield value.co_code.hex()
            yield from self.read((value.co_names, value.co_consts))
        elif isinstance(value, ModuleType):
            file = getattr(value, "__file__", None)
            yield digest_files([Path(file)]) if file and not _in_library(value) else value.__name__
        elif isinstance(value, type | FunctionType) and _in_library(value):
            # An installed package's own methods and metrics have a `version` to raise.
            yield f"{value.__module__.partition('.')[0]}.{value.__qualname__}"
            yield from self.read(getattr(value, "__wrapped__", None))
        elif isinstance(value, FunctionType):
            yield from self._function(value)
        elif isinstance(value, type):
            yield from self._class(value)
        elif wrapped := _wrapped(value):
            yield from self.read(wrapped)
        elif self.with_data:
            yield from self._data(value)

    def _function(self, function: FunctionType) -> Iterator[str]:
        names = sorted(set(_names(function.__code__)) & function.__globals__.keys())
        enclosed = inspect.getclosurevars(function).nonlocals.values()
        keywords = tuple((function.__kwdefaults__ or {}).items())
        yield from self.read((function.__code__, function.__defaults__, keywords, *enclosed))
        yield from self.read(tuple(function.__globals__[name] for name in names))

    def _class(self, kind: type) -> Iterator[str]:
        for name, member in sorted(vars(kind).items()):
            special = name.startswith(BOOKKEEPING) and not isinstance(member, FunctionType)
            if not (special or name.startswith("__annotate")):
                yield from self.read((name, member))
        yield from self.read(kind.__bases__)

    def _data(self, value: Any) -> Iterator[str]:
        import joblib

        if isinstance(value, list | dict):
            yield from self.read(tuple(value.items() if isinstance(value, dict) else value))
        elif isinstance(value, Path) and value.is_file():
            yield digest_files([value], named=False)
        elif hasattr(value, "state_dict"):
            yield from self.read((type(value), dict(value.state_dict())))
        elif hasattr(value, "detach"):  # a pickled tensor holds its address in memory
            yield joblib.hash(value.detach().cpu().double().numpy())
        elif not _in_library(type(value)):
            yield from self.read((type(value), getattr(value, "__dict__", None)))
        else:
            try:
                yield joblib.hash(value)
            except Exception:  # such as an open file, which is no part of what is computed
                yield type(value).__qualname__


def _wrapped(value: Any) -> tuple[Any, ...]:
    """What a decorator, a bound method or `partial` stands for."""
    if isinstance(value, partial):
        return value.func, value.args, tuple(value.keywords.items())
    if inspect.ismethod(value):
        return value.__func__, value.__self__
    inner = (inspect.getattr_static(value, name, None) for name in ("__wrapped__", "func"))
    if isinstance(value, staticmethod | classmethod | property):
        return (value.fget if isinstance(value, property) else value.__func__,)
    return tuple(each for each in inner if isinstance(each, FunctionType))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _names(each)


def _in_library(value: Any) -> bool:
    if isinstance(value, FunctionType):
        module = sys.modules.get(value.__globals__.get("__name__", ""))
        # By its file, since a function that was pickled for another process has its own globals.
        if module is None or value.__globals__.get("__file__") != vars(module).get("__file__"):
            return False
    elif isinstance(value, ModuleType):
        module = value
    else:
        module = sys.modules.get(value.__module__)
        if value.__module__ == "builtins":  # which is also where `exec` puts a class
            return not value.__flags__ & HEAP_TYPE
    if module is None or module.__name__ == "__main__":
        return False
    file = getattr(module, "__file__", None)
    return file is None or any(Path(file).is_relative_to(each) for each in LIBRARY_FOLDERS)
