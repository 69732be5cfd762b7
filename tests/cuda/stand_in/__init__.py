"""A strict imitation of CuPy with two GPUs, so that faults in GPU code show on a machine without one.

Its arrays keep NumPy arrays hidden inside. It offers only the names and parameters that the installed CuPy
has, refuses what CuPy refuses, counts each wait for the device, and runs our kernels' own C++ source.
`pytest --stand-in` puts it in CuPy's place.
"""

import json
import sys
from importlib import import_module
from types import ModuleType

from tests.cuda.stand_in import arrays, device, kernels, library
from tests.processes import run_python

WRITTEN = {
    "cupy": {
        "ndarray": arrays.ndarray,
        "ElementwiseKernel": kernels.ElementwiseKernel,
        "ReductionKernel": kernels.ReductionKernel,
        "get_default_memory_pool": device.MemoryPool,
        **library.TRANSFERS,
    },
    "cupy.cuda": {"Device": device.Device},
    "cupy.cuda.runtime": {"getDeviceCount": lambda: device.COUNT},
    "cupy.cuda.memory": {"OutOfMemoryError": device.OutOfMemoryError},
    "cupy.random": {"RandomState": library.RandomState},
    "cupyx.scipy.sparse": {"csr_matrix": library.csr_matrix},
}
IMITATED = {
    "cupy": "numpy",
    "cupy.linalg": "numpy.linalg",
    "cupy.fft": "numpy.fft",
    "cupy.lib.stride_tricks": "numpy.lib.stride_tricks",
    "cupyx.scipy.special": "scipy.special",
    "cupyx.scipy.linalg": "scipy.linalg",
}


def install():
    """From now on `import cupy` gives the stand-in."""
    arrays.SURFACE.update(json.loads(run_python("-m", "tests.cuda.real_cupy", "surface")))
    for path in WRITTEN | IMITATED:
        module = _module(path)
        vars(module).update(WRITTEN.get(path, {}))
        if path in IMITATED:
            module.__getattr__ = _imitating(module, import_module(IMITATED[path]))
    sys.modules["cupy"].is_stand_in = True


def _module(path):
    if path not in sys.modules:
        sys.modules[path] = ModuleType(path)
        parent, _, name = path.rpartition(".")
        if parent:
            setattr(_module(parent), name, sys.modules[path])
    return sys.modules[path]


def _imitating(module, model):
    def attribute(name):
        if name not in arrays.SURFACE[module.__name__] or not hasattr(model, name):
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        member, parameters = getattr(model, name), arrays.SURFACE[module.__name__][name]
        if parameters == "ufunc":
            member = library.ufunc(name, member)
        elif callable(member) and not isinstance(member, type):
            member = arrays.imitation(name, member, parameters)
        setattr(module, name, member)
        return member

    return attribute
