"""NumPy scalars that widen beside a Python number, as all did before NumPy 2.

Scripts are full of `total += loss.asscalar()`, starting from 0. NumPy 2 keeps such a sum in float32, which
loses digits and which `json` refuses, or in uint8, which wraps round.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
_NARROW = (np.float16, np.float32, np.uint8, np.int8, np.int32)


def _widening(kind: type, name: str, reflected: bool) -> Callable[[Any, Any], Any]:
    compute = getattr(operator, name)

    def operate(self: Any, other: Any) -> Any:
        if type(other) in (int, float):
            other = np.asarray(other)[()]  # int64 or float64, so the result is as wide
        return as_numpy_1_did(compute(other, kind(self)) if reflected else compute(kind(self), other))

    return operate


def _subclass_of(kind: type) -> type:
    """It prints and pickles as the plain scalar."""
    forward = {f"__{name}__": _widening(kind, name, False) for name in _ARITHMETIC}
    reflected = {f"__r{name}__": _widening(kind, name, True) for name in _ARITHMETIC}
    return type(kind.__name__, (kind,), {"__slots__": (), **forward, **reflected})


_IS_NUMPY_2 = np.lib.NumpyVersion(np.__version__) >= "2.0.0"
_WIDENING = {kind: _subclass_of(kind) for kind in _NARROW if _IS_NUMPY_2}


def as_numpy_1_did(scalar: Any) -> Any:
    """The scalar, in a class whose arithmetic with a Python number has 64 bits."""
    subclass = _WIDENING.get(type(scalar))
    return subclass(scalar) if subclass else scalar
