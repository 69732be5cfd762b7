"""Losses. Called as `loss(pred, label, sample_weight=None)`, most give one value for each sample."""

from mxparams.gluon.loss.base import Loss, _apply_weighting, _reshape_like
from mxparams.gluon.loss.classification import (
    CTCLoss,
    HingeLoss,
    KLDivLoss,
    LogisticLoss,
    SigmoidBinaryCrossEntropyLoss,
    SoftmaxCrossEntropyLoss,
    SquaredHingeLoss,
)
from mxparams.gluon.loss.regression import HuberLoss, L1Loss, L2Loss, PoissonNLLLoss
from mxparams.gluon.loss.similarity import CosineEmbeddingLoss, SDMLLoss, TripletLoss

SigmoidBCELoss = SigmoidBinaryCrossEntropyLoss
SoftmaxCELoss = SoftmaxCrossEntropyLoss
