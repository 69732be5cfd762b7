"""`HybridBlock`: a block that can be traced into a graph."""

import functools
import os
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from mxparams import ndarray, symbol
from mxparams._formats.atomic import save_bytes, saving_together
from mxparams._frontend.array_kinds import as_kind_of
from mxparams._frontend.nesting import flatten
from mxparams._frontend.shape_rules import is_np_shape
from mxparams._frontend.wrapper import unwrapping
from mxparams._homes import is_ours
from mxparams.base import NotImplementedForSymbol
from mxparams.context import Context
from mxparams.gluon.block.base import Block
from mxparams.gluon.block.nesting import _flatten, _regroup, group, same_arguments
from mxparams.gluon.errors import DeferredInitializationError, expect
from mxparams.gluon.parameter import ParameterDict
from mxparams.gluon.utils import _brief_print_list, shape_is_known
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidValue, MXNetError, Unsupported
from mxparams.symbol import Symbol

# Threads that make a block's first call together must trace it, and draw its weights, only once.
_first_call = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_first_call.acquire, after_in_parent=_first_call.release, after_in_child=_first_call.release
    )


def _on_either_kind(hybrid_forward: Callable[..., Any]) -> Callable[..., Any]:
    """Our layers are written once, with classic operators. This hands them those for their input."""

    @functools.wraps(hybrid_forward)
    def method(self: Any, F: Any, *args: Any, **kwargs: Any) -> Any:
        x = args[0] if args else next((v for v in kwargs.values() if hasattr(v, "_is_numpy")), None)
        return hybrid_forward(self, classic_operators(F, x), *args, **kwargs)

    return method


def classic_operators(F: Any, x: Any) -> Any:
    """`mx.nd` or `mx.sym`, or else their functions for the kind of `x`, if that is `mx.np`."""
    return F.np._classic if getattr(x, "_is_numpy", False) and F in (ndarray, symbol) else F


