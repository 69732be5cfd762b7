"""`Executor`: a Symbol bound to arrays."""

import math
import weakref
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mxparams._frontend.wrapper import Unwrapping
from mxparams.context import Context
from mxparams.executor.devices import device_of
from mxparams.executor.execution import BoundGraph
from mxparams.executor.footprint import peak_bytes
from mxparams.executor.graph import Entry, Node
from mxparams.executor.inference import infer_dtypes, infer_shapes, infer_storage
from mxparams.executor.modes import current, mode_of
from mxparams.executor.pending import write_later
from mxparams.executor.plan import Plan
from mxparams.executor.tape import Leaf
from mxparams.executor.values import Spec, Value, spec_of
from mxparams.executor.walk import in_bulk
from mxparams.executor.watching import Watcher
from mxparams.ndarray import NDArray, zeros
from mxparams.ndarray.ndarray import allocate, new_value, wrap
from mxparams.ops.declaration import Array
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, kind_of
from mxparams.ops.options import Shape
from mxparams.symbol.inference import read_shape, settled

if TYPE_CHECKING:
    from mxparams.symbol.symbol import Symbol

Inferred = tuple[Mapping[Entry, Any], Mapping[Entry, Any]]  # the shapes and the dtypes of a whole graph


class _Family:
    """Executors that share memory, as buckets do. Only the one that ran last keeps its pass."""

    latest: "weakref.ref[Executor] | None" = None

    def make_way_for(self, executor: "Executor") -> None:
        """Free what another member holds."""
        previous = self.latest and self.latest()
        if previous is not executor:
            self.latest = weakref.ref(executor)
            if previous:
                previous._give_up_pass()


