"""YAML in which every value stays text until a schema says otherwise."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import yaml


def parse_yaml(text: str) -> Any:
    return yaml.load(text, _TextLoader)


def require_distinct(place: str, values: Iterable[str]) -> None:
    if repeated := [value for value, count in Counter(values).items() if count > 1]:
        raise ValueError(f"{place}: {repeated[0]!r} is there twice")


class _TextLoader(yaml.BaseLoader):
    """Reads `no` and `null` as words, and refuses a repeated key, whose first value YAML drops."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        require_distinct(
            f"the mapping at line {node.start_mark.line + 1}",
            (str(key.value) for key, _ in node.value),
        )
        return super().construct_mapping(node, deep)
