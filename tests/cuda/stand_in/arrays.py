"""The stand-in's array, and how a NumPy function is made to take and give it."""

import math
import operator
from contextlib import suppress
from types import SimpleNamespace

import numpy as np

from tests.cuda.stand_in import device

SURFACE = {}  # the installed CuPy's names and parameters, by module or class

# The sizes of their results depend on the values, so the host has to ask for them.
_WAITING = {"argwhere", "bincount", "compress", "flatnonzero", "intersect1d", "nonzero", "unique", "union1d"}
_WAITING |= {"histogram", "item", "tolist", "tobytes"}
_TAKING_SEQUENCES = {
    "concatenate",
    "stack",
    "hstack",
    "vstack",
    "column_stack",
    "lexsort",
    "ravel_multi_index",
}
_TAKING_NO_ARRAY = {
    "arange",
    "broadcast_shapes",
    "empty",
    "eye",
    "full",
    "indices",
    "linspace",
    "ones",
    "zeros",
}
_TAKING_NO_ARRAY |= {
    "einsum",
    "identity",
    "promote_types",
    "result_type",
    "tri",
    "tril_indices",
    "triu_indices",
}


def inside(value):
    """What NumPy is to see of an argument."""
    if isinstance(value, ndarray):
        if value.device.id != device.current.ids[-1]:
            raise ValueError(
                f"an array of device {value.device.id} is used on device {device.current.ids[-1]}"
            )
        return value._hidden
    if isinstance(value, np.ndarray):
        raise TypeError("Unsupported type <class 'numpy.ndarray'>")
    return type(value)(map(inside, value)) if type(value) in (list, tuple) else value


def outside(result, sources=()):
    """A result of NumPy's as CuPy would give it: even a single number stays on the device."""
    if isinstance(result, list | tuple):
        return (list if isinstance(result, list) else tuple)(outside(item, sources) for item in result)
    if not isinstance(result, np.ndarray | np.generic):
        return result
    arrays = [source for source in sources if isinstance(source, ndarray)]
    same = next((source for source in arrays if source._hidden is result), None)
    if same is not None:
        return same
    viewed = next(
        (s for s in arrays if result.base is not None and np.may_share_memory(s._hidden, result)), None
    )
    return ndarray(np.asarray(result), viewed if viewed is None or viewed.base is None else viewed.base)


def check_parameters(name, parameters, args, kwargs):
    if parameters is not None:
        unknown = (
            [] if any(p[:2] == "**" for p in parameters) else [key for key in kwargs if key not in parameters]
        )
        if unknown or (len(args) > len(parameters) and not any(p[0] == "*" for p in parameters)):
            raise TypeError(f"CuPy's {name} takes ({', '.join(parameters)}), not {unknown or len(args)}")


def imitation(name, function, parameters):
    """A function of NumPy's on the stand-in's arrays, with the parameters that CuPy's has."""

    def imitated(*args, **kwargs):
        check_parameters(name, parameters, args, kwargs)
        first = args[0] if args else None
        firsts = first if name in _TAKING_SEQUENCES and isinstance(first, list | tuple) else [first]
        if name not in _TAKING_NO_ARRAY and not all(isinstance(item, ndarray) for item in firsts):
            raise TypeError(f"CuPy's {name} takes a cupy.ndarray first, not a {type(first).__name__}")
        if name == "repeat" and isinstance(kwargs.get("repeats", args[-1]), ndarray):
            raise ValueError("cupy.ndarray cannot be specified as `repeats` argument")
        if (
            name in ("empty", "zeros", "ones", "full")
            and math.prod(np.atleast_1d(first).tolist()) > device.MEMORY
        ):
            raise device.OutOfMemoryError(math.prod(np.atleast_1d(first).tolist()))
        if name in _WAITING or (name == "where" and len(args) == 1):
            device.waits.append(name)
        options = {key: inside(value) for key, value in kwargs.items()} | (
            {"mode": "wrap"} if name == "take" else {}
        )
        with np.errstate(all="ignore"):
            result = function(*inside(args), **options)
            if (
                name in ("sum", "mean")
                and result.dtype == np.float32
                and len(args) < 3
                and not kwargs.keys() & {"dtype", "out"}
            ):
                # A GPU adds in a tree, which loses far fewer digits than NumPy's loop across rows.
                result = function(*inside(args), **options, dtype=float).astype(np.float32)
        if name in ("empty", "empty_like") and result.dtype.kind == "f":
            result.fill(np.nan)  # a pool hands out used memory
        if name in ("item", "tolist", "tobytes", "may_share_memory"):
            return result
        return outside(np.intp(result) if name == "count_nonzero" else result, (*args, *kwargs.values()))

    return imitated


def operands(values):
    """The operands of a ufunc: arrays of this device and numbers, but no lists."""
    for value in values:
        if not isinstance(value, ndarray | np.ndarray | np.generic | int | float | complex):
            raise TypeError(f"Unsupported type {type(value)}")
    return inside(list(values))


