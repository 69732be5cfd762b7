"""`CachedOp`: a Symbol as a function on NDArrays."""

from collections.abc import Callable, Sequence
from typing import Any

from mxparams.executor.devices import device_of
from mxparams.executor.dispatch import apply
from mxparams.executor.inference import infer_dtypes, infer_shapes
from mxparams.executor.modes import current
from mxparams.executor.plan import Plan
from mxparams.executor.values import Spec, Value, spec_of
from mxparams.executor.watching import Watcher
from mxparams.ops import registry
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError
from mxparams.ops.shapes import known

_MOST_PLANS = 64


class CachedOp:
    """Runs a Symbol on arrays given in the order of its `list_inputs()`. Autograd records each step.

    The graph is planned once for each set of input shapes. MXNet's `flags` are only hints on memory.
    """

    def __init__(self, sym: Any, flags: Sequence[tuple[str, Any]] = ()) -> None:
        self._graph = sym._graph
        self._plans: dict[Any, Plan] = {}
        self._watch: Watcher | None = None

    def __call__(self, *args: Any, out: Any = None) -> Any:
        variables, mode = self._graph.variables, current.mode
        if len(args) != len(variables):
            raise InvalidValue(
                f"the graph takes {[node.name for node in variables]}, but got {len(args)} arrays"
            )
        try:
            key = (mode.np_shape, *[array._spec for array in args])
        except AttributeError:
            node, array = next(pair for pair in zip(variables, args) if not isinstance(pair[1], Value))
            raise InvalidType(f"{node.name} must be an NDArray, but it is a {type(array).__name__}") from None
        if key not in self._plans:
            if len(self._plans) >= _MOST_PLANS:
                del self._plans[next(iter(self._plans))]
            self._plans[key] = self._plan([array._spec for array in args], mode.np_shape)
        results = self._plans[key].run(args, mode, self._watch)

        # A plan's results may be views of its inputs or of each other; the caller's must not.
        copy = registry.lookup("_copy").configure({})
        targets = [None] * len(results) if out is None else out if isinstance(out, list | tuple) else [out]
        outputs = [
            apply(copy, [r], () if t is None else [t])[0] for r, t in zip(results, targets, strict=True)
        ]
        return outputs[0] if len(outputs) == 1 else outputs

    def _register_op_hook(self, callback: Callable[[str, str, Any], Any], monitor_all: bool = False) -> None:
        """Call `callback(name, operator, array)` for every output, and with `monitor_all` for every input."""
        self._watch = Watcher(callback, monitor_all)

    def _plan(self, specs: list[Spec], np_shape: bool) -> Plan:
        given = dict(zip(self._graph.variables, specs))
        device = specs[0].device if specs else device_of(None)
        for node, spec in given.items():
            if not spec.device.mixes_with(device):
                first = self._graph.variables[0].name
                raise MXNetError(f"{first} is on {device}, but {node.name} is on {spec.device}")
        shapes = infer_shapes(self._graph, {node: spec.shape for node, spec in given.items()}, np_shape)
        dtypes = infer_dtypes(self._graph, {node: spec.dtype for node, spec in given.items()}, complete=True)
        settled = {entry: shape for entry, shape in shapes.items() if shape is not None and known(*shape)}
        return Plan(
            self._graph, {entry: spec_of(settled.get(entry), t, device) for entry, t in dtypes.items()}
        )
