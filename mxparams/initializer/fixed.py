"""Initializers that leave nothing to chance."""

from typing import Any

from mxparams.initializer.base import Initializer, alias, fill_bilinear, register
from mxparams.ndarray import NDArray
from mxparams.ops.errors import MXNetError, located


@register
@alias("zeros")
class Zero(Initializer):
    """Weights of 0."""

    def __init__(self) -> None:
        super().__init__()

    _init_weight = Initializer._init_zero


@register
@alias("ones")
class One(Initializer):
    """Weights of 1."""

    def __init__(self) -> None:
        super().__init__()

    _init_weight = Initializer._init_one


@register
class Constant(Initializer):
    """Weights set to `value`: a number, or a list or array that broadcasts to their shape."""

    def __init__(self, value: Any) -> None:
        super().__init__(value=value)
        self.value = value

    def _init_weight(self, name: str, arr: NDArray) -> None:
        try:
            arr[:] = self.value
        except MXNetError as error:
            raise located(error, f"Constant cannot fill {name}") from None


@register
class Bilinear(Initializer):
    """Weights with which a deconvolution upsamples by bilinear interpolation."""

    def __init__(self) -> None:
        super().__init__()

    def _init_weight(self, name: str, arr: NDArray) -> None:
        fill_bilinear(name, arr, round_up=True)
