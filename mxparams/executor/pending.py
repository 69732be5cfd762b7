"""Pending values: results whose shapes are known, but which wait for another device's pass.

A script runs its devices one after the other, and `SyncBatchNorm` needs them all at once. So its result on
the first device is pending, and whatever is applied to that becomes a task. The last device runs the tasks.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from mxparams.executor.modes import Mode, current
from mxparams.executor.tape import origin_of, record_aliases
from mxparams.executor.values import Spec, Value, new_value
from mxparams.ops.declaration import Array
from mxparams.ops.errors import MXNetError

PATIENCE_SECONDS = 120  # of a reader, while no other thread gets any further


class _Task(NamedTuple):
    needs: Sequence[Value]
    run: Callable[[], None]
    mode: Mode


pending: dict[int, tuple[Value, Array]] = {}
"""By id, each value that has no `_data` for now, and the memory that it gets back, if it had any."""
gatherings: dict[Any, list[Any]] = {}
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
) -> list[Any]:
    """The results of `function(*inputs)`, which runs once those are there, and `records` or not."""

    def run() -> None:
        for output, result in zip(outputs, function(*inputs), strict=True):
            fulfil(output, result._data, result._origin)

    with lock:
        outputs = promise(inputs if records else (), specs, cls)
        when_ready(inputs, run)
    return outputs


def promise(inputs: Sequence[Value], specs: Sequence[Spec], cls: type[Value]) -> list[Any]:
    """New pending values. Until they are fulfilled, the tape shows only what they depend on."""
    outputs = [new_value(None, spec, None, cls) for spec in specs]
    record_aliases(inputs, outputs)
    withhold(outputs)
    return outputs


def fulfil(value: Value, array: Array, origin: Any) -> None:
    """Give a promised value its contents and its place on the tape."""
    value._data, value._origin = array, origin
    del pending[id(value)]


def withhold(values: Iterable[Value]) -> None:
    """Make values pending that a task is going to overwrite."""
    # Set only now, because a class with `__getattr__` is slower at every attribute.
    Value.__getattr__ = _missing_attribute  # type: ignore[attr-defined]
    for value in values:
        if id(value) not in pending:
            pending[id(value)] = value, value._data
            del value._data


def release(values: Iterable[Value]) -> None:
    """The inverse of `withhold`."""
    for value in values:
        if id(value) in pending:
            value._data = pending[id(value)][1]
            del pending[id(value)]


def store_later(target: Value, source: Value) -> None:
    """Copy a value into another, once it is there."""

    def run() -> None:
        release([target])
        target._store(source._data)

    with lock:
        withhold([target])
        when_ready([source], run)


def snapshot(value: Value) -> Value:
    """The value as it is now. Users refill their data for the next device, but not what is recorded."""
    with lock:
        if id(value) in pending or origin_of(value):
            return value
    return new_value(value._spec.device.run(value._data.copy), value._spec, None, type(value))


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
        while id(value) in pending and _others_may_come() and lock.wait(PATIENCE_SECONDS):
            pass
        if id(value) in pending:
            _give_up()
        else:
            with suppress(AttributeError):  # it was given up before
                object.__getattribute__(value, "_data")
                return value
    raise MXNetError(
        "this array depends on a SyncBatchNorm that not all of its num_devices (ndev) devices have reached. "
        "Run each pass on every device before you read or overwrite its results, and drop a last batch "
        "that is too small for them all"
    )


def _missing_attribute(value: Value, name: str) -> Any:
    return object.__getattribute__(wait_for(value) if name == "_data" else value, name)


def _others_may_come() -> bool:
    return any(not (t.daemon or t is threading.current_thread()) for t in threading.enumerate())


def _give_up() -> None:
    """Forget the unfinished step, so that the next one does not meet its remains."""
    release([value for value, array in pending.values() if array is not None])
    pending.clear()
    gatherings.clear()
    _tasks.clear()
    lock.notify_all()
