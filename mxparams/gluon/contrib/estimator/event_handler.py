"""The events of training, and the handlers that come with the estimator.

A handler inherits from each event that it wants. Those of lower `priority`, by default 0, are called first.
"""

import math
import os
import re
import time
from pathlib import Path
from typing import Any

from mxparams.gluon.contrib.estimator.utils import Monitoring, _check_metrics
from mxparams.gluon.errors import expect
from mxparams.metric import Loss
from mxparams.ops.errors import require

__all__ = [
    "BatchBegin",
    "BatchEnd",
    "CheckpointHandler",
    "EarlyStoppingHandler",
    "EpochBegin",
    "EpochEnd",
    "GradientUpdateHandler",
    "LoggingHandler",
    "MetricHandler",
    "StoppingHandler",
    "TrainBegin",
    "TrainEnd",
    "ValidationHandler",
]


class EventHandler:
    """The base of the six events."""


class TrainBegin(EventHandler):
    """An event."""

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """Called first in `fit`."""


class EpochBegin(EventHandler):
    """An event."""

    def epoch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """Called before each pass over the data."""


class BatchBegin(EventHandler):
    """An event."""

    def batch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """Called with `batch`."""


class BatchEnd(EventHandler):
    """An event."""

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """Called with `batch`, `pred`, `label` and `loss`. A true result ends the epoch."""


class EpochEnd(EventHandler):
    """An event."""

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """Called after each pass over the data. A true result ends the training."""


