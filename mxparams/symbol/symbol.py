"""`Symbol`: some outputs of a graph that has no values yet."""

import builtins
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from numbers import Integral
from typing import Any, ClassVar, NoReturn, Self

from mxparams._formats.atomic import save_bytes
from mxparams._frontend.operand import NUMBERS, Arithmetic, Fluent, Operand
from mxparams.base import NotImplementedForSymbol
from mxparams.context import Context, current_context
from mxparams.executor.graph import Entry, Graph
from mxparams.ndarray import NDArray
from mxparams.ops import registry
from mxparams.ops.errors import InvalidType, InvalidValue, OutOfRange, Unsupported, kind_of
from mxparams.ops.printing import printable
from mxparams.symbol import attributes, binding, composing, inference, saving
from mxparams.symbol.executor import Executor


@cache
def _function(name: str) -> Callable[..., Any]:
    return symbol_function(registry.lookup(name), name, "mxparams.symbol")


def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    """Apply the operator of this name."""
    return _function(name)(*args, **kwargs)


def _needs_values(what: str) -> Any:
    def refuse(self: "Symbol", *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedForSymbol(what)

    return refuse


class Symbol(Operand):
    """A list of outputs, with the graph that computes them. `bind` or a Module runs it.

    Start from `mx.sym.Variable` and apply operators. Most of them are methods too, as in `x.sum()`.
    """

    _function = staticmethod(_function)
    _is_numpy: ClassVar[bool] = False

    def __init__(self, handle: "Sequence[Entry] | None") -> None:
        self._heads: list[Entry] = list(handle or ())

    @property
    def handle(self) -> list[Entry]:
        """What `Symbol(handle)` takes: the outputs, each a node and an index."""
        return self._heads

    @cached_property
    def _graph(self) -> Graph:
        return Graph(self._heads)

    # Names and attributes.

    @property
    def name(self) -> Any:
        """The name of the node that gives the outputs, or None if they come from several."""
        nodes = {node for node, _ in self._heads}
        return nodes.pop().name if len(nodes) == 1 else None

    def __repr__(self) -> str:
        name = self.name or f"group [{', '.join(node.name for node, _ in self._heads)}]"
        return f"<{type(self).__name__} {printable(name)}>"

    def list_arguments(self) -> list[str]:
        """The names of the variables that the graph reads: data, labels and parameters."""
        return [node.name for node in self._graph.arguments]

    def list_auxiliary_states(self) -> list[str]:
        """The names of the variables that operators update themselves, such as moving averages."""
        return [node.name for node in self._graph.aux_states]

    def list_inputs(self) -> list[str]:
        """The names of arguments and auxiliary states together."""
        return [node.name for node in self._graph.variables]

    def list_outputs(self) -> list[str]:
        """The names of the outputs."""
        return [node.output_name(index) for node, index in self._heads]

    def attr(self, key: str) -> str | None:
        """One attribute of the node, or None."""
        return None if self.name is None else self.list_attr().get(key)

    def list_attr(self, recursive: bool = False) -> dict[str, str]:
        """The attributes of the node, options included."""
        if recursive:
            raise Unsupported("list_attr(recursive=True) is gone; use attr_dict()")
        return attributes.shown(self._heads[0][0].attrs)

    def attr_dict(self) -> dict[str, dict[str, str]]:
        """The attributes of every node in the graph that has any, by its name."""
        found: dict[str, dict[str, str]] = {}
        for node in self._graph.nodes:
            if node.attrs:
                found.setdefault(node.name, {}).update(attributes.shown(node.attrs))
        return found

    def _set_attr(self, **kwargs: str) -> None:
        if self.name is None:
            raise InvalidValue("a group of symbols has no attributes of its own")
        for key, value in kwargs.items():
            if not isinstance(value, str):
                raise InvalidValue(f"the attribute {key} must be text, but it is {value!r}")
        node = self._heads[0][0]
        attrs = node.attrs | {attributes.stored_key(key): value for key, value in kwargs.items()}
        if node.op is not None:  # the attributes may change its options
            node.op = type(node.op).configure(attrs).with_subgraphs(node.op.subgraphs)
        node.attrs = attrs

    def debug_str(self) -> str:
        """A listing of the graph, a node to a paragraph."""
        lines = ["Symbol Outputs:", *(f"\toutput[{i}]={n.name}({k})" for i, (n, k) in enumerate(self._heads))]
        for node in self._graph.nodes:
            if node.op is None:
                lines.append(f"Variable:{node.name}")
                continue
            lines += ["-" * 20, f"Op:{node.op.name}, Name={node.name}", "Inputs:"]
            lines += [f"\targ[{i}]={source.name}({k})" for i, (source, k) in enumerate(node.inputs)]
            if node.attrs:
                lines += ["Attrs:", *(f"\t{key}={value}" for key, value in sorted(node.attrs.items()))]
        return "".join(printable(line, keep="\t") + "\n" for line in lines)

    # Parts.

    def __len__(self) -> int:
        return len(self._heads)

    def __iter__(self) -> Iterator["Symbol"]:
        return (Symbol([entry]) for entry in self._heads)

    def __getitem__(self, index: Any) -> "Symbol":
        if isinstance(index, builtins.slice):
            return type(self)(self._heads[index])
        if isinstance(index, str):
            names = self.list_outputs()
            if (found := names.count(index)) != 1:
                raise InvalidValue(f"{found} outputs are named {index!r}; the last are {names[-8:]}")
            index = names.index(index)
        if not isinstance(index, Integral):
            raise InvalidType(f"a Symbol's outputs are picked by number, name or slice, not by {index!r}")
        if not -len(self._heads) <= int(index) < len(self._heads):
            raise OutOfRange(f"there is no output {index}: {self} has {len(self)}")
        return type(self)([self._heads[int(index)]])

    def get_internals(self) -> "Symbol":
        """Every variable and output of the graph as one group, to pick from by name."""
        return type(self)([(node, index) for node in self._graph.nodes for index in range(node.output_count)])

    def get_children(self) -> "Symbol | None":
        """The direct inputs as a group, or None if there are none."""
        inputs = [entry for node in dict.fromkeys(node for node, _ in self._heads) for entry in node.inputs]
        return type(self)(inputs) if inputs else None

    # Composition.

    def __call__(self, *args: "Symbol", name: str | None = None, **kwargs: "Symbol") -> "Symbol":
        """A copy of the graph with other symbols in place of its variables, given in order or by name."""
        variables, names = self._graph.variables, self.list_inputs()
        if args and kwargs:
            raise InvalidType("give the symbols either in order or by name, not both ways")
        if len(args) > len(variables) or not kwargs.keys() <= set(names):
            raise InvalidValue(f"cannot replace {list(kwargs) or len(args)}: the inputs are {names}")
        chosen = dict(zip(variables, args))
        chosen |= {node: kwargs[node.name] for node in variables if node.name in kwargs}
        for node, symbol in chosen.items():
            if not isinstance(symbol, Symbol) or len(symbol._heads) != 1:
                raise InvalidType(f"{node.name} must be replaced by a Symbol with one output, not {symbol!r}")
        result = type(self)(
            self._graph.copy_heads({node: symbol._heads[0] for node, symbol in chosen.items()})
        )
        if name and result._heads[0][0].op:
            result._heads[0][0].name = name
        return result

    def _compose(self, *args: Any, **kwargs: Any) -> None:
        self._heads = self(*args, **kwargs)._heads
        del self._graph

    def _gen_atomic_symbol(self) -> "Symbol":
        node = self._heads[0][0]
        if node.op is None:
            raise InvalidValue(f"{node.name} is a variable, so it has no operator to apply again")
        return composing.compose(Symbol, node.op, node.name, dict(node.attrs), (), {})

    def __copy__(self) -> "Symbol":
        return type(self)(self._graph.copy_heads())

    def __deepcopy__(self, memo: Any) -> "Symbol":
        return self.__copy__()

    def _combine(self, arithmetic: Arithmetic, other: Any, reflected: bool, out: Any = ()) -> Self:
        if isinstance(other, Symbol):
            return self._function(arithmetic.symbols)(*((other, self) if reflected else (self, other)))
        if isinstance(other, NUMBERS):
            name = arithmetic.number_left if reflected else arithmetic.number_right
            return self._function(name)(self, scalar=other)
        raise InvalidType(f"{arithmetic.symbols} cannot combine a Symbol and {kind_of(other)}")

    reshape = Fluent()
    broadcast_to = Fluent()
    broadcast_like = Fluent()

    def astype(self, *args: Any, **kwargs: Any) -> "Symbol":
        """The output in another dtype."""
        return call("cast", self, *args, **kwargs)

    def flatten(self, inplace: bool = False, **kwargs: Any) -> "Symbol":
        """The output with all axes but the first made one. `inplace` matters only to an NDArray."""
        return call("flatten", self, **kwargs)

    def expand_dims(self, axis: int, inplace: bool = False, **kwargs: Any) -> "Symbol":
        """The output with a new axis of size 1."""
        return call("expand_dims", self, axis=axis, **kwargs)

    def squeeze(self, axis: Any = None, inplace: bool = False, **kwargs: Any) -> "Symbol":
        """The output without some or all of its axes of size 1."""
        return call("squeeze", self, axis=axis, **kwargs)

    __bool__ = _needs_values("bool()")
    __iadd__, __isub__, __imul__, __itruediv__ = map(_needs_values, ["+=", "-=", "*=", "/="])
    asnumpy, asscalar, wait_to_read = map(_needs_values, ["asnumpy", "asscalar", "wait_to_read"])
    copy, as_in_context = map(_needs_values, ["copy", "as_in_context"])
    detach, backward = map(_needs_values, ["detach", "backward"])

    # Inference. Each gives three lists: for the arguments, the outputs and the auxiliary states.

    def infer_shape(self, /, *args: Any, **kwargs: Any) -> tuple[Any, Any, Any]:
        """All shapes, from some given in order or by name; three Nones and a warning if any stays open."""
        return inference.shapes(self._graph, args, kwargs, partial=False)

    def infer_shape_partial(self, /, *args: Any, **kwargs: Any) -> tuple[Any, Any, Any]:
        """As `infer_shape`, but with 0 for an unknown size and `()` for an unknown shape."""
        return inference.shapes(self._graph, args, kwargs, partial=True)

    def infer_type(self, /, *args: Any, **kwargs: Any) -> tuple[Any, Any, Any]:
        """All dtypes, from some given in order or by name; three Nones and a warning if any stays open."""
        return inference.dtypes(self._graph, args, kwargs, partial=False)

    def infer_type_partial(self, /, *args: Any, **kwargs: Any) -> tuple[Any, Any, Any]:
        """As `infer_type`, but with None for an unknown dtype."""
        return inference.dtypes(self._graph, args, kwargs, partial=True)

    # Running.

    def bind(
        self,
        ctx: Context,
        args: Any,
        args_grad: Any = None,
        grad_req: Any = "write",
        aux_states: Any = None,
        group2ctx: dict[str, Context] | None = None,
        shared_exec: Executor | None = None,
    ) -> Executor:
        """An executor on these arrays, each kind given as a list or by name.

        It takes turns with `shared_exec`: only the one that ran last keeps its intermediate values.
        """
        return binding.bind(self, ctx, args, args_grad, grad_req, aux_states, group2ctx, shared_exec)

    def simple_bind(
        self,
        ctx: Context,
        grad_req: Any = "write",
        type_dict: dict[str, Any] | None = None,
        stype_dict: dict[str, str] | None = None,
        group2ctx: dict[str, Context] | None = None,
        shared_arg_names: list[str] | None = None,
        shared_exec: Executor | None = None,
        shared_buffer: dict[str, NDArray] | None = None,
        **kwargs: Any,
    ) -> Executor:
        """An executor on new arrays of zeros, whose shapes follow from those given by name.

        It takes `shared_arg_names` and the auxiliary states from `shared_exec`, and reuses the memory of
        the arrays in `shared_buffer`, to which it adds its own.
        """
        pool = binding.Pool(shared_exec, shared_arg_names or (), shared_buffer)
        return binding.simple_bind(
            self, ctx, grad_req, kwargs, type_dict or {}, stype_dict or {}, group2ctx, pool
        )

    def eval(self, ctx: Context | None = None, **kwargs: NDArray) -> list[NDArray]:
        """The outputs for these arguments."""
        return self.bind(ctx or current_context(), kwargs).forward()

    def gradient(self, wrt: Sequence[str]) -> NoReturn:
        """Raises, as it does in MXNet."""
        raise Unsupported("Symbol.gradient is not implemented, nor is it in MXNet; bind and call backward")

    def get_backend_symbol(self, backend: str, *args: Any, **kwargs: Any) -> NoReturn:
        """Not supported: it would hand the graph to one of MXNet's own back ends."""
        raise Unsupported(f"the graph back end {backend!r} is not supported; run the Symbol as it is")

    optimize_for = get_backend_symbol

    def as_np_ndarray(self) -> Any:
        """The symbol of `mx.sym.np` for the same outputs."""
        return self._numpy_class(self._heads)

    # Files.

    def tojson(self, remove_amp_cast: bool = True) -> str:
        """The graph as MXNet's JSON."""
        return saving.to_json(self._heads, remove_amp_cast)

    def save(self, fname: Any, remove_amp_cast: bool = True) -> None:
        """Write the graph as MXNet's JSON. If that fails, an existing file stays whole."""
        save_bytes(fname, saving.to_json(self._heads, remove_amp_cast).encode())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (None,), self.__getstate__()

    def __getstate__(self) -> dict[str, str]:
        return {"handle": self.tojson(remove_amp_cast=False)}

    def __setstate__(self, state: dict[str, str]) -> None:
        self._heads = saving.from_json(state["handle"])


symbol_function = partial(composing.symbol_function, Symbol)
