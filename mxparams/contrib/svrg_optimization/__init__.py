"""Stochastic variance-reduced gradient descent (Johnson and Zhang, 2013)."""

from mxparams import _absent
from mxparams.contrib.svrg_optimization import svrg_module
from mxparams.contrib.svrg_optimization.svrg_module import SVRGModule

__all__ = ["SVRGModule", "svrg_module"]


__getattr__ = _absent.explaining(__name__)
