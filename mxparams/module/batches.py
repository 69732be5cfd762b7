"""Cutting a batch among devices, and joining their results."""

from collections.abc import Iterable, Sequence
from typing import Any

from mxparams import ndarray as nd
from mxparams.io import DataDesc
from mxparams.module.checks import describe
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidValue


class BatchLayout:
    """The shapes of a batch, and how the devices share it."""

    def __init__(self, data_shapes: Any, label_shapes: Any, workload: Sequence[float]) -> None:
        self.data = describe(data_shapes, "data_shapes")
        self.labels = describe(label_shapes or [], "label_shapes")
        sizes = {d.name: d.shape[batch_axis(d)] for d in self.data + self.labels if batch_axis(d) >= 0}
        if len(set(sizes.values())) > 1:
            raise InvalidValue(
                f"the inputs differ in batch size: {sizes}. "
                "Describe one that has no batch axis by a DataDesc whose layout has no 'N'"
            )
        self.batch_size = next(iter(sizes.values()), 1)
        self.slices = split_batch(self.batch_size, workload) if sizes else [slice(0, 1)] * len(workload)

    def shapes_on(self, device: int) -> dict[str, Any]:
        """The shape of each input's part on one device."""
        size = self.slices[device].stop - self.slices[device].start
        return {desc.name: resized(desc.shape, batch_axis(desc), size) for desc in self.data + self.labels}


def batch_axis(desc: Any) -> int:
    """Where an input's examples lie; -1 if it has no batch axis."""
    return DataDesc.get_batch_axis(desc.layout)


def resized(shape: Sequence[int], axis: int, size: int) -> tuple[int, ...]:
    """The shape with another size along its batch axis, if it has one."""
    return tuple(size if index == axis else int(old) for index, old in enumerate(shape))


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
    joined = []
    for parts, axis in zip(per_device, axes):
        if axis < 0 or len(parts) == 1:
            joined.append(parts[0])
        else:
            home = parts[0].context
            joined.append(nd.concat(*(part.as_in_context(home) for part in parts), dim=axis))
    return joined


def scatter(sources: Any, names: Sequence[str], targets: Any, axes: Sequence[int]) -> None:
    """Copy each source, an array or a list over the devices, to its (rows, array) targets."""
    for source, name, parts, axis in zip(sources, names, targets, axes):
        for device, (rows, target) in enumerate(parts):
            part = source[device] if isinstance(source, list | tuple) else cut(source, axis, rows)
            copy_into(target, part, name)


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
            if (axis := batch_axis(desc)) in range(len(shapes[index])):
                shapes[index] = resized(shapes[index], axis, shapes[index][axis] + array.shape[axis])
    return shapes


def with_shapes(descs: Sequence[Any], shapes: Sequence[tuple[int, ...]]) -> list[Any]:
    """The descriptions with other shapes."""
    return [DataDesc(desc.name, shape, desc.dtype, desc.layout) for desc, shape in zip(descs, shapes)]


def without_padding(arrays: Iterable[NDArray], batch: Any) -> list[NDArray]:
    """The arrays without the last rows, which only fill up the batch."""
    pad = getattr(batch, "pad", None) or 0
    return [array[: array.shape[0] - pad] if pad else array for array in arrays]
