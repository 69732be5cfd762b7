"""Making metrics out of names, functions and other metrics."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from mxparams import registry
from mxparams.metric.base import EvalMetric, Names, alias, listed, name_value_pairs, on_host, register
from mxparams.ops.errors import OutOfRange, Unsupported

_create_registered = registry.get_create_func(EvalMetric, "metric")


def create(metric: Any, *args: Any, **kwargs: Any) -> EvalMetric:
    """A metric from a name, a configuration, a function of (label, pred), a metric, or a list of those."""
    if isinstance(metric, list | tuple):
        return CompositeEvalMetric([create(part, *args, **kwargs) for part in metric])
    if callable(metric) and not isinstance(metric, EvalMetric):
        return CustomMetric(metric, *args, **kwargs)
    return _create_registered(metric, *args, **kwargs)


def np(numpy_feval: Callable, name: str | None = None, allow_extra_outputs: bool = False) -> "CustomMetric":
    """A metric from a function of two NumPy arrays, the label and the prediction."""
    return CustomMetric(numpy_feval, name, allow_extra_outputs)


@register
class CustomMetric(EvalMetric):
    """The mean of `feval(label, pred)`, which gets NumPy arrays and returns a value or (sum, count)."""

    _has_global_stats = True

    def __init__(
        self,
        feval: Callable,
        name: str | None = None,
        allow_extra_outputs: bool = False,
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        if name is None:
            own_name = getattr(feval, "__name__", type(feval).__name__)
            name = f"custom({own_name})" if "<" in own_name else own_name
        super().__init__(name, output_names, label_names)
        self._feval, self._allow_extra_outputs = feval, allow_extra_outputs

    def update(self, labels: Any, preds: Any) -> None:
        pair_up = zip if self._allow_extra_outputs else self._pairs_of
        for label, pred in pair_up(listed(labels), listed(preds)):
            result = self._feval(on_host(label), on_host(pred))
            self._add_to_sums(*(result if isinstance(result, tuple) else (result, 1)))

    def get_config(self) -> dict[str, Any]:
        raise Unsupported(f"metric {self.name!r} is a Python function, which no configuration can hold")


def _only(arrays: Mapping[str, Any], names: Names) -> Mapping[str, Any]:
    return arrays if names is None else {name: array for name, array in arrays.items() if name in names}


def _side_by_side(results: Iterable[tuple[Any, Any]]) -> tuple[list[str], list[Any]]:
    pairs = []
    for result in results:
        names, values = (list(part) if isinstance(part, tuple) else part for part in result)
        pairs += name_value_pairs(names, values)
    return [name for name, _ in pairs], [value for _, value in pairs]


@register
@alias("composite")
class CompositeEvalMetric(EvalMetric):
    """Several metrics, updated together. `get` gives a list of names and a list of values."""

    _has_global_stats = True

    def __init__(
        self,
        metrics: Iterable[Any] | None = None,
        name: str = "composite",
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        self.metrics: list[EvalMetric] = []  # the reset at construction must spare the given metrics
        super().__init__(name, output_names, label_names)
        self.metrics = [create(metric) for metric in metrics or ()]

    def add(self, metric: Any) -> None:
        """Append anything that `create` takes."""
        self.metrics.append(create(metric))

    def get_metric(self, index: int) -> EvalMetric:
        """The metric at that position."""
        if not -len(self.metrics) <= index < len(self.metrics):
            raise OutOfRange(f"get_metric: index {index} is out of range for {len(self.metrics)} metrics")
        return self.metrics[index]

    def update(self, labels: Any, preds: Any) -> None:
        for part in self.metrics:
            part.update(labels, preds)

    def update_dict(self, labels: Mapping[str, Any], preds: Mapping[str, Any]) -> None:
        for part in self.metrics:
            part.update_dict(_only(labels, self.label_names), _only(preds, self.output_names))

    def reset(self) -> None:
        for part in self.metrics:
            part.reset()

    def reset_local(self) -> None:
        for part in self.metrics:
            part.reset_local()

    def get(self) -> tuple[Any, Any]:
        return _side_by_side(part.get() for part in self.metrics)

    def get_global(self) -> tuple[Any, Any]:
        return _side_by_side(part.get_global() for part in self.metrics)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"metrics": [part.get_config() for part in self.metrics]}
