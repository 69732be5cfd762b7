"""What a parameter needs before it has values: a whole shape, devices, and a way to fill it."""

from numbers import Integral
from typing import Any, NamedTuple

from mxparams import initializer
from mxparams import ndarray as nd
from mxparams._frontend.array_kinds import as_default_kind
from mxparams.context import Context, cpu, current_context
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType
from mxparams.ops.options import Shape


class Pending(NamedTuple):
    """An initialization that waits for the shape. `data`, if it is set by then, replaces the initializer."""

    init: Any
    contexts: list[Context]
    default_init: Any
    data: NDArray | None = None

    def values(self, name: str, shape: Shape, dtype: Any, stype: str) -> NDArray:
        """The first values. They are drawn on the CPU, so a seed gives the same ones for any device."""
        if self.data is not None:
            return self.data
        array = as_default_kind(nd.zeros(shape, cpu(), dtype, stype))
        if isinstance(self.init, str | initializer.Initializer):
            network_wide = self.default_init
            fill = network_wide if callable(network_wide) else initializer.create(network_wide)
            if not isinstance(fill, initializer.Initializer):
                fill = initializer.create(self.init)
            fill(initializer.InitDesc(name, {"__init__": self.init}), array)
        elif callable(self.init) and not isinstance(self.init, type):  # Mixed and Load choose by name
            self.init(initializer.InitDesc(name), array)
        else:
            raise InvalidType(f"Parameter '{name}': {self.init!r} is not an Initializer or the name of one")
        return array


def context_list(ctx: Any) -> list[Context]:
    """One context, several, or None for the current one, as a list."""
    contexts = list(ctx) if isinstance(ctx, list | tuple) else [current_context() if ctx is None else ctx]
    if not contexts or not all(isinstance(context, Context) for context in contexts):
        raise InvalidType(f"ctx must be a context such as mx.cpu(), or a list of some, but it is {ctx!r}")
    return contexts


def as_shape(given: Any) -> Any:
    """A length or some sizes as a tuple. None stays None."""
    if given is None:
        return None
    return (given,) if isinstance(given, Integral) else tuple(given)


def merged_shape(first: Shape | None, second: Shape | None) -> Shape | None:
    """All that two accounts of one shape tell, or None if they disagree. 0 and -1 are unknown sizes."""
    if first is None or second is None:
        return second if first is None else first
    if len(first) != len(second) or any(a != b and min(a, b) > 0 for a, b in zip(first, second)):
        return None
    return tuple(b if b > 0 else a for a, b in zip(first, second))
