"""NumPy's own functions on `mx.np` arrays. Those of MXNet's lists run as ours, and others on host copies."""

import sys
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

import numpy as np

from mxparams.executor.modes import current
from mxparams.executor.values import Value, wrap
from mxparams.ops.dtypes import ALL
from mxparams.ops.errors import InvalidValue


def _key(function: Any) -> tuple[str, str]:
    return getattr(function, "__module__", "numpy"), function.__name__  # `mxparams run` wraps a few


def _by_function(names: str) -> dict[Any, str]:
    return {_key(attrgetter(name)(np)): name for name in names.split()}


FUNCTIONS = _by_function(
    """all amax amin any append argmax argmin argsort around array_split atleast_1d atleast_2d atleast_3d
    bincount broadcast_arrays broadcast_to clip column_stack concatenate copy cumsum delete diag
    diag_indices_from diagflat diagonal diff dot dsplit dstack ediff1d einsum empty_like expand_dims fix
    flip fliplr flipud full_like hsplit hstack inner insert isneginf isposinf linalg.cholesky linalg.eig
    linalg.eigh linalg.eigvals linalg.eigvalsh linalg.inv linalg.norm linalg.pinv linalg.solve
    linalg.tensorinv linalg.tensorsolve max may_share_memory mean meshgrid min nan_to_num nonzero ones_like
    outer pad percentile polyval prod quantile ravel repeat reshape resize roll round shape shares_memory
    sort split squeeze stack std sum swapaxes take tensordot tile trace transpose tril unique unravel_index
    var vdot vsplit vstack where zeros_like"""
)
UFUNCS = _by_function(
    """absolute add arccos arccosh arcsin arcsinh arctan arctan2 arctanh bitwise_and bitwise_or bitwise_xor
    cbrt ceil copysign cos cosh degrees equal exp expm1 fabs floor greater greater_equal hypot invert
    isfinite isinf isnan lcm less less_equal log log10 log2 logical_not matmul maximum minimum multiply
    negative not_equal power reciprocal remainder rint sign sin sinh sqrt square subtract tan tanh
    true_divide trunc"""
)
_READ_NO_VALUES = {"ndim", "shape", "size", "result_type"}
_WRITE_TO_FIRST = {"copyto", "fill_diagonal", "place", "put", "put_along_axis", "putmask"}


def array_ufunc(self: Any, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
    """NumPy's `__array_ufunc__`."""
    ours = method == "__call__" and _counterpart(UFUNCS.get(_key(ufunc)), inputs, kwargs)
    if ours and kwargs.keys() <= {"out"}:
        return ours(*inputs, out=kwargs["out"][0] if kwargs else None)
    return _on_host(
        self, getattr(ufunc, method), f"{ufunc.__name__}.{method}".removesuffix(".__call__"), inputs, kwargs
    )


def array_function(self: Any, func: Any, types: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """NumPy's `__array_function__`."""
    if ours := _counterpart(FUNCTIONS.get(_key(func)), args, kwargs):
        try:
            return ours(*args, **kwargs)
        except (AttributeError, NotImplementedError, TypeError):  # a list for an array, or a newer option
            if current.mode.recording:
                raise
    return _on_host(self, func, func.__name__, args, kwargs)


def _counterpart(name: str | None, args: Any, kwargs: dict[str, Any]) -> Callable[..., Any] | None:
    """Our function of this name, unless one of NumPy's arrays is among the arguments."""
    if name is None or any(isinstance(item, np.ndarray) for item in _leaves((args, kwargs))):
        return None
    return attrgetter(name)(sys.modules["mxparams.ndarray.numpy"])  # which imports this module


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    else:
        yield value


def _mapped(function: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(function, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_mapped(function, item) for item in value]
        return items if isinstance(value, list) else getattr(value, "_make", tuple)(items)
    return function(value)


def _on_host(model: Any, function: Callable[..., Any], name: str, args: Any, kwargs: dict[str, Any]) -> Any:
    """Run on copies. What it writes to them is copied back, and its results go to the model's device."""
    if current.mode.recording and name not in _READ_NO_VALUES:
        raise InvalidValue(f"numpy.{name} runs on copies, which have no gradient; call it outside record()")
    arrays = {id(item): item for item in _leaves((args, kwargs)) if isinstance(item, Value | np.ndarray)}
    copies = {key: item.asnumpy() if isinstance(item, Value) else item for key, item in arrays.items()}  # type: ignore[attr-defined]
    args, kwargs = _mapped(lambda item: copies.get(id(item), item), (args, kwargs))
    result, originals = function(*args, **kwargs), {id(copies[key]): array for key, array in arrays.items()}
    for copy in _leaves(
        [kwargs.get("out"), args[0] if name in _WRITE_TO_FIRST or name.endswith(".at") else None]
    ):
        if isinstance(original := originals.get(id(copy)), Value):
            original._store(copy)

    def converted(item: Any) -> Any:
        if isinstance(item, np.ndarray) and id(item) not in originals and item.dtype in ALL:
            return wrap(
                model._spec.device.receive(np.array(item, order="C")), model._spec.device, model._class
            )
        return originals.get(id(item), item)

    return _mapped(converted, result)
