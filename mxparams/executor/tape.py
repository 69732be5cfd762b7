"""The tape: what was computed from what, and the backward pass over it.

Autograd and bound graphs both record here. A value's origin is a node and the index of an output.
"""

import weakref
from collections.abc import Callable, Sequence
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple

from mxparams.executor.call import Call
from mxparams.executor.values import Value
from mxparams.ops.declaration import Array
from mxparams.ops.errors import InvalidValue, MXNetError, located
from mxparams.ops.sparse.storage import Sparse

GRAD_REQUESTS = ("write", "add", "null")

_numbers = count()


class Leaf:
    """A variable, with the array that receives its gradient."""

    __slots__ = ("fresh", "grad", "number", "request", "wants")
    sources = ()
    released = False

    def __init__(self, grad: Value, request: str) -> None:
        if request not in GRAD_REQUESTS:
            raise InvalidValue(f"grad_req must be one of {GRAD_REQUESTS}, but it is {request!r}")
        self.grad, self.request, self.fresh = grad, request, False
        self.wants, self.number = request != "null", -1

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

    def gradients(self, grads: list[Array], wanted: list[bool]) -> list[Array]:
        """The inputs' gradients from those of the outputs, where None means zero."""
        return self.call.device.run(self._gradients, grads, wanted)

    def release(self) -> None:
        """Let go of the arrays. What was computed here counts as constant from now on."""
        self.sources, self.inputs, self.outputs, self.wanted = [], [], [], []
        self.memo, self.released = None, True

    def _gradients(self, grads: list[Array], wanted: list[bool]) -> list[Array]:
        call = self.call
        for index, grad in enumerate(grads if call.reads_gradient else ()):
            if grad is None:
                xp, spec = call.device.xp, self.specs[index]
                grads[index] = xp.broadcast_to(xp.zeros((), spec.dtype), spec.shape)
            elif isinstance(grad, Sparse):
                grads[index] = grad.dense()
        return call.backward(call.xp, grads, self.inputs, self.outputs, self.memo, wanted)


class Constant(NamedTuple):
    """Marks a value that has no gradient itself, but that the gradient of a call will read."""

    reader: "weakref.ref[Record]"
    released: bool = True  # so that nothing flows to it

    def is_needed(self) -> bool:
        """Whether that gradient may still be asked for."""
        record = self.reader()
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
    sources = [origin_of(value) for value in inputs]
    if any(sources):
        node = Record(call, sources, arrays, outputs, memo)
        for index, value in enumerate(outputs):
            value._origin = (node, index)
        for value, source, kept in zip(inputs, sources, call.keeps_input):
            if kept and source is None:
                value._origin = (Constant(weakref.ref(node)), 0)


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
    differentiate: Callable[[Record, list[Any], list[bool]], list[Any]] = Record.gradients,
) -> list[Array]:
    """Send gradients from the heads into every leaf's array or, with `targets`, return theirs instead.

    A gradient of None is zero. `differentiate` lets autograd record this pass itself.
    """
    order = _latest_first([origin[0] for origin, _ in heads])
    if any(node.released for node in order):
        raise MXNetError(
            "a part of this recording was freed by an earlier backward; give that one retain_graph=True"
        )
    wanted_by = None if targets is None else _leading_to({origin[0] for origin in targets}, order)
    arrived: dict[Origin, Array] = {}
    kept = set(targets or ())

    def send(origin: Origin, gradient: Array) -> None:
        if gradient is not None:
            earlier = arrived.get(origin)
            arrived[origin] = gradient if earlier is None else _sum(origin, earlier, gradient)

    for origin, gradient in heads:
        send(origin, gradient)
    for node in order:
        if isinstance(node, Leaf):
            if targets is None and node.wants:
                node.deliver(arrived.pop((node, 0), None))
            continue
        grads, reached = [], False
        for index in range(len(node.specs)):
            grads.append(
                arrived.get((node, index)) if (node, index) in kept else arrived.pop((node, index), None)
            )
            reached |= grads[index] is not None
        op, wanted = node.call.op, node.wanted if wanted_by is None else wanted_by[node]
        if True in wanted and op.differentiable and (reached or op.adds_own_gradient()):
            try:
                for source, gradient in zip(node.sources, differentiate(node, grads, wanted)):
                    send(source, gradient)
            except MXNetError as error:
                raise located(error, f"the gradient of {op.name}") from error.__cause__
        if not retain:
            node.release()
    return [arrived.get(origin) for origin in targets or ()]


def _latest_first(heads: list[Leaf | Record]) -> list[Leaf | Record]:
    """All that the heads were computed from, each before its sources."""
    nodes, seen = list(dict.fromkeys(heads)), set(heads)
    for node in nodes:  # it grows on the way
        for source in node.sources:
            if source is not None and source[0] not in seen:
                seen.add(source[0])
                nodes.append(source[0])
    return sorted(nodes, key=attrgetter("number"), reverse=True)


def _leading_to(ends: set[Leaf | Record], order: list[Leaf | Record]) -> dict[Leaf | Record, list[bool]]:
    """For each node, whether each of its sources is one of the ends or was computed from one."""
    wanted: dict[Leaf | Record, list[bool]] = {}
    for node in reversed(order):
        wanted[node] = [
            bool(source) and (source[0] in ends or True in wanted[source[0]]) for source in node.sources
        ]
    return wanted


def _sum(origin: Origin, first: Array, second: Array) -> Array:
    node, index = origin
    spec = node.grad._spec if isinstance(node, Leaf) else node.specs[index]
    return spec.device.run(lambda: first + second)
