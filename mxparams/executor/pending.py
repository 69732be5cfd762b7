"""Pending values: results whose shapes are known, but which wait for another device's pass.

A script runs its devices one after the other, and `SyncBatchNorm` needs them all at once. So its result on
the first device is pending, and whatever is applied to that becomes a task. The last device runs the tasks.
"""

import threading
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from mxparams.executor.modes import Mode, current
from mxparams.executor.tape import record_aliases
from mxparams.executor.values import Spec, Value, new_value
from mxparams.ops.declaration import Array
from mxparams.ops.errors import MXNetError

# Seconds that a reader waits while no other thread gets any further. The main thread seldom runs a device.
PATIENCE, MAIN_PATIENCE = 120, 5


class _Entry(NamedTuple):
    value: Value
    version: Value  # what tasks read in its place: a value that no user holds, and so none overwrites
    memory: Array = None  # of an existing array, for which a write is queued


class _Task(NamedTuple):
    needs: Sequence[Value]
    run: Callable[[], None]
    mode: Mode


pending: dict[int, _Entry] = {}
"""By id, the values that have no `_data` for now."""
gatherings: dict[str, list[Any]] = {}
"""What has arrived so far at each place where the devices meet."""
lock = threading.Condition()
_tasks: list[_Task] = []


def any_pending(values: Iterable[Any]) -> bool:
    """Whether any of these cannot be read yet."""
    return any(id(value) in pending for value in values)


def later(
    function: Callable[..., Sequence[Value]],
    inputs: Sequence[Value],
    specs: Sequence[Spec],
    cls: type[Value],
    records: bool,
    shared: Container[int] = (),
) -> list[Any]:
    """The results of `function(*inputs)`, which runs once those are there, and `records` or not.

    It gets the inputs as they are now, but for those at the places `shared`.
    """

    def run() -> None:
        for output, result in zip(outputs, function(*held), strict=True):
            fulfil(output, result._data, result._origin)

    with lock:
        held = [snapshot(value, place in shared) for place, value in enumerate(inputs)]
        outputs = promise(held if records else (), specs, cls)
        when_ready(held, run)
    return outputs


def promise(inputs: Sequence[Value], specs: Sequence[Spec], cls: type[Value]) -> list[Any]:
    """New pending values. Until they are fulfilled, the tape shows only what they depend on."""
    outputs = [new_value(None, spec, None, cls) for spec in specs]
    record_aliases(inputs, outputs)
    for output in outputs:
        version = new_value(None, output._spec, output._origin)
        _withhold(version, version)
        _withhold(output, version)
    return outputs


def fulfil(promised: Value, array: Array, origin: Any) -> None:
    """Give a promised value its contents and its place on the tape."""
    for value in pending[id(promised)].version, promised:
        value._data, value._origin = array, origin
        del pending[id(value)]


def can_write_later(target: Value) -> bool:
    """Whether it has memory. A promised value may yet turn out to be a view of another."""
    entry = pending.get(id(target))
    return entry is None or entry.memory is not None


def write_later(target: Value, write: Callable[..., Any], inputs: Sequence[Value], records: bool) -> None:
    """Call `write(target, *inputs)` once all are there. Until then the target is pending."""

    def run(old: Value, *ready: Value) -> list[Value]:
        # In the target's own memory, so that what was written through its views meanwhile stays.
        write(new := new_value(memory, old._spec, old._origin), *ready)
        return [snapshot(new)]

    def release() -> None:
        if pending[id(target)].version is version:  # or else another write has come since
            target._data, target._origin = memory, version._origin if records else target._origin
            del pending[id(target)]

    with lock:
        memory = pending[id(target)].memory if id(target) in pending else target._data
        version = snapshot(later(run, [target, *inputs], [target._spec], Value, records, {0})[0], True)
        _withhold(target, version)
        target._origin = version._origin if records else target._origin
        when_ready([version], release)


def snapshot(value: Value, shared: bool = False) -> Value:
    """The value as it is now, since users refill arrays. With `shared`, it is on the same memory."""
    if entry := pending.get(id(value)):
        return entry.version
    array = value._data if shared else value._spec.device.run(value._data.copy)
    return new_value(array, value._spec, value._origin)


def _withhold(value: Value, version: Value) -> None:
    # Set only now, because a class with `__getattr__` is slower at every attribute.
    Value.__getattr__ = _missing_attribute  # type: ignore[attr-defined]
    entry = pending.get(id(value))
    pending[id(value)] = _Entry(value, version, entry.memory if entry else value._data)
    if not entry:
        del value._data


def when_ready(needs: Sequence[Value], run: Callable[[], None]) -> None:
    """Add a task, and run every task that can run, the oldest first."""
    with lock:
        _tasks.append(_Task(needs, run, mode := current.mode))
        task: _Task | None = None if any_pending(needs) else _tasks[-1]
        try:
            while task:
                _tasks[:] = [other for other in _tasks if other is not task]
                current.mode = task.mode
                task.run()
                lock.notify_all()
                task = next((other for other in _tasks if not any_pending(other.needs)), None)
        except BaseException:
            _give_up()
            raise
        finally:
            current.mode = mode


def wait_for(value: Value) -> Value:
    """The value, once other threads have computed it. If none can, this raises."""
    with lock:
        seconds = MAIN_PATIENCE if threading.current_thread() is threading.main_thread() else PATIENCE
        while id(value) in pending and _others_may_come() and lock.wait(seconds):
            pass
        place = next((place for place, arrived in gatherings.items() if arrived), "a SyncBatchNorm")
        if id(value) in pending:
            _give_up()
        else:
            with suppress(AttributeError):  # it was given up before
                object.__getattribute__(value, "_data")
                return value
    raise MXNetError(
        f"this array waits for {place}, which not all of its num_devices (ndev) contexts have reached, in "
        "this step or in an earlier one that was left unfinished. Run each pass on every context before you "
        "read or overwrite its results, and drop a last batch that is too small for them all. The next step "
        "starts afresh"
    )


def _missing_attribute(value: Value, name: str) -> Any:
    return object.__getattribute__(wait_for(value) if name == "_data" else value, name)


def _others_may_come() -> bool:
    return any(not (t.daemon or t is threading.current_thread()) for t in threading.enumerate())


def _give_up() -> None:
    """Forget the unfinished step, so that the next one does not meet its remains."""
    for value, _, memory in pending.values():
        if memory is not None:
            value._data = memory
    pending.clear()
    gatherings.clear()
    _tasks.clear()
    lock.notify_all()
