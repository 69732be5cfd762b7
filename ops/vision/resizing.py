"""Giving images another height and width, one axis after the other."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.masking import zero_unless
from mxparams.ops.nn.pooling import Pooling
from mxparams.ops.options import Positive, Shape
from mxparams.ops.primitives.elementwise import reorder
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, known
from mxparams.ops.vision.chunks import IN_CACHE, chunks

# A sparse matrix for one axis: places in the output, places in the input, and their weights.
Entries = tuple[Array, Array, Array]
Rule = Callable[[int, int], Entries]
Mode = Literal["like", "odd_scale", "size", "to_even_down", "to_even_up", "to_odd_down", "to_odd_up"]


class Band(NamedTuple):
    """For each new place along an axis, the old places that it sums and their weights: (terms, places)."""

    sources: Array
    weights: Array

    def apply(self, xp: Backend, planes: Array, axis: int, is_finite: bool) -> Array:
        """The sums along axis 1 or 2 of (planes, height, width). A spare term has the weight 0."""
        total = None
        for sources, weights in zip(self.sources, self.weights if axis == 2 else self.weights[..., None]):
            term = planes.take(sources, axis=axis)
            if not is_finite:
                term = zero_unless(xp, weights != 0, term)
            term *= weights
            total = term if total is None else xp.add(total, term, out=total)
        return total


@lru_cache(maxsize=256)
def _band(rule: Rule, old: int, new: int, transposed: bool) -> Band:
    targets, sources, weights = rule(old, new)
    if transposed:
        targets, sources, new = sources, targets, old
    used = np.flatnonzero(weights)
    used = used[np.argsort(targets[used], kind="stable")]
    targets, sources, weights = targets[used], sources[used], weights[used]
    terms = np.arange(len(targets)) - np.searchsorted(targets, targets)
    band = Band(np.zeros((terms.max() + 1, new), np.int64), np.zeros((terms.max() + 1, new)))
    band.sources[terms, targets], band.weights[terms, targets] = sources, weights
    return band


class Resizing(Operator):
    """A linear map of each image that treats rows and columns apart."""

    accepts = FLOATS
    widens_half = True

    @property
    def rule(self) -> Rule:
        """The matrix for an axis, from its old and new size."""
        raise NotImplementedError

    def new_size(self, shapes: Shapes) -> Shape:
        """The height and width of the output."""
        raise NotImplementedError

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.out = (*shapes.of_rank("data", 4)[:2], UNKNOWN, UNKNOWN)
        shapes.data = (*shapes.out[:2], UNKNOWN, UNKNOWN)
        shapes.out = (*shapes.data[:2], *self.new_size(shapes))
        sizes = shapes.data[2:] + shapes.out[2:]
        require(min(sizes) > 0, f"images of size {sizes[:2]} cannot be given size {sizes[2:]}")

    def backward(self, xp: Backend, grad: Array, shapes: list[Shape]) -> Array:
        return self._resize(xp, grad, shapes[0], transposed=True)

    def _resize(self, xp: Backend, images: Array, shape: Shape, transposed: bool = False) -> Array:
        steps = []
        for axis, have, want in zip((1, 2), images.shape[2:], shape[2:]):
            if have != want:
                band = _band(self.rule, *((want, have) if transposed else (have, want)), transposed)
                steps.append((Band(xp.asarray(band.sources), xp.asarray(band.weights, images.dtype)), axis))
        if shape[2] > images.shape[2]:
            steps.reverse()  # picking columns is the slow step, so it gets the fewer rows
        planes = reorder(xp, images, layout="plain").reshape(-1, *images.shape[2:])
        result = xp.empty((len(planes), *shape[2:]), images.dtype)
        area = max(shape[2] * shape[3], min(shape[2], images.shape[2]) * images.shape[3])
        for run in chunks(xp, len(planes), area, on_host=IN_CACHE):
            part = planes[run]
            is_finite = xp is np and bool(np.isfinite(part).all())
            for band, axis in steps:
                part = band.apply(xp, part, axis, is_finite)
            result[run] = part
        return result.reshape(shape)


def _interpolating(positions: Array, old: int) -> Entries:
    before, places = np.minimum(positions.astype(np.int64), old - 1), np.arange(len(positions))
    fraction = positions - before
    sources = np.concatenate([before, np.minimum(before + 1, old - 1)])
    return np.tile(places, 2), sources, np.concatenate([1 - fraction, fraction])


def _corners_aligned(old: int, new: int) -> Entries:
    step = np.float32((old - 1) / max(new - 1, 1))  # MXNet finds positions in float32, whatever the dtype
    return _interpolating(np.arange(new, dtype=np.float32) * step, old)


def _areas_aligned(old: int, new: int) -> Entries:
    step = float(np.float32(old / new)) if new > 1 else 0
    return _interpolating(np.maximum((np.arange(new) + 0.5) * step - 0.5, 0).astype(np.float32), old)


def _averaging(old: int, new: int) -> Entries:
    places = np.arange(new)
    starts = places * old // new
    stops = ((places + 1) * old + new - 1) // new  # rounded up
    lengths = stops - starts
    targets, offsets = np.nonzero(np.arange(lengths.max()) < lengths[:, None])
    return targets, starts[targets] + offsets, 1 / lengths[targets]


@operator("_contrib_BilinearResize2D")
class BilinearResize(Resizing):
    """Resizes images by bilinear interpolation. `mode` says to what size:

    "size": `height` and `width`, or both scales if `scale_height` is given. "like": that of `like`.
    "odd_scale": by the scales, where an odd size n becomes `(n - 1) * scale + 1`. The others: to the
    nearest even or odd size, downwards or upwards.
    """

    height: Positive = 1
    width: Positive = 1
    scale_height: float | None = None
    scale_width: float | None = None
    mode: Mode = "size"
    align_corners: bool = True

    index_inputs = ("like",)

    @property
    def rule(self) -> Rule:
        return _corners_aligned if self.align_corners else _areas_aligned

    @property
    def _scales(self) -> bool:
        return self.mode == "odd_scale" or (self.mode == "size" and self.scale_height is not None)

    def check(self) -> None:
        for name in ("scale_height", "scale_width") if self._scales else ():
            scale = getattr(self, name)
            require(
                scale is not None and 0 < scale < 2**31,
                f"{name} must be a positive number, but it is {scale}",
            )

    def unused_inputs(self) -> tuple[str, ...]:
        return () if self.mode == "like" else ("like",)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        super().infer_dtype(dtypes)
        if dtypes.peek("like") is None:
            dtypes.like = dtypes.data

    def new_size(self, shapes: Shapes) -> Shape:
        if self.mode == "like":
            return shapes.of_rank("like", 4)[2:]
        if self.mode == "size" and not self._scales:
            return self.height, self.width
        axes = zip(shapes.data[2:], (self.scale_height, self.scale_width))
        return tuple(self._scale_size(size, scale) if known(size) else size for size, scale in axes)

    def forward(self, xp: Backend, data: Array, like: Array = None, *, out_shape: Shape) -> Array:
        return self._resize(xp, data, out_shape)

    def _scale_size(self, size: int, scale: float | None) -> int:
        if self._scales:
            spare = size % 2 if self.mode == "odd_scale" else 0
            return int(np.float32(size - spare) * np.float32(scale)) + spare
        _, parity, direction = self.mode.split("_")
        return size if size % 2 == (parity == "odd") else size + (1 if direction == "up" else -1)


@operator("_contrib_AdaptiveAvgPooling2D")
class AdaptiveAveragePooling(Resizing):
    """Averages each image in a grid of `output_size` windows, which overlap where sizes do not divide."""

    output_size: Shape = ()

    higher_order = "linear"

    @property
    def rule(self) -> Rule:
        return _averaging

    def check(self) -> None:
        size = self.output_size
        require(
            len(size) <= 2 and min(size, default=1) > 0,
            f"output_size must be one or two positive sizes, but it is {size}",
        )

    def new_size(self, shapes: Shapes) -> Shape:
        size = self.output_size or (1,)
        return size[0], size[-1]

    def forward(self, xp: Backend, data: Array, *, out_shape: Shape) -> Array:
        if out_shape[2:] == (1, 1):  # as in squeeze and excitation
            return Pooling.configure({"global_pool": True, "pool_type": "avg"}).forward(xp, data)
        return self._resize(xp, data, out_shape)
