"""Layers that keep the maximum or the mean of each window.

`strides` is by default the window's size. With `ceil_mode`, a last window that overhangs counts too.
"""

from typing import Any, ClassVar

from mxparams.gluon.nn.windows import Windowed, per_axis

_MAX, _MEAN = "max", "avg"
_1D, _2D, _3D = ("NCW", "NWC"), ("NCHW", "NHWC"), ("NCDHW", "NDHWC")


class _Pooling(Windowed):
    """The layer around Pooling. `pool_size` has a size for each axis."""

    def __init__(
        self,
        pool_size: Any,
        strides: Any,
        padding: Any,
        ceil_mode: bool,
        global_pool: bool,
        pool_type: str,
        layout: str,
        count_include_pad: bool | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        window = dict(kernel=pool_size, stride=pool_size if strides is None else strides, pad=padding)
        self._kwargs = {key: per_axis(value, len(pool_size)) for key, value in window.items()}
        self._kwargs |= dict(global_pool=global_pool, pool_type=pool_type, layout=layout)
        self._kwargs["pooling_convention"] = "full" if ceil_mode else "valid"
        if count_include_pad is not None:
            self._kwargs |= dict(count_include_pad=count_include_pad)

    def __repr__(self) -> str:
        options = self._kwargs | {"ceil_mode": self._kwargs["pooling_convention"] == "full"}
        labels = {"kernel": "size", "pad": "padding"}
        keys = ("kernel", "stride", "pad", "ceil_mode", "global_pool", "pool_type", "layout")
        shown = ", ".join(f"{labels.get(key, key)}={options[key]}" for key in keys)
        return f"{type(self).__name__}({shown})"

    def _alias(self) -> str:
        return "pool"

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return F.Pooling(x, **self._kwargs, name="fwd")


class _Local(_Pooling):
    _kind: ClassVar[str]
    # MXNet's classes differ in the order of the options that follow `padding`.
    _last_options: ClassVar[tuple[str, ...]] = ("layout", "ceil_mode")

    def __init__(
        self, pool_size: Any = 2, strides: Any = None, padding: Any = 0, *args: Any, **kwargs: Any
    ) -> None:
        """Further options: `layout`, `ceil_mode=False` and, for a mean, `count_include_pad=True`."""
        if len(args) > len(self._last_options):
            raise TypeError(f"{type(self).__name__} takes only {self._last_options} after padding")
        options = dict(kwargs)
        for name, value in zip(self._last_options, args):
            if name in options:
                raise TypeError(f"{type(self).__name__} got {name} both by position and by name")
            options[name] = value
        if self._kind == _MEAN:
            options.setdefault("count_include_pad", True)
        layout, ceil_mode = self._checked_layout(options.pop("layout", None)), options.pop("ceil_mode", False)
        sizes = self._checked_sizes("pool_size", pool_size)
        super().__init__(sizes, strides, padding, ceil_mode, False, self._kind, layout, **options)


class _Global(_Pooling):
    _kind: ClassVar[str]

    def __init__(self, layout: str | None = None, **kwargs: Any) -> None:
        ones, layout = self._checked_sizes("pool_size", 1), self._checked_layout(layout)
        super().__init__(
            ones, ones, 0, ceil_mode=True, global_pool=True, pool_type=self._kind, layout=layout, **kwargs
        )


class MaxPool1D(_Local):
    """The maximum of each window of a sequence."""

    _kind, _layouts = _MAX, _1D


class MaxPool2D(_Local):
    """The maximum of each window of an image."""

    _kind, _layouts = _MAX, _2D


class MaxPool3D(_Local):
    """The maximum of each window of a volume."""

    _kind, _layouts, _last_options = _MAX, _3D, ("ceil_mode", "layout")


class AvgPool1D(_Local):
    """The mean of each window of a sequence."""

    _kind, _layouts, _last_options = _MEAN, _1D, ("layout", "ceil_mode", "count_include_pad")


class AvgPool2D(_Local):
    """The mean of each window of an image."""

    _kind, _layouts, _last_options = _MEAN, _2D, ("ceil_mode", "layout", "count_include_pad")


class AvgPool3D(_Local):
    """The mean of each window of a volume."""

    _kind, _layouts, _last_options = _MEAN, _3D, AvgPool2D._last_options


class GlobalMaxPool1D(_Global):
    """The maximum of each channel of a sequence."""

    _kind, _layouts = _MAX, _1D


class GlobalMaxPool2D(_Global):
    """The maximum of each channel of an image."""

    _kind, _layouts = _MAX, _2D


class GlobalMaxPool3D(_Global):
    """The maximum of each channel of a volume."""

    _kind, _layouts = _MAX, _3D


class GlobalAvgPool1D(_Global):
    """The mean of each channel of a sequence."""

    _kind, _layouts = _MEAN, _1D


class GlobalAvgPool2D(_Global):
    """The mean of each channel of an image."""

    _kind, _layouts = _MEAN, _2D


class GlobalAvgPool3D(_Global):
    """The mean of each channel of a volume."""

    _kind, _layouts = _MEAN, _3D
