"""`apply`: the one way in which an operator runs, whichever front end asked for it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from mxparams.executor.call import Call
from mxparams.executor.collective import join
from mxparams.executor.devices import Device, device_of, quiet_context
from mxparams.executor.modes import Mode, current
from mxparams.executor.observing import observers, run_observed
from mxparams.executor.pending import any_pending, can_write_later, later, pending, write_later
from mxparams.executor.precision import policies
from mxparams.executor.sparse_call import make_call
from mxparams.executor.tape import check_writable, record, record_aliases
from mxparams.executor.values import Spec, Value, allocate, new_value, spec_of, wrap
from mxparams.ops import registry
from mxparams.ops.declaration import Operator, numbered
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, add_location, out_of_memory, require
from mxparams.ops.facts import Dtypes, Shapes

_new = object.__new__
_MOST_CALLS = 512  # for each operator; a program may never repeat a shape


def apply(
    op: Operator,
    inputs: Sequence[Value],
    out: Sequence[Value] = (),
    like: Sequence[Spec] = (),
    mode: Mode | None = None,
    share: bool = False,
    cls: type[Value] = Value,
) -> list[Any]:
    """Run an operator on its inputs' device, record it if that is on, and return its outputs.

    Results are written to `out` if given. Otherwise they are new values of `cls`, with the specs `like`.
    With `share` they may be views of the inputs, in any memory order.
    """
    if policies and mode is None:  # a graph, which gives a mode, has its casts as nodes
        op, inputs = _in_mixed_precision(op, inputs, out)
    mode = mode or (current.mode.with_scalars if cls._is_numpy else current.mode)
    key: list[Any] = [mode]
    arrays = []
    targets: Sequence[Any] = ()
    try:
        try:
            if (
                pending
                and any_pending([*inputs, *out])
                and (queued := _apply_later(op, inputs, out, mode, cls))
            ):
                return queued
            for value in inputs:
                key.append(value._spec)
                arrays.append(value._data)
            if out or like or not inputs:
                like, targets = _destination(op, out, like, mode)
                key += (None, *like)
        except AttributeError:
            raise _not_an_array(op, inputs, out, cls) from None
        call = op.calls.get(tuple(key))
        if call is None:
            call = call_for(op, [value._spec for value in inputs], like, mode)
        elif call.op is not op:
            call = call.with_operator(op)
        if call.peers > 1:
            require(not out, "out is not supported across devices")
            return join(call, inputs, cls)
        if mode.recording and out:  # the gradient must see the inputs as they were
            arrays = [a.copy() if any(a is target for target in targets) else a for a in arrays]
        forward = partial(run_observed, op.name, call.device, call.forward) if observers else call.forward
        results, memo = call.device.run(forward, arrays, targets, share or bool(out))
    except (MXNetError, MemoryError) as error:
        raise failure(error, op) from error.__cause__

    outputs: list[Any] = []
    if out:
        for value, result in zip(out, results):
            value._store(result)
        outputs += out
    else:
        for result, spec in zip(results, call.outputs):
            outputs.append(
                wrap(result, spec.device, cls) if spec.shape is None else new_value(result, spec, None, cls)
            )
    if mode.recording:
        record(call, inputs, arrays, outputs, memo)
    return outputs


def _apply_later(
    op: Operator, inputs: Sequence[Value], out: Sequence[Value], mode: Mode, cls: type[Value]
) -> list[Any]:
    """The pending outputs, or none if the call can only wait."""
    call = call_for(op, [value._spec for value in inputs], [value._spec for value in out], mode)
    if any(spec.shape is None for spec in call.outputs):  # the data decide
        return []
    if not out and call.peers > 1:
        return join(call, inputs, cls)
    if not out:
        return later(
            lambda *x: apply(op, x, mode=mode), inputs, call.outputs, cls, mode.recording, op.parameter_places
        )
    if len(out) > 1 or op.aux or not can_write_later(out[0]):
        return []
    write_later(out[0], lambda new, *x: apply(op, x, [new], mode=mode), inputs, mode.recording)
    return list(out)


def _in_mixed_precision(
    op: Operator, inputs: Sequence[Any], out: Sequence[Any]
) -> tuple[Operator, Sequence[Any]]:
    is_dense = all(isinstance(value, Value) and value._spec.storage == "default" for value in (*inputs, *out))
    if is_dense and len(inputs) == len(op.input_names):
        dtypes = policies[0].dtypes(
            op, [value._spec.dtype for value in inputs], out[0]._spec.dtype if out else None
        )
        cast = registry.lookup("amp_cast").configure
        inputs = [
            value if dtype == value._spec.dtype else apply(cast({"dtype": dtype}), [value])[0]
            for value, dtype in zip(inputs, dtypes)
        ]
    return policies[0].with_loss_scale(op), inputs


def call_for(op: Operator, inputs: Sequence[Spec], like: Sequence[Spec], mode: Mode) -> Call:
    """The operator made ready for such inputs. `apply` finds it again under the same key."""
    key = (mode, *inputs, None, *like) if like else (mode, *inputs)
    call = op.calls.get(key)
    if call is None:
        if len(op.calls) > _MOST_CALLS:
            op.calls.clear()
        call = op.calls[key] = make_call(op, inputs, like, mode)
    return call if call.op is op else call.with_operator(op)


def failure(error: MXNetError | MemoryError, op: Operator) -> MXNetError:
    """The error, with the name of the operator that met it."""
    return add_location(error if isinstance(error, MXNetError) else out_of_memory(error), op.name)


def apply_one(cls: type[Value], op: Operator, first: Any, second: Any = None) -> Any:
    """`apply(op, inputs, cls=cls)[0]` for one or two inputs, in half the time when they are small."""
    mode = current.mode.with_scalars if cls._is_numpy else current.mode
    try:
        if observers or policies or pending:
            result: Any = None
        elif second is None:
            call, x = op.calls[mode, first._spec], first._data
            result = call.op is op and quiet_context().run(call.direct, x)
        else:
            call, x = op.calls[mode, first._spec, second._spec], first._data
            result = call.op is op and quiet_context().run(call.direct, x, second._data)
        if result.base is None and result is not x:
            value = _new(cls)
            value._data = result
            value._spec = call.outputs[0]
            value._origin = None
            if mode.recording:
                inputs = [first] if second is None else [first, second]
                record(call, inputs, [value._data for value in inputs], [value], None)
            return value
    except (KeyError, AttributeError, MXNetError, MemoryError):
        pass  # cache miss or error: fall back to `apply`
    return apply(op, (first,) if second is None else (first, second), cls=cls)[0]


class Computed(Operator):
    """The base of steps that run outside the executor and go on the tape afterwards, through `attach`."""

    moves_data = True

    def __init__(self, inputs: int = 1, outputs: int = 1) -> None:
        super().__init__()
        self.input_names = tuple(f"input {index}" for index in range(inputs))
        self.output_names = numbered(outputs)

    def infer_shape(self, shapes: Shapes) -> None:
        """The outputs exist already."""

    def infer_dtype(self, dtypes: Dtypes) -> None:
        """The outputs exist already."""


def attach(op: Computed, inputs: Sequence[Value], outputs: Sequence[Value]) -> list[Any]:
    """Record outputs that are already computed as the work of `op`, which supplies their gradient."""
    specs, count = [value._spec for value in outputs], len(inputs)
    if pending and any_pending(both := [*inputs, *outputs]):
        return later(lambda *x: attach(op, x[:count], x[count:]), both, specs, type(outputs[0]), True)
    call = Call(op, [value._spec for value in inputs], specs, current.mode)
    record(call, inputs, [value._data for value in inputs], outputs, None)
    return list(outputs)


def alias(value: Value, cls: type[Value], keeps_origin: bool = True) -> Any:
    """Another name for a value, of this class."""
    if pending and any_pending([value]):
        return later(lambda x: [alias(x, cls, keeps_origin)], [value], [value._spec], cls, keeps_origin)[0]
    return new_value(value._data, value._spec, value._origin if keeps_origin else None, cls)


def with_zero_gradient(
    values: Sequence[Value], others: Sequence[Value], cls: type[Value] = Value
) -> list[Any]:
    """New names for values, recorded as depending on others too, whose gradient from them is zero."""
    outputs = [new_value(value._data, value._spec, None, cls) for value in values]
    record_aliases([*values, *others], outputs)
    return outputs


def copy_to_device(value: Value, device: Device, mode: Mode | None = None, cls: type[Value] = Value) -> Any:
    """A copy of a value on a device, through which gradients flow back."""
    spec = value._spec
    copy = allocate(spec.shape, spec.dtype, device, spec.storage, cls)
    return apply(registry.lookup("_copyto").configure({}), [value], [copy], mode=mode, cls=cls)[0]


def _destination(op: Operator, out: Sequence[Value], like: Sequence[Spec], mode: Mode) -> tuple[Any, Any]:
    """What is demanded of the outputs, and the raw arrays to write them to."""
    if not out:
        return like or [spec_of(None, None, device_of(getattr(op, "ctx", None)))], ()
    if len(out) != len(op.output_names):
        raise InvalidValue(f"out has {len(out)} array(s), but there are {len(op.output_names)} output(s)")
    specs = [value._spec for value in out]
    if mode.recording:
        check_writable(out)
    return specs, [value._data for value in out]


def _not_an_array(op: Operator, inputs: Sequence[Any], out: Sequence[Any], cls: Any) -> MXNetError:
    names = [*op.input_names, *["a further input"] * len(inputs)]
    named = [*zip(names, inputs), *(("out", value) for value in out)]
    name, value = next(pair for pair in named if not isinstance(pair[1], Value))
    kind = f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")
    maker = "mx.np.array" if getattr(cls, "_is_numpy", False) else "mx.nd.array"
    return InvalidType(f"{name} must be an NDArray, but it is a {kind}; {maker} converts arrays and lists")
