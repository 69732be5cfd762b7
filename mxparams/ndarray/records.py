"""Arrays as the records that `.params` files and pickles hold."""

from typing import Any

from mxparams._formats import params
from mxparams._frontend.shape_rules import is_np_shape
from mxparams.context import cpu, gpu
from mxparams.executor import devices
from mxparams.executor.values import Value, wrap
from mxparams.ops.dtypes import INT64
from mxparams.ops.sparse.storage import KINDS, Sparse


def to_bytes(array: Value) -> bytearray:
    """One array as it is stored in a pickle."""
    return params.record_to_bytes(to_record(array))


def to_record(array: Value) -> params.Record:
    raw = devices.to_host(array._data)
    raw = raw.tidied() if isinstance(raw, Sparse) else raw
    values, aux = (raw.values, raw.aux) if isinstance(raw, Sparse) else (raw, ())
    device = (array._spec.device.context.device_typeid, array._spec.device.context.device_id)
    return params.Record(
        values,
        array._spec.shape,
        array._spec.storage,
        aux,
        device,
        3 if array._is_numpy or is_np_shape() else 2,
    )


def from_record(record: params.Record, cls: type[Value]) -> Any:
    device, raw = _device(*record.device), record.values
    if record.stype != "default":
        aux = tuple(part.astype(INT64, copy=False) for part in record.aux)
        return wrap(
            device.receive(KINDS[record.stype](raw, aux, record.shape, unchecked=True).tidied()), device, cls
        )
    return wrap(device.receive(raw), device, cls)


def _device(type_code: int, device_id: int) -> devices.Device:
    """The GPU that an array was saved from, if it exists or the CPU already stands in for it."""
    context = gpu(device_id)
    if type_code == context.device_typeid and (
        context in devices._devices or 0 <= device_id < devices.find_gpus().count
    ):
        return devices.device_of(context)
    return devices.device_of(cpu())
