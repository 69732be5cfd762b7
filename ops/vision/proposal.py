"""The region proposals of Faster R-CNN. Here a box's corners are pixels that belong to it."""

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Positive
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN, known
from mxparams.ops.vision.boxes import OnBoxes, decode_boxes, overlaps, to_center, to_corner
from mxparams.ops.vision.suppression import best_first, survivors


@operator("_contrib_MultiProposal")
class MultiProposal(OnBoxes):
    """The `rpn_post_nms_top_n` best regions of each image, as rows of (image, x1, y1, x2, y2).

    Each pixel has an anchor for each of the `ratios` and `scales`. `bbox_pred` moves them, and the second
    half of `cls_prob` scores them. A row of `im_info` is an image's height, width and scale. The best
    `rpn_pre_nms_top_n` go through non-maximum suppression; if too few remain, they are repeated.
    """

    rpn_pre_nms_top_n: int = 6000
    rpn_post_nms_top_n: Positive = 300
    threshold: float = 0.7
    rpn_min_size: int = 16
    scales: tuple[float, ...] = (4.0, 8.0, 16.0, 32.0)
    ratios: tuple[float, ...] = (0.5, 1.0, 2.0)
    feature_stride: Positive = 16
    output_score: bool = False
    iou_loss: bool = False

    on_host = True  # each suppression depends on those before it

    @property
    def hidden_outputs(self) -> int:  # type: ignore[override]
        return 0 if self.output_score else 1

    def check(self) -> None:
        for name, values in ("scales", self.scales), ("ratios", self.ratios):
            require(min(values, default=0) > 0, f"{name} must be positive numbers, but it is {values}")

    def list_outputs(self) -> tuple[str, ...]:
        return ("output", "score") if self.output_score else ("output",)

    def infer_shape(self, shapes: Shapes) -> None:
        kinds = len(self.scales) * len(self.ratios)
        batch, channels, height, width = shapes.of_rank("cls_prob", 4)
        require(
            not known(channels) or channels == 2 * kinds,
            f"scales and ratios make {kinds} anchors, so cls_prob needs {2 * kinds} channels, not {channels}",
        )
        require(not known(height, width) or height * width, "cls_prob has no pixels")
        shapes.bbox_pred, shapes.im_info = (batch, 4 * kinds, height, width), (batch, 3)
        for index, columns in zip(range(len(shapes.outputs)), (5, 1)):
            shapes.outputs[index] = (batch * self.rpn_post_nms_top_n, columns)

    def forward(self, xp: Backend, cls_prob: Array, bbox_pred: Array, im_info: Array) -> tuple[Array, ...]:
        batch, channels, height, width = cls_prob.shape
        anchors = self._anchors(height, width, cls_prob.dtype)
        rois = np.empty((batch, self.rpn_post_nms_top_n, 5), cls_prob.dtype)
        roi_scores = np.empty(rois.shape[:2], rois.dtype)
        for image, info in enumerate(im_info):
            scores = cls_prob[image, channels // 2 :].transpose(1, 2, 0).copy()
            deltas = bbox_pred[image].reshape(-1, 4, height, width).transpose(1, 2, 3, 0).reshape(4, -1)
            boxes = self._apply_deltas(anchors, deltas, info)
            self._demote(boxes, scores, info)
            chosen = self._choose(boxes, scores.ravel())
            rois[image, :, 0], rois[image, :, 1:] = image, boxes[:, chosen].T
            roi_scores[image] = scores.ravel()[chosen]
        return (rois.reshape(-1, 5), roi_scores.reshape(-1, 1))[: len(self.output_names)]

    def _anchors(self, height: int, width: int, dtype: np.dtype) -> Array:
        """Four rows of corners, in the order of row, column, ratio and scale."""
        stride, ratios = self.feature_stride, np.array(self.ratios, np.float32)[:, None]
        scales = np.array(self.scales, np.float32)
        widths = np.floor(np.sqrt(np.floor(stride**2 / ratios)) + 0.5) * scales
        heights = np.floor(widths / scales * ratios + 0.5) * scales  # in MXNet's order, which rounds halves
        sizes = widths.ravel() - 1, heights.ravel() - 1
        y, x = (np.arange(count, dtype=dtype) * stride + (stride - 1) / 2 for count in (height, width))
        corners = to_corner((x[:, None], y[:, None, None], *sizes))
        return np.stack(np.broadcast_arrays(*corners)).reshape(4, -1)

    def _apply_deltas(self, anchors: Array, deltas: Array, info: Array) -> Array:
        if self.iou_loss:
            boxes = anchors + deltas
        else:
            x, y, width, height = to_center(anchors)
            x, y, width, height = decode_boxes(np, deltas, (x, y, width + 1, height + 1))
            boxes = np.stack(to_corner((x, y, width - 1, height - 1)))
        return np.maximum(np.minimum(boxes, info[[1, 0, 1, 0], None] - 1), 0)

    def _demote(self, boxes: Array, scores: Array, info: Array) -> None:
        """Give a score of -1 to anchors in the image's padding and to small boxes, which also grow."""
        rows, columns = np.trunc(info[:2] / self.feature_stride)
        require(
            0 <= rows <= scores.shape[0] and 0 <= columns <= scores.shape[1],
            f"im_info gives the size {info[0]:g} x {info[1]:g}, which a feature map of "
            f"{scores.shape[0]} x {scores.shape[1]} does not cover at feature_stride {self.feature_stride}",
        )
        scores[int(rows) :] = scores[:, int(columns) :] = -1
        least = info[2] * info.dtype.type(self.rpn_min_size)
        small = np.flatnonzero((boxes[2:] - boxes[:2] + 1 < least).any(axis=0))
        boxes[:2, small] -= least / 2
        boxes[2:, small] += least / 2
        scores.flat[small] = -1

    def _choose(self, boxes: Array, scores: Array) -> Array:
        ranked = best_first(scores, self.rpn_pre_nms_top_n)
        corners = boxes.take(ranked, axis=1)
        areas = (corners[2:] - corners[:2] + 1).prod(axis=0)
        kept = survivors(np.vstack([corners, areas]), self._clash, enough=self.rpn_post_nms_top_n)
        return np.resize(ranked[kept], self.rpn_post_nms_top_n)

    def _clash(self, first: Array, second: Array) -> Array:
        return overlaps(np, first, second, border=1) > np.float32(self.threshold)


@operator("_contrib_Proposal")
class Proposal(MultiProposal):
    """`MultiProposal` for a single image."""

    def infer_shape(self, shapes: Shapes) -> None:
        batch = shapes.of_rank("cls_prob", 4)[0]
        require(not known(batch) or batch == 1, f"cls_prob holds {batch} images; MultiProposal takes several")
        shapes.cls_prob = (1, UNKNOWN, UNKNOWN, UNKNOWN)
        super().infer_shape(shapes)
