"""MXNet's contributed operators, on Symbols."""

from mxparams._frontend.contrib import Contributed as _Contributed
from mxparams._frontend.namespaces import operators_in as _operators_in
from mxparams.symbol import symbol as _front
from mxparams.symbol.control_flow import cond, foreach, while_loop  # noqa: F401

__getattr__, __dir__ = _operators_in(
    globals(), _front.symbol_function, "_contrib_", _Contributed(_front.call)
)
