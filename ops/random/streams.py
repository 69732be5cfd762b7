"""Many MT19937 streams side by side, so that one NumPy call does a step of all of them."""

from functools import lru_cache

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.primitives.base import like_first, primitive

STREAMS = 1024
BLOCK = 624  # words in a stream's state, and so the most that can be looked at ahead
LAG = 397  # how far ahead the word lies that a new one is mixed with
TWIST, TEMPER_B, TEMPER_C = np.uint32(0x9908B0DF), np.uint32(0x9D2C5680), np.uint32(0xEFC60000)
SHORTEST_RUN = 64  # a draw is shared among streams only in runs at least this long
_IN_CACHE = 128  # streams to work on at a time


class Streams:
    """Streams with consecutive seeds.

    A row of `blocks` is a stream's present state and the one after it, and `positions` says how many words
    of the present one are used.
    """

    def __init__(self) -> None:
        self.blocks = np.empty((STREAMS, 2 * BLOCK), np.uint32)
        self.positions = np.zeros(STREAMS, np.int64)
        self.seed(0)

    def seed(self, seed: int) -> None:
        """Restart stream i from `seed + i`, once it is needed."""
        self._seed, self._started = seed, 0

    def start(self, streams: int) -> None:
        """Make sure that the first streams have their state."""
        if streams > self._started:
            seeder, new = np.random.RandomState(0), slice(self._started, streams)
            for index in range(self._started, streams):
                seeder.seed((self._seed + index) % 2**32)  # RandomState seeds as C++ does
                self.blocks[index, :BLOCK] = seeder.get_state()[1]  # type: ignore[index]
            self.blocks[new, BLOCK:] = _following(self.blocks[new, :BLOCK].copy())
            self.positions[new], self._started = BLOCK, streams

    def peek(self, streams: int, count: int) -> Array:
        """The next words of each of the first streams, as rows, without using them up."""
        self.start(streams)
        shape, strides = (streams, 2 * BLOCK - count + 1, count), (*self.blocks.strides, 4)
        windows = np.ndarray(shape, np.uint32, self.blocks, 0, strides)
        words = windows[np.arange(streams), self.positions[:streams]]
        for first in range(0, streams, _IN_CACHE):
            _temper(words[first : first + _IN_CACHE])
        return words

    def advance(self, counts: Array) -> None:
        """Use up this many words, at most a block, of each of the first streams."""
        positions = self.positions[: len(counts)]
        positions += counts
        (spent,) = (positions > BLOCK).nonzero()
        for first in range(0, len(spent), _IN_CACHE):
            chosen = spent[first : first + _IN_CACHE]
            positions[chosen] -= BLOCK
            self.blocks[chosen, :BLOCK] = present = self.blocks[chosen, BLOCK:]
            self.blocks[chosen, BLOCK:] = _following(present)

    def save(self) -> tuple[int, Array, Array]:
        """The seed and, for each stream that has started, its state and position."""
        return self._seed, self.blocks[: self._started, :BLOCK].copy(), self.positions[: self._started].copy()

    def restore(self, seed: int, keys: Array, positions: Array) -> None:
        """Go on from what `save` gave."""
        self._seed, self._started = seed, len(keys)
        self.blocks[: len(keys), :BLOCK], self.positions[: len(keys)] = keys, positions
        self.blocks[: len(keys), BLOCK:] = _following(self.blocks[: len(keys), :BLOCK].copy())


def step(state: Array) -> None:
    """Move one row of `Streams.blocks` on by a block."""
    state[:BLOCK] = state[BLOCK:]
    state[BLOCK:] = _following(state[None, :BLOCK])[0]


@lru_cache(maxsize=256)
def run_lengths(count: int) -> Array:
    """How many of a draw's values come from each stream, in order. Callers share the array."""
    streams = max(1, min(-(-count // SHORTEST_RUN), STREAMS))
    length = -(-count // streams)
    return (count - length * np.arange(streams)).clip(0, length)


def to_unit(words: Array, out: Array) -> None:
    """Fill `out` with values in [0, 1), of one word each for float32 and of two for float64."""
    if out.dtype == np.float32:
        np.multiply(words, 2.0**-32, out=out, dtype=np.float32, casting="unsafe")
    else:
        out[...] = (words[:, 0::2] + words[:, 1::2] * 2.0**32) * 2.0**-64
    if words.max(initial=0) >= 2**32 - 256:  # only such a word can round up to 1
        np.minimum(out, 1 - np.finfo(out.dtype).epsneg, out=out, dtype=out.dtype)


def _following(states: Array) -> Array:
    """The next state of each row, made in runs short enough not to depend on themselves."""
    flat, lead = states.reshape(-1), BLOCK - LAG
    result = np.empty_like(states)
    result.reshape(-1)[:-1] = _twist(flat[:-1], flat[1:])  # right for all but the last of each row
    result[:, :lead] ^= states[:, LAG:]
    result[:, -1] = _twist(states[:, -1], result[:, 0])
    for start in range(lead, BLOCK, lead):
        run = result[:, start : start + lead]
        run ^= result[:, start - lead : start - lead + run.shape[1]]
    return result


def _twist(words: Array, nexts: Array) -> Array:
    mixed, odd = nexts & np.uint32(0x7FFFFFFF), nexts & np.uint32(1)
    mixed |= words & np.uint32(0x80000000)
    mixed >>= np.uint32(1)
    odd *= TWIST
    mixed ^= odd
    return mixed


def _temper(words: Array) -> None:
    words ^= words >> 11
    words ^= (words << 7) & TEMPER_B
    words ^= (words << 15) & TEMPER_C
    words ^= words >> 18


@primitive(like_first, work=lambda call: call.among)
def fill_uniform(xp: Backend, table: Array, lengths: Array, *, streams: Streams, among: int) -> Array:
    """Fill the start of each row of the table, in place, with values in [0, 1) from its stream.

    `among` is the size of the largest draw so far. Once that has a kernel, all have: the bits are the same.
    """
    width = table.itemsize // 4  # words for each value
    for start in range(0, table.shape[1], BLOCK // width):
        part = table[:, start : start + BLOCK // width]
        to_unit(streams.peek(len(part), part.shape[1] * width), part)
        taken = lengths if part.shape == table.shape else (lengths - start).clip(0, part.shape[1])
        streams.advance(taken * width)
    return table