class HybridBlock(Block):
    """A block that defines `hybrid_forward(F, x, ...)`, where `F` is `mx.nd` or `mx.sym`.

    Its own parameters arrive there as keyword arguments. After `hybridize()`, the method runs once on
    symbols, and the graph that it made runs from then on.
    """

    _active = False
    _flags: Sequence[tuple[str, Any]] = ()
    _op_hook: Any = None
    _in_format: Any = None  # layouts, as in nesting.py
    _out_format: Any = None
    _cached_graph: Any = ()  # the input variables, and the outputs as one Symbol
    _cached_op: Any = None
    _cached_op_args: Sequence[Any] = ()  # for each variable of the graph, a Parameter or an input's number

    def __init__(self, prefix: str | None = None, params: ParameterDict | None = None) -> None:
        super().__init__(prefix, params)

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if is_ours(cls) and "hybrid_forward" in vars(cls):
            cls.hybrid_forward = _on_either_kind(cls.hybrid_forward)  # type: ignore[method-assign]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_cached_op": None, "_cached_op_args": ()}

    def hybrid_forward(self, F: Any, *args: Any, **kwargs: Any) -> Any:
        """The computation, written with the operators of `F`."""
        raise NotImplementedError(f"{type(self).__name__} must define hybrid_forward")

    def forward(self, x: Any, *args: Any) -> Any:
        """Run on NDArrays, or extend the graph of Symbols."""
        ctx = self._context_of(args := (x, *args))
        if ctx is None:
            return self._on_symbols(args)
        with ctx:
            if self._active:
                return self._call_cached_op(*args)
            try:
                weights = {key: param.data(ctx) for key, param in self._reg_params.items()}
            except DeferredInitializationError:
                with _first_call:
                    self._settle_shapes(args, [*self.params.values(), *self._reg_params.values()])
                weights = {key: param.data(ctx) for key, param in self._reg_params.items()}
            try:
                return self.hybrid_forward(ndarray, *args, **weights)
            except MXNetError as error:
                self._note_inputs(error, args)
                raise

    def _note_inputs(self, error: Exception, args: Sequence[Any]) -> None:
        """An operator's error speaks of its own inputs, so add those of the innermost block."""
        if not hasattr(error, "__notes__"):
            arrays = [f"{x.shape} {x._spec.dtype}" for x in flatten(args) if isinstance(x, NDArray)]
            error.add_note(f"in {self.name} ({type(self).__name__}), which was given {', '.join(arrays)}")

    def hybridize(self, active: bool = True, backend: Any = None, clear: bool = True, **kwargs: Any) -> None:
        """Run as a graph from now on, or no longer. `static_alloc` and the like are only hints."""
        if backend and not isinstance(backend, bool):
            self.optimize_for(backend=backend)
        if active and (self._forward_hooks or self._forward_pre_hooks):
            warnings.warn(
                f"the hooks of {self.name} will not run if it is inside a hybridized block", stacklevel=2
            )
        self._active, self._flags = active, list(kwargs.items())
        if clear:
            self._clear_cached_op()
        super().hybridize(active, **kwargs)

    def optimize_for(self, *args: Any, backend: Any = None, **kwargs: Any) -> NoReturn:
        """Not supported: it would hand the graph to one of MXNet's own back ends."""
        raise Unsupported(f"the graph back end {backend!r} is not supported; use hybridize() without one")

    def register_child(self, block: Block, name: str | None = None) -> None:
        """Make another `HybridBlock` part of this one."""
        if not isinstance(block, HybridBlock):
            raise InvalidValue(
                f"{type(self).__name__} is a HybridBlock, so its parts must be too, but "
                f"{type(block).__name__} is not. (The hybrid form of Sequential is HybridSequential.)"
            )
        super().register_child(block, name)
        self._clear_cached_op()

    def register_op_hook(self, callback: Callable, monitor_all: bool = False) -> None:
        """While hybridized, call `callback(name, operator, array)` for each output, or for inputs too."""
        self._op_hook = callback, monitor_all
        super().register_op_hook(callback, monitor_all)

    def cast(self, dtype: Any) -> None:
        """Change the element type of all parameters."""
        super().cast(dtype)
        self._clear_cached_op()

    @unwrapping
    def infer_shape(self, *args: Any) -> None:
        """Settle the shapes of the parameters from these inputs."""
        for param, shape in self._inferred(Symbol.infer_shape_partial, "shape", args):
            if shape or (shape is not None and is_np_shape()):
                param.shape = shape

    @unwrapping
    def infer_type(self, *args: Any) -> None:
        """Settle the dtypes of the parameters from these inputs."""
        for param, dtype in self._inferred(Symbol.infer_type_partial, "dtype", args):
            if dtype:
                param.dtype = dtype

    def export(self, path: Any, epoch: int = 0, remove_amp_cast: bool = True) -> None:
        """Write `path-symbol.json` and `path-0000.params`, for `SymbolBlock.imports` or a Module."""
        if not self._cached_graph:
            raise MXNetError(f"{self.name} has no graph to export: call hybridize(), and run it on one batch")
        graph, params = self._cached_graph[1], self.collect_params()
        states = set(graph.list_auxiliary_states())
        arrays = {
            f"{'aux' if name in states else 'arg'}:{name}": params[name]._reduce()
            for name in graph.list_inputs()
            if name in params
        }
        with saving_together():
            save_bytes(f"{path}-symbol.json", graph.tojson(remove_amp_cast).encode())
            ndarray.save(f"{path}-{epoch:04d}.params", arrays)

    # Tracing.

    def _context_of(self, args: Sequence[Any]) -> Context | None:
        """Where the first input is, or None if the inputs are symbols."""
        if len(args) == 1 and isinstance(args[0], NDArray):
            return args[0].context
        given = flatten(args)
        contexts = [array.context for array in given if isinstance(array, NDArray)]
        if bool(contexts) == any(isinstance(item, Symbol) for item in given):
            kinds = ", ".join(type(item).__name__ for item in given) or "nothing"
            raise InvalidValue(f"{self.name} takes either NDArrays or Symbols, but got {kinds}")
        if self._active and len(set(contexts)) > 1:
            raise InvalidValue(f"{self.name} is hybridized, so its inputs need one context, not {contexts}")
        return contexts[0] if contexts else None

    def _on_symbols(self, args: Sequence[Any]) -> Any:
        variables = {key: param.var() for key, param in self._reg_params.items()}
        with self.name_scope():
            return self.hybrid_forward(symbol, *args, **variables)

    def _get_graph(self, *args: Any) -> tuple[list[Symbol], Symbol]:
        if not self._cached_graph:
            given, layout = _flatten(args, "input")
            count = sum(item is not None for item in given)
            expect(count, f"{self.name} cannot be traced without an array among its inputs")
            arrays = enumerate(item for item in given if item is not None)
            inputs = [
                as_kind_of(x, symbol.var("data" if count == 1 else f"data{number}")) for number, x in arrays
            ]
            try:
                traced = self._on_symbols(_regroup(inputs, layout))
            except (AttributeError, TypeError, NotImplementedForSymbol) as error:
                error.add_note(
                    f"{self.name} is being traced, so hybrid_forward gets Symbols. They have no shape, "
                    "context or values, and only the operators of F take them"
                )
                raise
            outputs, self._out_format = _flatten(traced, "output")
            self._in_format = layout
            self._cached_graph = inputs, group([out for out in outputs if out is not None])
        return self._cached_graph

    def _clear_cached_op(self) -> None:
        self._cached_graph, self._cached_op, self._cached_op_args = (), None, ()

    def _inferred(self, infer: Callable, fact: str, args: Sequence[Any]) -> list[tuple[Any, Any]]:
        """The parameters that the graph uses, each with its shape or dtype."""
        inputs, graph = self._get_graph(*args)
        used = set(graph.list_inputs())
        arrays = [item for item in flatten(args) if item is not None]
        known = {var.name: getattr(array, fact) for var, array in zip(inputs, arrays) if var.name in used}
        of_arguments, _, of_states = infer(graph, **known)
        facts = dict(zip(graph.list_arguments() + graph.list_auxiliary_states(), of_arguments + of_states))
        return [(param, facts[name]) for name, param in self.collect_params().items() if name in facts]

    def _settle_shapes(self, args: Sequence[Any], params: Sequence[Any]) -> None:
        """Finish the initialization of those parameters that were waiting for a batch."""
        waiting = [param for param in params if param._deferred_init]
        if not all(shape_is_known(param.shape) for param in waiting):
            try:
                self.infer_shape(*args)
            except Exception as error:
                raise InvalidValue(
                    f"{self.name} cannot infer the shape of '{waiting[0].name}' from its inputs: {error}"
                ) from error
        for param in waiting:
            param._finish_deferred_init()

    # Running the graph.

    def _build_cache(self, *args: Any) -> None:
        inputs, graph = self._get_graph(*args)
        params, names = dict(self.collect_params().items()), graph.list_inputs()
        sources: dict[str, Any] = params | {var.name: number for number, var in enumerate(inputs)}
        if unknown := set(names) - sources.keys():
            raise InvalidValue(
                f"the graph of {self.name} needs {_brief_print_list(sorted(unknown))}, "
                "which is neither an input nor a parameter"
            )
        if unused := sources.keys() - set(names):
            warnings.warn(f"{self.name} does not use {_brief_print_list(sorted(unused))}", stacklevel=5)
        self._settle_shapes(args, [params[name] for name in names if name in params])
        self._cached_op_args = [sources[name] for name in names]
        self._cached_op = ndarray.CachedOp(graph, self._flags)

    def _call_cached_op(self, *args: Any) -> Any:
        if self._cached_op is None:
            with _first_call:
                if self._cached_op is None:
                    self._build_cache(*args)
        given, layout = _flatten(args, "input")
        if layout != self._in_format and not same_arguments(layout, self._in_format):
            raise InvalidValue(
                f"{self.name} was traced for inputs nested as {self._in_format}, but got {layout} "
                "(0 is an array, -1 is None); hybridize() traces it again"
            )
        inputs = [array for array in given if array is not None]
        ctx = inputs[0].context
        arrays = [
            inputs[source] if type(source) is int else source.data(ctx) for source in self._cached_op_args
        ]
        if self._op_hook:
            self._cached_op._register_op_hook(*self._op_hook)
        results = self._cached_op(*arrays)
        return _regroup([results] if isinstance(results, NDArray) else results, self._out_format)
