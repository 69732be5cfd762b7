"""Symbols with their parameters and optimizer, ready to train and predict: `mx.mod`."""

from mxparams.module.base_module import BaseModule
from mxparams.module.bucketing_module import BucketingModule
from mxparams.module.module import Module
from mxparams.module.python_module import PythonLossModule, PythonModule
from mxparams.module.sequential_module import SequentialModule

__all__ = ["BaseModule", "BucketingModule", "Module", "PythonLossModule", "PythonModule", "SequentialModule"]
