"""SequentialModule: a chain of modules, each fed by the one before."""

import copy
import logging
from collections import Counter
from typing import Any

from mxparams.module import measuring
from mxparams.module.base_module import DEFAULT_INITIALIZER, DEFAULT_OPTIMIZER_PARAMS, BaseModule
from mxparams.module.checkpoint import Params
from mxparams.module.checks import BOUND, INITIALIZED, OPTIMIZING, needs
from mxparams.ops.errors import InvalidValue, Unsupported, require


class SequentialModule(BaseModule):
    """Modules run one after another. Add them with `add`, then use the chain as one module."""

    META_TAKE_LABELS = "take_labels"
    META_AUTO_WIRING = "auto_wiring"

    _is_training = False  # whether the last forward pass was

    def __init__(self, logger: Any = logging) -> None:
        super().__init__(logger)
        self._modules: list[Any] = []
        self._labelled: list[bool] = []
        self._auto_wired: list[bool] = []

    def add(self, module: Any, *, take_labels: bool = False, auto_wiring: bool = False) -> "SequentialModule":
        """Append a module and return the chain.

        With `take_labels` it gets the batch's labels and feeds the metric. With `auto_wiring` it takes
        the previous outputs by position, whatever their names.
        """
        self._modules.append(module)
        self._labelled.append(take_labels)
        self._auto_wired.append(auto_wiring)
        self.binded = self.params_initialized = self.optimizer_initialized = False
        return self

    @property
    def data_names(self) -> list[str]:
        return self._modules[0].data_names if self._modules else []

    @property
    def output_names(self) -> list[str]:
        return self._modules[-1].output_names if self._modules else []

    @property
    @needs(BOUND)
    def data_shapes(self) -> Any:
        return self._modules[0].data_shapes

    @property
    @needs(BOUND)
    def label_shapes(self) -> Any:
        return self._label_shapes

    @property
    @needs(BOUND)
    def output_shapes(self) -> Any:
        return self._modules[-1].output_shapes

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
        if shared_module is not None:
            raise Unsupported("SequentialModule.bind does not take a shared_module")
        require(self._modules, "SequentialModule.bind: add a module first")
        self._input_names = []
        for index, module in enumerate(self._modules):
            if self._auto_wired[index]:
                names = module.data_names
                if len(names) != len(data_shapes):
                    raise InvalidValue(f"module {index} takes {names}, but gets {data_shapes}")
                data_shapes = [(name, desc[1]) for name, desc in zip(names, data_shapes)]
            module.bind(
                data_shapes=data_shapes,
                label_shapes=label_shapes if self._labelled[index] else None,
                for_training=for_training,
                inputs_need_grad=inputs_need_grad or (for_training and index > 0),
                force_rebind=force_rebind,
                shared_module=None,
                grad_req=grad_req,
            )
            self._input_names.append([desc[0] for desc in data_shapes])
            data_shapes = module.output_shapes
        self._label_shapes = label_shapes if any(self._labelled) else None
        self.for_training, self.inputs_need_grad, self.binded = for_training, inputs_need_grad, True

    @needs(BOUND, INITIALIZED)
    def get_params(self) -> tuple[Params, Params]:
        args, auxs = zip(*(module.get_params() for module in self._modules))
        return _merged(args), _merged(auxs)

    @needs(BOUND)
    def init_params(
        self,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        if self.params_initialized and not force_init:
            return
        options = {"allow_missing": allow_missing, "force_init": force_init, "allow_extra": allow_extra}
        uses: Counter[str] = Counter()
        for module in self._modules:
            module.init_params(
                initializer=initializer, arg_params=arg_params, aux_params=aux_params, **options
            )
            uses.update(name for params in module.get_params() for name in params)
        repeated = [name for name, count in uses.items() if count > 1]
        require(not repeated, f"several modules of the chain have parameters named {repeated}")
        self.params_initialized = True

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
        options = {"kvstore": kvstore, "optimizer": optimizer, "optimizer_params": optimizer_params}
        for module in self._modules:
            module.init_optimizer(**options, force_init=force_init)
        self.optimizer_initialized = True
        if parts := self._parts():
            measuring.attach(self.train_state, parts[0])

    def _parts(self) -> list[Any]:
        return [part for module in self._modules if hasattr(module, "_parts") for part in module._parts()]

    @needs(BOUND, INITIALIZED)
    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        self._is_training = self.for_training if is_train is None else is_train
        if not self._is_training:
            self.train_state.settle_output_loss()
        else:
            self.train_state.begin_step(measuring.records_in(data_batch, self.data_shapes))
        self._modules[0].forward(data_batch, is_train=is_train)
        for previous, module, names in zip(self._modules, self._modules[1:], self._input_names[1:]):
            batch = copy.copy(data_batch)
            batch.data = previous.get_outputs()
            batch.provide_data = [(name, array.shape) for name, array in zip(names, batch.data)]
            module.forward(batch, is_train=is_train)

    @needs(BOUND, INITIALIZED)
    def backward(self, out_grads: Any = None) -> None:
        for module in reversed(self._modules[1:]):
            module.backward(out_grads=out_grads)
            out_grads = module.get_input_grads()
        self._modules[0].backward(out_grads=out_grads)

    @needs(BOUND, INITIALIZED, OPTIMIZING)
    def update(self) -> None:
        for module in self._modules:
            module.update()
        measuring.note_update(self.train_state, self._parts())

    @needs(BOUND, INITIALIZED)
    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        return self._modules[-1].get_outputs(merge_multi_context=merge_multi_context)

    @needs(BOUND, INITIALIZED, "inputs_need_grad")
    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        return self._modules[0].get_input_grads(merge_multi_context=merge_multi_context)

    @needs(BOUND, INITIALIZED)
    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        extra = [True] if pre_sliced else []  # users' older modules lack this argument
        for module, labelled in zip(self._modules, self._labelled):
            if labelled:
                module.update_metric(eval_metric, labels, *extra)
        if self._is_training and not any(part._loss_heads for part in self._parts()):
            measuring.note_metric(self.train_state, eval_metric, self._parts())

    @needs(BOUND)
    def install_monitor(self, mon: Any) -> None:
        for module in self._modules:
            module.install_monitor(mon)


def _merged(dicts: tuple[Params, ...]) -> Params:
    return {name: array for params in dicts for name, array in params.items()}
