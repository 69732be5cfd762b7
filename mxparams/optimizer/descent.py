"""Gradient descent and its close relatives. Each takes the options of `Optimizer` too."""

import math
import os
from collections.abc import Sequence
from typing import Any

from mxparams import ndarray as nd
from mxparams.ndarray import NDArray
from mxparams.ops.errors import require
from mxparams.ops.optim import descent, unlisted
from mxparams.optimizer.base import Index, Optimizer, register, run_rule, zeros_for

GROUP_SETTING = "MXNET_OPTIMIZER_AGGREGATION_SIZE"


def group_size(default: int) -> int:
    """How many weights an optimizer asks `Updater` to hand over in one call."""
    setting = os.environ.get(GROUP_SETTING, "").strip() or str(default)
    require(setting.isdecimal(), f"{GROUP_SETTING} must be a whole number, but it is {setting!r}")
    return int(setting)


class Grouped(Optimizer):
    """An optimizer that takes lists of weights as well, and whose rules handle mixed precision."""

    def update(self, index: Index, weight: Any, grad: Any, state: Any) -> None:
        self._update_impl(index, weight, grad, state, multi_precision=False)

    def update_multi_precision(self, index: Index, weight: Any, grad: Any, state: Any) -> None:
        first = weight[0] if isinstance(index, list | tuple) else weight
        self._update_impl(index, weight, grad, state, multi_precision=self._is_mixed(first))

    def _update_impl(
        self, index: Index, weight: Any, grad: Any, state: Any, multi_precision: bool = False
    ) -> None:
        if not isinstance(index, list | tuple):
            index, weight, grad, state = [index], [weight], [grad], [state]
        self._update_group(index, list(zip(weight, grad, state)), multi_precision)

    def _update_group(self, indices: Sequence[Index], members: list[Any], mixed: bool) -> None:
        """Update each of the members, which are (weight, grad, state)."""
        raise NotImplementedError


class Descent(Grouped):
    """The state is the velocity, or None; under mixed precision, that and then the float32 weight."""

    momentum: float
    lazy_update = True
    _with_velocity: Any = (descent.SgdMomentum, descent.MixedSgdMomentum)  # plain, and mixed precision

    def create_state(self, index: Index, weight: NDArray) -> Any:
        return zeros_for(weight, self.lazy_update) if self.momentum else None

    def create_state_multi_precision(self, index: Index, weight: NDArray) -> Any:
        state = super().create_state_multi_precision(index, weight)
        return state[::-1] if self._is_mixed(weight) else state

    def _update_group(self, indices: Sequence[Index], members: list[Any], mixed: bool) -> None:
        self._update_count(indices)
        for member, lr, wd in zip(members, self._get_lrs(indices), self._get_wds(indices)):
            self._descend(member, lr, wd, self.momentum, mixed)

    def _descend(self, member: Any, lr: float, wd: float, momentum: float, mixed: bool) -> None:
        weight, grad, state = member
        options = self._options(lr, wd)
        states = state if mixed else (state,)
        if self.momentum > 0:
            rule = self._with_velocity[mixed]
            options["momentum"] = momentum
        else:
            rule = descent.MixedSgd if mixed else descent.Sgd
            states = states[1:]  # without the velocity
        if not self.lazy_update and hasattr(rule, "lazy_update"):
            options["lazy_update"] = False
        run_rule(rule, options, weight, grad, *states)


@register
class SGD(Descent):
    """Gradient descent with `momentum`. With `lazy_update`, a sparse gradient changes only its own rows."""

    _single_rule = True

    def __init__(self, momentum: float = 0.0, lazy_update: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.momentum, self.lazy_update, self.aggregate_num = momentum, lazy_update, group_size(4)


@register
class ccSGD(SGD):
    """An old name for `SGD`."""


@register
class NAG(Descent):
    """Gradient descent with Nesterov's `momentum`."""

    _single_rule = True

    _with_velocity = (descent.Nesterov, descent.MixedNesterov)

    def __init__(self, momentum: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.momentum = momentum

    def create_state(self, index: Index, weight: NDArray) -> Any:
        return zeros_for(weight, sparse=False) if self.momentum else None

    def _update_group(self, indices: Sequence[Index], members: list[Any], mixed: bool) -> None:
        # As in MXNet, a state from plain `create_state` does for `update_multi_precision` too.
        super()._update_group(indices, members, mixed and isinstance(members[0][2], list | tuple))


@register
class Signum(Optimizer):
    """Steps by the sign of the velocity or, with no `momentum`, of the gradient. `wd_lh` is a plain decay."""

    _single_rule = True

    def __init__(
        self, learning_rate: float = 0.01, momentum: float = 0.9, wd_lh: float = 0.0, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.momentum, self.wd_lh = momentum, wd_lh

    def create_state(self, index: Index, weight: NDArray) -> Any:
        return zeros_for(weight) if self.momentum else None

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options = self._begin_step(index)
        if state is None:
            require(not self.wd_lh, "Signum: wd_lh needs a momentum; without one, wd does the same")
            run_rule(descent.SignSgd, options, weight, grad)
        else:
            options.update(momentum=self.momentum, wd_lh=self.wd_lh)
            run_rule(descent.Signum, options, weight, grad, state)


@register
class DCASGD(Optimizer):
    """Gradient descent that compensates, by the strength `lamda`, for gradients that arrive late."""

    def __init__(self, momentum: float = 0.0, lamda: float = 0.04, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.momentum, self.lamda = momentum, lamda

    def create_state(self, index: Index, weight: NDArray) -> Any:
        velocity = zeros_for(weight, sparse=False) if self.momentum else None
        return velocity, weight.detach().copy()

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options = self._begin_step(index) | {"lamda": self.lamda}
        if state[0] is None:
            run_rule(unlisted.Dcasgd, options, weight, grad, state[1])
        else:
            run_rule(unlisted.DcasgdMomentum, options | {"momentum": self.momentum}, weight, grad, *state)


@register
class SGLD(Optimizer):
    """Langevin dynamics: half a step of gradient descent, plus normal noise whose variance is the rate."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options = self._begin_step(index)
        rate = options["lr"]
        run_rule(descent.Sgd, options | {"lr": rate / 2, "lazy_update": False}, weight, grad)
        weight += nd.random.normal(0, math.sqrt(rate), weight.shape, weight.dtype, weight.context)