def wrapped_key(array, key):
    """CuPy takes index arrays from either side, wraps them round, and has to count a mask."""
    items = [
        item if isinstance(item, np.ndarray) else inside(item)
        for item in (key if isinstance(key, tuple) else [key])
    ]
    items = [np.asarray(item) if isinstance(item, list) else item for item in items]
    widths = [
        item.ndim
        if isinstance(item, np.ndarray) and item.dtype == bool
        else item is not None and item is not ...
        for item in items
    ]
    axis = 0
    for place, (item, width) in enumerate(zip(items, widths)):
        if isinstance(item, np.ndarray) and item.dtype == bool:
            device.waits.append("a mask as an index")
        elif (
            isinstance(item, np.ndarray)
            and item.dtype.kind in "iu"
            and axis < array.ndim
            and array.shape[axis]
        ):
            items[place] = item.astype(np.int64) % array.shape[axis]
        axis += array.ndim - sum(widths) if item is ... else width
    return tuple(items)


def _arithmetic(function, reflected=False):
    def method(self, *others):
        if any(
            getattr(other, "__array_ufunc__", 0) is None and not isinstance(other, ndarray)
            for other in others
        ):
            return NotImplemented
        with np.errstate(all="ignore"):
            return outside(function(*operands((self, *others))[:: -1 if reflected else 1]), [self])

    return method


def _to_host(function):
    def method(self):
        device.waits.append(function.__name__)
        return function(self._hidden)

    return method


class ndarray:
    __module__ = "cupy"
    __hash__ = None
    # The real one hands NumPy's functions on to CuPy's. We refuse them, since many have no twin there.
    __array_ufunc__ = None

    def __init__(self, hidden, base=None):
        self._hidden, self.base, self.device = (
            hidden,
            base,
            device.Device(base.device.id if base is not None else None),
        )
        with suppress(ValueError):
            hidden.flags.writeable = True  # CuPy has no read-only arrays
        self.shape, self.dtype, self.ndim, self.size = hidden.shape, hidden.dtype, hidden.ndim, hidden.size
        self.strides, self.itemsize, self.nbytes = hidden.strides, hidden.itemsize, hidden.nbytes
        if self.dtype.kind not in "biufc" or self.dtype in (np.longdouble, np.clongdouble):
            raise ValueError(f"Unsupported dtype {self.dtype}")

    def __array__(self, *args, **kwargs):
        raise TypeError("Implicit conversion to a NumPy array is not allowed")

    def __array_function__(self, function, types, args, kwargs):
        if function in (np.ndim, np.shape):
            return getattr(self, function.__name__)
        raise TypeError(f"numpy.{function.__name__} was called on an array of a GPU")

    def __getattr__(self, name):
        if name not in SURFACE["cupy.ndarray"] or not callable(getattr(np.ndarray, name, None)):
            raise AttributeError(f"'ndarray' object has no attribute {name!r}")
        setattr(ndarray, name, imitation(name, getattr(np.ndarray, name), SURFACE["cupy.ndarray"][name]))
        return getattr(self, name)

    def __repr__(self):
        return f"cupy.{self.get()!r}"

    def __len__(self):
        return len(self._hidden)

    def __iter__(self):
        return (self[index] for index in range(len(self)))

    def __getitem__(self, key):
        items = key if isinstance(key, tuple) else (key,)
        only_numbers = all(isinstance(item, int | np.integer) for item in items)  # that gives a view too
        key = wrapped_key(self, (*items, ...) if only_numbers else key)
        return outside(inside(self)[key], [self])

    def __setitem__(self, key, value):
        with np.errstate(all="ignore"):
            inside(self)[wrapped_key(self, key)] = operands([value])[0]

    def get(self):
        device.waits.append("get")
        return self._hidden.copy()

    T, real, imag = (
        property(lambda self, name=name: outside(getattr(self._hidden, name), [self]))
        for name in ("T", "real", "imag")
    )

    @property
    def flags(self):
        flags = self._hidden.flags
        return SimpleNamespace(
            c_contiguous=flags.c_contiguous, f_contiguous=flags.f_contiguous, owndata=self.base is None
        )

    @property
    def data(self):
        return SimpleNamespace(ptr=self._hidden.ctypes.data)

    def __dlpack__(self, **options):
        return SimpleNamespace(array=self)

    def __dlpack_device__(self):
        return 2, self.device.id

    __bool__, __int__, __float__ = map(_to_host, (bool, int, float))


for _name in "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift".split():
    setattr(ndarray, f"__{_name}__", _arithmetic(getattr(operator, f"__{_name}__")))
    setattr(ndarray, f"__r{_name}__", _arithmetic(getattr(operator, f"__{_name}__"), reflected=True))
    setattr(ndarray, f"__i{_name}__", _arithmetic(getattr(operator, f"__i{_name}__")))
for _name in "lt le gt ge eq ne neg pos abs invert".split():
    setattr(ndarray, f"__{_name}__", _arithmetic(getattr(operator, f"__{_name}__")))
