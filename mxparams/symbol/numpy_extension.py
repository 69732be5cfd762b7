"""`mx.sym.npx`: the operators of `mx.npx`, on symbols."""

from mxparams._frontend.numpy.modules import fill_npx as _fill_npx
from mxparams.symbol import numpy_symbol as _front

_fill_npx(globals(), _front._Symbol, _front.symbol_function)