class TrainEnd(EventHandler):
    """An event."""

    def train_end(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """Called last in `fit`."""


class _Counting(TrainBegin, BatchEnd, EpochEnd):
    """Counts the batches and epochs of one `fit`, and calls `_act` when a period of either is over."""

    current_batch = current_epoch = 0
    batch_period: int | None
    epoch_period: int | None

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        self.current_batch = self.current_epoch = 0

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        if _ends_period(self.current_batch, self.batch_period):
            self._act(estimator)
        self.current_batch += 1

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        if _ends_period(self.current_epoch, self.epoch_period):
            self._act(estimator)
        self.current_epoch += 1

    def _act(self, estimator: Any) -> None:
        raise NotImplementedError


def _ends_period(index: int, period: int | None) -> bool:
    return bool(period and (index + 1) % period == 0)


class StoppingHandler(TrainBegin, BatchEnd, EpochEnd):
    """Ends the training after the epochs or batches that `fit` was asked for."""

    def __init__(self, max_epoch: int | None = None, max_batch: int | None = None) -> None:
        self._start(max_epoch, max_batch)

    def _start(self, *limits: int | None) -> None:
        self.max_epoch, self.max_batch = limits
        self.current_epoch, self.current_batch, self.stop_training = 0, 0, False

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._start(estimator.max_epoch, estimator.max_batch)

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool:
        self.current_batch += 1
        self.stop_training |= self.current_batch >= (self.max_batch or math.inf)
        return self.stop_training

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool:
        self.current_epoch += 1
        self.stop_training |= self.current_epoch >= (self.max_epoch or math.inf)
        return self.stop_training


class GradientUpdateHandler(BatchEnd):
    """Takes the trainer's step, for as many samples as there are losses."""

    def __init__(self, priority: float = -2000) -> None:
        self.priority = priority

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        losses = kwargs["loss"] if isinstance(kwargs["loss"], list) else [kwargs["loss"]]
        estimator.trainer.step(sum(map(len, losses)))


class MetricHandler(EpochBegin, BatchEnd):
    """Keeps metrics over each epoch. A `metric.Loss` gets the losses."""

    def __init__(self, metrics: Any, priority: float = -1000) -> None:
        self.metrics, self.priority = _check_metrics(metrics), priority

    def epoch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        for each in self.metrics:
            each.reset()

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        for each in self.metrics:
            each.update(kwargs["label"], kwargs["loss" if isinstance(each, Loss) else "pred"])


class ValidationHandler(_Counting):
    """Calls `eval_fn`, such as the estimator's `evaluate`, every so many epochs or batches."""

    def __init__(
        self,
        val_data: Any,
        eval_fn: Any,
        epoch_period: int | None = 1,
        batch_period: int | None = None,
        priority: float = -1000,
        event_handlers: Any = None,
    ) -> None:
        self.val_data, self.eval_fn, self.event_handlers = val_data, eval_fn, event_handlers
        self.epoch_period, self.batch_period, self.priority = epoch_period, batch_period, priority

    def _act(self, estimator: Any) -> None:
        self.eval_fn(
            val_data=self.val_data, event_handlers=self.event_handlers, batch_axis=estimator.batch_axis
        )


class LoggingHandler(TrainBegin, TrainEnd, EpochBegin, EpochEnd, BatchBegin, BatchEnd):
    """Logs times and metrics after each epoch, and every `log_interval` batches if that is a number."""

    def __init__(self, log_interval: Any = "epoch", metrics: Any = None, priority: float = math.inf) -> None:
        is_valid = log_interval == "epoch" or (isinstance(log_interval, int) and log_interval > 0)
        require(is_valid, f"log_interval must be 'epoch' or a number of batches, not {log_interval!r}")
        self.log_interval, self.metrics, self.priority = log_interval, _check_metrics(metrics), priority
        self._start()

    def _start(self) -> None:
        self.current_epoch = self.batch_index = self.processed_samples = 0
        self.train_start, self.log_interval_time = time.time(), 0.0

    def _log(self, estimator: Any, heading: str) -> None:
        figures = (f"{name}: {value:.4f}" for each in self.metrics for name, value in each.get_name_value())
        estimator.logger.info(f"{heading} {', '.join(figures)}".rstrip(", "))

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._start()
        name, rate = type(estimator.trainer.optimizer).__name__, estimator.trainer.learning_rate
        estimator.logger.info(
            f"Training begin: using optimizer {name} with current learning rate {rate:.4f} "
        )
        unit = "epochs" if estimator.max_epoch else "batches"
        estimator.logger.info(f"Train for {estimator.max_epoch or estimator.max_batch} {unit}.")

    def epoch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self.epoch_start, rate = time.time(), estimator.trainer.learning_rate
        if any("training" in each.name for each in self.metrics):
            estimator.logger.info(f"[Epoch {self.current_epoch}] Begin, current learning rate: {rate:.4f}")
        else:
            estimator.logger.info("Validation Begin")

    def batch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self.batch_start = time.time()

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        if self.log_interval != "epoch":
            self.log_interval_time += time.time() - self.batch_start
            self.processed_samples += len(kwargs["batch"][0])
            if self.batch_index % self.log_interval == 0:
                place = f"[Epoch {self.current_epoch}][Batch {self.batch_index}]"
                progress = f"[Samples {self.processed_samples}] time/interval: {self.log_interval_time:.3f}s"
                self._log(estimator, place + progress)
                self.log_interval_time = 0
        self.batch_index += 1

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._log(
            estimator, f"[Epoch {self.current_epoch}] Finished in {time.time() - self.epoch_start:.3f}s,"
        )
        self.current_epoch, self.batch_index = self.current_epoch + 1, 0

    def train_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        seconds = int(time.time() - self.train_start)
        self._log(estimator, f"Train finished using total {seconds}s with {self.current_epoch} epochs.")


class CheckpointHandler(_Counting, Monitoring):
    """Saves `PREFIX-epochEbatchB.params` and `.states`, and keeps the last `max_checkpoints` of its own.

    With `save_best`, `PREFIX-best.*` follows the best value of `monitor`. With `resume_from_checkpoint`,
    training goes on from the latest pair of files, for what is left of its epochs or batches.
    """

    def __init__(
        self,
        model_dir: str,
        model_prefix: str = "model",
        monitor: Any = None,
        verbose: int = 0,
        save_best: bool = False,
        mode: str = "auto",
        epoch_period: int | None = 1,
        batch_period: int | None = None,
        max_checkpoints: int = 5,
        resume_from_checkpoint: bool = False,
    ) -> None:
        self.model_dir, self.model_prefix, self.verbose = model_dir, model_prefix, verbose
        self.epoch_period, self.batch_period, self.max_checkpoints = (
            epoch_period,
            batch_period,
            max_checkpoints,
        )
        self.monitor, self.save_best, self.resume_from_checkpoint = monitor, save_best, resume_from_checkpoint
        self.saved_checkpoints: list[str] = []
        if save_best:
            self._watch(mode)
        os.makedirs(model_dir, exist_ok=True)

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        super().train_begin(estimator)
        if self.save_best:
            self._forget_best()
        if self.resume_from_checkpoint:
            self._resume(estimator)

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        if self.current_batch == 0:
            path = os.path.join(self.model_dir, f"{self.model_prefix}-symbol.json")
            if graph := getattr(estimator.net, "_cached_graph", None):
                graph[1].save(path)
            else:
                estimator.logger.info(f"{path} is not written, since the network is not hybridized")
        super().batch_end(estimator)

    def _act(self, estimator: Any) -> None:
        epoch, batch = self.current_epoch, self.current_batch
        if self.resume_from_checkpoint:
            epoch += self.trained_epoch + 1
            batch += self.trained_batch + (0 if estimator.max_epoch else 1)
        name = self._name(epoch, batch)
        self._save(estimator, name)
        self.saved_checkpoints = [*(old for old in self.saved_checkpoints if old != name), name]
        while len(self.saved_checkpoints) > self.max_checkpoints:
            for path in self._files(self.saved_checkpoints.pop(0)):
                path.unlink(missing_ok=True)
        if self.save_best and self._improves():
            self._save(estimator, f"{self.model_prefix}-best")

    def _name(self, epoch: int, batch: int) -> str:
        return f"{self.model_prefix}-epoch{epoch}batch{batch}"

    def _files(self, name: str) -> list[Path]:
        return [Path(self.model_dir, name + ending) for ending in (".params", ".states")]

    def _save(self, estimator: Any, name: str) -> None:
        params, states = map(str, self._files(name))
        estimator.net.save_parameters(params)
        estimator.trainer.save_states(states)
        if self.verbose > 0:
            estimator.logger.info(f"[Epoch {self.current_epoch}] CheckpointHandler: saved {params}")

    def _latest(self) -> tuple[int, int]:
        """The epoch and batch of the last whole checkpoint. A run may have ended between its two files."""
        pattern = re.escape(self.model_prefix) + r"-epoch(\d+)batch(\d+)\.params"
        matches = (re.fullmatch(pattern, name) for name in os.listdir(self.model_dir))
        found = [(int(match[1]), int(match[2])) for match in matches if match]
        whole = [place for place in found if self._files(self._name(*place))[1].exists()]
        expect(
            whole or not found, f"{self.model_dir}: no checkpoint of {self.model_prefix} has its .states file"
        )
        return max(whole, default=(-1, -1))

    def _resume(self, estimator: Any) -> None:
        unit, other = ("epoch", "batch") if estimator.max_epoch else ("batch", "epoch")
        expect(
            getattr(self, f"{unit}_period") and not getattr(self, f"{other}_period"),
            f"to resume a fit that is counted by {unit}, set {unit}_period, and make {other}_period None",
        )
        self.trained_epoch, self.trained_batch = self._latest()
        if self.trained_epoch < 0:
            estimator.logger.info(
                f"CheckpointHandler: {self.model_dir} has no checkpoint, so training starts anew"
            )
            return
        params, states = map(str, self._files(self._name(self.trained_epoch, self.trained_batch)))
        left = getattr(estimator, f"max_{unit}") - getattr(self, f"trained_{unit}") - 1
        require(
            left > 0, f"{params} is from the last {unit} or later; turn off resume_from_checkpoint to retrain"
        )
        setattr(estimator, f"max_{unit}", left)
        estimator.net.load_parameters(params, ctx=estimator.context)
        estimator.trainer.load_states(states)
        estimator.logger.warning(
            f"CheckpointHandler: resumed from {params}; {unit} count still to go: {left}"
        )


class EarlyStoppingHandler(TrainBegin, EpochEnd, TrainEnd, Monitoring):
    """Ends the training once `monitor` has not improved by `min_delta` for `patience` epochs.

    `baseline` is the value that it has to beat at first.
    """

    def __init__(
        self,
        monitor: Any,
        min_delta: float = 0,
        patience: int = 0,
        mode: str = "auto",
        baseline: float | None = None,
    ) -> None:
        self.monitor, self.min_delta, self.patience, self.baseline = monitor, min_delta, patience, baseline
        self._watch(mode)
        self._start()

    def _start(self) -> None:
        self.wait, self.stopped_epoch, self.current_epoch, self.stop_training = 0, 0, 0, False
        self._forget_best()
        if self.baseline is not None:
            self.best = self.baseline

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._start()

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool:
        if (improves := self._improves(self.min_delta)) is not None:
            self.wait = 0 if improves else self.wait + 1
        if self.wait >= max(self.patience, 1):
            self.stop_training, self.stopped_epoch = True, self.current_epoch
        self.current_epoch += 1
        return self.stop_training

    def train_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        if self.stop_training:
            estimator.logger.info(
                f"[Epoch {self.stopped_epoch}] Stopped early: {self.monitor.name} has stalled"
            )
