"""MXNet 1.9.1's Python and Java interfaces on NumPy and CuPy.

Every name is imported on first use. That keeps start-up short, and lets a script set
`OMP_NUM_THREADS` before NumPy loads even when `mxparams run` started it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mxparams.version import MXNET_VERSION

if TYPE_CHECKING:  # for editors; the tables below do the same when the program runs
    from mxparams import (
        autograd,
        callback,
        context,
        gluon,
        image,
        io,
        javaapi,
        lr_scheduler,
        metric,
        model,
        operator,
        optimizer,
        random,
        recordio,
        rnn,
    )
    from mxparams import initializer as init
    from mxparams import kvstore as kv
    from mxparams import module as mod
    from mxparams import ndarray as nd
    from mxparams import symbol as sym
    from mxparams import visualization as viz
    from mxparams.attribute import AttrScope
    from mxparams.context import Context, cpu, cpu_pinned, current_context, gpu, num_gpus
    from mxparams.initializer import (
        Bilinear,
        Constant,
        Initializer,
        Load,
        Mixed,
        Normal,
        One,
        Uniform,
        Xavier,
        Zero,
    )
    from mxparams.javaapi import IdentityAttachKLSparseRegParam, MakeLossParam, execute
    from mxparams.ops.errors import MXNetError
    from mxparams.optimizer import GpuRmsprop, RmspropParams
    from mxparams.porting.alias import install
    from mxparams.training import StateEntry, Trigger

# Libraries compare `mxnet.__version__`, and `mxnet` is this same module. Ours is `version.VERSION`.
__version__ = MXNET_VERSION

_SHORT_NAMES = {
    "img": "image",
    "init": "initializer",
    "kv": "kvstore",
    "mod": "module",
    "mon": "monitor",
    "nd": "ndarray",
    "np": "numpy",
    "npx": "numpy_extension",
    "rnd": "random",
    "sym": "symbol",
    "viz": "visualization",
}
_MEMBERS = {
    "attribute": ["AttrScope"],
    "context": ["Context", "cpu", "cpu_pinned", "current_context", "gpu", "num_gpus"],
    "initializer": [
        "Bilinear",
        "Constant",
        "Initializer",
        "Load",
        "Mixed",
        "Normal",
        "One",
        "Uniform",
        "Xavier",
        "Zero",
    ],
    "javaapi": ["IdentityAttachKLSparseRegParam", "MakeLossParam", "execute"],
    "ops.errors": ["MXNetError"],
    "optimizer": ["GpuRmsprop", "RmspropParams"],
    "porting.alias": ["install", "load_ipython_extension"],
    "training": ["StateEntry", "Trigger"],
    "util": [
        "is_np_array",
        "is_np_shape",
        "np_array",
        "np_shape",
        "set_np_shape",
        "use_np",
        "use_np_array",
        "use_np_shape",
    ],
}
_HOMES = {member: home for home, members in _MEMBERS.items() for member in members}
# A star import of these would hide NumPy, or a script's own modules.
_NOT_STARRED = ("np", "numpy", "absent", "formats", "frontend", "ops", "porting", "training", "version")


def _public_names() -> list[str]:
    import pkgutil

    modules = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    return sorted({*modules, *_SHORT_NAMES, *_HOMES})


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return [public for public in _public_names() if public not in _NOT_STARRED]
    if name in _HOMES:
        value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    elif name in _public_names():
        value = import_module(f"{__name__}.{_SHORT_NAMES.get(name, name)}")
    else:
        raise import_module(f"{__name__}.absent").missing(__name__, name)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_public_names()})
