"""Rules for the heads of detectors."""

from typing import Any

import numpy as np

from mxparams.export.onnx import xp
from mxparams.export.onnx.table import rule, supported
from mxparams.export.onnx.tensor import Size, Tensor, emit, tensor
from mxparams.ops.dtypes import FLOAT32, INT64
from mxparams.ops.vision.boxes import columns, corners_and_area, decode_boxes, to_center, to_corner


@rule("_contrib_box_iou")
def _box_iou(op: Any, lhs: Tensor, rhs: Tensor) -> Tensor:
    left, right = (corners_and_area(xp, columns(xp, x.reshape(-1, 4)), op.format) for x in (lhs, rhs))
    left, right = left[:, :, None], right[:, None]
    shared = xp.maximum(xp.minimum(left[2:4], right[2:4]) - xp.maximum(left[:2], right[:2]), 0).prod(0)
    return xp.fmax(shared / (left[4] + right[4] - shared), 0).reshape(lhs.shape[:-1] + rhs.shape[:-1])


@rule("_contrib_box_nms")
def _box_nms(op: Any, data: Tensor) -> Tensor:
    if op.topk == 0:
        return data
    tables = data.reshape(-1, *data.shape[-2:])
    scores, count = tables[..., op.score_index], tables.shape[1]
    valid = scores > op.valid_thresh
    if op.id_index >= 0:
        valid = valid & (tables[..., op.id_index] != op.background_id)
    rows, valid = _best_first(tables, scores, valid, op.topk)
    place = slice(op.coord_start, op.coord_start + 4)
    boxes = [*columns(xp, rows[..., place])]
    classes = rows[..., op.id_index] if op.id_index >= 0 and not op.force_suppress else None
    kept = _survivors(
        to_corner(boxes) if op.in_format == "center" else boxes, valid, classes, op.overlap_thresh
    )
    if op.in_format != op.out_format:
        converted = xp.stack((to_center if op.out_format == "center" else to_corner)(boxes), -1)
        converted = xp.where(boxes[0][..., None] < 0, rows[..., place], converted)
        rows = xp.concatenate([rows[..., : place.start], converted, rows[..., place.stop :]], -1)
    return _filled(*_best_first(rows, kept.astype(FLOAT32), kept), count).reshape(data.shape)


@rule("_contrib_MultiBoxDetection")
def _multibox_detection(op: Any, cls_prob: Tensor, loc_pred: Tensor, anchor: Tensor) -> Tensor:
    scores = xp.pad(cls_prob[:, 1:], [(0, 0), (0, 1), (0, 0)], constant_values=-1)  # there may be no class
    best, classes = scores.max(1), scores.argmax(1).astype(anchor.dtype)
    deltas = columns(xp, loc_pred.reshape(*best.shape, 4) * np.array(op.variances, anchor.dtype))
    boxes = to_corner(decode_boxes(xp, deltas, to_center(columns(xp, anchor))))
    table = xp.stack([classes, best, *(box.clip(0, 1) if op.clip else box for box in boxes)], -1)
    found, count = (best >= op.threshold) & (best > -1), best.shape[1]
    in_order = _filled(*_best_first(table, found.astype(FLOAT32), found), count)
    if not 0 < op.nms_threshold <= 1:
        return in_order
    rows, valid = _best_first(table, best, found, op.nms_topk)
    just_below = np.nextafter(
        np.float32(op.nms_threshold), np.float32(0)
    )  # it suppresses at the threshold too
    kept = _survivors(
        [*columns(xp, rows[..., 2:])], valid, None if op.force_suppress else rows[..., 0], just_below
    )
    ranked = xp.where(valid[..., None], rows[..., 1:], -1)
    # Past `nms_topk` the rows stay as they were before the sorting, but without a class.
    rest = xp.concatenate([ranked, in_order[:, rows.shape[1] :, 1:]], 1)
    return xp.concatenate([_filled(rows[..., :1], kept, count), rest], -1)


def _best_first(tables: Tensor, scores: Tensor, valid: Tensor, most: int = 0) -> tuple[Tensor, Tensor]:
    """Each table's valid rows by falling score, and then the others; and which are the valid ones."""
    count = scores.shape[1]
    if most > 0:
        count = xp.minimum(count, most) if isinstance(count, Tensor) else min(count, most)
    order = xp.top_k(xp.where(valid, scores, -np.inf), count)[1]
    rows = emit("GatherND", tables, order[..., None], batch_dims=1, dims=order.dims + tables.dims[2:])
    return rows, xp.take_along_axis(valid, order, 1)


