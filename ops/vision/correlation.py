"""The correlation layer of optical flow networks."""

import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.nn.pooling import Pooling
from mxparams.ops.options import NonNegative, Positive
from mxparams.ops.primitives.moments import sum_of_products
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known


@operator("Correlation")
class Correlation(Operator):
    """Compares patches of two images, with an output channel for each displacement of the second.

    A comparison is the mean product or, without `is_multiply`, the mean absolute difference. Patches lie
    `stride1` apart, and displacements `stride2`.
    """

    kernel_size: Positive = 1
    max_displacement: NonNegative = 1
    stride1: Positive = 1
    stride2: Positive = 1
    pad_size: NonNegative = 0
    is_multiply: bool = True

    hidden_outputs = 2
    accepts = FLOATS
    widens_half = True

    def check(self) -> None:
        require(self.kernel_size % 2 == 1, f"kernel_size must be odd, but it is {self.kernel_size}")

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("data1", "data2")
        batch, _, *sizes = shapes.of_rank("data1", 4)
        extents = [size + 2 * (self.pad_size - self.max_displacement) - self.kernel_size for size in sizes]
        require(
            all(not known(extent) or extent >= 0 for extent in extents),
            f"kernel_size and max_displacement reach beyond data1, of shape {shapes.data1}; raise pad_size",
        )
        shapes.out = (batch, len(self._shifts()) ** 2, *(extent // self.stride1 + 1 for extent in extents))

    def forward(self, xp: Backend, data1: Array, data2: Array) -> Array:
        first, second = self._pad(xp, data1), self._pad(xp, data2)
        maps = []
        for here, there in self._pairs(first):
            terms = (first[here], second[there]) if self.is_multiply else (abs(first[here] - second[there]),)
            maps.append(sum_of_products(xp, (1,), *terms))
        return self._patches.forward(xp, xp.concatenate(maps, axis=1)) / (
            self.kernel_size**2 * data1.shape[1]
        )

    def backward(self, xp: Backend, grad: Array, data1: Array, data2: Array) -> tuple[Array, ...]:
        first, second = self._pad(xp, data1), self._pad(xp, data2)
        grad_first, grad_second = xp.zeros_like(first), xp.zeros_like(second)
        grad = grad / (self.kernel_size**2 * data1.shape[1])
        sizes = (size - 2 * self.max_displacement for size in first.shape[2:])
        weights = self._patches.backward(xp, grad, xp.empty((*grad.shape[:2], *sizes), grad.dtype), None)
        for index, (here, there) in enumerate(self._pairs(first)):
            weight = weights[:, index, None]
            if self.is_multiply:
                grad_first[here] += weight * second[there]
                grad_second[there] += weight * first[here]
            else:
                signed = xp.where(first[here] >= second[there], weight, -weight)
                grad_first[here] += signed
                grad_second[there] -= signed
        return grad_first[self._inside(data1)], grad_second[self._inside(data1)]

    def _shifts(self) -> range:
        reach = self.max_displacement // self.stride2 * self.stride2
        return range(-reach, reach + 1, self.stride2)

    def _pad(self, xp: Backend, images: Array) -> Array:
        sizes = (size + 2 * self.pad_size for size in images.shape[2:])
        padded = xp.zeros((*images.shape[:2], *sizes), images.dtype)
        padded[self._inside(images)] = images
        return padded

    def _inside(self, images: Array) -> Any:
        return ..., *(slice(self.pad_size, self.pad_size + size) for size in images.shape[2:])

    def _pairs(self, padded: Array) -> Iterator[tuple[Any, Any]]:
        """For each displacement, the parts of the two padded images that meet."""
        margin = self.max_displacement

        def part(*shifts: int) -> Any:
            spans = [slice(margin + by, size - margin + by) for by, size in zip(shifts, padded.shape[2:])]
            return ..., *spans

        here = part(0, 0)
        return ((here, part(*shifts)) for shifts in itertools.product(self._shifts(), repeat=2))

    @cached_property
    def _patches(self) -> Pooling:
        return Pooling.configure(
            {"kernel": (self.kernel_size,) * 2, "stride": (self.stride1,) * 2, "pool_type": "sum"}
        )
