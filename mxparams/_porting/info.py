"""`mxparams info`: what this installation runs on."""

import platform
from collections.abc import Iterator
from importlib import metadata

import numpy as np

from mxparams._porting.text import counted, show_table
from mxparams.executor.devices import find_gpus
from mxparams.ops.errors import install_line
from mxparams.version import MXNET_VERSION, VERSION

# Each extra, and the module that it brings. Some come in several distributions, as CuPy does.
EXTRAS = {
    "convert": "safetensors",
    "dist": "mpi4py",
    "gpu": "cupy",
    "image": "cv2",
    "onnx": "onnx",
    "tensorboard": "tensorboardX",
    "torch": "torch",
    "viz": "graphviz",
}


def info() -> None:
    """Print the versions, the BLAS, the extras and the GPUs."""
    show_table(
        [
            ("mxparams", f"{VERSION} (MXNet {MXNET_VERSION})"),
            ("Python", f"{platform.python_version()} on {platform.platform()}"),
            ("NumPy", np.__version__),
            ("SciPy", _version("scipy")),
            ("BLAS", _blas()),
            *_extras(),
            *_gpus(),
        ]
    )


def _version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return "not installed"


def _blas() -> str:
    from threadpoolctl import threadpool_info

    loaded = [
        f"{pool['internal_api']} {pool['version']}, {counted(pool['num_threads'], 'thread')}"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    ]
    built_with = np.show_config("dicts")["Build Dependencies"]["blas"]["name"]
    return "; ".join(loaded) or f"{built_with}, which does not tell its threads"


def _extras() -> Iterator[tuple[str, str]]:
    providers = metadata.packages_distributions()
    for extra, module in EXTRAS.items():
        found = ", ".join(f"{name} {_version(name)}" for name in sorted({*providers.get(module, ())}))
        yield f"[{extra}]", found or f"missing: {install_line(extra)}"


def _gpus() -> Iterator[tuple[str, str]]:
    count, reason = find_gpus()
    if not count:
        yield "GPUs", f"none: {reason}"
        return
    from cupy.cuda import runtime

    for index in range(count):
        device = runtime.getDeviceProperties(index)
        yield f"gpu({index})", f"{device['name'].decode()}, {device['totalGlobalMem'] / 2**30:.0f} GiB"
