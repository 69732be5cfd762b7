"""Adam and its relatives. Each takes the options of `Optimizer` too.

`beta1` and `beta2` are how much the averages of the gradient, and of its square, keep in each step.
"""

import math
from typing import Any

from mxparams.ndarray import NDArray
from mxparams.ops.optim import adam, unlisted
from mxparams.optimizer.base import Index, Optimizer, register, run_rule, zeros_for


class TwoAverages(Optimizer):
    """The state is a pair of moving averages."""

    beta1: float
    beta2: float
    lazy_update = False

    def create_state(self, index: Index, weight: NDArray) -> Any:
        return zeros_for(weight, self.lazy_update), zeros_for(weight, self.lazy_update)

    def _begin_averaging(self, index: Index) -> tuple[dict[str, Any], int]:
        """The options for a step, and its number."""
        options = self._begin_step(index)
        options["beta1"], options["beta2"] = self.beta1, self.beta2
        return options, self._index_update_count[index]


@register
class Adam(TwoAverages):
    """Steps by the mean gradient over its root mean square. `lazy_update` is as for `SGD`."""

    _single_rule = True

    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        lazy_update: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.beta1, self.beta2, self.epsilon, self.lazy_update = beta1, beta2, epsilon, lazy_update

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options, t = self._begin_averaging(index)
        options["lr"] *= math.sqrt(1 - self.beta2**t) / (1 - self.beta1**t)
        options["epsilon"], options["lazy_update"] = self.epsilon, self.lazy_update
        run_rule(adam.Adam, options, weight, grad, *state)


@register
class Adamax(TwoAverages):
    """Adam with a fading maximum of the gradient's size in place of its root mean square."""

    def __init__(
        self, learning_rate: float = 0.002, beta1: float = 0.9, beta2: float = 0.999, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.beta1, self.beta2 = beta1, beta2

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options, t = self._begin_averaging(index)
        options["lr"] /= 1 - self.beta1**t
        run_rule(unlisted.Adamax, options, weight, grad, *state)


@register
class Nadam(TwoAverages):
    """Adam with Nesterov's momentum, which grows from half of `beta1` at a pace set by `schedule_decay`."""

    _running = ("m_schedule",)

    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        schedule_decay: float = 0.004,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.beta1, self.beta2, self.epsilon, self.schedule_decay = beta1, beta2, epsilon, schedule_decay
        self.m_schedule = 1.0  # the product of the momenta so far; as in MXNet, all weights share it

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options, t = self._begin_averaging(index)
        now, coming = (self.beta1 * (1 - 0.96 ** (step * self.schedule_decay) / 2) for step in (t, t + 1))
        self.m_schedule *= now
        options.update(
            grad_share=(1 - now) / (1 - self.m_schedule),
            mean_share=coming / (1 - self.m_schedule * coming),
            epsilon=self.epsilon,
            t=t,
        )
        run_rule(unlisted.Nadam, options, weight, grad, *state)


@register
class FTML(TwoAverages):
    """Follow the Moving Leader."""

    _single_rule = True

    def __init__(
        self, beta1: float = 0.6, beta2: float = 0.999, epsilon: float = 1e-8, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.beta1, self.beta2, self.epsilon = beta1, beta2, epsilon

    def create_state(self, index: Index, weight: NDArray) -> Any:
        return zeros_for(weight, sparse=False), *super().create_state(index, weight)

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options, t = self._begin_averaging(index)
        options.update(clip_grad=options.pop("clip_gradient"), epsilon=self.epsilon, t=t)
        run_rule(adam.Ftml, options, weight, grad, *state)
