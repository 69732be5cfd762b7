"""The operators that have a sparse form, on Symbols."""

from mxparams._frontend.namespaces import operators_in as _operators_in
from mxparams.symbol import symbol as _front

__getattr__, __dir__ = _operators_in(globals(), _front.symbol_function, "_sparse_")
