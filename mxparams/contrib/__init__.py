"""MXNet's `contrib` package. Each part is imported on first use."""

from mxparams import _lazy

__getattr__, __dir__ = _lazy.attach(__name__, {"nd": "ndarray", "sym": "symbol", "quant": "quantization"})
