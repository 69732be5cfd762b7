"""Seeded random numbers: MXNet's own sequence on the host, and CuPy's on a GPU."""

import math
import os
import threading
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.errors import InvalidValue
from mxparams.ops.options import Shape
from mxparams.ops.random import rejection
from mxparams.ops.random.permutation import permutation
from mxparams.ops.random.streams import BLOCK, STREAMS, Streams, fill_uniform, run_lengths, to_unit

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MADE_ON_USE = {"state", "_serial", "_host"}

_drawing = threading.RLock()
if hasattr(os, "register_at_fork"):  # a child must not inherit the lock from a thread that it lacks
    os.register_at_fork(
        before=_drawing.acquire, after_in_parent=_drawing.release, after_in_child=_drawing.release
    )


def _exclusive(draw: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For all that touches a generator's state, so that no thread or fork sees it half changed."""

    @wraps(draw)
    def locked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with _drawing:
            return draw(*args, **kwargs)

    return locked


class Generator:
    """The random numbers of one device."""

    def __init__(self, xp: Backend, seed: int) -> None:
        self._xp = xp
        self.seed(seed)

    @_exclusive
    def seed(self, seed: int) -> None:
        """Start again from a seed."""
        self._seed = seed % 2**32
        for name in _MADE_ON_USE:
            vars(self).pop(name, None)

    @_exclusive
    def get_position(self) -> dict[str, Any]:
        """What `set_position` needs to give the values that would come next."""
        # cuRAND's state cannot be read, so go on from a seed that can.
        if vars(self).keys() & _MADE_ON_USE:
            self.seed(self._seed * 1664525 + 1013904223)
        return {"seed": self._seed}

    @_exclusive
    def set_position(self, position: dict[str, Any]) -> None:
        """Go on from where `get_position` was called."""
        self.seed(position["seed"])

    @cached_property
    def state(self) -> Any:
        """An `xp.random.RandomState`, for distributions that need not repeat MXNet's values."""
        # The seed is scrambled, or this would repeat the first stream of `HostGenerator`.
        return self._xp.random.RandomState((self._seed * 2654435761 + 0x9E3779B9) % 2**32)

    @_exclusive
    def uniform(self, shape: Shape, dtype: Any) -> Array:
        """Values in [0, 1): float32 if that is asked for, else float64."""
        # CuPy draws from (0, 1] in some versions, and rounding to float32 can reach 1 too.
        return self.state.random_sample(shape, dtype=_precision(dtype)) % 1

    @_exclusive
    def normal(self, shape: Shape, dtype: Any) -> Array:
        """Standard normal values: float32 if that is asked for, else float64."""
        return self.state.standard_normal(shape, dtype=_precision(dtype))

    def serial_uniform(self, shape: Shape, dtype: np.dtype = FLOAT32) -> Array:
        """Values in [0, 1), for the operators that MXNet does not share among threads."""
        return self.uniform(shape, dtype)

    def serial_normal(self, shape: Shape) -> Array:
        """Standard normal float32 values, for such operators."""
        return self.normal(shape, FLOAT32)

    def serial_words(self, shape: Shape) -> Array:
        """Integers of 32 bits, for such operators."""
        return self.integers(shape, 0, 2**32)

    @_exclusive
    def host_uniform(self, shape: Shape, dtype: np.dtype = FLOAT32) -> np.ndarray:
        """Such values on the host, where reading them needs no wait: MXNet's one serial MT19937 stream."""
        values = np.empty((1, math.prod(shape)), dtype)
        words = self._serial._bit_generator.random_raw((1, values.nbytes // 4))  # `randint`'s, much sooner
        to_unit(words, values)
        return values.reshape(shape)

    @cached_property
    def _serial(self) -> Any:
        return np.random.RandomState(self._seed)

    @_exclusive
    def integers(self, shape: Shape, low: int, high: int) -> Array:
        """Int64 values in [low, high)."""
        upper, lower = (self.state.randint(0, 2**32, shape, np.uint32) for _ in range(2))
        return _in_range(upper, lower, low, high)

    @_exclusive
    def gamma(self, shape: Shape, dtype: Any, alpha: Array, beta: Array) -> Array:
        """Gamma samples. Here and below, the parameters broadcast to the shape."""
        return self.state.gamma(alpha, beta, shape)

    @_exclusive
    def poisson(self, shape: Shape, rate: Array) -> Array:
        """Poisson counts."""
        try:
            return self.state.poisson(rate, shape)
        except ValueError:
            raise InvalidValue("the parameters give a mean that is too large to count to") from None

    def gamma_poisson(self, shape: Shape, alpha: Array, beta: Array, is_fixed: Array) -> Array:
        """Poisson counts at rates that are gamma samples or, where `is_fixed`, beta itself."""
        rates = self.gamma(shape, np.float32, alpha, beta)
        return self.poisson(shape, self._xp.where(self._xp.asarray(is_fixed), beta, rates))

    @_exclusive
    def permutation(self, shape: Shape) -> Array:
        """A random order for the first axis of an array of this shape."""
        return self.state.permutation(shape[0])

    @_exclusive
    def distinct(self, shape: Shape, classify: Callable[[Array], Array]) -> tuple[np.ndarray, np.ndarray]:
        """On the host: rows of distinct `classify(uniform)`, and how many draws each row took."""
        return self._host.distinct(shape, classify)

    @cached_property
    def _host(self) -> "HostGenerator":
        return HostGenerator(self._seed)


class HostGenerator(Generator):
    """Repeats MXNet's CPU values: a draw is cut into runs, and each comes from its own MT19937 stream."""

    def __init__(self, seed: int) -> None:
        self.streams, self._largest_draw = Streams(), 0
        super().__init__(np, seed)

    @_exclusive
    def seed(self, seed: int) -> None:
        """Start again from a seed."""
        super().seed(seed)
        self.streams.seed(self._seed)

    @_exclusive
    def get_position(self) -> dict[str, Any]:
        """What `set_position` needs to give the values that would come next."""
        used = {name: getattr(self, name).get_state() for name in ("state", "_serial") if name in vars(self)}
        return {"seed": self._seed, "streams": self.streams.save(), "others": used}

    @_exclusive
    def set_position(self, position: dict[str, Any]) -> None:
        """Go on from where `get_position` was called."""
        self.seed(position["seed"])
        self.streams.restore(*position["streams"])
        for name in {"state", "_serial"} & position["others"].keys():
            getattr(self, name).set_state(position["others"][name])

    def serial_uniform(self, shape: Shape, dtype: np.dtype = FLOAT32) -> Array:
        """Values in [0, 1), which here are those of `host_uniform`."""
        return self.host_uniform(shape, dtype)

    @_exclusive
    def serial_normal(self, shape: Shape) -> Array:
        """Standard normal values by the polar method: of each pair the second, and then the first."""
        pairs, done = np.empty(((math.prod(shape) + 1) // 2, 2), FLOAT32), 0
        while done < len(pairs):  # no more is drawn than is missing, so that no word goes unused
            points = 2 * self.host_uniform((min(len(pairs) - done, 1 << 15), 2)) - 1
            radius = points[:, 0] * points[:, 0] + points[:, 1] * points[:, 1]
            kept = np.flatnonzero((radius <= 1) & (radius > 0))
            radius = radius[kept, None]
            pairs[done : done + len(kept)] = points.take(kept, 0)[:, ::-1] * np.sqrt(
                -2 * np.log(radius) / radius
            )
            done += len(kept)
        return pairs.ravel()[: math.prod(shape)].reshape(shape)

    @_exclusive
    def serial_words(self, shape: Shape) -> Array:
        """The next words of the serial stream."""
        return self._serial.randint(0, 2**32, shape, np.uint32)

    def integers(self, shape: Shape, low: int, high: int) -> Array:
        """Int64 values in [low, high), each made of two words."""
        upper, lower = self.words(math.prod(shape), 2).T
        return _in_range(upper, lower, low, high).reshape(shape)

    @_exclusive
    def uniform(self, shape: Shape, dtype: Any) -> Array:
        """Values in [0, 1), bit for bit those of C++'s `uniform_real_distribution`."""
        table, lengths = _runs(math.prod(shape), _precision(dtype))
        self._largest_draw = max(self._largest_draw, table.size)
        fill_uniform(np, table, lengths, streams=self.streams, among=self._largest_draw)
        return table.reshape(-1)[: math.prod(shape)].reshape(shape)

    @_exclusive
    def normal(self, shape: Shape, dtype: Any) -> Array:
        """Standard normal values by the polar method, of whose pairs MXNet uses only the second."""
        table, missing = _runs(math.prod(shape), _precision(dtype))
        width = table.itemsize // 2  # words for each pair
        position = np.arange(len(table)) * table.shape[1]
        while most := max(missing.tolist()):
            pairs = min(int(most * 1.4) + 8, BLOCK // width)  # pi / 4 of them are kept
            points = np.empty((len(table), 2 * pairs), table.dtype)
            to_unit(self.streams.peek(len(table), pairs * width), points)
            points = 2 * points - 1
            x, y = points[:, 0::2], points[:, 1::2]
            radius = x * x + y * y
            inside = (radius <= 1) & (radius > 0)
            earlier = inside.cumsum(axis=1) - inside
            looked_at = earlier < missing[:, None]
            kept = inside & looked_at
            radius = radius[kept]
            values = y[kept] * np.sqrt(-2 * np.log(radius) / radius)
            table.reshape(-1)[(position[:, None] + earlier)[kept]] = values
            self.streams.advance(looked_at.sum(axis=1) * width)
            found = kept.sum(axis=1)
            position, missing = position + found, missing - found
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

    @_exclusive
    def gamma(self, shape: Shape, dtype: Any, alpha: Array, beta: Array) -> Array:
        """Gamma samples: float64 if that is asked for, else float32."""
        out = np.empty(shape, np.promote_types(dtype, FLOAT32))
        return rejection.draw(self.streams, out, alpha, beta, counts=False)

    def poisson(self, shape: Shape, rate: Array) -> Array:
        """Poisson counts."""
        return self._count(shape, np.float32(-1), rate)

    def gamma_poisson(self, shape: Shape, alpha: Array, beta: Array, is_fixed: Array) -> Array:
        """Poisson counts at rates that are gamma samples or, where `is_fixed`, beta itself."""
        return self._count(shape, np.where(is_fixed, np.int8(-1), alpha), beta)

    @_exclusive
    def _count(self, shape: Shape, alpha: Array, beta: Array) -> Array:
        counts = rejection.draw(self.streams, np.empty(shape, FLOAT32), alpha, beta, counts=True).astype(
            float
        )
        if not counts.min(initial=0) >= 0:
            left = ~(counts >= 0)
            counts[left] = super().poisson((left.sum(),), -counts[left])
        return counts

    @_exclusive
    def permutation(self, shape: Shape) -> Array:
        """A random order for the first axis. MXNet shuffles a vector upwards, and rows from the end."""
        return permutation(self._serial, shape[0], from_the_end=len(shape) > 1)

    @_exclusive
    def distinct(self, shape: Shape, classify: Callable[[Array], Array]) -> tuple[np.ndarray, np.ndarray]:
        """Rows of distinct `classify(uniform)`, and how many draws each row took. A row has one stream."""
        rows, count = shape
        found: list[dict[int, None]] = [{} for _ in range(rows)]  # ordered sets
        tries, step = np.zeros(rows, np.int64), -(-rows // STREAMS)
        for first in range(step):
            own = found[first::step]
            uniform = np.empty((len(own), min(2 * count + 8, BLOCK // 2)))
            while any(len(classes) < count for classes in own):
                to_unit(self.streams.peek(len(own), 2 * uniform.shape[1]), uniform)
                draws = classify(uniform).tolist()
                taken = np.array([_fill(classes, new, count) for classes, new in zip(own, draws)])
                self.streams.advance(2 * taken)
                tries[first::step] += taken
        return np.array(list(map(list, found)), np.int64).reshape(shape), tries


def _fill(classes: dict[int, None], draws: list[int], count: int) -> int:
    """Add draws until there are `count` classes, and return how many that took."""
    taken = 0
    while len(classes) < count and taken < len(draws):
        more = draws[taken : taken + count - len(classes)]
        classes.update(dict.fromkeys(more))
        taken += len(more)
    return taken


def _in_range(upper: Array, lower: Array, low: int, high: int) -> Array:
    bits = (upper.astype(np.uint64) << np.uint64(31)) + lower
    return (bits % np.uint64(min(high - low, 2**64 - 1))).astype(np.int64) + np.int64(low)


def _precision(dtype: Any) -> np.dtype:
    return np.dtype(np.float32 if dtype == np.float32 else np.float64)


def _runs(count: int, dtype: np.dtype) -> tuple[Array, Array]:
    """A table with a row for each stream of a draw, and how much of each row the draw covers."""
    lengths = run_lengths(count)
    return np.empty((len(lengths), lengths[0]), dtype), lengths
