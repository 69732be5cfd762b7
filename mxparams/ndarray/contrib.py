"""MXNet's contributed operators, on NDArrays."""

from mxparams._frontend.contrib import Contributed as _Contributed
from mxparams._frontend.namespaces import operators_in as _operators_in
from mxparams.ndarray import ndarray as _front
from mxparams.ndarray.control_flow import cond, foreach, while_loop  # noqa: F401
from mxparams.ndarray.updates import Updates as _Updates

__getattr__, __dir__ = _operators_in(
    globals(),
    _front.array_function,
    "_contrib_",
    _Contributed(_front.call),
    _Updates(_front.call),
)
