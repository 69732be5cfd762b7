"""`mx.sym`: graphs, and every operator as a function that adds a node to one."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mxparams.symbol.op import *  # noqa: F403

from mxparams.frontend.functions import Functions as _Functions
from mxparams.frontend.namespaces import operators_in as _operators_in
from mxparams.symbol import _internal, contrib, image, linalg, op, operators, random, sparse
from mxparams.symbol.creation import Group, Variable, arange, eye, full, linspace, ones, var, zeros
from mxparams.symbol.saving import load, load_json
from mxparams.symbol.symbol import Symbol

__getattr__, __dir__ = _operators_in(globals(), operators.symbol_function, "", _Functions(operators.call))
