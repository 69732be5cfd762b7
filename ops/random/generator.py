"""Seeded random numbers: MXNet's own sequence on the host, and CuPy's on a GPU."""

import math
import os
import threading
from collections.abc import Callable
from functools import cached_property, wraps
from importlib import import_module
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.kernels import jit
from mxparams.ops.options import Shape
from mxparams.ops.random.streams import BLOCK, STREAMS, Streams

SHORTEST_RUN = 64  # a draw is shared among streams only in runs at least this long

_drawing = threading.RLock()
if hasattr(os, "register_at_fork"):  # a child must not inherit the lock from a thread that it lacks
    os.register_at_fork(
        before=_drawing.acquire, after_in_parent=_drawing.release, after_in_child=_drawing.release
    )


def _exclusive(draw: Callable[..., Array]) -> Callable[..., Array]:
    """A draw looks at the streams and then advances them; between the two, another would get the same."""

    @wraps(draw)
    def locked(*args: Any, **kwargs: Any) -> Array:
        with _drawing:
            return draw(*args, **kwargs)

    return locked


class Generator:
    """The random numbers of one device."""

    def __init__(self, xp: Backend, seed: int) -> None:
        self._xp = xp
        self.seed(seed)

    def seed(self, seed: int) -> None:
        """Start again from a seed."""
        self._seed = seed % 2**32
        vars(self).pop("state", None)
        vars(self).pop("_serial", None)

    def get_position(self) -> dict[str, Any]:
        """What `set_position` needs to give the values that would come next."""
        # cuRAND's state cannot be read, so go on from a seed that can.
        if vars(self).keys() & {"state", "_serial"}:
            self.seed(self._seed * 1664525 + 1013904223)
        return {"seed": self._seed}

    def set_position(self, position: dict[str, Any]) -> None:
        """Go on from where `get_position` was called."""
        self.seed(position["seed"])

    @cached_property
    def state(self) -> Any:
        """An `xp.random.RandomState`, for distributions that need not repeat MXNet's values."""
        # The seed is scrambled, or this would repeat the first stream of `HostGenerator`.
        return self._xp.random.RandomState((self._seed * 2654435761 + 0x9E3779B9) % 2**32)

    def uniform(self, shape: Shape, dtype: Any) -> Array:
        """Values in [0, 1): float32 if that is asked for, else float64."""
        # CuPy draws from (0, 1] in some versions, and rounding to float32 can reach 1 too.
        return self.state.random_sample(shape, dtype=_precision(dtype)) % 1

    def normal(self, shape: Shape, dtype: Any) -> Array:
        """Standard normal values: float32 if that is asked for, else float64."""
        return self.state.standard_normal(shape, dtype=_precision(dtype))

    def serial_uniform(self, shape: Shape) -> Array:
        """Float32 values in [0, 1), for the operators that MXNet does not share among threads."""
        return self.uniform(shape, np.float32)

    def host_uniform(self, shape: Shape) -> np.ndarray:
        """Such values on the host, where reading them needs no wait: MXNet's one serial MT19937 stream."""
        values = np.empty(shape, np.float32)
        _to_unit(self._serial.randint(0, 2**32, shape, np.uint32), values)
        return values

    @cached_property
    def _serial(self) -> Any:
        return np.random.RandomState(self._seed)

    def integers(self, shape: Shape, low: int, high: int) -> Array:
        """Int64 values in [low, high)."""
        upper, lower = (self.state.randint(0, 2**32, shape, np.uint32) for _ in range(2))
        return _in_range(upper, lower, low, high)


