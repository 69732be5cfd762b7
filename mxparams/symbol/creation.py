"""Symbols that start a graph, groups of them, and saved ones."""

from collections.abc import Sequence
from typing import Any

from mxparams._formats.files import FilePath, reading
from mxparams.attribute import AttrScope
from mxparams.executor.graph import Node
from mxparams.ndarray.ndarray import _STORAGE_TYPE_STR_TO_ID
from mxparams.ops.dtypes import BY_CODE, as_dtype
from mxparams.ops.errors import InvalidType, InvalidValue, kind_of
from mxparams.ops.options import Option, Shape
from mxparams.symbol.inference import read_storage
from mxparams.symbol.saving import from_json
from mxparams.symbol.symbol import Symbol, call

_SHAPE = Option("shape", Shape, ())


def var(
    name: str,
    attr: dict[str, str] | None = None,
    shape: Any = None,
    lr_mult: float | None = None,
    wd_mult: float | None = None,
    dtype: Any = None,
    init: Any = None,
    stype: str | None = None,
    **kwargs: Any,
) -> Symbol:
    """A named input of a graph. Further attributes must be named like `__key__`."""
    if not isinstance(name, str):
        raise InvalidType(f"the name of a variable must be text, but it is {name!r}")
    if stype not in (None, "undefined"):
        read_storage(name, stype)
    if not (init is None or isinstance(init, str) or hasattr(init, "dumps")):
        raise InvalidType(f"{name}: init must be an Initializer or its name, but it is {init!r}")
    for key in kwargs:
        if not (key.startswith("__") and key.endswith("__")):
            raise InvalidValue(f"{name}: there is no argument {key!r}; an attribute of your own is __{key}__")
    if hasattr(init, "_for_variable"):  # Load and Mixed choose by the name
        init, shape = init._for_variable(name, shape)
    hidden = {
        "__shape__": None if shape is None else _SHAPE.text(shape),
        "__lr_mult__": lr_mult,
        "__wd_mult__": wd_mult,
        "__dtype__": None if dtype is None else BY_CODE.index(as_dtype(dtype)),
        "__init__": init if init is None or isinstance(init, str) else init.dumps(),
        "__storage_type__": stype and _STORAGE_TYPE_STR_TO_ID[stype],
        **kwargs,
    }
    symbol = Symbol([(Node(None, str(name), {}), 0)])
    symbol._set_attr(**AttrScope._current.value.get(attr))
    symbol._set_attr(**{key: str(value) for key, value in hidden.items() if value is not None})
    return symbol


Variable = var


def Group(symbols: Sequence[Symbol], create_fn: type[Symbol] = Symbol) -> Symbol:
    """One symbol with the outputs of all of these."""
    members = list(symbols)
    if not members or not all(isinstance(symbol, Symbol) for symbol in members):
        raise InvalidType(f"Group takes a list of one or more Symbols, not {symbols!r}")
    return create_fn([entry for symbol in members for entry in symbol._heads])


def zeros(shape: Any, dtype: Any = None, **kwargs: Any) -> Symbol:
    """Zeros. A size of 0 is inferred from where they are used."""
    return call("_zeros", shape=shape, dtype=as_dtype(dtype), **kwargs)


def ones(shape: Any, dtype: Any = None, **kwargs: Any) -> Symbol:
    """Ones. A size of 0 is inferred from where they are used."""
    return call("_ones", shape=shape, dtype=as_dtype(dtype), **kwargs)


def full(shape: Any, val: float, dtype: Any = None, **kwargs: Any) -> Symbol:
    """An array filled with one value."""
    return call("_full", shape=shape, dtype=as_dtype(dtype), value=float(val), **kwargs)


def eye(N: int, M: int = 0, k: int = 0, dtype: Any = None, **kwargs: Any) -> Symbol:
    """A matrix of N rows and M columns (N, if M is 0) with ones on its k-th diagonal."""
    return call("_eye", N=N, M=M, k=k, dtype=as_dtype(dtype), **kwargs)


def arange(
    start: float,
    stop: float | None = None,
    step: float = 1.0,
    repeat: int = 1,
    infer_range: bool = False,
    name: str | None = None,
    dtype: Any = None,
) -> Symbol:
    """Evenly spaced values, each `repeat` times. With `infer_range`, `stop` follows from their use."""
    return call("_arange", start, stop, step, repeat, infer_range, name=name, dtype=as_dtype(dtype))


def linspace(
    start: float, stop: float, num: int, endpoint: bool = True, name: str | None = None, dtype: Any = None
) -> Symbol:
    """`num` evenly spaced values from `start` to `stop`."""
    dtype = as_dtype(dtype)
    return call("_linspace", start=start, stop=stop, num=num, endpoint=endpoint, name=name, dtype=dtype)


def load(fname: FilePath) -> Symbol:
    """The graph in a JSON file of any MXNet version."""
    with reading(fname) as stream:
        return Symbol(from_json(stream.read()))


def load_json(json_str: str) -> Symbol:
    """As `load`, from a file's text."""
    if not isinstance(json_str, str | bytes):
        raise InvalidType(f"load_json takes text, not {kind_of(json_str)}")
    return Symbol(from_json(json_str))
