"""The tape: what was computed from what, and the backward pass over it.

Autograd and bound graphs both record here. A value's origin is a node and the index of an output.
"""

import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count
from operator import attrgetter
from typing import Any

from mxparams.executor.call import Call
from mxparams.executor.values import Spec, Value
from mxparams.ops.declaration import Array
from mxparams.ops.errors import InvalidValue, MXNetError, located
from mxparams.ops.sparse.storage import Sparse

GRAD_REQUESTS = ("write", "add", "null")

_numbers = count()
_NUMBER = attrgetter("number")


class Leaf:
    """A variable, with the array that receives its gradient."""

    __slots__ = ("fresh", "grad", "request", "wants")
    sources = ()
    released = False

    def __init__(self, grad: Value, request: str) -> None:
        if request not in GRAD_REQUESTS:
            raise InvalidValue(f"grad_req must be one of {GRAD_REQUESTS}, but it is {request!r}")
        self.grad, self.request, self.fresh = grad, request, False
        self.wants = request != "null"

    def room(self, spec: Spec) -> Array:
        """Its array, if a gradient of this spec may be computed right there. That saves a copy."""
        suits = self.request == "write" and self.grad._spec is spec and spec.storage == "default"
        return self.grad._data if suits else None

    def deliver(self, gradient: Array) -> None:
        """Store a gradient as requested. None means zero."""
        self.fresh = True
        if gradient is not None:
            self.grad._store(gradient, add=self.request == "add")
        elif self.request == "write":
            self.grad._clear()


class Record:
    """One call of an operator, with those arrays that its gradient needs."""

    __slots__ = (
        "__weakref__",
        "call",
        "inputs",
        "memo",
        "number",
        "outputs",
        "released",
        "sources",
        "specs",
        "wanted",
        "wants",
    )

    def __init__(
        self, call: Call, sources: list[Any], arrays: list[Array], outputs: Sequence[Value], memo: Any
    ):
        self.call, self.sources, self.memo, self.released = call, sources, memo, False
        self.number = next(_numbers)  # later than that of each source, so sorting by it orders the tape
        self.wanted = [source is not None and source[0].wants for source in sources]
        self.wants: bool = True in self.wanted
        self.inputs = [array if keep else None for array, keep in zip(arrays, call.keeps_input)]
        self.outputs = [value._data for value in outputs] if call.keeps_outputs else []
        self.specs = [value._spec for value in outputs]

    def gradients(self, grads: list[Array], wanted: list[bool], into: Any = None) -> list[Array]:
        """The inputs' gradients from those of the outputs, where None means zero."""
        call = self.call
        for index, grad in enumerate(grads if call.reads_gradient else ()):
            if grad is None:
                grads[index] = call.device.run(zero_gradient, self.specs[index])
            elif isinstance(grad, Sparse):
                grads[index] = call.device.run(grad.dense)
        return call.device.run(
            call.backward, call.xp, grads, self.inputs, self.outputs, self.memo, wanted, into
        )

    def release(self) -> None:
        """Let go of the arrays. What was computed here counts as constant from now on."""
        self.sources, self.inputs, self.outputs, self.wanted = [], [], [], []
        self.memo, self.released = None, True


def zero_gradient(spec: Spec) -> Array:
    """Zeros that take no memory, for an output that no gradient has reached."""
    xp = spec.device.xp
    return xp.broadcast_to(xp.zeros((), spec.dtype), spec.shape)


class Constant(weakref.ref):
    """Marks a value that has no gradient itself, but that the gradient of this record will read."""

    __slots__ = ()
    released = True  # so that nothing flows to it

    def is_needed(self) -> bool:
        """Whether that gradient may still be asked for."""
        record = self()
        return record is not None and not record.released


Origin = tuple[Leaf | Record, int]


def origin_of(value: Value) -> Origin | None:
    """Where a value's gradient goes, if it is still part of a recording."""
    origin = value._origin
    return None if origin is None or origin[0].released else origin


def record(
    call: Call, inputs: Sequence[Value], arrays: list[Array], outputs: Sequence[Value], memo: Any
) -> None:
    """Put a call on the tape, unless no input is part of a recording."""
    sources = [*map(origin_of, inputs)]
    if any(sources):
        node = Record(call, sources, arrays, outputs, memo)
        for index, value in enumerate(outputs):
            value._origin = (node, index)
        if None in sources:
            constant = (Constant(node), 0)
            for value, source, kept in zip(inputs, sources, call.keeps_input):
                if kept and source is None:
                    value._origin = constant


