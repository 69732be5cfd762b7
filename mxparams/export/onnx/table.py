"""The table of ONNX rules.

A rule is `rule(op, *inputs)` on Tensors, and returns what `op.forward` would. Like that, it may ask by
keyword for `out_shape`, where None is a size that may change, and for `out_dtype`.
"""

from types import SimpleNamespace
from typing import Any

from mxparams.export.onnx import xp
from mxparams.export.onnx.tensor import Tensor
from mxparams.export.rules import Rules
from mxparams.ops.errors import Unsupported

rule = Rules("ONNX")
_BEYOND_ONNX = ("erfinv", "gamma", "gammaln", "_npi_lcm", "_npi_lcm_scalar")  # among element-wise operators


class _Tracer:
    """`xp`, but no module, so that operators ask it for SciPy's functions too."""

    def __getattr__(self, name: str) -> Any:
        return getattr(xp, name)


def traced(op: Any, *inputs: Tensor, out_shape: Any = None, out_dtype: Any = None) -> Any:
    """The rule that runs an operator's own `forward`. It is the default for element-wise operators."""
    extras = dict(out_shape=out_shape, out_dtype=out_dtype, training=False, memo=SimpleNamespace(), rng=None)
    try:
        return op.forward(_Tracer(), *inputs, **{name: extras[name] for name in op.schema().forward_needs})
    except (AttributeError, TypeError) as error:  # it needs more of NumPy or SciPy than `xp` has
        raise Unsupported("") from error


def rule_for(declaration: Any) -> Any:
    """An operator's rule, if it has one."""
    is_traced = declaration.elementwise and declaration.name not in _BEYOND_ONNX
    return rule.find(declaration) or (traced if is_traced else None)


def supported(condition: object, what: str) -> None:
    """Refuse options for which there is no rule."""
    if not condition:
        raise Unsupported(what)
