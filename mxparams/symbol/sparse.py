"""The operators that have a sparse form, on Symbols."""

from mxparams._frontend.namespaces import operators_in as _operators_in
from mxparams.symbol import operators as _operators

__getattr__, __dir__ = _operators_in(globals(), _operators.symbol_function, "_sparse_")
