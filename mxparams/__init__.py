"""MXNet 1.9.1's Python and Java interfaces on NumPy and CuPy.

Every name is imported on first use. That keeps start-up short, and lets a script set
`OMP_NUM_THREADS` before NumPy loads even when `mxparams run` started it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mxparams.version import MXNET_VERSION

if TYPE_CHECKING:  # for editors; the tables below do the same when the program runs
    from mxparams import (
        autograd as autograd,
        callback as callback,
        context as context,
        gluon as gluon,
        image as image,
        initializer as initializer,
        io as io,
        javaapi as javaapi,
        kvstore as kvstore,
        lr_scheduler as lr_scheduler,
        metric as metric,
        model as model,
        module as module,
        ndarray as ndarray,
        operator as operator,
        optimizer as optimizer,
        random as random,
        recordio as recordio,
        rnn as rnn,
        symbol as symbol,
        visualization as visualization,
    )
    from mxparams.attribute import AttrScope as AttrScope
    from mxparams.context import (
        Context as Context,
        cpu as cpu,
        cpu_pinned as cpu_pinned,
        current_context as current_context,
        gpu as gpu,
        num_gpus as num_gpus,
    )
    from mxparams.initializer import (
        Bilinear as Bilinear,
        Constant as Constant,
        Initializer as Initializer,
        Load as Load,
        Mixed as Mixed,
        Normal as Normal,
        One as One,
        Uniform as Uniform,
        Xavier as Xavier,
        Zero as Zero,
    )
    from mxparams.javaapi import (
        IdentityAttachKLSparseRegParam as IdentityAttachKLSparseRegParam,
        MakeLossParam as MakeLossParam,
        execute as execute,
    )
    from mxparams.ops.errors import MXNetError as MXNetError
    from mxparams.optimizer import GpuRmsprop as GpuRmsprop, RmspropParams as RmspropParams
    from mxparams.porting.alias import install as install
    from mxparams.training import StateEntry as StateEntry, Trigger as Trigger

    init = initializer
    kv = kvstore
    mod = module
    nd = ndarray
    sym = symbol
    viz = visualization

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
_NOT_STARRED = (
    "np",
    "numpy",
    "absent",
    "formats",
    "frontend",
    "ops",
    "porting",
    "scala",
    "training",
    "version",
)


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
