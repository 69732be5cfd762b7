"""Convolutions and their transposes, on 1, 2 or 3 axes."""

from typing import Any

from mxparams import symbol
from mxparams.base import numeric_types
from mxparams.gluon.block import HybridBlock
from mxparams.gluon.errors import expect
from mxparams.gluon.nn import pooling
from mxparams.gluon.nn.activations import optional_activation
from mxparams.gluon.nn.windows import Windowed, describe_convolution, per_axis


def __getattr__(name: str) -> Any:
    if "Pool" not in name:  # scripts import the pooling layers from here too
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(pooling, name)


def _infer_weight_shape(op_name: str, data_shape: Any, kwargs: dict[str, Any]) -> Any:
    """The shapes of an operator's inputs, with 0 where unknown. Scripts' own layers import it."""
    layer = getattr(symbol, op_name)(symbol.var("data", shape=data_shape), **kwargs)
    return layer.infer_shape_partial()[0]


class _Conv(Windowed):
    """The layer around Convolution or Deconvolution. `kernel_size` has a size for each axis."""

    def __init__(
        self,
        channels: int,
        kernel_size: Any,
        strides: Any,
        padding: Any,
        dilation: Any,
        groups: int,
        layout: str,
        in_channels: int = 0,
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: Any = None,
        bias_initializer: Any = "zeros",
        op_name: str = "Convolution",
        adj: Any = None,
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        super().__init__(prefix, params)
        expect(
            groups > 0 and channels % groups == in_channels % groups == 0,
            f"{self.name}: groups={groups} must divide channels={channels} and in_channels={in_channels}",
        )
        self._channels, self._in_channels, self._op_name = channels, in_channels, op_name
        window = dict(kernel=kernel_size, stride=strides, dilate=dilation, pad=padding)
        self._kwargs = {key: per_axis(value, len(kernel_size)) for key, value in window.items()}
        self._kwargs |= dict(num_filter=channels, num_group=groups, no_bias=not use_bias, layout=layout)
        if adj is not None:
            self._kwargs["adj"] = adj

        whole, grouped = (in_channels, channels) if op_name == "Deconvolution" else (channels, in_channels)
        sizes = [whole, *kernel_size]
        sizes.insert(layout.index("C"), grouped // groups)
        shape = tuple(map(int, sizes))
        deferred = dict(allow_deferred_init=True)
        self.weight = self.params.get("weight", init=weight_initializer, shape=shape, **deferred)
        self.bias = None
        if use_bias:
            self.bias = self.params.get("bias", init=bias_initializer, shape=int(channels), **deferred)
        with self.name_scope():
            self.act = optional_activation(activation)

    def __repr__(self) -> str:
        return describe_convolution(self, self.weight.shape, self._kwargs)

    def _alias(self) -> str:
        return "conv"

    def hybrid_forward(self, F: Any, x: Any, weight: Any, bias: Any = None) -> Any:
        y = getattr(F, self._op_name)(x, weight, bias, **self._kwargs, name="fwd")
        return y if self.act is None else self.act(y)


class _FixedRank(_Conv):
    """Its `_layouts` tell the number of axes, so `kernel_size` may be one number too."""

    def __init__(
        self,
        channels: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        layout: str | None = None,
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: Any = None,
        bias_initializer: Any = "zeros",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        """`channels` filters. Each option of the window is one number, or one for each axis.

        `in_channels` may be left at 0 for the first batch to settle.
        """
        super().__init__(
            channels,
            self._checked_sizes("kernel_size", kernel_size),
            strides,
            padding,
            dilation,
            groups,
            self._checked_layout(layout),
            in_channels,
            activation,
            use_bias,
            weight_initializer,
            bias_initializer,
            **kwargs,
        )


class _Transposed(_FixedRank):
    def __init__(
        self,
        channels: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """`output_padding` lengthens each axis at its end. From `dilation` on, the options are `Conv2D`'s."""
        self.outpad = self._checked_sizes("output_padding", output_padding)
        kwargs = {"op_name": "Deconvolution", "adj": self.outpad} | kwargs
        super().__init__(channels, kernel_size, strides, padding, *args, **kwargs)


class Conv1D(_FixedRank):
    """A convolution along sequences."""

    _layouts = ("NCW",)


class Conv2D(_FixedRank):
    """A convolution over images."""

    _layouts = ("NCHW", "NHWC")


class Conv3D(_FixedRank):
    """A convolution through volumes."""

    _layouts = ("NCDHW", "NDHWC")


class Conv1DTranspose(_Transposed):
    """The transpose of `Conv1D`: its strides enlarge the input."""

    _layouts = Conv1D._layouts


class Conv2DTranspose(_Transposed):
    """The transpose of `Conv2D`: its strides enlarge the input."""

    _layouts = Conv2D._layouts


class Conv3DTranspose(_Transposed):
    """The transpose of `Conv3D`: its strides enlarge the input."""

    _layouts = Conv3D._layouts


class ReflectionPad2D(HybridBlock):
    """Mirrors images at their edges. `padding` is one width, or the 8 of `mx.nd.pad`."""

    def __init__(self, padding: Any = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._padding: Any = (0,) * 4 + (padding,) * 4 if isinstance(padding, numeric_types) else padding
        expect(len(self._padding) == 8, f"ReflectionPad2D: padding takes 1 or 8 numbers, not {padding}")

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return F.pad(x, pad_width=self._padding, mode="reflect")
