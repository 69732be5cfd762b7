"""Checks of what a module is given, and of the order in which it is set up."""

import functools
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, TypeVar, cast

from mxparams.context import Context, cpu
from mxparams.io import DataDesc
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError
from mxparams.symbol import Symbol

Method = TypeVar("Method", bound=Callable[..., Any])

BOUND, INITIALIZED, OPTIMIZING = "binded", "params_initialized", "optimizer_initialized"
_REMEDIES = {
    BOUND: "bind()",
    INITIALIZED: "init_params() or set_params()",
    OPTIMIZING: "init_optimizer()",
    "for_training": "bind(for_training=True)",
    "inputs_need_grad": "bind(inputs_need_grad=True)",
}


class NotReady(MXNetError, AssertionError):
    """A module was used before it was set up. Code that expects MXNet's `AssertionError` catches it too."""


def needs(*flags: str) -> Callable[[Method], Method]:
    """Let a method run only once these attributes of the module are true."""

    def decorate(method: Method) -> Method:
        @functools.wraps(method)
        def checked(self: Any, *args: Any, **kwargs: Any) -> Any:
            for flag in flags:
                if not getattr(self, flag):
                    raise NotReady(f"{type(self).__name__}.{method.__name__}: call {_REMEDIES[flag]} first")
            return method(self, *args, **kwargs)

        return cast(Method, checked)

    return decorate


def _complain(message: str, throw: bool) -> None:
    if throw:
        raise InvalidValue(message)
    warnings.warn(message, stacklevel=4)


def check_input_names(symbol: Symbol, names: Iterable[str] | None, typename: str, throw: bool) -> list[str]:
    """The names as a list. One that the symbol lacks is an error or, without `throw`, a warning."""
    names = [names] if isinstance(names, str) else list(names or ())
    arguments = symbol.list_arguments() if names else []
    if unknown := [name for name in names if name not in arguments]:
        _complain(f"{typename}_names has {_lacking(unknown, arguments)}", throw)
    return names


def check_labels(arguments: Sequence[str], labels: Sequence[DataDesc]) -> None:
    """Refuse labels that the symbol has no input for."""
    if unknown := [desc.name for desc in labels if desc.name not in arguments]:
        raise InvalidValue(
            f"label_shapes describes {_lacking(unknown, arguments)}. "
            "The iterator's label_name and the module's label_names must both name one of them"
        )


def _lacking(unknown: list[str], arguments: Sequence[str]) -> str:
    likely = [name for name in arguments if not name.endswith(("_weight", "_bias", "_gamma", "_beta"))]
    return f"{unknown}, which the symbol lacks. Its inputs are {likely}"


def as_contexts(context: Any) -> list[Context]:
    """A list of contexts from a list, from one, or from None for the CPU."""
    contexts = list(context) if isinstance(context, list | tuple) else [cpu() if context is None else context]
    if not contexts or not all(isinstance(each, Context) for each in contexts):
        raise InvalidType(f"context must be a Context or a list of at least one, not {context!r}")
    return contexts


def check_shapes(argument: str, own: Mapping[str, Any], given: Mapping[str, Any]) -> None:
    """Refuse a given array that has another shape than the parameter of its name."""
    for name, array in own.items():
        if name in given and given[name].shape != array.shape:
            raise InvalidValue(
                f"{argument}[{name!r}] has shape {given[name].shape}, but the network needs {array.shape}"
            )


def check_initializer(initializer: Any) -> None:
    """Refuse a name or a class where an initializer object is meant."""
    if initializer is not None and (isinstance(initializer, type) or not callable(initializer)):
        raise InvalidType(f"initializer must be an object such as mx.init.Xavier(), not {initializer!r}")


def describe(shapes: Iterable[Any], argument: str) -> list[Any]:
    """DataDescs from DataDescs or (name, shape) pairs."""
    descs = []
    for item in shapes:
        paired = isinstance(item, list | tuple) and len(item) >= 2 and isinstance(item[1], list | tuple)
        if not paired or not all(isinstance(size, Integral) for size in item[1]):
            raise InvalidType(f"{argument} must be a list of (name, shape) or DataDesc, but holds {item!r}")
        descs.append(item if isinstance(item, DataDesc) else DataDesc(item[0], tuple(item[1]), *item[2:]))
    return descs


def describe_inputs(
    data_names: Sequence[str], label_names: Sequence[str], data_shapes: Any, label_shapes: Any
) -> tuple[list[Any], list[Any] | None]:
    """The shapes as DataDescs. Other data than the module names is an error; other labels, a warning."""
    data = describe(data_shapes, "data_shapes")
    labels = None if label_shapes is None else describe(label_shapes, "label_shapes")
    for kind, names, descs in (("data", data_names, data), ("label", label_names, labels or [])):
        given = [desc.name for desc in descs]
        if sorted(given) != sorted(names):
            _complain(f"{kind}_shapes describes {given}, but {kind}_names is {list(names)}", kind == "data")
    return data, labels
