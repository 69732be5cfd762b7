"""Plain NumPy computations from which tests derive their expected values."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mxparams.ops.backend import sum_to_shape
from mxparams.ops.options import Shape


def assign_each(the_input: Any, function: Callable[..., Any] | None) -> np.ndarray:
    """A function of each element, as float64. None gives a plain copy."""
    return np.array(the_input) if function is None else _mapped(function, the_input)


def assign_each2(input1: Any, input2: Any, function: Callable[..., Any] | None) -> np.ndarray:
    """A function of each pair of elements, as float64. None gives a copy of the first array."""
    return np.array(input1) if function is None else _mapped(function, input1, input2)


def np_reduce(dat: np.ndarray, axis: Any, keepdims: bool, numpy_reduce_func: Callable[..., Any]) -> Any:
    """Reduce over several axes with a function that takes one `axis` at a time."""
    axes = range(dat.ndim) if axis is None else np.atleast_1d(axis).astype(int) % max(dat.ndim, 1)
    for one in sorted(axes, reverse=True):
        dat = numpy_reduce_func(dat, axis=one)
        dat = np.expand_dims(dat, one) if keepdims else dat
    return dat


def collapse_sum_like(a: np.ndarray, shape: Shape) -> np.ndarray:
    """Undo broadcasting: sum an array down to a shape."""
    return sum_to_shape(np, a, tuple(shape))


def _mapped(function: Callable[..., Any], *arrays: Any) -> np.ndarray:
    # The elements stay NumPy scalars, so that dividing by zero gives infinity and does not raise.
    elements = zip(*(np.ravel(array) for array in arrays), strict=True)
    return np.array([function(*group) for group in elements], float).reshape(np.shape(arrays[0]))
