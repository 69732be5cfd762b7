"""The geometry of boxes. Helpers take four arrays: (x1, y1, x2, y2), or (x, y, width, height) if centered."""

from typing import Any, Literal

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator, numbered
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN
from mxparams.ops.tensor.axis_rules import at_least_2d
from mxparams.ops.value_checks import require_all
from mxparams.ops.vision.chunks import IN_CACHE, chunks

Format = Literal["center", "corner"]
Boxes = Any  # four arrays in a tuple, or as the rows of one


def columns(xp: Backend, array: Array) -> Array:
    """The array with its last axis first, so that it unpacks into coordinates."""
    return xp.ascontiguousarray(xp.moveaxis(array, -1, 0))


def to_center(boxes: Boxes) -> Boxes:
    """Centers and sizes, from corners."""
    x1, y1, x2, y2 = boxes
    return (x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1


def to_corner(boxes: Boxes) -> Boxes:
    """Corners, from centers and sizes."""
    x, y, width, height = boxes
    across, down = width / 2, height / 2
    return x - across, y - down, x + across, y + down


def corners_and_area(xp: Backend, boxes: Boxes, format: Format = "corner") -> Array:
    """Five rows: the corners and the area. A box that is inside out has no area."""
    _, _, width, height = boxes if format == "center" else to_center(boxes)
    corners = to_corner(boxes) if format == "center" else boxes
    return xp.stack([*corners, xp.maximum(width, 0) * xp.maximum(height, 0)])


def overlaps(xp: Backend, first: Array, second: Array, border: int = 0) -> Array:
    """Intersection over union, for each pair of `corners_and_area` boxes; NaN where neither has an area.

    `border` is 1 where corners are pixels that belong to the box. It is fastest if `second` has more boxes.
    """
    lengths = []
    for low, high in (0, 2), (1, 3):
        length = xp.minimum(first[high, :, None], second[high])
        length -= xp.maximum(first[low, :, None], second[low])
        if border:
            length += border
        lengths.append(xp.maximum(length, xp.zeros_like(second[low]), out=length))  # a scalar is slower
    shared = xp.multiply(*lengths, out=lengths[0])
    union = xp.add(first[4, :, None], second[4], out=lengths[1])
    union -= shared
    return xp.divide(shared, union, out=shared)


def encode_boxes(xp: Backend, boxes: Boxes, anchors: Boxes) -> Boxes:
    """How far centered boxes lie from centered anchors: two shifts, and two logarithms of a stretch."""
    x, y, width, height = anchors
    return (
        (boxes[0] - x) / width,
        (boxes[1] - y) / height,
        xp.log(boxes[2] / width),
        xp.log(boxes[3] / height),
    )


def decode_boxes(xp: Backend, deltas: Boxes, anchors: Boxes) -> Boxes:
    """The inverse of `encode_boxes`."""
    x, y, width, height = anchors
    return (
        deltas[0] * width + x,
        deltas[1] * height + y,
        xp.exp(deltas[2]) * width,
        xp.exp(deltas[3]) * height,
    )


class OnBoxes(Operator):
    """An operator on coordinates, whose areas would overflow in float16."""

    accepts = FLOATS
    widens_half = True


@operator("_contrib_box_iou")
class BoxOverlap(OnBoxes):
    """The intersection over union of every box in `lhs` with every box in `rhs`."""

    format: Format = "corner"

    def infer_shape(self, shapes: Shapes) -> None:
        left, right = at_least_2d(shapes, "lhs")[:-1], at_least_2d(shapes, "rhs")[:-1]
        shapes.lhs, shapes.rhs, shapes.out = (*left, 4), (*right, 4), left + right

    def forward(self, xp: Backend, lhs: Array, rhs: Array, *, out_shape: Shape) -> Array:
        left, right = (
            corners_and_area(xp, columns(xp, boxes.reshape(-1, 4)), self.format) for boxes in (lhs, rhs)
        )
        result = xp.empty((left.shape[1], right.shape[1]), lhs.dtype)
        few, many, target = (left, right, result) if lhs.size <= rhs.size else (right, left, result.T)
        for run in chunks(xp, many.shape[1], len(target), least=256, on_host=IN_CACHE):
            part = overlaps(xp, few, many[:, run])
            target[:, run] = xp.fmax(part, 0, out=part)
        return result.reshape(out_shape)


@operator("_contrib_box_encode")
class BoxEncode(OnBoxes):
    """Training targets for anchors, and a mask of those that count: the ones whose sample is above 0.5.

    A target leads from an anchor to the box in `refs` that `matches` names, less `means` and over `stds`.
    """

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(2)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.means = shapes.stds = (4,)
        shapes.anchors = shapes.refs = (UNKNOWN, UNKNOWN, 4)
        shapes.same("anchors", "outs")
        shapes.samples = shapes.matches = shapes.anchors[:2]
        shapes.refs = (shapes.anchors[0], UNKNOWN, 4)

    def forward(
        self,
        xp: Backend,
        samples: Array,
        matches: Array,
        anchors: Array,
        refs: Array,
        means: Array,
        stds: Array,
    ) -> tuple[Array, Array]:
        positive, available = samples.ravel() > 0.5, refs.shape[1]
        # Few samples are positive, but finding which would make a GPU wait.
        chosen = np.flatnonzero(positive) if xp is np else xp.arange(positive.size)
        wanted = matches.take(chosen).astype(xp.int64)
        require_all(
            ((wanted >= 0) & (wanted < available)) | ~positive.take(chosen),
            wanted,
            f"matches must name one of the {available} boxes in refs for each positive sample",
        )
        boxes = refs.reshape(-1, 4).take(chosen // anchors.shape[1] * available + wanted, axis=0)
        deltas = encode_boxes(
            xp, to_center(boxes.T), to_center(anchors.reshape(-1, 4).take(chosen, axis=0).T)
        )
        scaled = (xp.stack(deltas) - means[:, None]) / stds[:, None]
        targets, mask = (xp.zeros((positive.size, 4), anchors.dtype) for _ in range(2))
        for index, values in enumerate(scaled if xp is np else xp.where(positive, scaled, 0)):
            targets[:, index][chosen], mask[:, index] = values, positive
        return targets.reshape(anchors.shape), mask.reshape(anchors.shape)


@operator("_contrib_box_decode")
class BoxDecode(OnBoxes):
    """The corners of the boxes that predicted offsets lead to, from anchors in the given `format`.

    Offsets are multiplied by `std0` to `std3`. A positive `clip` bounds the logarithm of a box's stretch.
    """

    std0: float = 1.0
    std1: float = 1.0
    std2: float = 1.0
    std3: float = 1.0
    clip: float = -1.0
    format: Format = "center"

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.data = (UNKNOWN, UNKNOWN, 4)
        shapes.same("data", "out")
        shapes.anchors = (1, shapes.data[1], 4)

    def forward(self, xp: Backend, data: Array, anchors: Array) -> Array:
        stds = self.std0, self.std1, self.std2, self.std3
        deltas = [data[..., index] * std for index, std in enumerate(stds)]
        if self.clip > 0:
            deltas[2:] = [xp.fmin(delta, self.clip) for delta in deltas[2:]]
        anchors = columns(xp, anchors)
        boxes = decode_boxes(xp, deltas, anchors if self.format == "center" else to_center(anchors))
        return xp.stack(to_corner(boxes), axis=-1)
