"""`array[key]`, for reading and writing. Keys mean what they do in NumPy."""

import sys
from typing import Any

import numpy as np

from mxparams.executor.devices import is_cupy, to_host
from mxparams.executor.dispatch import apply, call_for
from mxparams.executor.modes import current
from mxparams.executor.pending import any_pending, can_write_later, pending, write_later
from mxparams.executor.tape import check_writable, origin_of, record
from mxparams.executor.values import Value, wrap
from mxparams.ops.declaration import Array, Operator
from mxparams.ops.errors import InvalidType, InvalidValue, OutOfRange, kind_of
from mxparams.ops.tensor.indexing import positions
from mxparams.ops.tensor.subscript import GetItem, SetItem, key_text

_BASIC = (int, slice, type(None), type(...), np.integer)


def read(array: Value, key: Any, cls: type[Value]) -> Any:
    """The part of an array that a key names. As in MXNet, it is a view if it is one block of memory."""
    if pending and any_pending([array, *_as_tuple(key)]):
        return apply(*_as_operator(GetItem, _queued_key(array, key), [array]), cls=cls)[0]
    device, key = array._spec.device, _raw_key(array, key)
    part = _checked(array, _contiguous_part, array._data, key)
    result = wrap(
        part if part.ndim or cls._is_numpy else part.reshape(current.mode.shape_rules.stored(())), device, cls
    )
    if current.mode.recording and origin_of(array):
        _record(GetItem, key, [array], result)
    return result


def write(array: Value, key: Any, value: Any) -> None:
    """Put a number, an NDArray or anything array-like into the part of an array that a key names."""
    if pending and any_pending([array, value]) and can_write_later(array):
        key, given = _raw_key(array, key), [value] if isinstance(value, Value) else []
        value = None if given else host_array(value, array._spec.dtype).copy()
        return write_later(array, lambda new, x=value: write(new, key, x), given, current.mode.recording)
    key, spec = _raw_key(array, key), array._spec
    recording = current.mode.recording and not isinstance(value, np.ndarray)
    if recording:
        check_writable([array])
        if hasattr(value, "as_in_context") and not spec.device.mixes_with(value._spec.device):
            value = value.as_in_context(spec.device.context)  # recorded, so the gradient finds its way back
    if isinstance(value, Value):
        source = value._dense()
    elif type(value) is spec.device.xp.ndarray:
        source = value
    else:
        source = host_array(value, spec.dtype)
    _checked(array, array._data.__setitem__, key, spec.device.receive_for(array._data, source))
    if recording and isinstance(value, Value) and origin_of(value):
        _record(SetItem, key, [array, value], array)


def host_array(source: Any, dtype: np.dtype) -> np.ndarray:
    """Numbers in nested lists or any array as a NumPy array of this dtype, which wraps round as C does."""
    try:
        if source is None:  # among numbers it marks a missing one, and becomes NaN
            raise ValueError("None is not a number")
        found = np.asarray(to_host(source))
        with np.errstate(all="ignore"):
            return found.astype(dtype, copy=False)
    except (TypeError, ValueError) as error:
        raise InvalidType(
            f"cannot make an array of {dtype} from this {type(source).__name__}: {error}"
        ) from None


def _contiguous_part(data: Array, key: tuple[Any, ...]) -> Array:
    part = data[key]
    return part if part.flags.c_contiguous else part.copy()


def _record(declaration: type[Operator], key: tuple[Any, ...], operands: list[Value], result: Value) -> None:
    """Put indexing on the tape. It has run without its operator, which a loop over rows would never reuse."""
    op, inputs = _as_operator(declaration, key, operands)
    mode = current.mode.with_scalars if result._is_numpy else current.mode
    call = call_for(op, [x._spec for x in inputs], (), mode)
    record(call, inputs, [value._data for value in inputs], [result], None)


def _as_operator(
    declaration: type[Operator], key: tuple[Any, ...], operands: list[Value]
) -> tuple[Operator, list[Value]]:
    device = operands[0]._spec.device
    items = [part for item in key for part in device.run(_without_masks, item)]
    indices = [x if isinstance(x, Value) else wrap(x, device) for x in items if not isinstance(x, _BASIC)]
    return declaration.configure({"key": key_text(tuple(items))}), operands + indices


def _without_masks(item: Any) -> tuple[Any, ...]:
    if isinstance(item, (*_BASIC, Value)) or item.dtype != bool:
        return (item,)
    return item.nonzero() if item.ndim else (bool(item),)


def _queued_key(array: Value, key: Any) -> tuple[Any, ...]:
    """As `_raw_key`, but that pending arrays of indices stay as they are."""
    items = _as_tuple(key)
    stays = [any_pending([item]) and item._spec.dtype != bool for item in items]
    raw = [
        item if kept or isinstance(item, _BASIC) else _index_array(array, item)
        for item, kept in zip(items, stays)
    ]
    return tuple(raw)


def _raw_key(array: Value, key: Any) -> tuple[Any, ...]:
    items = [item if isinstance(item, _BASIC) else _index_array(array, item) for item in _as_tuple(key)]
    if array._spec.device.xp is not np:
        _checked(array, _check_indices, array._spec.shape, items)
    # With an ellipsis NumPy gives a view even of one element.
    return tuple(items) if any(item is ... for item in items) else (*items, ...)


def _check_indices(shape: tuple[int, ...], items: list[Any]) -> None:
    """CuPy lets arrays of indices wrap round."""
    widths = [_axes_taken(item) for item in items]
    axis = 0
    for item, width in zip(items, widths):
        if is_cupy(item) and item.dtype != bool and sum(widths) <= len(shape):
            positions(sys.modules["cupy"], item, shape[axis], "raise", "the index")
        axis += len(shape) - sum(widths) if item is ... else width


def _axes_taken(item: Any) -> int:
    if item is None or item is ... or isinstance(item, bool):
        return 0
    return item.ndim if is_cupy(item) and item.dtype == bool else 1


def _as_tuple(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def _index_array(array: Value, item: Any) -> Array:
    if not isinstance(item, Value | np.ndarray | list | tuple | range) and not is_cupy(item):
        raise InvalidValue(f"an NDArray cannot be indexed with {item!r}, {kind_of(item)}")
    device = array._spec.device
    index = device.receive(item._dense() if isinstance(item, Value) else np.asarray(item))
    return index if index.dtype == bool else device.run(index.astype, np.int64)  # labels are usually floats


def _checked(array: Value, function: Any, *args: Any) -> Any:
    try:
        return array._spec.device.run(function, *args)
    except (IndexError, ValueError, TypeError) as error:
        kind = {IndexError: OutOfRange, TypeError: InvalidType}.get(type(error), InvalidValue)
        raise kind(f"indexing an array of shape {array._spec.shape}: {error}") from None
