"""`Custom`: the declaration through which a user's operator runs."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from mxparams._frontend.array_kinds import is_np_array
from mxparams.executor.devices import Device
from mxparams.executor.modes import switched
from mxparams.executor.observing import observed_within
from mxparams.ndarray.ndarray import NDArray, allocate, wrap
from mxparams.ndarray.numpy_array import ndarray
from mxparams.operator.protocol import CustomOp, CustomOpProp
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import BY_CODE, FLOAT32, as_dtype
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, require
from mxparams.ops.facts import Dtypes, Shapes, Slots
from mxparams.ops.registry import operator
from mxparams.ops.shapes import NotYetKnown, known
from mxparams.ops.sparse.form import DENSE, Form, sparse_form

_registered: dict[str, type[CustomOpProp]] = {}


def register(reg_name: str) -> Callable[[type[CustomOpProp]], type[CustomOpProp]]:
    """Decorate a `CustomOpProp` subclass, so that `Custom(..., op_type=reg_name)` runs it."""

    def add(prop_cls: type[CustomOpProp]) -> type[CustomOpProp]:
        if not (isinstance(prop_cls, type) and issubclass(prop_cls, CustomOpProp)):
            raise InvalidType(f"register({reg_name!r}) takes a subclass of CustomOpProp, not {prop_cls!r}")
        _registered[reg_name] = prop_cls
        Custom._configured.clear()  # they may hold an earlier class of this name
        return prop_cls

    return add


@operator("Custom")
class Custom(Operator):
    """Runs the operator that was registered as `op_type`. All further options go to its `CustomOpProp`."""

    op_type: str

    takes_sparse = True

    @classmethod
    def configure(cls, options: Mapping[str, Any]) -> Any:
        if (op_type := str(options.get("op_type"))).endswith("_fallback") and op_type not in _registered:
            from mxparams.ops.numpy.fallbacks import BY_OP_TYPE

            if op_type in BY_OP_TYPE:
                return BY_OP_TYPE[op_type].configure(options)
        return super().configure(options)

    @classmethod
    def parse(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        own = {key: value for key, value in options.items() if key == "op_type"}
        users = {key: str(value) for key, value in options.items() if key not in own and key[:2] != "__"}
        return super().parse(own) | {"_arguments": users}

    @classmethod
    def cache_key(cls, options: Mapping[str, Any]) -> Any:
        return tuple((key, str(value)) for key, value in options.items())  # the user tells 1 from 1.0

    def check(self) -> None:
        if self.op_type not in _registered:
            raise InvalidValue(
                f"no operator is registered as op_type {self.op_type!r}; import the code that has "
                f"@mx.operator.register({self.op_type!r}) first. Registered are: {sorted(_registered)}"
            )
        with self._users_code():
            self._prop = _registered[self.op_type](**vars(self)["_arguments"])
            self._arguments_taken = tuple(self._prop.list_arguments())
            vars(self).update(aux=tuple(self._prop.list_auxiliary_states()))
        self._kept: dict[Any, CustomOp] | None = None

    def settings(self) -> dict[str, Any]:
        return {"op_type": self.op_type, **vars(self)["_arguments"]}

    def for_one_node(self) -> Self:
        """In a graph the user's objects live as long as the executor, since they may keep state."""
        op = type(self)(**self.parse(self.settings()))
        op.check()
        op._kept = {}
        return op

    def has_effects(self, training: bool) -> bool:
        return True

    def list_inputs(self) -> tuple[str, ...]:
        return self._arguments_taken + self.aux

    def list_outputs(self) -> tuple[str, ...]:
        return tuple(self._prop.list_outputs())

    @cached_property
    def needs_head_gradient(self) -> bool:
        numbers = itertools.count()  # the user's rule gets a number for each array
        heads = [next(numbers) for _ in self.output_names]
        inputs = [next(numbers) for _ in self._arguments_taken]
        outputs = [next(numbers) for _ in self.output_names]
        with self._users_code():
            return not set(heads).isdisjoint(self._prop.declare_backward_dependency(heads, inputs, outputs))

    def infer_shape(self, shapes: Shapes) -> None:
        given = shapes.inputs.values[: len(self._arguments_taken)]
        if given and given[0] is None:
            raise NotYetKnown
        try:
            with self._users_code():
                as_lists = [list(shapes.rules.to_user(shape) or ()) for shape in given]
                found = self._prop.infer_shape(as_lists)
        except MXNetError:
            if given and not known(*given[0]):
                raise NotYetKnown from None  # users' rules rarely expect a size of 0
            raise
        self._learn(shapes.inputs, shapes.outputs, "infer_shape", found, shapes.rules.from_user)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        given = dtypes.inputs.values[: len(self._arguments_taken)]
        if not given and type(self._prop).infer_type is CustomOpProp.infer_type:
            dtypes.out = FLOAT32
            return dtypes.same()
        if given and given[0] is None:
            raise NotYetKnown
        with self._users_code():
            found = self._prop.infer_type([None if dtype is None else dtype.type for dtype in given])
        self._learn(dtypes.inputs, dtypes.outputs, "infer_type", found, _dtype_or_none)
        for index, dtype in enumerate(dtypes.inputs.values):
            dtypes.inputs[index] = dtypes.inputs[0] if dtype is None else None

    def forward(
        self,
        xp: Backend,
        *data: Array,
        outs: Sequence[Array],
        training: bool,
        memo: SimpleNamespace,
        device: Device,
    ) -> list[Array]:
        # The user's code works on arrays of its own: it may write to its inputs, and `outs` may be those.
        count = len(self._arguments_taken)
        memo.cls = cls = ndarray if is_np_array() else NDArray
        memo.inputs = [wrap(array.copy(), device, cls=cls) for array in data[:count]]
        stypes = self.output_storage([getattr(array, "stype", DENSE) for array in data])
        memo.outputs = _allocated_like(outs, stypes, device, cls)
        memo.aux = [wrap(array, device, cls=cls) for array in data[count:]]
        with self._users_code(), switched(recording=False), device.context, observed_within(self.op_type):
            memo.instance = self._instance(device, memo.inputs)
            memo.instance.forward(
                is_train=training,
                req=["write"] * len(outs),
                in_data=list(memo.inputs),
                out_data=list(memo.outputs),
                aux=list(memo.aux),
            )
        return [output._data.copy() for output in memo.outputs]

    def backward(self, grads: list[Array], wanted: list[bool], memo: SimpleNamespace) -> list[Array]:
        device = memo.outputs[0]._spec.device
        heads = [wrap(grad.copy(), device, cls=memo.cls) for grad in grads]
        groups = heads, memo.inputs, memo.outputs, memo.inputs, memo.aux  # the fourth: the inputs' gradients
        given = [[array.stype for array in group] for group in groups]
        with self._users_code():
            stypes = self._prop.infer_storage_type_backward(*given)[3]
        results = _allocated_like(memo.inputs, stypes, device, memo.cls)
        observed = observed_within(f"_backward_{self.op_type}")
        with self._users_code(), switched(recording=False), device.context, observed:
            memo.instance.backward(
                req=["write" if needed else "null" for needed in wanted[: len(results)]],
                out_grad=heads,
                in_data=list(memo.inputs),
                out_data=list(memo.outputs),
                in_grad=list(results),
                aux=list(memo.aux),
            )
        return [result._data for result in results]

    def output_storage(self, stypes: Sequence[str]) -> list[str]:
        """How the user wants the outputs stored, for inputs that are stored so."""
        with self._users_code():
            return list(self._prop.infer_storage_type(list(stypes[: len(self._arguments_taken)]))[1])

    def _instance(self, device: Device, inputs: list[Any]) -> CustomOp:
        kept = {} if self._kept is None else self._kept
        key = device, *((array.shape, array.dtype) for array in inputs)
        if key not in kept:
            shapes = [list(array.shape) for array in inputs]
            dtypes = [BY_CODE.index(array._spec.dtype) for array in inputs]
            kept[key] = self._prop.create_operator(device.context, shapes, dtypes)
        return kept[key]

    def _learn(self, inputs: Slots[Any], outputs: Slots[Any], rule: str, found: Any, read: Any) -> None:
        """Take in what a user's rule returned: lists for the inputs, the outputs and maybe the states."""
        counts = [len(self._arguments_taken), len(outputs), len(self.aux)]
        parts: list[Any] = [*found, []][:3] if isinstance(found, tuple | list) else []
        require(
            [len(part) if isinstance(part, tuple | list | np.ndarray) else None for part in parts] == counts,
            f"{self.op_type}: {rule} must return lists of {counts} items, for the inputs, the outputs and "
            f"the auxiliary states, but it returned {found!r}",
        )
        for slots, facts in ((inputs, [*parts[0], *parts[2]]), (outputs, parts[1])):
            for index, fact in enumerate(facts):
                slots[index] = read(fact)

    @contextmanager
    def _users_code(self) -> Iterator[None]:
        """An exception keeps its type and traceback, and becomes an `MXNetError` too, as scripts expect."""
        try:
            yield
        except Exception as error:
            both = error if isinstance(error, MXNetError) else _also_mxnet_error(error)
            both.args = (f"{self.op_type}: {error}",)
            raise both.with_traceback(error.__traceback__) from error.__cause__


@sparse_form("Custom")
class UsersStorage(Form):
    """The user's rule decides."""

    def applies(self) -> bool:
        return isinstance(self.op, Custom) and {*self.stypes, *self.output_storage()} != {DENSE}

    def output_storage(self) -> Sequence[str]:
        return self.op.output_storage(self.stypes)


def _dtype_or_none(dtype: Any) -> Any:
    return None if dtype is None else as_dtype(dtype)


def _allocated_like(arrays: Sequence[Any], stypes: Sequence[str], device: Device, cls: type) -> list[Any]:
    return [
        allocate(array.shape, array.dtype, device, stype, cls=cls) for array, stype in zip(arrays, stypes)
    ]


def _also_mxnet_error(error: Exception) -> Exception:
    """A copy of an exception, of a class that is both its own and `MXNetError`."""
    kind = type(error)

    def take_over(self: Exception, error: Exception) -> None:
        vars(self).update(vars(error))

    members = {"__init__": take_over, "__str__": Exception.__str__, "__module__": kind.__module__}
    members["__reduce__"] = lambda self: (MXNetError, self.args)  # this class has no name to pickle
    bases = (MXNetError,) if issubclass(MXNetError, kind) else (kind, MXNetError)
    return type(kind.__name__, bases, members)(error)
