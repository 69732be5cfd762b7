"""`Trainer`: applies an optimizer to parameters, on one device or several."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from mxparams import autograd
from mxparams import kvstore as kv
from mxparams import optimizer as opt
from mxparams._formats.atomic import save_bytes
from mxparams._formats.files import FilePath
from mxparams.context import Context
from mxparams.gluon.errors import Mismatch, StaleGradient, expect
from mxparams.gluon.parameter import Parameter, ParameterDict
from mxparams.kvstore.kvstore import load_states
from mxparams.kvstore.updates import choose_kvstore, pushpull_all
from mxparams.ndarray import NDArray
from mxparams.ops.errors import kind_of
from mxparams.training.team import team_of
from mxparams.training.train_state import AGGREGATED, FINISHED, TrainState


class Trainer:
    """Updates parameters from their gradients, with an optimizer or with its name and `optimizer_params`.

    kvstore: sums the gradients of several contexts, and holds row_sparse weights.
    compression_params: how that store rounds gradients; see `KVStore.set_gradient_compression`.
    update_on_kvstore: whether the optimizer runs once, in the store, or else on each context.

    `train_state` has the `StateEntry` keys and their present values; see `report`.
    """

    _amp_loss_scaler: Any = None  # `contrib.amp` sets it
    _amp_resumed: Any = None  # the loss scale of the checkpoint that was loaded

    def __init__(
        self,
        params: Any,
        optimizer: Any,
        optimizer_params: Mapping[str, Any] | None = None,
        kvstore: Any = "device",
        compression_params: Mapping[str, Any] | None = None,
        update_on_kvstore: bool | None = None,
    ) -> None:
        self._params = _ordered_parameters(params)
        self._param2idx = {param.name: index for index, param in enumerate(self._params)}
        self._contexts = _common_contexts(self._params)
        by_index = dict(enumerate(self._params))
        if isinstance(optimizer, opt.Optimizer):
            if optimizer_params:
                raise Mismatch("optimizer_params go with an optimizer's name, not with an Optimizer")
            optimizer.param_dict = by_index
        else:
            optimizer = opt.create(optimizer, param_dict=by_index, **(optimizer_params or {}))
        self._optimizer, self._scale = optimizer, optimizer.rescale_grad
        self._updaters = [opt.get_updater(optimizer) for _ in self._contexts]

        is_distributed = isinstance(kvstore, str) and "dist" in kvstore
        team = team_of(kv.create(kvstore) if is_distributed else kvstore)
        self.train_state = TrainState()
        self.train_state.attach(team, len(self._contexts), partial(getattr, self, "learning_rate"))
        self.train_state.restart_clock()
        self._loaded_updater: Any = None  # a store's, from `load_states` until the next step
        self._checkpoints: dict[str, Any] = {}
        self._reached: set[Parameter] = set()  # as in MXNet, a store's weight needs only one backward pass

        self._kvstore_params = {"kvstore": kvstore, "update_on_kvstore": update_on_kvstore}
        self._compression_params = compression_params
        self._reset_kvstore()
        for param in self._params:
            param._set_trainer(self)
        self._unshared = set(self._params) if team.size > 1 else set()
        for param in self._params:
            self._share(param)

    @property
    def optimizer(self) -> Any:
        """The optimizer in use."""
        return self._optimizer

    @property
    def learning_rate(self) -> float:
        """The rate now in force."""
        return self._optimizer.learning_rate

    def set_learning_rate(self, lr: float) -> None:
        """Change the rate. With a scheduler that is an error."""
        self._optimizer.set_learning_rate(lr)

    def report(self, loss: Any = None, score: Any = None, epoch_end: bool = False) -> None:
        """Tell `train_state` a step's loss, a validation score, or that an epoch is over. No GPU waits."""
        self.train_state.report(loss, score, epoch_end)

    # Steps.

    def step(self, batch_size: float, ignore_stale_grad: bool = False) -> None:
        """Update the parameters from their gradients, summed over the contexts and divided by `batch_size`.

        One that no backward pass has reached since the last step is an error, unless `ignore_stale_grad`.
        """
        self._optimizer.rescale_grad = self._scale / batch_size
        self._prepare()
        if not ignore_stale_grad:
            self._refuse_stale()
        with autograd.pause():  # many scripts take their steps inside the recording
            if not (self._update_on_kvstore and self._has_overflowed()):  # a store would update at once
                self._allreduce_grads()
                self._update(ignore_stale_grad)
        self._count_step(batch_size)

    def allreduce_grads(self) -> None:
        """The first half of `step`: give each context the sum of the gradients, to be clipped, say."""
        self._prepare_half_step("allreduce_grads")
        with autograd.pause():
            self._allreduce_grads()
        self.train_state.set(AGGREGATED, True)
        self.train_state.set(FINISHED, self.train_state["parallelism"])

    def update(self, batch_size: float, ignore_stale_grad: bool = False) -> None:
        """The second half of `step`."""
        self._prepare_half_step("update")
        self._optimizer.rescale_grad = self._scale / batch_size
        if not ignore_stale_grad:
            self._refuse_stale()
        with autograd.pause():
            self._update(ignore_stale_grad)
        self._count_step(batch_size)

    def _count_step(self, batch_size: Any) -> None:
        self._loaded_updater = None
        # An array as the batch size may be on a GPU, which must not be made to wait.
        self.train_state.end_step(0 if isinstance(batch_size, NDArray) else batch_size)
        self.train_state.set(AGGREGATED, self._is_aggregated)
        self.train_state.set(FINISHED, self._finished_replicas)

    def _is_aggregated(self) -> bool:
        """Whether no backward pass has come since the last step."""
        return not any(weight._fresh_grad for _, param in self._trained() for weight in param._data)

    def _finished_replicas(self) -> int:
        return self.train_state["parallelism"] if self._is_aggregated() else 0

    def _prepare_half_step(self, method: str) -> None:
        self._prepare()
        expect(not self._update_on_kvstore, f"{method}() needs a Trainer made with update_on_kvstore=False")

    def _refuse_stale(self) -> None:
        for param in self._params:
            if param._grad_req != "null" and param not in self._reached:
                for weight in param._check_and_get(param._data, list):
                    if not weight._fresh_grad:
                        raise StaleGradient(
                            f"no backward pass has reached Parameter '{param.name}' on {weight.context} "
                            "since the last step. If that is intended, ignore_stale_grad=True skips it"
                        )

    def _has_overflowed(self) -> bool:
        if self._amp_loss_scaler is None:
            return False
        is_shared = self._update_on_kvstore and self._kvstore.num_workers > 1  # they must all skip, or none
        expect(not is_shared, "with several workers, amp needs a Trainer made with update_on_kvstore=False")
        return self._amp_loss_scaler.has_overflow(self._params)

    def _trained(self) -> list[tuple[int, Parameter]]:
        return [(index, param) for index, param in enumerate(self._params) if param._grad is not None]

    def _allreduce_grads(self) -> None:
        if self._kvstore is None:
            return
        dense = []
        for index, param in self._trained():
            targets = param._data if self._update_on_kvstore else param._grad
            if param._stype == param._grad_stype == "default":
                dense.append((index, param._grad, targets))
                continue
            self._kvstore.push(index, param._grad)
            if param._stype == "default":  # the rows of a sparse weight are fetched when they are needed
                self._kvstore.pull(index, targets, ignore_sparse=False)
        pushpull_all(self._kvstore, dense)

    def _update(self, ignore_stale_grad: bool = False) -> None:
        trained = self._trained()
        if self._update_on_kvstore:
            for _, param in trained:
                for weight in param._data:
                    if weight._fresh_grad:
                        weight._fresh_grad = False
                        self._reached.add(param)
            return
        if self._has_overflowed():
            return
        for device, updater in enumerate(self._updaters):
            indices, grads, weights = [], [], []
            for index, param in trained:
                weight = param._data[device]
                if not ignore_stale_grad or weight._fresh_grad:
                    weight._fresh_grad = False
                    indices.append(index)
                    grads.append(param._grad[device])
                    weights.append(weight)
            updater(indices, grads, weights)

    # Files.

    def save_states(self, fname: FilePath) -> None:
        """Write the optimizer and its states, such as momenta."""
        save_bytes(fname, self._active_updaters()[0].get_states(dump_optimizer=True))

    def load_states(self, fname: FilePath) -> None:
        """Take over the optimizer and states that `save_states` wrote, here or in MXNet."""
        updaters = self._active_updaters()
        for updater in updaters:
            load_states(updater, fname)
        self._optimizer = updaters[0].optimizer
        self._optimizer.param_dict = dict(enumerate(self._params))
        for updater in (*updaters, *self._updaters):
            updater.optimizer = self._optimizer
        self._loaded_updater = updaters[0] if self._update_on_kvstore else None

    def save_checkpoint(self, prefix: FilePath, net: Any = None, data: Any = None) -> str:
        """Save all that the run needs to go on exactly, and return the name of the file of weights.

        net: the Block. Without it, only this Trainer's parameters are saved, under their own names.
        data: the iterator, or a DataLoader in an `mx.training.Resumable`, to save its position too.
        """
        from mxparams._resume import trainer

        return trainer.save(self, prefix, net, data)

    def load_checkpoint(self, prefix: FilePath, net: Any = None, data: Any = None) -> bool:
        """Go on from the newest whole checkpoint of `save_checkpoint`, and say whether there was one."""
        from mxparams._resume import trainer

        return trainer.load(self, prefix, net, data)

    def _active_updaters(self) -> list[Any]:
        self._prepare()
        return [self._kvstore._updater] if self._update_on_kvstore else self._updaters

    # The store. It is made at the first step, when the weights have their shapes.

    def _prepare(self) -> None:
        if not self._kv_initialized:
            self._init_kvstore()
        if self._params_to_init:
            with autograd.pause():
                self._init_params()

    def _reset_kvstore(self) -> None:
        self._kvstore: Any = None
        self._update_on_kvstore: bool | None = None
        self._kv_initialized, self._params_to_init = False, list(self._params)

    def _init_kvstore(self) -> None:
        store, wish = self._kvstore_params["kvstore"], self._kvstore_params["update_on_kvstore"]
        if any(param._stype != "default" for param in self._params):
            expect(store is not None and wish is not False, "sparse weights can only be updated on a kvstore")
            store = kv.create(store) if isinstance(store, str) else store
            inside = True
        else:
            weights = {param.name: param._data[0] for param in self._params if param._data}
            store, inside = choose_kvstore(store, len(self._contexts), weights)
            has_sparse_grads = any(param._grad_stype != "default" for param in self._params)
            inside = (inside and not has_sparse_grads and not self._amp_loss_scaler) if wish is None else wish
        if store is not None:
            if self._compression_params:
                store.set_gradient_compression(self._compression_params)
            if inside:
                expect(store.is_capable("optimizer"), f"{type(store).__name__} needs update_on_kvstore=False")
                store.set_optimizer(self._optimizer)
                if self._loaded_updater:  # the weights were loaded after the states, which dropped the store
                    store._set_updater(self._loaded_updater)
            self._kvstore, self._update_on_kvstore = store, inside
        self._kv_initialized = True

    def _init_params(self) -> None:
        """Give the store those weights that have got their values since the last call."""
        waiting = self._params_to_init if self._kvstore is not None else []
        for param in waiting:
            if param._data and param._stype == "default":
                self._kvstore.broadcast(self._param2idx[param.name], param._data[0], param._data)
            elif param._data:
                self._kvstore.init(self._param2idx[param.name], param._data[0])
        self._params_to_init = [param for param in waiting if not param._data]

    def _share(self, param: Parameter) -> None:
        """Start a weight at rank 0's values as soon as it has any, so before its first gradient."""
        if param in self._unshared and param._data:
            from mxparams.kvstore.distributed import take_from_first

            self._unshared.remove(param)
            with autograd.pause():
                copies = [copy.detach() for copy in param._data]
                take_from_first(self.train_state.team, self._param2idx[param.name], copies)

    def _weight_replaced(self, param: Parameter) -> None:
        """Drop a store that holds the old values of a weight."""
        self._share(param)
        if self._update_on_kvstore and param not in self._params_to_init:
            if isinstance(self._kvstore, kv.KVStore):  # the script's own store will be filled again
                for index in range(len(self._params)):
                    self._kvstore._values.pop(index, None)
            self._reset_kvstore()

    def _row_sparse_pull(
        self, parameter: Parameter, out: Any, row_id: NDArray | None, full_idx: bool = False
    ) -> None:
        index = self._param2idx[parameter.name]
        with autograd.pause():
            self._prepare()
            if full_idx:
                self._kvstore.pull(index, out, ignore_sparse=False)
            else:
                self._kvstore.row_sparse_pull(index, out, row_ids=row_id)


def _ordered_parameters(params: Any) -> list[Parameter]:
    """A dict's parameters go by name, since their numbers are the keys in `.states` files."""
    if isinstance(params, Mapping | ParameterDict):
        params = [params[name] for name in sorted(params)]
    expect(isinstance(params, list | tuple), f"params must be a dict or list, not {kind_of(params)}")
    expect(params, "Trainer was given no parameters; collect_params() finds those of a block's children too")
    for param in params:
        expect(isinstance(param, Parameter), f"params must hold Parameters, not {kind_of(param)}")
    return list(params)


def _common_contexts(params: list[Parameter]) -> list[Context]:
    first, contexts = params[0].name, params[0].list_ctx()
    for param in params:
        if param.list_ctx() != contexts:
            raise Mismatch(f"'{first}' is on {contexts}, but '{param.name}' is on {param.list_ctx()}")
    return contexts