def check_writable(values: Sequence[Value]) -> None:
    """Refuse, while recording, to overwrite what a gradient may depend on."""
    nodes = [value._origin[0] for value in values if value._origin]
    if any(node.is_needed() if isinstance(node, Constant) else not node.released for node in nodes):
        raise MXNetError(
            "an array that is part of a recording cannot be changed in place while recording; "
            "write `x = x + y` for `x += y`, or do it under autograd.pause()"
        )


def backpropagate(
    heads: Sequence[tuple[Origin, Array]],
    retain: bool,
    targets: Sequence[Origin] | None = None,
    differentiate: Callable[[Record, list[Any], list[bool]], list[Any]] | None = None,
) -> list[Array]:
    """Send gradients from the heads into every leaf's array or, with `targets`, return theirs instead.

    A gradient of None is zero. `differentiate` replaces `Record.gradients`, to record or watch this pass.
    """
    records, leaves = _reached_from(heads)
    wanted_by = None if targets is None else _leading_to({origin[0] for origin in targets}, records)
    arrived: dict[Origin, Array] = {}
    take = arrived.pop if targets is None else _sparing(set(targets), arrived)
    room = partial(_room, leaves)

    _gather(arrived, heads)
    for node in records:
        grads, reached = [], False
        for index in range(len(node.specs)):
            grads.append(take((node, index), None))
            reached |= grads[index] is not None
        op, wanted = node.call.op, node.wanted if wanted_by is None else wanted_by[node]
        if True in wanted and op.differentiable and (reached or op.adds_own_gradient()):
            try:
                if differentiate:
                    found = differentiate(node, grads, wanted)
                elif node.call.fills_gradients and targets is None:
                    found = node.gradients(grads, wanted, [*map(room, node.sources, node.call.inputs)])
                else:
                    found = node.gradients(grads, wanted)
                _gather(arrived, zip(node.sources, found))
            except MXNetError as error:
                raise located(error, f"the gradient of {op.name}") from error.__cause__
        if not retain:
            node.release()
    if targets is not None:
        return [arrived.get(origin) for origin in targets]
    for leaf in leaves:
        if leaf.wants:
            leaf.deliver(arrived.get((leaf, 0)))
    return []


def _reached_from(heads: Sequence[tuple[Origin, Array]]) -> tuple[list[Record], dict[Leaf, int]]:
    """All that the heads come from: the records, each before its sources, and how often each leaf is used."""
    records: dict[Record, None] = {}
    leaves: dict[Leaf, int] = {}
    origins: list[Any] = [origin for origin, _ in heads]
    for node, _ in filter(None, origins):  # it grows on the way
        if isinstance(node, Leaf):
            leaves[node] = leaves.get(node, 0) + 1
        elif node.released:
            raise MXNetError(
                "a part of this recording was freed by an earlier backward; give that one retain_graph=True"
            )
        elif node not in records:
            records[node] = None
            origins += node.sources
    return sorted(records, key=_NUMBER, reverse=True), leaves


def _gather(arrived: dict[Origin, Array], gradients: Iterable[tuple[Origin, Array]]) -> None:
    for origin, gradient in gradients:
        if gradient is not None:
            arrived[origin] = _sum(origin, arrived[origin], gradient) if origin in arrived else gradient


def _sparing(targets: set[Origin], arrived: dict[Origin, Array]) -> Callable[[Origin, None], Array]:
    """`arrived.pop`, except that the targets stay."""
    return lambda origin, _: arrived.get(origin) if origin in targets else arrived.pop(origin, None)


def _room(leaves: dict[Leaf, int], source: Any, spec: Spec) -> Array:
    """Where an input's gradient may be computed: in the array of a leaf that is used just once."""
    return source[0].room(spec) if source and leaves.get(source[0]) == 1 else None


def _leading_to(ends: set[Leaf | Record], records: list[Record]) -> dict[Leaf | Record, list[bool]]:
    """For each record, whether each of its sources is one of the ends or was computed from one."""
    wanted: dict[Leaf | Record, list[bool]] = {}
    for node in reversed(records):
        wanted[node] = [
            bool(source) and (source[0] in ends or True in wanted.get(source[0], ()))
            for source in node.sources
        ]
    return wanted


def _sum(origin: Origin, first: Array, second: Array) -> Array:
    node, index = origin
    spec = node.grad._spec if isinstance(node, Leaf) else node.specs[index]
    return spec.device.run(lambda: first + second)
