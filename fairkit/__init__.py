"""Measure and reduce bias in language models.

The names in `__all__` are the public API. Each loads on first use, so importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fairkit.api import audit, compare, evaluate, fill, load, score, train
    from fairkit.data.spec import load_spec
    from fairkit.errors import FairkitError
    from fairkit.experiments.measurement import Measurement
    from fairkit.experiments.plan import Plan
    from fairkit.experiments.probe import Probe
    from fairkit.experiments.run import Run
    from fairkit.methods.method import Method
    from fairkit.methods.prompt import PromptTuning
    from fairkit.metrics.comparison import Comparison
    from fairkit.metrics.metric import Metric
    from fairkit.metrics.result import Result
    from fairkit.models.model import LanguageModel

__all__ = [
    "Comparison",
    "FairkitError",
    "LanguageModel",
    "Measurement",
    "Method",
    "Metric",
    "Plan",
    "Probe",
    "PromptTuning",
    "Result",
    "Run",
    "audit",
    "compare",
    "evaluate",
    "fill",
    "load",
    "load_spec",
    "score",
    "train",
]
_MODULES = {
    "Comparison": "metrics.comparison",
    "FairkitError": "errors",
    "LanguageModel": "models.model",
    "Method": "methods.method",
    "Metric": "metrics.metric",
    "Probe": "experiments.probe",
    "PromptTuning": "methods.prompt",
    "load_spec": "data.spec",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'fairkit' has no attribute '{name}'")
    return getattr(import_module(f"fairkit.{_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
