"""`np.linalg`. Leading axes are a batch."""

from typing import Any

import numpy as np

from mxparams._frontend.numpy.base import Axes, Functions, is_number
from mxparams.ops.errors import InvalidValue

_FLAGS = {None: 1, "fro": 1, "f": 1, "nuc": 2}


def _of_matrices(name: str, summary: str) -> Any:
    def function(self: Functions, a: Any) -> Any:
        found = self._call(f"_npi_{name}", a)
        return tuple(found) if name in ("svd", "eig") else found

    function.__name__, function.__doc__ = name, summary
    return function


class Linalg(Functions):
    """The functions that are operators."""

    cholesky = _of_matrices("cholesky", "The lower triangular L for which `L @ L.T` is a.")
    inv = _of_matrices("inv", "The inverse.")
    det = _of_matrices("det", "The determinant.")
    slogdet = _of_matrices("slogdet", "The determinant's sign, and the logarithm of its absolute value.")
    svd = _of_matrices("svd", "U, the singular values and V, for no more rows than columns.")
    eig = _of_matrices("eig", "The eigenvalues, which must be real, and the eigenvectors as columns.")
    eigvals = _of_matrices("eigvals", "The eigenvalues, which must be real.")

    def eigh(self, a: Any, UPLO: str = "L") -> Any:
        """The eigenvalues and eigenvectors of the symmetric matrix that has a's lower or upper triangle."""
        return tuple(self._call("_npi_eigh", a, UPLO=UPLO))

    def eigvalsh(self, a: Any, UPLO: str = "L") -> Any:
        """The eigenvalues of `eigh`."""
        return self._call("_npi_eigvalsh", a, UPLO=UPLO)

    def solve(self, a: Any, b: Any) -> Any:
        """x for which `a @ x` is b."""
        return self._call("_npi_solve", a, b)

    def tensorinv(self, a: Any, ind: int = 2) -> Any:
        """The inverse of the matrix whose rows are the first `ind` axes."""
        return self._call("_npi_tensorinv", a, ind=ind)

    def tensorsolve(self, a: Any, b: Any, axes: Any = None) -> Any:
        """x for which `tensordot(a, x, x.ndim)` is b, after `axes` of a were moved to its end."""
        return self._call("_npi_tensorsolve", a, b, a_axes=axes or ())

    def pinv(self, a: Any, rcond: Any = 1e-15, hermitian: bool = False) -> Any:
        """The pseudo-inverse, in which singular values up to `rcond` times the largest count as 0."""
        if is_number(rcond):
            return self._call("_npi_pinv_scalar_rcond", a, rcond=rcond, hermitian=hermitian)
        return self._call("_npi_pinv", a, rcond, hermitian=hermitian)

    def norm(self, x: Any, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> Any:
        """A norm of vectors along one axis, or of matrices in two. With neither argument, of all elements."""
        if ord in ("inf", "-inf") and axis is None:  # as text, MXNet takes it over all elements
            return self._call("_np_max" if ord == "inf" else "_np_min", abs(x), keepdims=keepdims)
        if ord not in (*_FLAGS, "inf", "-inf") and not is_number(ord):
            raise InvalidValue(f"norm: ord must be a number, 'fro', 'nuc', 'inf' or '-inf', not {ord!r}")
        if axis is not None and np.array(axis).size == 1 and ord in ("inf", "-inf", np.inf, -np.inf):
            return self._call(
                "_np_max" if float(ord) > 0 else "_np_min", abs(x), axis=axis, keepdims=keepdims
            )
        flag = -2 if ord is None and axis is None else _FLAGS.get(ord, -1)
        return self._call(
            "_npi_norm", x, ord=2 if ord in _FLAGS else float(ord), axis=axis, keepdims=keepdims, flag=flag
        )
