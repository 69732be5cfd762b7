"""What the installed CuPy can tell without a GPU. It runs in a process of its own, apart from the stand-in.

python -m tests.cuda.real_cupy surface            prints its names, and their parameters, as JSON
python -m tests.cuda.real_cupy compile FILE       compiles the kernels that the stand-in recorded
"""

import inspect
import json
import re
import sys
from importlib import import_module
from unittest.mock import Mock

import cupy
import numpy as np

MODULES = """cupy cupy.linalg cupy.fft cupy.random cupy.lib.stride_tricks cupy.cuda
    cupy.cuda.runtime cupy.cuda.memory cupyx.scipy.special cupyx.scipy.linalg cupyx.scipy.sparse"""
CLASSES = "ndarray ufunc random.RandomState cuda.Device cuda.MemoryPool ElementwiseKernel ReductionKernel"
ARCHITECTURES = ("sm_80", "sm_90")


def parameters(member):
    """The names of a function's parameters, with stars as in source; "ufunc"; or None if it does not say."""
    if isinstance(member, cupy.ufunc):
        return "ufunc"
    try:
        listed = inspect.signature(member).parameters.values()
        return [{p.VAR_POSITIONAL: "*", p.VAR_KEYWORD: "**"}.get(p.kind, "") + p.name for p in listed]
    except (TypeError, ValueError):  # Cython writes it on the first line of the docstring
        head = re.match(r"[\w.]+\((.*)\)( -> .*)?\n", f"{getattr(member, '__doc__', '')}\n")
    if not head or not callable(member):
        return None
    items = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", head[1]).split(",")
    return [re.split("[=:]", item)[0].split()[-1] for item in items if item.strip() not in ("", "*", "/")]


def surface():
    # SciPy's twins load cuBLAS as they are imported. It is huge, and reading names does not need it.
    cupy.cuda.cublas = sys.modules["cupy.cuda.cublas"] = sys.modules["cupy.cublas"] = Mock()
    owners = {name: import_module(name) for name in MODULES.split()}
    for path in CLASSES.split():
        module, _, name = f"cupy.{path}".rpartition(".")
        owners[f"cupy.{path}"] = getattr(import_module(module), name)
    return {
        path: {name: parameters(getattr(owner, name, None)) for name in dir(owner) if name[0] != "_"}
        for path, owner in owners.items()
    }


def generated_source(launch, name):
    """The CUDA source that CuPy makes for a launch. These functions are private, so its version is pinned."""
    from cupy._core import _carray, _kernel, _reduction, _scalar

    def indexer(ndim):
        return _kernel._ArgInfo(2, _carray.Indexer, None, ndim, True, False)

    arguments = [
        _kernel._ArgInfo(3, _scalar.CScalar, np.dtype(dtype), 0, True, True)
        if ndim is None
        else _kernel._ArgInfo(1, cupy.ndarray, np.dtype(dtype), ndim, False, False)
        for dtype, ndim in launch["arguments"]
    ]
    kernel = getattr(cupy, launch["kind"])(*launch["source"], name=name, **launch["options"])
    dtypes = [np.dtype(dtype) for dtype, _ in launch["arguments"]]
    letters = {p.ctype: t for p, t in zip(kernel.in_params + kernel.out_params, dtypes) if p.dtype is None}
    types = _kernel._TypeMap((*letters.items(), ("IndexT", np.dtype("int64"))))  # reductions count in that
    if launch["kind"] == "ElementwiseKernel":
        return _kernel._get_elementwise_kernel_code(
            (*arguments, indexer(launch["ndim"])),
            types,
            kernel.params,
            kernel.operation,
            name,
            kernel.preamble,
        )
    expressions = kernel.identity, kernel.map_expr, kernel.reduce_expr, kernel.post_map_expr
    arguments += [
        indexer(launch["ndim"]),
        indexer(launch["arguments"][-1][1]),
        _kernel._ArgInfo(3, _scalar.CScalar, np.dtype("int32"), 0, True, True),
    ]
    return _reduction._ReductionKernel_get_cached_function_code(
        kernel.nin,
        kernel.nout,
        kernel._params,
        tuple(arguments),
        types,
        name,
        512,
        kernel.reduce_type,
        *expressions,
        kernel.preamble,
        (),
    )


def compile_all(launches):
    """One program for all, each kernel in a namespace of its own, since the headers take most of the time."""
    from cupy._core import core
    from cupy.cuda import compiler

    includes, parts = {}, []
    for number, launch in enumerate(launches):
        source = generated_source(launch, f"{launch['name']}_{number}")
        includes |= dict.fromkeys(re.findall(r"#include .*", source))
        macros = "".join(f"\n#undef {name}" for name in re.findall(r"#define (\w+)", source))
        parts.append(f"namespace part{number} {{\n{re.sub('#include .*', '', source)}\n}}{macros}")
    program = "\n".join([*(f"#include <{name}>" for name in core._cupy_header_list), *includes, *parts])
    options = core.assemble_cupy_compiler_options(())
    for architecture in ARCHITECTURES:
        binary, _ = compiler._NVRTCProgram(program, "all.cu", method="cubin").compile(
            (*options, f"-arch={architecture}")
        )
        assert all(f"{launch['name']}_{number}".encode() in binary for number, launch in enumerate(launches))


if __name__ == "__main__":
    if sys.argv[1] == "surface":
        print(json.dumps(surface()))
    else:
        with open(sys.argv[2]) as file:
            compile_all(json.load(file))
