"""`Program`: a graph's forward and backward passes as two lists of instructions, each value assigned once."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from mxparams.executor.devices import Device
from mxparams.executor.graph import Node
from mxparams.ops.options import Shape
from mxparams.ops.primitives.base import Kernel, Layout, Operands, Primitive, Tracer
from mxparams.ops.primitives.elementwise import reshape


class Var:
    """A value. To a layer that is being lowered, it is an array. A memo is a Var with no dtype."""

    __slots__ = ("dtype", "layout", "program", "shape", "source")

    def __init__(self, program: "Program", shape: Shape = (), dtype: Any = None) -> None:
        self.program, self.shape, self.dtype = program, shape, dtype
        self.layout: Layout | None = None  # where it is known
        self.source: Any = None  # the instruction that gave it, before any pass

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    def reshape(self, shape: Shape) -> "Var":
        """The value in another shape."""
        return self if shape == self.shape else reshape(self.program, self, shape=shape)


class Opaque(Protocol):
    """The `forward` or `backward` of an operator that is not written in primitives."""

    name: str
    rule: Any  # if it is element-wise, as in `rules.py`

    def run(self, *arrays: Any) -> Any:
        """One result, or a list of any other number."""


@dataclass(eq=False, slots=True)
class Instr:
    """`outs = op(*args, **params)`. One with `effects` stays where it is, and nothing moves past it."""

    op: Any  # a Primitive, or else Opaque
    args: tuple[Any, ...]  # Vars, and None for what is not given
    outs: tuple[Var, ...]
    node: str  # for errors
    label: str  # for the profiler
    params: Mapping[str, Any] = field(default_factory=dict)
    effects: bool = False
    kernel: Kernel | None = None
    _operands: Operands = field(default=None, init=False)

    def __getitem__(self, name: str) -> Any:
        """An argument or parameter of a primitive."""
        if name in self.params:
            return self.params[name]
        given = self.op.inputs[: len(self.args)]
        return self.args[given.index(name)] if name in given else self.op.defaults[name]

    def but(self, **changes: Any) -> "Instr":
        """A primitive's instruction with other arguments or parameters."""
        args = tuple(changes.pop(name) if name in changes else self[name] for name in self.op.inputs)
        return replace(self, args=args, params={**self.params, **changes})

    def operands(self) -> Operands:
        """A primitive's call, as kernels see it."""
        if self._operands is None:
            self._operands = self.op.operands(self.args, self.params)
        return self._operands


class Program(Tracer):
    """The instructions, and the values that go in and out. While it is built, it is the `xp` of layers.

    `head_grads` has an entry for each output, and `grads` and `buffers` for each input; None means no such
    value. A buffer is where a gradient may be computed. `effects` has the outputs and the memo of each
    node that must not run twice.
    """

    def __init__(self, device: Device) -> None:
        self.device = device
        self.forward: list[Instr] = []
        self.backward: list[Instr] = []
        self.inputs: list[Var] = []
        self.outputs: list[Var] = []
        self.head_grads: list[Var | None] = []
        self.grads: list[Var | None] = []
        self.buffers: list[Var | None] = []
        self.effects: dict[Node, tuple[Sequence[Var], Var | None]] = {}
        self.adds_own_gradient = False
        self.uses_kernels = False
        self._code, self._source = self.forward, ("", "")

    def __iter__(self) -> Iterator[Instr]:
        yield from self.forward
        yield from self.backward

    def begin(self, code: list[Instr], node: str, label: str) -> None:
        """Say where the next instructions go, and what they are part of."""
        self._code, self._source = code, (node, label)

    def append(self, op: Any, args: Sequence[Any], outs: Sequence[Var], **more: Any) -> None:
        """Add an instruction."""
        self._code.append(Instr(op, tuple(args), tuple(outs), *self._source, **more))
        for var in outs:
            var.source = self._code[-1]

    def emit(self, primitive: Primitive, arrays: Sequence[Any], params: Mapping[str, Any]) -> Any:
        """Add a call of a primitive. One with no results is there for what it writes."""
        outs = [Var(self, *result) for result in primitive.results(primitive.operands(arrays, params))]
        self.append(primitive, arrays, outs, params=params, effects=not outs)
        return outs[0] if len(outs) == 1 else outs

    def results(self) -> list[Var]:
        """The values that are read from outside."""
        return [var for var in (*self.outputs, *self.grads, *self.kept_of_effects()) if var is not None]

    def kept_of_effects(self) -> list[Var | None]:
        """The values in `effects`."""
        return [var for outs, memo in self.effects.values() for var in (*outs, memo)]

    def uses(self) -> Counter[Var]:
        """How often each value is read, from outside too."""
        return Counter([*self.results(), *(var for instr in self for var in instr.args)])

    def rewrite(self, function: Callable[[list[Instr]], list[Instr]]) -> None:
        """Replace each list of instructions. The backward one goes first: it decides what is saved."""
        self.backward = function(self.backward)
        self.forward = function(self.forward)
