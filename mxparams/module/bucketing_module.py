"""BucketingModule: a graph for each length of input, all with the same parameters."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from numbers import Integral
from typing import Any

from mxparams import ndarray as nd
from mxparams import symbol as sym
from mxparams._formats.atomic import saving_together
from mxparams._formats.files import FilePath, local_path
from mxparams.module.base_module import DEFAULT_INITIALIZER, DEFAULT_OPTIMIZER_PARAMS, BaseModule
from mxparams.module.checkpoint import Params, epoch_file, read_params, symbol_file
from mxparams.module.checks import BOUND, INITIALIZED, OPTIMIZING, needs
from mxparams.module.module import Module, Names
from mxparams.name import NameManager
from mxparams.ops.errors import InvalidValue, Unsupported, require
from mxparams.symbol import Symbol


class BucketingModule(BaseModule):
    """Runs each batch on the graph for its `bucket_key`.

    `sym_gen(key)` returns (symbol, data_names, label_names). The graph for `default_bucket_key` must
    have every parameter. The other options are Module's.
    """

    def __init__(
        self,
        sym_gen: Callable,
        default_bucket_key: Any = None,
        logger: Any = logging,
        context: Any = None,
        work_load_list: Sequence[float] | None = None,
        fixed_param_names: Names = None,
        state_names: Names = None,
        group2ctxs: Any = None,
        compression_params: Any = None,
    ) -> None:
        super().__init__(logger)
        require(default_bucket_key is not None, "BucketingModule needs a default_bucket_key")
        self._sym_gen, self._default_bucket_key = sym_gen, default_bucket_key
        self._options: dict[str, Any] = dict(
            context=context,
            work_load_list=work_load_list,
            fixed_param_names=fixed_param_names,
            state_names=state_names,
            group2ctxs=group2ctxs,
            compression_params=compression_params,
        )
        self._monitor: Any = None
        self._saved_symbols: dict[Any, Symbol] = {}
        self._curr_module, self._curr_bucket_key = self._new_bucket(default_bucket_key), default_bucket_key
        for name in ("_context", "_work_load_list", "_fixed_param_names", "_state_names"):
            setattr(self, name, getattr(self._curr_module, name))
        self._buckets = {default_bucket_key: self._curr_module}

    def _new_bucket(self, key: Any) -> Module:
        with NameManager():  # so that every bucket numbers its unnamed layers alike
            symbol, data_names, label_names = self._sym_gen(key)
        symbol = self._saved_symbols.get(key, symbol)
        bucket = Module(symbol, data_names, label_names, self.logger, **self._options)
        bucket.train_state = self.train_state
        return bucket

    def _parts(self) -> list[Any]:
        return [self._default]

    @property
    def _default(self) -> Module:
        """The bucket that owns the parameters and the optimizer."""
        return self._buckets[self._default_bucket_key]

    @staticmethod
    def load(
        prefix: FilePath, epoch: int, sym_gen: Any = None, default_bucket_key: Any = None, **kwargs: Any
    ) -> "BucketingModule":
        """A module from what `save_checkpoint` wrote, still to be bound."""
        keys = [int(key) for key in nd.load(f"{local_path(prefix)}.buckets")[0].asnumpy()]
        symbols = {key: sym.load(symbol_file(f"{local_path(prefix)}-{key}")) for key in keys}
        params = read_params(epoch_file(prefix, epoch), symbols.get(default_bucket_key))
        return BucketingModule.load_dict(symbols, sym_gen, default_bucket_key, *params, **kwargs)

    @staticmethod
    def load_dict(
        sym_dict: Mapping[Any, Symbol] | None = None,
        sym_gen: Any = None,
        default_bucket_key: Any = None,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        **kwargs: Any,
    ) -> "BucketingModule":
        """A module from parameters and the symbols of some buckets, still to be bound."""
        if sym_dict is None or sym_gen is None or arg_params is None or aux_params is None:
            raise InvalidValue(
                "to be loaded, a BucketingModule needs sym_gen, symbols and both kinds of params"
            )
        module = BucketingModule(sym_gen, default_bucket_key, **kwargs)
        module._saved_symbols = dict(sym_dict)
        module._buckets.update({key: module._new_bucket(key) for key in sym_dict})
        module._curr_module = module._default
        module._default._start_from(arg_params, aux_params)
        module.params_initialized = True
        return module

    def save_checkpoint(self, prefix: FilePath, epoch: int, remove_amp_cast: bool = False) -> None:
        """Write the parameters, `PREFIX-KEY-symbol.json` for each bucket so far, and `PREFIX.buckets`."""
        keys = list(self._buckets)
        if not all(isinstance(key, Integral) for key in keys):
            raise Unsupported(
                f"save_checkpoint needs whole numbers as bucket keys, not {keys}; use save_params"
            )
        stem = local_path(prefix)
        is_plain = type(self).save_params is BaseModule.save_params  # another may need its file at once
        with saving_together() if is_plain else nullcontext():
            for key, bucket in self._buckets.items():
                bucket.symbol.save(symbol_file(f"{stem}-{key}"), remove_amp_cast=remove_amp_cast)
            nd.save(f"{stem}.buckets", nd.array(keys, dtype="int32"))
            self.save_params(epoch_file(prefix, epoch))

    symbol = property(lambda self: self._curr_module.symbol)
    data_names = property(lambda self: self._curr_module.data_names)
    output_names = property(lambda self: self._curr_module.output_names)
    data_shapes = property(lambda self: self._curr_module.data_shapes)
    label_shapes = property(lambda self: self._curr_module.label_shapes)
    output_shapes = property(lambda self: self._curr_module.output_shapes)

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
            raise Unsupported("BucketingModule.bind does not take a shared_module")
        self._default.bind(
            data_shapes, label_shapes, for_training, inputs_need_grad, force_rebind=True, grad_req=grad_req
        )
        if self.binded:  # the other buckets share the arrays that were just replaced
            self._buckets = {self._default_bucket_key: self._default}
        self._curr_module, self._curr_bucket_key = self._default, self._default_bucket_key
        self.for_training, self.inputs_need_grad, self._grad_req = for_training, inputs_need_grad, grad_req
        self.binded = True

    def _bound_bucket(self, key: Any, data_shapes: Any, label_shapes: Any) -> Module:
        bucket = self._buckets.get(key) or self._new_bucket(key)
        if not bucket.binded:
            require(data_shapes, f"the first batch of bucket {key!r} needs provide_data")
            extra = [name for name in bucket._param_names if name not in self._default._param_names]
            require(not extra, f"bucket {key!r} has the parameters {extra}, which the default bucket lacks")
            modes = self.for_training, self.inputs_need_grad
            bucket.bind(
                data_shapes, label_shapes, *modes, shared_module=self._default, grad_req=self._grad_req
            )
            if self._monitor is not None:
                bucket.install_monitor(self._monitor)
            self._buckets[key] = bucket
        return bucket

    @needs(BOUND)
    def switch_bucket(self, bucket_key: Any, data_shapes: Any, label_shapes: Any = None) -> None:
        """Make a bucket the current one, binding it to these shapes if it is new."""
        self._curr_module = self._bound_bucket(bucket_key, data_shapes, label_shapes)
        self._curr_bucket_key = bucket_key

    def get_params(self) -> tuple[Params, Params]:
        return self._default.get_params()

    def init_params(
        self,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        if force_init or not self.params_initialized:
            self._default.init_params(
                initializer, arg_params, aux_params, allow_missing, force_init, allow_extra
            )
            self.params_initialized = True

    def set_params(
        self,
        arg_params: Any,
        aux_params: Any,
        allow_missing: bool = False,
        force_init: bool = True,
        allow_extra: bool = False,
    ) -> None:
        self._default.set_params(arg_params, aux_params, allow_missing, force_init, allow_extra)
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
        self._default.init_optimizer(kvstore, optimizer, optimizer_params, force_init)
        for bucket in self._buckets.values():
            bucket.borrow_optimizer(self._default)
        self.optimizer_initialized = True

    @needs(BOUND, INITIALIZED)
    def prepare(self, data_batch: Any, sparse_row_id_fn: Callable | None = None) -> None:
        bucket = self._bound_bucket(data_batch.bucket_key, data_batch.provide_data, data_batch.provide_label)
        bucket.prepare(data_batch, sparse_row_id_fn)

    @needs(BOUND, INITIALIZED)
    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        self.switch_bucket(data_batch.bucket_key, data_batch.provide_data, data_batch.provide_label)
        self._curr_module.forward(data_batch, is_train)

    def backward(self, out_grads: Any = None) -> None:
        self._curr_module.backward(out_grads)

    @needs(OPTIMIZING)
    def update(self) -> None:
        self._default._params_dirty = True
        self._curr_module.update()

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        return self._curr_module.get_outputs(merge_multi_context)

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        return self._curr_module.get_input_grads(merge_multi_context)

    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        return self._curr_module.get_states(merge_multi_context)

    def set_states(self, states: Any = None, value: float | None = None) -> None:
        self._curr_module.set_states(states, value)

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        self._curr_module.update_metric(eval_metric, labels, pre_sliced)

    @needs(BOUND)
    def install_monitor(self, mon: Any) -> None:
        self._monitor = mon
        for bucket in self._buckets.values():
            if bucket.binded:
                bucket.install_monitor(mon)
