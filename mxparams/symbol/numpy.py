"""`mx.sym.np`: the functions of `mx.np`, on symbols."""

from typing import Any

from mxparams._frontend.numpy.modules import classic_functions as _classic_functions
from mxparams._frontend.numpy.modules import fill_np as _fill_np
from mxparams.symbol import creation as _creation
from mxparams.symbol import numpy_symbol as _front
from mxparams.symbol.numpy_symbol import _Symbol

_fill_np(globals(), _Symbol, _front.symbol_function)
_classic = _classic_functions("mxparams.symbol", _Symbol, _front.symbol_function)


def shares_memory(a: _Symbol, b: _Symbol, max_work: Any = None) -> _Symbol:
    """Whether two arrays overlap in memory."""
    return _front.call("_npi_share_memory", a, b)


may_share_memory = shares_memory


def load(fname: Any) -> _Symbol:
    """The graph in a JSON file."""
    return _creation.load(fname).as_np_ndarray()


def load_json(json_str: str) -> _Symbol:
    """As `load`, from a file's text."""
    return _creation.load_json(json_str).as_np_ndarray()
