"""Operators as functions that add a node to a graph."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mxparams._frontend.array_kinds import require_kind
from mxparams._frontend.operand import Operand
from mxparams._frontend.signatures import Arguments
from mxparams.attribute import AttrScope
from mxparams.executor.graph import Entry, Node
from mxparams.executor.precision import insert_casts, new_node, policies
from mxparams.executor.values import Value
from mxparams.name import NameManager
from mxparams.ops.declaration import Operator
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, add_location, kind_of
from mxparams.symbol.attributes import stored_key


def symbol_function(cls: type, declaration: type[Operator], name: str, module: str) -> Callable[..., Any]:
    """The function of an operator on symbols of `cls`. The nodes that it makes are named after it."""
    arguments = Arguments(declaration, ("name", "attr", "out"))

    def function(*args: Any, **kwargs: Any) -> Any:
        if not arguments.variadic:
            arguments.by_name(args, kwargs)
            args = ()
        kwargs.pop("out", None)
        node_name = NameManager._current.value.get(kwargs.pop("name", None), name.lower())
        attributes = AttrScope._current.value.get(kwargs.pop("attr", None))
        named = [
            key
            for key, value in kwargs.items()
            if key in arguments.inputs or isinstance(value, Operand | Value)
        ]
        inputs = {key: value for key in named if (value := kwargs.pop(key)) is not None}
        require_kind(cls, name, (*args, *inputs.values()))
        if declaration.count_option:
            kwargs.setdefault(declaration.count_option, len(args) + len(inputs))
        given = {stored_key(key): value for key, value in (kwargs | attributes).items()}
        op = declaration.configure(given).with_subgraphs(())
        attrs = {key: _as_text(op, key, value) for key, value in given.items()}
        try:
            result = compose(cls, op, node_name, attrs, args, inputs)
        except MXNetError as error:
            raise add_location(error, op.name) from None
        if policies:
            _mix_precision(result._heads[0][0], op)
        return result

    return arguments.describe(function, name, module)


def compose(
    cls: type, op: Operator, name: str, attrs: dict[str, str], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Any:
    """A new node. Each input that is not given becomes a variable, such as `fc1_weight`."""
    names = op.input_names
    if len(args) > len(names):
        raise InvalidValue(f"{len(args)} inputs were given, but with these options it takes {list(names)}")
    given = dict(zip(names, args))
    for key, value in kwargs.items():
        if key not in names or key in given:
            raise InvalidValue(f"{key} is no free input; with these options it takes {list(names)}")
        given[key] = value
    # A new variable inherits the attributes of its operator; that is how `lr_mult` reaches a weight.
    inputs = [
        _entry(cls, key, given[key]) if key in given else (Node(None, f"{name}_{key}", dict(attrs)), 0)
        for key in names
    ]
    node = Node(op, name, attrs, inputs)
    node.set_initial_values()
    return cls([(node, index) for index in range(node.output_count)])


def _mix_precision(node: Node, op: Operator) -> None:
    def cast(entry: Entry, dtype: Any) -> Entry:
        return new_node("amp_cast", names.get(None, "amp_cast"), [entry], dtype=dtype), 0

    names = NameManager._current.value
    insert_casts(node, policies[0].wanted(op), cast, lambda: names.get(None, "amp_multicast"))
    if op.name in policies[0].losses:
        logging.warning("In a graph, the gradient of %s does not follow amp's loss scale", op.name)


def _as_text(op: Operator, key: str, value: Any) -> str:
    option = op.schema().options.get(key)
    return str(value) if option is None else option.text(value)


def _entry(cls: Any, name: str, value: Any) -> Entry:
    if not isinstance(value, cls):
        raise InvalidType(f"{name} must be a Symbol, but it is {kind_of(value)}")
    if len(value._heads) != 1:
        raise InvalidValue(f"{name} has {len(value._heads)} outputs; pick one, as in `{name}[0]`")
    return value._heads[0]
