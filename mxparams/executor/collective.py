"""Collective operators, whose calls on several devices run as one, and the backward passes through them."""

from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from itertools import chain
from types import SimpleNamespace
from typing import Any, NamedTuple, Protocol, cast
from weakref import WeakSet

from mxparams.executor import pending
from mxparams.executor.call import Call
from mxparams.executor.tape import Leaf, Origin, Out, Record, backpropagate, dense_gradient, origin_of
from mxparams.executor.values import Value
from mxparams.ops.declaration import Array
from mxparams.ops.errors import InvalidValue, Unsupported

_BACKWARD = "the backward pass of a SyncBatchNorm"
meetings: "WeakSet[Meeting]" = WeakSet()
"""Those that are on a tape."""


Seat = tuple["Meeting", int]


class Collective(Protocol):
    """What an operator adds if its `peers` can be above 1. Calls with the same `key` meet.

    Both methods yield their device's share, are sent all shares in a stack, and yield their results.
    """

    key: str
    forward_together: Callable[..., Generator[Any, Array, None]]
    backward_together: Callable[..., Generator[Any, Array, None]]


def _op(call: Call) -> Collective:
    return cast(Collective, call.op)


class Member(NamedTuple):
    """One device's call."""

    call: Call
    inputs: list[Value]
    outputs: list[Value]


def join(call: Call, inputs: Sequence[Value], cls: type[Value]) -> list[Any]:
    """The outputs of one device's call. They are pending until the other devices have made theirs."""
    with pending.lock:
        held = [pending.snapshot(value, shared=place > 0) for place, value in enumerate(inputs)]
        member = Member(call, held, pending.promise(held if call.mode.recording else (), call.outputs, cls))
        arrived = pending.gatherings.setdefault(f"{call.op.name} {_op(call).key!r}", [])
        arrived.append(member)
        oldest: dict[Any, Member] = {}  # a layer may run twice on one device before the next has its turn
        for other in arrived:
            oldest.setdefault(other.call.device, other)
        if len(oldest) == call.peers:
            # Sums go in the order of the devices, whichever thread came first.
            members = sorted(oldest.values(), key=lambda other: str(other.call.device))
            arrived[:] = [other for other in arrived if other is not oldest[other.call.device]]
            pending.when_ready([x for other in members for x in other.inputs], lambda: _forward(members))
    return member.outputs


def _forward(members: list[Member]) -> None:
    calls, memos = [member.call for member in members], [SimpleNamespace() for _ in members]
    arrays = [[value._data for value in member.inputs] for member in members]
    results = _in_step(
        calls, [_op(c).forward_together(c.xp, *x, memo=m) for c, x, m in zip(calls, arrays, memos)]
    )
    sources = [
        origin_of(x) if member.call.mode.recording else None for member in members for x in member.inputs
    ]
    record = Meeting(calls, sources, arrays, memos) if any(sources) else None
    outputs = chain.from_iterable(member.outputs for member in members)
    for index, (output, result) in enumerate(zip(outputs, chain(*results), strict=True)):
        device = output._spec.device
        pending.fulfil(output, device.run(device.xp.ascontiguousarray, result), record and (record, index))


def _in_step(calls: Sequence[Call], runs: Sequence[Generator[Any, Any, None]]) -> list[Any]:
    shares = [call.device.run(next, run) for call, run in zip(calls, runs)]
    if len(shapes := {share.shape[1:] for share in shares}) > 1:
        raise InvalidValue(f"{calls[0].op}: the devices differ in their channels: {sorted(shapes)}")
    return [
        call.device.run(run.send, call.device.run(call.xp.stack, [*map(call.device.receive, shares)]))
        for call, run in zip(calls, runs)
    ]


class Meeting(Record):
    """The calls of all devices as one record, with their inputs and outputs one device after the other."""

    __slots__ = ("calls",)
    is_alias = False

    def __init__(self, calls: list[Call], sources: list[Any], arrays: list[Any], memos: list[Any]) -> None:
        super().__init__(sources, [x for c in calls for x in c.inputs], [y for c in calls for y in c.outputs])
        self.calls, self.inputs, self.memo = calls, arrays, memos
        meetings.add(self)

    def passes_gradient(self, is_reached: bool) -> bool:
        return is_reached

    def expand(self) -> None:
        raise Unsupported(f"{self.calls[0].op.name} across devices has no second derivative and no symbol")

    def gradients(
        self, grads: list[Array], wanted: list[bool], out: Out | None = None, last: bool = False
    ) -> list[Array]:
        firsts = grads[:: len(self.calls[0].outputs)]
        runs = [
            _op(call).backward_together(
                call.xp, call.device.run(dense_gradient, dy, call.outputs[0]), *x, memo=m
            )
            for call, dy, x, m in zip(self.calls, firsts, self.inputs, self.memo)
        ]
        found = chain(*_in_step(self.calls, runs))
        return [gradient if needed else None for gradient, needed in zip(found, wanted, strict=True)]


