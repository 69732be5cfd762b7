"""`BaseModule`: the steps that a module defines, and the loops that it gains from them."""

import logging
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from mxparams import metric
from mxparams import ndarray as nd
from mxparams._formats.files import FilePath
from mxparams._frontend.wrapper import Unwrapping
from mxparams.base import _as_list  # noqa: F401 (scripts import it from here)
from mxparams.initializer import Uniform
from mxparams.io import DataBatch
from mxparams.io.naming import with_names
from mxparams.module.batches import without_padding
from mxparams.module.calling import BatchEndParam, call_each
from mxparams.module.checkpoint import Params, marked, read_params
from mxparams.module.checks import BOUND, INITIALIZED, check_input_names, describe_inputs, needs
from mxparams.module.run import Plan, Run
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType, InvalidValue, Unsupported, kind_of
from mxparams.training.train_state import TrainState

DEFAULT_INITIALIZER = Uniform(0.01)
DEFAULT_OPTIMIZER_PARAMS = (("learning_rate", 0.01),)

# Modules copied from MXNet's own, as in the R-CNN family, import these names from here.
_check_input_names, _parse_data_desc = check_input_names, describe_inputs


class BaseModule(
    Unwrapping, methods="forward backward predict init_params set_params set_states update_metric"
):
    """A computation with parameters. It is set up by `bind`, `init_params` and `init_optimizer`, in turn.

    A subclass defines those, `forward`, `backward`, `update` and the other steps that it needs, and
    gains `fit`, `score` and `predict`.
    """

    _total_exec_bytes = 0
    _resumable = True  # whether its `_parts` hold all that it has learnt
    _last_checkpoint: str | None = None  # the resumable one that `fit` last saved or resumed from

    def __init__(self, logger: Any = logging) -> None:
        self.logger = logger
        self.binded = self.params_initialized = self.optimizer_initialized = False
        self.for_training = self.inputs_need_grad = False
        self._symbol: Any = None

    @cached_property
    def train_state(self) -> TrainState:
        """The `StateEntry` keys and their present values, kept current by `fit` and by the single steps."""
        return TrainState()

    def _parts(self) -> list[Any]:
        """The Modules that hold this one's weights and optimizers."""
        return []

    # The steps that a subclass defines, as far as it needs. One that it leaves out raises.

    def _lacks(self, member: str) -> Unsupported:
        return Unsupported(f"{type(self).__name__} does not define {member}")

    @property
    def data_names(self) -> list[str]:
        """The names of the inputs."""
        raise self._lacks("data_names")

    @property
    def output_names(self) -> list[str]:
        """The names of the outputs."""
        raise self._lacks("output_names")

    @property
    def data_shapes(self) -> Any:
        """(name, shape) of each input."""
        raise self._lacks("data_shapes")

    @property
    def label_shapes(self) -> Any:
        """(name, shape) of each label, or None."""
        raise self._lacks("label_shapes")

    @property
    def output_shapes(self) -> Any:
        """(name, shape) of each output."""
        raise self._lacks("output_shapes")

    def bind(
        self,
        data_shapes: Any,
        label_shapes: Any = None,
        for_training: bool = True,
        inputs_need_grad: bool = False,
        force_rebind: bool = False,
        shared_module: Any = None,
        grad_req: Any = "write",
    ) -> None:
        """Allocate arrays for these shapes. With `shared_module`, use that module's parameters."""
        raise self._lacks("bind")

    def init_params(
        self,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        """Fill the parameters from the dicts, or by `initializer`: with `allow_missing`, those they lack."""
        raise self._lacks("init_params")

    def init_optimizer(
        self,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIMIZER_PARAMS,
        force_init: bool = False,
    ) -> None:
        """Choose the optimizer. One given by name divides gradients by the batch size."""
        raise self._lacks("init_optimizer")

    def get_params(self) -> tuple[Params, Params]:
        """`arg_params` and `aux_params`, on the CPU."""
        raise self._lacks("get_params")

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        """Compute the outputs. `is_train` defaults to `for_training`."""
        raise self._lacks("forward")

    def backward(self, out_grads: Any = None) -> None:
        """Compute the gradients. Outputs that are not losses need `out_grads`."""
        raise self._lacks("backward")

    def update(self) -> None:
        """Take one step of the optimizer."""
        raise self._lacks("update")

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        """The last outputs: each an array or, unmerged, a list with one for each device."""
        raise self._lacks("get_outputs")

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        """The inputs' last gradients, arranged like `get_outputs`."""
        raise self._lacks("get_input_grads")

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        """Show a metric the last outputs. `pre_sliced` labels come as a list for each device."""
        raise self._lacks("update_metric")

    def install_monitor(self, mon: Any) -> None:
        """Let a `Monitor` watch the computation."""
        raise self._lacks("install_monitor")

    # The loops

    def fit(
        self,
        train_data: Any,
        eval_data: Any = None,
        eval_metric: Any = "acc",
        epoch_end_callback: Any = None,
        batch_end_callback: Any = None,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIMIZER_PARAMS,
        eval_end_callback: Any = None,
        eval_batch_end_callback: Any = None,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_missing: bool = False,
        force_rebind: bool = False,
        force_init: bool = False,
        begin_epoch: int = 0,
        num_epoch: int | None = None,
        validation_metric: Any = None,
        monitor: Any = None,
        sparse_row_id_fn: Callable | None = None,
        *,
        end_when: Callable | None = None,
        validate_when: Callable | None = None,
        checkpoint_prefix: FilePath | None = None,
        checkpoint_when: Callable | None = None,
        resume: bool = False,
        progress: bool | None = None,
    ) -> None:
        """Set the module up, and train it from `begin_epoch` until just before `num_epoch`.

        After each epoch, `epoch_end_callback(epoch, symbol, arg_params, aux_params)` is called and
        `eval_data` is scored. The other callbacks get a `BatchEndParam`. Each may be a list.

        end_when, validate_when, checkpoint_when: Triggers, asked about `train_state` after every step.
        checkpoint_prefix: where to save all that the run needs to go on: by default after each epoch, and
        always at the end.
        resume: whether to go on from the newest whole checkpoint there, if there is one. Without it, a
        prefix that has checkpoints is refused.
        progress: whether to show a bar; by default, on a terminal.
        """
        if not hasattr(train_data, "provide_data"):
            raise InvalidType(
                f"fit: train_data must be a DataIter, but this {type(train_data).__name__} has no "
                "provide_data; mx.io.NDArrayIter(X, y, batch_size) makes one from arrays"
            )
        validation_metric = eval_metric if validation_metric is None else validation_metric
        plan = Plan(
            begin_epoch,
            num_epoch,
            end_when,
            validate_when,
            checkpoint_prefix,
            checkpoint_when,
            resume,
            progress,
            validation_metric,
        )
        eval_metric = metric.create(eval_metric)
        # By keyword, and no more than these: users' subclasses have their own signatures.
        shapes = {"data_shapes": train_data.provide_data, "label_shapes": train_data.provide_label}
        self.bind(**shapes, for_training=True, force_rebind=force_rebind)
        if monitor is not None:
            self.install_monitor(monitor)
        self.init_params(
            initializer=initializer,
            arg_params=arg_params,
            aux_params=aux_params,
            allow_missing=allow_missing,
            force_init=force_init,
        )
        self.init_optimizer(kvstore=kvstore, optimizer=optimizer, optimizer_params=optimizer_params)

        run = Run(self, plan, train_data, eval_data, eval_metric)

        def validate(in_mid_epoch: bool) -> Any:
            scores = self.score(
                eval_data,
                run.metric_for_validation(validation_metric, in_mid_epoch),
                epoch=epoch,
                batch_end_callback=eval_batch_end_callback,
                score_end_callback=eval_end_callback,
            )
            self._log_results(epoch, "Validation", scores)
            return scores

        # Callbacks read this function's variables, by MXNet's names, from `BatchEndParam.locals`.
        with run.progress:
            for epoch in self._each_epoch(train_data, run.epochs()):
                tic = time.time()
                for nbatch, data_batch, end_of_batch in run.steps(monitor, sparse_row_id_fn):  # noqa: B007
                    if end_of_batch:  # before a callback can reset the metric
                        results = eval_metric.get_global_name_value()
                        run.settle_loss(results)
                    if batch_end_callback is not None:
                        call_each(batch_end_callback, BatchEndParam(epoch, nbatch, eval_metric, locals()))
                    if end_of_batch:
                        self._log_results(epoch, "Train", results)
                        self.logger.info("Epoch[%d] Time cost=%.3f", epoch, time.time() - tic)
                        arg_params, aux_params = self.get_params()
                        self.set_params(arg_params, aux_params)  # the devices share their mean statistics
                        if epoch_end_callback is not None:
                            call_each(epoch_end_callback, epoch, self.symbol, arg_params, aux_params)
                    run.pause(validate)

    def _each_epoch(self, train_data: Any, epochs: Iterable[int]) -> Iterator[int]:
        """The epochs, with the data made ready for each."""
        for epoch in epochs:
            yield epoch
            train_data.reset()

    def _inference_steps(
        self, eval_data: Any, num_batch: int | None, reset: bool, sparse_row_id_fn: Callable | None
    ) -> Iterator[Any]:
        """Run each batch forward, then yield it."""
        if reset:
            eval_data.reset()
        for given in islice(eval_data, None if num_batch is None or num_batch < 0 else int(num_batch)):
            batch = with_names(given, eval_data)
            self.prepare(batch, sparse_row_id_fn=sparse_row_id_fn)
            self.forward(batch, is_train=False)
            yield batch

    def _measure_batch(self, eval_metric: Any, batch: Any) -> None:
        if isinstance(batch, list):  # one batch for each device
            self.update_metric(eval_metric, [part.label for part in batch], pre_sliced=True)
        else:
            self.update_metric(eval_metric, batch.label)

    def _log_results(self, epoch: int, phase: str, results: Iterable[tuple[str, float]]) -> None:
        for name, value in results:
            self.logger.info(f"Epoch[%d] {phase}-%s=%f", epoch, name, value)

    @needs(BOUND, INITIALIZED)
    def score(
        self,
        eval_data: Any,
        eval_metric: Any,
        num_batch: int | None = None,
        batch_end_callback: Any = None,
        score_end_callback: Any = None,
        reset: bool = True,
        epoch: int = 0,
        sparse_row_id_fn: Callable | None = None,
    ) -> list[tuple[str, float]]:
        """The metric's (name, value) pairs over the data, or over its first `num_batch` batches."""
        eval_metric = metric.create(eval_metric)
        eval_metric.reset()
        nbatch = 0
        for eval_batch in self._inference_steps(eval_data, num_batch, reset, sparse_row_id_fn):
            self._measure_batch(eval_metric, eval_batch)
            if batch_end_callback is not None:
                call_each(batch_end_callback, BatchEndParam(epoch, nbatch, eval_metric, locals()))
            nbatch += 1
        call_each(score_end_callback, BatchEndParam(epoch, nbatch, eval_metric, locals()))
        return eval_metric.get_name_value()

    @needs(BOUND, INITIALIZED)
    def iter_predict(
        self,
        eval_data: Any,
        num_batch: int | None = None,
        reset: bool = True,
        sparse_row_id_fn: Callable | None = None,
    ) -> Iterator[tuple[list[NDArray], int, Any]]:
        """Yield (outputs without padding, batch number, batch). The next batch may overwrite the outputs."""
        for nbatch, batch in enumerate(self._inference_steps(eval_data, num_batch, reset, sparse_row_id_fn)):
            yield without_padding(self.get_outputs(), batch), nbatch, batch

    @needs(BOUND, INITIALIZED)
    def predict(
        self,
        eval_data: Any,
        num_batch: int | None = None,
        merge_batches: bool = True,
        reset: bool = True,
        always_output_list: bool = False,
        sparse_row_id_fn: Callable | None = None,
    ) -> Any:
        """The outputs for an iterator's batches, joined; a list if there are several outputs.

        Without `merge_batches`, a list of outputs for each batch. For one array, the first output.
        """
        if isinstance(eval_data, NDArray | np.ndarray):
            self.forward(DataBatch([eval_data if isinstance(eval_data, NDArray) else nd.array(eval_data)]))
            return self.get_outputs()[0]
        if not hasattr(eval_data, "reset"):
            raise InvalidValue(f"predict: eval_data must be an array or a DataIter, not {type(eval_data)}")
        batches = []
        for batch in self._inference_steps(eval_data, num_batch, reset, sparse_row_id_fn):
            batches.append([output.copy() for output in without_padding(self.get_outputs(), batch)])
        if not batches or not merge_batches:
            return batches
        if len(set(map(len, batches))) > 1:
            raise InvalidValue("predict: the batches' outputs differ in number; pass merge_batches=False")
        merged = [nd.concat(*parts, dim=0) for parts in zip(*batches)]
        return merged if always_output_list or len(merged) > 1 else merged[0]

    # Steps that follow from others

    def forward_backward(self, data_batch: Any) -> None:
        """Compute a batch's outputs and gradients."""
        self.forward(data_batch, is_train=True)
        self.backward()

    def set_params(
        self,
        arg_params: Any,
        aux_params: Any,
        allow_missing: bool = False,
        force_init: bool = True,
        allow_extra: bool = False,
    ) -> None:
        """Copy in weights and auxiliary states."""
        options = {"allow_missing": allow_missing, "force_init": force_init, "allow_extra": allow_extra}
        self.init_params(initializer=None, arg_params=arg_params, aux_params=aux_params, **options)

    def save_params(self, fname: FilePath) -> None:
        """Write the weights and auxiliary states to a `.params` file."""
        nd.save(fname, marked(*self.get_params()))

    def load_params(self, fname: FilePath) -> None:
        """Set the weights and auxiliary states from a `.params` file."""
        self.set_params(*read_params(fname, self._symbol))

    @needs(BOUND, INITIALIZED)
    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        """The arrays that carry over from batch to batch. By default there are none."""
        return []

    @needs(BOUND, INITIALIZED)
    def set_states(self, states: Any = None, value: float | None = None) -> None:
        """Set the states to these arrays, or all to one value."""
        if states or value:
            raise InvalidValue(f"set_states: {kind_of(self)} has no states")

    def prepare(self, data_batch: Any, sparse_row_id_fn: Callable | None = None) -> None:
        """Get ready for a batch. `sparse_row_id_fn(batch)` maps row_sparse weights to the rows needed."""
        if sparse_row_id_fn is not None:
            warnings.warn(f"{kind_of(self)} does not use sparse_row_id_fn", stacklevel=2)

    @property
    def symbol(self) -> Any:
        """The module's Symbol, if it has one."""
        return self._symbol

    def _skips_bind(self, force_rebind: bool) -> bool:
        if skips := self.binded and not force_rebind:
            self.logger.warning("Already bound, ignoring bind()")
        return skips

    def _skips_optimizer(self, force_init: bool) -> bool:
        if skips := self.optimizer_initialized and not force_init:
            self.logger.warning("optimizer already initialized, ignoring...")
        return skips