def _survivors(corners: Any, valid: Tensor, classes: Tensor | None, threshold: float) -> Tensor:
    """Which of the sorted boxes are left, when each that stays suppresses the later ones of its class."""
    x1, y1, x2, y2 = corners
    boxes = xp.stack([x1, y1, xp.maximum(x1, x2), xp.maximum(y1, y2)], -1)  # ONNX would flip an inverted box
    count, members = valid.shape[1], valid[:, None]
    if classes is not None:
        classes = xp.where(valid, classes, 0).astype(INT64)
        members = members & (classes[:, None] == emit("Unique", classes.ravel(), dims=(None,))[:, None])
    ranks = xp.where(members, (count - xp.arange(count)).astype(FLOAT32), 0)
    limits = np.array([[np.clip(threshold, 0, 1)], [0.5]], FLOAT32)
    chosen = emit(
        "NonMaxSuppression", boxes.astype(FLOAT32), ranks, [count], *limits, dtype=INT64, dims=(None, 3)
    )
    marks = xp.zeros(valid.shape, FLOAT32), chosen[:, ::2], xp.ones(chosen.shape[0], FLOAT32)
    return emit("ScatterND", *marks, dims=valid.dims) > 0


def _filled(rows: Tensor, valid: Tensor, count: Size) -> Tensor:
    """Tables of `count` rows, with -1 in all but the valid ones."""
    margins = [(0, 0), (0, count - rows.shape[1]), (0, 0)]
    return xp.pad(xp.where(valid[..., None], rows, -1), margins, constant_values=-1)


@rule("_contrib_MultiBoxPrior")
def _multibox_prior(op: Any, data: Tensor) -> Any:
    if None not in data.dims[2:4]:
        return op.forward(np, np.empty((0, 0, *data.dims[2:4]), data.dtype))
    height, width = (tensor(size, FLOAT32) for size in data.shape[2:4])
    unit = op.configure(op.settings() | {"clip": False}).forward(np, np.empty((0, 0, 1, 1), FLOAT32))[0]
    sizes = (unit[:, 2] - unit[:, 0]) * height / width, unit[:, 3] - unit[:, 1]
    steps = op.steps if min(op.steps) > 0 else (1 / height, 1 / width)
    y, x = ((xp.arange(n, FLOAT32) + at) * step for n, at, step in zip(data.shape[2:4], op.offsets, steps))
    grid = (*data.shape[2:4], len(unit))
    corners = [xp.broadcast_to(c, grid) for c in to_corner((x[:, None], y[:, None, None], *sizes))]
    boxes = xp.stack(corners, -1).reshape(1, -1, 4)
    return boxes.clip(0, 1) if op.clip else boxes


@rule("ROIPooling")
def _roi_pooling(op: Any, data: Tensor, rois: Tensor, *, out_shape: Any) -> Tensor:
    options = dict(pooled_shape=[*op.pooled_size], spatial_scale=op.spatial_scale, dims=out_shape)
    return _on_regions(
        data,
        rois,
        lambda images: emit("MaxRoiPool", data, xp.concatenate([images, rois[:, 1:]], 1), **options),
    )


@rule("_contrib_ROIAlign")
def _roi_align(op: Any, data: Tensor, rois: Tensor, *, out_shape: Any) -> Tensor:
    supported(not op.position_sensitive, "position_sensitive")
    options = dict(
        output_height=op.pooled_size[0],
        output_width=op.pooled_size[1],
        sampling_ratio=max(op.sample_ratio, 0),
        spatial_scale=op.spatial_scale,
        coordinate_transformation_mode="half_pixel" if op.aligned else "output_half_pixel",
        dims=out_shape,
    )
    return _on_regions(
        data,
        rois,
        lambda images: emit("RoiAlign", data, rois[:, 1:], images.ravel().astype(INT64), **options),
    )


def _on_regions(data: Tensor, rois: Tensor, pool: Any) -> Tensor:
    """`pool(images)`, with zeros for the regions that name no image, which ONNX refuses."""
    images = xp.trunc(rois[:, :1])
    inside = (images >= 0) & (images < data.shape[0])
    return xp.where(inside[..., None, None], pool(xp.where(inside, images, 0)), 0)
