"""Operators that pick, drop, insert or pad elements. Their shapes and gradients are derived."""

from functools import cached_property
from typing import Any, Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import InvalidValue, OutOfRange, Unsupported, require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.numpy.bases import Probed, Rearranging
from mxparams.ops.options import NonNegative, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, replaced
from mxparams.ops.tensor.axis_rules import along, flat_if_none


@operator("_np_diag")
class Diag(Rearranging):
    """The k-th diagonal of a matrix. A vector becomes a matrix instead."""

    k: int = 0

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.diag(data, self.k)


@operator("_np_diagflat")
class DiagFlat(Diag):
    """A matrix with all the input's elements on its k-th diagonal."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.diag(data.ravel(), self.k)


@operator("_np_diagonal")
class Diagonal(Rearranging):
    """A diagonal of the matrices in `axis1` and `axis2`, as the last axis."""

    offset: int = 0
    axis1: int = 0
    axis2: int = 1

    def forward(self, xp: Backend, data: Array) -> Array:
        return data.diagonal(self.offset, self.axis1, self.axis2)


@operator("_np_trace")
class Trace(Diagonal):
    """The sum of such a diagonal."""

    def forward(self, xp: Backend, data: Array) -> Array:
        return super().forward(xp, data).sum(axis=-1)

    def with_zero_constants(self) -> Operator:
        return Diagonal.configure(self.settings())

    def backward(self, xp: Backend, grad: Array, inputs: list[Array], shapes: list[Shape]) -> list[Array]:
        length = np.broadcast_to(0, shapes[0]).diagonal(self.offset, self.axis1, self.axis2).shape[-1]
        return super().backward(xp, grad.ravel().repeat(length), inputs, shapes)


@operator("_npi_tril")
class LowerTriangle(Probed):
    """Matrices with zeros above their k-th diagonal. A vector is first repeated as rows."""

    k: int = 0

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array) -> Array:
        require(data.ndim, "data must have at least one axis")
        rows, columns = (data.shape * 2)[-2:]
        return xp.where(xp.tri(rows, columns, self.k, dtype=bool), data, data.dtype.type(0))

    def backward(self, xp: Backend, grad: Array) -> Array:
        return self.forward(xp, grad)


@operator("_npi_rot90")
class Rotate(Probed):
    """The input turned k times by a right angle, from the first of `axes` towards the second."""

    k: int = 1
    axes: Shape | None = None

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array) -> Array:
        return xp.rot90(data, self.k, self.axes or (0, 1))

    def backward(self, xp: Backend, grad: Array) -> Array:
        return xp.rot90(grad, -self.k, self.axes or (0, 1))


@operator("_npi_pad")
class Pad(Rearranging):
    """The input with margins. `pad_width` gives, for each axis, the widths before and after."""

    pad_width: str
    mode: Literal["constant", "edge", "maximum", "minimum", "reflect", "symmetric"] = "constant"
    constant_value: float = 0.0
    reflect_type: Literal["even"] = "even"

    def check(self) -> None:
        require(
            self.margins and min(map(min, self.margins)) >= 0, f"pad_width {self.pad_width} has no widths"
        )

    @cached_property
    def margins(self) -> list[tuple[int, int]]:
        """The widths before and after, for each axis or for all."""
        try:
            widths = [int(item.strip("()[] ")) for item in self.pad_width.split(",") if item.strip("()[] ")]
        except ValueError:
            raise InvalidValue(f"pad_width must hold integers, but it is {self.pad_width!r}") from None
        return list(zip(widths[::2], widths[1::2] or widths))

    def with_zero_constants(self) -> Operator:
        if self.mode in ("maximum", "minimum"):
            raise Unsupported(f"mode {self.mode!r} has no gradient")
        return self.configure(self.settings() | {"constant_value": 0})

    def forward(self, xp: Backend, data: Array) -> Array:
        value = np.float64(self.constant_value).astype(data.dtype)
        margins = self.margins * data.ndim if len(self.margins) == 1 else self.margins
        return xp.pad(
            data, margins, self.mode, **({"constant_values": value} if self.mode == "constant" else {})
        )


class AtPlaces(Rearranging):
    """The base of operators that work at some places of an axis, or else of the flattened input.

    The places are `int_ind`, a slice, or the input `obj`.
    """

    start: int | None = None
    stop: int | None = None
    step: int | None = None
    int_ind: int | None = None
    axis: int | None = None

    index_inputs = ("obj",)
    on_host = True

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same("arr", "out")

    def at_places(self, function: Any, arr: Array, obj: Array, *more: Array) -> Array:
        """`function(arr, places, *more, axis)`."""
        given = slice(self.start, self.stop, self.step) if self.int_ind is None else self.int_ind
        try:
            return function(arr, given if obj is None else obj.astype(np.int64), *more, self.axis)
        except IndexError as error:
            raise OutOfRange(str(error)) from None


@operator("_npi_delete")
class Delete(AtPlaces):
    """The input without the slices at some places."""

    def unused_inputs(self) -> tuple[str, ...]:
        return () if self.step is None and self.int_ind is None else ("obj",)

    def infer_shape(self, shapes: Shapes) -> None:
        if self.unused_inputs():
            super().infer_shape(shapes)
        else:
            shapes.out = replaced(*flat_if_none(shapes.arr, self.axis), UNKNOWN)

    def forward(self, xp: Backend, arr: Array, obj: Array = None) -> Array:
        if (
            obj is not None
        ):  # as in MXNet, and in the NumPy of its time, those below 0 or past the end are ignored
            shape, axis = flat_if_none(arr.shape, self.axis)
            obj = obj[(obj >= 0) & (obj < shape[axis])]
        return self.at_places(np.delete, arr, obj)


class WithValue(Operator):
    """Puts `val` before the other options."""

    val: float | None = None


class Inserting(AtPlaces, WithValue):
    """The input with `values`, or else the number `val`, inserted before some places."""

    def unused_inputs(self) -> tuple[str, ...]:
        return ("values",) * (self.val is not None) + ("obj",) * (self.name != "_npi_insert_tensor")

    def with_zero_constants(self) -> Operator:
        return self if self.val is None else self.configure(self.settings() | {"val": 0})

    def forward(self, xp: Backend, *arrays: Array) -> Array:
        given = dict(zip(self.input_names, arrays))
        values = np.asarray(given.get("values", self.val)).astype(arrays[0].dtype)
        return self.at_places(np.insert, arrays[0], given.get("obj"), values)

    def list_inputs(self) -> tuple[str, ...]:
        return tuple(name for name in ("arr", "values", "obj") if name not in self.unused_inputs())


for _form in "scalar", "slice", "tensor":
    operator(f"_npi_insert_{_form}")(type("Insert", (Inserting,), {"__doc__": Inserting.__doc__}))


@operator("_npi_diff")
class Difference(Probed):
    """The differences of neighbours along an axis, taken n times."""

    n: NonNegative = 1
    axis: int = -1

    higher_order = "linear"

    def forward(self, xp: Backend, a: Array) -> Array:
        return xp.diff(a, self.n, self.axis)

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        margins = [(self.n, self.n) if axis == self.axis % grad.ndim else (0, 0) for axis in range(grad.ndim)]
        return (-1) ** self.n * xp.diff(xp.pad(grad, margins), self.n, self.axis) if grad.size else None


@operator("_npi_ediff1d")
class FlatDifference(Probed):
    """The differences of neighbours in the flattened input, between some values at the start and the end."""

    to_begin_arr_given: bool = False
    to_end_arr_given: bool = False
    to_begin_scalar: float | None = None
    to_end_scalar: float | None = None

    def list_inputs(self) -> tuple[str, ...]:
        return ("input1", "input2", "input3")[: 1 + self.to_begin_arr_given + self.to_end_arr_given]

    def forward(self, xp: Backend, *arrays: Array) -> Array:
        def end(given: bool, array: Array, number: float | None) -> Array:
            return (
                array.ravel() if given else xp.asarray([] if number is None else [number]).astype(array.dtype)
            )

        first = end(self.to_begin_arr_given, arrays[self.to_begin_arr_given], self.to_begin_scalar)
        last = end(self.to_end_arr_given, arrays[-1], self.to_end_scalar)
        return xp.concatenate([first, xp.diff(arrays[0].ravel()), last])

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> list[Array]:
        begin = int(np.prod(shapes[1])) if self.to_begin_arr_given else int(self.to_begin_scalar is not None)
        end = begin + max(int(np.prod(shapes[0])) - 1, 0)
        middle = -xp.diff(xp.pad(grad[begin:end], 1)) if end > begin else None
        return [middle, *[grad[:begin]] * self.to_begin_arr_given, grad[end:]]


class MaskAssign(Operator):
    """The base of `data[mask] = value`, where the mask spans the axes from `start_axis` on."""

    index_inputs = ("mask",)

    start_axis: NonNegative

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data", "out")
        shapes.mask = shapes.data[self.start_axis : self.start_axis + len(shapes.mask)]

    def assigned(self, data: Array, mask: Array, value: Any) -> Array:
        """A copy of the data with the value in place."""
        result = data.copy()
        try:
            result[along(self.start_axis, mask != 0)] = value
        except ValueError as error:
            raise InvalidValue(str(error)) from None
        return result


@operator("_npi_boolean_mask_assign_scalar")
class MaskAssignScalar(MaskAssign):
    """The input with the number `value` where the mask is not 0."""

    value: float
    start_axis: NonNegative

    def forward(self, xp: Backend, data: Array, mask: Array) -> Array:
        return self.assigned(data, mask, np.float64(self.value).astype(data.dtype))


@operator("_npi_boolean_mask_assign_tensor")
class MaskAssignTensor(MaskAssign):
    """The input with the slices of `value` where the mask is not 0."""

    def forward(self, xp: Backend, data: Array, mask: Array, value: Array) -> Array:
        return self.assigned(data, mask, value)
