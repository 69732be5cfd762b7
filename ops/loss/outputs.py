"""Output layers: `forward` predicts, and `backward` gives the gradient of a loss against `label`."""

import math
from typing import Literal

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.nn.softmax import softmax
from mxparams.ops.options import Fraction, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known, merge_shapes, replaced
from mxparams.ops.tensor.unary import sigmoid


class OutputLayer(Operator):
    """The base of the family."""

    index_inputs = ("label",)
    accepts = FLOATS
    widens_half = True

    def label_shapes(self, data: Shape) -> list[Shape]:
        """The shapes that the label may have; the first is the one to assume."""
        return [data[:-1]]

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data", "out")
        require(shapes.data, "data must have at least one axis")
        allowed, label = self.label_shapes(shapes.data), shapes.peek("label")
        fitting = [shape for shape in allowed if label is None or merge_shapes(shape, label) is not None]
        if label is None or not fitting or not known(*label):
            shapes.label = (fitting or allowed)[0]

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same("data", "out")
        if dtypes.peek("label") is None:
            dtypes.label = dtypes.data


@operator("SoftmaxOutput", "Softmax")
class SoftmaxOutput(OutputLayer):
    """Gives the softmax of `data`, and as its gradient that of the cross-entropy with `label`.

    The classes are all axes but the first; or the last axis (`preserve_shape`); or the second
    (`multi_output`). A label holds class numbers or, if it has the shape of `data`, probabilities.
    """

    grad_scale: float = 1.0
    ignore_label: float = -1.0
    multi_output: bool = False
    use_ignore: bool = False
    preserve_shape: bool = False
    normalization: Literal["batch", "null", "valid"] = "null"
    out_grad: bool = False
    smooth_alpha: Fraction = 0.0

    @property
    def needs_head_gradient(self) -> bool:
        return self.out_grad

    def label_shapes(self, data: Shape) -> list[Shape]:
        if not self.multi_output:
            return [data[:-1], data, *([] if self.preserve_shape else [data[:1]])]
        require(len(data) >= 2, f"with multi_output, data must have 2 or more axes, but has shape {data}")
        return [(data[0], math.prod(data[2:])), replaced(data, 1), replaced(data, 1, 1), data]

    def forward(self, xp: Backend, data: Array, label: Array) -> Array:
        return softmax(xp, self._by_class(data), 1).reshape(data.shape)

    def backward(self, xp: Backend, grad: Array, out: Array, label: Array) -> Array:
        if label.shape == out.shape:
            result = (out - label) * self.grad_scale
        else:
            result = self._against_classes(xp, self._by_class(out), label).reshape(out.shape)
        return result * grad if self.out_grad else result

    def _by_class(self, array: Array) -> Array:
        """The array as (samples, classes, positions)."""
        shape = array.shape
        if self.multi_output:
            return array.reshape(*shape[:2], math.prod(shape[2:]))
        split = array.ndim - 1 if self.preserve_shape else 1
        return array.reshape(math.prod(shape[:split]), math.prod(shape[split:]), 1)

    def _against_classes(self, xp: Backend, probabilities: Array, label: Array) -> Array:
        samples, classes, positions = probabilities.shape
        require(
            label.size == samples * positions,
            f"label has shape {label.shape}, but there are {samples} samples of {classes} classes; "
            "for a label at each position set preserve_shape or multi_output",
        )
        label = label.astype(xp.int32).reshape(samples, 1, positions)
        target = (label == xp.arange(classes, dtype=xp.int32)[:, None]).astype(probabilities.dtype)
        if self.smooth_alpha and not self.multi_output:  # MXNet smooths only single outputs
            others = self.smooth_alpha / max(classes - 1, 1)
            target = others + target * (1 - self.smooth_alpha - others)
        result = xp.subtract(probabilities, target, out=target)

        counted = label != int(self.ignore_label)
        if self.normalization == "valid":
            scale = (self.grad_scale / xp.maximum(counted.sum(), 1)).astype(result.dtype)
        else:
            scale = self.grad_scale / max(positions * (samples if self.normalization == "batch" else 1), 1)
        result *= counted.astype(result.dtype) * scale if self.use_ignore else scale
        return result


class RegressionOutput(OutputLayer):
    """The base of the regressions, whose gradients are averaged over each sample's outputs."""

    grad_scale: float = 1.0

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data", "out")
        data, label = shapes.data, shapes.peek("label")
        if label is None:
            shapes.label = data[:1] if len(data) == 2 and data[1] == 1 else data
        elif known(*label):  # then any arrangement of each sample's values will do
            if (label[:1], math.prod(label)) != (data[:1], math.prod(data)):
                shapes.label = data
        else:
            shapes.label = (data[0], *label[1:])

    def forward(self, xp: Backend, data: Array, label: Array) -> Array:
        return data

    def backward(self, xp: Backend, out: Array, label: Array) -> Array:
        slope = self.slope(xp, out - label.reshape(out.shape))
        slope *= self.grad_scale / max(math.prod(out.shape[1:]), 1)
        return slope

    def slope(self, xp: Backend, error: Array) -> Array:
        """The derivative of the loss, given the prediction's error."""
        return error


@operator("LinearRegressionOutput", "_sparse_LinearRegressionOutput")
class LinearRegressionOutput(RegressionOutput):
    """Passes `data` on, with the gradient of half its squared distance from `label`."""


@operator("MAERegressionOutput", "_sparse_MAERegressionOutput")
class MAERegressionOutput(RegressionOutput):
    """Passes `data` on, with the gradient of its absolute distance from `label`."""

    def slope(self, xp: Backend, error: Array) -> Array:
        return 2 * (error > 0).astype(error.dtype) - 1  # MXNet's is -1 where there is no error


@operator("LogisticRegressionOutput", "_sparse_LogisticRegressionOutput")
class LogisticRegressionOutput(RegressionOutput):
    """Gives the sigmoid of `data`, with the gradient of the binary cross-entropy with `label`."""

    def forward(self, xp: Backend, data: Array, label: Array) -> Array:
        return sigmoid(xp, data)


@operator("SVMOutput")
class SVMOutput(OutputLayer):
    """Passes scores on, with the gradient of a one-against-all hinge loss: squared, unless `use_linear`."""

    margin: float = 1.0
    regularization_coefficient: float = 1.0
    use_linear: bool = False

    def forward(self, xp: Backend, data: Array, label: Array) -> Array:
        return data

    def backward(self, xp: Backend, out: Array, label: Array) -> Array:
        is_class = label.astype(xp.int32).reshape(*out.shape[:-1], 1) == xp.arange(out.shape[-1])
        side = 2 * is_class.astype(out.dtype) - 1
        shortfall = xp.maximum(self.margin - side * out, 0)
        slope = xp.sign(shortfall) if self.use_linear else 2 * shortfall
        return -self.regularization_coefficient * side * slope
