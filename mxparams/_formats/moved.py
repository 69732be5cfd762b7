"""Modules that released pickles name, and where their contents are now."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

MOVED = {
    "formats": "_formats",
    "formats.files": "_formats.files",  # errors
    "formats.recordio": "_formats.recordio",  # IRHeader
    "frontend": "_frontend",
    "frontend.contrib": "_frontend.contrib",  # functions such as mx.nd.contrib.isnan
    "frontend.functions": "_frontend.functions",  # and mx.nd.random.uniform
    "initializer.choosing": "initializer.mixed",
    "initializer.fixed": "initializer.weights",
    "initializer.recurrent": "initializer.weights",
    "initializer.sampled": "initializer.weights",
    "ndarray.operators": "ndarray.ndarray",  # those functions hold `call`
    "porting": "_porting",
    "porting.cli": "_porting.cli",  # the launcher of an editable install names it
    "symbol.operators": "symbol.symbol",
    "training.checkpoints": "_resume.checkpoints",  # a Trainer that has saved a checkpoint
}


class _Moved(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module(f"mxparams.{MOVED[self.__name__.removeprefix('mxparams.')]}"), name)


def register() -> None:
    """Let `pickle` find the old modules. The new ones are imported only when it does."""
    for old in MOVED:
        sys.modules[f"mxparams.{old}"] = _Moved(f"mxparams.{old}")
