"""The Python signature of an operator's function, derived from its declaration."""

import inspect
from collections.abc import Callable
from typing import Any

from mxparams.ops.declaration import Operator
from mxparams.ops.errors import InvalidType
from mxparams.ops.options import REQUIRED, Option

Declaration = type[Operator]


class Arguments:
    """Sorts the arguments of a call into inputs and the rest. `extras` come after the options."""

    def __init__(self, declaration: Declaration, extras: tuple[str, ...]) -> None:
        schema = declaration.schema()
        self.declaration, self.variadic, self.extras = declaration, schema.variadic, extras
        self.inputs = schema.inputs
        self.options = [
            option for option in schema.options.values() if option.name != declaration.count_option
        ]
        listed = [name for name in schema.inputs if name not in declaration.own_states]
        options = [option.name for option in self.options if option.name not in declaration.unlisted]
        self._positional = (*listed, *options, *extras)

    def by_name(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        """Add the positional arguments to the keyword ones."""
        if len(args) > len(self._positional):
            raise InvalidType(f"{self.declaration.name} takes at most these: {', '.join(self._positional)}")
        for name, value in zip(self._positional, args):
            if name in kwargs:
                raise InvalidType(f"{self.declaration.name} got {name} both by position and by name")
            kwargs[name] = value

    def signature(self) -> inspect.Signature:
        """The signature that `help()` shows."""
        new = inspect.Parameter
        defaults = dict.fromkeys(self._positional + self.declaration.own_states)
        defaults.update({option.name: option.default for option in self.options})
        parameters = []
        for name, default in defaults.items():
            if self.variadic and name in self.inputs:
                parameters.append(new(name, new.VAR_POSITIONAL))
            else:
                by_name = self.variadic or name not in self._positional
                kind = new.KEYWORD_ONLY if by_name else new.POSITIONAL_OR_KEYWORD
                parameters.append(new(name, kind, default=default))
        return inspect.Signature(parameters)

    def describe(self, function: Any, name: str, module: str) -> Callable[..., Any]:
        """Give the function its name, signature and documentation."""
        function.__name__ = function.__qualname__ = name
        function.__module__, function.__signature__ = module, self.signature()
        function.__doc__ = documentation(self.declaration)
        return function


def documentation(declaration: Declaration) -> str:
    """An operator's docstring, followed by its options."""
    lines = [f"    {name}: {described(option)}" for name, option in declaration.schema().options.items()]
    return "\n".join(
        [inspect.cleandoc(declaration.__doc__ or ""), *(["", "Options:", *lines] if lines else [])]
    )


def described(option: Option) -> str:
    """What an option allows, and its default."""
    default = repr(option.default) if isinstance(option.default, str) else option.default
    return f"{option.allowed}; " + ("required" if option.default is REQUIRED else f"default {default}")
