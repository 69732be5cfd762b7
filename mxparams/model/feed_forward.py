"""FeedForward: the model class from before Module, here a layer on top of it."""

import logging
import time
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mxparams import metric
from mxparams._formats.files import FilePath
from mxparams._frontend.wrapper import unwrapping
from mxparams.callback import LogValidationMetricsCallback
from mxparams.executor_manager import _check_arguments
from mxparams.io import NDArrayIter
from mxparams.io.naming import with_names
from mxparams.module import BucketingModule, Module
from mxparams.module.base_module import DEFAULT_INITIALIZER
from mxparams.module.batches import without_padding
from mxparams.module.calling import BatchEndParam, call_each
from mxparams.module.checkpoint import Params, load_checkpoint, save_checkpoint
from mxparams.module.checks import as_contexts, describe
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType, require
from mxparams.symbol import Symbol
from mxparams.training import StateEntry
from mxparams.training.train_state import first_value

_LOG_VALIDATION = LogValidationMetricsCallback()
_FIT_OPTIONS = (
    "eval_data",
    "eval_metric",
    "epoch_end_callback",
    "batch_end_callback",
    "kvstore",
    "logger",
    "work_load_list",
    "eval_end_callback",
    "eval_batch_end_callback",
)


class FeedForward:
    """A symbol (or a function from bucket key to symbol) with its parameters, and how to train it.

    Other keywords, such as `learning_rate`, go to the optimizer. With `epoch_size`, an epoch is that
    many batches rather than one pass. Data may be iterators or arrays.
    """

    def __init__(
        self,
        symbol: Any,
        ctx: Any = None,
        num_epoch: int | None = None,
        epoch_size: int | None = None,
        optimizer: Any = "sgd",
        initializer: Any = DEFAULT_INITIALIZER,
        numpy_batch_size: int = 128,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_extra_params: bool = False,
        begin_epoch: int = 0,
        **kwargs: Any,
    ) -> None:
        warnings.warn(
            "FeedForward is deprecated in favour of mx.mod.Module", DeprecationWarning, stacklevel=2
        )
        if not callable(symbol):
            raise InvalidType(
                f"FeedForward: symbol must be a Symbol or a function, not {type(symbol).__name__}"
            )
        self.symbol: Any = symbol if isinstance(symbol, Symbol) else None
        self.sym_gen: Any = None if isinstance(symbol, Symbol) else symbol
        self.arg_params: Any = arg_params
        self.aux_params: Any = aux_params
        self.ctx, self.allow_extra_params = as_contexts(ctx), allow_extra_params
        self.begin_epoch, self.num_epoch, self.epoch_size = begin_epoch, num_epoch, epoch_size
        self.optimizer, self.kwargs, self.initializer = optimizer, kwargs, initializer
        self.numpy_batch_size = numpy_batch_size
        self._predictor: Module | None = None
        if self.symbol is not None:
            _check_arguments(self.symbol)

    @property
    def _pred_exec(self) -> Any:
        """The executor of the last prediction, from which scripts read activations."""
        return self._predictor and self._predictor._exec_group.execs[0]

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_predictor": None}

    @staticmethod
    def create(
        symbol: Any,
        X: Any,
        y: Any = None,
        ctx: Any = None,
        num_epoch: int | None = None,
        epoch_size: int | None = None,
        optimizer: Any = "sgd",
        initializer: Any = DEFAULT_INITIALIZER,
        *fit_args: Any,
        **kwargs: Any,
    ) -> "FeedForward":
        """Make a model and fit it. It takes the options of both the constructor and `fit`."""
        fit_options = dict(zip(_FIT_OPTIONS, fit_args))
        fit_options |= {name: kwargs.pop(name) for name in _FIT_OPTIONS if name in kwargs}
        model = FeedForward(symbol, ctx, num_epoch, epoch_size, optimizer, initializer, **kwargs)
        model.fit(X, y, **fit_options)
        return model

    @staticmethod
    def load(prefix: FilePath, epoch: int, ctx: Any = None, **kwargs: Any) -> "FeedForward":
        """A model from a checkpoint. Training goes on from that epoch."""
        symbol, args, auxs = load_checkpoint(prefix, epoch)
        return FeedForward(symbol, ctx, arg_params=args, aux_params=auxs, begin_epoch=epoch, **kwargs)

    def save(self, prefix: FilePath, epoch: int | None = None, remove_amp_cast: bool = True) -> None:
        """Write a checkpoint, by default for `num_epoch`."""
        require(self.arg_params is not None, "FeedForward.save: there are no parameters yet; fit it first")
        number: Any = self.num_epoch if epoch is None else epoch
        save_checkpoint(prefix, number, self.symbol, self.arg_params, self.aux_params, remove_amp_cast)

    def fit(
        self,
        X: Any,
        y: Any = None,
        eval_data: Any = None,
        eval_metric: Any = "acc",
        epoch_end_callback: Any = None,
        batch_end_callback: Any = None,
        kvstore: Any = "local",
        logger: Any = None,
        work_load_list: Sequence[float] | None = None,
        monitor: Any = None,
        eval_end_callback: Any = _LOG_VALIDATION,
        eval_batch_end_callback: Any = None,
    ) -> None:
        """Train on an iterator, or on the arrays X and y. `eval_data` is an iterator or a pair (X, y)."""
        require(self.num_epoch is not None, "FeedForward.fit: the model was made without num_epoch")
        logger, eval_metric = logger or logging, metric.create(eval_metric)
        train_data = self._iterator(X, y, training=True)
        if isinstance(eval_data, list | tuple):
            require(len(eval_data) == 2, "eval_data must be an iterator or a pair (X, y)")
            eval_data = self._iterator(eval_data[0], eval_data[1], training=True)
        logger.info("Start training with %s", self.ctx)
        module = self._trainer(train_data, logger=logger, context=self.ctx, work_load_list=work_load_list)
        if monitor:
            module.install_monitor(monitor)
        module.init_optimizer(kvstore, self.optimizer, self.kwargs)

        train_data.reset()
        module.train_state.set(StateEntry.EPOCH, self.begin_epoch + 1)
        for epoch in range(self.begin_epoch, self.num_epoch or 0):
            tic = time.time()
            eval_metric.reset()
            for nbatch, data_batch in enumerate(self._epoch_batches(train_data, epoch, logger), 1):
                if monitor:
                    monitor.tic()
                module.forward_backward(data_batch)
                module.update()
                if monitor:
                    monitor.toc_print()
                module.update_metric(eval_metric, data_batch.label)
                call_each(batch_end_callback, BatchEndParam(epoch, nbatch, eval_metric, locals()))
            logger.info("Epoch[%d] Time cost=%.3f", epoch, time.time() - tic)
            self._adopt(*module.get_params())
            call_each(epoch_end_callback, epoch, self.symbol, self.arg_params, self.aux_params)
            scores = None
            if eval_data is not None:
                scores = module.score(
                    eval_data, eval_metric, None, eval_batch_end_callback, eval_end_callback, epoch=epoch
                )
                eval_data.reset()
            module.train_state.report(score=first_value(scores) if scores else None, epoch_end=True)

    def _trainer(self, data: Any, **options: Any) -> Any:
        """A bound module with this model's parameters, and the initializer's for the rest."""
        data_descs = describe(data.provide_data, "provide_data")
        label_descs = describe(data.provide_label or [], "provide_label")
        data_names, label_names = [desc.name for desc in data_descs], [desc.name for desc in label_descs]

        def bucket(key: Any) -> tuple[Symbol, list[str], list[str]]:
            return self.sym_gen(key), data_names, label_names

        module: Any
        if self.sym_gen:
            module = BucketingModule(bucket, data.default_bucket_key, **options)
            self.symbol = module.symbol
        else:
            module = Module(self.symbol, data_names, label_names, **options)
        module.bind(data_descs, label_descs)
        module.init_params(None, self.arg_params, self.aux_params, allow_missing=True)
        params = module.get_params()
        for own, given in zip(params, (self.arg_params, self.aux_params)):
            for name, array in own.items():  # in the symbol's order and by plain name, unlike Module
                if name not in (given or ()):
                    self.initializer(name, array)
        module.set_params(*params)
        self._adopt(*params)
        return module

    def _adopt(self, arg_params: Params, aux_params: Params) -> None:
        self.arg_params, self.aux_params = arg_params, aux_params
        self._predictor = None  # it has the earlier values

    def _epoch_batches(self, data: Any, epoch: int, logger: Any) -> Iterator[Any]:
        """`epoch_size` batches, from as many passes as that takes; without it, one pass."""
        count, just_reset = 0, False
        while True:
            for batch in data:
                yield with_names(batch, data)
                count, just_reset = count + 1, False
                if count == self.epoch_size:
                    return
            require(not just_reset, "FeedForward.fit: X gives no batch")
            logger.info("Epoch[%d] Resetting Data Iterator", epoch)
            data.reset()
            just_reset = True
            if not self.epoch_size:
                return

    def predict(
        self, X: Any, num_batch: int | None = None, return_data: bool = False, reset: bool = True
    ) -> Any:
        """The output as a NumPy array, or a list if there are several. `return_data` adds data and labels."""
        data = self._iterator(X, None, training=False)
        outputs, inputs, labels = [], [], []
        for arrays, _, batch in self._predictor_for(data).iter_predict(data, num_batch, reset):
            outputs.append([array.asnumpy() for array in arrays])
            if return_data:
                inputs.append([array.asnumpy() for array in without_padding(batch.data, batch)])
                labels.append([array.asnumpy() for array in without_padding(batch.label or [], batch)])
        return (_joined(outputs), _joined(inputs), _joined(labels)) if return_data else _joined(outputs)

    def score(
        self,
        X: Any,
        eval_metric: Any = "acc",
        num_batch: int | None = None,
        batch_end_callback: Any = None,
        reset: bool = True,
    ) -> Any:
        """The metric's value over an iterator."""
        data, eval_metric = self._iterator(X, None, training=False), metric.create(eval_metric)
        self._predictor_for(data).score(data, eval_metric, num_batch, batch_end_callback, reset=reset)
        return eval_metric.get()[1]

    def _predictor_for(self, data: Any) -> Module:
        require(self.arg_params is not None, "the FeedForward has no parameters yet: fit or load it first")
        descs = describe(data.provide_data, "provide_data")
        if self._predictor is None or self._predictor.data_shapes != descs:
            module = Module(self.symbol, [desc.name for desc in descs], None, context=self.ctx[0])
            module.bind(descs, for_training=False)
            module.set_params(self.arg_params, self.aux_params, True, allow_extra=self.allow_extra_params)
            self._predictor = module
        return self._predictor

    @unwrapping
    def _iterator(self, X: Any, y: Any, training: bool) -> Any:
        if hasattr(X, "provide_data"):
            return X
        if not isinstance(X, np.ndarray | NDArray | list):
            raise InvalidType(f"X must be a DataIter or an array, not {type(X).__name__}")
        require(y is not None or not training, "to train on an array X, give its labels as y")
        y = np.zeros(len(X)) if y is None else y
        X, y = (np.array(given) if isinstance(given, list) else given for given in (X, y))
        require(y.shape in ((len(X),), (len(X), 1)), f"y has shape {y.shape}, but X has {len(X)} samples")
        order: dict[str, Any] = {"shuffle": True, "last_batch_handle": "roll_over"} if training else {}
        return NDArrayIter(X, y.reshape((len(X),)), min(len(X), self.numpy_batch_size), **order)


def _joined(batches: list[list[np.ndarray]]) -> Any:
    arrays = [np.concatenate(parts) for parts in zip(*batches)]
    return arrays[0] if len(arrays) == 1 else arrays
