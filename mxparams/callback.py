"""Callbacks for `fit`: checkpoints after an epoch, and log lines after a batch."""

import logging
import math
import time
from collections.abc import Callable
from typing import Any

from mxparams._formats.files import FilePath
from mxparams.module.calling import BatchEndParam
from mxparams.module.checkpoint import save_checkpoint


def every_few_epochs(period: int, save: Callable[..., None]) -> Callable[..., None]:
    """An epoch-end callback that calls `save(epochs done, symbol, arg_params, aux_params)` periodically."""
    period = max(int(period), 1)

    def callback(iter_no: int, sym: Any = None, arg: Any = None, aux: Any = None) -> None:
        done = iter_no + 1
        if done % period == 0:
            save(done, sym, arg, aux)

    return callback


def do_checkpoint(prefix: FilePath, period: int = 1) -> Callable[..., None]:
    """An epoch-end callback that saves the symbol and parameters every `period` epochs."""
    return every_few_epochs(period, lambda *state: save_checkpoint(prefix, *state))


def module_checkpoint(
    mod: Any, prefix: FilePath, period: int = 1, save_optimizer_states: bool = False
) -> Callable[..., None]:
    """Like `do_checkpoint`, through the module, which can also save its optimizer's states."""
    return every_few_epochs(period, lambda done, *_: mod.save_checkpoint(prefix, done, save_optimizer_states))


def _results(param: BatchEndParam, reset: bool = False) -> list[tuple[str, float]]:
    if param.eval_metric is None:
        return []
    results = param.eval_metric.get_name_value()
    if reset:
        param.eval_metric.reset_local()
    return results


def log_train_metric(period: int, auto_reset: bool = False) -> Callable[[BatchEndParam], None]:
    """A batch-end callback that logs the metric every `period` batches."""

    def callback(param: BatchEndParam) -> None:
        if param.nbatch % period == 0:
            for result in _results(param, auto_reset):
                logging.info("Iter[%d] Batch[%d] Train-%s=%f", param.epoch, param.nbatch, *result)

    return callback


class Speedometer:
    """Logs the speed and the metric every `frequent` batches. `auto_reset` then restarts the metric."""

    def __init__(self, batch_size: int, frequent: int = 50, auto_reset: bool = True) -> None:
        self.batch_size, self.frequent, self.auto_reset = batch_size, frequent, auto_reset
        self.init, self.tic, self.last_count = False, 0.0, 0

    def __call__(self, param: BatchEndParam) -> None:
        timing = self.init and param.nbatch >= self.last_count  # a lower number means a new epoch
        self.init, self.last_count = True, param.nbatch
        if timing and param.nbatch % self.frequent:
            return
        if timing:
            self._report(param, time.time() - self.tic)
        self.tic = time.time()

    def _report(self, param: BatchEndParam, seconds: float) -> None:
        speed = self.frequent * self.batch_size / seconds if seconds else math.inf
        if param.eval_metric is None:
            place = f"Iter[{param.epoch}] Batch [{param.nbatch}]"
        else:
            first = param.nbatch - self.frequent if self.auto_reset else 0
            place = f"Epoch[{param.epoch}] Batch [{first}-{param.nbatch}]"
        fields = [field for result in _results(param, self.auto_reset) for field in result]
        logging.info("%s\tSpeed: %.2f samples/sec" + "\t%s=%f" * (len(fields) // 2), place, speed, *fields)


class ProgressBar:
    """Logs a bar of `length` characters that is full after `total` batches."""

    def __init__(self, total: int, length: int = 80) -> None:
        self.total, self.bar_len = total, length

    def __call__(self, param: BatchEndParam) -> None:
        bar = "=" * round(self.bar_len * param.nbatch / self.total)
        logging.info("[%s] %d%%\r", bar.ljust(self.bar_len, "-"), math.ceil(100 * param.nbatch / self.total))


class LogValidationMetricsCallback:
    """Logs the metric at the end of a validation."""

    def __call__(self, param: BatchEndParam) -> None:
        for result in _results(param):
            logging.info("Epoch[%d] Validation-%s=%f", param.epoch, *result)
