"""`mx.np`: NumPy's interface, with MXNet's devices, gradients and dtypes."""

from typing import Any

import numpy as _onp
from numpy import bool_, e, finfo, float16, float32, float64, inf, int8, int32, int64, nan, newaxis, pi, uint8  # noqa: F401

from mxparams import _absent
from mxparams._frontend.numpy.modules import fill_np as _fill_np
from mxparams.ndarray import numpy_array as _front
from mxparams.ndarray.numpy import (  # noqa: F401
    array,
    broadcast_arrays,
    empty,
    genfromtxt,
    may_share_memory,
    meshgrid,
    ndarray,
    nonzero,
    shape,
    shares_memory,
)

_fill_np(globals(), ndarray, _front.array_function)

bool = bool
NAN, NaN, NINF, PINF, NZERO, PZERO = nan, nan, -inf, inf, -0.0, 0.0
set_printoptions = _onp.set_printoptions

# These are NumPy's own. They reach our arrays through its dispatch protocols, and have no gradient.
_PASSED_ON = """allclose apply_along_axis apply_over_axes argpartition argwhere array_equal array_equiv
    choose compress corrcoef correlate count_nonzero cov digitize divmod extract flatnonzero float_power
    frexp heaviside histogram2d histogram_bin_edges histogramdd i0 interp intersect1d isclose isin ix_
    lexsort min_scalar_type modf nanargmax nanargmin nancumprod nancumsum nanmax nanmedian nanmin
    nanpercentile nanprod nanquantile ndim packbits partition piecewise poly polyadd polydiv polyfit polyint
    polymul polysub positive promote_types ptp real result_type rollaxis roots searchsorted select setdiff1d
    setxor1d signbit size spacing take_along_axis tril_indices_from trim_zeros triu_indices_from union1d
    unpackbits unwrap vander"""
globals().update({name: getattr(_onp, name) for name in _PASSED_ON.split()})
for _name in "cond", "lstsq", "matrix_power", "matrix_rank", "multi_dot", "qr":
    setattr(globals()["linalg"], _name, getattr(_onp.linalg, _name))

# NumPy has dropped these names since.
alltrue, trapz = _onp.all, vars(_onp).get("trapezoid") or vars(_onp)["trapz"]


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> Any:
    """`isin`, as a vector."""
    return _onp.isin(ar1, ar2, assume_unique, invert).flatten()


def msort(a: Any) -> Any:
    """The values in order along axis 0."""
    return _onp.sort(a, axis=0)


__all__: list[str] = []  # as in MXNet, since it would hide Python's `sum` and `max`
__getattr__ = _absent.explaining(__name__)
