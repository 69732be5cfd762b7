"""Compiling CUDA source with g++, and launching it. NVRTC also compiles each of our own kernels, alone."""

import ctypes
import fcntl
import hashlib
import os
import re
import subprocess
from functools import cache, cached_property
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from cupy_backends.cuda.api import driver

from tests.cuda.host.log import Launch, record
from tests.cuda.host.runtime import ignore, override

HERE = Path(__file__).parent
_HEADERS = Path(find_spec("cupy").origin).parent / "_core/include"
# CuPy's headers include these. `device.h` has what they would give.
_EMPTY_HEADERS = ("cuda_fp16.h", "thrust/detail/config/namespace.h")
_FLAGS = "-std=c++17 -O0 -w -pipe -fPIC -fpermissive -fwrapv -fno-exceptions -fno-rtti"
# Without the first two, every function of the headers would be compiled again for each kernel.
_KERNEL_FLAGS = "-fwhole-program -ftoplevel-reorder -include device.h -shared -nostdlib -xc++ - -lgcc"
_kernels = [None]  # by their handles


def _digest(*parts):
    return hashlib.sha1(repr(parts).encode()).hexdigest()[:20]


def _build(folder, target, *arguments, source=None):
    """Make a file in the cache, unless it is there. Other processes may want it at the same time."""
    path = folder / target
    if not path.exists():
        with open(f"{path}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.exists():
                includes = folder, HERE, _HEADERS, *(_HEADERS / "cupy/_cccl").iterdir()
                command = ["g++", *_FLAGS.split(), *(f"-I{place}" for place in includes), *arguments]
                done = subprocess.run(
                    [*command, "-o", f"{path}.new"], input=source, text=True, capture_output=True
                )
                assert done.returncode == 0, "\n".join(re.findall("error.*", done.stderr)[:5]) + f"\n{source}"
                os.rename(f"{path}.new", path)
    return path


@cache
def _toolchain():
    """The cache's folder, with the precompiled header in it, and the function that runs a grid."""
    sources = [(HERE / name).read_text() for name in ("device.h", "grid.cpp")]
    compiler = subprocess.check_output(["g++", "--version"])
    folder = HERE.parents[2] / ".cuda_cache" / _digest(sources, _FLAGS, compiler, version("cupy-cuda13x"))
    for name in _EMPTY_HEADERS:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    _build(folder, "device.h.gch", "-xc++-header", HERE / "device.h")
    grid = _build(folder, "grid.so", "-O2", "-shared", "-Wl,--no-as-needed", HERE / "grid.cpp", "-lm")
    return folder, ctypes.PyDLL(grid, ctypes.RTLD_GLOBAL).run_grid  # PyDLL keeps the GIL: one grid at a time


class Kernel:
    def __init__(self, name, source, options):
        self.name, self.source, self.options = name, source, options
        self.has_barriers = bool(re.search("__sync|__shfl", source))
        # One thread can do all the work of a grid-stride loop, and much sooner.
        self.is_loop = (
            "CUPY_FOR(" in source and "no_thread_divergence" not in source and not self.has_barriers
        )

    @cached_property
    def entry(self):
        folder, target = _toolchain()[0], f"{_digest(self.name, self.source)}.so"
        if self.name.startswith("mxparams_") and not (folder / target).exists():
            self._check_with_nvrtc()
        source = re.sub(r"extern (__shared__ .*)\[\];", r"\1[1 << 13];", self.source)
        path = _build(folder, target, *_KERNEL_FLAGS.split(), source=f"{source}\nENTRY({self.name})")
        return ctypes.CDLL(path).entry

    def _check_with_nvrtc(self):
        from cupy.cuda.compiler import _NVRTCProgram

        _NVRTCProgram(self.source, "kernel.cu", method="ptx").compile((*self.options, "-arch=compute_80"))

    def reduces(self, arguments):
        """The size of a reduction's input: the second field of an array, or the first of an indexer."""
        fields = ctypes.cast(arguments, ctypes.POINTER(ctypes.POINTER(ctypes.c_ssize_t)))
        if self.name == "mxparams_sums":
            return fields[0][1]
        if "_in_ind" not in self.source:
            return 0
        before = self.source.partition(f"void {self.name}(")[2].partition("_in_ind")[0]
        place = re.sub("<[^>]*>", "", before).count(",")
        return fields[place][0]


def _launch(handle, *rest):
    kernel, sizes, arguments = _kernels[handle], rest[:6], ctypes.c_void_p(rest[8])
    blocks, threads = sizes[0] * sizes[1] * sizes[2], sizes[3] * sizes[4] * sizes[5]
    record.launches.append(Launch(kernel.name, blocks, blocks * threads, kernel.reduces(arguments)))
    if not record.is_dry:
        grid = (ctypes.c_uint * 6)(*([1] * 6 if kernel.is_loop else sizes))
        _toolchain()[1](kernel.entry, arguments, grid, kernel.has_barriers)


def install_driver():
    functions = dict(
        launchKernel=_launch, moduleGetFunction=lambda *_: len(_kernels) - 1, moduleUnload=ignore
    )
    override(driver, functions | {"ctxGetCurrent": lambda: 1})


def install():
    from cupy.cuda import compiler, function

    class Module(function.Module):
        def get_function(self, name):
            kernel = Kernel(name, self.source, self.options)
            if not record.is_dry:
                kernel.entry  # noqa: B018  (an error within a launch could not reach the caller)
            _kernels.append(kernel)
            return function.Function(self, name)

    def compile_module(source, options=(), **settings):
        module = Module()
        module.source, module.options = source, options
        return module

    compiler._compile_module_with_cache = compile_module
