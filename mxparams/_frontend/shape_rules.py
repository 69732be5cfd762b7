"""MXNet's old rules for shapes. The operators state true shapes, and know nothing of these."""

from collections.abc import Iterable
from typing import Any

from mxparams.executor import modes
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Shape
from mxparams.ops.shapes import UNKNOWN, ShapeRules, known

# These give (1,) for a scalar, and want it of a label or an index, even under `np_shape`.
_WITHOUT_SCALARS = frozenset(
    """sum mean prod nansum nanprod max min norm moments _square_sum argmax argmin argmax_channel pick squeeze
    dot _sample_multinomial _random_pdf_dirichlet SoftmaxOutput
    SVMOutput _linalg_sumlogdiag""".split()
)


class _NumpyShapes(ShapeRules):
    """The rules inside `mx.np_shape()`."""

    def stored(self, shape: Shape, op: Any = None, name: str = "") -> Shape:
        if shape or op is None or op.name not in _WITHOUT_SCALARS:
            return shape
        is_output = name not in op.input_names and not getattr(op, "keepdims", False)
        return (1,) if is_output or name in op.index_inputs else ()


class _ClassicShapes(ShapeRules):
    """The default: 0 and () mean unknown, and a scalar has the shape (1,)."""

    unknown_spelling = "outside mx.np_shape(), 0 and () mean unknown"

    def with_scalars(self) -> ShapeRules:
        return NUMPY

    def from_user(self, shape: Iterable[int] | None) -> Shape | None:
        return None if shape is None else tuple(UNKNOWN if n in (0, -1) else int(n) for n in shape) or None

    def to_user(self, shape: Shape | None) -> Shape | None:
        return shape if shape and known(*shape) else tuple(0 if n is UNKNOWN else n for n in shape or ())

    def stored(self, shape: Shape, op: Any = None, name: str = "") -> Shape:
        return shape or (1,)

    def check(self, op: Any, shapes: Shapes) -> None:
        if op.name == "tile":
            require(0 not in op.reps, f"reps {op.reps} must not have a 0")
        elif op.name == "_arange":
            start, stop = (0, op.start) if op.stop is None else (op.start, op.stop)
            require(shapes.out[0], f"start {start}, stop {stop} and step {op.step} give no values")
        elif op.name in ("depth_to_space", "space_to_depth"):
            require(all(n for n in shapes.data if known(n)), f"data of shape {shapes.data} is empty")


NUMPY, CLASSIC = _NumpyShapes(), _ClassicShapes()
modes.set_default_shape_rules(CLASSIC)


def is_np_shape() -> bool:
    """Whether `()` is the shape of a scalar and 0 a real size, as in NumPy."""
    return modes.current.mode.shape_rules is not CLASSIC


def set_np_shape(active: int) -> bool:
    """Turn NumPy's shape rules on or off for this thread, and return the previous setting.

    With 2 they are on for new threads too, until they are turned off.
    """
    previous = modes.switch("shape_rules", NUMPY if active else CLASSIC)
    if active in (0, 2):
        modes.set_default_shape_rules(NUMPY if active else CLASSIC)
    return previous is not CLASSIC


def np_shape(active: bool = True) -> modes.switched:
    """NumPy's shape rules inside a `with` block."""
    return modes.switched(shape_rules=NUMPY if active else CLASSIC)
