"""Operators as functions that run at once, for any class of array."""

from collections.abc import Callable, Sequence
from typing import Any

from mxparams._frontend.array_kinds import require_kind
from mxparams._frontend.signatures import Arguments
from mxparams.executor.dispatch import apply, apply_one
from mxparams.executor.modes import current
from mxparams.executor.values import Value, allocate
from mxparams.ops.declaration import Operator
from mxparams.ops.errors import InvalidValue, MXNetError, add_location
from mxparams.ops.options import REQUIRED


def array_function(
    cls: type[Value], declaration: type[Operator], name: str, module: str
) -> Callable[..., Any]:
    """The function of an operator, whose results are of `cls`."""
    arguments = Arguments(declaration, ("out", "name"))
    plain: Any = None  # the operator as a call with arrays alone needs it
    if not arguments.variadic and all(option.default is not REQUIRED for option in arguments.options):
        try:
            plain = declaration.configure({})
        except MXNetError:
            plain = None  # its defaults alone do not go together

    simple = plain is not None and len(plain.output_names) == 1 and not plain.own_states
    arity = len(plain.input_names) if plain and simple and 1 <= len(plain.input_names) <= 2 else -1

    def function(*args: Any, **kwargs: Any) -> Any:
        if len(args) == arity and not kwargs and type(args[0]) is type(args[-1]) is cls:
            return apply_one(cls, plain, *args)
        if arguments.variadic:
            keys = [key for key, value in kwargs.items() if isinstance(value, Value) and key != "out"]
            named = {key: kwargs.pop(key) for key in keys}
            inputs = [*args, *named.values()]
            if declaration.count_option:
                kwargs.setdefault(declaration.count_option, len(inputs))
        else:
            arguments.by_name(args, kwargs)
            inputs = [value for key in arguments.inputs if (value := kwargs.pop(key, None)) is not None]
        out = kwargs.pop("out", None)
        kwargs.pop("name", None)
        op = declaration.configure(kwargs)
        if arguments.variadic and named.keys() == set(op.input_names[len(args) :]):
            inputs[len(args) :] = map(named.get, op.input_names[len(args) :])
        if op.own_states:
            inputs += fresh_states(cls, op, inputs)
        require_kind(cls, name, inputs)
        if out is not None:
            require_kind(cls, name, targets := out if isinstance(out, list | tuple) else [out])
            apply(op, inputs, targets, cls=cls)
            return out
        outputs = apply(op, inputs, cls=cls)
        return outputs[0] if len(outputs) == 1 else outputs

    return arguments.describe(function, name, module)


def fresh_states(cls: type[Value], op: Operator, inputs: Sequence[Any]) -> list[Any]:
    """Starting values for those of an operator's own states that were not given."""
    missing = op.input_names[len(inputs) :]
    if not (missing and set(missing) <= set(op.own_states) and all(isinstance(x, Value) for x in inputs)):
        return []
    shapes = [value._spec.shape for value in inputs] + [None] * len(missing)
    try:
        op.refine_shapes(shapes, [None] * len(op.output_names), current.mode.shape_rules)
    except InvalidValue as error:
        raise add_location(error, op.name) from None
    first = inputs[0]._spec
    states = [allocate(shape, first.dtype, first.device, cls=cls) for shape in shapes[len(inputs) :]]
    for name, state in zip(missing, states):
        if op.initial_values[name].startswith('["one"'):
            state._data.fill(1)
    return states
