"""Losses that draw related vectors together, and push others apart."""

from typing import Any

from mxparams.gluon.errors import expect
from mxparams.gluon.loss.base import Loss, _reshape_like
from mxparams.gluon.loss.classification import KLDivLoss


class TripletLoss(Loss):
    """How much `negative` fails to be `margin` further from `pred` than `positive`, in squared distance."""

    def __init__(
        self, margin: float = 1, weight: float | None = None, batch_axis: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._margin = margin

    def hybrid_forward(self, F: Any, pred: Any, positive: Any, negative: Any) -> Any:
        near, far = (F.square(_reshape_like(F, other, pred) - pred) for other in (positive, negative))
        lead = F.sum(near - far, self._batch_axis, exclude=True)
        return self._weighted(F, F.relu(lead + self._margin), None)


class CosineEmbeddingLoss(Loss):
    """For pairs labelled 1, one minus their cosine; for those labelled -1, its excess over `margin`."""

    def __init__(
        self, weight: float | None = None, batch_axis: int = 0, margin: float = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._margin = margin

    def hybrid_forward(self, F: Any, input1: Any, input2: Any, label: Any, sample_weight: Any = None) -> Any:
        cosine = self._cosine_similarity(F, _reshape_like(F, input1, input2), input2)
        kind = label.reshape((-1, 1))
        losses = (kind == 1) * (1 - cosine) + (kind == -1) * F.relu(cosine - self._margin)
        return self._weighted(F, losses, sample_weight)

    def _cosine_similarity(self, F: Any, x: Any, y: Any, axis: int = -1) -> Any:
        lengths = F.maximum(F.norm(x, axis=axis) * F.norm(y, axis=axis), 1e-12)
        return (F.sum(x * y, axis) / lengths).reshape((-1, 1))


class SDMLLoss(Loss):
    """Smoothed deep metric learning: each row of `x1` should be nearest to the same row of `x2`.

    The other rows together get the probability `smoothing_parameter`. It cannot be hybridized.
    """

    def __init__(
        self, smoothing_parameter: float = 0.3, weight: float = 1.0, batch_axis: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self.smoothing_parameter, self.kl_loss = smoothing_parameter, KLDivLoss()

    def hybrid_forward(self, F: Any, x1: Any, x2: Any) -> Any:
        expect(hasattr(x1, "shape"), "SDMLLoss needs the batch size, so it cannot be hybridized")
        expect(x1.shape == x2.shape, f"SDMLLoss needs one shape twice, but got {x1.shape} and {x2.shape}")
        count, smoothing = len(x1), self.smoothing_parameter
        distances = F.square(F.expand_dims(x1, 1) - F.expand_dims(x2, 0)).sum(axis=2)
        is_match = F.eye(count, dtype=x1.dtype)
        wanted = is_match * (1 - smoothing) + (1 - is_match) * smoothing / (count - 1)
        return self.kl_loss(F.log_softmax(-distances), wanted)
