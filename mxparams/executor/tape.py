"""The tape: what was computed from what, and the backward pass over it.

Autograd and bound graphs both record here. A value's origin is a node and the index of an output.
"""

from collections.abc import Callable, Sequence
from typing import Any

from mxparams.executor.call import Call
from mxparams.executor.values import Value
from mxparams.executor.walk import post_order
from mxparams.ops.declaration import Array
from mxparams.ops.errors import InvalidValue, MXNetError, located
from mxparams.ops.sparse.storage import as_storage

GRAD_REQUESTS = ("write", "add", "null")


class Leaf:
    """A variable, with the array that receives its gradient."""

    __slots__ = ("fresh", "grad", "request")
    sources = ()
    released = False

    def __init__(self, grad: Value, request: str) -> None:
        if request not in GRAD_REQUESTS:
            raise InvalidValue(f"grad_req must be one of {GRAD_REQUESTS}, but it is {request!r}")
        self.grad, self.request, self.fresh = grad, request, False

    def deliver(self, gradient: Array) -> None:
        """Store a gradient as requested. None means zero."""
        self.fresh = True
        if gradient is not None:
            self.grad._store(gradient, add=self.request == "add")
        elif self.request == "write":
            self.grad._clear()


class Record:
    """One call of an operator, with those arrays that its gradient needs."""

    __slots__ = ("__weakref__", "call", "inputs", "memo", "outputs", "released", "sources", "specs")

    def __init__(
        self, call: Call, sources: list[Any], arrays: list[Array], outputs: Sequence[Value], memo: Any
    ):
        self.call, self.sources, self.memo, self.released = call, sources, memo, False
        self.inputs = [array if keep else None for array, keep in zip(arrays, call.keeps_input)]
        self.outputs = [value._data for value in outputs] if call.keeps_outputs else []
        self.specs = [value._spec for value in outputs]

    def gradients(self, grads: list[Array], wanted: list[bool]) -> list[Array]:
        """The inputs' gradients from those of the outputs, where None means zero."""
        return self.call.device.run(self._gradients, grads, wanted)

    def release(self) -> None:
        """Let go of the arrays. What was computed here counts as constant from now on."""
        self.sources, self.inputs, self.outputs, self.memo, self.released = [], [], [], None, True

    def _gradients(self, grads: list[Array], wanted: list[bool]) -> list[Array]:
        xp = self.call.device.xp
        grads = [
            xp.broadcast_to(xp.zeros((), spec.dtype), spec.shape)
            if grad is None
            else as_storage(grad, "default")
            for grad, spec in zip(grads, self.specs)
        ]
        return self.call.backward(self.call.xp, grads, self.inputs, self.outputs, self.memo, wanted)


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


def check_writable(values: Sequence[Value]) -> None:
    """Refuse, while recording, to overwrite what a gradient may depend on."""
    if any(origin_of(value) for value in values):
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
    order = post_order((origin[0] for origin, _ in heads), lambda node: [s[0] for s in node.sources if s])
    ends = {origin[0] for origin in targets or ()}
    useful = set()
    for node in order:
        is_end = isinstance(node, Leaf) and node.request != "null" if targets is None else node in ends
        if is_end or any(source and source[0] in useful for source in node.sources):
            useful.add(node)

    arrived: dict[Origin, Array] = {}
    kept = set(targets or ())

    def send(origin: Origin, gradient: Array) -> None:
        if gradient is not None:
            earlier = arrived.get(origin)
            arrived[origin] = gradient if earlier is None else _sum(origin, earlier, gradient)

    for origin, gradient in heads:
        send(origin, gradient)
    for node in reversed(order):
        if isinstance(node, Leaf):
            if targets is None and node in useful:
                node.deliver(arrived.pop((node, 0), None))
            continue
        outputs = [(node, index) for index in range(len(node.specs))]
        grads = [arrived.get(origin) if origin in kept else arrived.pop(origin, None) for origin in outputs]
        wanted = [bool(source) and source[0] in useful for source in node.sources]
        op = node.call.op
        if (
            any(wanted)
            and op.differentiable
            and (any(g is not None for g in grads) or op.adds_own_gradient())
        ):
            try:
                for source, gradient in zip(node.sources, differentiate(node, grads, wanted)):
                    send(source, gradient)
            except MXNetError as error:
                raise located(error, f"the gradient of {op.name}") from error.__cause__
        if not retain:
            node.release()
    return [arrived.get(origin) for origin in targets or ()]


def _sum(origin: Origin, first: Array, second: Array) -> Array:
    node, index = origin
    spec = node.grad._spec if isinstance(node, Leaf) else node.specs[index]
    return spec.device.run(lambda: first + second)
