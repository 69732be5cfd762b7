"""Vectors of 16 float32 values for compiled code. LLVM splits them over the registers that the CPU has.

numba's cache does not notice a change here: touch the files that import this one.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class VectorType(types.Type):
    """What numba calls such a vector."""


vector = VectorType("mxparams_vector")
register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """That of element `args[1]` of the array `args[0]`, counted through its memory and unchecked."""
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])


@intrinsic
def item(typing: Any, array: Any, at: Any) -> Any:
    """One value from this place in an array's memory."""
    return types.float32(array, types.intp), lambda c, builder, *rest: builder.load(
        _address(c, builder, *rest)
    )


@intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    """The values from this place in an array's memory on."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, args), _VECTOR.as_pointer())
        return builder.load(address, align=4)

    return vector(array, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, at: Any, values: Any) -> Any:
    """The inverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), _VECTOR.as_pointer())
        builder.store(args[2], address, align=4)

    return types.void(array, types.intp, vector), emit


@intrinsic
def repeated(typing: Any, value: Any) -> Any:
    """One value in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return vector(types.float32), emit


@intrinsic
def multiply_add(typing: Any, left: Any, right: Any, addend: Any) -> Any:
    """`left * right + addend`, in one instruction where the CPU has it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32"), args
        )

    return vector(vector, vector, vector), emit


@intrinsic
def clipped(typing: Any, values: Any, low: Any, high: Any) -> Any:
    """Each value within its bounds. NaN stays NaN."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values, low, high = args
        values = builder.select(builder.fcmp_ordered("<", values, low), low, values)
        return builder.select(builder.fcmp_ordered(">", values, high), high, values)

    return vector(vector, vector, vector), emit
