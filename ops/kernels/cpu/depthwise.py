"""Convolution with one filter for each channel, where a matrix of windows would be used only once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.kernels.cpu.channels_last import first, innermost, placed
from mxparams.ops.nn.convolution import Convolution
from mxparams.ops.nn.windows import Slide, Windows
from mxparams.ops.registry import kernel


def _is_depthwise(op: Convolution, specs: Sequence[Any]) -> bool:
    return op.num_group == op.num_filter == specs[0].shape[op.channels_at] >= 16


@kernel("cpu", _is_depthwise)
class DepthwiseConvolution(Convolution):
    """Keeps the channels innermost in memory, where `einsum` runs along them in a view of the windows."""

    def convolve(self, xp: Backend, windows: Windows, image: Array, filters: Array) -> Array:
        return _filtered(windows, _padded(windows, image), filters)

    def spread(self, xp: Backend, windows: Windows, features: Array, filters: Array) -> Array:
        # This is a convolution too: of the features, spaced by the stride, with the filters reversed.
        slides, sizes = windows.slides, windows.padded_shape[1:]
        shape = (len(features), *(size + s.span - 1 for size, s in zip(sizes, slides)))
        spaced = placed(
            features, shape, (..., *(slice(s.span - 1, size, s.stride) for s, size in zip(slides, sizes)))
        )
        needed = spaced[(..., *(slice(s.pad, -s.pad or None) for s in slides))]
        back = Windows(needed.shape, tuple(Slide(s.kernel, dilate=s.dilate) for s in slides))
        return _filtered(back, needed, filters[..., ::-1])

    def correlate(self, xp: Backend, windows: Windows, image: Array, features: Array, room: Array) -> Array:
        taps, places = _letters(windows)
        view = windows.view(np, _padded(windows, image))
        return first(np.einsum(f"c{taps}{places},c{places}->{taps}c", view, features))

    def _compact(self, xp: Backend, array: Array) -> Array:
        return first(np.ascontiguousarray(innermost(array)))


def _padded(windows: Windows, image: Array) -> Array:
    return placed(image, windows.padded_shape, windows.interior)


def _letters(windows: Windows) -> tuple[str, str]:
    return "ijkl"[: len(windows.kernel)], "wxyz"[: len(windows.kernel)]


def _filtered(windows: Windows, padded: Array, filters: Array) -> Array:
    """Each channel under its own filter."""
    taps, places = _letters(windows)
    view = innermost(windows.view(np, padded))
    filters = np.ascontiguousarray(filters.reshape(len(filters), -1).T).reshape(*windows.kernel, -1)
    if windows.slides[-1].stride == 1:  # then a whole row of pixels is one run, given a row of filters
        view = view.reshape(*view.shape[:-2], view.shape[-2] * view.shape[-1])
        filters, places = np.tile(filters, windows.counts[-1]), places[:-1]
    result = np.einsum(f"{taps}{places}c,{taps}c->{places}c", view, filters)
    return first(result.reshape(*windows.counts, len(padded)))
