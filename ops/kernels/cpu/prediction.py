"""Layers together with their epilogues, for graphs that only predict."""

import math
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import numpy as np

from mxparams.ops import registry
from mxparams.ops.declaration import Array
from mxparams.ops.kernels import jit
from mxparams.ops.kernels.cpu import winograd
from mxparams.ops.kernels.epilogue import Epilogue, by_channel
from mxparams.ops.nn.windows import Slide, Windows

# With fewer products, a layer is never compiled, so small networks keep their last digits.
SMALLEST = 200_000


class PredictingConvolution:
    """Runs the operator's usual kernel or, once numba pays off, a compiled one that rounds differently."""

    def __init__(self, op: Any, specs: Sequence[Any]) -> None:
        self._op, self._kernel = op, registry.fastest(op, "cpu", specs)
        batch, channels, *sizes = specs[0].shape
        self._windows = Windows((channels, batch, *sizes), (Slide(), *op.slides))
        pixels, depth = math.prod(self._windows.counts), math.prod(specs[1].shape[1:])
        self._scales_weight = depth < pixels  # rather than the result, which is then the larger
        self._work = 4 * (pixels * depth * op.num_group + op.num_filter * (pixels + depth))
        self._form = _compiled_form(op, specs) if pixels * depth * op.num_filter >= SMALLEST else None
        self._compiled: Any = None
        self._has_run = False

    def __call__(self, epilogue: Epilogue, data: Array, weight: Array, bias: Array = None) -> Array:
        epilogue = epilogue.after(bias)
        # A script that predicts once is small, however large its network.
        is_repeated, self._has_run = self._has_run, True
        by_tiles = self._form and self._form[0] == "winograd"
        if (
            self._form
            and not (by_tiles and winograd.is_sparse(weight))
            and jit.pays_off(self._work * is_repeated)
        ):
            if self._compiled is None:
                module, name = self._form
                form = getattr(import_module(f"mxparams.ops.kernels.compiled.{module}"), name)
                self._compiled = form(self._windows, len(weight))
            return self._compiled(data, weight, epilogue)
        if isinstance(self._kernel, winograd.WinogradConvolution):
            # Transformed filters take memory, so they are kept only if they will be used again.
            if is_repeated and jit.mode() == "never":
                return epilogue.finish(self._kernel.predict(data, weight))
        elif self._scales_weight and epilogue.scale is not None:
            weight = weight * epilogue.scale.reshape(-1, *[1] * (weight.ndim - 1))
            epilogue = epilogue._replace(scale=None)
        return epilogue.finish(self._kernel.forward(np, data, weight))


class PredictingDense:
    """`FullyConnected` on a few samples. BLAS would do as well, but its threads then spin against ours."""

    def __init__(self, op: Any, specs: Sequence[Any]) -> None:
        (filters, depth), batch = specs[1].shape, specs[0].shape[0]
        self._op, self._windows = op, Windows((depth, batch), (Slide(),))
        self._is_large = filters * depth >= SMALLEST
        self._compiled: Any = None

    def __call__(self, epilogue: Epilogue, data: Array, weight: Array, bias: Array = None) -> Array:
        epilogue = epilogue.after(None if bias is None else bias.reshape(-1))
        if not (self._is_large and jit.pays_off(0)):
            return epilogue.finish(self._op.forward(np, data, weight))
        if self._compiled is None:
            form = import_module("mxparams.ops.kernels.compiled.convolution").Dense
            self._compiled = form(self._windows, len(weight))
        return self._compiled(data.reshape(len(data), -1), weight, epilogue)


def normalized(epilogue: Epilogue, data: Array) -> Array:
    """An epilogue that has a scale, on data that must stay as they are."""
    if data.size >= SMALLEST // 10 and data.swapaxes(0, 1).flags.carray and jit.pays_off(0):
        return import_module("mxparams.ops.kernels.compiled.convolution").finished(data, epilogue)
    return epilogue._replace(scale=None).finish(data * by_channel(epilogue.scale, data))


def _compiled_form(op: Any, specs: Sequence[Any]) -> tuple[str, str] | None:
    """The module and the name of the compiled kernel for a convolution."""
    _, channels, *sizes = specs[0].shape
    # Compiled transforms are cheaper than NumPy's, so they pay for more shapes.
    if channels % 16 == op.num_filter % 16 == 0 and winograd.suits(op, specs, highest_cost=1.3):
        return "winograd", "Winograd"
    if op.num_group == 1:
        return "convolution", "Dense"
    return (
        ("convolution", "Depthwise")
        if op.num_group == channels == op.num_filter and len(sizes) == 2
        else None
    )
