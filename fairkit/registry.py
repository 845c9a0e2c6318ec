"""Making a method or a probe from its name and parameters, with clear errors."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from fairkit.errors import FairkitError, explain, require_known

Entry = TypeVar("Entry", bound=BaseModel)


def built(
    what: str, name: str, registry: Mapping[str, type[Entry]], parameters: dict[str, Any]
) -> Entry:
    require_known(what, name, registry)
    for parameter in parameters:
        require_known(f"{name} parameter", parameter, registry[name].model_fields)
    try:
        return registry[name](**parameters)
    except ValidationError as error:
        raise FairkitError(f"Mend the parameters of '{name}': {explain(error)}.") from error
