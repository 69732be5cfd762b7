"""`RmspropParams` and `GpuRmsprop`: PyTorch's RMSprop, with the interface of the Rust crate optirs-gpu."""

import math
import weakref
from collections.abc import Callable
from numbers import Real
from typing import Any

import attrs
import numpy as np

from mxparams.context import num_gpus
from mxparams.ndarray import NDArray
from mxparams.ndarray.targets import readable, unwrapped, writable
from mxparams.ops.errors import InvalidType, InvalidValue
from mxparams.ops.optim.torch_rmsprop import TorchRmsprop
from mxparams.optimizer.base import Index, Optimizer, register, run_rule, zeros_for


def _number(allowed: str, test: Callable[[float], bool]) -> Callable[[Any, Any, Any], None]:
    def check(params: Any, field: Any, value: Any) -> None:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and math.isfinite(value) and test(value)):
            error = InvalidValue if is_number else InvalidType
            raise error(f"RmspropParams: {field.name} must be a finite number {allowed}, but it is {value!r}")

    return check


def _flag(params: Any, field: Any, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        raise InvalidType(f"RmspropParams: {field.name} must be True or False, but it is {value!r}")


_POSITIVE = _number("above 0", lambda value: value > 0)
_NOT_NEGATIVE = _number("of at least 0", lambda value: value >= 0)
_BELOW_ONE = _number("in [0, 1)", lambda value: 0 <= value < 1)


@attrs.frozen
class RmspropParams:
    """The settings of `GpuRmsprop`. It is a value: `attrs.evolve` gives a changed copy.

    g  = grad + weight_decay * w
    sq = alpha * sq + (1 - alpha) * g * g
    v  = sq - (mean = alpha * mean + (1 - alpha) * g) ** 2   if centered, else sq
    u  = g / (sqrt(max(v, 0)) + epsilon)
    w -= learning_rate * ((buf = momentum * buf + u) if momentum else u)
    """

    learning_rate: float = attrs.field(default=0.01, validator=_POSITIVE)
    alpha: float = attrs.field(default=0.99, validator=_BELOW_ONE)
    epsilon: float = attrs.field(default=1e-8, validator=_POSITIVE)
    weight_decay: float = attrs.field(default=0.0, validator=_NOT_NEGATIVE)
    momentum: float = attrs.field(default=0.0, validator=_NOT_NEGATIVE)
    centered: bool = attrs.field(default=False, validator=_flag)


@register
class GpuRmsprop(Optimizer):
    """RMSprop by the rule of `torch.optim.RMSprop`: one fused kernel on a GPU, and in blocks on a CPU.

        optimizer = GpuRmsprop(RmspropParams(learning_rate=0.001, centered=True))
        optimizer.step(weight, grad)

    Module and Trainer take it too. Keywords are the options of `Optimizer`, or fields that replace those
    of `params`. `mx.optimizer.RMSProp` is another rule, with epsilon inside the root.
    """

    _single_rule = True

    def __init__(self, params: RmspropParams | None = None, **kwargs: Any) -> None:
        if not isinstance(params, RmspropParams | None):
            raise InvalidType(f"GpuRmsprop takes a RmspropParams, not {params!r}")
        if "wd" in kwargs:
            kwargs["weight_decay"] = kwargs.pop("wd")
        changes = {name: kwargs.pop(name) for name in attrs.fields_dict(RmspropParams) if name in kwargs}
        rate_is_given = params is not None or "learning_rate" in changes
        params = attrs.evolve(params or RmspropParams(), **changes)
        rate = params.learning_rate if rate_is_given else None
        super().__init__(learning_rate=rate, wd=params.weight_decay, **kwargs)
        self._settings = attrs.asdict(params)  # plain data, so that `.states` files can hold it
        self._steps = 0
        self._own_states: dict[Any, Any] = {}

    def __repr__(self) -> str:
        return f"GpuRmsprop({self.params!r})"

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_own_states": {}}  # they belong to this process's memory

    @property
    def params(self) -> RmspropParams:
        """The settings, with the rate that `set_learning_rate` last set."""
        return RmspropParams(**self._settings | ({"learning_rate": self.lr} if self.lr else {}))

    @staticmethod
    def is_gpu_available() -> bool:
        """Whether there is a usable GPU. `step` works either way."""
        return num_gpus() > 0

    def step_count(self) -> int:
        """How often `step` was called or, under Module or Trainer, how many training steps were taken."""
        return self._steps or self.num_update

    def step(self, weight: Any, grad: Any) -> None:
        """Update an NDArray, NumPy array or CuPy array in place, on its device. Each has its own state."""
        if type(weight) is NDArray:
            self._step(weight._data, weight, readable(grad, "grad"))
            return
        weight = unwrapped(weight, "weight")
        with writable(weight, "weight") as target:
            if target.stype != "default":
                raise InvalidValue(f"GpuRmsprop.step takes dense weights, not {target.stype} ones")
            self._step(getattr(weight, "_data", weight), target, readable(grad, "grad"))

    def _step(self, raw: Any, weight: NDArray, grad: NDArray) -> None:
        if grad._spec is not weight._spec:
            _check_alike(weight, grad)
        # Arrays are told apart by their memory, so that a view made anew in each step finds its state.
        address = raw.ctypes.data if isinstance(raw, np.ndarray) else raw.data.ptr
        key = address, raw.shape, raw.strides, raw.dtype
        own = self._own_states.get(key)
        if own is None:
            own = self.begin_num_update, self.create_state_multi_precision(None, weight)
            weakref.finalize(_owner(raw), _forget, weakref.ref(self), key)
        count, state = own
        self._index_update_count[None] = count  # all these arrays share one index, but not its count
        self.update_multi_precision(None, weight, grad, state)
        self._own_states[key] = count + 1, state
        self._steps += 1

    def create_state(self, index: Index, weight: NDArray) -> Any:
        """The mean square, then the mean if centered, then the buffer if there is momentum."""
        count = 1 + bool(self._settings["centered"]) + bool(self._settings["momentum"])
        return tuple(zeros_for(weight, sparse=False) for _ in range(count))

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options = self._begin_step(index)
        for name in ("alpha", "epsilon", "momentum", "centered"):
            options[name] = self._settings[name]
        run_rule(TorchRmsprop, options, weight, grad, *state)


def _check_alike(weight: NDArray, grad: NDArray) -> None:
    ours, theirs = weight._spec, grad._spec
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype) or not ours.device.mixes_with(theirs.device):
        raise InvalidValue(
            f"GpuRmsprop.step: weight has dtype {ours.dtype} and shape {ours.shape} on {ours.device}, "
            f"but grad has dtype {theirs.dtype} and shape {theirs.shape} on {theirs.device}"
        )


def _owner(raw: Any) -> Any:
    """The array that keeps this one's memory alive."""
    while isinstance(raw.base, type(raw)):
        raw = raw.base
    return raw


def _forget(optimizer: "weakref.ref[GpuRmsprop]", key: Any) -> None:
    # The memory is free again, and another array that comes to lie there must start afresh.
    if (alive := optimizer()) is not None:
        alive._own_states.pop(key, None)
