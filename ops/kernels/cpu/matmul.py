"""Products of matrices with any strides. Only `b` is packed, a panel at a time, and nothing is kept."""

from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils

from mxparams.ops.declaration import Array
from mxparams.ops.kernels import jit
from mxparams.ops.kernels.cpu.convolution import BLOCK, PRODUCTS_PER_BYTE, STRIP
from mxparams.ops.kernels.cpu.elementwise import new_array
from mxparams.ops.kernels.cpu.layouts import channels_last, copy_rows, plain, transpose
from mxparams.ops.kernels.cpu.native import CACHE_LINE, Floats, Ints, instruction, native
from mxparams.ops.kernels.cpu.product import PANEL, ROWS, even_share, multiply, panel_width
from mxparams.ops.kernels.cpu.rows import sum_lanes
from mxparams.ops.kernels.cpu.team import split
from mxparams.ops.kernels.cpu.vectors import (
    INT,
    LANES,
    Builder,
    Vector,
    clipped,
    load_first,
    multiply_add,
    repeated,
    store,
    store_first,
)
from mxparams.ops.kernels.jit import inlined
from mxparams.ops.primitives.base import Operands
from mxparams.ops.primitives.products import product_shape, product_sizes

DEPTH = 512  # rows of a packed panel


class Stack(NamedTuple):
    """Matrices in memory, with their strides in bytes."""

    start: Floats
    matrix: int
    row: int
    column: int


class Result(NamedTuple):
    """`c = clip(product + bias + addend, low, high)`, in C order."""

    c: Floats
    bias: Floats
    addend: Floats
    low: float
    high: float


class Sizes(NamedTuple):
    """A job of a product is a `block` of rows and a `panel` of columns, a `chunk` of depth at a time."""

    height: int
    depth: int
    width: int
    block: int = 0
    chunk: int = 0
    panel: int = 0


