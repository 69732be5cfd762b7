"""The initializers under Scala's argument names. Their subclasses receive Scala's `NDArray`."""

from functools import wraps
from typing import Any

from mxparams import initializer as init
from mxparams.initializer.base import Hook, is_ours
from mxparams.ndarray.targets import writable
from mxparams.scala.boundary import to_scala


def _unwrapping(hook: Any) -> Any:
    @wraps(hook)
    def method(self: Any, name: str, arr: Any) -> None:
        with writable(arr, name) as target:
            hook(self, name, target)

    return method


class Initializer(init.Initializer):
    """Fills parameters by name. A subclass overrides `initWeight`, other hooks, or `apply`."""

    initZero = initBias = initBeta = _unwrapping(init.Initializer.initZero)
    initGamma = _unwrapping(init.Initializer.initGamma)
    initBilinear = _unwrapping(init.Initializer.initBilinear)

    def _legacy_init(self, name: str, arr: Any) -> None:
        self.apply(name, to_scala(arr))  # in Scala, a call is `apply`

    def _fill(self, hook: Hook, name: str, array: Any) -> None:
        adapted = hook if is_ours(hook) else lambda name, arr: hook(name, to_scala(arr))
        super()._fill(adapted, name, array)


class Uniform(Initializer, init.Uniform):
    """Weights spread evenly over [-scale, scale]."""

    initWeight = _unwrapping(init.Uniform.initWeight)


class Normal(Initializer, init.Normal):
    """Weights from a normal distribution with mean 0 and standard deviation `sigma`."""

    initWeight = _unwrapping(init.Normal.initWeight)


class Xavier(Initializer, init.Xavier):
    """Weights on the scale `sqrt(magnitude / fan)`, with Scala's fans."""

    initWeight = init.Xavier.initWeight

    def __init__(self, rndType: str = "uniform", factorType: str = "avg", magnitude: float = 3) -> None:
        init.Xavier.__init__(self, rndType, factorType, magnitude)


class Mixed(Initializer, init.Mixed):
    """Uses the initializer that goes with the first regular expression to be found in a name."""


def through_apply(initializer: init.Initializer | None) -> Hook | None:
    """What makes a Python module initialize as Scala's do: by `apply`, whatever a variable's `__init__`."""
    if initializer is None:
        return None
    wrap = to_scala if isinstance(initializer, Initializer) else lambda array: array
    return lambda name, array: initializer.apply(str(name), wrap(array))
