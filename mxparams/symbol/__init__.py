"""`mx.sym`: graphs, and every operator as a function that adds a node to one."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mxparams.symbol.op import *  # noqa: F403

from mxparams._frontend.functions import Functions as _Functions
from mxparams._frontend.namespaces import offer_in as _offer_in, operators_in as _operators_in
from mxparams.symbol import (
    _internal as _internal,
    contrib as contrib,
    image as image,
    linalg as linalg,
    numpy as numpy,
    numpy_extension as numpy_extension,
    op as op,
    symbol as symbol,
    random as random,
    sparse as sparse,
)
from mxparams.symbol.creation import (
    Group as Group,
    Variable as Variable,
    arange as arange,
    eye as eye,
    full as full,
    linspace as linspace,
    load as load,
    load_json as load_json,
    ones as ones,
    var as var,
    zeros as zeros,
)
from mxparams.symbol.symbol import Symbol as Symbol

np, npx = numpy, numpy_extension

_offer_in(symbol, __name__)

if not TYPE_CHECKING:  # a checker reads `op.pyi`, and so knows a misspelt name
    __getattr__, __dir__ = _operators_in(globals(), symbol.symbol_function, "", _Functions(symbol.call))
