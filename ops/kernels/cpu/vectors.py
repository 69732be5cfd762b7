"""Vectors of float32 values for compiled code, as wide as the CPU's registers. They have `+`, `-` and `*`."""

import operator
import platform
from typing import Annotated, Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import models, register_model

from mxparams.ops.kernels.cpu.native import Floats, declare, instruction

Builder = Any
_FEATURES = (get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
LANES = 16 if "+avx512f" in _FEATURES else 8 if "+avx" in _FEATURES else 4
REGISTERS = 32 if LANES == 16 or platform.machine().lower() in ("arm64", "aarch64") else 16

INT, INT32 = ir.IntType(64), ir.IntType(32)
VECTOR, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(INT32, LANES)
ZERO = VECTOR(None)


class VectorType(types.Type):
    """What numba calls such a vector."""


_vector = VectorType("mxparams_vector")
register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))
Vector = Annotated[Any, _vector]

for _operator, _name in ((operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul")):
    declare(_operator, _vector(_vector, _vector), getattr(ir.IRBuilder, _name))


def call_llvm(builder: Builder, name: str, result: Any, *arguments: Any) -> Any:
    """A call of one of LLVM's intrinsic functions."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), arguments)


def splat(builder: Builder, value: Any) -> Any:
    """An LLVM vector with this value in every lane."""
    first = builder.insert_element(ir.VectorType(value.type, LANES)(ir.Undefined), value, INT32(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def first_lanes(builder: Builder, count: Any) -> Any:
    """The mask of at most `count` lanes."""
    count = builder.select(builder.icmp_signed("<", count, INT(LANES)), count, INT(LANES))
    return builder.icmp_signed("<", _INTEGERS([*range(LANES)]), splat(builder, builder.trunc(count, INT32)))


@instruction
def load(builder: Builder, address: Floats) -> Vector:
    """The values from this address on."""
    return builder.load(builder.bitcast(address, VECTOR.as_pointer()), align=4)


@instruction
def store(builder: Builder, address: Floats, values: Vector) -> None:
    """The inverse of `load`."""
    builder.store(values, builder.bitcast(address, VECTOR.as_pointer()), align=4)


@instruction
def load_first(builder: Builder, address: Floats, count: int) -> Vector:
    """At most `count` values, and then zeros."""
    result = cgutils.alloca_once(builder, VECTOR)
    with builder.if_else(builder.icmp_signed(">=", count, INT(LANES)), likely=True) as (whole, part):
        with whole:
            builder.store(load(builder, address), result)
        with part:
            arguments = address, INT32(4), first_lanes(builder, count), ZERO
            builder.store(call_llvm(builder, f"masked.load.v{LANES}f32.p0", VECTOR, *arguments), result)
    return builder.load(result)


@instruction
def store_first(builder: Builder, address: Floats, count: int, values: Vector) -> None:
    """Store at most `count` values."""
    with builder.if_else(builder.icmp_signed(">=", count, INT(LANES)), likely=True) as (whole, part):
        with whole:
            store(builder, address, values)
        with part:
            arguments = values, address, INT32(4), first_lanes(builder, count)
            call_llvm(builder, f"masked.store.v{LANES}f32.p0", ir.VoidType(), *arguments)


@instruction
def keep_first(builder: Builder, values: Vector, count: int) -> Vector:
    """The first `count` values, and then zeros."""
    return builder.select(first_lanes(builder, count), values, ZERO)


@instruction
def prefetch(builder: Builder, address: Floats) -> None:
    """Ask for a line in the second-level cache. The address need not be valid."""
    call_llvm(builder, "prefetch.p0", ir.VoidType(), address, INT32(0), INT32(2), INT32(1))


@instruction
def repeated(builder: Builder, value: float) -> Vector:
    """One value in every lane."""
    return splat(builder, value)


@instruction
def multiply_add(builder: Builder, left: Vector, right: Vector, addend: Vector) -> Vector:
    """`left * right + addend`, in one instruction where the CPU has it."""
    return call_llvm(builder, f"fmuladd.v{LANES}f32", VECTOR, left, right, addend)


@instruction
def absolute(builder: Builder, values: Vector) -> Vector:
    """The magnitudes."""
    return call_llvm(builder, f"fabs.v{LANES}f32", VECTOR, values)


def _selection(comparison: str) -> Any:
    def select(builder: Builder, left: Vector, right: Vector, yes: Vector, no: Vector) -> Vector:
        return builder.select(builder.fcmp_ordered(comparison, left, right), yes, no)

    return instruction(select)


if_less, if_at_most, if_equal = map(_selection, ("<", "<=", "=="))
"""`yes` where `left` and `right` compare so, which NaN never does, and else `no`."""


@instruction
def maximum(builder: Builder, left: Vector, right: Vector) -> Vector:
    """The larger values, or NaN where either is."""
    return if_equal(builder, right, right, if_less(builder, left, right, right, left), right)


@instruction
def clipped(builder: Builder, values: Vector, low: Vector, high: Vector) -> Vector:
    """Each value within its bounds. NaN stays NaN."""
    values = if_less(builder, values, low, low, values)
    return if_less(builder, high, values, high, values)


@instruction
def largest_magnitude(builder: Builder, values: Vector) -> float:
    """That of all the lanes. Compared by their bits, NaN is the largest."""
    bits = builder.bitcast(absolute(builder, values), _INTEGERS)
    return builder.bitcast(call_llvm(builder, f"vector.reduce.smax.v{LANES}i32", INT32, bits), ir.FloatType())


def transposed(builder: Builder, rows: list[Any]) -> list[Any]:
    """The columns of a square of vectors. Each round swaps one bit of the row with that bit of the lane."""
    for bit in (1 << power for power in range(LANES.bit_length() - 1)):
        low = _INTEGERS([lane - bit + LANES if lane & bit else lane for lane in range(LANES)])
        high = _INTEGERS([lane + LANES if lane & bit else lane + bit for lane in range(LANES)])
        rows = [
            builder.shuffle_vector(rows[row & ~bit], rows[row | bit], high if row & bit else low)
            for row in range(LANES)
        ]
    return rows
