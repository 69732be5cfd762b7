"""`CachedOp`: a Symbol as a function on NDArrays."""

from collections.abc import Callable, Sequence
from typing import Any

from mxparams.executor.dispatch import apply
from mxparams.executor.modes import current
from mxparams.executor.plan import Planner
from mxparams.executor.values import Value
from mxparams.executor.watching import Watcher
from mxparams.ops import registry
from mxparams.ops.errors import InvalidType, InvalidValue, kind_of


class CachedOp:
    """Runs a Symbol on arrays given in the order of its `list_inputs()`. Autograd records each step.

    The graph is planned once for each set of input shapes. MXNet's `flags` are only hints on memory.
    """

    def __init__(self, sym: Any, flags: Sequence[tuple[str, Any]] = ()) -> None:
        self._graph = sym._graph
        self._planner = Planner(self._graph)
        self._watch: Watcher | None = None

    def __call__(self, *args: Any, out: Any = None) -> Any:
        variables, mode = self._graph.variables, current.mode
        if len(args) != len(variables):
            raise InvalidValue(
                f"the graph takes {[node.name for node in variables]}, but got {len(args)} arrays"
            )
        for node, array in zip(variables, args):
            if not isinstance(array, Value):
                raise InvalidType(f"{node.name} must be an NDArray, but it is {kind_of(array)}")
        results = self._planner.run(args, mode, self._watch)

        # A plan's results may be views of its inputs or of each other; the caller's must not.
        copy = registry.lookup("_copy").configure({})
        targets = [None] * len(results) if out is None else out if isinstance(out, list | tuple) else [out]
        outputs = [
            apply(copy, [r], () if t is None else [t])[0] for r, t in zip(results, targets, strict=True)
        ]
        return outputs[0] if len(outputs) == 1 else outputs

    def _register_op_hook(self, callback: Callable[[str, str, Any], Any], monitor_all: bool = False) -> None:
        """Call `callback(name, operator, array)` for every output, and with `monitor_all` for every input."""
        variables = {node.name for node in self._graph.variables}

        def report(name: str, operator: str, array: Any) -> None:
            if name not in variables:  # unlike a bound graph's, they show only as inputs of their nodes
                callback(name, operator, array)

        self._watch = Watcher(report, monitor_all)
