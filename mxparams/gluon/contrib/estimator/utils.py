"""The metrics of an estimator and its handlers."""

import math
import warnings
from typing import Any

from mxparams.metric import CompositeEvalMetric, EvalMetric
from mxparams.ops.errors import require


def _check_metrics(metrics: Any) -> list[EvalMetric]:
    """None, one metric, a composite or a list, as a list."""
    if isinstance(metrics, CompositeEvalMetric):
        return [leaf for part in metrics.metrics for leaf in _check_metrics(part)]
    listed = list(metrics) if isinstance(metrics, list | tuple) else [metrics] if metrics else []
    for metric in listed:
        require(isinstance(metric, EvalMetric), f"a metric must be an EvalMetric, not {metric!r}")
    return listed


class Monitoring:
    """For a handler that watches one metric for improvements."""

    monitor: Any
    best: float

    def _watch(self, mode: str) -> None:
        """With the mode "auto", more is better for accuracy and F1, and less for anything else."""
        is_single = isinstance(self.monitor, EvalMetric) and not isinstance(self.monitor, CompositeEvalMetric)
        require(
            is_single, f"monitor must be one of the estimator's train_metrics or val_metrics: {self.monitor}"
        )
        if mode not in ("min", "max"):
            name = self.monitor.name
            chosen = "max" if any(word in name.lower() for word in ("acc", "f1")) else "min"
            warnings.warn(
                f"mode is {mode!r}, so {chosen!r} is assumed for {name}", RuntimeWarning, stacklevel=3
            )
            mode = chosen
        self._sign = 1 if mode == "max" else -1
        self._forget_best()

    def _forget_best(self) -> None:
        self.best = -self._sign * math.inf

    def _improves(self, margin: float = 0) -> bool | None:
        """Whether the metric beats `best`, which it then becomes. None if it has no value."""
        name, value = self.monitor.get()
        if math.isnan(value):
            warnings.warn(f"{name} is NaN; does the estimator update it?", RuntimeWarning, stacklevel=3)
            return None
        if self._sign * (value - self.best) <= margin:
            return False
        self.best = value
        return True
