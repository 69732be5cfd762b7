"""Making `import mxnet` give mxparams, in this process and in its children."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

from mxparams._porting.disguise import look_like_mxnet
from mxparams._porting.old_numpy import restore_numpy_names
from mxparams.ops.errors import MXNetError

_HERE = os.path.dirname(os.path.abspath(__file__))
CHILD_PATH = os.path.join(_HERE, "child_path")
# It is not put on PYTHONPATH, where it would mislead the pip of another environment.
METADATA_PATH = os.path.join(_HERE, "metadata")


def _real_name(name: str) -> str:
    return name.replace("mxnet", "mxparams", 1)


class _Alias:
    """An import finder and loader that offers mxparams' own module objects under the name `mxnet`."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] != "mxnet":
            return None
        real_name = _real_name(name)
        loaded = sys.modules.get(real_name)  # one that was made at run time has no spec
        real = loaded.__spec__ if loaded else find_spec(real_name)
        if not loaded and not real:
            return None
        spec = ModuleSpec(name, self)  # type: ignore[arg-type]  # importlib.abc is slow to import
        if real:
            spec.origin, spec.submodule_search_locations = real.origin, real.submodule_search_locations
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Let Python make a throwaway module. Given the real one, it would overwrite its `__spec__`."""

    def exec_module(self, module: ModuleType) -> None:
        """An import gives whatever is in `sys.modules` after this."""
        sys.modules[module.__name__] = import_module(_real_name(module.__name__))


class _LeftOutModules:
    """The last import finder. It says so if a module that no other has found is one that MXNet has."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> None:
        if not name.startswith("mxparams."):
            return
        from mxparams import _absent

        if _absent.mxnet_has(name):
            # Under our own name, `from mxnet import misc` would replace the message with Python's.
            raise ModuleNotFoundError(_absent.left_out(name), name=_absent.as_in_mxnet(name))


_MXNET = _Alias()


def install() -> None:
    """Make `import mxnet` give mxparams, looking like MXNet, and restore what old code needs of NumPy.

    Child processes inherit it. Calling it again does no harm.
    """
    imported = sys.modules.get("mxnet")
    if imported is not None and imported is not sys.modules["mxparams"]:
        raise MXNetError(f"install() must come before `import mxnet`, which already gave {imported!r}")
    if _MXNET not in sys.meta_path:
        sys.meta_path.insert(0, _MXNET)
        sys.meta_path.append(_LeftOutModules)
    restore_numpy_names()
    look_like_mxnet()
    if METADATA_PATH not in sys.path:
        sys.path.insert(1, METADATA_PATH)
    _reach_children()


def _reach_children() -> None:
    # subprocess passes on the environment, and multiprocessing passes on sys.path.
    os.environ["MXPARAMS_ALIAS_PREFIX"] = sys.prefix  # by which a child knows if it is another Python
    inherited = os.environ.get("PYTHONPATH")
    folders = inherited.split(os.pathsep) if inherited else []
    if CHILD_PATH not in folders:
        os.environ["PYTHONPATH"] = os.pathsep.join([CHILD_PATH, *folders])
    if CHILD_PATH not in sys.path:
        sys.path.insert(1, CHILD_PATH)  # after the script's folder, before any real MXNet


def load_ipython_extension(ipython: object) -> None:
    """What `%load_ext mxparams` calls."""
    install()
