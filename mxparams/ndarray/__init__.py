"""`mx.nd`: arrays, and every operator as a function that runs at once."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mxparams.ndarray.op import *  # noqa: F403

from mxparams.executor.devices import synchronize as waitall
from mxparams._frontend.functions import Functions as _Functions
from mxparams._frontend.namespaces import offer_in as _offer_in, operators_in as _operators_in
from mxparams._frontend.wrapper import unwrapping as _unwrapping
from mxparams.ndarray import (
    _internal as _internal,
    contrib as contrib,
    image as image,
    linalg as linalg,
    numpy as numpy,
    numpy_extension as numpy_extension,
    op as op,
    ndarray as ndarray,
    random as random,
    sparse as sparse,
    utils as utils,
)
from mxparams.ndarray.cached_op import CachedOp as CachedOp
from mxparams.ndarray.creation import (
    arange as arange,
    array as array,
    concatenate as concatenate,
    empty as empty,
    eye as eye,
    from_dlpack as from_dlpack,
    from_numpy as from_numpy,
    full as full,
    linspace as linspace,
    moveaxis as moveaxis,
    onehot_encode as onehot_encode,
    ones as ones,
    zeros as zeros,
)
from mxparams.ndarray.ndarray import (
    _DTYPE_MX_TO_NP as _DTYPE_MX_TO_NP,
    _DTYPE_NP_TO_MX as _DTYPE_NP_TO_MX,
    NDArray as NDArray,
)
from mxparams.ndarray.saving import load as load, load_frombuffer as load_frombuffer, save as save
from mxparams.ndarray.sparse import (
    BaseSparseNDArray as BaseSparseNDArray,
    CSRNDArray as CSRNDArray,
    RowSparseNDArray as RowSparseNDArray,
)

np, npx = numpy, numpy_extension
to_dlpack_for_read = to_dlpack_for_write = _unwrapping(NDArray.to_dlpack_for_read)

_offer_in(ndarray, __name__)

if not TYPE_CHECKING:  # a checker reads `op.pyi`, and so knows a misspelt name
    __getattr__, __dir__ = _operators_in(globals(), ndarray.array_function, "", _Functions(ndarray.call))
