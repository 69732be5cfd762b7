"""Whole sweeps in compiled code: each step is a product with packed weights, and a loop of the cell's rule.

The loop's planes are the time steps, so an array that one step writes and the next reads is passed twice,
shifted by one. Threads share the batch, and never wait for each other.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOAT32
from mxparams.ops.kernels.cpu.convolution import PRODUCTS_PER_BYTE
from mxparams.ops.kernels.cpu.elementwise import steps_within
from mxparams.ops.kernels.cpu.layouts import plain
from mxparams.ops.kernels.cpu.loops import compile_loop
from mxparams.ops.kernels.cpu.matmul import pack
from mxparams.ops.kernels.cpu.native import Floats, Ints, aligned, native
from mxparams.ops.kernels.cpu.product import ROWS, multiply, panel_width
from mxparams.ops.kernels.cpu.team import split
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.cells import Arrays, Cell
from mxparams.ops.primitives.recurrent import assign, present, rnn_sweep, split_gates
from mxparams.ops.primitives.tracing import trace

_DRIVER = """
from mxparams.ops.kernels.cpu.recurrent import Recurrence, recur


@native
def run(
    first: int, stop: int, steps: int, units: int, is_backward: bool, recurrence: Recurrence, strides: Ints,
    parameters: Floats, arrays: Arrays,
) -> None:
    for t in range(steps + is_backward):
        if t >= is_backward:
            recur(recurrence, t - is_backward, first, stop)
        if t < steps:
            loop(Box(t, t + 1, first, stop, 0, units), strides, parameters, arrays)
"""


class Recurrence(NamedTuple):
    """`y = x[t] @ w`, with `w` in packed panels. The tables have the offsets of rows and columns."""

    x: Floats
    x_step: int
    x_rows: Ints
    columns: Ints
    depth: int
    packed: Floats
    panel: int
    width: int
    y: Floats
    y_rows: Ints


@native
def recur(recurrence: Recurrence, t: int, first: int, stop: int) -> None:
    """One step's product, for some rows."""
    x, x_step, x_rows, columns, depth, packed, panel, width, y, y_rows = recurrence
    a, height, pace = x + t * x_step, stop - first, min(panel * ROWS // (stop - first), 16)
    rows, c_rows = x_rows + first, y_rows + first
    for left in range(0, width, panel):
        b, ahead, span = packed + left * depth, packed + (left + panel) * depth, min(panel, width - left)
        multiply(a, rows, height, columns, depth, b, panel, span, y + left, c_rows, False, ahead, pace)


@native
def _pack_all(w: Floats, row: int, column: int, depth: int, width: int, packed: Floats, panel: int) -> None:
    for left in range(0, width, panel):
        pack(w + left * column, row, column, depth, min(panel, width - left), packed + left * depth, panel)


def _recurrence(x: Array, w: Array, y: Array) -> Recurrence:
    (depth, width), panel, rows = w.shape, panel_width(w.shape[1]), np.arange(len(y), dtype=np.int64)
    packed, columns = aligned(depth * (width + -width % panel)), np.arange(depth, dtype=np.int64)
    _pack_all(w, w.strides[0] // 4, w.strides[1] // 4, depth, width, packed, panel)
    return Recurrence(
        x, x.strides[0] // 4, rows * depth, columns, depth, packed, panel, width, y, rows * width
    )


def _step(
    xp: Backend,
    cell: Cell,
    i2h: Arrays,
    products: Arrays,
    bias: Arrays,
    states: Arrays,
    new: Arrays,
    saved: Arrays,
) -> None:
    found = cell.step(xp, i2h, [product + shift for product, shift in zip(products, bias)], states)
    assign([*new, *saved], [*found[0], *found[1]])


def _step_grad(
    xp: Backend,
    cell: Cell,
    terms: Arrays,
    direct: Arrays,
    states: Arrays,
    saved: Arrays,
    d_i2h: Arrays,
    d_h2h: Arrays,
) -> None:
    found = cell.step_grad(xp, [terms[0] + terms[1] + direct[0], *direct[1:]], states, saved)
    assign([*d_i2h, *d_h2h, *direct], [*found[0], *found[1][: len(d_h2h)], *found[2]])


@cache
def _compile(
    rule: Callable[..., None], cell: Cell, counts: tuple[int, ...]
) -> tuple[Callable[..., None], Array]:
    """The sweep of a rule that takes groups of this many arrays, and its parameters."""

    def flat_rule(xp: Backend, *arrays: Array) -> None:
        rest = iter(arrays)
        rule(xp, cell, *([next(rest) for _ in range(count)] for count in counts))

    traced = trace(flat_rule, [FLOAT32] * sum(counts))
    return compile_loop(traced.without_values(), _DRIVER), np.array(traced.parameters, np.float32)


def _scan(rule: Callable[..., None], cell: Cell, recurrence: Recurrence, *groups: Sequence[Array]) -> None:
    """Run a rule on arrays that broadcast to the shape of the first."""
    run, parameters = _compile(rule, cell, tuple(map(len, groups)))
    arrays = tuple(array for group in groups for array in group)
    steps, batch, units = shape = arrays[0].shape
    strides = np.array([[*steps_within(shape, x.shape, x.strides)[:2], 1] for x in arrays], np.int64)
    nbytes = steps * batch * recurrence.depth * recurrence.width // PRODUCTS_PER_BYTE
    split(run, batch, nbytes, steps, units, rule is _step_grad, recurrence, strides, parameters, arrays)


def _new(*shape: int) -> Array:
    return aligned(int(np.prod(shape)), shape)


def sweep(call: Operands) -> Callable[..., Arrays]:
    """The saved values and the histories."""
    cell, shapes, gates = call.cell, rnn_sweep.results(call), partial(split_gates, cell=call.cell)

    def run(i2h: Array, w: Array, bias: Array, projection: None, active: None, *states: Array) -> Arrays:
        product, (saved, *histories) = _new(*i2h.shape[1:]), [_new(*shape) for shape, _ in shapes]
        assign([history[0] for history in histories], present(*states))
        before, after = [history[:-1] for history in histories], [history[1:] for history in histories]
        parts = gates(plain(i2h)), gates(product), gates(plain(bias))
        _scan(_step, cell, _recurrence(histories[0], w.T, product), *parts, before, after, saved)
        return saved, *histories

    return run


def sweep_grad(call: Operands) -> Callable[..., Arrays]:
    """The gradients. The arrays are passed with time reversed."""
    cell, shape = call.cell, (*call.dy.shape[:2], call.w.shape[0])

    def run(
        dy: Array, w: Array, projection: None, active: None, saved: Array, hs: Array, dh: Array,
        cs: Array = None, dc: Array = None,
    ) -> Arrays:  # fmt: skip
        d_i2h, product = _new(*shape), dh.copy()
        d_h2h = d_i2h if cell.sums_parts else _new(*shape)
        direct = [np.zeros_like(product), *(state.copy() for state in present(dc))]
        before = [plain(history)[-2::-1] for history in present(hs, cs)]
        outs = split_gates(d_i2h[::-1], cell), [] if cell.sums_parts else split_gates(d_h2h[::-1], cell)
        recurrence, terms = _recurrence(d_h2h[::-1], w, product), [plain(dy)[::-1], product]
        _scan(_step_grad, cell, recurrence, terms, direct, before, plain(saved)[:, ::-1], *outs)
        return d_i2h, d_h2h, None, product + direct[0], *direct[1:]

    return run
