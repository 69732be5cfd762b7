"""cuBLAS, cuRAND and Thrust, by NumPy."""

import ctypes
import itertools
import sys
from importlib import import_module
from types import ModuleType

import numpy as np

from tests.cuda.host.log import Launch, Unavailable, record
from tests.cuda.host.runtime import MEMORY, ignore

_DTYPES = {0: np.dtype("float32"), 1: np.dtype("float64"), 2: np.dtype("float16")}  # by cudaDataType
_generators, _handles = {}, itertools.count(1)


def _array(address, shape, dtype, strides=None):
    return np.ndarray(shape, dtype, (ctypes.c_char * MEMORY).from_address(address), 0, strides)


def _matrices(address, kind, lead, stride, count, rows, columns, is_transposed=False):
    """A stack of column-major matrices."""
    if is_transposed:
        return _matrices(address, kind, lead, stride, count, columns, rows).swapaxes(1, 2)
    assert lead >= max(rows, 1), "CUBLAS_STATUS_INVALID_VALUE"
    size = _DTYPES[kind].itemsize
    return _array(address, (count, rows, columns), _DTYPES[kind], (stride * size, size, lead * size))


def _gemm_strided(handle, transpose_a, transpose_b, m, n, k, alpha, *rest):
    a, b, beta, c, (count, compute, _) = rest[:4], rest[4:8], rest[8], rest[9:13], rest[13:]
    a, b = _matrices(*a, count, m, k, transpose_a), _matrices(*b, count, k, n, transpose_b)
    c = _matrices(*c, count, m, n)
    record.launches.append(Launch(f"gemm_{c.dtype}"))
    if not record.is_dry:
        wide = _DTYPES.get(compute, np.promote_types(c.dtype, "float32"))
        alpha, beta = (_array(address, (), wide) for address in (alpha, beta))
        with np.errstate(all="ignore"):
            c[...] = alpha * (a.astype(wide) @ b.astype(wide)) + (beta * c if beta else 0)


def _gemm(*given):
    _gemm_strided(*given[:10], 0, *given[10:13], 0, *given[13:17], 0, 1, *given[17:])


def _gemm_by_pointers(kind):
    def run(handle, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count):
        for x, y, z in zip(*(_array(table, count, "uint64").tolist() for table in (a, b, c))):
            operands = x, kind, lda, y, kind, ldb, beta, z, kind, ldc
            _gemm(handle, transpose_a, transpose_b, m, n, k, alpha, *operands, kind, 0)

    return run


def _drawing(dtype, draw):
    def run(handle, address, size, *parameters):
        record.launches.append(Launch("curand"))
        if size and not record.is_dry:
            _array(address, size, dtype)[...] = draw(_generators[handle], *parameters, size=size)

    return run


def _uniform(generator, size):
    return 1 - generator.random(size)  # cuRAND's interval has 1 and lacks 0


def _sort(dtype, values, keys, shape):
    _array(values, tuple(shape), dtype).sort(kind="stable")


def _argsort(dtype, order, values, keys, shape):
    _array(order, tuple(shape), "int64")[...] = _array(values, tuple(shape), dtype).argsort(kind="stable")


def _library(path, **members):
    def missing(name):
        if name.startswith("__"):
            raise AttributeError(name)
        if name.startswith(("CUBLAS_", "CURAND_", "CUDA_")):
            return vars(module).setdefault(name, -next(_handles))  # a setting that changes nothing here
        raise Unavailable(f"the host layer lacks {path.rpartition('.')[2]}.{name}")

    module = sys.modules[path] = ModuleType(path)
    vars(module).update(members, __getattr__=missing)
    return module


def install():
    libs = import_module("cupy_backends.cuda.libs")
    libs.cublas = _library(
        f"{libs.__name__}.cublas",
        CUBLAS_OP_N=0,
        CUBLAS_OP_T=1,
        create=lambda: 1,
        destroy=ignore,
        gemmEx=_gemm,
        gemmStridedBatchedEx=_gemm_strided,
        sgemmBatched=_gemm_by_pointers(0),
        dgemmBatched=_gemm_by_pointers(1),
    )
    libs.curand = _library(
        f"{libs.__name__}.curand",
        createGenerator=lambda method: next(_handles),
        destroyGenerator=ignore,
        setGeneratorOffset=ignore,
        setPseudoRandomGeneratorSeed=lambda at, seed: _generators.update(
            {at: np.random.default_rng(int(seed))}
        ),
        generate=_drawing("uint32", lambda generator, size: generator.integers(2**32, size=size)),
        generateUniform=_drawing("float32", _uniform),
        generateUniformDouble=_drawing("float64", _uniform),
        generateNormal=_drawing("float32", np.random.Generator.normal),
        generateNormalDouble=_drawing("float64", np.random.Generator.normal),
    )
    libs.cusolver, libs.cusparse = (_library(f"{libs.__name__}.{name}") for name in ("cusolver", "cusparse"))
    solvers = _library("cupyx.cusolver")
    import cupy
    import cupyx

    cupyx.cusolver = solvers
    cupy.cuda.cufft = _library("cupy.cuda.cufft")
    cupy.cuda.thrust.sort, cupy.cuda.thrust.argsort = _sort, _argsort
    for number in range(cupy.cuda.runtime.getDeviceCount()):
        with cupy.cuda.Device(number):
            cupy.get_default_memory_pool().set_limit(MEMORY)
