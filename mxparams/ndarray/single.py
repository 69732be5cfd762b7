"""NumPy arrays of one element that still count as numbers.

MXNet's scalars have shape (1,), so scripts are full of `float(loss.asnumpy())` and
`history[epoch] = loss.asnumpy()`. From version 2.4 NumPy refuses both unless the array has no axes.
"""

from typing import Any

import numpy as np

_NUMPY_REFUSES = np.lib.NumpyVersion(np.__version__) >= "2.4.0"


class Single(np.ndarray):
    """An array that converts to a number while it has one element. It prints and pickles as a plain one."""

    def __float__(self) -> float:
        return float(self._squeezed())

    def __int__(self) -> int:
        return int(self._squeezed())

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if return_scalar:
            return np.asarray(array)[()]
        return self if array is self else as_numpy_did(np.asarray(array))

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)

    def _squeezed(self) -> np.ndarray:
        return np.asarray(self).reshape(()) if self.size == 1 else np.asarray(self)


def as_numpy_did(array: np.ndarray) -> np.ndarray:
    """The array, in a class that `float` and `int` accept if it has one element."""
    return array.view(Single) if array.size == 1 and array.ndim and _NUMPY_REFUSES else array
