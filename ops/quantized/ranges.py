"""What the family shares: ranges, and the scales that MXNet's CPU build derives from them.

A scale is the number of whole steps in one real unit. All ranges are symmetric about 0.
"""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import ALL, FLOAT32, INT32
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.primitives.integers import rescale

INT8, UINT8 = np.dtype("int8"), np.dtype("uint8")
BYTES = (INT8, UINT8)
INT32_MAX = np.float32(2**31)
# MXNet spreads a range over half a step more than the dtype has, except where it uses `LARGEST`.
STEPS: dict[np.dtype, Any] = {INT8: np.float32(127.5), UINT8: np.float32(255.5), INT32: INT32_MAX}
LARGEST: dict[np.dtype, Any] = {INT8: np.float32(127), UINT8: np.float32(255), INT32: INT32_MAX}

Bound = Any  # a number, or an array of one


def magnitude(low: Bound, high: Bound) -> np.float32:
    """The larger of a range's two ends, without its sign."""
    return np.float32(max(abs(_number(low)), abs(_number(high))))


def _number(end: Bound) -> float:
    return end.item() if hasattr(end, "item") else end


def scale_of(dtype: np.dtype, low: Bound, high: Bound, steps: dict[np.dtype, Any] = STEPS) -> np.float32:
    """The scale of an array with this range. An empty range holds only zeros, and has a huge one."""
    size = magnitude(low, high)
    return steps[dtype] / size if size else INT32_MAX


def product_magnitude(dtype: np.dtype, data: np.float32, weight: np.float32) -> np.float32:
    """That of the int32 products of int8 weights with data of this dtype, from the magnitudes of both."""
    return data / LARGEST[dtype] * (weight / LARGEST[INT8]) * INT32_MAX


def scaled(xp: Backend, data: Array, factor: Any, dtype: np.dtype) -> Array:
    """`data * factor`, at the nearest values of the dtype."""
    return rescale(xp, data, xp.asarray([factor], FLOAT32), dtype=dtype)


def with_range(xp: Backend, data: Array, low: Bound, high: Bound) -> list[Array]:
    """The three outputs of most of the family."""
    return [data, xp.array(low, FLOAT32, ndmin=1), xp.array(high, FLOAT32, ndmin=1)]


class Quantized(Operator):
    """The base of the family. Beside a float operator as a second base, it takes on that one's options."""

    accepts: ClassVar[tuple[np.dtype, ...]] = ALL
    differentiable = elementwise = widens_half = False
    higher_order = None
    hidden_outputs = 0

    def lowers(self) -> bool:
        return False

    def implementation(self) -> Operator:
        return self

    def list_outputs(self) -> tuple[str, ...]:
        return ("output", "min_output", "max_output")

    def infer_shape(self, shapes: Shapes) -> None:
        self._state_ranges(shapes, (1,))
        self.infer_data_shapes(shapes)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        self._state_ranges(dtypes, FLOAT32)
        self.infer_data_dtypes(dtypes)

    def infer_data_shapes(self, shapes: Shapes) -> None:
        """The rule for all but the ranges."""
        shapes.same("data", "out")

    def infer_data_dtypes(self, dtypes: Dtypes) -> None:
        """Likewise."""
        dtypes.out = one_of(dtypes, "data", *BYTES)

    def calibration(self) -> tuple[float, float] | None:
        """The range of the output, where the options give it."""
        low, high = vars(self).get("min_calib_range"), vars(self).get("max_calib_range")
        return None if low is None or high is None else (low, high)

    def _state_ranges(self, facts: Any, value: Any) -> None:
        for index, name in enumerate(self.input_names):
            if not {"min", "max"}.isdisjoint(name.split("_")):
                facts.inputs[index] = value
        for index in range(1, len(facts.outputs)):
            facts.outputs[index] = value


def one_of(dtypes: Dtypes, name: str, *allowed: np.dtype) -> np.dtype:
    """The dtype of an input, which must be among these."""
    dtype = getattr(dtypes, name)
    require(dtype in allowed, f"{name} has dtype {dtype}, but must be {' or '.join(map(str, allowed))}")
    return dtype


class Prepared:
    """What a function makes of a layer's weights, kept for as long as their values stay the same."""

    def __init__(self) -> None:
        self._last: tuple[list[Array], Any] = ([], None)

    def __call__(self, xp: Backend, function: Callable[..., Any], *arrays: Array) -> Any:
        given = [array for array in arrays if array is not None]
        copies, result = self._last
        if not copies or not all(map(_is_same, copies, given)):
            result = function(xp, *arrays)
            self._last = [array.copy() for array in given], result
        return result


def _is_same(old: Array, new: Array) -> bool:
    if old.shape != new.shape or str(getattr(old, "device", "")) != str(getattr(new, "device", "")):
        return False
    if type(old) is np.ndarray and old.size < 1 << 12:  # for so few, NumPy's calls take longer than copies
        return old.tobytes() == new.tobytes()
    return bool((old == new).all())
