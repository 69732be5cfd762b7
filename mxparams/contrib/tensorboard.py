"""Callbacks that write for TensorBoard. They need `pip install 'mxparams[tensorboard]'`."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from mxparams._formats.files import FilePath, local_path
from mxparams.ops.errors import InvalidType, import_extra, require
from mxparams.training import StateEntry
from mxparams.training.team import ALONE


class _Writing:
    def __init__(self, logging_dir: FilePath, prefix: str | None) -> None:
        library = import_extra("tensorboardX", "tensorboard", "writing for TensorBoard")
        self._writer_class, self._folder, self.prefix = library.SummaryWriter, local_path(logging_dir), prefix

    @cached_property
    def summary_writer(self) -> Any:
        """The tensorboardX writer, which is made when first needed."""
        return self._writer_class(self._folder, flush_secs=10)

    def close(self) -> None:
        """Finish the file. That also happens when the program ends."""
        if writer := vars(self).pop("summary_writer", None):
            writer.close()

    def _write(self, name: str, value: Any, step: int) -> None:
        self.summary_writer.add_scalar(f"{self.prefix}-{name}" if self.prefix else name, value, step)


class LogStateCallback(_Writing):
    """Writes a run's state every `period` iterations, against their number. Of several workers, rank 0 does.

    Give it to `fit` as a `batch_end_callback`, or call it with a `train_state`.
    """

    def __init__(self, logging_dir: FilePath, period: int = 1, prefix: str | None = None) -> None:
        require(isinstance(period, int) and period > 0, f"period must be a number of steps, not {period!r}")
        super().__init__(logging_dir, prefix)
        self.period = period

    def __call__(self, param: Any) -> None:
        state = getattr(param, "train_state", param)
        if not isinstance(state, Mapping):
            raise InvalidType(f"LogStateCallback takes what fit gives it, or a train_state, not {param!r}")
        step = state[StateEntry.NEVAL] - 1
        if step % self.period == 0 and getattr(state, "team", ALONE).rank == 0:
            for key, value in state.items():
                if value != math.inf:  # the loss before there is one
                    self._write(str(key), float(value), step)


class LogMetricsCallback(_Writing):
    """MXNet's callback: writes the metric's values against the epoch."""

    def __init__(self, logging_dir: FilePath, prefix: str | None = None) -> None:
        super().__init__(logging_dir, prefix)

    def __call__(self, param: Any) -> None:
        if param.eval_metric is not None:
            for name, value in param.eval_metric.get_name_value():
                self._write(name, value, param.epoch)
