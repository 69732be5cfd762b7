"""A recurrent sweep with two launches for each step: a product, and the traced cell."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import cupy

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.kernels.cuda.elementwise import Fused
from mxparams.ops.kernels.cuda.products import gemm
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.recurrent import assign, present, rnn_sweep, split_gates


def _cut(arrays: Sequence[Array], *counts: int) -> list[list[Array]]:
    """Runs of these lengths, and then the rest."""
    rest = iter(arrays)
    return [*(list(islice(rest, count)) for count in counts), list(rest)]


def sweep(call: Operands) -> Callable[..., Any]:
    """The kernel of `rnn_sweep`."""
    cell, count = call.cell, len(present(call.h, call.c))

    @Fused
    def step(xp: Backend, *arrays: Array) -> None:
        i2h, h2h, bias, states, targets = _cut(arrays, *[cell.gates] * 3, count)
        new, values = cell.step(xp, i2h, [product + b for product, b in zip(h2h, bias)], states)
        assign(targets, [*values, *new])

    def run(i2h: Array, w: Array, bias: Array, projection: None, active: None, *first: Array) -> Any:
        saved, *histories = (cupy.empty(*result) for result in rnn_sweep.results(call))
        assign([history[0] for history in histories], present(*first))
        h2h = cupy.empty(i2h.shape[1:], i2h.dtype)
        fixed = [*split_gates(h2h, cell), *split_gates(bias, cell)]
        for t in range(len(i2h)):
            gemm(histories[0][t], w.T, h2h)
            before, after = ([history[at] for history in histories] for at in (t, t + 1))
            step(*split_gates(i2h[t], cell), *fixed, *before, *saved[:, t], *after)
        return saved, *histories

    return run


def sweep_grad(call: Operands) -> Callable[..., Any]:
    """The kernel of `rnn_sweep_grad`. The states' gradients are carried in place."""
    cell, count = call.cell, len(present(call.dh, call.dc))

    @Fused
    def step(xp: Backend, dy: Array, *arrays: Array) -> None:
        d_states, states, saved, targets = _cut(arrays, count, count, cell.saved)
        d_i2h, d_h2h, direct = cell.step_grad(xp, [d_states[0] + dy, *d_states[1:]], states, saved)
        assign(targets, d_i2h if cell.sums_parts else [*d_i2h, *d_h2h])
        assign(d_states, [0 if value is None else value for value in direct])

    def run(dy: Array, w: Array, projection: None, active: None, saved: Array, *states: Array) -> Any:
        histories, d_states = present(*states[::2]), [last.copy() for last in present(*states[1::2])]
        d_parts = [cupy.empty((*dy.shape[:2], len(w)), dy.dtype) for _ in range(1 if cell.sums_parts else 2)]
        for t in reversed(range(len(dy))):
            targets = [gate for part in d_parts for gate in split_gates(part[t], cell)]
            step(dy[t], *d_states, *(history[t] for history in histories), *saved[:, t], *targets)
            gemm(d_parts[-1][t], w, d_states[0], accumulate=True)
        return d_parts[0], d_parts[-1], None, *d_states

    return run
