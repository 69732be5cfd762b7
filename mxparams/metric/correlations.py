"""Metrics computed from a tally of many samples: F1 and the correlation coefficients."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mxparams.metric.base import EvalMetric, Names, alias, on_host, register
from mxparams.metric.tallies import Confusion, Moments
from mxparams.ops.errors import InvalidValue


class _Tallied(EvalMetric):
    """With `average="macro"`, the mean of the batches' scores. With "micro", the score of all samples."""

    _has_global_stats = True
    _empty_tally: Callable[[], Any] = Confusion
    average = "micro"

    def _set_average(self, average: str) -> None:
        if average not in ("macro", "micro"):
            raise InvalidValue(f"{type(self).__name__}: average must be 'macro' or 'micro', not {average!r}")
        self.average = self._kwargs["average"] = average

    def reset(self) -> None:
        super().reset()
        self.metrics = self._global_tally = type(self)._empty_tally()

    def reset_local(self) -> None:
        super().reset_local()
        self.metrics = type(self)._empty_tally()

    def update(self, labels: Any, preds: Any) -> None:
        batch = type(self)._empty_tally()
        for label, pred in self._pairs_of(labels, preds):
            batch = batch.plus(self._tally_of(on_host(label), on_host(pred)))
        if self.average == "macro":
            self._add_to_sums(self._score_of(batch), 1)
            return
        self.metrics, self._global_tally = self.metrics.plus(batch), self._global_tally.plus(batch)
        self.sum_metric, self.num_inst = self._as_sums(self.metrics)
        self.global_sum_metric, self.global_num_inst = self._as_sums(self._global_tally)

    def _as_sums(self, tally: Any) -> tuple[float, int]:
        return self._score_of(tally) * tally.total_examples, tally.total_examples

    def _tally_of(self, label: np.ndarray, pred: np.ndarray) -> Any:
        raise NotImplementedError

    def _score_of(self, tally: Any) -> float:
        raise NotImplementedError


class _Binary(_Tallied):
    """Class 1 is the positive one, and any other is negative."""

    def _tally_of(self, label: np.ndarray, pred: np.ndarray) -> Confusion:
        if pred.ndim < 2 or pred.size != label.size * pred.shape[1]:
            raise InvalidValue(
                f"{self._shape_mismatch(label, pred)}; it takes class numbers, and a score for each class"
            )
        truth = label.astype(np.int32).ravel()
        if len(classes := np.unique(truth)) > 2:
            raise InvalidValue(f"metric {self.name!r} is for two classes, but the labels hold {len(classes)}")
        return Confusion.of((truth == 1).astype(int), (pred.argmax(axis=1).ravel() == 1).astype(int))


@register
class F1(_Binary):
    """The harmonic mean of precision and recall. Under "micro", `metrics` has those two and the counts."""

    def __init__(
        self, name: str = "f1", output_names: Names = None, label_names: Names = None, average: str = "macro"
    ) -> None:
        super().__init__(name, output_names, label_names)
        self._set_average(average)

    def _score_of(self, tally: Confusion) -> float:
        return tally.fscore


@register
class MCC(_Binary):
    """Matthews' correlation coefficient for two classes."""

    def __init__(
        self, name: str = "mcc", output_names: Names = None, label_names: Names = None, average: str = "macro"
    ) -> None:
        super().__init__(name, output_names, label_names)
        self._set_average(average)

    def _score_of(self, tally: Confusion) -> float:
        return tally.correlation(undefined=0.0)


@register
class PCC(_Tallied):
    """Matthews' correlation coefficient for any number of classes, over all samples.

    `lcm` and `gcm` are the local and global confusion matrices, and `k` is the number of classes seen.
    """

    lcm = property(lambda self: self.metrics.table)
    gcm = property(lambda self: self._global_tally.table)
    k = property(lambda self: len(self.gcm))

    def __init__(
        self,
        name: str = "pcc",
        output_names: Names = None,
        label_names: Names = None,
        has_global_stats: bool = True,
    ) -> None:
        super().__init__(name, output_names, label_names, has_global_stats=has_global_stats)

    def _tally_of(self, label: np.ndarray, pred: np.ndarray) -> Confusion:
        guess = pred if pred.shape == label.shape or pred.ndim < 2 else pred.argmax(axis=1)
        if guess.size != label.size:
            raise self._shape_mismatch(label, pred)
        if (lowest := min(label.min(initial=0), guess.min(initial=0))) < 0:
            raise InvalidValue(f"metric {self.name!r}: classes start at 0, but one is {lowest}")
        return Confusion.of(label.astype(int).ravel(), guess.astype(int).ravel())

    def _score_of(self, tally: Confusion) -> float:
        return tally.correlation(undefined=math.nan)


@register
@alias("pearsonr")
class PearsonCorrelation(_Tallied):
    """Pearson's correlation between outputs and labels of the same shape."""

    _empty_tally = Moments

    def __init__(
        self,
        name: str = "pearsonr",
        output_names: Names = None,
        label_names: Names = None,
        average: str = "macro",
    ) -> None:
        super().__init__(name, output_names, label_names)
        self._set_average(average)

    def update(self, labels: Any, preds: Any) -> None:
        for label, pred in self._pairs_of(labels, preds):  # each output counts as a batch of its own
            super().update([label], [pred])

    def _tally_of(self, label: np.ndarray, pred: np.ndarray) -> Moments:
        if label.shape != pred.shape:
            raise self._shape_mismatch(label, pred)
        return Moments.of(label, pred)

    def _score_of(self, tally: Moments) -> float:
        return tally.correlation()
