"""Losses for predicted quantities."""

import math
from typing import Any

from mxparams.gluon.loss.base import ElementwiseLoss, Loss, _apply_weighting, _reshape_like


class L2Loss(ElementwiseLoss):
    """Half the mean squared error."""

    def __init__(self, weight: float = 1.0, batch_axis: int = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)

    def _losses(self, F: Any, pred: Any, label: Any) -> Any:
        return F.square(label - pred)

    def _weighted(self, F: Any, losses: Any, sample_weight: Any) -> Any:
        return _apply_weighting(F, losses, 0.5 if self._weight is None else self._weight / 2, sample_weight)


class L1Loss(ElementwiseLoss):
    """The mean absolute error."""

    def __init__(self, weight: float | None = None, batch_axis: int = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)

    def _losses(self, F: Any, pred: Any, label: Any) -> Any:
        return F.abs(label - pred)


class HuberLoss(ElementwiseLoss):
    """Quadratic in errors up to `rho`, and linear beyond."""

    def __init__(
        self, rho: float = 1, weight: float | None = None, batch_axis: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._rho = rho

    def _losses(self, F: Any, pred: Any, label: Any) -> Any:
        error, rho = F.abs(label - pred), self._rho
        return F.where(error > rho, error - rho / 2, F.square(error) * (0.5 / rho))


class PoissonNLLLoss(Loss):
    """The negative log likelihood of counts, as one mean over the whole batch.

    `pred` is the log of the rate or, without `from_logits`, the rate. `compute_full` adds Stirling's
    approximation of log(target!).
    """

    def __init__(
        self,
        weight: float | None = None,
        from_logits: bool = True,
        batch_axis: int = 0,
        compute_full: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_logits, self._compute_full = from_logits, compute_full

    def hybrid_forward(
        self, F: Any, pred: Any, target: Any, sample_weight: Any = None, epsilon: float = 1e-8
    ) -> Any:
        counts = _reshape_like(F, target, pred)
        rate, log_rate = (F.exp(pred), pred) if self._from_logits else (pred, F.log(pred + epsilon))
        losses = rate - counts * log_rate
        if self._compute_full:
            n = F.maximum(counts, 1)  # so that a count of 0 makes no NaN
            losses = losses + (counts > 1) * (n * F.log(n) - n + F.log(n * math.tau) / 2)
        return F.mean(self._weighted(F, losses, sample_weight))
