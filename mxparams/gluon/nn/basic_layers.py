"""Dense, dropout and embedding layers, and functions as layers."""

from collections.abc import Callable
from typing import Any

from mxparams import ndarray, symbol
from mxparams.gluon.block import Block, HybridBlock
from mxparams.gluon.errors import expect
from mxparams.gluon.nn.activations import Activation, optional_activation
from mxparams.gluon.nn.containers import HybridSequential, Sequential
from mxparams.gluon.nn.normalization import (
    BatchNorm,
    BatchNormReLU,
    GroupNorm,
    InstanceNorm,
    LayerNorm,
    _BatchNorm,
)

# Scripts import the containers and the normalizing layers from here too.
__all__ = [
    "Activation", "BatchNorm", "BatchNormReLU", "Dense", "Dropout", "Embedding", "Flatten", "GroupNorm",
    "HybridLambda", "HybridSequential", "InstanceNorm", "Lambda", "LayerNorm", "Sequential", "_BatchNorm",
]  # fmt: skip


class Dense(HybridBlock):
    """`activation(x @ weight.T + bias)`, on all axes but the first or, without `flatten`, on the last.

    `in_units` may be left at 0 for the first batch to settle.
    """

    def __init__(
        self,
        units: int,
        activation: str | None = None,
        use_bias: bool = True,
        flatten: bool = True,
        dtype: Any = "float32",
        weight_initializer: Any = None,
        bias_initializer: Any = "zeros",
        in_units: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._units, self._in_units, self._flatten = units, in_units, flatten
        common = dict(dtype=dtype, allow_deferred_init=True)
        self.weight = self.params.get("weight", init=weight_initializer, shape=(units, in_units), **common)
        self.bias = None
        if use_bias:
            self.bias = self.params.get("bias", init=bias_initializer, shape=units, **common)
        with self.name_scope():
            self.act = optional_activation(activation)

    def __repr__(self) -> str:
        units, in_units = self.weight.shape
        return f"{type(self).__name__}({in_units or None} -> {units}, {self.act or 'linear'})"

    def hybrid_forward(self, F: Any, x: Any, weight: Any, bias: Any = None) -> Any:
        y = F.FullyConnected(
            x, weight, bias, name="fwd", num_hidden=self._units, flatten=self._flatten, no_bias=bias is None
        )
        return y if self.act is None else self.act(y)


class Dropout(HybridBlock):
    """In training, zeroes the share `rate` of the input and scales up the rest. `axes` share one draw."""

    def __init__(self, rate: float, axes: tuple[int, ...] = (), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._rate, self._axes = rate, axes

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p = {self._rate}, axes={self._axes})"

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        if self._rate <= 0:
            return F.identity(x)
        return F.Dropout(x, name="fwd", p=self._rate, axes=self._axes, cudnn_off=False)


class Embedding(HybridBlock):
    """A learnt vector of `output_dim` values for each of `input_dim` indices.

    With `sparse_grad` the gradient is row_sparse, so an optimizer touches only the rows in use.
    """

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        dtype: Any = "float32",
        weight_initializer: Any = None,
        sparse_grad: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._kwargs = dict(input_dim=input_dim, output_dim=output_dim, dtype=dtype, sparse_grad=sparse_grad)
        self.weight = self.params.get(
            "weight",
            init=weight_initializer,
            shape=(input_dim, output_dim),
            dtype=dtype,
            grad_stype="row_sparse" if sparse_grad else "default",
            allow_deferred_init=True,
        )

    def __repr__(self) -> str:
        rows, columns = self.weight.shape
        return f"{type(self).__name__}({rows} -> {columns}, {self._kwargs['dtype']})"

    def hybrid_forward(self, F: Any, x: Any, weight: Any) -> Any:
        return F.Embedding(x, weight, name="fwd", **self._kwargs)


class Flatten(HybridBlock):
    """Makes all axes but the first into one."""

    def __repr__(self) -> str:
        return type(self).__name__

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return F.flatten(x)


class Lambda(Block):
    """A function of NDArrays as a block. A name, such as "tanh", stands for that function of `mx.nd`."""

    def __init__(self, function: str | Callable, prefix: str | None = None) -> None:
        super().__init__(prefix)
        self._func_name = _name_of(function, ndarray)
        self._func_impl = getattr(ndarray, function) if isinstance(function, str) else function

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._func_name})"

    def forward(self, *args: Any) -> Any:
        return self._func_impl(*args)


class HybridLambda(HybridBlock):
    """`function(F, x, ...)` as a block. A name, such as "tanh", stands for that function of `F`."""

    def __init__(self, function: str | Callable, prefix: str | None = None) -> None:
        super().__init__(prefix)
        self._func_name, self._func = _name_of(function, ndarray, symbol), function

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._func_name})"

    def hybrid_forward(self, F: Any, *args: Any) -> Any:
        return getattr(F, self._func)(*args) if isinstance(self._func, str) else self._func(F, *args)


def _name_of(function: Any, *front_ends: Any) -> str:
    if not isinstance(function, str):
        expect(callable(function), f"a lambda layer takes a function or the name of one, not {function!r}")
        return getattr(function, "__name__", type(function).__name__)
    for front_end in front_ends:
        expect(hasattr(front_end, function), f"{front_end.__name__} has no function {function!r}")
    return function
