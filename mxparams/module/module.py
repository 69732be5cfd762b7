"""Module: one symbol, trained on one device or data-parallel on several."""

import copy
import logging
import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams import optimizer as opt
from mxparams._formats.atomic import save_bytes, saving_together
from mxparams._formats.files import FilePath, local_path
from mxparams._formats.states import appendix
from mxparams.context import Context, cpu
from mxparams.initializer import InitDesc
from mxparams.io.naming import in_order
from mxparams.kvstore.kvstore import load_states
from mxparams.kvstore.updates import choose_kvstore, fill_kvstore, update_in_kvstore, update_on_devices
from mxparams.module import measuring
from mxparams.module.base_module import DEFAULT_INITIALIZER, DEFAULT_OPTIMIZER_PARAMS, BaseModule
from mxparams.module.batches import batch_shapes, copy_into, with_shapes
from mxparams.module.checkpoint import Params, checksum, epoch_file, load_checkpoint, log_saved, symbol_file
from mxparams.module.checks import (
    BOUND,
    INITIALIZED,
    OPTIMIZING,
    as_contexts,
    check_initializer,
    check_input_names,
    check_shapes,
    describe_inputs,
    needs,
)
from mxparams.module.executor_group import DataParallelExecutorGroup
from mxparams.ops.errors import InvalidType, InvalidValue, require
from mxparams.symbol import Symbol
from mxparams.training.team import team_of

_COUNTING = (opt.Adam, opt.Adamax, opt.Nadam, opt.FTML, opt.LAMB)  # their steps depend on the update count
_SAVING_METHODS = ("save_params", "save_optimizer_states")

Names = Sequence[str] | None


