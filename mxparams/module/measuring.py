"""What a module's `train_state` learns from batches, loss heads and metrics."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

from mxparams.io import DataDesc
from mxparams.metric import F1, MCC, PCC, Accuracy, CompositeEvalMetric, EvalMetric, TopKAccuracy
from mxparams.symbol import Symbol
from mxparams.training.team import team_of
from mxparams.training.train_state import LOSS, SumOfMeans, TrainState, first_value

# The outputs of these are losses. Those of SoftmaxOutput and its kind are predictions.
_LOSS_OPERATORS = ("MakeLoss", "make_loss", "softmax_cross_entropy", "CTCLoss")
_RISING_METRICS = (Accuracy, TopKAccuracy, F1, MCC, PCC)


def loss_heads(symbol: Symbol) -> list[int]:
    """Which outputs of a network are losses."""
    nodes = (node for node, _ in symbol.handle)
    return [index for index, node in enumerate(nodes) if node.op and node.op.name in _LOSS_OPERATORS]


def records_in(batch: Any, data_shapes: Sequence[Any]) -> int:
    """How many examples a batch, or a list with one for each device, has apart from padding."""
    if isinstance(batch, list):
        return sum(records_in(part, data_shapes) for part in batch)
    for desc, array in zip(data_shapes, getattr(batch, "data", None) or ()):
        if 0 <= (axis := DataDesc.get_batch_axis(getattr(desc, "layout", None))) < len(array.shape):
            return array.shape[axis] - (getattr(batch, "pad", None) or 0)
    return 0


def attach(state: TrainState, module: Any) -> None:
    """Tell a state about a Module's devices, workers and optimizer."""
    rate = partial(getattr, module._optimizer, "learning_rate")
    state.attach(team_of(module._kvstore), len(module._context), rate)


def note_update(state: TrainState, modules: Sequence[Any]) -> None:
    """Count a step of these Modules, and take the loss from their heads if they have any."""
    heads = [
        [executor.outputs[index] for executor in module._exec_group.execs]
        for module in modules
        for index in module._loss_heads
    ]
    if heads:
        state.set(LOSS, SumOfMeans(heads))
    state.end_step()


def note_metric(state: TrainState, metric: Any) -> None:
    """Let the first training metric stand for the loss."""
    metric = _first(metric)
    if getattr(type(metric), "get", None) is EvalMetric.get and isinstance(metric.sum_metric, float):
        state.set(LOSS, metric.get()[1])
    elif hasattr(metric, "get_name_value"):  # this `get` may be slow or may print: it runs only when asked
        state.set(LOSS, partial(_value_of, metric))


def warn_if_loss_rises(modules: Sequence[Any], metric: Any) -> None:
    """Warn if the metric that stands for the loss is one that training raises."""
    metric = _first(metric)
    if isinstance(metric, _RISING_METRICS) and not any(module._loss_heads for module in modules):
        warnings.warn(
            f"Trigger.minLoss reads the metric {metric.name!r}, since the network's outputs are predictions. "
            "Put one that falls, such as 'ce', first in eval_metric",
            stacklevel=5,
        )


def _first(metric: Any) -> Any:
    while isinstance(metric, CompositeEvalMetric) and metric.metrics:
        metric = metric.metrics[0]
    return metric


def _value_of(metric: Any) -> float:
    return first_value(metric.get_name_value())
