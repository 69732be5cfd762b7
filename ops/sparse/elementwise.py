"""Element-wise operators on sparse arrays: the dense code, run on the stored values."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.sparse.form import CSR, DENSE, ROWS, Form, sparse_form
from mxparams.ops.sparse.storage import KINDS, Sparse, as_storage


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

    def applies(self) -> bool:
        return set(self.stypes) in ({ROWS}, {CSR})

    def output_storage(self) -> Sequence[str]:
        return [next(stype for stype in self.stypes if stype != DENSE)]

    def forward(self, xp: Backend, inputs: list[Array], out: Array) -> Array:
        kind, shape = KINDS[self.output_storage()[0]], inputs[0].shape
        positions = self.pattern(xp, [array.positions() for array in inputs if isinstance(array, Sparse)])

        def values_of(array: Array) -> Array:
            if isinstance(array, Sparse):
                return array.gather(positions)
            stretched = xp.broadcast_to(array, shape)
            if kind.stype == ROWS:
                return stretched[positions]
            return stretched[positions // shape[1], positions % shape[1]]

        return kind.at(positions, self.op.forward(xp, *map(values_of, inputs)), shape)

    def pattern(self, xp: Backend, patterns: list[Array]) -> Array:
        """The result's positions, from those of the sparse inputs."""
        return xp.unique(xp.concatenate(patterns))


@sparse_form("elemwise_mul")
class OnIntersection(OnUnion):
    """A product is stored only where all its sparse factors are."""

    def applies(self) -> bool:
        return len(set(self.stypes) - {DENSE}) == 1

    def pattern(self, xp: Backend, patterns: list[Array]) -> Array:
        return reduce(xp.intersect1d, patterns)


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
