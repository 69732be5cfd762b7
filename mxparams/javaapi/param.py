"""`Param`, and how an operator's declaration becomes a class with fields, setters and getters."""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

import attrs

from mxparams.frontend.signatures import described, documentation
from mxparams.javaapi.basics import Shape
from mxparams.javaapi.operands import is_operand, summary
from mxparams.javaapi.signatures import JavaSignature, accessors, java_name, signature_of
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, kind_of, located
from mxparams.ops.options import REQUIRED, Option

P = TypeVar("P", bound=type["Param"])


class Param:
    """The arguments of one operator call. `execute(param)` runs it.

    The constructor takes the required arguments in order and the others by keyword. A setter checks its
    value at once and returns the same object, so calls chain. An option that was not set reads None.
    """

    __slots__ = ()
    signature: ClassVar[JavaSignature]
    out: Any


def derived(outline: P) -> P:
    """Complete a class named `<operator>Param` from the declaration of that operator."""
    signature = signature_of(outline.__name__.removesuffix("Param"))
    fields: dict[str, Any] = {}
    for name in (*signature.required, *signature.optional, *signature.states, "out"):
        field, option = java_name(name), signature.options.get(name)
        by_keyword = name not in signature.required
        if option is None:
            several = name == "out" or (signature.variadic and name in signature.inputs)
            check, default = _array_check(outline.__name__, field, several), None
        else:
            needed = not by_keyword and name != signature.declaration.count_option
            check, default = _option_check(outline.__name__, option, needed), REQUIRED if needed else None
        first = not fields and not by_keyword
        fields[field] = attrs.field(
            default=attrs.NOTHING if first else default, converter=check, kw_only=by_keyword, repr=summary
        )
        _add_accessors(outline, field, described(option) if option else "an array")
    own_text = inspect.cleandoc(outline.__doc__ or "")
    outline.__doc__ = "\n\n".join(filter(None, [own_text, documentation(signature.declaration)]))
    outline.signature = signature
    return attrs.define(outline, these=fields, eq=False)


def _add_accessors(outline: type, field: str, allowed: str) -> None:
    def setter(self: Param, value: Any) -> Param:
        setattr(self, field, value)
        return self

    def getter(self: Param) -> Any:
        return getattr(self, field)

    setter.__doc__ = f"Set {field} ({allowed}), and return self."
    getter.__doc__ = f"{field}, or None if unset."
    for method, names in zip((setter, getter), accessors(field)):
        method.__name__, method.__qualname__ = names[0], f"{outline.__name__}.{names[0]}"
        for name in names:
            setattr(outline, name, method)


def _option_check(owner: str, option: Option, needed: bool) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if value is None or value is REQUIRED:
            if needed:
                raise InvalidValue(f"{owner}: {option.name} is required: {option.allowed}")
            return None
        try:
            parsed = option.parse(value)
        except MXNetError as error:
            raise located(error, owner) from None
        if parsed is None and option.default is not None:
            return "None"  # a choice, as in `setAxis("None")`, where None itself would mean unset
        return value if isinstance(value, Shape) and value == parsed else parsed

    return check


def _array_check(owner: str, field: str, several: bool) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if value is None or is_operand(value):
            return value
        if several and isinstance(value, list | tuple) and all(map(is_operand, value)):
            return list(value)
        raise InvalidType(
            f"{owner}: {field} must be an NDArray, a NumPy or CuPy array or a Symbol"
            f"{', or a list of them' * several}, but it is {kind_of(value)}"
        )

    return check