class Executor(Unwrapping, methods="forward backward copy_params_from"):
    """A graph planned for given arrays. `Symbol.bind` and `simple_bind` make one.

    `forward` reads `arg_arrays` and overwrites `outputs`; `backward` fills `grad_arrays`.
    """

    @in_bulk()
    def __init__(
        self,
        symbol: "Symbol",
        ctx: Context,
        args: list[NDArray],
        grads: list[Any],
        requests: list[str],
        aux: list[NDArray],
        group2ctx: Mapping[str, Context] | None = None,
        inferred: Inferred | None = None,
        donor: "Executor | None" = None,
    ) -> None:
        self._symbol, self._ctx, self._requests, self._group2ctx = symbol, ctx, requests, group2ctx
        self.arg_arrays, self.grad_arrays, self.aux_arrays = args, grads, aux
        self._shape_rules = current.mode.shape_rules
        self._monitor: Watcher | None = None
        self._backward: Callable[[list[Array]], Any] | None = None

        graph = symbol._graph
        bound = dict(zip(graph.arguments + graph.aux_states, args + aux))
        specs = self._specs(bound, inferred)
        self._plan = Plan(graph, specs)
        self._outputs: list[Any] | None = None
        self._is_train: bool | None = None  # of the last forward pass
        self._lent: list[Any] = []  # weak references to the outputs of a pass that was given up
        self._family: _Family = donor._family if donor else _Family()

        leaves: dict[int, Leaf] = {}  # by gradient array: two variables of one name share theirs
        origins = {}
        for node, grad, request in zip(graph.arguments, grads, requests):
            if grad is not None and request != "null":
                _check_like(f"the gradient of {node.name}", grad, bound[node])
                origins[node] = (leaves.setdefault(id(grad), Leaf(grad, request)), 0)
        self._plain_heads = graph.reading_head_gradients(origins)
        variables = [new_value(bound[n]._data, bound[n]._spec, origins.get(n)) for n in graph.variables]
        self._graph = BoundGraph(self._plan, variables, self._plain_heads)

    @property
    def outputs(self) -> list[Any]:
        """The arrays that `forward` overwrites. One whose shape depends on the data is None until then."""
        if self._outputs is None:
            if self._is_train is not None and any(ref() is None for ref in self._lent):
                return self.forward(self._is_train)  # another executor has taken their memory
            self._outputs = self._output_arrays()
        return self._outputs

    @cached_property
    def arg_dict(self) -> dict[str, NDArray]:
        """The arguments by name."""
        return _by_name(self._symbol.list_arguments(), self.arg_arrays)

    @cached_property
    def grad_dict(self) -> dict[str, Any]:
        """The arguments' gradients by name; None where there is no array for one."""
        return _by_name(self._symbol.list_arguments(), self.grad_arrays)

    @cached_property
    def aux_dict(self) -> dict[str, NDArray]:
        """The auxiliary states by name."""
        return _by_name(self._symbol.list_auxiliary_states(), self.aux_arrays)

    @property
    def output_dict(self) -> dict[str, NDArray]:
        """The outputs by name."""
        return _by_name(self._symbol.list_outputs(), self.outputs)

    def forward(self, is_train: bool = False, **kwargs: Any) -> list[NDArray]:
        """Copy any given arrays into the arguments of those names, and compute the outputs."""
        if kwargs:
            self._set_arguments(kwargs)
        self._family.make_way_for(self)
        self._backward, self._is_train = (
            None,
            is_train,
        )  # frees the last pass before this one needs the memory
        results, self._backward = self._graph.forward(
            mode_of(False, bool(is_train), self._shape_rules), self._monitor
        )
        self._outputs = outputs = list(self._outputs or self._output_arrays())
        for index, result in enumerate(results):
            if isinstance(result, Value):
                write_later(outputs[index], lambda new, y: new._store(y._data), [result], False)
                continue
            if outputs[index] is None or outputs[index]._spec.shape != result.shape:  # it depends on the data
                spec = self._plan.head_specs[index]
                outputs[index] = allocate(result.shape, result.dtype, spec.device, spec.storage)
            outputs[index]._store(result)
        return outputs

    def backward(self, out_grads: Any = None, is_train: bool = True) -> None:
        """Compute the gradients for the last `forward`. Outputs that are no losses need `out_grads`."""
        if self._backward is None:
            self.forward(is_train if self._is_train is None else self._is_train)
        assert self._backward
        grads: list[Array] = [None] * len(self._plan.heads)
        given = _grads_in_order(out_grads, self._symbol) if self._plain_heads else ()
        for index in self._plain_heads:
            grads[index] = self._head_gradient(index, given[index] if index < len(given) else None)
        self._backward(grads)

    def set_monitor_callback(
        self, callback: Callable[[str, NDArray], Any], monitor_all: bool = False
    ) -> None:
        """Call `callback(name, array)` for every output and gradient, and with `monitor_all` every input."""
        self._monitor = Watcher(lambda name, operator, array: callback(name, array), monitor_all, NDArray)

    def copy_params_from(
        self,
        arg_params: Mapping[str, NDArray],
        aux_params: Mapping[str, NDArray] | None = None,
        allow_extra_params: bool = False,
    ) -> None:
        """Copy values into the arguments and auxiliary states. If any does not fit, nothing changes."""
        pairs = []
        for kind, params, own in (
            ("argument", arg_params, self.arg_dict),
            ("auxiliary state", aux_params, self.aux_dict),
        ):
            for name, array in (params or {}).items():
                if name in own:
                    if not isinstance(array, NDArray) or array.shape != own[name].shape:
                        found = array.shape if isinstance(array, NDArray) else kind_of(array)
                        raise InvalidValue(
                            f"{name} must be an NDArray of shape {own[name].shape}, not {found}"
                        )
                    pairs.append((own[name], array))
                elif not allow_extra_params:
                    raise InvalidValue(f"the graph has no {kind} {name!r}; allow_extra_params passes over it")
        for target, array in pairs:
            target._store(array._data)

    def reshape(
        self, partial_shaping: bool = False, allow_up_sizing: bool = False, **kwargs: Any
    ) -> "Executor":
        """An executor for new input shapes, on the same memory as far as that reaches.

        `partial_shaping` lets arrays change shape that were not named, and `allow_up_sizing` lets them grow.
        """
        graph = self._symbol._graph
        given = {n: read_shape(n.name, kwargs[n.name]) for n in graph.variables if n.name in kwargs}
        shapes = infer_shapes(graph, given, self._shape_rules)

        def resized(node: Node, array: Any) -> Any:
            shape = shapes[node, 0]
            if array is None or not settled(shape) or shape == array.shape:
                return array
            change = f"reshape would take {node.name} from {array.shape} to {shape}"
            if node not in given and not partial_shaping:
                raise InvalidValue(f"{change}; name it, or pass partial_shaping=True")
            if math.prod(shape) <= array.size and array.stype == "default":
                return reused(array, shape)
            if math.prod(shape) > array.size and not allow_up_sizing:
                raise InvalidValue(f"{change}, which needs new memory; pass allow_up_sizing=True")
            return zeros(shape, array.context, array.dtype, array.stype)

        args, grads = (
            list(map(resized, graph.arguments, arrays)) for arrays in (self.arg_arrays, self.grad_arrays)
        )
        aux = list(map(resized, graph.aux_states, self.aux_arrays))
        other = Executor(
            self._symbol, self._ctx, args, grads, self._requests, aux, self._group2ctx, None, self
        )
        other._monitor = self._monitor
        ours = self.outputs if self._is_train is None else self._outputs  # never repeat a pass for its memory
        for index, (old, new) in enumerate(zip(ours or (), other.outputs)):
            if old is not None and new is not None and old.stype == "default" and new.size <= old.size:
                other.outputs[index] = reused(old, new.shape)
        return other

    def debug_str(self) -> str:
        """A listing of the graph, and an estimate of the most memory that its results take at one time."""
        graph = self._symbol._graph
        specs = self._specs(
            dict(zip(graph.arguments + graph.aux_states, self.arg_arrays + self.aux_arrays)), None
        )
        wishes = zip(graph.arguments, self.grad_arrays, self._requests)
        learned = [node for node, grad, request in wishes if grad is not None and request != "null"]
        megabytes = peak_bytes(graph, specs, learned) >> 20
        totals = f"Total {megabytes} MB allocated\nTotal 0 TempSpace resource requested\n"
        return self._symbol.debug_str() + totals

    def get_optimized_symbol(self) -> "Symbol":
        """The graph that runs."""
        return self._symbol

    def _set_arguments(self, arrays: Mapping[str, Any]) -> None:
        for name, array in arrays.items():
            if name not in self.arg_dict:
                raise InvalidType(f"forward: there is no argument {name!r}; there are {list(self.arg_dict)}")
            if getattr(array, "shape", None) != self.arg_dict[name].shape:
                found = getattr(array, "shape", type(array).__name__)
                raise InvalidValue(
                    f"forward: {name} must be an array of shape {self.arg_dict[name].shape}, not {found}"
                )
        for name, array in arrays.items():
            self.arg_dict[name][:] = array

    def _give_up_pass(self) -> None:
        """Free the last pass. Outputs that the user still holds stay this executor's."""
        self._backward = None
        if self._outputs and all(output.stype == "default" for output in self._outputs):
            self._lent, self._outputs = [weakref.ref(output._data) for output in self._outputs], None

    def _output_arrays(self) -> list[Any]:
        specs = self._plan.head_specs
        held = [ref() for ref in self._lent] or [None] * len(specs)
        return [
            wrap(array, spec.device) if array is not None else None if spec.shape is None else new_array(spec)
            for array, spec in zip(held, specs)
        ]

    def _head_gradient(self, index: int, grad: Any) -> Array:
        (node, place), output = self._symbol._heads[index], self.outputs[index]
        if grad is None:
            raise InvalidValue(
                f"backward needs out_grads for {node.output_name(place)}, which is no loss; "
                "wrap it in MakeLoss to minimize it, or in BlockGrad to leave it out"
            )
        grad = grad.astype(output.dtype, copy=False) if isinstance(grad, NDArray) else grad
        _check_like(f"the gradient given for {node.output_name(place)}", grad, output)
        return output._spec.device.receive(grad._dense())

    def _specs(self, bound: dict[Node, NDArray], inferred: Inferred | None) -> dict[Entry, Spec]:
        graph = self._symbol._graph
        devices = {node: device_of(context_of(node, self._ctx, self._group2ctx)) for node in graph.nodes}
        for node, array in bound.items():
            if not self._group2ctx and not array._spec.device.mixes_with(devices[node]):
                raise MXNetError(
                    f"{node.name} is on {array.context}, but the executor is bound to {self._ctx}"
                )
            devices[node] = array._spec.device if self._group2ctx else devices[node]
        if inferred:
            shapes, dtypes = inferred
        else:
            shapes = infer_shapes(
                graph, {node: array.shape for node, array in bound.items()}, self._shape_rules
            )
            dtypes = infer_dtypes(graph, {node: array._spec.dtype for node, array in bound.items()}, shapes)
        storage, _ = infer_storage(graph, {node: array.stype for node, array in bound.items()})
        return {
            entry: spec_of(
                shapes[entry] if settled(shapes[entry]) else None, dtype, devices[entry[0]], storage[entry]
            )
            for entry, dtype in dtypes.items()
        }


