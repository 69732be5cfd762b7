"""The initializers that make weights: random ones, constant ones, and those of recurrent layers."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mxparams import ndarray as nd
from mxparams.initializer.base import InitDesc, Initializer, alias, create, fill_bilinear, register
from mxparams.ndarray import NDArray
from mxparams.ndarray.targets import writable
from mxparams.ops.errors import InvalidValue, MXNetError, add_location, require
from mxparams.ops.options import Shape

GATES = {"rnn_relu": ("",), "rnn_tanh": ("",), "lstm": ("_i", "_f", "_c", "_o"), "gru": ("_r", "_z", "_o")}


@register
class Uniform(Initializer):
    """Weights spread evenly over [-scale, scale]."""

    def __init__(self, scale: float = 0.07) -> None:
        super().__init__(scale=scale)
        self.scale = _check_number(self, "scale", scale)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        _draw(arr, self.scale, evenly=True)

    def _scale(self, shape: Shape | None, scala: bool) -> float | None:
        return self.scale


@register
class Normal(Initializer):
    """Weights from a normal distribution with mean 0 and standard deviation `sigma`."""

    def __init__(self, sigma: float = 0.01) -> None:
        super().__init__(sigma=sigma)
        self.sigma = _check_number(self, "sigma", sigma, least=0)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        _draw(arr, self.sigma, evenly=False)

    def _scale(self, shape: Shape | None, scala: bool) -> float | None:
        return self.sigma


@register
class Xavier(Initializer):
    """Weights on the scale `sqrt(magnitude / fan)`, which keeps signals the same size from layer to layer.

    rnd_type: "uniform" draws from [-scale, scale]; "gaussian" takes the scale as standard deviation.
    factor_type: the fan is the number of a unit's inputs ("in"), of its outputs ("out"), or their "avg".
    """

    def __init__(self, rnd_type: str = "uniform", factor_type: str = "avg", magnitude: float = 3) -> None:
        super().__init__(rnd_type=rnd_type, factor_type=factor_type, magnitude=magnitude)
        self.rnd_type = _check_choice(self, "rnd_type", rnd_type, "uniform", "gaussian")
        self.factor_type = _check_choice(self, "factor_type", factor_type, "avg", "in", "out")
        self.magnitude = _check_number(self, "magnitude", magnitude, least=0)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        require(arr.ndim >= 2, f"Xavier needs at least 2 axes, but {name} has shape {arr.shape}")
        _draw(arr, self._scale(arr.shape, scala=False) or 0, self.rnd_type == "uniform")

    def initWeight(self, name: str, arr: Any) -> None:
        """Fill a weight, or a vector, as Scala does: its fan out leaves out a kernel's size."""
        with writable(arr, name) as target:
            _draw(target, self._scale(target.shape, scala=True) or 0, self.rnd_type == "uniform")

    def _scale(self, shape: Shape | None, scala: bool) -> float | None:
        if not shape or min(shape) <= 0 or (len(shape) < 2 and not scala):
            return None
        fan_in = math.prod(shape[1:])
        fan_out = shape[0] if scala else shape[0] * math.prod(shape[2:])
        fan = {"in": fan_in, "out": fan_out, "avg": (fan_in + fan_out) / 2}[self.factor_type]
        return math.sqrt(self.magnitude / fan)


@register
class MSRAPrelu(Xavier):
    """He initialization: Gaussian `Xavier` weights for layers whose (P)ReLU has this negative `slope`."""

    def __init__(self, factor_type: str = "avg", slope: float = 0.25) -> None:
        super().__init__("gaussian", factor_type, 2 / (1 + _check_number(self, "slope", slope) ** 2))
        self._kwargs = {"factor_type": factor_type, "slope": slope}


@register
class Orthogonal(Initializer):
    """`scale` times a matrix with orthonormal rows or columns, made from "uniform" or "normal" noise."""

    def __init__(self, scale: float = 1.414, rand_type: str = "uniform") -> None:
        super().__init__(scale=scale, rand_type=rand_type)
        self.scale = _check_number(self, "scale", scale)
        self.rand_type = _check_choice(self, "rand_type", rand_type, "uniform", "normal")

    def _init_weight(self, name: str, arr: NDArray) -> None:
        noise = nd.empty((arr.shape[0], math.prod(arr.shape[1:])))
        _draw(noise, 1, self.rand_type == "uniform")
        tall, _, wide = np.linalg.svd(noise.asnumpy(), full_matrices=False)
        arr[:] = self.scale * (tall if tall.shape == noise.shape else wide).reshape(arr.shape)

    def _scale(self, shape: Shape | None, scala: bool) -> float | None:
        return self.scale


@register
@alias("zeros")
class Zero(Initializer):
    """Weights of 0."""

    def __init__(self) -> None:
        super().__init__()

    _init_weight = Initializer._init_zero


@register
@alias("ones")
class One(Initializer):
    """Weights of 1."""

    def __init__(self) -> None:
        super().__init__()

    _init_weight = Initializer._init_one


