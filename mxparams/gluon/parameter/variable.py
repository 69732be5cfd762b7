"""`Parameter`: one weight, with a copy and a gradient on each of its devices."""

import warnings
from typing import Any

import numpy as np

from mxparams import autograd, initializer, symbol
from mxparams import ndarray as nd
from mxparams._frontend.array_kinds import as_classic, as_default_kind, as_kind_of, np_array
from mxparams._frontend.wrapper import unwrapping
from mxparams.context import Context, cpu, current_context
from mxparams.executor.tape import GRAD_REQUESTS
from mxparams.gluon.errors import DeferredInitializationError, Mismatch, expect
from mxparams.gluon.parameter.first_values import Pending, as_shape, context_list, merged_shape
from mxparams.gluon.parameter.loading import assign
from mxparams.gluon.utils import shape_is_known
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType, MXNetError, kind_of
from mxparams.ops.printing import printable
from mxparams.util import is_np_shape

DEFAULT_INIT = initializer.Uniform()
_STORAGES = ("default", "row_sparse", "csr")


class Parameter:
    """A weight of a network. `initialize` gives it values, which `data` and `grad` then return.

    grad_req: "write" or "add" each gradient, or "null" for none.
    shape: a size of 0 is unknown. With `allow_deferred_init`, the first batch may settle it.
    lr_mult, wd_mult: factors on the optimizer's learning rate and weight decay.
    init: its own initializer, which wins over that of the network.
    differentiable: if False, `grad_req` stays "null" whatever it is set to.
    stype, grad_stype: the storage of the weight and of its gradient.
    """

    def __init__(
        self,
        name: str,
        grad_req: str = "write",
        shape: Any = None,
        dtype: Any = np.float32,
        lr_mult: float = 1.0,
        wd_mult: float = 1.0,
        init: Any = None,
        allow_deferred_init: bool = False,
        differentiable: bool = True,
        stype: str = "default",
        grad_stype: str = "default",
    ) -> None:
        for storage in (stype, grad_stype):
            expect(storage in _STORAGES, f"Parameter '{name}': {storage!r} is none of {_STORAGES}")
        self.name, self.init, self.lr_mult, self.wd_mult = name, init, lr_mult, wd_mult
        self._shape: Any = as_shape(shape)
        self._dtype, self._stype, self._grad_stype = dtype, stype, grad_stype
        self._allow_deferred_init, self._differentiable = allow_deferred_init, differentiable
        self._deferred_init: Any = ()  # or a `Pending`
        self._data: Any = None  # these three are parallel lists once there are values
        self._grad: Any = None
        self._ctx_list: Any = None
        self._var: Any = None
        self._trainer: Any = None
        self._grad_req = "null"
        self.grad_req = grad_req

    def __repr__(self) -> str:
        return f"Parameter {printable(self.name)} (shape={self.shape}, dtype={self.dtype})"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_trainer": None, "_var": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._grad:  # copies of arrays are not tied to their gradients
            autograd.mark_variables(self._data, self._grad, self._grad_req)

    @property
    def grad_req(self) -> str:
        """What a backward pass does with the gradient: "write", "add" or "null"."""
        return self._grad_req

    @grad_req.setter
    def grad_req(self, req: str) -> None:
        expect(req in GRAD_REQUESTS, f"Parameter '{self.name}': grad_req {req!r} is none of {GRAD_REQUESTS}")
        if self._differentiable and req != self._grad_req:
            self._grad_req = req
            if self._data is not None:
                self._init_grad()

    @property
    def _ctx_map(self) -> list[list[int | None]] | None:
        """Each copy's index, by kind of device (GPU, then CPU) and id. GluonNLP copies it with `_data`."""
        if self._ctx_list is None:
            return None
        table: list[list[int | None]] = [[], []]
        for index, context in enumerate(self._ctx_list):
            row = table[context.device_typeid % 2]
            row += [None] * (context.device_id + 1 - len(row))
            row[context.device_id] = index
        return table

    @_ctx_map.setter
    def _ctx_map(self, table: Any) -> None:
        """It follows from `_ctx_list`."""

    @property
    def dtype(self) -> Any:
        """The element type. Setting it casts the values."""
        return self._dtype

    @dtype.setter
    def dtype(self, dtype: Any) -> None:
        self.cast(dtype)

    @property
    def shape(self) -> Any:
        """The shape as far as it is known. Setting it can only fill in unknown sizes."""
        if self._shape and is_np_shape():
            return tuple(size or -1 for size in self._shape)
        return self._shape

    @shape.setter
    def shape(self, new_shape: Any) -> None:
        merged = merged_shape(self._shape, as_shape(new_shape))
        if merged is None:
            raise Mismatch(f"Parameter '{self.name}' has shape {self._shape}, which {new_shape} does not fit")
        self._shape = merged

    # Giving it values.

    def initialize(
        self, init: Any = None, ctx: Any = None, default_init: Any = DEFAULT_INIT, force_reinit: bool = False
    ) -> None:
        """Fill it on one context or several: by `init`, else by its own, else by `default_init`."""
        if self._data is not None and not force_reinit:
            message = f"Parameter '{self.name}' keeps the values it has; force_reinit=True draws new ones"
            warnings.warn(message, stacklevel=2)
            return
        chosen = next((given for given in (init, self.init) if given is not None), default_init)
        pending = Pending(chosen, context_list(ctx), default_init)
        if self._allow_deferred_init and not shape_is_known(self.shape):
            self._deferred_init, self._data, self._grad = pending, None, None
        else:
            self._carry_out(pending)

    def _finish_deferred_init(self) -> None:
        if self._deferred_init:
            self._carry_out(Pending(*self._deferred_init))

    def _carry_out(self, pending: Pending) -> None:
        if not shape_is_known(self.shape):
            raise Mismatch(
                f"Parameter '{self.name}' cannot be initialized while its shape is {self.shape}: "
                "tell its layer in_units or in_channels"
            )
        with autograd.pause():
            self._init_impl(pending.values(self.name, self.shape, self.dtype, self._stype), pending.contexts)

    def _init_impl(self, data: NDArray, ctx_list: list[Context]) -> None:
        self._data = [as_default_kind(data.as_nd_ndarray().detach().copyto(context)) for context in ctx_list]
        self._ctx_list, self._deferred_init = list(ctx_list), ()
        self._init_grad()
        self._tell_trainer()

    def _init_grad(self) -> None:
        if self._grad_req == "null":
            self._data, self._grad = [copy.detach() for copy in self._data], None
        else:
            self._grad = [
                as_kind_of(a, nd.empty(a.shape, a.context, a.dtype, self._grad_stype)) for a in self._data
            ]
            autograd.mark_variables(self._data, self._grad, self._grad_req)

    def _set_trainer(self, trainer: Any) -> None:
        if self._stype != "default" and trainer is not None and self._trainer not in (None, trainer):
            raise Mismatch(f"Parameter '{self.name}' is {self._stype}, so its one Trainer holds its values")
        self._trainer = trainer

    def _tell_trainer(self) -> None:
        if self._trainer is not None:
            self._trainer._weight_replaced(self)

    @unwrapping
    def set_data(self, data: Any) -> None:
        """Write these values into every copy. If initialization is waiting, they are kept until then."""
        expect(self._data or self._deferred_init, f"Parameter '{self.name}' needs initialize() first")
        self.shape = data.shape
        if self._data is None:
            given = data if isinstance(data, NDArray) else nd.array(data, dtype=self.dtype)
            self._deferred_init = Pending(*self._deferred_init)._replace(data=given)
            return
        with autograd.pause():
            for copy in self._data:
                copy[...] = as_kind_of(copy, data) if isinstance(data, NDArray) else data
        self._tell_trainer()

    def _load_init(
        self, data: NDArray, ctx: Any, cast_dtype: bool = False, dtype_source: str = "current"
    ) -> None:
        assign({self.name: self}, {self.name: data}, "the given array", ctx, cast_dtype, dtype_source)

    def reset_ctx(self, ctx: Any) -> None:
        """Move it to other contexts."""
        if self._data:
            with np_array(self._data[0]._is_numpy):
                self._init_impl(self._reduce(), context_list(ctx))
        else:
            expect(self._deferred_init, f"Parameter '{self.name}' needs initialize() before reset_ctx()")
            self._deferred_init = Pending(*self._deferred_init)._replace(contexts=context_list(ctx))

    def cast(self, dtype: Any) -> None:
        """Change the element type of the values and of the gradients."""
        if self._data is not None:
            self._data = [copy.detach().astype(dtype) for copy in self._data]
            if self._grad is not None:
                self._grad = [grad.astype(dtype) for grad in self._grad]
                autograd.mark_variables(self._data, self._grad, self._grad_req)
            self._tell_trainer()
        if self._var is not None:
            self._var._set_attr(__dtype__=symbol.var(self.name, dtype=dtype).attr("__dtype__"))
        self._dtype = dtype

    def zero_grad(self) -> None:
        """Set the gradient to 0 on every context."""
        for grad in self._grad or ():
            grad._clear()

    # Reading it.

    def data(self, ctx: Context | None = None) -> NDArray:
        """The array on a context: by default the only one, or else the current one."""
        if self._stype != "default":
            raise self._wrong_storage("row_sparse_data")
        return self._check_and_get(self._data, ctx)

    def list_data(self) -> list[NDArray]:
        """The array on each context, in the order of `list_ctx`."""
        if self._stype != "default":
            raise self._wrong_storage("list_row_sparse_data")
        return self._check_and_get(self._data, list)

    def grad(self, ctx: Any = None) -> Any:
        """The gradient on a context, chosen as in `data`."""
        if self._grad is None and self._data is not None:
            raise MXNetError(f"Parameter '{self.name}' has no gradient, since its grad_req is 'null'")
        return self._check_and_get(self._grad, ctx)

    def list_grad(self) -> list[NDArray]:
        """The gradient on each context."""
        return self.grad(list)

    def list_ctx(self) -> list[Context]:
        """The contexts that it is on, or will be on once its shape is known."""
        return self._deferred_init[1] if self._deferred_init else self._check_and_get(self._ctx_list, list)

    @unwrapping
    def row_sparse_data(self, row_id: NDArray) -> NDArray:
        """Some rows of a row_sparse weight, on the context of `row_id`. They come from its Trainer."""
        return self._rows(row_id, getattr(row_id, "context", None))

    def list_row_sparse_data(self, row_id: NDArray) -> list[NDArray]:
        """As `row_sparse_data`, on each context."""
        return self._rows(row_id, list)

    def var(self) -> symbol.Symbol:
        """The variable that stands for it in graphs."""
        if self._var is None:
            hints = dict(lr_mult=self.lr_mult, wd_mult=self.wd_mult, init=self.init, stype=self._stype)
            self._var = symbol.var(self.name, shape=self.shape, dtype=self.dtype, **hints)
        return as_default_kind(self._var)

    def _rows(self, row_id: NDArray, ctx: Any) -> Any:
        if self._stype != "row_sparse":
            raise self._wrong_storage("data")
        if not isinstance(row_id, NDArray):
            raise InvalidType(f"row_id must be an NDArray, but it is {kind_of(row_id)}")
        if self._trainer is None:
            raise MXNetError(f"Parameter '{self.name}' gets its rows from a Trainer, and has none yet")
        copies = self._check_and_get(self._data, ctx)
        self._trainer._row_sparse_pull(self, copies, row_id)
        return copies

    def _reduce(self) -> NDArray:
        """The whole weight as a new array on the CPU: the mean of the copies, if there are several."""
        copies = [copy.detach().copyto(cpu()) for copy in self._check_and_get(self._data, list)]
        if self._stype != "default":
            if self._trainer is not None:  # the copies hold only the rows last asked for
                self._trainer._row_sparse_pull(self, copies[0], None, full_idx=True)
            return copies[0]
        return (
            copies[0]
            if len(copies) == 1
            else as_kind_of(copies[0], nd.add_n(*as_classic(copies))) / len(copies)
        )

    def _check_and_get(self, per_context: Any, ctx: Any) -> Any:
        """One context's item of a list or, if `ctx` is the type `list`, all of it."""
        if per_context is None:
            raise self._has_no_values()
        if ctx is list:
            return per_context
        if ctx is per_context[0]._spec.device.context or (ctx is None and len(per_context) == 1):
            return per_context[0]
        ctx = ctx or current_context()
        for item, own in zip(per_context, self._ctx_list):
            # Pinned and shared memory, whose type codes are odd too, count as the CPU.
            if own.device_id == ctx.device_id and own.device_typeid % 2 == ctx.device_typeid % 2:
                return item
        raise MXNetError(f"Parameter '{self.name}' was not initialized on {ctx}, but on {self._ctx_list}")

    def _has_no_values(self) -> MXNetError:
        if self._deferred_init:
            return DeferredInitializationError(
                f"Parameter '{self.name}' has no values until the first batch settles its shape "
                f"{self.shape}: run the network once, or tell its layer in_units or in_channels"
            )
        return MXNetError(
            f"Parameter '{self.name}' has not been initialized: call initialize() or load_parameters() "
            "on the network. Layers in a plain list are not part of it"
        )

    def _wrong_storage(self, instead: str) -> MXNetError:
        return MXNetError(f"Parameter '{self.name}' has {self._stype} storage, so read it with {instead}()")
