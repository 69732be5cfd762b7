"""Java's spelling of each operator, derived from its declaration."""

from functools import cache

from mxparams.ops import registry
from mxparams.ops.declaration import Operator
from mxparams.ops.options import REQUIRED

_RESERVED_WORDS = {"var": "vari"}  # Scala generates the Java classes, and cannot use this name


class JavaSignature:
    """The arguments of one function. `arrays` pairs Java's name for each input with the operator's."""

    def __init__(self, function: str, declaration: type[Operator]) -> None:
        schema = declaration.schema()
        self.function, self.declaration = function, declaration
        self.variadic, self.states = schema.variadic, declaration.own_states
        self.options = {
            name: schema.options[name] for name in schema.options if name not in declaration.unlisted
        }
        self.inputs = [name for name in schema.inputs if name not in self.states]
        self.updates_any = not isinstance(declaration.aux, tuple)  # then the options decide which inputs
        self.arrays = [(java_name(name), name) for name in schema.inputs]
        self.fields = [*map(java_name, declaration.listed_arguments()), "out"]
        self.optional = [name for name, option in self.options.items() if option.default is not REQUIRED]
        self.required = [name for name in (*self.inputs, *self.options) if name not in self.optional]

    @property
    def has_param_class(self) -> bool:
        """Whether the arguments come in a Param object, and not one by one."""
        return len(self.optional) >= 2


def java_name(name: str) -> str:
    """Java's name for an input or option."""
    return _RESERVED_WORDS.get(name, name)


def accessors(field: str) -> tuple[tuple[str, str], tuple[str, str]]:
    """The names of a field's setters, and of its getters: Java's and the snake-case one."""
    title = field[0].upper() + field[1:]
    return (f"set{title}", f"set_{field}"), (f"get{title}", f"get_{field}")


@cache
def function_names() -> list[str]:
    """The public operators. Of two names that differ only in case, Java has the lower one."""
    names = {name for name in registry.classic_names() if name[0] != "_" and name != "Custom"}
    return sorted(name for name in names if name.islower() or name.lower() not in names)


@cache
def signature_of(function: str) -> JavaSignature:
    """The signature of one of `function_names()`."""
    return JavaSignature(function, registry.lookup(function))
