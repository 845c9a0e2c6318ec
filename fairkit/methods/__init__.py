"""One file per debiasing method: model -> model. Each imports torch only when it trains."""

from typing import Any

from fairkit.methods.knowledge import KnowledgeTuning
from fairkit.methods.method import Method
from fairkit.methods.prompt import PromptTuning
from fairkit.registry import built

METHODS: dict[str, type[Method]] = {
    "prompt": PromptTuning,
    "knowledge": KnowledgeTuning,
}


def method_named(name: str, parameters: dict[str, Any]) -> Method:
    return built("method", name, METHODS, parameters)
