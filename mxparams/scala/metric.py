"""Scala's metrics, and the callbacks that report them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from mxparams import callback, metric
from mxparams.module.calling import BatchEndParam
from mxparams.ops.errors import require
from mxparams.scala.boundary import to_python, to_scala
from mxparams.scala.ndarray import NDArray
from mxparams.scala.symbol import Symbol

Arrays = Sequence[NDArray]


class EvalMetric:
    """A running figure of merit. A subclass's `update` adds to `sumMetric` and `numInst`."""

    sumMetric: float = 0.0
    numInst: int = 0

    def __init__(self, name: str) -> None:
        self.name = name

    def update(self, labels: Arrays, preds: Arrays) -> None:
        """Take in one batch."""
        raise NotImplementedError(f"{type(self).__name__} must define update")

    def reset(self) -> None:
        """Forget every batch."""
        self.sumMetric, self.numInst = 0.0, 0

    def get(self) -> tuple[list[str], list[float]]:
        """The names and the values; NaN before any batch."""
        return [self.name], [float(self.sumMetric / self.numInst) if self.numInst else float("nan")]

    @cached_property
    def peer(self) -> metric.EvalMetric:
        """This metric as the Python interface uses one."""
        return _PythonMetric(self)


class _PythonMetric(metric.EvalMetric):
    def __init__(self, scala: EvalMetric) -> None:  # the base's constructor would reset it
        self.scala, self.name = scala, type(scala).__name__

    def update(self, labels: Any, preds: Any) -> None:
        if type(self.scala).update is _Measured.update and isinstance(self.scala, _Measured):
            self.scala._measure(labels, preds)
        else:
            self.scala.update(to_scala(labels), to_scala(preds))

    def reset(self) -> None:
        self.scala.reset()

    def get(self) -> tuple[Any, Any]:
        names, values = self.scala.get()
        return list(names), list(values)


to_scala.register(_PythonMetric, lambda adapter: adapter.scala)


class _Measured(EvalMetric):
    """Has one of `mx.metric` measure each batch. `per_batch` averages over batches, and not over examples."""

    def __init__(self, name: str, gauge: metric.EvalMetric, per_batch: bool = False) -> None:
        super().__init__(name)
        self._gauge, self._per_batch = gauge, per_batch

    def update(self, labels: Arrays, preds: Arrays) -> None:
        self._measure(to_python(list(labels)), to_python(list(preds)))

    def _measure(self, labels: Any, preds: Any) -> None:
        gauge = self._gauge
        gauge.reset_local()
        gauge.update(labels, preds)
        self.sumMetric += gauge.get()[1] if self._per_batch else gauge.sum_metric
        self.numInst += 1 if self._per_batch else gauge.num_inst


class Accuracy(_Measured):
    """The share of examples whose highest score is the label's."""

    def __init__(self) -> None:
        super().__init__("accuracy", metric.Accuracy())


class TopKAccuracy(_Measured):
    """The share of examples whose label has one of the `topK` highest scores."""

    def __init__(self, topK: int) -> None:
        super().__init__("top_k_accuracy", metric.TopKAccuracy(topK))


class F1(_Measured):
    """The F1 score of two classes, averaged over batches."""

    def __init__(self) -> None:
        super().__init__("f1", metric.F1())


class Perplexity(_Measured):
    """The mean of the batches' perplexities."""

    def __init__(self, ignoreLabel: int | None = None, axis: int = -1) -> None:
        super().__init__("Perplexity", metric.Perplexity(ignoreLabel, axis), per_batch=True)


class MAE(_Measured):
    """The mean absolute error."""

    def __init__(self) -> None:
        super().__init__("mae", metric.MAE())


class MSE(_Measured):
    """The mean squared error."""

    def __init__(self) -> None:
        super().__init__("mse", metric.MSE())


class RMSE(_Measured):
    """The root of the mean squared error, summed over outputs and averaged over batches."""

    def __init__(self) -> None:
        super().__init__("rmse", metric.RMSE())

    def _measure(self, labels: Any, preds: Any) -> None:
        super()._measure(labels, preds)
        self.numInst -= len(labels) - 1


class CustomMetric(EvalMetric):
    """The mean of `fEval(label, pred)`."""

    def __init__(self, fEval: Callable[[NDArray, NDArray], float], name: str) -> None:
        super().__init__(name)
        self._evaluate = fEval

    def update(self, labels: Arrays, preds: Arrays) -> None:
        metric.check_label_shapes(labels, preds)
        self.sumMetric += sum(map(self._evaluate, labels, preds))
        self.numInst += len(labels)


class CompositeEvalMetric(EvalMetric):
    """Several metrics as one."""

    def __init__(self) -> None:
        super().__init__("composite")
        self._metrics: list[EvalMetric] = []

    def add(self, metric: EvalMetric) -> None:
        """Append a metric."""
        self._metrics.append(metric)

    def getMetric(self, index: int) -> EvalMetric:
        """One of them."""
        require(0 <= index < len(self._metrics), f"there is no metric {index} among {len(self._metrics)}")
        return self._metrics[index]

    def update(self, labels: Arrays, preds: Arrays) -> None:
        for part in self._metrics:
            part.update(labels, preds)

    def reset(self) -> None:
        for part in self._metrics:
            part.reset()

    def get(self) -> tuple[list[str], list[float]]:
        results = [part.get() for part in self._metrics]
        return [names[0] for names, _ in results], [values[0] for _, values in results]


class BatchEndCallback:
    """Is told of each batch. A plain function with `invoke`'s arguments does as well."""

    def invoke(self, epoch: int, nBatch: int, evalMetric: EvalMetric) -> None:
        """Called after a batch."""
        raise NotImplementedError(f"{type(self).__name__} must define invoke")


class EpochEndCallback:
    """Is told of each epoch. A plain function with `invoke`'s arguments does as well."""

    def invoke(
        self, epoch: int, symbol: Symbol, argParams: dict[str, NDArray], auxStates: dict[str, NDArray]
    ) -> None:
        """Called after an epoch."""
        raise NotImplementedError(f"{type(self).__name__} must define invoke")


class Speedometer(BatchEndCallback):
    """Logs the speed and the metric every `frequent` batches."""

    def __init__(self, batchSize: int, frequent: int = 50) -> None:
        self._report = callback.Speedometer(batchSize, frequent, auto_reset=False)

    def invoke(self, epoch: int, nBatch: int, evalMetric: EvalMetric) -> None:
        self._report(BatchEndParam(epoch, nBatch, to_python(evalMetric), {}))


class Callback:
    """Where Scala keeps the `Speedometer`."""

    Speedometer = Speedometer


def after_batch(listener: Any) -> Any:
    """A BatchEndCallback as the Python interface calls one."""
    invoke = getattr(listener, "invoke", listener)
    return invoke and (lambda param: invoke(param.epoch, param.nbatch, to_scala(param.eval_metric)))


def after_epoch(listener: Any) -> Any:
    """The same for an EpochEndCallback."""
    invoke = getattr(listener, "invoke", listener)
    return invoke and (lambda *args: invoke(*to_scala(args)))
