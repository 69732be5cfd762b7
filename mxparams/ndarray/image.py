"""The image operators, on NDArrays."""

from mxparams._frontend.namespaces import operators_in as _operators_in
from mxparams.ndarray import ndarray as _front

__getattr__, __dir__ = _operators_in(globals(), _front.array_function, "_image_")
