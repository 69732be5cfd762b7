"""Every operator as a static method of Java's NDArray. `functions.pyi` shows them in full."""

import inspect
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

from mxparams._frontend.signatures import documentation
from mxparams._frontend.wrapper import Wrapper
from mxparams.javaapi.execution import execute, run
from mxparams.javaapi.param import Param
from mxparams.javaapi.signatures import JavaSignature, function_names, signature_of
from mxparams.ops.errors import InvalidType, kind_of


class _Lookup(type):
    def __getattr__(cls, name: str) -> Callable[..., list[Any]]:
        if name.startswith("_") or name not in function_names():
            raise AttributeError(f"type object {cls.__name__!r} has no attribute {name!r}")
        setattr(cls, name, staticmethod(static_function(cls, name)))
        return static_function(cls, name)

    def __dir__(cls) -> list[str]:
        return sorted({*super().__dir__(), *function_names()})


class OperatorFunctions(Wrapper, metaclass=_Lookup):
    """Each function takes a Param, or else its operator's arguments in order, and returns a list."""

    __slots__ = ()


@cache
def static_function(array_class: type, name: str) -> Callable[..., list[Any]]:
    """The function of this name."""
    signature = signature_of(name)
    if signature.has_param_class:
        function = _taking_param(array_class, signature)
    else:
        function = _taking_arguments(signature)
    function.__name__, function.__qualname__ = name, f"{array_class.__name__}.{name}"
    function.__doc__ = documentation(signature.declaration)
    return function


def _taking_param(array_class: type, signature: JavaSignature) -> Any:
    def function(param: Param) -> list[Any]:
        if not isinstance(param, Param) or param.signature.declaration is not signature.declaration:
            name = signature.function
            raise InvalidType(f"NDArray.{name} takes a {name}Param, not {kind_of(param)}")
        outputs = execute(param)
        # With no input to follow, Java's function gives Java's arrays.
        return outputs if signature.inputs or param.out is not None else list(map(array_class, outputs))

    return function


def _taking_arguments(signature: JavaSignature) -> Any:
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    shown = inspect.Signature([inspect.Parameter(name, kind, default=None) for name in signature.fields])

    def function(*args: Any, **kwargs: Any) -> list[Any]:
        try:
            given = shown.bind(*args, **kwargs).arguments
        except TypeError as error:
            form = f"NDArray.{signature.function}({', '.join(shown.parameters)})"
            raise InvalidType(f"{form}: {error}") from None
        return run(signature, SimpleNamespace(**dict.fromkeys(signature.fields) | given))

    function.__signature__ = shown
    return function
