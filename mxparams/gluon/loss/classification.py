"""Losses for predicted classes."""

from typing import Any

from mxparams.gluon.errors import Mismatch, expect
from mxparams.gluon.loss.base import ElementwiseLoss, Loss, _reshape_like

_TINY = 1e-12  # keeps logarithms finite


def _binary_entropy(F: Any, logit: Any, label: Any, pos_weight: Any = None) -> Any:
    """The cross entropy of sigmoid(logit), in a form that cannot overflow."""
    tail = F.Activation(-F.abs(logit), "softrelu")
    if pos_weight is None:
        return F.relu(logit) - logit * label + tail
    emphasis = F.broadcast_mul(label, pos_weight - 1) + 1
    return logit - logit * label + emphasis * (tail + F.relu(-logit))


class SigmoidBinaryCrossEntropyLoss(Loss):
    """The cross entropy of yes-or-no labels. `pred` is logits or, with `from_sigmoid`, probabilities.

    A fourth argument, `pos_weight`, is a factor on the losses of positive labels.
    """

    def __init__(
        self, from_sigmoid: bool = False, weight: float | None = None, batch_axis: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_sigmoid = from_sigmoid

    def hybrid_forward(
        self, F: Any, pred: Any, label: Any, sample_weight: Any = None, pos_weight: Any = None
    ) -> Any:
        truth = _reshape_like(F, label, pred)
        if not self._from_sigmoid:
            return self._sample_means(F, _binary_entropy(F, pred, truth, pos_weight), sample_weight)
        of_yes, of_no = truth * F.log(pred + _TINY), (1 - truth) * F.log(1 - pred + _TINY)
        if pos_weight is not None:
            of_yes = F.broadcast_mul(of_yes, pos_weight)
        return self._sample_means(F, -(of_yes + of_no), sample_weight)


class LogisticLoss(ElementwiseLoss):
    """The cross entropy of logits, for labels that are "signed" (-1 and 1) or "binary" (0 and 1)."""

    def __init__(
        self, weight: float | None = None, batch_axis: int = 0, label_format: str = "signed", **kwargs: Any
    ) -> None:
        if label_format not in ("signed", "binary"):
            raise Mismatch(f"label_format {label_format!r} is not 'signed' or 'binary'")
        super().__init__(weight, batch_axis, **kwargs)
        self._label_format = label_format

    def _losses(self, F: Any, pred: Any, label: Any) -> Any:
        return _binary_entropy(F, pred, label if self._label_format == "binary" else (label + 1) / 2)


class SoftmaxCrossEntropyLoss(Loss):
    """The cross entropy of scores along `axis`. With `from_logits`, `pred` is log probabilities already.

    A label is the number of a class or, without `sparse_label`, a probability for each.
    """

    def __init__(
        self,
        axis: int = -1,
        sparse_label: bool = True,
        from_logits: bool = False,
        weight: float | None = None,
        batch_axis: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._axis, self._sparse_label, self._from_logits = axis, sparse_label, from_logits

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None) -> Any:
        log_chances = pred if self._from_logits else F.log_softmax(pred, self._axis)
        if self._sparse_label:
            of_truth = F.pick(log_chances, label, self._axis, keepdims=True)
        else:
            of_truth = F.sum(log_chances * _reshape_like(F, label, log_chances), self._axis, keepdims=True)
        return self._sample_means(F, -of_truth, sample_weight)


class KLDivLoss(Loss):
    """The Kullback-Leibler divergence. `pred` is log probabilities or, without `from_logits`, scores."""

    def __init__(
        self,
        from_logits: bool = True,
        axis: int = -1,
        weight: float | None = None,
        batch_axis: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_logits, self._axis = from_logits, axis

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None) -> Any:
        log_chances = pred if self._from_logits else F.log_softmax(pred, self._axis)
        terms = (F.log(label + _TINY) - log_chances) * label
        return F.sum(self._weighted(F, terms, sample_weight), self._batch_axis, exclude=True)


class HingeLoss(ElementwiseLoss):
    """How far `pred * label` falls short of `margin`, for labels of -1 and 1."""

    def __init__(
        self, margin: float = 1, weight: float | None = None, batch_axis: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._margin = margin

    def _losses(self, F: Any, pred: Any, label: Any) -> Any:
        return F.relu(self._margin - label * pred)


class SquaredHingeLoss(HingeLoss):
    """`HingeLoss` with each shortfall squared."""

    def _losses(self, F: Any, pred: Any, label: Any) -> Any:
        return F.square(super()._losses(F, pred, label))


class CTCLoss(Loss):
    """Connectionist temporal classification. The last class is the blank, and labels are padded with -1.

    It is called as `loss(pred, label, pred_lengths=None, label_lengths=None, sample_weight=None)`.
    """

    def __init__(
        self, layout: str = "NTC", label_layout: str = "NT", weight: float | None = None, **kwargs: Any
    ) -> None:
        expect(layout in ("NTC", "TNC"), f"CTCLoss: layout {layout!r} is not 'NTC' or 'TNC'")
        expect(label_layout in ("NT", "TN"), f"CTCLoss: label_layout {label_layout!r} is not 'NT' or 'TN'")
        super().__init__(weight, label_layout.index("N"), **kwargs)
        self._layout, self._label_layout = layout, label_layout

    def hybrid_forward(
        self,
        F: Any,
        pred: Any,
        label: Any,
        pred_lengths: Any = None,
        label_lengths: Any = None,
        sample_weight: Any = None,
    ) -> Any:
        scores = pred if self._layout == "TNC" else F.swapaxes(pred, 0, 1)
        texts = label if self._label_layout == "NT" else F.swapaxes(label, 0, 1)
        given = dict(data_lengths=pred_lengths, label_lengths=label_lengths)
        lengths = {name: array for name, array in given.items() if array is not None}
        switches = {f"use_{name}": name in lengths for name in given}
        losses = F.CTCLoss(scores, texts, blank_label="last", **lengths, **switches)
        return self._weighted(F, losses, sample_weight)
