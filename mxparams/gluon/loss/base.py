"""What all losses share: weighting, and the mean over each sample."""

from typing import Any

from mxparams.base import numeric_types
from mxparams.gluon.block import HybridBlock
from mxparams.gluon.errors import Mismatch
from mxparams.ndarray import NDArray
from mxparams.ops.errors import kind_of


def _apply_weighting(F: Any, loss: Any, weight: float | None = None, sample_weight: Any = None) -> Any:
    """The loss times a number and times an array that broadcasts to it. Either may be None."""
    weighted = loss if sample_weight is None else F.broadcast_mul(loss, sample_weight)
    if weight is None:
        return weighted
    if not isinstance(weight, numeric_types):
        raise Mismatch(f"a loss's weight is a number, not {kind_of(weight)}; see sample_weight")
    return weighted * weight


def _reshape_like(F: Any, x: Any, y: Any) -> Any:
    """`x` in the shape of `y`."""
    if not isinstance(x, NDArray):
        return F.reshape_like(x, y)
    return x if x.shape == y.shape else x.reshape(y.shape)


class Loss(HybridBlock):
    """The base of losses. `weight` is a factor on the result, and `batch_axis` the axis of the samples."""

    def __init__(self, weight: float | None, batch_axis: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._weight: Any = weight
        self._batch_axis = batch_axis

    def __repr__(self) -> str:
        return f"{type(self).__name__}(batch_axis={self._batch_axis}, w={self._weight})"

    def _weighted(self, F: Any, losses: Any, sample_weight: Any) -> Any:
        return _apply_weighting(F, losses, self._weight, sample_weight)

    def _sample_means(self, F: Any, losses: Any, sample_weight: Any) -> Any:
        return F.mean(self._weighted(F, losses, sample_weight), self._batch_axis, exclude=True)


class ElementwiseLoss(Loss):
    """The mean over each sample of `_losses`, for a label with as many elements as the prediction."""

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None) -> Any:
        return self._sample_means(F, self._losses(F, pred, _reshape_like(F, label, pred)), sample_weight)

    def _losses(self, F: Any, pred: Any, label: Any) -> Any:
        raise NotImplementedError
