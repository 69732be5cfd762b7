"""Metrics that are a mean over samples or over batches."""

import math
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams.metric.base import EvalMetric, Names, alias, listed, on_host, register
from mxparams.ops.errors import InvalidValue, OutOfRange


class _Average(EvalMetric):
    """A metric to which each (label, output) pair adds a sum and a count."""

    _has_global_stats = True

    def update(self, labels: Any, preds: Any) -> None:
        for label, pred in self._pairs_of(labels, preds):
            self._add_to_sums(*self._sum_and_count(label, pred))

    def _sum_and_count(self, label: Any, pred: Any) -> tuple[Any, int]:
        raise NotImplementedError

    def _scores_and_classes(self, label: Any, pred: Any) -> tuple[np.ndarray, np.ndarray]:
        """A row of scores for each sample, and the class that each should have."""
        scores, classes = on_host(pred), on_host(label).astype(np.int64).ravel()
        if scores.ndim < 2 or len(scores) != len(classes) or scores.size != math.prod(scores.shape[:2]):
            raise self._shape_mismatch(label, pred)
        return scores.reshape(scores.shape[:2]), classes


@register
@alias("acc")
class Accuracy(_Average):
    """The share of right classes. Outputs are classes, or scores along `axis`."""

    def __init__(
        self, axis: int = 1, name: str = "accuracy", output_names: Names = None, label_names: Names = None
    ) -> None:
        super().__init__(name, output_names, label_names, axis=axis)
        self.axis = axis

    def _sum_and_count(self, label: Any, pred: Any) -> tuple[Any, int]:
        guess = pred if pred.shape == label.shape else pred.argmax(axis=self.axis)
        if guess.size != label.size:
            raise self._shape_mismatch(label, pred)
        guess, truth = (on_host(array).astype(np.int32).ravel() for array in (guess, label))
        return np.count_nonzero(guess == truth), truth.size


@register
@alias("top_k_accuracy", "top_k_acc")
class TopKAccuracy(_Average):
    """The share of samples whose class is among the `top_k` best scored."""

    def __init__(
        self,
        top_k: int = 1,
        name: str = "top_k_accuracy",
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        if top_k < 2:
            raise InvalidValue(f"TopKAccuracy: top_k must be at least 2, not {top_k}; for 1, use Accuracy")
        super().__init__(f"{name}_{int(top_k)}", output_names, label_names, top_k=top_k)
        self.top_k = top_k

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"name": self.name.removesuffix(f"_{int(self.top_k)}")}

    def _sum_and_count(self, label: Any, pred: Any) -> tuple[Any, int]:
        scores, classes = self._scores_and_classes(label, pred)
        first = max(scores.shape[1] - self.top_k, 0)
        best = np.argpartition(scores.astype(np.float32), first)[:, first:]
        return np.count_nonzero(best == classes[:, None]), len(classes)


@register
@alias("ce")
class CrossEntropy(_Average):
    """The mean of `-log(p + eps)`, where p is the probability given to the right class."""

    def __init__(
        self,
        eps: float = 1e-12,
        name: str = "cross-entropy",
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        super().__init__(name, output_names, label_names, eps=eps)
        self.eps = eps

    def _sum_and_count(self, label: Any, pred: Any) -> tuple[Any, int]:
        scores, classes = self._scores_and_classes(label, pred)
        try:
            chosen = np.take_along_axis(scores, classes[:, None], axis=1)
        except IndexError:
            raise OutOfRange(
                f"metric {self.name!r}: labels run from {classes.min()} to {classes.max()}, "
                f"but there are {scores.shape[1]} classes"
            ) from None
        return -np.log(chosen.astype(np.float64) + self.eps).sum(), len(classes)


@register
@alias("nll_loss")
class NegativeLogLikelihood(CrossEntropy):
    """`CrossEntropy` under another name."""

    def __init__(
        self,
        eps: float = 1e-12,
        name: str = "nll-loss",
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        super().__init__(eps, name, output_names, label_names)


@register
class Perplexity(_Average):
    """The exponential of the cross entropy, over the labels other than `ignore_label` (None: all)."""

    def __init__(
        self,
        ignore_label: int | None,
        axis: int = -1,
        name: str = "perplexity",
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        super().__init__(name, output_names, label_names, ignore_label=ignore_label, axis=axis)
        self.ignore_label, self.axis = ignore_label, axis

    def _sum_and_count(self, label: Any, pred: Any) -> tuple[Any, int]:
        positions = list(pred.shape)
        del positions[self.axis]
        if label.size != math.prod(positions):
            raise self._shape_mismatch(label, pred)
        # Pick on the device: a language model's whole output is too large to bring over.
        label, pred = label.as_nd_ndarray(), pred.as_nd_ndarray()
        index = label.as_in_context(pred.context).reshape(tuple(positions)).astype("int32")
        chosen = on_host(nd.pick(pred, index, axis=self.axis)).astype(np.float64).ravel()
        if self.ignore_label is not None:
            chosen = chosen[on_host(label).ravel() != self.ignore_label]
        return -np.log(np.maximum(chosen, 1e-10)).sum(), chosen.size

    def _value_of(self, total: Any, count: Any) -> float:
        return math.exp(super()._value_of(total, count))


class _Regression(_Average):
    """A mean over batches, whatever their sizes, of some measure of each batch's errors."""

    def _sum_and_count(self, label: Any, pred: Any) -> tuple[Any, int]:
        truth, guess = (x[:, None] if x.ndim == 1 else x for x in (on_host(label), on_host(pred)))
        try:
            errors = np.subtract(truth, guess, dtype=np.result_type(truth, guess, np.float32))
        except ValueError:
            raise self._shape_mismatch(label, pred) from None
        return self._size_of(errors), 1

    def _size_of(self, errors: np.ndarray) -> Any:
        raise NotImplementedError


@register
class MAE(_Regression):
    """The mean absolute error."""

    def __init__(self, name: str = "mae", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names)

    def _size_of(self, errors: np.ndarray) -> Any:
        return np.abs(errors).mean()


@register
class MSE(_Regression):
    """The mean squared error."""

    def __init__(self, name: str = "mse", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names)

    def _size_of(self, errors: np.ndarray) -> Any:
        return np.square(errors).mean()


@register
class RMSE(_Regression):
    """The root of each batch's mean squared error, averaged over batches."""

    def __init__(self, name: str = "rmse", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names)

    def _size_of(self, errors: np.ndarray) -> Any:
        return np.sqrt(np.square(errors).mean())


@register
class Loss(EvalMetric):
    """The mean of outputs that are losses already. Labels are not used."""

    _has_global_stats = True

    def __init__(self, name: str = "loss", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names)

    def update(self, _: Any, preds: Any) -> None:
        for pred in listed(preds):
            self._add_to_sums(on_host(pred).sum(dtype=np.float64), pred.size)


@register
class Torch(Loss):
    """`Loss`, named for a Torch criterion."""

    def __init__(self, name: str = "torch", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names)


@register
class Caffe(Loss):
    """`Loss`, named for a Caffe loss layer."""

    def __init__(self, name: str = "caffe", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names)
