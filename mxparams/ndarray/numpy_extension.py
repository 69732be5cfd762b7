"""`mx.nd.npx`: the operators of `mx.npx`, as `F.npx` gives them to a block that runs at once."""

from mxparams._frontend.numpy.modules import fill_npx as _fill_npx
from mxparams.ndarray import numpy_array as _front

_fill_npx(globals(), _front.ndarray, _front.array_function)
