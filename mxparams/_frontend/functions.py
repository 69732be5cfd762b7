"""The functions of `mx.nd` and `mx.sym` that pick an operator, or rename its options."""

from collections.abc import Callable
from typing import Any

from mxparams._frontend import operand
from mxparams._frontend.operand import Operand
from mxparams._frontend.wrapper import unwrapping
from mxparams.ops.errors import InvalidValue


class FrontEnd:
    """Functions written once for both front ends. `call(name, *inputs, **options)` applies an operator."""

    def __init__(self, call: Callable[..., Any]) -> None:
        self._call = call

    def _make(self, name: str, /, *inputs: Any, **options: Any) -> Any:
        return self._call(
            name, *inputs, **{key: value for key, value in options.items() if value is not None}
        )


def _function_of(arithmetic: operand.Arithmetic, summary: str) -> Any:
    def function(lhs: Any = None, rhs: Any = None, **named: Any) -> Any:
        # MXNet calls the operands lhs and rhs, left and right, or base and exp.
        first, second = named.pop("left", named.pop("base", lhs)), named.pop("right", named.pop("exp", rhs))
        if named:
            raise TypeError(f"unexpected argument {', '.join(named)}")
        return arithmetic(first, second)

    function.__doc__ = f"{summary} of two operands, either of which may be a number."
    return staticmethod(function)


class Functions(FrontEnd):
    """The top level of both front ends."""

    add = _function_of(operand.ADD, "The sum")
    subtract = _function_of(operand.SUBTRACT, "The difference")
    multiply = _function_of(operand.MULTIPLY, "The product")
    divide = true_divide = _function_of(operand.DIVIDE, "The quotient")
    modulo = _function_of(operand.MODULO, "The remainder")
    power = pow = _function_of(operand.POWER, "The power")
    maximum = _function_of(operand.MAXIMUM, "The greater")
    minimum = _function_of(operand.MINIMUM, "The lesser")
    hypot = _function_of(operand.HYPOT, "The hypotenuse")
    equal = _function_of(operand.EQUAL, "The comparison `==`")
    not_equal = _function_of(operand.NOT_EQUAL, "The comparison `!=`")
    greater = _function_of(operand.GREATER, "The comparison `>`")
    greater_equal = _function_of(operand.GREATER_EQUAL, "The comparison `>=`")
    lesser = _function_of(operand.LESSER, "The comparison `<`")
    lesser_equal = _function_of(operand.LESSER_EQUAL, "The comparison `<=`")
    logical_and = _function_of(operand.LOGICAL_AND, "The logical and")
    logical_or = _function_of(operand.LOGICAL_OR, "The logical or")
    logical_xor = _function_of(operand.LOGICAL_XOR, "The exclusive or")

    @unwrapping
    def histogram(self, a: Any, bins: Any = 10, range: Any = None, **kwargs: Any) -> Any:
        """The counts and edges of a histogram. `bins` is their number, or an array of edges."""
        if isinstance(bins, Operand):
            return self._make("_histogram", a, bins, **kwargs)
        if range is None and hasattr(a, "asnumpy"):  # MXNet lets NumPy do this, and returns float32
            low, high = float(a.min().asscalar()), float(a.max().asscalar())
            counts, edges = self.histogram(a, bins, (low, high) if low < high else (low - 0.5, high + 0.5))
            return counts.astype("float32"), edges.astype("float32")
        if range is None:
            raise InvalidValue("histogram: range is required on a Symbol")
        return self._make("_histogram", a, bin_cnt=bins, range=range, **kwargs)

    def split_v2(self, ary: Any, indices_or_sections: Any, axis: int = 0, squeeze_axis: bool = False) -> Any:
        """Cut along an axis, into a number of equal parts or before each of some indices."""
        options = operand.split_options(ary, indices_or_sections, axis)
        return self._make("_split_v2", ary, axis=axis, squeeze_axis=squeeze_axis, **options)


