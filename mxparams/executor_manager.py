"""The data-parallel helpers from before Module, for scripts with training loops of their own."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from mxparams.context import Context
from mxparams.module.batches import split_batch
from mxparams.module.checkpoint import Params
from mxparams.module.executor_group import DataParallelExecutorGroup
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidValue, require
from mxparams.symbol import Symbol

_split_input_slice = split_batch


def _check_arguments(symbol: Symbol) -> None:
    """Refuse a symbol in which two variables have one name."""
    for names in (symbol.list_arguments(), symbol.list_auxiliary_states()):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        if repeated:
            raise InvalidValue(
                f"the symbol has several variables named {repeated}; give each layer its own name"
            )


def _load_general(data: Sequence[NDArray], targets: Sequence[Any]) -> None:
    """Copy each array to its target: an array, or a list of (rows, array)."""
    for source, target in zip(data, targets):
        for rows, array in [(slice(None), target)] if isinstance(target, NDArray) else target:
            source[rows].copyto(array)


def _load_data(batch: Any, targets: Sequence[Any]) -> None:
    _load_general(batch.data, targets)


def _load_label(batch: Any, targets: Sequence[Any]) -> None:
    _load_general(batch.label, targets)


class DataParallelExecutorManager:
    """A symbol bound for training on several devices. With `sym_gen`, one for each bucket."""

    def __init__(
        self,
        symbol: Symbol,
        ctx: Sequence[Context],
        train_data: Any,
        arg_names: Sequence[str],
        param_names: Sequence[str],
        aux_names: Sequence[str],
        work_load_list: Sequence[float] | None = None,
        logger: Any = None,
        sym_gen: Callable | None = None,
    ) -> None:
        (logger or logging).info("Start training with %s", ctx)
        self.symbol, self.ctx, self.sym_gen = symbol, ctx, sym_gen
        self.arg_names, self.aux_names = arg_names, aux_names
        self.param_names = [name for name in arg_names if name in param_names]
        self._workload = work_load_list or [1] * len(ctx)
        require(len(self._workload) == len(ctx), f"work_load_list must have an entry for each of {ctx}")
        self.execgrp = self.curr_execgrp = group = self._bind(symbol, train_data, None)
        self.execgrp_bucket = {train_data.default_bucket_key: group} if sym_gen else {}
        self.slices, self.aux_arrays = group.slices, group.aux_arrays
        self.param_arrays, self.grad_arrays = group.param_arrays, group.grad_arrays

    def _bind(self, symbol: Symbol, data: Any, shared: Any) -> DataParallelExecutorGroup:
        _check_arguments(symbol)
        return DataParallelExecutorGroup(
            symbol,
            self.ctx,
            self._workload,
            data.provide_data,
            data.provide_label,
            self.param_names,
            for_training=True,
            inputs_need_grad=False,
            shared_group=shared,
        )

    def install_monitor(self, monitor: Any) -> None:
        """Let a Monitor watch the default bucket's executors."""
        self.execgrp.install_monitor(monitor)

    def set_params(self, arg_params: Params, aux_params: Params) -> None:
        """Copy parameters to the devices."""
        self.execgrp.set_params(arg_params, aux_params)

    def copy_to(self, arg_params: Params, aux_params: Params) -> None:
        """Write the mean of the devices' parameters into these dicts."""
        self.execgrp.get_params(arg_params, aux_params)

    def load_data_batch(self, data_batch: Any) -> None:
        """Share a batch among the devices."""
        if self.sym_gen:
            key = data_batch.bucket_key
            if key not in self.execgrp_bucket:
                self.execgrp_bucket[key] = self._bind(self.sym_gen(key), data_batch, self.execgrp)
            self.curr_execgrp = self.execgrp_bucket[key]
        self.curr_execgrp.load_batch(data_batch)

    def forward(self, is_train: bool = False) -> None:
        """Run the loaded batch."""
        for executor in self.curr_execgrp.execs:
            executor.forward(is_train=is_train)

    def backward(self) -> None:
        """Compute its gradients."""
        self.curr_execgrp.backward()

    def update_metric(self, metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        """Show a metric its outputs."""
        self.curr_execgrp.update_metric(metric, labels, pre_sliced)
