"""Enlarging images by a whole factor."""

import itertools
from typing import Literal

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.nn.convolution import Deconvolution
from mxparams.ops.nn.pooling import Pooling
from mxparams.ops.options import NonNegative, Positive, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known


@operator("UpSampling")
class UpSampling(Operator):
    """Enlarges images `scale` times: by repeating pixels, or ("bilinear") with a filter for each channel.

    "nearest" takes any number of inputs, brings them all to the first one's new size, and joins or sums them.
    """

    scale: Positive
    num_filter: NonNegative = 0
    sample_type: Literal["bilinear", "nearest"]
    multi_input_mode: Literal["concat", "sum"] = "concat"
    num_args: Positive
    workspace: NonNegative = 512

    count_option = "num_args"
    initial_values = dict.fromkeys(("weight", "arg1"), '["bilinear", {}]')  # MXNet marks any second input
    accepts = FLOATS
    widens_half = True

    def list_inputs(self) -> tuple[str, ...]:
        return ("data", "weight") if self.sample_type == "bilinear" else super().list_inputs()

    def infer_shape(self, shapes: Shapes) -> None:
        images = self.input_names[:1] if self.sample_type == "bilinear" else self.input_names
        batch, channels, height, width = shapes.of_rank(images[0], 4)
        size = (height * self.scale, width * self.scale)
        if self.sample_type == "bilinear":
            shapes.weight = (channels, 1, self._kernel(), self._kernel())
            require(
                not known(channels) or self.num_filter in (0, channels),
                f"num_filter is {self.num_filter}, but data has {channels} channels",
            )
        for name in images[1:]:
            _, own, *own_size = shapes.of_rank(name, 4)
            setattr(shapes, name, (batch, channels if self.multi_input_mode == "sum" else own, *own_size))
            require(
                all(not known(new, old) or new % old == 0 for new, old in zip(size, own_size)),
                f"{name} has size {tuple(own_size)}, which does not divide the output's size {size}",
            )
            channels += own if self.multi_input_mode == "concat" else 0
        shapes.out = (batch, channels, *size)

    def forward(self, xp: Backend, *data: Array, out_shape: Shape) -> Array:
        if self.sample_type == "bilinear":
            return self._deconvolution(data[1]).forward(xp, *data)
        enlarged = [
            image.repeat(across, axis=3).repeat(down, axis=2)
            for image, (down, across) in ((image, _factors(image.shape, out_shape)) for image in data)
        ]
        if self.multi_input_mode == "sum" or len(enlarged) == 1:
            return sum(enlarged[1:], enlarged[0])
        return xp.concatenate(enlarged, axis=1)

    def backward(
        self, xp: Backend, grad: Array, inputs: list[Array], wanted: list[bool]
    ) -> tuple[Array, ...]:
        if self.sample_type == "bilinear":
            return self._deconvolution(inputs[1]).backward(xp, grad, inputs[0], inputs[1], wanted)
        found = []
        for image, end in zip(inputs, itertools.accumulate(image.shape[1] for image in inputs)):
            own = grad if self.multi_input_mode == "sum" else grad[:, end - image.shape[1] : end]
            factors = _factors(image.shape, grad.shape)
            found.append(
                Pooling.configure({"kernel": factors, "stride": factors, "pool_type": "sum"}).forward(xp, own)
            )
        return tuple(found)

    def _kernel(self) -> int:
        return 2 * self.scale - self.scale % 2

    def _deconvolution(self, weight: Array) -> Deconvolution:
        sizes = {"kernel": self._kernel(), "stride": self.scale, "pad": self.scale // 2}
        filters = {"num_filter": len(weight), "num_group": len(weight)}
        return Deconvolution.configure({name: (size, size) for name, size in sizes.items()} | filters)


def _factors(small: Shape, large: Shape) -> tuple[int, int]:
    return large[2] // small[2], large[3] // small[3]