class Module(BaseModule):
    """A symbol with its parameters: every argument that is not data, a label or a state.

    With a list as `context`, each device takes a part of every batch, sized by `work_load_list`.
    `fixed_param_names` are not trained. `state_names` are inputs set by `set_states`.
    """

    _optimizer: Any = None
    _kvstore: Any = None
    _updater: Any = None
    _update_on_kvstore = False
    _optimized_names: Sequence[str] = ()  # the parameters, in the order by which the optimizer numbers them
    _preload_opt_states: str | None = None
    _preloaded_checksum: int | None = None  # of the weights that lay beside those states
    _is_training = False  # whether the last forward pass was

    def __init__(
        self,
        symbol: Symbol,
        data_names: Names = ("data",),
        label_names: Names = ("softmax_label",),
        logger: Any = logging,
        context: Context | Sequence[Context] | None = None,
        work_load_list: Sequence[float] | None = None,
        fixed_param_names: Names = None,
        state_names: Names = None,
        group2ctxs: Any = None,
        compression_params: Any = None,
    ) -> None:
        super().__init__(logger)
        if not isinstance(symbol, Symbol):
            raise InvalidType(f"Module: symbol must be a Symbol, not {type(symbol).__name__}")
        self._symbol = symbol
        self._context = as_contexts(context)
        self._work_load_list = [1] * len(self._context) if work_load_list is None else work_load_list
        require(
            len(self._work_load_list) == len(self._context),
            f"work_load_list has {len(self._work_load_list)} entries for {len(self._context)} contexts",
        )
        self._group2ctxs, self._compression_params = group2ctxs, compression_params

        self._data_names = check_input_names(symbol, data_names, "data", True)
        self._label_names = check_input_names(symbol, label_names, "label", False)
        self._state_names = check_input_names(symbol, state_names, "state", True)
        self._fixed_param_names = check_input_names(symbol, fixed_param_names, "fixed_param", True)
        inputs = {*self._data_names, *self._label_names, *self._state_names}
        self._param_names = [name for name in symbol.list_arguments() if name not in inputs]
        self._aux_names, self._output_names = symbol.list_auxiliary_states(), symbol.list_outputs()

        # The CPU's copy of the parameters. It is dirty while the devices have newer values.
        self._arg_params: Any = None
        self._aux_params: Any = None
        self._params_dirty = False

        self._exec_group: Any = None
        self._data_shapes: Any = None
        self._label_shapes: Any = None

    # Names and shapes

    @property
    def data_names(self) -> list[str]:
        return self._data_names

    @property
    def label_names(self) -> list[str]:
        """The names of the labels."""
        return self._label_names

    @property
    def output_names(self) -> list[str]:
        return self._output_names

    @property
    @needs(BOUND)
    def data_shapes(self) -> Any:
        return self._data_shapes

    @property
    @needs(BOUND)
    def label_shapes(self) -> Any:
        return self._label_shapes

    @property
    @needs(BOUND)
    def output_shapes(self) -> Any:
        return self._exec_group.get_output_shapes()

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
        if self._skips_bind(force_rebind):
            return
        require(for_training or not inputs_need_grad, "bind: inputs_need_grad needs for_training=True")
        if shared_module is not None and not self._can_share(shared_module):
            raise InvalidValue(
                "bind: shared_module must be a bound and initialized Module on at least as many contexts"
            )
        if self.binded and self._params_dirty:
            self._sync_params_from_devices()
        data, labels = describe_inputs(self.data_names, self.label_names, data_shapes, label_shapes)
        group = DataParallelExecutorGroup(
            self._symbol,
            self._context,
            self._work_load_list,
            data,
            labels,
            self._param_names,
            for_training,
            inputs_need_grad,
            shared_group=None if shared_module is None else shared_module._exec_group,
            logger=self.logger,
            fixed_param_names=self._fixed_param_names,
            grad_req=grad_req,
            state_names=self._state_names,
            group2ctxs=self._group2ctxs,
        )
        if shared_module is not None:
            self._share(shared_module)
        elif self.params_initialized:
            group.set_params(self._arg_params, self._aux_params)
            if self.binded:  # the zeros that were fetched from the devices are still no values
                group.unset_names |= self._exec_group.unset_names
        else:
            self._arg_params = _zeros_like(self._param_names, group.param_arrays)
            self._aux_params = _zeros_like(self._aux_names, group.aux_arrays)
        self._exec_group, self._total_exec_bytes = group, group._total_exec_bytes
        self._data_shapes, self._label_shapes, self._first_label_shapes = data, labels, labels
        self.for_training, self.inputs_need_grad, self._grad_req = for_training, inputs_need_grad, grad_req
        self.binded = True

    @needs(BOUND)
    def reshape(self, data_shapes: Any, label_shapes: Any = None) -> None:
        """Take batches of other shapes. `forward` calls this by itself when it has to."""
        label_names = self.label_names if label_shapes else []
        data, labels = describe_inputs(self.data_names, label_names, data_shapes, label_shapes)
        self._exec_group.reshape(data, labels)
        self._data_shapes, self._label_shapes = data, labels

    def _reshape_for(self, batch: Any) -> None:
        """Follow a change in the batches' shapes."""
        read = [name for name in self._label_names if name in self._exec_group.arg_names]
        known_labels = self._label_shapes or self._first_label_shapes or []
        label_names = [desc.name for desc in known_labels]
        batch = in_order(batch, self._exec_group.data_names, label_names or read)
        parts = batch if isinstance(batch, list) else [batch]
        first = parts[0]
        if isinstance(first, nd.NDArray | np.ndarray):
            raise InvalidType("forward takes a batch, not an array; wrap it as mx.io.DataBatch([array])")
        if len(first.data) < len(self._data_shapes):
            raise InvalidValue(f"forward: the batch has {len(first.data)} data arrays for {self._data_names}")
        labelled = getattr(first, "label", None) is not None and len(first.label) > 0
        # Batches without labels may have dropped the labels' shapes, which this one needs again.
        labels_are_back = labelled and self._first_label_shapes and not self._label_shapes
        shapes = batch_shapes(self._data_shapes, [part.data for part in parts])
        if shapes == [desc.shape for desc in self._data_shapes] and not labels_are_back:
            return
        data = _described(batch, "provide_data", self._exec_group.data_names)
        labels = _described(batch, "provide_label", label_names or read)
        if labelled and not labels and known_labels:
            labels = with_shapes(known_labels, batch_shapes(known_labels, [part.label for part in parts]))
        self.reshape(data or with_shapes(self._data_shapes, shapes), labels or None)

    # Parameters

    def _start_from(self, arg_params: Params, aux_params: Params) -> None:
        self._arg_params, self._aux_params, self.params_initialized = arg_params, aux_params, True

    def _can_share(self, other: Any) -> bool:
        is_ready = isinstance(other, Module) and other.binded and other.params_initialized
        return is_ready and len(other._context) >= len(self._context)

    def _share(self, other: Any) -> None:
        self._start_from(other._arg_params, other._aux_params)
        if other.optimizer_initialized:
            self.borrow_optimizer(other)

    def _keeps_params(self, force_init: bool) -> bool:
        if keeps := self.params_initialized and not force_init:
            warnings.warn("the parameters have values, and keep them unless force_init=True", stacklevel=4)
        return keeps

    @needs(INITIALIZED)
    def get_params(self) -> tuple[Params, Params]:
        if self._params_dirty:
            self._sync_params_from_devices()
        return self._arg_params, self._aux_params

    def _sync_params_from_devices(self) -> None:
        self._exec_group.get_params(self._arg_params, self._aux_params)
        self._params_dirty = False
        if self._update_on_kvstore:
            for name, weight in self._arg_params.items():
                if weight.stype == "row_sparse":  # the devices have only the last batch's rows
                    self._kvstore.pull(name, weight, ignore_sparse=False)

    def init_params(
        self,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        if self._keeps_params(force_init):
            return
        require(self.binded, "init_params: call bind() first")
        check_initializer(initializer)
        if self._params_dirty and initializer is None and allow_missing:
            self._sync_params_from_devices()  # what is not given stays as trained
        arg_params, aux_params = (
            copy.copy(arg_params),
            copy.copy(aux_params),
        )  # they may be our own, which grow
        self._add_unset_params(initializer, {*(arg_params or ()), *(aux_params or ())})
        tables = ("arg_params", self._arg_params, arg_params), ("aux_params", self._aux_params, aux_params)
        for argument, own, given in tables:
            if not allow_missing and (given is not None or initializer is None):
                missing = [name for name in own if name not in (given or ())]
                require(not missing, f"{argument} lacks {missing}; pass allow_missing=True to go on without")
            check_shapes(argument, own, given or {})

        attributes, unfilled = self._symbol.attr_dict(), set()
        for _, own, given in tables:
            for name in sorted(own):  # the order in which random numbers are drawn
                if given is not None and name in given:
                    copy_into(own[name], given[name], name)
                elif initializer is not None:
                    initializer(InitDesc(name, attributes.get(name)), own[name])
                elif name in self._exec_group.unset_names:
                    unfilled.add(name)
        self._exec_group.set_params(self._arg_params, self._aux_params, allow_extra)
        self._exec_group.unset_names |= unfilled
        self.params_initialized, self._params_dirty = True, False

    def _add_unset_params(self, initializer: Any, given: set[str]) -> None:
        """Make room on the CPU for what a checkpoint lacked and is about to get a value."""
        group = self._exec_group
        for own, names, arrays in (
            (self._arg_params, self._param_names, group.param_arrays),
            (self._aux_params, self._aux_names, group.aux_arrays),
        ):
            if lacking := set(names) - set(own):
                wanted = given if initializer is None else given | set(group.unset_weights())
                for name, copies in zip(names, arrays):
                    if name in lacking and name in wanted:
                        own[name] = copies[0].copyto(cpu())

    def set_params(
        self,
        arg_params: Any,
        aux_params: Any,
        allow_missing: bool = False,
        force_init: bool = True,
        allow_extra: bool = False,
    ) -> None:
        if not allow_missing:
            super().set_params(arg_params, aux_params, False, force_init, allow_extra)
        elif not self._keeps_params(force_init):
            require(self.binded, "set_params: call bind() first")
            self._exec_group.set_params(arg_params or {}, aux_params or {}, allow_extra)
            self.params_initialized = self._params_dirty = True

    # The optimizer

    @needs(BOUND, INITIALIZED)
    def init_optimizer(
        self,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIMIZER_PARAMS,
        force_init: bool = False,
    ) -> None:
        if self._skips_optimizer(force_init):
            return
        self._params_dirty |= not set(self._param_names) <= set(self._arg_params)  # a partial checkpoint
        arg_params, _ = self.get_params()
        store, inside = choose_kvstore(kvstore, len(self._context), arg_params)
        workers = store.num_workers if store and "dist" in store.type and "_sync" in store.type else 1
        copies = 1 if inside else len(self._context)
        names = dict(enumerate(name for name in self._param_names for _ in range(copies)))
        scale = 1.0 / (self._exec_group.batch_size * workers)
        optimizer = self._make_optimizer(optimizer, dict(optimizer_params or ()), names, scale)
        if store:
            if self._compression_params:
                store.set_gradient_compression(self._compression_params)
            if inside:
                store.set_optimizer(optimizer)
            fill_kvstore(store, self._exec_group.param_arrays, arg_params, self._param_names, inside)
            self._params_dirty |= team_of(store).size > 1  # the devices now have rank 0's weights
        self._optimizer, self._kvstore, self._update_on_kvstore = optimizer, store, inside
        self._updater = None if inside else opt.get_updater(optimizer)
        self._optimized_names = self._param_names
        self.optimizer_initialized = True
        measuring.attach(self.train_state, self)
        if self._preload_opt_states is not None:
            self._load_checkpoints_states(self._preload_opt_states)
            self._preload_opt_states = None

    def _load_checkpoints_states(self, path: str) -> None:
        self.load_optimizer_states(path)
        saved_with = getattr(self._active_updater(), "_appendix", {}).get("weights")
        if self._preloaded_checksum is not None and saved_with not in (None, self._preloaded_checksum):
            self.optimizer_initialized = False
            raise InvalidValue(
                f"{path} was saved with other weights than those in the .params file beside it. Load an "
                "earlier checkpoint, or this one without its states; to use them all the same, call "
                "load_optimizer_states after init_optimizer"
            )

    def _make_optimizer(
        self, optimizer: Any, options: dict[str, Any], names: dict[int, str], scale: float
    ) -> Any:
        if isinstance(optimizer, str):
            defaults = {"sym": self._symbol, "param_idx2name": names, "rescale_grad": scale}
            return opt.create(optimizer, **(defaults | options))
        if not isinstance(optimizer, opt.Optimizer):
            raise InvalidType(f"optimizer must be an Optimizer or the name of one, not {optimizer!r}")
        if optimizer.rescale_grad != scale:
            warnings.warn(
                f"the optimizer's rescale_grad is {optimizer.rescale_grad}, but gradients are sums over "
                f"the batch: {scale} would give their mean",
                stacklevel=4,
            )
        optimizer.idx2name = optimizer.idx2name or names
        return optimizer

    def borrow_optimizer(self, shared_module: "Module") -> None:
        """Use another module's optimizer, and its states."""
        require(shared_module.optimizer_initialized, "borrow_optimizer: shared_module has no optimizer yet")
        for name in ("_optimizer", "_kvstore", "_update_on_kvstore", "_updater"):
            setattr(self, name, getattr(shared_module, name))
        theirs, ours = shared_module._optimized_names, self._param_names
        self._optimized_names = theirs if theirs != ours and set(ours) <= set(theirs) else ours
        self.optimizer_initialized = True
        measuring.attach(self.train_state, self)

    @needs(OPTIMIZING)
    def save_optimizer_states(self, fname: FilePath) -> None:
        """Write the optimizer's states, such as momentum, to a file."""
        if self._update_on_kvstore:
            self._kvstore.save_optimizer_states(fname)
        else:
            save_bytes(fname, self._updater.get_states())

    @needs(OPTIMIZING)
    def load_optimizer_states(self, fname: FilePath) -> None:
        """Read what `save_optimizer_states` wrote."""
        if self._update_on_kvstore:
            self._kvstore.load_optimizer_states(fname)
        else:
            load_states(self._updater, fname)
        updater = self._active_updater()
        counts_steps = updater and updater.states and isinstance(updater.optimizer, _COUNTING)
        if counts_steps and not (updater.optimizer.num_update or updater.optimizer._update_counts()):
            warnings.warn(
                f"{local_path(fname)} holds no count, so {type(updater.optimizer).__name__} counts its "
                "updates from 0, as in MXNet. Give the optimizer the count as begin_num_update",
                stacklevel=3,
            )

    # One step

    @needs(BOUND, INITIALIZED)
    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        training = self._is_training = self.for_training if is_train is None else is_train
        if training:
            self.train_state.begin_step()  # starts the clock; the records are known once the shapes are
        else:
            self.train_state.settle_output_loss()
        self._reshape_for(data_batch)
        self._exec_group.check_weights()
        self._exec_group.forward(data_batch, is_train)
        if training:
            self.train_state.begin_step(measuring.records_in(data_batch, self._data_shapes))

    @needs(BOUND, INITIALIZED, "for_training")
    def backward(self, out_grads: Any = None) -> None:
        self._exec_group.backward(out_grads)

    @needs(BOUND, INITIALIZED)
    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        return self._exec_group.get_outputs(merge_multi_context)

    @needs(BOUND, INITIALIZED, "inputs_need_grad")
    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        return self._exec_group.get_input_grads(merge_multi_context)

    @needs(BOUND, INITIALIZED)
    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        return self._exec_group.get_states(merge_multi_context)

    @needs(BOUND, INITIALIZED)
    def set_states(self, states: Any = None, value: float | None = None) -> None:
        self._exec_group.set_states(states, value)

    @needs(BOUND)
    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        self._exec_group.update_metric(eval_metric, labels, pre_sliced)
        if self._is_training and not self._loss_heads:
            measuring.note_metric(self.train_state, eval_metric, [self])

    @needs(BOUND)
    def install_monitor(self, mon: Any) -> None:
        self._exec_group.install_monitor(mon)

    @needs(BOUND)
    def prepare(self, data_batch: Any, sparse_row_id_fn: Callable | None = None) -> None:
        if sparse_row_id_fn is None:
            return
        if not self._update_on_kvstore:
            warnings.warn("sparse_row_id_fn is not needed: no kvstore holds the weights", stacklevel=3)
            return
        row_ids = sparse_row_id_fn(data_batch)
        weights = dict(zip(self._param_names, self._exec_group.param_arrays))
        if not isinstance(row_ids, dict) or not set(row_ids) <= set(weights):
            raise InvalidValue(f"sparse_row_id_fn must return a dict of row ids for some of {list(weights)}")
        for name, rows in row_ids.items():
            if weights[name][0].stype == "row_sparse":
                self._kvstore.row_sparse_pull(name, weights[name], row_ids=rows)
            else:
                warnings.warn(f"sparse_row_id_fn names {name!r}, which is not row_sparse", stacklevel=3)

    @needs(BOUND, INITIALIZED, OPTIMIZING)
    def update(self) -> None:
        self._params_dirty = True
        weights, grads = self._exec_group.param_arrays, self._exec_group.grad_arrays
        names = self._optimized_names
        if names is not self._param_names:  # a bucket that lists its parameters in another order
            own = dict(zip(self._param_names, zip(weights, grads)))
            weights, grads = zip(*(own.get(name, ([None], [None])) for name in names))
        if self._update_on_kvstore:
            update_in_kvstore(weights, grads, self._kvstore, names)
        else:
            update_on_devices(weights, grads, self._updater, len(self._context), self._kvstore, names)
        measuring.note_update(self.train_state, [self])

    # Checkpoints

    @staticmethod
    def load(prefix: FilePath, epoch: int, load_optimizer_states: bool = False, **kwargs: Any) -> "Module":
        """A module from a checkpoint, still to be bound. The keywords are the constructor's."""
        symbol, arg_params, aux_params = load_checkpoint(prefix, epoch)
        module = Module(symbol, **kwargs)
        module._start_from(arg_params, aux_params)
        if load_optimizer_states:
            module._preload_opt_states = epoch_file(prefix, epoch, "states")
            module._preloaded_checksum = checksum(arg_params)
        return module

    def save_checkpoint(
        self, prefix: FilePath, epoch: int, save_optimizer_states: bool = False, remove_amp_cast: bool = True
    ) -> None:
        """Write `PREFIX-symbol.json`, `PREFIX-EPOCH.params` and, if asked, `PREFIX-EPOCH.states`."""
        weights, states = epoch_file(prefix, epoch), epoch_file(prefix, epoch, "states")
        # A subclass's own way of saving may expect its file to be there at once.
        is_plain = all(getattr(type(self), name) is getattr(Module, name) for name in _SAVING_METHODS)
        with saving_together() if is_plain else nullcontext():
            self._symbol.save(symbol_file(prefix), remove_amp_cast=remove_amp_cast)
            self.save_params(weights)
            if save_optimizer_states and is_plain and self.optimizer_initialized and self._active_updater():
                stamp = appendix({"weights": checksum(self.get_params()[0])})
                save_bytes(states, self._active_updater().get_states() + stamp)
            elif save_optimizer_states:
                self.save_optimizer_states(states)
        log_saved("checkpoint", weights)
        if save_optimizer_states:
            log_saved("optimizer state", states)

    def _active_updater(self) -> opt.Updater | Any:
        """The Updater in use; None for a kvstore that has its own kind."""
        updater = getattr(self._kvstore, "_updater", None) if self._update_on_kvstore else self._updater
        return updater if isinstance(updater, opt.Updater) else None

    def _parts(self) -> list[Any]:
        return [self]

    @cached_property
    def _loss_heads(self) -> list[int]:
        return measuring.loss_heads(self._symbol)

    @cached_property
    def _output_layers(self) -> list[measuring.OutputLayer]:
        return measuring.output_layers(self._symbol)


def _described(batch: Any, attribute: str, names: Sequence[str]) -> list[Any]:
    """A batch's own descriptions of these inputs, if it has them all."""
    descs = {desc[0]: desc for desc in getattr(batch, attribute, None) or ()}
    return [descs[name] for name in names] if descs.keys() >= set(names) else []


def _zeros_like(names: Sequence[str], arrays: Sequence[Sequence[Any]]) -> Params:
    return {
        name: nd.zeros(first.shape, cpu(), dtype=first.dtype, stype=first.stype)
        for name, (first, *_) in zip(names, arrays)
    }
