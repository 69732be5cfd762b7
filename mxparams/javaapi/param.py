"""`Param`, and how an operator's declaration becomes a class with fields, setters and getters."""

import inspect
import types
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, Self, TypeAlias, get_args, get_origin

import attrs
import numpy as np

from mxparams import ndarray as nd
from mxparams._frontend.operand import Operand
from mxparams._frontend.signatures import described, documentation
from mxparams._frontend.wrapper import Wrapper
from mxparams.javaapi.basics import Shape
from mxparams.javaapi.operands import is_operand, summary
from mxparams.javaapi.signatures import JavaSignature, accessors, java_name, signature_of
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, add_location, kind_of
from mxparams.ops.options import REQUIRED, Option

# A is the class of a Param's outputs: that of its first input, or `mx.nd.NDArray` for a NumPy array.
if TYPE_CHECKING:
    from typing_extensions import TypeVar

    A = TypeVar("A", bound=Wrapper | Operand, default=nd.NDArray)
else:
    from typing import TypeVar

    A = TypeVar("A")

First: TypeAlias = A | np.ndarray | None
Input: TypeAlias = Wrapper | Operand | np.ndarray | None
Out: TypeAlias = Input | list[Any] | tuple[Input, ...]


class Param(Generic[A]):
    """The arguments of one operator call. `execute(param)` runs it.

    The constructor takes the required arguments in order and the others by keyword. A setter checks its
    value at once and returns the same object, so calls chain. An option that was not set reads None.
    """

    __slots__ = ()
    signature: ClassVar[JavaSignature]
    out: Any

    def setOut(self, value: Out) -> Self:
        """Have the result written to this array, or to a list with one for each output."""
        self.out = value
        return self

    def getOut(self) -> A | Any:
        """Where the result is written, or None."""
        return self.out

    set_out = setOut
    get_out = getOut


def declared(owner: type[Param[Any]], fields: list[Any]) -> list[Any]:
    """An attrs field transformer: it gives a class the checks and the help that its operator declares."""
    own_text = inspect.cleandoc(owner.__doc__ or "")
    owner.__doc__ = f"{own_text}\n\n{documentation(owner.signature.declaration)}".lstrip()
    signature, checked = owner.signature, []
    for field in fields:
        if option := signature.options.get(field.name):
            check = _option_check(owner.__name__, option, _is_needed(signature, field.name))
        else:
            several = field.name == "out" or (signature.variadic and field.name in signature.inputs)
            check = _array_check(owner.__name__, field.name, several)
        checked.append(field.evolve(converter=check, on_setattr=_convert, repr=summary))
    return checked


def derive(function: str) -> type[Param[Any]]:
    """The Param class of an operator, in the form that `loss_params.py` writes out for two of them."""
    signature = signature_of(function)
    members = {"__module__": "mxparams.javaapi.params", "signature": signature}
    base: Any = Param
    outline = types.new_class(f"{function}Param", (base[A],), exec_body=lambda body: body.update(members))
    fields: dict[str, Any] = {}
    for name in (*signature.required, *signature.optional, *signature.states):
        default, by_keyword = (
            REQUIRED if _is_needed(signature, name) else None,
            name not in signature.required,
        )
        first = not fields and not by_keyword
        fields[java_name(name)] = attrs.field(default=attrs.NOTHING if first else default, kw_only=by_keyword)
        option = signature.options.get(name)
        _add_accessors(outline, java_name(name), described(option) if option else "an array")
    fields["out"] = attrs.field(default=None, kw_only=True)
    return attrs.define(outline, these=fields, eq=False, field_transformer=declared)


def _is_needed(signature: JavaSignature, name: str) -> bool:
    """Whether this is an option that has no default and cannot be worked out."""
    return (
        name in signature.options
        and name in signature.required
        and name != signature.declaration.count_option
    )


def _convert(param: Param[Any], field: Any, value: Any) -> Any:
    return field.converter(value)  # attrs' own hook does this through three more calls


def _add_accessors(outline: type, field: str, allowed: str) -> None:
    def setter(self: Param[Any], value: Any) -> Param[Any]:
        setattr(self, field, value)
        return self

    def getter(self: Param[Any]) -> Any:
        return getattr(self, field)

    setter.__doc__ = f"Set {field} ({allowed}), and return self."
    getter.__doc__ = f"{field}, or None if unset."
    for method, names in zip((setter, getter), accessors(field)):
        method.__name__, method.__qualname__ = names[0], f"{outline.__name__}.{names[0]}"
        for name in names:
            setattr(outline, name, method)


def _option_check(owner: str, option: Option, needed: bool) -> Callable[[Any], Any]:
    annotation = option.annotation
    choices = get_args(annotation) if get_origin(annotation) is Literal else ()

    def check(value: Any) -> Any:
        if value is None or value is REQUIRED:
            if needed:
                raise InvalidValue(f"{owner}: {option.name} is required: {option.allowed}")
            return None
        if type(value) is annotation or (type(value) is str and value in choices):
            return value
        try:
            parsed = option.parse(value)
        except MXNetError as error:
            raise add_location(error, owner) from None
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
