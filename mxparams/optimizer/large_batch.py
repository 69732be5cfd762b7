"""Optimizers for large batches, which scale each layer's step. Each takes the options of `Optimizer` too."""

import math
from collections.abc import Sequence
from typing import Any

from mxparams import ndarray as nd
from mxparams.ndarray import NDArray
from mxparams.ops import registry
from mxparams.ops.optim import layerwise
from mxparams.ops.optim.update import OFF
from mxparams.optimizer.base import Index, register, run_rule, zeros_for
from mxparams.optimizer.descent import Descent, Grouped, group_size

_WARMUP_POWERS = {"linear": 1, "power2": 2, "sqrt": 0.5}


def _sum_of_squares(array: NDArray) -> NDArray:
    return nd.multi_sum_sq(array.detach(), num_arrays=1)


@register
class LARS(Descent):
    """`SGD` with each weight's rate multiplied by `eta * |w| / (|g| + wd * |w| + eps)`.

    Names that end in gamma, beta or bias keep the plain rate. With `momentum_correction` the velocity is
    rescaled when the rate changes.
    """

    _decaying = ("_weight",)

    def __init__(
        self,
        momentum: float = 0.0,
        lazy_update: bool = True,
        eta: float = 0.001,
        eps: float = 0,
        momentum_correction: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.momentum, self.momentum_correction, self.lazy_update = momentum, momentum_correction, lazy_update
        self.eta, self.eps, self.aggregate_num = eta, eps, group_size(4)
        self.last_lr: Any = None
        self.cur_lr: Any = None

    def _update_group(self, indices: Sequence[Index], members: list[Any], mixed: bool) -> None:
        self._update_count(indices)
        rate, momentum = self.learning_rate, self.momentum
        self.last_lr = rate if self.cur_lr is None else self.cur_lr
        self.cur_lr = rate
        if self.momentum_correction and self.last_lr:
            momentum *= rate / self.last_lr
        for index, member, lr, wd in zip(indices, members, self._get_lrs(indices), self._get_wds(indices)):
            if str(self.idx2name.get(index, index)).endswith(("gamma", "beta", "bias")):
                self._descend(member, lr, wd, momentum, mixed)
            else:
                self._descend_by_trust(member, lr, wd, momentum, mixed)

    def _descend_by_trust(self, member: Any, lr: float, wd: float, momentum: float, mixed: bool) -> None:
        weight, grad, state = member
        rate, decay = (nd.full(1, value, weight.context) for value in (lr, wd))
        norms = _sum_of_squares(weight), _sum_of_squares(grad)
        rate = nd.multi_lars(rate, *norms, decay, self.eta, self.eps, self.rescale_grad)
        if weight.stype != "default" or grad.stype != "default":
            self._descend(member, float(rate), wd, momentum, mixed)
            return
        # This form takes the rate as an array, so that a GPU need not be waited for.
        options = {"rescale_grad": self.rescale_grad, "clip_gradient": self.clip_gradient or OFF}
        states = state if mixed else (state,)
        kind = "mp_sgd" if mixed else "sgd"
        if self.momentum > 0:
            kind += "_mom"
            options["momentum"] = momentum
        else:
            states = states[1:]  # without the velocity
        rule = registry.lookup(f"preloaded_multi_{kind}_update")
        run_rule(rule, options, weight, grad, *states, rate, decay)


@register
class LBSGD(Descent):
    """`SGD` on the mean of `batch_scale` gradients at a time, at a rate that grows by that factor.

    warmup_strategy: how it grows over `warmup_epochs * updates_per_epoch` gradients: "linear", "power2"
    or "sqrt". "lars" takes the ratio of each weight's norm to its gradient's instead.
    """

    def __init__(
        self,
        momentum: float = 0.0,
        multi_precision: bool = False,
        warmup_strategy: str = "linear",
        warmup_epochs: int = 5,
        batch_scale: int = 1,
        updates_per_epoch: int = 32,
        begin_epoch: int = 0,
        num_epochs: int = 60,
        **kwargs: Any,
    ) -> None:
        super().__init__(multi_precision=multi_precision, **kwargs)
        self.momentum, self.warmup_strategy, self.warmup_epochs = momentum, warmup_strategy, warmup_epochs
        self.batch_scale, self.updates_per_epoch, self.num_epochs = batch_scale, updates_per_epoch, num_epochs
        self.init_updates = begin_epoch * updates_per_epoch
        self.cumgrads: dict[Index, dict[str, Any]] = {}

    def _update_group(self, indices: Sequence[Index], members: list[Any], mixed: bool) -> None:
        for index, (weight, grad, state) in zip(indices, members):
            lr, wd = self._get_lr(index), self._get_wd(index)  # as in MXNet, the rate of the update before
            self._update_count(index)
            pending = self.cumgrads.setdefault(index, {"cum_grad": 0, "num_cums": self.init_updates})
            pending["cum_grad"] = grad + pending["cum_grad"]
            pending["num_cums"] += 1
            if pending["num_cums"] % self.batch_scale == 0:
                mean, pending["cum_grad"] = pending["cum_grad"] / self.batch_scale, 0
                lr *= self._boost(pending["num_cums"], weight, mean, wd)
                self._descend((weight, mean, state), lr, wd, self.momentum, mixed)

    def _boost(self, count: int, weight: NDArray, grad: NDArray, wd: float) -> float:
        if self.warmup_strategy == "lars":
            size, pull = float(_sum_of_squares(weight)), float(_sum_of_squares(grad))
            return min(max(math.sqrt(size / (pull + wd * size + 1e-18)), 0.01), 100)
        warmup = self.warmup_epochs * self.updates_per_epoch
        if count >= warmup:
            return self.batch_scale
        power = _WARMUP_POWERS.get(self.warmup_strategy)
        return 1 + (self.batch_scale - 1) * (count / warmup) ** power if power else 1


@register
class LAMB(Grouped):
    """Adam with each step scaled to the weight's norm, held within `lower_bound` and `upper_bound`."""

    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-6,
        lower_bound: float | None = None,
        upper_bound: float | None = None,
        bias_correction: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.beta1, self.beta2, self.epsilon, self.bias_correction = beta1, beta2, epsilon, bias_correction
        self.lower_bound, self.upper_bound = lower_bound, upper_bound
        self.aggregate_num = min(max(group_size(45), 1), 45)

    def create_state(self, index: Index, weight: NDArray) -> Any:
        return zeros_for(weight), zeros_for(weight)

    def _update_group(self, indices: Sequence[Index], members: list[Any], mixed: bool) -> None:
        for index, (weight, grad, state) in zip(indices, members):
            options = self._begin_step(index)
            options.update(beta1=self.beta1, beta2=self.beta2, epsilon=self.epsilon)
            options.update(lower_bound=self.lower_bound or OFF, upper_bound=self.upper_bound or OFF)
            options.update(bias_correction=self.bias_correction, t=self._index_update_count[index])
            if mixed:
                run_rule(layerwise.MixedLamb, options, weight, grad, *state[1], state[0])
            else:
                run_rule(layerwise.Lamb, options, weight, grad, *state)
