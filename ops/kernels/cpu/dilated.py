"""Dilated convolution by Winograd's method: every d-th pixel, down and across, is an image with a plain one.

These phases are stacked along the batch (space to batch). The padding must equal the dilation.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

from mxparams.ops.declaration import Array
from mxparams.ops.kernels.cpu import winograd
from mxparams.ops.kernels.cpu.layouts import channels_last, new_image
from mxparams.ops.options import Shape
from mxparams.ops.primitives import convolution
from mxparams.ops.primitives.base import ArraySpec, Operands, Primitive
from mxparams.ops.primitives.windows import WindowAxis


class Phases:
    """The phases of images of one shape. Zeros fill those that are shorter."""

    def __init__(self, shape: Shape, steps: Shape) -> None:
        batch, channels, *sizes = self._whole = shape
        offsets = list(product(*map(range, steps)))
        self.shape = (len(offsets) * batch, channels, *(-(-size // step) for size, step in zip(sizes, steps)))
        self._has_gaps = any(size % step for size, step in zip(sizes, steps))
        self._keys = [
            (
                (..., *(slice(at, None, step) for at, step in zip(offset, steps))),
                (
                    slice(number * batch, (number + 1) * batch),
                    ...,
                    *(slice(len(range(*span))) for span in zip(offset, sizes, steps)),
                ),
            )
            for number, offset in enumerate(offsets)
        ]

    def split(self, image: Array) -> Array:
        """Space to batch."""
        image, stacked = channels_last(image), new_image(self.shape)()
        if self._has_gaps:
            stacked.fill(0)
        for in_image, in_stack in self._keys:
            stacked[in_stack] = image[in_image]
        return stacked

    def join(self, stacked: Array) -> Array:
        """Batch to space."""
        image = new_image(self._whole)()
        for in_image, in_stack in self._keys:
            image[in_image] = stacked[in_stack]
        return image


def _by_phases(primitive: Primitive, plain: Callable[[Operands], Any]) -> Callable[[Operands], Any]:
    def prepare(call: Operands) -> Callable[..., Array]:
        steps = tuple(axis.dilate for axis in call.window)
        phases = [
            Phases(spec.shape, steps) if spec and name in primitive.images else None
            for name, spec in zip(primitive.inputs, call.arrays)
        ]
        params = call.params | {"window": (WindowAxis(3, pad=1),) * 2}
        result = (
            None
            if primitive is convolution.conv_grad_weight
            else Phases(primitive.results(call)[0][0], steps)
        )
        if result and "shape" in params:
            params["shape"] = result.shape
        specs = [
            ArraySpec(each.shape, spec.dtype) if each else spec for each, spec in zip(phases, call.arrays)
        ]
        inner = plain(primitive.operands(specs, params))

        def run(*arrays: Array) -> Array:
            found = inner(*(each.split(array) if each else array for each, array in zip(phases, arrays)))
            return result.join(found) if result else found

        return run

    return prepare


conv = _by_phases(convolution.conv, winograd.conv)
conv_grad_input = _by_phases(convolution.conv_grad_input, winograd.conv_grad_input)
conv_grad_weight = _by_phases(convolution.conv_grad_weight, winograd.conv_grad_weight)
