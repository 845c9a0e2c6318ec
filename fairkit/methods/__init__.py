"""One file for each debiasing method: a model goes in, and a tuned model comes out."""

from typing import Any

from fairkit.errors import FairkitError, require_known
from fairkit.methods.method import Method
from fairkit.registry import METHODS, built

MethodLike = str | Method | type[Method]


def method_from(method: MethodLike, parameters: dict[str, Any]) -> Method:
    """From its name, its class or an instance, with these parameters."""
    if isinstance(method, Method):
        given = {name: getattr(method, name) for name in method.model_fields_set}
        return built(method.name, type(method), given | parameters)
    if isinstance(method, type) and issubclass(method, Method):
        return built(method.name, method, parameters)
    if not isinstance(method, str):
        raise FairkitError("A method is a name, such as 'prompt', or a subclass of fairkit.Method.")
    require_known("method", method, METHODS)
    return built(method, METHODS[method], parameters)
