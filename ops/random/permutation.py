"""Fisher and Yates's shuffle as MXNet makes it, without a loop over the elements."""

import numpy as np

from mxparams.ops.declaration import Array

_WINDOW = 1 << 14  # what a rejected word makes us work out again, at most


def permutation(source: np.random.RandomState, size: int, from_the_end: bool) -> Array:
    """The order left by swapping each place with one at or before it, going up or `from_the_end`."""
    bounds, partners = np.arange(2, size + 1, dtype=np.uint32), np.zeros(size, np.int64)
    step = -1 if from_the_end else 1
    partners[1:][::step] = _integers_below(source, bounds[::step])
    order = _swap_upwards(partners)
    if from_the_end:  # the same swaps in reverse give the inverse
        order[order.copy()] = np.arange(size)
    return order


def _integers_below(source: np.random.RandomState, bounds: Array) -> Array:
    """One for each bound, as libstdc++'s `uniform_int_distribution`: scale a word down, or reject it."""
    scales, result, done = np.uint32(2**32 - 1) // bounds, np.empty_like(bounds), 0
    while done < len(bounds):
        words = source.randint(0, 2**32, min(_WINDOW, len(bounds) - done), np.uint32)
        while len(words):
            part = slice(done, done + len(words))
            result[part] = words // scales[part]
            rejected = np.flatnonzero(result[part] >= bounds[part])
            kept = int(rejected[0]) if len(rejected) else len(words)
            words, done = words[kept + 1 :], done + kept
    return result


def _swap_upwards(partners: Array) -> Array:
    """`arange(n)` after swapping place i with `partners[i] <= i`, for i = 0, 1, ...

    Swap i leaves the value i at its partner, and takes what the last swap with that partner left there.
    If there was none, it takes what the partner took in its own swap.
    """
    places, bits = np.arange(len(partners)), len(partners).bit_length()
    keys = np.sort(partners << bits | places)
    targets, swaps = keys >> bits, keys & (1 << bits) - 1
    is_last = np.append(targets[1:] != targets[:-1], True)[: len(keys)]
    taken = np.where(partners == places, places, -1)
    taken[swaps[1:][~is_last[:-1]]] = swaps[:-1][~is_last[:-1]]
    waiting = np.flatnonzero(taken < 0)
    while len(waiting):  # such chains are about log(n) long
        taken[waiting] = found = taken[partners[waiting]]
        waiting = waiting[found < 0]
    taken[targets[is_last]] = swaps[is_last]
    return taken
