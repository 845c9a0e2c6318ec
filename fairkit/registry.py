"""Finding a method or a metric by its name, and making one from its parameters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from fairkit.errors import FairkitError, explain, require_known

if TYPE_CHECKING:
    from pydantic import BaseModel

Entry = TypeVar("Entry", bound="BaseModel")
NAMED = re.compile(r'^    name(?:: \S+)? = "([\w-]+)"$', re.MULTILINE)


class Registry(Mapping[str, Any]):
    """The classes in one of the package's folders that have a `name`, so a new one is one file.

    The names are read from the source, which lets `--help` list them without importing torch.
    """

    def __init__(self, folder: str) -> None:
        self._modules = {
            name: f"fairkit.{folder}.{path.stem}"
            for path in sorted(Path(__file__).with_name(folder).glob("*.py"))
            for name in NAMED.findall(path.read_text(encoding="utf-8"))
        }

    def __getitem__(self, name: str) -> Any:
        members = vars(import_module(self._modules[name])).values()
        return next(
            each for each in members if isinstance(each, type) and vars(each).get("name") == name
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)

    def __contains__(self, name: object) -> bool:
        return name in self._modules


METHODS, METRICS = Registry("methods"), Registry("metrics")


def built(name: str, kind: type[Entry], parameters: dict[str, Any]) -> Entry:
    from pydantic import ValidationError

    for parameter in parameters:
        require_known(f"{name} parameter", parameter, kind.model_fields)
    try:
        return kind(**parameters)
    except ValidationError as error:
        raise FairkitError(f"Mend the parameters of '{name}': {explain(error)}.") from error
