"""Evaluation metrics: `mx.metric`."""

from mxparams import ndarray  # scripts reach it as mx.metric.ndarray
from mxparams.metric.averages import (
    MAE,
    MSE,
    RMSE,
    Accuracy,
    Caffe,
    CrossEntropy,
    Loss,
    NegativeLogLikelihood,
    Perplexity,
    TopKAccuracy,
    Torch,
)
from mxparams.metric.base import EvalMetric, alias, check_label_shapes, register
from mxparams.metric.correlations import F1, MCC, PCC, PearsonCorrelation
from mxparams.metric.factory import CompositeEvalMetric, CustomMetric, create, np

__all__ = [
    "F1",
    "MAE",
    "MCC",
    "MSE",
    "PCC",
    "RMSE",
    "Accuracy",
    "Caffe",
    "CompositeEvalMetric",
    "CrossEntropy",
    "CustomMetric",
    "EvalMetric",
    "Loss",
    "NegativeLogLikelihood",
    "PearsonCorrelation",
    "Perplexity",
    "TopKAccuracy",
    "Torch",
    "alias",
    "check_label_shapes",
    "create",
    "ndarray",
    "np",
    "register",
]
