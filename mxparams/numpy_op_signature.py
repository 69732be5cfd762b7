"""From an operator's name to its function in `mx.np` or `mx.npx`."""

from typing import Any

from mxparams import numpy, numpy_extension


def _get_builtin_op(op_name: str) -> Any:
    """The function for a name such as `_np_sum` or `_npx__image_crop`. Other operators have none."""
    for prefix, module in (
        ("_npx__image_", vars(numpy_extension)["image"]),
        ("_npx_", numpy_extension),
        ("_np_", numpy),
    ):
        if op_name.startswith(prefix):
            return getattr(module, op_name.removeprefix(prefix))
    return None
