"""One file per debiasing method: model -> model. Each imports torch only when it trains."""

from typing import Any

from pydantic import ValidationError

from fairkit.errors import FairkitError, explain, require_known
from fairkit.methods.knowledge import KnowledgeTuning
from fairkit.methods.method import Method
from fairkit.methods.prompt import PromptTuning

METHODS: dict[str, type[Method]] = {
    "prompt": PromptTuning,
    "knowledge": KnowledgeTuning,
}


def method_named(name: str, parameters: dict[str, Any]) -> Method:
    require_known("method", name, METHODS)
    for parameter in parameters:
        require_known(f"{name} parameter", parameter, METHODS[name].model_fields)
    try:
        return METHODS[name](**parameters)
    except ValidationError as error:
        raise FairkitError(f"Mend the parameters of '{name}': {explain(error)}.") from error
