"""Products of arrays: `matmul`, and sums over pairs of axes."""

import math
import re
from collections import Counter
from functools import lru_cache
from string import ascii_letters

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.errors import InvalidValue, require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import NonNegative, Positive, Shape
from mxparams.ops.primitives.products import matmul
from mxparams.ops.registry import operator
from mxparams.ops.shapes import broadcast, merge_shapes
from mxparams.ops.tensor.axes import inverse_order
from mxparams.ops.tensor.axis_rules import distinct_axes
from mxparams.ops.tensor.products import Dot, product_gradients

_DOT = Dot.configure({})
_WORTH_A_PATH = 1 << 12  # elements of operands for which finding a good order of products pays


class Contracting(Operator):
    """The base of operators that sum products over pairs of axes, as one product of matrices."""

    widens_half = True
    higher_order = "traced"

    def pairs(self, left: int, right: int) -> tuple[Shape, Shape]:
        """The axes that are summed, for operands of so many axes."""
        raise NotImplementedError

    def infer_shape(self, shapes: Shapes) -> None:
        a, b = shapes.a, shapes.b
        (rows, left), (right, columns) = _axes(self, len(a), len(b))
        if (shared := merge_shapes(_sizes(a, left), _sizes(b, right))) is None:
            raise InvalidValue(f"a of shape {a} and b of shape {b} differ on their axes {left} and {right}")
        shapes.out = _sizes(a, rows) + _sizes(b, columns)
        shapes.a = _sizes(shapes.out[: len(rows)] + shared, inverse_order(rows + left))
        shapes.b = _sizes(shared + shapes.out[len(rows) :], inverse_order(right + columns))

    def forward(self, xp: Backend, a: Array, b: Array) -> Array:
        of_a, of_b = _axes(self, a.ndim, b.ndim)
        return _DOT.forward(xp, _matrix(a, *of_a), _matrix(b, *of_b))

    def backward(self, xp: Backend, grad: Array, a: Array, b: Array, wanted: list[bool]) -> list[Array]:
        axes = _axes(self, a.ndim, b.ndim)
        left, right = _matrix(a, *axes[0]), _matrix(b, *axes[1])
        grad = grad.reshape((left.shape[0], right.shape[1]))
        found = product_gradients(xp, grad, left, right, (False, False), wanted)
        return [
            None if g is None else _unfolded(g, x.shape, sum(both, ()))
            for g, x, both in zip(found, (a, b), axes)
        ]


@lru_cache(maxsize=1024)
def _axes(op: Contracting, left: int, right: int) -> tuple[tuple[Shape, Shape], tuple[Shape, Shape]]:
    """For each operand, the axes that make its matrix's rows, and those that make the columns."""
    first, second = op.pairs(left, right) if left and right else ((), ())
    require(len(first) == len(second), f"the axes {first} and {second} must come in pairs")
    rows = tuple(sorted({*range(left)} - distinct_axes(first, left)))
    columns = tuple(sorted({*range(right)} - distinct_axes(second, right)))
    return (rows, tuple(axis % left for axis in first)), (tuple(axis % right for axis in second), columns)


def _sizes(shape: Shape, axes: Shape) -> Shape:
    return tuple(shape[axis] for axis in axes)


def _matrix(array: Array, rows: Shape, columns: Shape) -> Array:
    if rows == (0,) and columns == (1,):
        return array
    shape = math.prod(_sizes(array.shape, rows)), math.prod(_sizes(array.shape, columns))
    return array.transpose(rows + columns).reshape(shape)


def _unfolded(matrix: Array, shape: Shape, order: Shape) -> Array:
    return matrix.reshape(_sizes(shape, order)).transpose(inverse_order(order))


@operator("_np_dot")
class LastByNextToLast(Contracting):
    """Products summed over the last axis of a and the last but one of b, or b's only one."""

    def pairs(self, left: int, right: int) -> tuple[Shape, Shape]:
        return (-1,), (max(right - 2, 0),)

    def forward(self, xp: Backend, a: Array, b: Array) -> Array:
        return _DOT.forward(xp, a, b) if a.ndim == b.ndim == 2 else super().forward(xp, a, b)


@operator("_npi_tensordot")
class TensorDot(Contracting):
    """Products summed over the named axes."""

    a_axes_summed: Shape
    b_axes_summed: Shape

    def pairs(self, left: int, right: int) -> tuple[Shape, Shape]:
        return self.a_axes_summed, self.b_axes_summed


@operator("_npi_tensordot_int_axes")
class TensorDotEnds(Contracting):
    """Products summed over so many last axes of a, and first axes of b."""

    axes: NonNegative

    def pairs(self, left: int, right: int) -> tuple[Shape, Shape]:
        return tuple(range(-self.axes, 0)), tuple(range(self.axes))


