"""Scala's `Executor`, and the `Monitor` that watches one."""

from collections.abc import Callable
from typing import Any

from mxparams import monitor
from mxparams.scala.boundary import Peered, to_python, to_scala
from mxparams.scala.ndarray import NDArray

Arrays = dict[str, NDArray]


class Executor(Peered):
    """A symbol with its arrays, from `bind` or `simpleBind`."""

    @property
    def outputs(self) -> list[NDArray]:
        """The arrays that `forward` writes."""
        return to_scala(self.peer.outputs)

    def forward(self, isTrain: bool = False, *kwargs: tuple[str, NDArray]) -> None:
        """Compute the outputs, after copying in the inputs given as (name, array)."""
        self.peer.forward(isTrain, **to_python(dict(kwargs)))

    def backward(self, outGrads: Any = None) -> None:
        """Compute the gradients. Outputs that are not losses need theirs, as an array or a list."""
        given = to_python(outGrads)
        self.peer.backward(None if isinstance(given, list) and not given else given)

    def reshape(
        self, partialShaping: bool = False, allowUpSizing: bool = False, kwargs: dict[str, Any] | None = None
    ) -> "Executor":
        """An executor for inputs of the shapes in `kwargs`, with the same parameters."""
        return Executor.of(self.peer.reshape(partialShaping, allowUpSizing, **kwargs or {}))

    def argDict(self) -> Arrays:
        """The inputs and parameters."""
        return to_scala(self.peer.arg_dict)

    def gradDict(self) -> Arrays:
        """Their gradients."""
        return to_scala(self.peer.grad_dict)

    def auxDict(self) -> Arrays:
        """The auxiliary states."""
        return to_scala(self.peer.aux_dict)

    def copyParamsFrom(
        self, argParams: Arrays, auxParams: Arrays | bool | None = None, allowExtraParams: bool = False
    ) -> None:
        """Copy in parameters and states."""
        if isinstance(auxParams, bool):
            allowExtraParams, auxParams = auxParams, {}
        self.peer.copy_params_from(to_python(argParams), to_python(auxParams), allowExtraParams)

    def setMonitorCallback(self, callback: Any) -> None:
        """Have `callback.invoke(name, array)` called with each node's output."""
        self.peer.set_monitor_callback(lambda name, array: callback.invoke(name, to_scala(array)))

    def debugStr(self) -> str:
        """A listing of the graph."""
        return self.peer.debug_str()


class Monitor(Peered):
    """Every `interval` batches, applies `statFunc` to each array: by default its root mean square."""

    def __init__(self, interval: int, statFunc: Callable[[NDArray], NDArray] | None = None) -> None:
        adapted = None if statFunc is None else lambda array: to_python(statFunc(to_scala(array)))
        self.peer = monitor.Monitor(interval, adapted)

    def install(self, exe: Executor) -> None:
        """Watch an executor."""
        self.peer.install(exe.peer)

    def tic(self) -> None:
        """Start a batch."""
        self.peer.tic()

    def toc(self) -> list[tuple[int, str, str]]:
        """End a batch, and return its (step, name, statistic)."""
        return [(step, name, text.strip()) for step, name, text in self.peer.toc()]

    def tocPrint(self) -> None:
        """End a batch, and log them."""
        self.peer.toc_print()
