"""Modules that released pickles name, and where their classes are now."""

import sys
from importlib import import_module

# A package with rows here calls `register` at the end of its `__init__.py`.
MOVED = {
    "mxparams.initializer.choosing": "mxparams.initializer.mixed",
    "mxparams.initializer.fixed": "mxparams.initializer.weights",
    "mxparams.initializer.recurrent": "mxparams.initializer.weights",
    "mxparams.initializer.sampled": "mxparams.initializer.weights",
}


def register(package: str) -> None:
    """Let `pickle` find the modules that have left this package."""
    for old, new in MOVED.items():
        if old.rpartition(".")[0] == package:
            sys.modules[old] = import_module(new)