def matmul(call: Operands) -> Callable[..., Array]:
    """The product, with its fused steps."""
    count, height, depth, width = product_sizes(call)
    panel, blocks = panel_width(width), -(-height // BLOCK)
    panels, chunk = count * -(-width // panel), even_share(-(-depth // LANES), DEPTH // LANES) * LANES
    if height > 2 * STRIP and blocks * panels % jit.thread_count():
        blocks += -blocks % jit.thread_count()
    block = -(-height // (blocks * ROWS)) * ROWS
    sizes = Sizes(height, depth, width, block, chunk, panel)
    run = _prepare(call, _run_panels, -(-height // block) * panels, sizes)
    if call.transpose_a and call.a.ndim == 2 and height % 512 == 0 and width >= 256 and PANEL < 64:
        # Its columns lie whole pages apart, and evict each other. Only wide panels hide that, so copy it.
        return lambda a, *others: run(channels_last(a[None])[0], *others)
    return run


def dots(call: Operands) -> Callable[..., Array]:
    """`a @ b.T` where one of them has too few rows to pay for packing: inner products of rows."""
    count, height, depth, width = product_sizes(call)
    run = _prepare(call, _run_dots, count * height * -(-width // 4), Sizes(height, depth, width))
    return lambda a, b, *fused: run(plain(a), plain(b), *fused)


def _prepare(call: Operands, function: Callable[..., None], jobs: int, sizes: Sizes) -> Callable[..., Array]:
    (count, height, depth, width), new = product_sizes(call), new_array(product_shape(call))
    nbytes = count * (height + 2 * ROWS) * depth * width // PRODUCTS_PER_BYTE
    a_stack = _stacker(call.a.ndim, (count, height, depth), call.transpose_a)
    b_stack = _stacker(call.b.ndim, (count, depth, width), call.transpose_b)
    numbers, bounds = tuple(sizes), call.bounds

    def run(a: Array, b: Array, bias: Array = None, addend: Array = None, out: Array = None) -> Array:
        c = out if out is not None and out.flags.carray else new()
        split(
            function, jobs, nbytes, a_stack(a), b_stack(b), (c, plain(bias), plain(addend), *bounds), numbers
        )
        return c

    return run


def _stacker(ndim: int, shape: tuple[int, int, int], is_transposed: bool) -> Callable[[Array], Any]:
    """What describes an operand as a `Stack` of this shape. It is copied only if strides cannot say that."""
    if ndim == 2:
        return (lambda x: (x, 0, *x.strides[::-1])) if is_transposed else (lambda x: (x, 0, *x.strides))

    def stack(x: Array) -> Any:
        x = (x.swapaxes(-1, -2) if is_transposed else x).reshape(shape)
        return x, *x.strides

    return stack


def _on_stack(kind: Any, size: int) -> Callable[..., Any]:
    """An instruction that gives room for this many values until its caller returns."""

    def room(builder: Builder) -> kind:
        address = cgutils.alloca_once(builder, INT if kind is Ints else ir.FloatType(), size)
        address.align = CACHE_LINE
        return address

    return instruction(room)


_new_panel, _new_strip = _on_stack(Floats, DEPTH * PANEL), _on_stack(Floats, STRIP * PANEL)
_new_rows, _new_columns = _on_stack(Ints, STRIP), _on_stack(Ints, DEPTH)


@inlined
def _multiples(table: Ints, count: int, step: int) -> Ints:
    for index in range(count):
        table[index] = index * step
    return table


@native
def pack(b: Floats, row: int, column: int, depth: int, width: int, packed: Floats, panel: int) -> None:
    """`packed[k * panel + j] = b[k * row + j * column]`."""
    for k in range(depth if width % LANES else 0):  # stray subnormal numbers in the spare lanes would be slow
        store(packed + (k * panel + width // LANES * LANES), repeated(0))
    if column == 1:
        copy_rows(b, row, depth, width, packed, panel)
    elif row == 1:
        transpose(b, column, width, depth, packed, panel)
    else:
        for k in range(depth):
            for j in range(width):
                packed[k * panel + j] = b[k * row + j * column]


@inlined
def _finish(result: Result, y: Vector, at: int, column: int, count: int) -> None:
    c, bias, addend, low, high = result
    if bias:
        y = y + load_first(bias + column, count)
    if addend:
        y = y + load_first(addend + at, count)
    store_first(c + at, count, clipped(y, repeated(low), repeated(high)))


@native
def _add_strip(
    sums: Floats, height: int, span: int, result: Result, start: int, width: int, adds: bool, is_last: bool
) -> None:
    """Each chunk is summed apart and then added to the result, which keeps long sums accurate."""
    left = start % width
    for i in range(height):
        for j in range(0, span, LANES):
            at, y = start + i * width + j, load_first(sums + (i * PANEL + j), span - j)
            if adds:
                y = y + load_first(result.c + at, span - j)
            if is_last:
                _finish(result, y, at, left + j, span - j)
            else:
                store_first(result.c + at, span - j, y)


@native
def _run_panels(first: int, stop: int, a: Stack, b: Stack, result: Result, sizes: Sizes) -> None:
    height, depth, width, block, chunk, panel = sizes
    a_row, a_column, b_row, b_column = a.row // 4, a.column // 4, b.row // 4, b.column // 4
    rows, columns = _multiples(_new_rows(), STRIP, a_row), _multiples(_new_columns(), chunk, a_column)
    packed, sums, lines = _new_panel(), _new_strip(), _multiples(_new_rows(), STRIP, PANEL)
    panels, blocks = -(-width // panel), -(-height // block)
    for job in range(first, stop):
        matrix, top, left = job // (panels * blocks), job // panels % blocks * block, job % panels * panel
        bottom, span = min(top + block, height), min(panel, width - left)
        x, w = a.start + matrix * a.matrix // 4, b.start + (matrix * b.matrix // 4 + left * b_column)
        ahead, pace = w + span * b_column, min(-(-panel * ROWS // (bottom - top)), 16) if b_row == 1 else 0
        for k in range(0, depth, chunk):
            count = min(chunk, depth - k)
            pack(w + k * b_row, b_row, b_column, count, span, packed, panel)
            for i in range(top, bottom, STRIP):
                strip, at = min(STRIP, bottom - i), (matrix * height + i) * width + left
                part = x + (i * a_row + k * a_column)
                multiply(
                    part, rows, strip, columns, count, packed, panel, span, sums, lines, False, ahead, pace
                )
                _add_strip(sums, strip, span, result, at, width, k > 0, k + count == depth)
                ahead = ahead + STRIP // ROWS * count * pace


@native
def _run_dots(first: int, stop: int, a: Stack, b: Stack, result: Result, sizes: Sizes) -> None:
    """A job is a row of `a` and four of `b`, of which the last may be repeated."""
    height, depth, width = sizes[:3]
    quads = -(-width // 4)
    for job in range(first, stop):
        matrix, i, j = job // (quads * height), job % height, job // height % quads * 4
        x, w0 = a.start + (matrix * height + i) * depth, b.start + (matrix * width + j) * depth
        last = min(width - j - 1, 3)
        w1, w2, w3 = w0 + min(1, last) * depth, w0 + min(2, last) * depth, w0 + last * depth
        s0 = s1 = s2 = s3 = repeated(0)
        for k in range(0, depth, LANES):
            values, count = load_first(x + k, depth - k), depth - k
            s0 = multiply_add(values, load_first(w0 + k, count), s0)
            s1 = multiply_add(values, load_first(w1 + k, count), s1)
            s2 = multiply_add(values, load_first(w2 + k, count), s2)
            s3 = multiply_add(values, load_first(w3 + k, count), s3)
        for column in range(j, j + last + 1):
            _finish(result, repeated(sum_lanes(s0)), (matrix * height + i) * width + column, column, 1)
            s0, s1, s2 = s1, s2, s3
