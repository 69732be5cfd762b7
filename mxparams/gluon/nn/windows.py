"""The options of layers that slide a window over their input."""

from typing import Any, ClassVar

from mxparams.base import numeric_types
from mxparams.gluon.block import HybridBlock
from mxparams.gluon.errors import Mismatch, expect


def per_axis(value: Any, rank: int) -> Any:
    """A number repeated for each axis. Anything else stays as it is."""
    return (value,) * rank if isinstance(value, numeric_types) else value


class Windowed(HybridBlock):
    """A subclass lists its layouts, the default first. They tell the number of axes too."""

    _layouts: ClassVar[tuple[str, ...]]
    _kwargs: dict[str, Any]  # the operator's options

    def _checked_layout(self, layout: str | None) -> str:
        layout = layout or self._layouts[0]
        if layout not in self._layouts:
            raise Mismatch(f"{type(self).__name__} has the layouts {self._layouts}, not {layout!r}")
        return layout

    def _checked_sizes(self, option: str, value: Any) -> Any:
        rank = len(self._layouts[0]) - 2
        sizes = per_axis(value, rank)
        expect(len(sizes) == rank, f"{type(self).__name__}: {option} takes 1 or {rank} numbers, not {value}")
        return sizes


def describe_convolution(layer: Any, weight_shape: Any, options: dict[str, Any]) -> str:
    """The repr of a convolutional layer, without the options that are at their defaults."""
    shown = [
        (f"{weight_shape[1] or None} -> {weight_shape[0]}", True),
        (f"kernel_size={options['kernel']}, stride={options['stride']}", True),
        (f"padding={options['pad']}", any(options["pad"])),
        (f"dilation={options['dilate']}", set(options["dilate"]) != {1}),
        (f"groups={options['num_group']}", options["num_group"] != 1),
        ("bias=False", options["no_bias"]),
        (repr(layer.act), layer.act),
    ]
    return f"{type(layer).__name__}({', '.join(text for text, matters in shown if matters)})"
