"""`mx.nd`: arrays, and every operator as a function that runs at once."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mxparams.ndarray.op import *  # noqa: F403

from mxparams.executor.devices import synchronize as waitall
from mxparams.frontend.functions import Functions as _Functions
from mxparams.frontend.namespaces import operators_in as _operators_in
from mxparams.ndarray import _internal, contrib, image, linalg, op, operators, random, sparse, utils
from mxparams.ndarray.cached_op import CachedOp
from mxparams.ndarray.creation import (
    arange,
    array,
    concatenate,
    empty,
    eye,
    from_dlpack,
    from_numpy,
    full,
    linspace,
    moveaxis,
    onehot_encode,
    ones,
    zeros,
)
from mxparams.ndarray.ndarray import _DTYPE_MX_TO_NP, _DTYPE_NP_TO_MX, NDArray
from mxparams.ndarray.saving import load, load_frombuffer, save
from mxparams.ndarray.sparse import BaseSparseNDArray, CSRNDArray, RowSparseNDArray

to_dlpack_for_read = to_dlpack_for_write = NDArray.to_dlpack_for_read

__getattr__, __dir__ = _operators_in(globals(), operators.array_function, "", _Functions(operators.call))
