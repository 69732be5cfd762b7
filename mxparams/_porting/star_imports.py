"""The names that `from mxnet.image import *` and its like give.

Many of MXNet's modules have no `__all__`, so a star import hands on whatever they imported, and scripts
use `np`, `nd` or `os` with no import of their own. Our helpers, such as `chain` or `classification`,
must not replace a script's names.
"""

from pkgutil import resolve_name
from types import ModuleType

from mxparams._absent import mxnet_has, mxnet_starred

_NP = "numpy as np"
_IMAGE = ("json", "logging", "random", "warnings", _NP, "mxparams.io", "mxparams.nd")
_WHOLE_IMAGE = (*_IMAGE, "os", "sys", "mxparams.recordio")

# A module that is listed also gets those of its own names that it would load only on first use.
HANDED_ON: dict[str, tuple[str, ...]] = {
    "autograd": ("mxparams.nd.NDArray", "mxparams.sym.Symbol"),
    "executor": (_NP, "copy", "mxparams.ndarray", "mxparams.nd.NDArray"),
    "executor_manager": (_NP, "mxparams.nd", "mxparams.cpu", "mxparams.io.DataDesc"),
    "gluon.nn.conv_layers": (),
    "image": _WHOLE_IMAGE,
    "image.detection": (
        *_IMAGE, "mxparams.image.Augmenter", "mxparams.image.CastAug", "mxparams.image.ColorJitterAug",
        "mxparams.image.ColorNormalizeAug", "mxparams.image.ForceResizeAug", "mxparams.image.HueJitterAug",
        "mxparams.image.ImageIter", "mxparams.image.LightingAug", "mxparams.image.RandomGrayAug",
        "mxparams.image.RandomOrderAug", "mxparams.image.ResizeAug", "mxparams.image.copyMakeBorder",
        "mxparams.image.fixed_crop",
    ),
    "image.image": _WHOLE_IMAGE,
    "initializer": (
        _NP, "json", "logging", "re", "warnings", "math.sqrt", "mxparams.ndarray", "mxparams.random",
        "mxparams.nd.NDArray", "mxparams.nd.load",
    ),
    "lr_scheduler": ("logging", "math.cos", "math.pi"),
    "metric": ("math", "numpy", "collections.OrderedDict"),
    "model": (
        _NP, "logging", "os", "time", "warnings", "collections.namedtuple", "mxparams.Context",
        "mxparams.cpu", "mxparams.io", "mxparams.io.DataDesc", "mxparams.init.Uniform",
        "mxparams.kvstore as kvs", "mxparams.metric", "mxparams.nd", "mxparams.optimizer as opt",
        "mxparams.optimizer.get_updater", "mxparams.sym",
        "mxparams.executor_manager.DataParallelExecutorManager",
    ),
    "module": (),
    "ndarray.ndarray": (),
    "operator": ("mxparams.symbol", "mxparams.nd.NDArray"),
    "recordio": (_NP, "numbers", "struct", "collections.namedtuple"),
    "rnn": (
        _NP, "bisect", "random", "mxparams.init", "mxparams.ndarray", "mxparams.symbol",
        "mxparams.io.DataBatch", "mxparams.io.DataDesc", "mxparams.io.DataIter",
        "mxparams.model.load_checkpoint", "mxparams.model.save_checkpoint",
    ),
    "symbol.symbol": (),
    "test_utils": (
        _NP, "bz2", "gzip", "json", "logging", "os", "struct", "sys", "time", "zipfile",
        "collections.OrderedDict", "numpy.random as rnd", "mxparams as mx", "mxparams.Context",
        "mxparams.current_context", "mxparams.nd.array", "mxparams.sym.Symbol",
    ),
}  # fmt: skip


def match_mxnet(module: ModuleType) -> None:
    """Give one of our modules the `__all__` that makes a star import of it work as in MXNet."""
    path, namespace = module.__name__.partition(".")[2], vars(module)
    if not path or not mxnet_has(module.__name__):
        return
    theirs = set(mxnet_starred(module.__name__))
    names = set(getattr(module, "__all__", [name for name in namespace if name[0] != "_"]))
    if "__all__" not in namespace:  # a list that we wrote holds no helpers
        names = {name for name in names if name in theirs or name[0] == "_"}
    if path in HANDED_ON:
        for entry in HANDED_ON[path]:
            source, _, alias = entry.partition(" as ")
            namespace.setdefault(alias or source.rpartition(".")[2], resolve_name(source))
        names.update(name for name in theirs if hasattr(module, name))
    namespace["__all__"] = sorted(names)
