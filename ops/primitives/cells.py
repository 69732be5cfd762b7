"""One step of each kind of recurrent layer, and its gradient, as element-wise rules that kernels can trace.

`i2h` and `h2h` are the input's and the state's part of each gate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from mxparams.ops.declaration import Array, Backend

Arrays = Sequence[Array]


class Cell:
    """A kind of recurrent unit. The first of its states is also its output."""

    gates: ClassVar[int]
    saved: ClassVar[int]
    """How many values a step saves for its gradient."""
    sums_parts: ClassVar[bool] = True
    """Whether its gates see only `i2h + h2h`, so that both have the same gradient."""

    def step(self, xp: Backend, i2h: Arrays, h2h: Arrays, states: Arrays) -> tuple[Arrays, Arrays]:
        """The next states, and the saved values."""
        raise NotImplementedError

    def step_grad(self, xp: Backend, d_next: Arrays, states: Arrays, saved: Arrays) -> tuple[Arrays, ...]:
        """The gradients of `i2h` and `h2h`, and what reaches each state past `h2h`, or None."""
        raise NotImplementedError


@dataclass(frozen=True)
class Elman(Cell):
    """A single gate under tanh or a rectifier."""

    rectified: bool

    gates = saved = 1

    def step(self, xp: Backend, i2h: Arrays, h2h: Arrays, states: Arrays) -> tuple[Arrays, Arrays]:
        h = xp.maximum(i2h[0] + h2h[0], 0) if self.rectified else xp.tanh(i2h[0] + h2h[0])
        return [h], [h]

    def step_grad(self, xp: Backend, d_next: Arrays, states: Arrays, saved: Arrays) -> tuple[Arrays, ...]:
        (dh,), (h,) = d_next, saved
        d_gates = [dh * (h > 0 if self.rectified else 1 - h * h)]
        return d_gates, d_gates, [None]


@dataclass(frozen=True)
class LSTM(Cell):
    """Its gates are input, forget, candidate and output. `limits` clip `c`."""

    limits: tuple[float, float] | None = None
    clips_nan: bool = False

    gates, saved = 4, 5

    def step(self, xp: Backend, i2h: Arrays, h2h: Arrays, states: Arrays) -> tuple[Arrays, Arrays]:
        i, f, o = (_sigmoid(xp, i2h[gate] + h2h[gate]) for gate in (0, 1, 3))
        g = xp.tanh(i2h[2] + h2h[2])
        c = self._clip(xp, f * states[1] + i * g)
        tanh_c = xp.tanh(c)
        return [o * tanh_c, c], [i, f, g, o, tanh_c]

    def step_grad(self, xp: Backend, d_next: Arrays, states: Arrays, saved: Arrays) -> tuple[Arrays, ...]:
        (dh, dc_next), (_, c_prev), (i, f, g, o, tanh_c) = d_next, states, saved
        dc = dh * o * (1 - tanh_c * tanh_c) + dc_next
        if self.limits:
            c = f * c_prev + i * g
            dc = dc * (self._clip(xp, c) == c)
        d_gates = [
            dc * g * i * (1 - i),
            dc * c_prev * f * (1 - f),
            dc * i * (1 - g * g),
            dh * tanh_c * o * (1 - o),
        ]
        return d_gates, d_gates, [None, dc * f]

    def _clip(self, xp: Backend, c: Array) -> Array:
        if not self.limits:
            return c
        return (xp.where(c == c, c, self.limits[0]) if self.clips_nan else c).clip(*self.limits)


@dataclass(frozen=True)
class GRU(Cell):
    """Its gates are reset, update and candidate. The reset acts after the product."""

    gates, saved = 3, 4
    sums_parts = False

    def step(self, xp: Backend, i2h: Arrays, h2h: Arrays, states: Arrays) -> tuple[Arrays, Arrays]:
        r, z = (_sigmoid(xp, i2h[gate] + h2h[gate]) for gate in (0, 1))
        n = xp.tanh(i2h[2] + r * h2h[2])
        return [n + z * (states[0] - n)], [r, z, n, h2h[2]]

    def step_grad(self, xp: Backend, d_next: Arrays, states: Arrays, saved: Arrays) -> tuple[Arrays, ...]:
        (dh,), (h_prev,), (r, z, n, h2h_n) = d_next, states, saved
        dn = dh * (1 - z) * (1 - n * n)
        dz = dh * (h_prev - n) * z * (1 - z)
        dr = dn * h2h_n * r * (1 - r)
        return [dr, dz, dn], [dr, dz, dn * r], [dh * z]


def _sigmoid(xp: Backend, x: Array) -> Array:
    return 1 / (1 + xp.exp(-x))
