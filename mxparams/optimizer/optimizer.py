"""The optimizers of MXNet, under the module name that its pickles and some scripts use."""

from mxparams.ndarray import abs as NDabs
from mxparams.optimizer.adam import FTML, Adam, Adamax, Nadam
from mxparams.optimizer.adaptive import AdaDelta, AdaGrad, Ftrl, RMSProp
from mxparams.optimizer.base import Optimizer, Test, create, register
from mxparams.optimizer.descent import DCASGD, NAG, SGD, SGLD, Signum, ccSGD
from mxparams.optimizer.large_batch import LAMB, LARS, LBSGD
from mxparams.optimizer.updater import Updater, get_updater

__all__ = [
    "DCASGD",
    "FTML",
    "LAMB",
    "LARS",
    "LBSGD",
    "NAG",
    "SGD",
    "SGLD",
    "AdaDelta",
    "AdaGrad",
    "Adam",
    "Adamax",
    "Ftrl",
    "NDabs",
    "Nadam",
    "Optimizer",
    "RMSProp",
    "Signum",
    "Test",
    "Updater",
    "ccSGD",
    "create",
    "get_updater",
    "register",
]
