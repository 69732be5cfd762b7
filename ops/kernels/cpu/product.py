"""The register-blocked matrix product under all the convolutions.

The left matrix is read where it lies, through tables of offsets: `a[rows[i] + columns[k]]`. That covers any
strides, and the windows of an image. The right one is a panel of at most `PANEL` columns, which the caller
packs, in cache, just before. Each sum runs through `k` in order, so no way to split the work changes a bit.
"""

from itertools import product
from typing import Any

from numba.core import cgutils

from mxparams.ops.kernels.cpu.native import Floats, Ints, instruction, native
from mxparams.ops.kernels.cpu.vectors import (
    INT,
    LANES,
    REGISTERS,
    ZERO,
    Builder,
    load,
    load_first,
    multiply_add,
    prefetch,
    repeated,
    store,
    store_first,
)

ROWS, VECTORS = 6, REGISTERS // 8  # a tile of sums fills three quarters of the registers
PANEL = VECTORS * LANES


def panel_width(columns: int) -> int:
    """Whole vectors, that share out these columns evenly among the fewest panels."""
    return even_share(-(-columns // LANES), VECTORS) * LANES


def even_share(count: int, most: int) -> int:
    """The size of the fewest equal blocks, of at most `most`, that hold `count`."""
    return -(-count // -(-count // most))


@native
def multiply(
    a: Floats,
    rows: Ints,
    height: int,
    columns: Ints,
    depth: int,
    b: Floats,
    b_step: int,
    width: int,
    c: Floats,
    c_rows: Ints,
    adds: bool,
    ahead: Floats,
    ahead_step: int,
) -> None:
    """`c[c_rows[i] + j] = sum(a[rows[i] + columns[k]] * b[k * b_step + j])`, or `+=` if it `adds`.

    `width` is at most `PANEL`, and `b` is read in whole vectors. Meanwhile the memory from `ahead` on is
    prefetched, `ahead_step` values for each `k` of each tile of `ROWS` rows: the next panel's source.
    """
    done = 0
    while done < height:
        left = height - done
        count = ROWS if left >= 2 * ROWS else left if left <= ROWS else (left + 1) // 2  # no thin last tile
        _tile(
            a, rows + done, count, columns, depth, b, b_step, width, c, c_rows + done, adds, ahead, ahead_step
        )
        ahead = ahead + depth * ahead_step
        done += count


@instruction
def _tile(
    builder: Builder,
    a: Floats,
    rows: Ints,
    height: int,
    columns: Ints,
    depth: int,
    b: Floats,
    b_step: int,
    width: int,
    c: Floats,
    c_rows: Ints,
    adds: bool,
    ahead: Floats,
    ahead_step: int,
) -> None:
    """`multiply` for at most `ROWS` rows: a switch among unrolled loops, one for each shape of tile."""

    def at(pointer: Any, offset: Any) -> Any:
        return builder.gep(pointer, [INT(offset) if isinstance(offset, int) else offset])

    def target(i: int, j: int) -> Any:
        return at(at(c, builder.load(at(c_rows, i))), j)

    def unrolled(row_count: int, starts: range) -> None:
        sums = {key: cgutils.alloca_once_value(builder, ZERO) for key in product(range(row_count), starts)}
        last, rest = starts[-1], builder.sub(width, INT(starts[-1]))
        with builder.if_then(adds):
            for (i, j), total in sums.items():
                old = load_first(builder, target(i, j), rest) if j == last else load(builder, target(i, j))
                builder.store(old, total)
        a_rows = [at(a, builder.load(at(rows, i))) for i in range(row_count)]
        with cgutils.for_range(builder, depth) as loop:
            column, b_row = builder.load(at(columns, loop.index)), at(b, builder.mul(loop.index, b_step))
            prefetch(builder, at(ahead, builder.mul(loop.index, ahead_step)))
            right = {j: load(builder, at(b_row, j)) for j in starts}
            for i, a_row in enumerate(a_rows):
                left = repeated(builder, builder.load(at(a_row, column)))
                for j in starts:
                    builder.store(multiply_add(builder, left, right[j], builder.load(sums[i, j])), sums[i, j])
            body = builder.block
        _forbid_unrolling(builder, body)
        for address, j, total in [(target(i, j), j, builder.load(total)) for (i, j), total in sums.items()]:
            store_first(builder, address, rest, total) if j == last else store(builder, address, total)

    end, last_vector = builder.append_basic_block(), builder.udiv(builder.sub(width, INT(1)), INT(LANES))
    switch = builder.switch(builder.add(builder.mul(height, INT(VECTORS)), last_vector), end)
    for row_count, vector in product(range(1, ROWS + 1), range(VECTORS)):
        builder.position_at_end(builder.append_basic_block())
        switch.add_case(row_count * VECTORS + vector, builder.block)
        unrolled(row_count, range(0, (vector + 1) * LANES, LANES))
        builder.branch(end)
    builder.position_at_end(end)


def _forbid_unrolling(builder: Builder, body: Any) -> None:
    """Two rounds at once would need more registers than there are."""
    option = builder.module.add_metadata(["llvm.loop.unroll.disable"])
    loop = builder.module.add_metadata([option, str(len(builder.module.metadata))])
    loop.operands = (loop, option)  # LLVM wants it to name itself
    body.terminator.set_metadata("llvm.loop", loop)
