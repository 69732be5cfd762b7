"""What a module's `train_state` learns from batches, loss heads and metrics."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from mxparams import metric as metrics
from mxparams._frontend.wrapper import unwrap
from mxparams.io import DataDesc
from mxparams.metric import CompositeEvalMetric, EvalMetric
from mxparams.ops.errors import require
from mxparams.symbol import Symbol
from mxparams.training.team import team_of
from mxparams.training.train_state import LOSS, OutputLoss, SumOfMeans, TrainState, first_value

# The outputs of these are losses.
_LOSS_OPERATORS = ("MakeLoss", "make_loss", "softmax_cross_entropy", "CTCLoss")
_TINY = 1e-12
# The outputs `p` of these are predictions of the labels `y`. Each formula is its layer's loss.
_OUTPUT_LOSSES = {
    "SoftmaxOutput": lambda p, y: -y * np.log(p + _TINY),
    "LinearRegressionOutput": lambda p, y: (p - y) ** 2 / 2,
    "MAERegressionOutput": lambda p, y: abs(p - y),
    "LogisticRegressionOutput": lambda p, y: -y * np.log(p + _TINY) - (1 - y) * np.log(1 - p + _TINY),
}

_SCORES = (
    metrics.Accuracy,
    metrics.TopKAccuracy,
    metrics.F1,
    metrics.MCC,
    metrics.PCC,
    metrics.PearsonCorrelation,
)
_LOSSES = (metrics.CrossEntropy, metrics.Perplexity, metrics.MAE, metrics.MSE, metrics.RMSE, metrics.Loss)
# Of a script's own metric, only the name tells.
_LOSS_NAME = r"loss|err|entropy|perplex|(?<![a-z])(r?mse|mae|nll|ce)(?![a-z])"
_SCORE_NAME = r"acc|precision|recall|(?<![a-z])(f1|auc|m?ap|m?iou|bleu|psnr|r2)(?![a-z])"


class OutputLayer(NamedTuple):
    """An output that predicts a label."""

    position: int
    operator: str
    label: str
    classes_first: bool  # whether the classes lie along axis 1, and not last
    ignored: float | None


def output_layers(symbol: Symbol) -> list[OutputLayer]:
    """The outputs of a network whose loss follows from their values and a label variable."""
    layers = []
    for position, (node, _) in enumerate(symbol.handle):
        if node.op and node.op.name in _OUTPUT_LOSSES and (label := node.inputs[1][0]).op is None:
            ignored = (
                getattr(node.op, "ignore_label", None) if getattr(node.op, "use_ignore", False) else None
            )
            classes_first = getattr(node.op, "multi_output", False)
            layers.append(OutputLayer(position, node.op.name, label.name, classes_first, ignored))
    return layers


def loss_heads(symbol: Symbol) -> list[int]:
    """Which outputs of a network are losses."""
    nodes = (node for node, _ in symbol.handle)
    return [index for index, node in enumerate(nodes) if node.op and node.op.name in _LOSS_OPERATORS]


def records_in(batch: Any, data_shapes: Sequence[Any]) -> int:
    """How many examples a batch, or a list with one for each device, has apart from padding."""
    if isinstance(batch, list):
        return sum(records_in(part, data_shapes) for part in batch)
    for desc, array in zip(data_shapes, getattr(batch, "data", None) or ()):
        array = unwrap(array)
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


def note_metric(state: TrainState, metric: Any, modules: Sequence[Any] = ()) -> None:
    """Take the loss from a training metric that is one, or else from the output layers of these Modules."""
    metric = loss_metric(metric, modules)
    if metric is None:
        state.set(LOSS, OutputLoss(_output_loss, modules))
    elif getattr(type(metric), "get", None) is EvalMetric.get and isinstance(metric.sum_metric, float):
        state.set(LOSS, metric.get()[1])
    elif hasattr(metric, "get_name_value"):  # this `get` may be slow or may print: it runs only when asked
        state.set(LOSS, partial(_value_of, metric))


def loss_metric(metric: Any, modules: Sequence[Any]) -> Any:
    """The part of a metric that stands for the loss, if any does."""
    unknown = None
    for part in leaves(metric):
        kind = _kind(part)
        if kind == "loss":
            return part
        if kind is None and unknown is None:
            unknown = part
    return None if unknown is None or any(module._output_layers for module in modules) else unknown


def require_loss(modules: Sequence[Any], metric: Any) -> None:
    """Refuse a run in which `minLoss` would have no loss to read."""
    has_layer = any(module._loss_heads or module._output_layers for module in modules)
    require(
        has_layer or loss_metric(metric, modules) is not None,
        "fit: Trigger.minLoss has no loss to read: the network's outputs give none, and eval_metric is a "
        "score. Add a metric that falls, such as 'ce' or 'mse'",
    )


def require_score(metric: Any) -> None:
    """Refuse a run in which `maxScore` would read a loss."""
    first = next(leaves(metrics.create(metric)), None)
    require(
        _kind(first) != "loss",
        f"fit: Trigger.maxScore would read {getattr(first, 'name', '')!r}, which falls as the network "
        "learns. Put a metric that rises, such as 'acc', first in validation_metric",
    )


def leaves(metric: Any) -> Iterator[Any]:
    """The single metrics in one that may be composite."""
    if isinstance(metric, CompositeEvalMetric):
        for part in metric.metrics:
            yield from leaves(part)
    else:
        yield metric


def _kind(metric: Any) -> str | None:
    if isinstance(metric, _SCORES):
        return "score"
    if isinstance(metric, _LOSSES):
        return "loss"
    name = getattr(metric, "name", "")
    return _kind_by_name(str(name[0] if isinstance(name, list | tuple) and name else name).lower())


@lru_cache(64)
def _kind_by_name(name: str) -> str | None:
    return "loss" if re.search(_LOSS_NAME, name) else "score" if re.search(_SCORE_NAME, name) else None


def _output_loss(modules: Sequence[Any]) -> float:
    """The sum of the output layers' mean losses on the last batch; NaN if there is no such layer."""
    means = []
    for module in modules:
        for layer in module._output_layers:
            losses = np.concatenate([_losses(layer, executor) for executor in module._exec_group.execs])
            means.append(float(losses.mean()) if losses.size else 0.0)
    return sum(means) if means else math.nan


def _losses(layer: OutputLayer, executor: Any) -> np.ndarray:
    p, y = executor.outputs[layer.position].asnumpy(), executor.arg_dict[layer.label].asnumpy()
    formula = _OUTPUT_LOSSES[layer.operator]
    if layer.operator != "SoftmaxOutput":
        return formula(p.astype(np.float64).ravel(), y.ravel())
    if p.shape == y.shape:  # the labels are probabilities
        return formula(p.astype(np.float64), y).sum(axis=1 if layer.classes_first else -1).ravel()
    rows, y = (np.moveaxis(p, 1, -1) if layer.classes_first else p).reshape(y.size, -1), y.ravel()
    kept = np.flatnonzero((y != layer.ignored) & (y >= 0) & (y < rows.shape[1]))
    return formula(rows[kept, y[kept].astype(np.int64)].astype(np.float64), 1)


def _value_of(metric: Any) -> float:
    return first_value(metric.get_name_value())