class _Pass(NamedTuple):
    """A backward pass: the meetings that it reaches as which member, and a promise of its gradients."""

    starts: list[tuple[Origin, Array]]
    retain: bool
    seats: set[Seat]
    targets: Sequence[Origin]
    found: Value


def backward_together(heads: Sequence[Value], grads: Sequence[Any], retain: bool) -> bool:
    """Queue a backward pass that has to wait for other devices. Return False if this one need not."""

    def deliver(leaf: Leaf, grad: Value, found: Value) -> None:
        take = found._data.pop if leaf.request == "add" else found._data.get  # two passes may share a leaf
        Leaf(grad, leaf.request).deliver(take((leaf, 0), None))

    with pending.lock:
        leaves = [node for node, _ in _trace(heads) if isinstance(node, Leaf) and node.wants]
        found = gradients_together(heads, grads, retain, [(leaf, 0) for leaf in leaves])
        for leaf in leaves if found else ():
            leaf.fresh = True
            pending.write_later(leaf.grad, partial(deliver, leaf), [found], False)
    return bool(found)


def gradients_together(
    heads: Sequence[Value], grads: Sequence[Any], retain: bool, targets: Sequence[Origin]
) -> Any:
    """None, unless the pass has to wait for other devices. Then a pending dict of gradients by target."""

    def arrive() -> None:
        starts = [
            (origin, None if dy is None else dy._data)
            for y, dy in zip(heads, grads)
            if (origin := origin_of(y))
        ]
        _gather(_Pass(starts, retain, _seats(_trace(heads)), targets, found))

    with pending.lock:
        trace = _trace(heads)
        if _is_whole(_seats(trace)) and not pending.any_pending([*heads, *grads]):
            return None
        for node, _ in trace:
            if isinstance(node, Record):
                node.copy_data()
        heads = [pending.snapshot(head, shared=True) for head in heads]
        grads = [None if grad is None else pending.snapshot(grad) for grad in grads]
        (found,) = pending.promise((), [heads[0]._spec], Value)
        pending.when_ready([*heads, *grads], arrive)
    return found


def _gather(new: _Pass) -> None:
    """Run a pass as one with those of the other devices, if they have all arrived."""
    arrived = pending.gatherings.setdefault(_BACKWARD, [])
    group, seats, places = [new], set(new.seats), {meeting for meeting, _ in new.seats}
    for other in arrived:
        if seats.isdisjoint(other.seats) and any(meeting in places for meeting, _ in other.seats):
            group.insert(-1, other)
            seats |= other.seats
    if not _is_whole(seats):
        arrived.append(new)
        return
    arrived[:] = [other for other in arrived if not any(other is joined for joined in group)]
    starts, targets = [x for each in group for x in each.starts], [x for each in group for x in each.targets]
    gradients = dict(zip(targets, backpropagate(starts, any(each.retain for each in group), targets)))
    for each in group:
        pending.fulfil(each.found, gradients, None)


def _seats(trace: Iterable[tuple[Any, int]]) -> set[Seat]:
    return {seat for seat in trace if isinstance(seat[0], Meeting)}


def _is_whole(seats: set[Seat]) -> bool:
    return len(seats) == sum(len(meeting.calls) for meeting in {meeting for meeting, _ in seats})


def _trace(heads: Sequence[Value]) -> dict[tuple[Any, int], None]:
    """All that is behind some heads, with a member's number. At a meeting, the way keeps to its device."""
    seen: dict[tuple[Any, int], None] = {}
    origins: list[Any] = [*map(origin_of, heads)]
    for node, index in filter(None, origins):  # it grows on the way
        sources, member = node.sources, 0
        if isinstance(node, Meeting):
            member, count = index // len(node.calls[0].outputs), len(node.calls[0].inputs)
            sources = sources[member * count : (member + 1) * count]
        if (node, member) not in seen:
            seen[node, member] = None
            origins += sources
    return seen
