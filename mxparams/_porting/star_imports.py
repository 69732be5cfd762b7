"""The names that `from mxnet.image import *` and its like give.

Many of MXNet's modules have no `__all__`, so a star import hands on whatever they imported, and scripts
use `np`, `nd` or `os` with no import of their own. Our helpers, such as `chain` or `classification`,
must not replace a script's names.
"""

from types import ModuleType

from mxparams._absent import mxnet_starred
from mxparams._porting.import_hooks import add_fallback

_NP = "numpy as np"
_IMAGE = ("json", "logging", "random", "warnings", _NP, "mxparams.io", "mxparams.nd")
_WHOLE_IMAGE = (*_IMAGE, "os", "sys", "mxparams.recordio")
_FOR_BOXES = """Augmenter CastAug ColorJitterAug ColorNormalizeAug ForceResizeAug HueJitterAug ImageIter
    LightingAug RandomGrayAug RandomOrderAug ResizeAug copyMakeBorder fixed_crop"""

# A module that is listed also gets those of its own names that it would load only on first use.
HANDED_ON: dict[str, tuple[str, ...]] = {
    "autograd": ("mxparams.nd.NDArray", "mxparams.sym.Symbol"),
    "executor": (_NP, "copy", "mxparams.ndarray", "mxparams.nd.NDArray"),
    "executor_manager": (_NP, "mxparams.nd", "mxparams.cpu", "mxparams.io.DataDesc"),
    "gluon.nn.conv_layers": (),
    "image": _WHOLE_IMAGE,
    "image.detection": (*_IMAGE, *(f"mxparams.image.image.{name}" for name in _FOR_BOXES.split())),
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
        "collections.OrderedDict", "numpy.random as rnd", "numpy.testing as npt", "mxparams as mx",
        "mxparams.Context", "mxparams.current_context", "mxparams.nd.array", "mxparams.sym.Symbol",
    ),
}  # fmt: skip


def match_on_first_use(module: ModuleType) -> None:
    """Have one of our modules offer what MXNet's hands on, and the `__all__` that goes with that."""
    path, namespace = module.__name__.partition(".")[2], vars(module)
    if "__all__" in namespace and path not in HANDED_ON:
        return
    entries = (entry.partition(" as ") for entry in HANDED_ON.get(path, ()))
    sources = {alias or source.rpartition(".")[2]: source for source, _, alias in entries}
    written, lazy = namespace.pop("__all__", None), namespace.get("__getattr__")

    def own_names() -> set[str]:
        """A list that we wrote holds no helpers."""
        if written is not None:
            return set(written)
        try:
            names = lazy("__all__") if lazy else namespace
        except AttributeError:
            names = namespace
        theirs = mxnet_starred(module.__name__)
        return {name for name in names if name in theirs or (name[0] == "_" and names is not namespace)}

    def supply(name: str) -> None:
        if name in sources:
            from pkgutil import resolve_name  # slow to import

            namespace[name] = resolve_name(sources[name])
        elif name == "__all__":
            names = own_names()
            if path in HANDED_ON:
                names.update(name for name in mxnet_starred(module.__name__) if hasattr(module, name))
            namespace["__all__"] = sorted(names)

    add_fallback(module, supply)
