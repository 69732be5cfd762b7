"""Operators that reorder axes, or the elements along them."""

from functools import lru_cache

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Positive, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import axis_of, known
from mxparams.ops.strided import permuted
from mxparams.ops.tensor.axis_rules import distinct_axes


class Permuting(Operator):
    """The base of operators that put the axes in another order."""

    higher_order = "linear"

    def order(self, ndim: int) -> Shape:
        """For each axis of the output, the axis of the input that it is."""
        raise NotImplementedError

    def infer_shape(self, shapes: Shapes) -> None:
        ndim = len(shapes.out if shapes.peek("data") is None else shapes.data)
        data, order = shapes.of_rank("data", ndim), self.order(ndim)
        shapes.out = tuple(data[axis] for axis in order)
        shapes.data = tuple(shapes.out[axis] for axis in inverse_order(order))

    def forward(self, xp: Backend, data: Array) -> Array:
        return permuted(xp, data, _order(self, data.ndim))

    def backward(self, xp: Backend, grad: Array) -> Array:
        return permuted(xp, grad, inverse_order(_order(self, grad.ndim)))


@lru_cache(maxsize=1024)
def _order(op: Permuting, ndim: int) -> Shape:
    return op.order(ndim)


@lru_cache(maxsize=1024)
def inverse_order(order: Shape) -> Shape:
    """The order of axes that undoes another."""
    return tuple(map(order.index, range(len(order))))


@operator("transpose")
class Transpose(Permuting):
    """The input with its axes in the order `axes`, or else reversed."""

    axes: Shape = ()

    def check(self) -> None:
        named = {axis_of(axis, len(self.axes), "an item of axes") for axis in self.axes}
        require(len(named) == len(self.axes), f"axes {self.axes} names an axis twice")

    def order(self, ndim: int) -> Shape:
        if self.axes and len(self.axes) != ndim:
            raise InvalidValue(f"axes {self.axes} must name each of the {ndim} axes of data")
        return tuple([axis % ndim for axis in self.axes] or range(ndim - 1, -1, -1))


@operator("SwapAxis", "swapaxes")
class SwapAxis(Permuting):
    """The input with two axes exchanged."""

    dim1: int = 0
    dim2: int = 0

    def order(self, ndim: int) -> Shape:
        first, second = axis_of(self.dim1, ndim, "dim1"), axis_of(self.dim2, ndim, "dim2")
        order = list(range(ndim))
        order[first], order[second] = second, first
        return tuple(order)


@operator("reverse", "flip")
class Reverse(Operator):
    """The input with the order of its elements reversed along some axes."""

    axis: Shape

    higher_order = "linear"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same()
        distinct_axes(self.axis, len(shapes.data))

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.flip(data, self.axis)

    def backward(self, xp: Backend, grad: Array) -> Array:
        return xp.flip(grad, self.axis)


class Blocks(Operator):
    """The base of the two operators that trade an image's channels for square blocks of pixels."""

    block_size: Positive

    higher_order = "linear"

    def divide_size(self, size: int, divisor: int, what: str) -> int:
        """A size over a divisor that must go into it."""
        divides = not known(size) or size % divisor == 0
        require(divides, f"with block_size {self.block_size}, {what} must be a multiple of {divisor}: {size}")
        return size // divisor

    def to_space(self, data: Array) -> Array:
        """Channels spread out as blocks."""
        (batch, channels, height, width), block = data.shape, self.block_size
        blocks = data.reshape(batch, block, block, channels // block**2, height, width)
        return blocks.transpose(0, 3, 4, 1, 5, 2)

    def to_depth(self, data: Array) -> Array:
        """Blocks gathered as channels."""
        (batch, channels, height, width), block = data.shape, self.block_size
        blocks = data.reshape(batch, channels, height // block, block, width // block, block)
        return blocks.transpose(0, 3, 5, 1, 2, 4)


@operator("depth_to_space")
class DepthToSpace(Blocks):
    """Images with fewer channels, each pixel grown into a block made of what were its channels."""

    def infer_shape(self, shapes: Shapes) -> None:
        (batch, channels, height, width), block = shapes.of_rank("data", 4), self.block_size
        shapes.out = (
            batch,
            self.divide_size(channels, block**2, "the channels"),
            height * block,
            width * block,
        )

    def forward(self, xp: Backend, data: Array) -> Array:
        return self.to_space(data)

    def backward(self, grad: Array) -> Array:
        return self.to_depth(grad)


@operator("space_to_depth")
class SpaceToDepth(Blocks):
    """Smaller images, each block of pixels turned into the channels of one."""

    def infer_shape(self, shapes: Shapes) -> None:
        (batch, channels, *sides), block = shapes.of_rank("data", 4), self.block_size
        shapes.out = (
            batch,
            channels * block**2,
            *(self.divide_size(side, block, "each side") for side in sides),
        )

    def forward(self, xp: Backend, data: Array) -> Array:
        return self.to_depth(data)

    def backward(self, grad: Array) -> Array:
        return self.to_space(grad)