def context_of(node: Node, ctx: Context, group2ctx: Mapping[str, Context] | None) -> Context:
    """Where a node runs: on its group's context if it has one."""
    if not isinstance(ctx, Context):
        raise InvalidType(f"ctx must be one context, such as mx.cpu(), but it is {ctx!r}")
    return (group2ctx or {}).get(node.attrs.get("__ctx_group__", ""), ctx)


def new_array(spec: Spec) -> NDArray:
    """Zeros of this spec."""
    return allocate(spec.shape, spec.dtype, spec.device, spec.storage)


def reused(array: NDArray, shape: Shape) -> NDArray:
    """The start of an array's memory, in a shape that fits into it."""
    device = array._spec.device
    return wrap(device.run(lambda: array._data.reshape(-1)[: math.prod(shape)].reshape(shape)), device)


def _grads_in_order(out_grads: Any, symbol: "Symbol") -> Sequence[Any]:
    if out_grads is None or isinstance(out_grads, NDArray):
        return [out_grads]
    return [*map(out_grads.get, symbol.list_outputs())] if isinstance(out_grads, Mapping) else list(out_grads)


def _by_name(names: list[str], arrays: Sequence[Any]) -> dict[str, Any]:
    if len(set(names)) != len(names):
        raise InvalidValue(f"several arrays share a name, so they can only be reached in order: {names}")
    return dict(zip(names, arrays))


def _check_like(what: str, array: Any, model: NDArray) -> None:
    if not isinstance(array, NDArray):
        raise InvalidType(f"{what} must be an NDArray, but it is {kind_of(array)}")
    if array.shape != model.shape or array.dtype != model.dtype:
        raise InvalidValue(
            f"{what} is {array._spec.dtype} of shape {array.shape}, "
            f"but must be {model._spec.dtype} of shape {model.shape}"
        )
