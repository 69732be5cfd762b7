"""Element-wise operators on sparse arrays: the dense code, run on the stored values."""

from collections.abc import Sequence

import numpy as np

from mxparams.ops.backend import merged
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.sparse.form import CSR, DENSE, ROWS, Form, sparse_form
from mxparams.ops.sparse.storage import Sparse, as_storage


@sparse_form("""_copy _copyto BlockGrad make_loss abs arcsin arcsinh arctan arctanh cbrt ceil degrees
    expm1 fix floor log1p negative radians relu rint round sign sin sinh sqrt square tan tanh trunc
    _contrib_round_ste _contrib_sign_ste _scatter_plus_scalar _scatter_minus_scalar""")
class OnStoredValues(Form):
    """One input, whose zeros stay zeros."""

    def output_storage(self) -> Sequence[str]:
        return self.stypes

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        values = self.op.forward(xp, inputs[0].values)
        return inputs[0].with_values(values.copy() if values is inputs[0].values else values)


@sparse_form("""clip _contrib_quadratic _plus_scalar _minus_scalar _mul_scalar _div_scalar _equal_scalar
    _not_equal_scalar _greater_scalar _greater_equal_scalar _lesser_scalar _lesser_equal_scalar""")
class IfZeroStays(OnStoredValues):
    """One input, and options that decide what becomes of a zero."""

    def applies(self) -> bool:
        with np.errstate(all="ignore"):
            return super().applies() and not self.op.forward(np, np.zeros(1))[0]


@sparse_form("zeros_like")
class Empty(OnStoredValues):
    """Nothing is stored."""

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        return inputs[0].empty(xp, inputs[0].shape, inputs[0].dtype)


@sparse_form("elemwise_add elemwise_sub _grad_add _maximum _minimum _hypot add_n")
class OnUnion(Form):
    """Inputs of one kind of sparse storage. The result has a value wherever any of them has."""

    needs_all = False

    def applies(self) -> bool:
        return set(self.stypes) in ({ROWS}, {CSR})

    def output_storage(self) -> Sequence[str]:
        return [next(stype for stype in self.stypes if stype != DENSE)]

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        sparse = [array for array in inputs if isinstance(array, Sparse)]
        pattern, values = self._aligned(xp, sparse) if len(sparse) > 1 else (sparse[0], [sparse[0].values])
        stored = iter(values)
        terms = [next(stored) if isinstance(x, Sparse) else pattern.picked(x) for x in inputs]
        result = self.op.forward(xp, *terms)
        return pattern.with_values(result.copy() if result is terms[0] else result)

    def _aligned(self, xp: Backend, arrays: list[Sparse]) -> tuple[Sparse, list[Array]]:
        """An array with the result's positions, and each one's values at those."""
        positions, places = merged(xp, [array.positions() for array in arrays])
        values, start = [], 0
        for array in arrays:
            own, count = array.values, len(array.values)
            if count < len(positions):
                own = xp.zeros((len(positions), *own.shape[1:]), own.dtype)
                own[places[start : start + count]] = array.values
            values.append(own)
            start += count
        if self.needs_all and len(positions):
            (shared,) = (xp.bincount(places) == len(arrays)).nonzero()
            positions, values = positions[shared], [own[shared] for own in values]
        return arrays[0].at(positions, values[0], arrays[0].shape), values


@sparse_form("elemwise_mul")
class OnIntersection(OnUnion):
    """A product is stored only where all its sparse factors are."""

    needs_all = True

    def applies(self) -> bool:
        return len(set(self.stypes) - {DENSE}) == 1


@sparse_form("_scatter_elemwise_div")
class OnFirstInput(OnUnion):
    """Only the rows that the first input stores are computed."""

    def applies(self) -> bool:
        return self.stypes[0] == ROWS

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        return super().forward(xp, [inputs[0], as_storage(inputs[1], DENSE)], out)


@sparse_form("broadcast_mul broadcast_div")
class Scaled(OnFirstInput):
    """A csr matrix and dense factors."""

    def applies(self) -> bool:
        return self.stypes == (CSR, DENSE)

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        matrix, factors = inputs
        stays = np.broadcast_shapes(matrix.shape, factors.shape) == matrix.shape
        return super().forward(xp, inputs, out) if stays else None
