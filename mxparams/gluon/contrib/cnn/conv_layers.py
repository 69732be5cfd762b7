"""Convolutions that learn where to look."""

import math
from typing import Any

from mxparams.gluon.errors import expect
from mxparams.gluon.nn.activations import optional_activation
from mxparams.gluon.nn.windows import Windowed, describe_convolution


class DeformableConvolution(Windowed):
    """A `Conv2D` whose taps are moved by offsets, which a second convolution computes from the input.

    Each of `num_deformable_group` groups of channels has offsets of its own.
    """

    _layouts = ("NCHW", "NHWC")
    _values_per_tap = 2
    _parameter_order = ("offset", "deformable_conv")  # a seed's numbers are drawn in this order

    def __init__(
        self,
        channels: int,
        kernel_size: Any = (1, 1),
        strides: Any = (1, 1),
        padding: Any = (0, 0),
        dilation: Any = (1, 1),
        groups: int = 1,
        num_deformable_group: int = 1,
        layout: str = "NCHW",
        use_bias: bool = True,
        in_channels: int = 0,
        activation: str | None = None,
        weight_initializer: Any = None,
        bias_initializer: Any = "zeros",
        offset_weight_initializer: Any = "zeros",
        offset_bias_initializer: Any = "zeros",
        offset_use_bias: bool = True,
        op_name: str | None = None,
        adj: Any = None,
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        super().__init__(prefix, params)
        expect(not adj, f"{self.name}: adj is an option of transposed convolutions only")
        self._channels, self._in_channels = channels, in_channels
        window = dict(kernel=kernel_size, stride=strides, dilate=dilation, pad=padding)
        shared = {key: self._checked_sizes(key, value) for key, value in window.items()}
        shared |= dict(num_group=groups, layout=self._checked_layout(layout))
        self._taps = math.prod(shared["kernel"]) * num_deformable_group
        offsets = self._taps * self._values_per_tap
        self._kwargs_offset = shared | dict(num_filter=offsets, no_bias=not offset_use_bias)
        self._kwargs_deformable_conv = shared | dict(
            num_filter=channels, no_bias=not use_bias, num_deformable_group=num_deformable_group
        )

        parts = {
            "offset": (offsets, offset_weight_initializer, offset_use_bias, offset_bias_initializer),
            "deformable_conv": (channels, weight_initializer, use_bias, bias_initializer),
        }
        for part in self._parameter_order:
            filters, weight_init, has_bias, bias_init = parts[part]
            depth = in_channels // groups if part == "offset" else 0  # MXNet always defers the other
            weight = self._parameter(f"{part}_weight", (filters, depth, *shared["kernel"]), weight_init)
            bias = self._parameter(f"{part}_bias", (filters,), bias_init) if has_bias else None
            setattr(self, f"{part}_weight", weight)
            setattr(self, f"{part}_bias", bias)
        with self.name_scope():
            self.act = optional_activation(activation or None)

    def _parameter(self, name: str, shape: Any, init: Any) -> Any:
        return self.params.get(name, shape=shape, init=init, allow_deferred_init=True)

    def __repr__(self) -> str:
        weight = self._reg_params["deformable_conv_weight"]
        return describe_convolution(self, weight.shape, self._kwargs_deformable_conv)

    def _alias(self) -> str:
        return "deformable_conv"

    def hybrid_forward(
        self,
        F: Any,
        x: Any,
        offset_weight: Any,
        deformable_conv_weight: Any,
        offset_bias: Any = None,
        deformable_conv_bias: Any = None,
    ) -> Any:
        guidance = F.Convolution(x, offset_weight, offset_bias, **self._kwargs_offset)
        y = self._deformed(F, x, guidance, deformable_conv_weight, deformable_conv_bias)
        return y if self.act is None else self.act(y)

    def _deformed(self, F: Any, x: Any, guidance: Any, *weights: Any) -> Any:
        options = self._kwargs_deformable_conv
        return F.contrib.DeformableConvolution(x, guidance, *weights, **options, name="fwd")


class ModulatedDeformableConvolution(DeformableConvolution):
    """A `DeformableConvolution` that also scales each tap, by a factor between 0 and 2."""

    _values_per_tap = 3
    _parameter_order = ("deformable_conv", "offset")

    def _alias(self) -> str:
        return "modulated_deformable_conv"

    def _deformed(self, F: Any, x: Any, guidance: Any, *weights: Any) -> Any:
        offsets = F.slice_axis(guidance, 1, 0, 2 * self._taps)
        factors = 2 * F.sigmoid(F.slice_axis(guidance, 1, 2 * self._taps, 3 * self._taps))
        options = self._kwargs_deformable_conv
        return F.contrib.ModulatedDeformableConvolution(x, offsets, factors, *weights, **options, name="fwd")