@operator("_npi_matmul")
class MatMul(Operator):
    """The products of matrices in the last two axes; the others broadcast. A vector is a row or a column."""

    widens_half = True

    def list_outputs(self) -> tuple[str, ...]:
        return ("out",)

    def infer_shape(self, shapes: Shapes) -> None:
        a, b = shapes.a, shapes.b
        agree = a and b and merge_shapes(a[-1:], b[-2:][:1]) is not None
        require(agree, f"a of shape {a} and b of shape {b} cannot be multiplied")
        shapes.out = broadcast(a[:-2], b[:-2]) + a[-2:-1] + b[1:][-1:]

    def forward(self, xp: Backend, a: Array, b: Array) -> Array:
        if a.ndim == b.ndim == 2:
            return _DOT.forward(xp, a, b)
        return matmul(xp, a, b) if min(a.ndim, b.ndim) > 1 and b.shape[:-2] in ((), a.shape[:-2]) else a @ b

    def backward(self, xp: Backend, grad: Array, a: Array, b: Array, wanted: list[bool]) -> list[Array]:
        left, right = a[None] if a.ndim == 1 else a, b[:, None] if b.ndim == 1 else b
        if right.ndim == 2:  # one product of all the rows spares a sum
            left = left.reshape(math.prod(left.shape[:-1]), left.shape[-1])
        batch = broadcast(left.shape[:-2], right.shape[:-2])
        left, right = (
            xp.broadcast_to(x, batch + x.shape[-2:]) if x.shape[:-2] != batch else x for x in (left, right)
        )
        grad = grad.reshape(*batch, left.shape[-2], right.shape[-1])
        of_a, of_b = product_gradients(xp, grad, left, right, (False, False), wanted)
        return [of_a, of_b[..., 0] if wanted[1] and b.ndim == 1 else of_b]


@operator("_npi_einsum")
class EinSum(Operator):
    """A sum of products in Einstein's notation. The order of the products is always optimized."""

    num_args: Positive
    subscripts: str = ""
    optimize: int = 0

    count_option = "num_args"
    widens_half = True

    def infer_shape(self, shapes: Shapes) -> None:
        terms, result = _spelled_out(self.subscripts, tuple(map(len, shapes.inputs)))
        sizes: dict[str, Shape] = {}
        for term, shape in zip(terms, shapes.inputs):
            for label, size in zip(term, shape):
                sizes[label] = broadcast(sizes.get(label, ()), (size,))
        shapes.out = tuple(sizes[label][0] for label in result)

    def forward(self, xp: Backend, *data: Array) -> Array:
        return _contract(xp, *_spelled_out(self.subscripts, tuple(array.ndim for array in data)), data)

    def backward(self, xp: Backend, grad: Array, inputs: list[Array], wanted: list[bool]) -> list[Array]:
        terms, result = _spelled_out(self.subscripts, tuple(array.ndim for array in inputs))

        def gradient(index: int) -> Array:
            # A label that comes again gets a new one, tied to the old by an identity matrix.
            spare = (label for label in ascii_letters if label not in "".join(terms))
            others = [(result, grad), *(pair for at, pair in enumerate(zip(terms, inputs)) if at != index)]
            target = ""
            for label, size in zip(terms[index], inputs[index].shape):
                target += next(spare) if label in target else label
                if target[-1] != label:
                    others.append((label + target[-1], xp.eye(size, dtype=grad.dtype)))
                elif not any(label in term for term, _ in others):
                    others.append((label, xp.ones(1, grad.dtype)))
            found = _contract(xp, [term for term, _ in others], target, [array for _, array in others])
            shape = inputs[index].shape
            return found.sum(tuple(axis for axis, size in enumerate(shape) if size == 1), keepdims=True)

        return [gradient(index) if needed else None for index, needed in enumerate(wanted)]


def _contract(xp: Backend, terms: list[str], result: str, arrays: Array) -> Array:
    is_large = len(arrays) > 1 and sum(array.size for array in arrays) > _WORTH_A_PATH
    return xp.einsum(f"{','.join(terms)}->{result}", *arrays, optimize=is_large)


@lru_cache(maxsize=1024)
def _spelled_out(subscripts: str, ndims: Shape) -> tuple[list[str], str]:
    """The labels of each operand's axes, and those of the result, without any ellipsis."""
    text, term = subscripts.replace(" ", ""), r"[a-zA-Z]*(\.\.\.[a-zA-Z]*)?"
    problem = f"subscripts {subscripts!r} do not fit operands of {', '.join(map(str, ndims))} axes"
    require(re.fullmatch(f"{term}(,{term}){{{len(ndims) - 1}}}(->{term})?", text), problem)
    left, arrow, result = text.partition("->")
    spare = "".join(label for label in ascii_letters if label not in text)
    hidden = [ndim - len(term.replace("...", "")) for term, ndim in zip(left.split(","), ndims)]
    batch = spare[: max(hidden)]
    terms = [term.replace("...", batch[len(batch) - count :]) for term, count in zip(left.split(","), hidden)]
    if not arrow:
        result = "..." + "".join(
            sorted(label for label, n in Counter(left).items() if n == 1 and label.isalpha())
        )
    result = result.replace("...", batch)
    fits = tuple(map(len, terms)) == ndims and len({*result} & {*"".join(terms)}) == len(result)
    require(fits and {*batch} <= {*result}, problem)
    return terms, result
