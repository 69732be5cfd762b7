"""The parts of CuPy that behave unlike NumPy's of the same name."""

import numpy as np
import scipy.sparse

from tests.cuda.stand_in import device
from tests.cuda.stand_in.arrays import (
    SURFACE,
    check_parameters,
    inside,
    ndarray,
    operands,
    outside,
    wrapped_key,
)


def array(obj, dtype=None, copy=True, order="K"):
    if isinstance(obj, ndarray):
        stays = not copy and obj.device.id == device.current.ids[-1] and (dtype is None or obj.dtype == dtype)
        return obj if stays else ndarray(np.array(obj._hidden, dtype, order=order))
    return ndarray(np.array(obj if isinstance(obj, np.ndarray) else inside(obj), dtype, order=order))


def asarray(a, dtype=None):
    return array(a, dtype, copy=False)


def asnumpy(a):
    return a.get() if isinstance(a, ndarray) else np.asarray(a)


def from_dlpack(array):
    return array.__dlpack__().array


TRANSFERS = {function.__name__: function for function in (array, asarray, asnumpy, from_dlpack)}


class ufunc:
    def __init__(self, name, model):
        self._name, self._model = name, model

    def __call__(self, *args, **kwargs):
        check_parameters(self._name, ["*args", "out", "dtype", "casting"], args, kwargs)
        with np.errstate(all="ignore"):
            result = self._model(*operands(args), **{key: inside(value) for key, value in kwargs.items()})
        return outside(result, (*args, *kwargs.values()))

    def at(self, a, indices, b=None):
        if self._name not in ("add", "subtract", "maximum", "minimum") or (
            a.dtype.kind != "f" and a.itemsize < 4
        ):
            raise TypeError(f"cupy.{self._name}.at does not support {a.dtype}")
        self._model.at(inside(a), wrapped_key(a, indices), *operands([b]))

    def reduce(self, array, axis=0, dtype=None, out=None, keepdims=False):
        if self._name not in ("add", "multiply"):
            raise NotImplementedError(f"`cupy_{self._name}.reduce` is not supported yet")
        return outside(self._model.reduce(inside(array), axis, dtype, inside(out), keepdims), [out])


class RandomState:
    def __init__(self, seed=None):
        self._state, self._device = np.random.RandomState(seed), device.current.ids[-1]

    def __getattr__(self, name):
        if name not in SURFACE["cupy.random.RandomState"]:
            raise AttributeError(f"'RandomState' object has no attribute {name!r}")

        def draw(*args, **kwargs):
            check_parameters(name, SURFACE["cupy.random.RandomState"][name], (self, *args), kwargs)
            if self._device != device.current.ids[-1]:
                raise ValueError(f"the generator of device {self._device} is used on another")
            dtype = kwargs.pop("dtype", None)
            drawn = getattr(self._state, name)(*inside(args), **{k: inside(v) for k, v in kwargs.items()})
            return ndarray(np.asarray(drawn, dtype))

        return draw


class csr_matrix:
    def __init__(self, arg1, shape=None):
        self._hidden = arg1 if scipy.sparse.issparse(arg1) else scipy.sparse.csr_matrix(inside(arg1), shape)
        if self._hidden.dtype.char not in "?fdFD":
            raise ValueError("Only bool, float32, float64, complex64 and complex128 are supported")

    @property
    def T(self):
        return csr_matrix(self._hidden.T)

    def __matmul__(self, other):
        return outside(self._hidden @ inside(other))
