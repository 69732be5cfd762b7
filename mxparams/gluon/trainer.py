"""`Trainer`: applies an optimizer to parameters, on one device or several."""

from collections.abc import Mapping
from typing import Any

from mxparams import autograd
from mxparams import kvstore as kv
from mxparams import optimizer as opt
from mxparams.formats.atomic import save_bytes
from mxparams.formats.files import FilePath
from mxparams.gluon.errors import Mismatch, StaleGradient, expect
from mxparams.gluon.parameter import Parameter, ParameterDict
from mxparams.kvstore.kvstore import load_states
from mxparams.kvstore.updates import choose_kvstore
from mxparams.ndarray import NDArray


class Trainer:
    """Updates parameters from their gradients, with an optimizer or with its name and `optimizer_params`.

    kvstore: sums the gradients of several contexts, and holds row_sparse weights.
    compression_params: how that store rounds gradients; see `KVStore.set_gradient_compression`.
    update_on_kvstore: whether the optimizer runs once, in the store, or else on each context.
    """

    def __init__(
        self,
        params: Any,
        optimizer: Any,
        optimizer_params: Mapping[str, Any] | None = None,
        kvstore: Any = "device",
        compression_params: Mapping[str, Any] | None = None,
        update_on_kvstore: bool | None = None,
    ) -> None:
        self._params = _listed(params)
        self._param2idx = {param.name: index for index, param in enumerate(self._params)}
        self._contexts = self._params[0].list_ctx()
        for param in self._params:
            if param.list_ctx() != self._contexts:
                first = self._params[0].name
                raise Mismatch(
                    f"'{first}' is on {self._contexts}, but '{param.name}' is on {param.list_ctx()}"
                )

        by_index = dict(enumerate(self._params))
        if isinstance(optimizer, opt.Optimizer):
            expect(
                not optimizer_params, "optimizer_params go with an optimizer's name, not with an Optimizer"
            )
            optimizer.param_dict = by_index
        else:
            optimizer = opt.create(optimizer, param_dict=by_index, **(optimizer_params or {}))
        self._optimizer, self._scale = optimizer, optimizer.rescale_grad
        self._updaters = [opt.get_updater(optimizer) for _ in self._contexts]

        self._kvstore_params = {"kvstore": kvstore, "update_on_kvstore": update_on_kvstore}
        self._compression_params = compression_params
        self._reset_kvstore()
        for param in self._params:
            param._set_trainer(self)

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
            self._allreduce_grads()
            self._update(ignore_stale_grad)

    def allreduce_grads(self) -> None:
        """The first half of `step`: give each context the sum of the gradients, to be clipped, say."""
        self._prepare_half_step("allreduce_grads")
        with autograd.pause():
            self._allreduce_grads()

    def update(self, batch_size: float, ignore_stale_grad: bool = False) -> None:
        """The second half of `step`."""
        self._prepare_half_step("update")
        self._optimizer.rescale_grad = self._scale / batch_size
        if not ignore_stale_grad:
            self._refuse_stale()
        with autograd.pause():
            self._update(ignore_stale_grad)

    def _prepare_half_step(self, method: str) -> None:
        self._prepare()
        expect(not self._update_on_kvstore, f"{method}() needs a Trainer made with update_on_kvstore=False")

    def _refuse_stale(self) -> None:
        for param in self._params:
            if param._grad_req != "null":
                for weight in param._check_and_get(param._data, list):
                    if not weight._fresh_grad:
                        raise StaleGradient(
                            f"no backward pass has reached Parameter '{param.name}' on {weight.context} "
                            "since the last step. If that is intended, ignore_stale_grad=True skips it"
                        )

    def _trained(self) -> list[tuple[int, Parameter]]:
        return [(index, param) for index, param in enumerate(self._params) if param._grad is not None]

    def _allreduce_grads(self) -> None:
        if self._kvstore is None:
            return
        for index, param in self._trained():
            targets = param._data if self._update_on_kvstore else param._grad
            if param._stype == param._grad_stype == "default":
                self._kvstore.pushpull(index, param._grad, out=targets)
                continue
            self._kvstore.push(index, param._grad)
            if param._stype == "default":  # the rows of a sparse weight are fetched when they are needed
                self._kvstore.pull(index, targets, ignore_sparse=False)

    def _update(self, ignore_stale_grad: bool = False) -> None:
        if self._update_on_kvstore:
            return
        trained = self._trained()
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
            store, inside = kv.create(store) if isinstance(store, str) else store, True
        else:
            weights = {param.name: param._data[0] for param in self._params if param._data}
            store, inside = choose_kvstore(store, len(self._contexts), weights)
            has_sparse_grads = any(param._grad_stype != "default" for param in self._params)
            inside = inside and not has_sparse_grads if wish is None else wish
        if store is not None:
            if self._compression_params:
                store.set_gradient_compression(self._compression_params)
            if inside:
                expect(store.is_capable("optimizer"), f"{type(store).__name__} needs update_on_kvstore=False")
                store.set_optimizer(self._optimizer)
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

    def _weight_replaced(self, param: Parameter) -> None:
        """Drop a store that holds the old values of a weight."""
        if self._update_on_kvstore and param not in self._params_to_init:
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


def _listed(params: Any) -> list[Parameter]:
    """A dict's parameters go by name, since their numbers are the keys in `.states` files."""
    if isinstance(params, Mapping | ParameterDict):
        params = [params[name] for name in sorted(params)]
    expect(isinstance(params, list | tuple), f"params must be a dict or list, not a {type(params).__name__}")
    expect(params, "Trainer was given no parameters; collect_params() finds those of a block's children too")
    for param in params:
        expect(isinstance(param, Parameter), f"params must hold Parameters, not a {type(param).__name__}")
    return list(params)
