"""The one executor: devices, the dispatch of an operator, the tape, and the plan of a graph."""

from typing import Any


def __getattr__(name: str) -> Any:
    # MXNet's `executor.Executor` is a bound Symbol. It is the one upward import; see setup.cfg.
    if name == "Executor":
        from mxparams.symbol.executor import Executor

        return Executor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
