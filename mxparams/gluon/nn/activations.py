"""Activation functions as layers."""

from typing import Any

from mxparams import initializer
from mxparams.gluon.block import HybridBlock
from mxparams.gluon.errors import expect

_QUARTER = initializer.Constant(0.25)


class Activation(HybridBlock):
    """Applies "relu", "sigmoid", "tanh", "softrelu" or "softsign"."""

    def __init__(self, activation: str, **kwargs: Any) -> None:
        self._act_type = activation  # first, since it names the block
        super().__init__(**kwargs)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._act_type})"

    def _alias(self) -> str:
        return self._act_type

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return F.Activation(x, self._act_type, name="fwd")


def optional_activation(name: str | None) -> Any:
    """The layer for another layer's `activation` option, or None."""
    return None if name is None else Activation(name, prefix=f"{name}_")


class LeakyReLU(HybridBlock):
    """x where it is positive, and `alpha * x` elsewhere."""

    def __init__(self, alpha: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        expect(alpha >= 0, f"LeakyReLU: alpha must not be negative, but it is {alpha}")
        self._alpha = alpha

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._alpha})"

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return F.LeakyReLU(x, name="fwd", act_type="leaky", slope=self._alpha)


class PReLU(HybridBlock):
    """A `LeakyReLU` that learns its slope: one for all channels, or one for each of `in_channels`."""

    def __init__(self, alpha_initializer: Any = _QUARTER, in_channels: int = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.alpha = self.params.get("alpha", init=alpha_initializer, shape=in_channels)

    def hybrid_forward(self, F: Any, x: Any, alpha: Any) -> Any:
        return F.LeakyReLU(x, alpha, name="fwd", act_type="prelu")


class ELU(HybridBlock):
    """x where it is positive, and `alpha * (exp(x) - 1)` elsewhere."""

    def __init__(self, alpha: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._alpha = alpha

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return F.LeakyReLU(x, slope=self._alpha, act_type="elu")


class SELU(HybridBlock):
    """An `ELU` scaled so that it keeps a mean of 0 and a variance of 1."""

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return F.LeakyReLU(x, name="fwd", act_type="selu")


class GELU(HybridBlock):
    """x times the chance that a standard normal value is below x."""

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return F.LeakyReLU(x, name="fwd", act_type="gelu")


class Swish(HybridBlock):
    """`x * sigmoid(beta * x)`."""

    def __init__(self, beta: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._beta = beta

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return x * F.sigmoid(x * self._beta, name="fwd")