@register
class Constant(Initializer):
    """Weights set to `value`: a number, or a list or array that broadcasts to their shape."""

    def __init__(self, value: Any) -> None:
        super().__init__(value=value)
        self.value = value

    def _init_weight(self, name: str, arr: NDArray) -> None:
        try:
            arr.as_nd_ndarray()[...] = self.value
        except MXNetError as error:
            raise add_location(error, f"Constant cannot fill {name}") from None


@register
class Bilinear(Initializer):
    """Weights with which a deconvolution upsamples by bilinear interpolation."""

    def __init__(self) -> None:
        super().__init__()

    def _init_weight(self, name: str, arr: NDArray) -> None:
        fill_bilinear(name, arr, round_up=True)


class FusedLayout(NamedTuple):
    """Where each gate's weights and biases lie in the `parameters` of the operator `RNN`."""

    num_hidden: int
    num_layers: int
    mode: str
    bidirectional: bool

    def shapes(self, num_input: int) -> dict[str, Shape]:
        """The name and shape of each part, in the vector's order."""
        hidden, directions = self.num_hidden, "lr" if self.bidirectional else "l"
        parts: dict[str, Shape] = {}
        places = product(range(self.num_layers), directions, ("i2h", "h2h"), GATES[self.mode])
        for kind, (layer, direction, source, gate) in product(("weight", "bias"), places):
            layer_input = hidden * len(directions) if layer else num_input
            width = hidden if source == "h2h" else layer_input
            name = f"{direction}{layer}_{source}{gate}_{kind}"
            parts[name] = (hidden, width) if kind == "weight" else (hidden,)
        return parts

    def views(self, name: str, vector: NDArray) -> Iterator[tuple[str, NDArray]]:
        """The name of each part, and a view of it."""
        fixed, with_one = (sum(map(math.prod, self.shapes(width).values())) for width in (0, 1))
        num_input, rest = divmod(vector.size - fixed, with_one - fixed)
        require(num_input > 0 and not rest, f"{name!r} has {vector.size} values, which do not fit {self}")
        end = 0
        for part, shape in self.shapes(num_input).items():
            start, end = end, end + math.prod(shape)
            yield part, vector[start:end].reshape(shape)


@register
class LSTMBias(Initializer):
    """An LSTM's bias: `forget_bias` for the forget gate, which is the second of four, and 0 elsewhere."""

    def __init__(self, forget_bias: float = 1.0) -> None:
        super().__init__(forget_bias=forget_bias)
        self.forget_bias = _check_number(self, "forget_bias", forget_bias)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        gate = len(arr) // 4
        arr[:] = 0
        arr[gate : 2 * gate] = self.forget_bias


@register
class FusedRNN(Initializer):
    """Fills the one vector of a fused recurrent layer gate by gate, as if each were an array of its own.

    init: the initializer for the parts; None takes that of the whole network.
    mode: "lstm", "gru", "rnn_tanh" or "rnn_relu". An LSTM's forget gates get the bias `forget_bias`.
    """

    def __init__(
        self,
        init: Initializer | str | None,
        num_hidden: int,
        num_layers: int,
        mode: str,
        bidirectional: bool = False,
        forget_bias: float = 1.0,
    ) -> None:
        self._init = create(init) if isinstance(init, str) else init
        self._layout = FusedLayout(
            num_hidden, num_layers, _check_choice(self, "mode", mode, *GATES), bidirectional
        )
        self._forget_bias = _check_number(self, "forget_bias", forget_bias)
        for size in ("num_hidden", "num_layers"):
            _check_number(self, size, getattr(self._layout, size), least=1)
        described = self._init and self._init.dumps()
        super().__init__(init=described, **self._layout._asdict(), forget_bias=forget_bias)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        overall = getattr(name, "global_init", None)
        fill = self._init or overall
        if fill is None or fill is self:
            raise InvalidValue(
                f"FusedRNN needs an `init` to fill {name}, since no other initializer is in charge"
            )
        for part, view in self._layout.views(name, arr):
            if part.endswith("_f_bias"):
                view[:] = self._forget_bias
            else:
                fill(InitDesc(part, global_init=overall), view)


def _draw(arr: NDArray, scale: float, evenly: bool) -> None:
    front_end: Any = nd.np if arr._is_numpy else nd  # for one seed, their values differ
    if evenly:
        front_end.random.uniform(-scale, scale, out=arr)
    else:
        front_end.random.normal(0, scale, out=arr)


def _check_number(owner: object, name: str, value: Any, least: float = -math.inf) -> float:
    """An option that must be a finite number."""
    try:
        found = float(value)
    except (TypeError, ValueError):
        found = math.nan
    if not (math.isfinite(found) and found >= least):
        bound = f" of at least {least}" if least > -math.inf else ""
        raise InvalidValue(f"{type(owner).__name__}: {name} must be a finite number{bound}, not {value!r}")
    return found


def _check_choice(owner: object, name: str, value: str, *allowed: str) -> str:
    """An option that must be one of some words."""
    require(value in allowed, f"{type(owner).__name__}: {name} must be one of {allowed}, not {value!r}")
    return value