class Samplers(FrontEnd):
    """`random`. Numbers as parameters give `shape` samples; arrays give that many for each element."""

    def uniform(self, low: Any = 0, high: Any = 1, *args: Any, **kwargs: Any) -> Any:
        """Samples from [low, high). Then come shape, dtype, ctx and out."""
        return self._sample("uniform", {"low": low, "high": high}, *args, **kwargs)

    def normal(self, loc: Any = 0, scale: Any = 1, *args: Any, **kwargs: Any) -> Any:
        """Normal samples with this mean and standard deviation. Then come shape, dtype, ctx and out."""
        return self._sample("normal", {"loc": loc, "scale": scale}, *args, **kwargs)

    def randn(self, *shape: int, **kwargs: Any) -> Any:
        """Normal samples, with the shape given size by size."""
        return self.normal(shape=shape or None, **kwargs)

    def poisson(self, lam: Any = 1, *args: Any, **kwargs: Any) -> Any:
        """Poisson samples with the rate `lam`. Then come shape, dtype, ctx and out."""
        return self._sample("poisson", {"lam": lam}, *args, **kwargs)

    def exponential(self, scale: Any = 1, *args: Any, **kwargs: Any) -> Any:
        """Exponential samples with the mean `scale`. Then come shape, dtype, ctx and out."""
        return self._sample("exponential", {"lam": 1.0 / scale}, *args, **kwargs)

    def gamma(self, alpha: Any = 1, beta: Any = 1, *args: Any, **kwargs: Any) -> Any:
        """Gamma samples of order `alpha` and scale `beta`. Then come shape, dtype, ctx and out."""
        return self._sample("gamma", {"alpha": alpha, "beta": beta}, *args, **kwargs)

    def negative_binomial(self, k: Any = 1, p: Any = 1, *args: Any, **kwargs: Any) -> Any:
        """Counts of failures before the k-th success. Then come shape, dtype, ctx and out."""
        return self._sample("negative_binomial", {"k": k, "p": p}, *args, **kwargs)

    def generalized_negative_binomial(self, mu: Any = 1, alpha: Any = 1, *args: Any, **kwargs: Any) -> Any:
        """Counts with the mean `mu` and the dispersion `alpha`. Then come shape, dtype, ctx and out."""
        return self._sample("generalized_negative_binomial", {"mu": mu, "alpha": alpha}, *args, **kwargs)

    def randint(self, low: int, high: int, *args: Any, **kwargs: Any) -> Any:
        """Integers from [low, high). Then come shape, dtype, ctx and out."""
        return self._sample("randint", {"low": low, "high": high}, *args, **kwargs)

    def multinomial(
        self,
        data: Any,
        shape: Any = None,
        get_prob: bool = False,
        out: Any = None,
        dtype: Any = "int32",
        **kwargs: Any,
    ) -> Any:
        """Indices drawn with the probabilities in the last axis, and with `get_prob` their logarithms too."""
        options = {"shape": shape, "get_prob": get_prob, "dtype": dtype}
        return self._make("_sample_multinomial", data, out=out, **options, **kwargs)

    def shuffle(self, data: Any, **kwargs: Any) -> Any:
        """The input with its first axis in random order."""
        return self._make("_shuffle", data, **kwargs)

    @unwrapping
    def _sample(
        self,
        distribution: str,
        parameters: dict[str, Any],
        shape: Any = None,
        dtype: Any = None,
        ctx: Any = None,
        out: Any = None,
        **kwargs: Any,
    ) -> Any:
        kwargs.update(shape=shape, dtype=dtype, out=out)
        are_arrays = {isinstance(value, Operand) for value in parameters.values()}
        if are_arrays == {True, False}:
            raise InvalidValue(
                f"{distribution}: {' and '.join(parameters)} must be both arrays or both numbers"
            )
        if True in are_arrays:
            return self._make(f"_sample_{distribution}", *parameters.values(), **kwargs)
        return self._make(f"_random_{distribution}", **parameters, ctx=ctx, **kwargs)
