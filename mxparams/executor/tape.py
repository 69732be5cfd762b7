"""The tape: what was computed from what, and the backward pass over it.

Autograd and bound graphs both record here. A value's origin is a node and the index of an output.
"""

import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import compress, count
from operator import attrgetter
from typing import Any

from mxparams.executor.call import Call
from mxparams.executor.observing import observers, run_observed
from mxparams.executor.values import Spec, Value
from mxparams.executor.walk import post_order
from mxparams.ops.declaration import Array
from mxparams.ops.errors import InvalidValue, MXNetError, add_location
from mxparams.ops.sparse.storage import Sparse

GRAD_REQUESTS = ("write", "add", "null")
Out = Callable[[Any, Spec], Array]
"""For a source and its spec: a buffer in which its gradient may be computed, or None."""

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

    def buffer(self, spec: Spec) -> Array:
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
    """One call of an operator, with those arrays that its gradient needs. With no call, it only renames."""

    __slots__ = (
        "__weakref__",
        "call",
        "input_specs",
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

    def __init__(self, sources: list[Any], input_specs: Sequence[Spec], specs: Sequence[Spec]) -> None:
        self.sources, self.input_specs, self.specs, self.released = sources, input_specs, specs, False
        self.number: float = next(_numbers)  # above that of each source, so sorting by it orders the tape
        self.wanted = [source is not None and source[0].wants for source in sources]
        self.wants: bool = True in self.wanted
        self.call: Any = None
        self.memo: Any = None
        self.inputs: Sequence[Array] = ()
        self.outputs: Sequence[Array] = ()

    @property
    def is_alias(self) -> bool:
        """Whether its outputs are just its first inputs."""
        return self.call is None

    def passes_gradient(self, is_reached: bool) -> bool:
        """Whether its inputs get a gradient, given whether one has reached an output."""
        op = self.call.kernel
        return op.differentiable and (is_reached or op.adds_own_gradient())

    def expand(self) -> None:
        """Put each operator that this record stands for on the tape. Only a graph's record has several."""

    def gradients(
        self, grads: list[Array], wanted: list[bool], out: Out | None = None, last: bool = False
    ) -> list[Array]:
        """The inputs' gradients from those of the outputs, where None means zero.

        `out` offers buffers for them. With `last`, it is never asked again.
        """
        call = self.call
        for index, grad in enumerate(grads if call.reads_gradient else ()):
            if grad is None or isinstance(grad, Sparse):
                grads[index] = call.device.run(dense_gradient, grad, self.specs[index])
        grad_buffers = [*map(out, self.sources, self.input_specs)] if out and call.fills_gradients else None
        backward = call.backward
        if observers:
            backward = partial(run_observed, f"_backward_{call.op.name}", call.device, backward)
        try:
            return call.device.run(
                backward, call.xp, grads, self.inputs, self.outputs, self.memo, wanted, grad_buffers
            )
        except MXNetError as error:
            raise add_location(error, f"the gradient of {call.op.name}") from error.__cause__

    def copy_data(self) -> None:
        """Copy the saved inputs that a user may refill, since the backward pass is put off."""
        if self.call and self.inputs:
            shared, run = self.call.op.parameter_places, self.call.device.run
            self.inputs = [
                array if array is None or place in shared or _is_computed(source) else run(array.copy)
                for place, (array, source) in enumerate(zip(self.inputs, self.sources))
            ]

    def release(self) -> None:
        """Let go of the arrays. What was computed here counts as constant from now on."""
        self.sources, self.inputs, self.outputs, self.wanted = [], [], [], []
        self.memo, self.released = None, True


def _is_computed(source: Any) -> bool:
    """Whether it comes from an operator that gives no views. Those that do are linear."""
    call = getattr(source[0], "call", None) if source else None
    return call is not None and call.op.higher_order != "linear"


def zero_gradient(spec: Spec) -> Array:
    """Zeros that take no memory, for an output that no gradient has reached."""
    xp = spec.device.xp
    return xp.broadcast_to(xp.zeros((), spec.dtype), spec.shape)


def dense_gradient(grad: Array, spec: Spec) -> Array:
    """A gradient that may be sparse, or None for zero, as a dense array."""
    return zero_gradient(spec) if grad is None else grad.dense() if isinstance(grad, Sparse) else grad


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
    call: Call, inputs: Sequence[Value], arrays: Sequence[Array], outputs: Sequence[Value], memo: Any
) -> None:
    """Put a call on the tape, unless no input is part of a recording."""
    sources = [*map(origin_of, inputs)]
    if any(sources):
        node = Record(sources, call.inputs, [value._spec for value in outputs])
        node.call, node.memo = call, memo
        node.inputs = [array if keep else None for array, keep in zip(arrays, call.keeps_input)]
        if call.keeps_outputs:
            node.outputs = [value._data for value in outputs]
        for index, value in enumerate(outputs):
            value._origin = (node, index)
        if None in sources:
            mark_constants(node, inputs, call.keeps_input)


def record_aliases(inputs: Sequence[Value], outputs: Sequence[Value]) -> None:
    """Record that the outputs equal the first inputs."""
    sources = [*map(origin_of, inputs)]
    if any(sources):
        node = Record(sources, [value._spec for value in inputs], [value._spec for value in outputs])
        for index, value in enumerate(outputs):
            value._origin = (node, index)


def mark_constants(node: Record, inputs: Sequence[Value], saved: Sequence[bool]) -> None:
    """Guard the inputs that have no gradient, but that this record's gradient reads."""
    constant = (Constant(node), 0)
    for value, source, is_saved in zip(inputs, node.sources, saved):
        if is_saved and source is None:
            value._origin = constant


def renumber(heads: Sequence[Origin | None], below: float) -> None:
    """Move the records that lead to the heads, and are newer than the one numbered `below`, before it."""

    def newer(origins: Sequence[Any]) -> list[Record]:
        return [node for node, _ in filter(None, origins) if isinstance(node, Record) and node.number > below]

    records = sorted(post_order(newer(heads), lambda node: newer(node.sources)), key=_NUMBER)
    for place, node in enumerate(records, 1):
        node.number = below - 1 + place / (len(records) + 1)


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
    if differentiate and not all(node.call or node.is_alias for node in records):
        for node in records:
            node.expand()
        records, leaves = _reached_from(heads)
    wanted_by = None if targets is None else _leading_to({origin[0] for origin in targets}, records)
    arrived: dict[Origin, Array] = {}
    take = arrived.pop if targets is None else _sparing(set(targets), arrived)
    out = partial(_buffer, leaves) if targets is None else None

    _gather(arrived, heads)
    for node in records:
        grads, reached = [], False
        for index in range(len(node.specs)):
            grads.append(take((node, index), None))
            reached |= grads[index] is not None
        wanted = node.wanted if wanted_by is None else wanted_by[node]
        if node.is_alias:
            _gather(arrived, compress(zip(node.sources, grads), wanted))
        elif True in wanted and node.passes_gradient(reached):
            found = (
                differentiate(node, grads, wanted)
                if differentiate
                else node.gradients(grads, wanted, out, not retain)
            )
            _gather(arrived, zip(node.sources, found))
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


def _buffer(leaves: dict[Leaf, int], source: Any, spec: Spec) -> Array:
    """Where an input's gradient may be computed: in the array of a leaf that is used just once."""
    return source[0].buffer(spec) if source and leaves.get(source[0]) == 1 else None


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
