"""Python objects between a loader and its worker processes, over a socket.

Arrays travel beside the pickle, straight from and into their own memory. Nothing is shared, so
nothing can be left behind, and a small `/dev/shm` is no limit.
"""

import io
import pickle
import socket
from typing import Any

import numpy as np

from mxparams.context import cpu
from mxparams.executor.devices import device_of, to_host
from mxparams.ndarray import NDArray
from mxparams.ndarray.ndarray import wrap

Message = list[memoryview]  # a pickle, then the memory of its arrays


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        is_dense = type(value) in (NDArray, NDArray._numpy_class)
        return (_on_cpu, (to_host(value._dense()), type(value))) if is_dense else NotImplemented


def _on_cpu(array: np.ndarray, cls: type[NDArray]) -> NDArray:
    return wrap(np.require(array, requirements=["C", "W"]), device_of(cpu()), cls=cls)


def packed(value: Any) -> Message:
    """An object, ready to be sent."""
    stream = io.BytesIO()
    buffers: list[pickle.PickleBuffer] = []
    _Pickler(stream, 5, buffer_callback=buffers.append).dump(value)
    # With `getbuffer`, Python 3.13 prints a BufferError if the message is collected as part of a cycle.
    return [memoryview(stream.getvalue()), *(buffer.raw() for buffer in buffers)]


def unpacked(message: Message) -> Any:
    """The object in a message from one of this program's own processes."""
    return pickle.loads(message[0], buffers=message[1:])


def send(channel: socket.socket, message: Message) -> None:
    """Write a message: the number of its parts, their sizes, and the parts."""
    channel.sendall(np.array([len(message), *map(len, message)], np.int64).tobytes())
    for part in filter(len, message):
        channel.sendall(part)


def receive(channel: socket.socket) -> Message:
    """Read a message. Raises `ConnectionError` if the other end has gone."""
    (count,) = _read(channel, 8).cast("q")
    return [_read(channel, size) for size in _read(channel, 8 * count).cast("q")]


def _read(channel: socket.socket, size: int) -> memoryview:
    rest = whole = np.empty(size, np.uint8).data
    while rest:
        received = channel.recv_into(rest)
        if not received:
            raise ConnectionResetError("the other process has gone")
        rest = rest[received:]
    return whole
