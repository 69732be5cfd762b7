"""`mx.init`: the first values of a network's parameters, chosen by their names.

    weight = mx.nd.zeros((64, 32))
    Uniform(0.07).apply("fc1_weight", weight)

One hierarchy serves MXNet's Python interface and its Scala one. After `mx.random.seed`, the weights on
a CPU are MXNet's own.
"""

from mxparams.initializer.base import InitDesc, Initializer, alias, create, register
from mxparams.initializer.mixed import Load, Mixed
from mxparams.initializer.weights import (
    Bilinear,
    Constant,
    FusedRNN,
    LSTMBias,
    MSRAPrelu,
    Normal,
    One,
    Orthogonal,
    Uniform,
    Xavier,
    Zero,
)

__all__ = [
    "Bilinear",
    "Constant",
    "FusedRNN",
    "InitDesc",
    "Initializer",
    "LSTMBias",
    "Load",
    "MSRAPrelu",
    "Mixed",
    "Normal",
    "One",
    "Orthogonal",
    "Uniform",
    "Xavier",
    "Zero",
    "alias",
    "create",
    "register",
]