class HostGenerator(Generator):
    """Repeats MXNet's CPU values: a draw is cut into runs, and each comes from its own MT19937 stream."""

    def __init__(self, seed: int) -> None:
        self.streams = Streams()
        super().__init__(np, seed)

    def seed(self, seed: int) -> None:
        """Start again from a seed."""
        super().seed(seed)
        self.streams.seed(self._seed)

    def get_position(self) -> dict[str, Any]:
        """What `set_position` needs to give the values that would come next."""
        used = {name: getattr(self, name).get_state() for name in ("state", "_serial") if name in vars(self)}
        return {"seed": self._seed, "streams": self.streams.save(), "others": used}

    def set_position(self, position: dict[str, Any]) -> None:
        """Go on from where `get_position` was called."""
        self.seed(position["seed"])
        self.streams.restore(*position["streams"])
        for name in {"state", "_serial"} & position["others"].keys():
            getattr(self, name).set_state(position["others"][name])

    def serial_uniform(self, shape: Shape) -> Array:
        """Float32 values in [0, 1), which here are those of `host_uniform`."""
        return self.host_uniform(shape)

    def integers(self, shape: Shape, low: int, high: int) -> Array:
        """Int64 values in [low, high), each made of two words."""
        upper, lower = self.words(math.prod(shape), 2).T
        return _in_range(upper, lower, low, high).reshape(shape)

    @_exclusive
    def uniform(self, shape: Shape, dtype: Any) -> Array:
        """Values in [0, 1), bit for bit those of C++'s `uniform_real_distribution`."""
        table, lengths = _runs(math.prod(shape), _precision(dtype))
        width = table.itemsize // 4  # words for each value
        if width == 1 and table.size > STREAMS and jit.pays_off(table.size * 4):
            self.streams.start(len(table))
            import_module("mxparams.ops.kernels.compiled.streams").fill_uniform(self.streams, table, lengths)
            return table.reshape(-1)[: math.prod(shape)].reshape(shape)
        for start in range(0, table.shape[1], BLOCK // width):
            part = table[:, start : start + BLOCK // width]
            _to_unit(self.streams.peek(len(part), part.shape[1] * width), part)
            self.streams.advance((lengths - start).clip(0, part.shape[1]) * width)
        return table.reshape(-1)[: math.prod(shape)].reshape(shape)

    @_exclusive
    def normal(self, shape: Shape, dtype: Any) -> Array:
        """Standard normal values by the polar method, of whose pairs MXNet uses only the second."""
        table, missing = _runs(math.prod(shape), _precision(dtype))
        width = table.itemsize // 2  # words for each pair
        position = np.arange(len(table)) * table.shape[1]
        while missing.any():
            pairs = min(int(missing.max() * 1.4) + 8, BLOCK // width)  # pi / 4 of them are kept
            points = np.empty((len(table), 2 * pairs), table.dtype)
            _to_unit(self.streams.peek(len(table), pairs * width), points)
            x, y = 2 * points[:, 0::2] - 1, 2 * points[:, 1::2] - 1
            radius = x * x + y * y
            inside = (radius <= 1) & (radius > 0)
            earlier = inside.cumsum(axis=1) - inside
            looked_at = earlier < missing[:, None]
            kept = inside & looked_at
            values = y[kept] * np.sqrt(-2 * np.log(radius[kept]) / radius[kept])
            table.reshape(-1)[(position[:, None] + earlier)[kept]] = values
            self.streams.advance(looked_at.sum(axis=1) * width)
            position += kept.sum(axis=1)
            missing -= kept.sum(axis=1)
        return table.reshape(-1)[: math.prod(shape)].reshape(shape)

    @_exclusive
    def words(self, count: int, width: int = 1) -> Array:
        """The raw 32-bit words behind `count` values that take `width` words each."""
        table, lengths = _runs(count, np.dtype((np.uint32, (width,))))
        for start in range(0, table.shape[1], BLOCK // width):
            part = table[:, start : start + BLOCK // width]
            part[...] = self.streams.peek(len(part), part.shape[1] * width).reshape(part.shape)
            self.streams.advance((lengths - start).clip(0, part.shape[1]) * width)
        return table.reshape(-1, width)[:count]


def _in_range(upper: Array, lower: Array, low: int, high: int) -> Array:
    bits = (upper.astype(np.uint64) << np.uint64(31)) + lower
    return (bits % np.uint64(min(high - low, 2**64 - 1))).astype(np.int64) + np.int64(low)


def _precision(dtype: Any) -> np.dtype:
    return np.dtype(np.float32 if dtype == np.float32 else np.float64)


def _runs(count: int, dtype: np.dtype) -> tuple[Array, Array]:
    """A table with a row for each stream of a draw, and how much of each row the draw covers."""
    streams = max(1, min(-(-count // SHORTEST_RUN), STREAMS))
    length = -(-count // streams)
    return np.empty((streams, length), dtype), (count - length * np.arange(streams)).clip(0, length)


def _to_unit(words: Array, out: Array) -> None:
    if out.dtype == np.float32:
        np.multiply(words, 2.0**-32, out=out, dtype=np.float32, casting="unsafe")
    else:
        out[...] = (words[:, 0::2] + words[:, 1::2] * 2.0**32) * 2.0**-64
    if words.max(initial=0) >= 2**32 - 256:  # only such a word can round up to 1
        np.minimum(out, 1 - np.finfo(out.dtype).epsneg, out=out, dtype=out.dtype)
