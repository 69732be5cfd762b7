"""`Estimator`: the loop over epochs and batches."""

import copy
import logging
import string
import sys
import warnings
from typing import Any

from mxparams import metric
from mxparams.context import Context, cpu, gpu, num_gpus
from mxparams.gluon.contrib.estimator import event_handler as events
from mxparams.gluon.contrib.estimator.batch_processor import BatchProcessor
from mxparams.gluon.contrib.estimator.utils import _check_metrics
from mxparams.gluon.data import DataLoader
from mxparams.gluon.errors import expect
from mxparams.gluon.loss import Loss, SoftmaxCrossEntropyLoss
from mxparams.gluon.trainer import Trainer
from mxparams.ops.errors import kind_of, require

__all__ = ["Estimator"]

_EVENTS = {
    "train_begin": events.TrainBegin,
    "epoch_begin": events.EpochBegin,
    "batch_begin": events.BatchBegin,
    "batch_end": events.BatchEnd,
    "epoch_end": events.EpochEnd,
    "train_end": events.TrainEnd,
}


class Estimator:
    """Trains and evaluates a network. All but the passes over a batch is the work of event handlers.

    The metrics default to the loss and, for a softmax loss, the accuracy. Their names gain "training" or
    "validation". `logger` writes to standard output.
    """

    def __init__(
        self,
        net: Any,
        loss: Loss,
        train_metrics: Any = None,
        val_metrics: Any = None,
        initializer: Any = None,
        trainer: Trainer | None = None,
        context: Any = None,
        val_net: Any = None,
        val_loss: Loss | None = None,
        batch_processor: Any = None,
    ) -> None:
        self.net, self.val_net = net, net if val_net is None else val_net
        self.loss, self.val_loss = loss, loss if val_loss is None else val_loss
        for given in self.loss, self.val_loss:
            require(isinstance(given, Loss), f"a loss must be a gluon.loss.Loss, not {kind_of(given)}")
        require(
            isinstance(trainer, Trainer | None), f"trainer must be a gluon.Trainer, not {kind_of(trainer)}"
        )
        self.batch_processor = BatchProcessor() if batch_processor is None else batch_processor
        for method in "fit_batch", "evaluate_batch":
            require(callable(getattr(self.batch_processor, method, None)), f"batch_processor lacks {method}")
        self.context = _contexts(context)

        self._train_metrics = _check_metrics(train_metrics) or _default_metrics(loss)
        watched = _check_metrics(val_metrics) or self._train_metrics
        self._val_metrics = [copy.deepcopy(each) if each in self._train_metrics else each for each in watched]
        for stage, metrics in ("training", self._train_metrics), ("validation", self._val_metrics):
            for each in metrics:
                each.name = f"{stage} {each.name.removeprefix('training ').removeprefix('validation ')}"

        self.logger = logging.Logger("Estimator", logging.INFO)
        self.logger.addHandler(logging.StreamHandler(sys.stdout))

        params = net.collect_params()
        if not all(param._data or param._deferred_init for param in params.values()):
            net.initialize(ctx=self.context, **({"init": initializer} if initializer else {}))
        elif initializer:
            warnings.warn("Network already fully initialized, so the initializer is not used", stacklevel=2)
        if trainer is None:
            warnings.warn("No trainer specified, so SGD is used, with a learning rate of 0.001", stacklevel=2)
        self.trainer = trainer or Trainer(params, "sgd", {"learning_rate": 0.001})

    @property
    def train_metrics(self) -> list[metric.EvalMetric]:
        """Those that `fit` updates."""
        return self._train_metrics

    @property
    def val_metrics(self) -> list[metric.EvalMetric]:
        """Those that `evaluate` updates."""
        return self._val_metrics

    def fit(
        self,
        train_data: DataLoader,
        val_data: DataLoader | None = None,
        epochs: int | None = None,
        event_handlers: Any = None,
        batches: int | None = None,
        batch_axis: int = 0,
    ) -> None:
        """Train for a number of `epochs`, or else of `batches`, and validate after each epoch."""
        _check_loader("train_data", train_data)
        require(bool(epochs) != bool(batches), "fit takes either epochs or batches, and not both")
        self.max_epoch, self.max_batch, self.batch_axis = epochs, batches, batch_axis
        handlers = self._prepare_default_handlers(val_data, event_handlers)
        self._notify(handlers, "train_begin")
        while True:
            count = self._run_epoch(handlers, train_data, self.batch_processor.fit_batch, batch_axis)
            if self._notify(handlers, "epoch_end"):
                break
            require(count or epochs, "train_data gives no batches")
        self._notify(handlers, "train_end")

    def evaluate(self, val_data: DataLoader, batch_axis: int = 0, event_handlers: Any = None) -> None:
        """Compute `val_metrics` over the data."""
        _check_loader("val_data", val_data)
        defaults = [events.MetricHandler(self.val_metrics), events.LoggingHandler(metrics=self.val_metrics)]
        handlers = _in_order(_with_defaults(event_handlers, defaults), self.val_metrics)
        for each in self.val_metrics:
            each.reset()
        self._run_epoch(handlers, val_data, self.batch_processor.evaluate_batch, batch_axis, may_stop=False)
        self._notify(handlers, "epoch_end")

    def _run_epoch(
        self, handlers: list[Any], data: Any, process: Any, axis: int, may_stop: bool = True
    ) -> int:
        """Returns the number of batches."""
        self._notify(handlers, "epoch_begin")
        count = 0
        for batch in data:
            count += 1
            self._notify(handlers, "batch_begin", batch=batch)
            results = dict(zip(("label", "pred", "loss"), process(self, batch, axis)[1:], strict=True))
            if self._notify(handlers, "batch_end", batch=batch, **results) and may_stop:
                break
        return count

    def _notify(self, handlers: list[Any], event: str, **details: Any) -> bool:
        """Call every handler of an event. Returns whether any of them wants to stop."""
        answers = [
            getattr(each, event)(self, **details) for each in handlers if isinstance(each, _EVENTS[event])
        ]
        return any(answers)

    # Subclasses that have a loop of their own call these two.

    def _prepare_default_handlers(self, val_data: Any, event_handlers: Any) -> list[Any]:
        defaults = [
            events.GradientUpdateHandler(),
            events.MetricHandler(self.train_metrics),
            *([events.ValidationHandler(val_data, self.evaluate)] if val_data else []),
            events.LoggingHandler(metrics=self.train_metrics),
        ]
        stopping = events.StoppingHandler(self.max_epoch, self.max_batch)
        handlers = [*_with_defaults(event_handlers, defaults), stopping]
        return _in_order(handlers, self.train_metrics + self.val_metrics)

    def _categorize_handlers(self, event_handlers: list[Any]) -> tuple[list[Any], ...]:
        return tuple([each for each in event_handlers if isinstance(each, kind)] for kind in _EVENTS.values())


