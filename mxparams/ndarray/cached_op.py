"""`CachedOp`: a Symbol as a function on NDArrays."""

from collections.abc import Callable, Sequence
from typing import Any

from mxparams.executor.execution import call_graph
from mxparams.executor.modes import current
from mxparams.executor.plan import Planner
from mxparams.executor.values import Value
from mxparams.executor.watching import Watcher
from mxparams.ndarray.ndarray import NDArray
from mxparams.ops.errors import InvalidType, InvalidValue, kind_of


class CachedOp:
    """Runs a Symbol on arrays given in the order of its `list_inputs()`.

    The graph is compiled once for each set of input shapes. MXNet's `flags` are only hints on memory.
    """

    def __init__(self, sym: Any, flags: Sequence[tuple[str, Any]] = ()) -> None:
        self._graph = sym._graph
        self._class = NDArray._numpy_class if sym._is_numpy else NDArray
        self._planner = Planner(self._graph)
        self._watch: Watcher | None = None

    def __call__(self, *args: Any, out: Any = None) -> Any:
        variables = self._graph.variables
        mode = current.mode.with_scalars if self._class._is_numpy else current.mode
        if len(args) != len(variables):
            raise InvalidValue(
                f"the graph takes {[node.name for node in variables]}, but got {len(args)} arrays"
            )
        for node, array in zip(variables, args):
            if not isinstance(array, Value):
                raise InvalidType(f"{node.name} must be an NDArray, but it is {kind_of(array)}")
        outputs = call_graph(self._planner.plan(args, mode), args, mode, self._watch, self._class)
        if out is not None:
            targets = out if isinstance(out, list | tuple) else [out]
            outputs = [result.copyto(target) for result, target in zip(outputs, targets, strict=True)]
        return outputs[0] if len(outputs) == 1 else outputs

    def _register_op_hook(self, callback: Callable[[str, str, Any], Any], monitor_all: bool = False) -> None:
        """Call `callback(name, operator, array)` for every output, and with `monitor_all` for every input."""
        variables = {node.name for node in self._graph.variables}

        def report(name: str, operator: str, array: Any) -> None:
            if name not in variables:  # unlike a bound graph's, they show only as inputs of their nodes
                callback(name, operator, array)

        self._watch = Watcher(report, monitor_all, NDArray)
