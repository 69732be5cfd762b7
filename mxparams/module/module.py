"""Module: one symbol, trained on one device or data-parallel on several."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any

from mxparams import optimizer as opt
from mxparams.formats.atomic import save_bytes, saving_together
from mxparams.formats.files import FilePath, local_path
from mxparams.formats.states import appendix
from mxparams.kvstore.kvstore import load_states
from mxparams.kvstore.updates import choose_kvstore, fill_kvstore, update_in_kvstore, update_on_devices
from mxparams.module import measuring
from mxparams.module.checkpoint import checksum, epoch_file, load_checkpoint, log_saved, symbol_file
from mxparams.module.checks import BOUND, INITIALIZED, OPTIMIZING, needs
from mxparams.module.graph_module import GraphModule
from mxparams.module.interface import DEFAULT_OPTIMIZER_PARAMS
from mxparams.ops.errors import InvalidType, InvalidValue, require
from mxparams.training.team import team_of

_COUNTING = (opt.Adam, opt.Adamax, opt.Nadam, opt.FTML, opt.LAMB)  # their steps depend on the update count
_SAVING_METHODS = ("save_params", "save_optimizer_states")


class Module(GraphModule):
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

    def _share(self, other: Any) -> None:
        super()._share(other)
        if other.optimizer_initialized:
            self.borrow_optimizer(other)

    def _sync_params_from_devices(self) -> None:
        super()._sync_params_from_devices()
        if self._update_on_kvstore:
            for name, weight in self._arg_params.items():
                if weight.stype == "row_sparse":  # the devices have only the last batch's rows
                    self._kvstore.pull(name, weight, ignore_sparse=False)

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

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        training = self._is_training = self.for_training if is_train is None else is_train
        if not training:
            self.train_state.settle_output_loss()
        else:
            self.train_state.begin_step()  # starts the clock; the records are known once the shapes are
        super().forward(data_batch, is_train)
        if training:
            self.train_state.begin_step(measuring.records_in(data_batch, self._data_shapes))

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        super().update_metric(eval_metric, labels, pre_sliced)
        if self._is_training and not self._loss_heads:
            measuring.note_metric(self.train_state, eval_metric, [self])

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
