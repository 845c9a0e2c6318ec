"""One file for each benchmark: a model and items go in, and rows of numbers come out."""

import copy

from fairkit.errors import FairkitError, require_known
from fairkit.metrics.metric import Metric
from fairkit.registry import METRICS

MetricLike = str | Metric | type[Metric]


def metric_from(metric: MetricLike, rule: str | None = None) -> Metric:
    """From its name, its class or an instance, under this rule."""
    if isinstance(metric, str):
        require_known("metric", metric, METRICS)
        metric = METRICS[metric]
    if not (
        isinstance(metric, Metric) or (isinstance(metric, type) and issubclass(metric, Metric))
    ):
        raise FairkitError("A metric is a name, such as 'crows', or a subclass of fairkit.Metric.")
    made = metric() if isinstance(metric, type) else copy.deepcopy(metric)
    made.rule = made.rule if rule is None else rule
    require_known(f"{made.name} rule", made.rule, made.rules)
    return made
