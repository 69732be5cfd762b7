"""Running an operator from Java's arguments, whichever kind of arrays they hold."""

from typing import Any

from mxparams._frontend.eager import fresh_states
from mxparams._frontend.nesting import flatten
from mxparams._frontend.wrapper import Wrapper
from mxparams.executor.dispatch import apply
from mxparams.executor.values import Value
from mxparams.javaapi.operands import native
from mxparams.javaapi.param import A, Param
from mxparams.javaapi.signatures import JavaSignature
from mxparams.ndarray import NDArray
from mxparams.ops.declaration import Operator
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, add_location, kind_of
from mxparams.symbol.symbol import call


def execute(param: Param[A], name: str | None = None) -> list[A]:
    """Run a Param's operator, and return the list of its outputs.

    Java arrays give Java arrays, Symbols give Symbols (of a node called `name`), and all others give
    `mx.nd` arrays. With `setOut` the outputs are the arrays given there.
    """
    if not isinstance(param, Param):
        raise InvalidType(f"execute takes a Param, such as MakeLossParam(x), not {kind_of(param)}")
    return run(param.signature, param, name)


def run(signature: JavaSignature, fields: Any, name: str | None = None) -> list[Any]:
    """The outputs for the arguments that `fields` has as attributes. It keeps states that start afresh."""
    options, given = {}, {}
    for key in signature.options:
        if (value := getattr(fields, key)) is not None:
            options[key] = value
    for field, key in signature.arrays:
        if (value := getattr(fields, field)) is not None:
            given[key] = value
    if signature.variadic:
        given = {f"array {index}": value for index, value in enumerate(flatten(*given.values()))}
        if signature.declaration.count_option:
            options.setdefault(signature.declaration.count_option, len(given))

    inputs = []
    wrapper: Any = None
    for key, value in given.items():
        if isinstance(value, Wrapper):
            wrapper, value = type(value), value.nd
        elif not isinstance(value, Value):
            value = _native(signature, key, value)
            if not isinstance(value, Value):
                return _compose(signature, given, options, fields.out, name)
        inputs.append(value)

    op = signature.declaration.configure(options)
    if not signature.variadic and tuple(given) != op.input_names[: len(given)]:
        raise _wrong_inputs(op, given)
    if signature.states:
        for key, state in zip(op.input_names[len(inputs) :], fresh_states(NDArray, op, inputs)):
            setattr(fields, key, wrapper(state) if wrapper else state)
            inputs.append(state)
    if fields.out is not None:
        apply(op, inputs, [_native(signature, "out", value) for value in flatten(fields.out)])
        return flatten(fields.out)
    outputs = apply(op, inputs, cls=NDArray)
    return [wrapper(output) for output in outputs] if wrapper else outputs


def _compose(
    signature: JavaSignature, given: dict[str, Any], options: Any, out: Any, name: str | None
) -> Any:
    if out is not None:
        raise InvalidValue(f"{signature.function}: a Symbol has no values to write to out")
    in_order, by_name = (given.values(), {}) if signature.variadic else ((), given)
    return list(call(signature.function, *in_order, **by_name, **options, name=name))


def _wrong_inputs(op: Operator, given: dict[str, Any]) -> MXNetError:
    unused = [key for key in given if key not in op.input_names]
    missing = [key for key in op.input_names if key not in given]
    problem = f"{unused[0]} is not used" if unused else f"{missing[0]} is missing"
    return InvalidValue(f"{op.name}: the input {problem}; with these options it takes {list(op.input_names)}")


def _native(signature: JavaSignature, key: str, value: Any) -> Any:
    written = key == "out" or signature.updates_any or key in signature.declaration.aux
    try:
        return native(key, value, written)
    except MXNetError as error:
        raise add_location(error, signature.function) from None
