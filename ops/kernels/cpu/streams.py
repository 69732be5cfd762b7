"""Uniform float32 values straight from the random streams, and the rejection samplers compiled."""

from collections.abc import Callable

import numpy as np
from numba.extending import overload, register_jitable

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cpu.team import split
from mxparams.ops.kernels.jit import compiled
from mxparams.ops.primitives.base import Operands
from mxparams.ops.random import rejection
from mxparams.ops.random.streams import BLOCK, LAG, TEMPER_B, TEMPER_C, TWIST, step

u32 = np.uint32
BELOW_ONE = np.nextafter(np.float32(1), np.float32(0))


def fill_uniform(call: Operands) -> Callable[..., Array]:
    """Fill the start of each row of the table from its stream."""
    streams = call.streams

    def run(table: Array, lengths: Array) -> Array:
        streams.start(len(table))
        split(_fill, len(table), table.nbytes, streams.blocks, streams.positions, table, lengths)
        return table

    return run


def fill_by_rejection(call: Operands) -> Callable[..., Array]:
    """The reference's own code, compiled and shared among threads."""
    state, flags = (call.streams.blocks, call.streams.positions), (call.is_half, call.counts)

    def run(samples: Array, parameters: Array, lengths: Array) -> Array:
        split(_fill_runs, len(lengths), 4 * parameters.nbytes, *state, samples, parameters, lengths, *flags)
        return samples

    return run


@compiled
def _fill(first: int, stop: int, blocks: Array, positions: Array, table: Array, lengths: Array) -> None:
    for stream in range(first, stop):
        state, position, done = blocks[stream], positions[stream], 0
        while done < lengths[stream]:
            if position == BLOCK:
                _step(state)
                position = 0
            count = min(BLOCK - position, lengths[stream] - done)
            _convert(state[position : position + count], table[stream, done : done + count])
            position, done = position + count, done + count
        positions[stream] = position


@compiled
def _step(state: Array) -> None:
    present, following = state[:BLOCK], state[BLOCK:]
    for index in range(BLOCK):
        present[index] = following[index]
    for start in range(0, BLOCK, BLOCK - LAG):
        # Slices with plain indices are what lets the compiler use vector instructions.
        words, nexts, lagged, new = state[start:], state[start + 1 :], state[start + LAG :], following[start:]
        for index in range(min(BLOCK - LAG, BLOCK - start)):
            mixed = u32(u32(words[index] & u32(0x80000000)) | u32(nexts[index] & u32(0x7FFFFFFF)))
            new[index] = lagged[index] ^ u32(mixed >> u32(1)) ^ (TWIST if mixed & u32(1) else u32(0))


@compiled
def _convert(words: Array, values: Array) -> None:
    for index in range(len(words)):
        word = words[index]
        word = u32(word ^ u32(word >> u32(11)))
        word = u32(word ^ u32(u32(word << u32(7)) & TEMPER_B))
        word = u32(word ^ u32(u32(word << u32(15)) & TEMPER_C))
        value = np.float32(u32(word ^ u32(word >> u32(18)))) * np.float32(2.0**-32)
        values[index] = value if value < BELOW_ONE else BELOW_ONE


overload(step, jit_options={"_nrt": False})(lambda state: lambda state: _step(state))
for _helper in rejection.HELPERS:
    register_jitable(error_model="numpy", forceinline=True, _nrt=False)(_helper)
_fill_runs = compiled(rejection.fill_runs, _nrt=False)
