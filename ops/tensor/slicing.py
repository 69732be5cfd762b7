"""Operators that read or write a regular part of an array."""

from functools import cached_property

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, axis_of, known, replaced, unknown
from mxparams.ops.tensor.axis_rules import normalize_bounds

Key = tuple[slice, ...]
Bounds = tuple[int | None, ...]
WHOLE = slice(None)


def slice_shape(shape: Shape, key: Key) -> Shape:
    """The shape of a slice of an array."""
    sizes = [len(range(size)[part]) if known(size) else UNKNOWN for size, part in zip(shape, key)]
    return (*sizes, *shape[len(key) :])


def slice_grad(xp: Backend, part: Array, key: Key, shape: Shape) -> Array:
    """Zeros with `part` at `key`: the gradient of reading a slice."""
    whole = xp.zeros(shape, part.dtype)
    whole[key] = part
    return whole


class Ranges(Operator):
    """The base of operators whose part is `begin:end:step` on each of the leading axes."""

    begin: Bounds
    end: Bounds
    step: Bounds = ()

    def check(self) -> None:
        require(len(self.begin) == len(self.end), f"begin {self.begin} and end {self.end} differ in length")
        require(len(self.step) in (0, len(self.begin)), f"step {self.step} must be as long as begin")
        require(0 not in self.step, f"step {self.step} must not have a 0")

    @cached_property
    def key(self) -> Key:
        """The part, as an index."""
        return tuple(map(slice, self.begin, self.end, self.step or [None] * len(self.begin)))

    def part(self, shape: Shape) -> Shape:
        """The shape of the part."""
        require(len(self.key) <= len(shape), f"begin {self.begin} has more axes than the shape {shape}")
        return slice_shape(shape, self.key)


@operator("slice", "crop", "_sparse_slice")
class Slice(Ranges):
    """`data[begin[0]:end[0]:step[0], ...]`, where any bound may be None."""

    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = self.part(shapes.data)

    def forward(self, xp: Backend, data: Array) -> Array:
        return data[self.key]

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        return slice_grad(xp, grad, self.key, shapes[0])


@operator("_slice_assign", "_crop_assign")
class SliceAssign(Ranges):
    """lhs with rhs in place of a slice."""

    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("lhs", "out")
        shapes.rhs = self.part(shapes.lhs)

    def forward(self, xp: Backend, lhs: Array, rhs: Array) -> Array:
        return _overwritten(lhs, self.key, rhs)

    def backward(self, grad: Array) -> tuple[Array, Array]:
        return _overwritten(grad, self.key, 0), grad[self.key]


@operator("_slice_assign_scalar", "_crop_assign_scalar")
class SliceAssignScalar(Ranges):
    """The input with a number in place of a slice."""

    scalar: float = 0.0
    begin: Bounds
    end: Bounds
    step: Bounds = ()

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        self.part(shapes.data)

    def forward(self, xp: Backend, data: Array) -> Array:
        return _overwritten(data, self.key, xp.asarray(self.scalar).astype(data.dtype))

    def backward(self, grad: Array) -> Array:
        return _overwritten(grad, self.key, 0)


def _overwritten(array: Array, key: Key, value: Array) -> Array:
    result = array.copy()
    result[key] = value
    return result


@operator("slice_axis")
class SliceAxis(Operator):
    """The part from `begin` up to `end` of one axis."""

    axis: int
    begin: int
    end: int | None

    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        axis = axis_of(self.axis, len(shapes.data))
        size = shapes.data[axis]
        if known(size) and size:
            part = normalize_bounds(self.begin, self.end, size)
            require(
                0 <= part.start < part.stop <= size,
                f"begin {self.begin} and end {self.end} must enclose a part of the axis of size {size}",
            )
        shapes.out = slice_shape(shapes.data, self._key(len(shapes.data)))
        shapes.data = replaced(shapes.out, axis, UNKNOWN)

    def forward(self, xp: Backend, data: Array) -> Array:
        return data[self._key(data.ndim)]

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        return slice_grad(xp, grad, self._key(grad.ndim), shapes[0])

    def _key(self, ndim: int) -> Key:
        return (*[WHOLE] * (self.axis % ndim), slice(self.begin, self.end))


@operator("slice_like")
class SliceLike(Operator):
    """The start of the input, as long as `shape_like` on the given axes, or on all."""

    axes: Shape = ()

    index_inputs = ("shape_like",)
    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        data = shapes.data
        like = shapes.shape_like if self.axes else shapes.of_rank("shape_like", len(data))
        sizes = list(data)
        for axis in [axis_of(axis, len(data), "axes") for axis in self.axes] or range(len(data)):
            require(axis < len(like), f"axes {self.axes} names an axis that shape_like {like} lacks")
            fits = not known(like[axis], data[axis]) or like[axis] <= data[axis]
            require(fits, f"shape_like {like} is longer than data {data} on axis {axis}")
            sizes[axis] = like[axis]
        shapes.out = tuple(sizes)

    def forward(self, xp: Backend, data: Array, shape_like: Array, *, out_shape: Shape) -> Array:
        return data[tuple(map(slice, out_shape))]

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        return slice_grad(xp, grad, tuple(map(slice, grad.shape)), shapes[0])


@operator("Crop")
class Crop(Operator):
    """A window of a batch of images, of size `h_w` or that of a second input, at `offset` or centred."""

    num_args: int
    offset: Shape = (0, 0)
    h_w: Shape = (0, 0)
    center_crop: bool = False

    count_option = "num_args"
    index_inputs = ("arg1",)
    higher_order = "linear"

    def check(self) -> None:
        require(self.num_args in (1, 2), f"num_args must be 1 or 2, but it is {self.num_args}")
        placed = len(self.offset) == 2 and min(self.offset) >= 0
        require(placed, f"offset {self.offset} must be two positions")
        sized = len(self.h_w) == 2 and min(self.h_w) > 0
        require(sized or self.num_args == 2, f"h_w {self.h_w} must be two sizes, as there is no second input")

    def infer_shape(self, shapes: Shapes) -> None:
        for index in range(self.num_args):
            shapes.inputs[index] = unknown(4)
        data = shapes.inputs[0]
        shapes.out = (*data[:2], *(self.h_w if self.num_args == 1 else shapes.inputs[1][2:]))
        window = self._key(data, shapes.out)[2:]
        inside = all(part.start >= 0 and part.stop <= size for part, size in zip(window, data[2:]))
        require(inside, f"a window of {shapes.out[2:]} at offset {self.offset} does not fit data {data}")

    def forward(self, xp: Backend, *data: Array, out_shape: Shape) -> Array:
        return data[0][self._key(data[0].shape, out_shape)]

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        return slice_grad(xp, grad, self._key(shapes[0], grad.shape), shapes[0])

    def _key(self, whole: Shape, window: Shape) -> Key:
        centred = [(outer - inner) // 2 for outer, inner in zip(whole[2:], window[2:])]
        starts = centred if self.center_crop else self.offset
        return (WHOLE, WHOLE, *(slice(start, start + size) for start, size in zip(starts, window[2:])))
