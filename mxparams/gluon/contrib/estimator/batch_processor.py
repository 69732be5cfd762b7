"""`BatchProcessor`: what an estimator does with one batch."""

from typing import Any

from mxparams import autograd
from mxparams.gluon.utils import split_and_load

__all__ = ["BatchProcessor"]

Results = tuple[list[Any], list[Any], list[Any], list[Any]]


class BatchProcessor:
    """Subclass it for other kinds of batch. Both methods give (data, label, pred, loss), each by device."""

    def evaluate_batch(self, estimator: Any, val_batch: Any, batch_axis: int = 0) -> Results:
        """The forward pass of the validation network."""
        parts = self._get_data_and_label(val_batch, estimator.context, batch_axis)
        return _forward(estimator.val_net, estimator.val_loss, *parts)

    def fit_batch(self, estimator: Any, train_batch: Any, batch_axis: int = 0) -> Results:
        """The forward and backward passes. A handler updates the weights."""
        parts = self._get_data_and_label(train_batch, estimator.context, batch_axis)
        with autograd.record():
            results = _forward(estimator.net, estimator.loss, *parts)
        autograd.backward(results[-1])
        return results

    def _get_data_and_label(self, batch: Any, ctx: Any, batch_axis: int = 0) -> tuple[Any, ...]:
        return tuple(split_and_load(batch[index], ctx, batch_axis) for index in (0, 1))


def _forward(net: Any, loss: Any, data: list[Any], labels: list[Any]) -> Results:
    predictions = [*map(net, data)]
    return data, labels, predictions, [*map(loss, predictions, labels)]