def _contexts(context: Any) -> list[Context]:
    if not context:
        return [gpu() if num_gpus() else cpu()]
    listed = context if isinstance(context, list) else [context]
    for each in listed:
        require(isinstance(each, Context), f"context must be a Context or a list of them, not {context!r}")
        is_there = each.device_type != "gpu" or each.device_id < max(num_gpus(), 1)
        expect(is_there, f"there is no {each}; this machine has {num_gpus()} GPUs")
    return listed


def _default_metrics(loss: Loss) -> list[metric.EvalMetric]:
    mean_loss = metric.Loss(loss.name.rstrip(string.digits))
    return [metric.Accuracy(), mean_loss] if isinstance(loss, SoftmaxCrossEntropyLoss) else [mean_loss]


def _check_loader(name: str, data: Any) -> None:
    require(isinstance(data, DataLoader), f"{name} must be a gluon.data.DataLoader, not {kind_of(data)}")


def _with_defaults(given: Any, defaults: list[Any]) -> list[Any]:
    """The given handlers, and each default of a kind that they lack."""
    handlers = list(given) if isinstance(given, list | tuple) else [given] if given else []
    for each in handlers:
        require(isinstance(each, events.EventHandler), f"{each!r} inherits from no event, such as EpochEnd")
    return handlers + [new for new in defaults if not any(isinstance(old, type(new)) for old in handlers)]


def _in_order(handlers: list[Any], metrics: list[metric.EvalMetric]) -> list[Any]:
    """By priority. A handler's metrics must be among these, since nothing would update any others."""
    for handler in handlers:
        held = [value for name, value in vars(handler).items() if "metric" in name]
        for each in (item for value in held for item in (value if isinstance(value, list) else [value])):
            require(
                each in metrics or not isinstance(each, metric.EvalMetric),
                f"{type(handler).__name__} holds a metric that the estimator does not update, {each}; "
                "take one from its train_metrics or val_metrics",
            )
    return sorted(handlers, key=lambda handler: getattr(handler, "priority", 0))
