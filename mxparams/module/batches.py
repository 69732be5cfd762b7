"""Cutting a batch among devices, and joining their results."""

from collections.abc import Sequence
from typing import Any

from mxparams import ndarray as nd
from mxparams.io import DataDesc
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidValue


def split_batch(batch_size: int, work_load_list: Sequence[float]) -> list[slice]:
    """Each device's rows of a batch, in proportion to its work load. The last takes what is left."""
    total, edges = sum(work_load_list), [0]
    for load in work_load_list[:-1]:
        edges.append(edges[-1] + round(load * batch_size / total))
    slices = [slice(start, stop) for start, stop in zip(edges, [*edges[1:], batch_size])]
    if any(rows.start >= rows.stop for rows in slices):
        raise InvalidValue(
            f"a batch of {batch_size} leaves a device with no sample under work loads {list(work_load_list)}"
        )
    return slices


def cut(array: NDArray, axis: int, rows: slice) -> NDArray:
    """One device's part. An array with no batch axis (-1) goes whole to every device."""
    if axis < 0 or (rows.start == 0 and rows.stop == array.shape[axis]):
        return array
    return array[rows] if axis == 0 else nd.slice_axis(array, axis=axis, begin=rows.start, end=rows.stop)


def join(per_device: Sequence[Sequence[Any]], axes: Sequence[int]) -> list[NDArray]:
    """Each list of the devices' parts as one array, on the first device."""
    return [
        parts[0]
        if axis < 0 or len(parts) == 1
        else nd.concat(*(part.as_in_context(parts[0].context) for part in parts), dim=axis)
        for parts, axis in zip(per_device, axes)
    ]


def copy_into(target: NDArray, source: Any, name: str) -> None:
    """Copy an array that the user gave for `name`."""
    if not isinstance(source, NDArray):
        source = nd.array(source, dtype=target.dtype)
    if source.shape != target.shape:
        raise InvalidValue(f"{name!r} is bound with shape {target.shape}, but was given {source.shape}")
    if source is not target:
        source.copyto(target)


def batch_shapes(descs: Sequence[Any], parts: Sequence[Sequence[Any]]) -> list[tuple[int, ...]]:
    """The shapes of a whole batch, given as one list of arrays or as one for each device."""
    shapes = [array.shape for array in parts[0][: len(descs)]]
    for part in parts[1:]:
        for index, (desc, array) in enumerate(zip(descs, part)):
            axis = DataDesc.get_batch_axis(desc.layout)
            shapes[index] = tuple(
                n + (array.shape[i] if i == axis else 0) for i, n in enumerate(shapes[index])
            )
    return shapes


def with_shapes(descs: Sequence[Any], shapes: Sequence[tuple[int, ...]]) -> list[Any]:
    """The descriptions with other shapes."""
    return [DataDesc(desc.name, shape, desc.dtype, desc.layout) for desc, shape in zip(descs, shapes)]
