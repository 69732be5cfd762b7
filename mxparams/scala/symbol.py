"""Scala's `Symbol`."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, cast

from mxparams import symbol as sym
from mxparams._formats.files import FilePath
from mxparams._frontend import operand
from mxparams.context import Context
from mxparams.javaapi.basics import DataDesc, DType, Shape
from mxparams.scala.boundary import Descs, Peered, scala_descs, shapes_by_name, to_python, to_scala
from mxparams.scala.executor import Executor
from mxparams.scala.operators import Operators, RandomOperators, SymbolForms
from mxparams.symbol.symbol import call

Attributes = dict[str, str] | None


def _invoke(operator: str, args: Sequence[Any], options: dict[str, Any]) -> "Symbol":
    return Symbol.of(call(operator, *map(to_python, args), **to_python(options)))


def _combining(arithmetic: operand.Arithmetic, reflected: bool = False) -> Callable[[Any, Any], "Symbol"]:
    def method(left: Any, right: Any) -> "Symbol":
        """Combine two symbols, or a symbol and a number, element by element."""
        return Symbol.of(arithmetic(*to_python((right, left) if reflected else (left, right))))

    return method


def _extreme(operator: str, arithmetic: operand.Arithmetic) -> Callable[..., Any]:
    def function(*args: Any, **kwargs: Any) -> Any:
        """Of two operands, element by element; given a name instead, the operator that reduces one."""
        if args and not isinstance(args[0], str | None):
            return _combining(arithmetic)(*args)
        return cast(Any, Symbol)._older_form(operator)(*args, **kwargs)

    return function


class Symbol(Peered, SymbolForms):
    """A graph of operators. `Symbol.of(symbol)` wraps an `mx.sym` Symbol, which is then its `peer`."""

    api: ClassVar["Operators[Symbol, Symbol]"] = Operators(_invoke, "name", "attr")
    random: ClassVar["RandomOperators[Symbol]"] = RandomOperators(_invoke, "name", "attr")
    _invoke = staticmethod(_invoke)

    @staticmethod
    def Variable(
        name: str,
        attr: Attributes = None,
        shape: Any = None,
        lrMult: float | None = None,
        wdMult: float | None = None,
        dType: Any = None,
        kwargs: Attributes = None,
    ) -> "Symbol":
        """An input or a parameter. `kwargs` has further attributes, named as in `__key__`."""
        more: Any = kwargs or {}
        return Symbol.of(sym.var(name, attr, shape, lrMult, wdMult, dType, **more))

    @staticmethod
    def Group(*symbols: "Symbol") -> "Symbol":
        """One symbol with the outputs of all these."""
        return Symbol.of(sym.Group(to_python(list(symbols))))

    @staticmethod
    def zeros(shape: Any, dType: Any = None, ctx: Context | None = None) -> "Symbol":
        """A constant array of zeros."""
        return Symbol.of(sym.zeros(shape, dType, ctx=ctx))

    @staticmethod
    def ones(shape: Any, dType: Any = None, ctx: Context | None = None) -> "Symbol":
        """A constant array of ones."""
        return Symbol.of(sym.ones(shape, dType, ctx=ctx))

    @staticmethod
    def arange(
        start: float,
        stop: float | None = None,
        step: float = 1,
        repeat: int = 1,
        name: str | None = None,
        dType: Any = None,
        *,
        infer_range: bool = False,
    ) -> "Symbol":
        """Evenly spaced values."""
        return Symbol.of(sym.arange(start, stop, step, repeat, infer_range, name, dType))

    @staticmethod
    def load(fname: FilePath) -> "Symbol":
        """The symbol in a JSON file."""
        return Symbol.of(sym.load(fname))

    @staticmethod
    def loadJson(json: str) -> "Symbol":
        """The symbol that `toJson` described."""
        return Symbol.of(sym.load_json(json))

    @staticmethod
    def createFromListedSymbols(operator: str, name: str | None = None, attr: Attributes = None) -> Any:
        """A function from a list of inputs and a dict of options to any operator's symbol."""
        named = {"name": name, "attr": attr}
        return lambda symbols, paramKwargs=None: _invoke(operator, symbols, (paramKwargs or {}) | named)

    @staticmethod
    def createFromNamedSymbols(operator: str, name: str | None = None, attr: Attributes = None) -> Any:
        """The same, from a dict of inputs."""
        create = Symbol.createFromListedSymbols(operator, name, attr)
        return lambda symbols, paramKwargs=None: create((), symbols | (paramKwargs or {}))

    createFromListedSymbolsNoCheck = createFromListedSymbols
    createFromNamedSymbolsNoCheck = createFromNamedSymbols

    __add__ = __radd__ = _combining(operand.ADD)
    __mul__ = __rmul__ = _combining(operand.MULTIPLY)
    __sub__, __rsub__ = _combining(operand.SUBTRACT), _combining(operand.SUBTRACT, True)
    __truediv__, __rtruediv__ = _combining(operand.DIVIDE), _combining(operand.DIVIDE, True)
    __mod__, __rmod__ = _combining(operand.MODULO), _combining(operand.MODULO, True)
    pow = __pow__ = _combining(operand.POWER)
    __rpow__ = _combining(operand.POWER, True)
    equal, notEqual = _combining(operand.EQUAL), _combining(operand.NOT_EQUAL)
    greater = __gt__ = _combining(operand.GREATER)
    greaterEqual = __ge__ = _combining(operand.GREATER_EQUAL)
    lesser = __lt__ = _combining(operand.LESSER)
    lesserEqual = __le__ = _combining(operand.LESSER_EQUAL)
    max = staticmethod(_extreme("max", operand.MAXIMUM))
    min = staticmethod(_extreme("min", operand.MINIMUM))

    def __repr__(self) -> str:
        return repr(self.peer)

    def clone(self) -> "Symbol":
        """A copy of the graph."""
        return Symbol.of(copy.deepcopy(self.peer))

    def get(self, index: int | str) -> "Symbol":
        """One output, by its number or name."""
        return Symbol.of(self.peer[index])

    def getInternals(self) -> "Symbol":
        """A symbol with every node's outputs."""
        return Symbol.of(self.peer.get_internals())

    def apply(self, name: str | None, symbols: dict[str, "Symbol"]) -> "Symbol":
        """A copy with these variables replaced by symbols."""
        return Symbol.of(self.peer(name=name, **to_python(symbols)))

    __call__ = apply

    def listArguments(self) -> list[str]:
        """The names of the inputs and parameters."""
        return self.peer.list_arguments()

    def listOutputs(self) -> list[str]:
        """The names of the outputs."""
        return self.peer.list_outputs()

    def listAuxiliaryStates(self) -> list[str]:
        """The names of the arrays that operators update themselves."""
        return self.peer.list_auxiliary_states()

    def inferShape(self, *args: Any) -> tuple[list[Shape], list[Shape], list[Shape]]:
        """The shapes of arguments, outputs and states, from a dict, DataDescs, or shapes in order."""
        first = args[0] if args else None
        if isinstance(first, dict) or (isinstance(first, list) and first and isinstance(first[0], DataDesc)):
            return _convert_each(Shape, self.peer.infer_shape(**shapes_by_name(first)))
        return _convert_each(Shape, self.peer.infer_shape(*args))

    def inferType(self, *args: Any) -> tuple[list[DType], list[DType], list[DType]]:
        """Their dtypes, from a dict or from dtypes in order."""
        named = args and isinstance(args[0], dict)
        return _convert_each(
            DType.of, self.peer.infer_type(**args[0]) if named else self.peer.infer_type(*args)
        )

    def attr(self, key: str) -> str | None:
        """One of the last node's attributes."""
        return self.peer.attr(key)

    def listAttr(self) -> dict[str, str]:
        """All of them."""
        return self.peer.list_attr()

    def attrMap(self) -> dict[str, dict[str, str]]:
        """The attributes of every node, by its name."""
        return self.peer.attr_dict()

    def debugStr(self) -> str:
        """A listing of the graph."""
        return self.peer.debug_str()

    def toJson(self) -> str:
        """The graph as a symbol file holds it."""
        return self.peer.tojson()

    def save(self, fname: FilePath) -> None:
        """Write a symbol file."""
        self.peer.save(fname)

    def simpleBind(
        self,
        ctx: Context,
        gradReq: str = "write",
        shapeDict: Descs = None,
        typeDict: dict[str, Any] | None = None,
        *,
        descs: Descs = None,
    ) -> Executor:
        """An executor with arrays of zeros. Names that end in `data` or `label` get no gradient."""
        given = descs or shapeDict or {}
        if not isinstance(given, dict):
            typeDict = {desc.name: desc.dtype for desc in scala_descs(given)}
        requests = {name: gradReq for name in self.listArguments() if not name.endswith(("data", "label"))}
        return Executor.of(self.peer.simple_bind(ctx, requests, typeDict, **shapes_by_name(given)))

    def bind(
        self,
        ctx: Context,
        args: Any,
        argsGrad: Any = None,
        gradReq: Any = "write",
        auxStates: Any = None,
        group2ctx: dict[str, Context] | None = None,
        sharedExec: Executor | None = None,
        *,
        gradsReq: Any = None,
    ) -> Executor:
        """An executor on these arrays, which come in lists or dicts."""
        given = args, argsGrad, gradsReq or gradReq, auxStates or None, group2ctx, sharedExec
        return Executor.of(self.peer.bind(ctx, *to_python(given)))


class SymbolGenerator:
    """Gives `FeedForward` a symbol for each bucket."""

    def generate(self, key: Any) -> Symbol:
        """The symbol for a bucket's key."""
        raise NotImplementedError(f"{type(self).__name__} must define generate")


to_scala.register(sym.Symbol, Symbol.of)


def _convert_each(convert: Callable[[Any], Any], groups: Any) -> Any:
    return tuple(None if group is None else list(map(convert, group)) for group in groups)
