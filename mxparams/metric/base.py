"""What all metrics share: running sums, the choice of outputs and labels, and the registry."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mxparams import registry
from mxparams._frontend.wrapper import Unwrapping
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidValue

Names = Sequence[str] | None


def listed(arrays: Any) -> Any:
    """A lone array as a list of one."""
    return [arrays] if isinstance(arrays, NDArray | np.ndarray) else arrays


def on_host(array: Any) -> np.ndarray:
    """The values of an NDArray or a NumPy array."""
    return array if isinstance(array, np.ndarray) else array.asnumpy()


def check_label_shapes(labels: Any, preds: Any, wrap: bool = False, shape: bool = False) -> tuple[Any, Any]:
    """Return both if their lengths (their shapes, with `shape`) agree. `wrap` puts lone arrays in lists."""
    ours, theirs = (labels.shape, preds.shape) if shape else (len(labels), len(preds))
    if ours != theirs:
        what = "shape" if shape else "number"
        raise InvalidValue(f"the {what} of labels, {ours}, does not match that of predictions, {theirs}")
    return (listed(labels), listed(preds)) if wrap else (labels, preds)


def _plain(value: Any) -> Any:
    # A NumPy 2 scalar would keep a running sum in float32, and print with its type's name.
    return value.item() if isinstance(value, np.generic) else value


def name_value_pairs(names: Any, values: Any) -> list[tuple[str, Any]]:
    """What `get` returns, which is one name and value or a list of each, as a list of pairs."""
    names, values = (part if isinstance(part, list) else [part] for part in (names, values))
    return list(zip(names, map(_plain, values)))


class EvalMetric(Unwrapping, methods="update update_dict"):
    """A running figure of merit. A subclass's `update` adds to `sum_metric` and `num_inst`.

    Those local sums cover the batches since `reset_local`. With `has_global_stats=True` the subclass
    also adds to `global_sum_metric` and `global_num_inst`, which only `reset` clears.
    `output_names` and `label_names` choose the arrays that the metric sees in a Module.
    """

    # Defaults for subclasses whose own `__init__` or `reset` does not call ours.
    output_names: Names = None
    label_names: Names = None
    sum_metric: Any = 0.0
    num_inst: Any = 0
    global_sum_metric: Any = 0.0
    global_num_inst: Any = 0
    _has_global_stats = False

    def __init__(
        self, name: Any, output_names: Names = None, label_names: Names = None, **kwargs: Any
    ) -> None:
        self.name: Any = str(name)
        self.output_names, self.label_names = output_names, label_names
        self._has_global_stats = kwargs.pop("has_global_stats", self._has_global_stats)
        self._kwargs = kwargs
        self.reset()

    def __str__(self) -> str:
        return f"EvalMetric: {dict(self.get_name_value())}"

    def get_config(self) -> dict[str, Any]:
        """The keywords from which `create` makes this metric again."""
        names = {key: getattr(self, key) for key in ("name", "output_names", "label_names")}
        return {**self._kwargs, "metric": type(self).__name__, **names}

    def update(self, labels: Any, preds: Any) -> None:
        """Take in one batch: a list of labels and a list of outputs."""
        raise NotImplementedError(f"{type(self).__name__} must define update(labels, preds)")

    def update_dict(self, label: Mapping[str, Any], pred: Mapping[str, Any]) -> None:
        """Take in one batch of named labels and outputs."""
        self.update(self._chosen(label, "label_names"), self._chosen(pred, "output_names"))

    def reset(self) -> None:
        """Forget every batch."""
        self.sum_metric, self.global_sum_metric = 0.0, 0.0
        self.num_inst, self.global_num_inst = 0, 0

    def reset_local(self) -> None:
        """Clear the local sums and keep the global ones."""
        self.sum_metric, self.num_inst = 0.0, 0

    def get(self) -> tuple[Any, Any]:
        """The name, and the value since the last reset of either kind: NaN before any batch."""
        return self.name, self._value_of(self.sum_metric, self.num_inst)

    def get_global(self) -> tuple[Any, Any]:
        """The name, and the value since `reset`. Without global sums it is the local value."""
        if not self._has_global_stats or self.global_num_inst == 0:
            return self.get()
        return self.name, self._value_of(self.global_sum_metric, self.global_num_inst)

    def get_name_value(self) -> list[tuple[str, Any]]:
        """`get` as a list of (name, value)."""
        return name_value_pairs(*self.get())

    def get_global_name_value(self) -> list[tuple[str, Any]]:
        """`get_global` as a list of (name, value)."""
        return name_value_pairs(*self.get_global()) if self._has_global_stats else self.get_name_value()

    def _value_of(self, total: Any, count: Any) -> Any:
        return math.nan if count == 0 else _plain(total / count)

    def _add_to_sums(self, total: Any, count: Any) -> None:
        total, count = _plain(total), _plain(count)
        self.sum_metric += total
        self.num_inst += count
        self.global_sum_metric += total
        self.global_num_inst += count

    def _pairs_of(self, labels: Any, preds: Any) -> Iterator[tuple[Any, Any]]:
        labels, preds = listed(labels), listed(preds)
        if len(labels) != len(preds):
            raise InvalidValue(
                f"metric {self.name!r} needs one label for each output, but got {len(labels)} labels and "
                f"{len(preds)} outputs; choose among them with label_names and output_names"
            )
        return zip(labels, preds)

    def _shape_mismatch(self, label: Any, pred: Any) -> InvalidValue:
        return InvalidValue(
            f"metric {self.name!r}: labels of shape {label.shape} do not fit outputs of shape {pred.shape}"
        )

    def _chosen(self, arrays: Mapping[str, Any], option: str) -> list[Any]:
        names = getattr(self, option)
        if names is None:
            return list(arrays.values())
        if not isinstance(names, list | tuple | set) or not set(names) <= set(arrays):
            raise InvalidValue(f"metric {self.name!r}: {option}={names!r} must list some of {list(arrays)}")
        return [arrays[name] for name in names]


register = registry.get_register_func(EvalMetric, "metric")
alias = registry.get_alias_func(EvalMetric, "metric")
