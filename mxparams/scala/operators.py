"""Scala's spellings of the operators, derived from their declarations. `operators.pyi` shows them in full."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Generic, TypeVar

from mxparams._frontend.signatures import documentation
from mxparams.javaapi.signatures import signature_of
from mxparams.ops import registry
from mxparams.ops.errors import InvalidType
from mxparams.scala.boundary import to_python

A = TypeVar("A")
R = TypeVar("R")
Invoke = Callable[[str, Sequence[Any], dict[str, Any]], Any]  # an operator's name, its inputs, its keywords


@cache
def public_names() -> list[str]:
    """The operators that Scala has functions for."""
    return sorted(name for name in registry.classic_names() if name[0] != "_")


def _typed_function(name: str, invoke: Invoke, extras: tuple[str, ...]) -> Any:
    signature = signature_of(name)
    fields, renamed = [*signature.fields[:-1], *extras], dict(signature.arrays)
    known, kind = set(fields), inspect.Parameter.POSITIONAL_OR_KEYWORD

    def function(*args: Any, **kwargs: Any) -> Any:
        given = dict(zip(fields, args), **kwargs)
        if len(given) < len(args) + len(kwargs) or not known.issuperset(kwargs):
            unknown = "".join(f", and not {key}" for key in kwargs if key not in known)
            raise InvalidType(f"{name} takes each of these at most once: {', '.join(fields)}{unknown}")
        options = {renamed.get(key, key): value for key, value in given.items() if value is not None}
        inputs = options.pop(signature.inputs[0], ()) if signature.variadic else ()
        return invoke(name, inputs, options)

    function.__name__, function.__doc__ = name, documentation(signature.declaration)
    function.__signature__ = inspect.Signature([inspect.Parameter(key, kind, default=None) for key in fields])
    return function


class Operators(Generic[A, R]):
    """`NDArray.api` or `Symbol.api`: each function takes its operator's arguments, and then the `extras`."""

    def __init__(self, invoke: Invoke, *extras: str) -> None:
        self._invoke, self._extras = invoke, extras

    def __getattr__(self, name: str) -> Any:
        if name not in public_names():
            raise AttributeError(f"there is no operator {name!r}")
        vars(self)[name] = function = _typed_function(name, self._invoke, self._extras)
        return function

    def __dir__(self) -> list[str]:
        return public_names()

    def Custom(self, op_type: str, kwargs: dict[str, Any], **extras: Any) -> Any:
        """The operator that was registered as `op_type`. `kwargs` has its inputs and options."""
        return self._invoke("Custom", (), {**kwargs, "op_type": op_type, **extras})


class RandomOperators(Generic[R]):
    """`NDArray.random` or `Symbol.random`: a distribution's parameters are all numbers or all arrays."""

    def __init__(self, invoke: Invoke, *extras: str) -> None:
        self._invoke, self._extras = invoke, extras

    def __getattr__(self, name: str) -> Any:
        forms = [form for form in (f"_random_{name}", f"_sample_{name}") if form in registry.classic_names()]
        if not forms:
            raise AttributeError(f"there is no distribution {name!r}")

        def function(*args: Any, **kwargs: Any) -> Any:
            from_arrays = any(to_python(x) is not x for x in (*args[:2], *_without_out(kwargs)))
            form = forms[-1 if from_arrays else 0]
            renamed = {"mu": "loc", "sigma": "scale"} if form.startswith("_random_normal") else {}
            keywords = {renamed.get(key, key): value for key, value in kwargs.items()}
            return _typed_function(form, self._invoke, self._extras)(*args, **keywords)

        return function


def _without_out(kwargs: dict[str, Any]) -> list[Any]:
    return [value for key, value in kwargs.items() if key not in ("out", "shape", "attr")]


class _OlderForms(type):
    def __getattr__(cls, name: str) -> Any:
        if name not in public_names():
            raise AttributeError(f"type object {cls.__name__!r} has no attribute {name!r}")
        return cls._older_form(name)


class ArrayForms(metaclass=_OlderForms):
    """`NDArray.sum(x)`, and with options `NDArray.sum({"axis": 1})(x)`."""

    __slots__ = ()

    @classmethod
    def _older_form(cls, operator: str) -> Any:
        def function(*args: Any, kwargs: dict[str, Any] | None = None) -> Any:
            if args and not isinstance(args[0], dict):
                return cls._invoke(operator, args, {})
            options = args[0] if args else kwargs or {}
            return lambda *inputs: cls._invoke(operator, inputs, options)

        return function


class SymbolForms(metaclass=_OlderForms):
    """`Symbol.FullyConnected("fc")(x)({"num_hidden": 2})`."""

    @classmethod
    def _older_form(cls, operator: str) -> Any:
        return lambda name=None, attr=None: (
            lambda *inputs: (
                lambda kwargs=None: cls._invoke(
                    operator, inputs, {**(kwargs or {}), "name": name, "attr": attr}
                )
            )
        )
