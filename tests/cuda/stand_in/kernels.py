"""CuPy's two kinds of user kernel. Their source is built with the host's C++ compiler, and run in a loop."""

import ctypes
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.cuda.stand_in import device
from tests.cuda.stand_in.arrays import inside, ndarray

C_TYPES = {
    "float16": "_Float16",
    "float32": "float",
    "float64": "double",
    "int32": "int",
    "int64": "long long",
}
C_TYPES |= {"bool": "bool", "int8": "signed char", "uint8": "unsigned char"}
PRELUDE = """
#define __device__
typedef _Float16 float16;
template <class T> T atomicAdd(T* place, T value) { T old = *place; *place += value; return old; }
inline float pow(float x, float y) { return __builtin_powf(x, y); }
inline double pow(double x, double y) { return __builtin_pow(x, y); }
""" + "".join(
    f"inline float {name}(float x) {{ return __builtin_{name}f(x); }}\n"
    f"inline double {name}(double x) {{ return __builtin_{name}(x); }}\n"
    for name in "sqrt exp expm1 log log1p tanh erf fabs".split()
)


class Parameter(NamedTuple):
    raw: bool
    type: str
    name: str


@cache
def build(source):
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "kernel.so")
        command = [os.environ.get("CXX", "c++"), "-xc++", "-", "-shared", "-fPIC", "-pipe", "-o", library]
        done = subprocess.run(command, input=PRELUDE + source, capture_output=True, text=True)
        assert done.returncode == 0, f"{done.stderr}\n{source}"
        return ctypes.CDLL(str(library)).run


class Kernel:
    def __init__(self, source, name, options):
        self.source, self.name, self.options = source, name, options
        self.inputs, self.outputs = (
            [Parameter(item.split()[0] == "raw", *item.split()[-2:]) for item in text.split(",") if item]
            for text in source[:2]
        )

    def _typed(self, args):
        """The arguments as NumPy arrays, and the C++ typedefs. As in CuPy, an array is never converted."""
        parameters, letters = self.inputs + self.outputs, {}
        assert len(args) == len(parameters), f"{self.name} takes {len(parameters)} arguments"
        for parameter, value in zip(parameters, args):
            if isinstance(value, ndarray):
                wanted = (
                    letters.setdefault(parameter.type, value.dtype)
                    if len(parameter.type) == 1
                    else parameter.type
                )
                if value.dtype != wanted:
                    raise TypeError(f"Type is mismatched: {parameter.name} is {value.dtype}, not {wanted}")
            elif parameter.raw or parameter in self.outputs or not np.isscalar(value):
                raise TypeError(f"Unsupported type {type(value)} for {parameter.name}")
        arrays = [np.asarray(inside(x), letters.get(p.type, p.type)) for p, x in zip(parameters, args)]
        return arrays, "".join(
            f"typedef {C_TYPES[dtype.name]} {letter};" for letter, dtype in letters.items()
        )

    def _record(self, args, arrays, ndim, out_ndim=None):
        ndims = [
            None
            if not isinstance(x, ndarray)
            else x.ndim
            if p.raw
            else out_ndim
            if p in self.outputs and out_ndim is not None
            else ndim
            for p, x in zip(self.inputs + self.outputs, args)
        ]
        arguments = [(array.dtype.name, n) for array, n in zip(arrays, ndims)]
        kind = {
            "kind": type(self).__name__,
            "name": self.name,
            "source": self.source,
            "options": self.options,
        }
        device.launches.append(kind | {"arguments": arguments, "ndim": ndim})

    def _run(self, typedefs, loops, arrays, *sizes):
        """Run on contiguous copies where the arrays are not, and copy the outputs back."""
        buffers = [np.ascontiguousarray(array) for array in arrays]
        pointers = (ctypes.c_void_p * len(buffers))(*(buffer.ctypes.data for buffer in buffers))
        function = f'extern "C" void run(void** _data, long* _sizes) {{{loops}}}'
        source = "\n".join([typedefs, self.options.get("preamble", ""), function])
        build(source)(pointers, (ctypes.c_long * len(sizes))(*sizes))
        for array, buffer in list(zip(arrays, buffers))[len(self.inputs) :]:
            array[...] = buffer.reshape(array.shape)

    def _declared(self, number, array, place):
        parameter = (self.inputs + self.outputs)[number]
        kind = "const " * (number < len(self.inputs)) + C_TYPES[array.dtype.name]
        if parameter.raw:
            return f"{kind}* {parameter.name} = ({kind}*)_data[{number}];"
        return f"{kind}& {parameter.name} = (({kind}*)_data[{number}])[{place}];"


class ElementwiseKernel(Kernel):
    def __init__(self, in_params, out_params, operation, name="kernel", **options):
        super().__init__((in_params, out_params, operation), name, options)

    def __call__(self, *args, size=None):
        arrays, typedefs = self._typed(args)
        looped = [not p.raw and isinstance(x, ndarray) for p, x in zip(self.inputs + self.outputs, args)]
        if any(looped) == (size is not None):
            raise ValueError("size is needed when, and only when, all arrays are raw")
        shape = (
            np.broadcast_shapes(*(array.shape for array, loops in zip(arrays, looped) if loops))
            if size is None
            else (size,)
        )
        if any(
            loops and array.shape != shape for array, loops in list(zip(arrays, looped))[len(self.inputs) :]
        ):
            raise ValueError("Out shape is mismatched")
        self._record(args, arrays, len(shape))
        arrays = [
            np.broadcast_to(a, shape) if loops and a.shape != shape else a for a, loops in zip(arrays, looped)
        ]
        names = "".join(self._declared(n, array, "i" if looped[n] else "0") for n, array in enumerate(arrays))
        # Backwards, since a GPU's threads keep no order.
        loop = f"for (long i = _sizes[0] - 1; i >= 0; i--) {{ {names}\n{self.source[2]}; }}"
        self._run(typedefs, loop, arrays, int(np.prod(shape)))
        return args[-1] if len(self.outputs) == 1 else args[len(self.inputs) :]


class ReductionKernel(Kernel):
    def __init__(
        self, in_params, out_params, map_expr, reduce_expr, post_map_expr, identity, name="k", **options
    ):
        super().__init__(
            (in_params, out_params, map_expr, reduce_expr, post_map_expr, identity), name, options
        )

    def __call__(self, *args, axis, keepdims):
        (*inputs, out), typedefs = self._typed(args)
        shape = np.broadcast_shapes(*(array.shape for array in inputs))
        assert keepdims and out.shape == tuple(1 if a in axis else size for a, size in enumerate(shape)), (
            "out's shape"
        )
        self._record(args, [*inputs, out], len(shape), out.ndim)
        inputs = [np.moveaxis(np.broadcast_to(array, shape), axis, range(len(axis))) for array in inputs]
        names = "".join(self._declared(n, array, "_j * _sizes[0] + _i") for n, array in enumerate(inputs))
        *_, mapped, reduced, finish, identity = self.source
        kind = self.options["reduce_type"]
        loops = f"""for (long _i = 0; _i < _sizes[0]; _i++) {{
            {kind} a = {identity};
            for (long _j = 0; _j < _sizes[1]; _j++) {{ {names} {kind} b = {mapped}; a = {reduced}; }}
            {self._declared(len(inputs), out, "_i")} {finish}; }}"""
        self._run(typedefs, loops, [*inputs, out], out.size, int(np.prod([shape[a] for a in axis])))
        return args[-1]
