"""The one executor: devices, the dispatch of an operator, the tape, and the plan of a graph."""

from typing import Any


def __getattr__(name: str) -> Any:
    # MXNet's public `executor.Executor` is a bound Symbol, which belongs to the layer above.
    if name == "Executor":
        from importlib import import_module

        return import_module("mxparams.symbol.executor").Executor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
