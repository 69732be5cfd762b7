"""`mx.npx`: the operators of networks for `mx.np` arrays, and the switches that turn those arrays on."""

from importlib import import_module as _import_module
from typing import Any

from mxparams import random as _random
from mxparams import util as _util
from mxparams._frontend.numpy.modules import fill_npx as _fill_npx
from mxparams.context import Context, cpu, cpu_pinned, current_context, gpu, gpu_memory_info, num_gpus  # noqa: F401
from mxparams.ndarray import numpy_array as _front
from mxparams.ndarray import saving as _saving
from mxparams.ndarray import waitall as waitall
from mxparams.util import is_np_array, is_np_shape, reset_np, set_np, use_np, use_np_shape  # noqa: F401

_fill_npx(globals(), _front.ndarray, _front.array_function)


def _seed(seed: int, ctx: Any = "all") -> None:
    """Seed the random numbers of every device, or of one."""
    _random.seed(seed, ctx)


_image_operator = globals()["image"].__getattr__


def _image_member(name: str) -> Any:
    """`npx.image` has its operators, and all of `mx.image` too."""
    try:
        return _image_operator(name)
    except AttributeError:
        if name.startswith("_") or not hasattr(pictures := _import_module("mxparams.image"), name):
            raise
        return getattr(pictures, name)


globals()["random"].seed = _seed
globals()["image"].__getattr__ = _image_member


def save(file: Any, arr: Any) -> None:
    """Save an array, a list of arrays or a dict of them. If that fails, an existing file stays whole."""
    with _util.np_shape():
        _saving.save(file, arr)


def load(file: Any) -> Any:
    """The arrays in a file: a dict if they have names, and otherwise a list."""
    with _util.np_shape():
        found = _saving.load(file)
    if isinstance(found, dict):
        return {name: array.as_np_ndarray() for name, array in found.items()}
    return [array.as_np_ndarray() for array in found]
