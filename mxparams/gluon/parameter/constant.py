"""`Constant`: a parameter that training never changes."""

import warnings
from typing import Any

from mxparams import ndarray as nd
from mxparams._frontend.array_kinds import is_np_array
from mxparams.gluon.parameter.variable import Parameter
from mxparams.initializer import Initializer
from mxparams.ndarray import NDArray


class _Copying(Initializer):
    def __init__(self, source: NDArray) -> None:
        self._source = source

    def _init_weight(self, name: str, arr: NDArray) -> None:
        self._source.copyto(arr)

    def dumps(self) -> str:
        return ""  # the values belong in the .params file, not in the graph


class Constant(Parameter):
    """A fixed array that moves between devices, and is saved, with a network's weights."""

    def __init__(self, name: str, value: Any) -> None:
        self.value = (
            value if isinstance(value, NDArray) else (nd.np.array if is_np_array() else nd.array)(value)
        )
        super().__init__(name, "null", self.value.shape, self.value.dtype, init=_Copying(self.value))

    def __repr__(self) -> str:
        return "Constant" + super().__repr__().removeprefix("Parameter")

    @property
    def grad_req(self) -> str:
        """Always "null"."""
        return "null"

    @grad_req.setter
    def grad_req(self, req: str) -> None:
        if req != "null":
            warnings.warn(
                f"Constant '{self.name}' has no gradient; grad_req={req!r} is ignored", stacklevel=2
            )
