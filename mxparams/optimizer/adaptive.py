"""Optimizers that give each element a rate of its own. Each takes the options of `Optimizer` too."""

from typing import Any

from mxparams.ndarray import NDArray
from mxparams.ops.optim import adaptive, unlisted
from mxparams.ops.optim.update import OFF
from mxparams.optimizer.base import Index, Optimizer, register, run_rule, zeros_for


@register
class RMSProp(Optimizer):
    """Divides the gradient by `sqrt(n + epsilon)`, where `n` averages its square with the decay `gamma1`.

    centered: divide by the gradient's deviation instead, and add the momentum `gamma2`.
    clip_weights: a limit on the size of each weight.

    `GpuRmsprop` is PyTorch's rule, with epsilon outside the root.
    """

    _single_rule = True

    def __init__(
        self,
        learning_rate: float = 0.001,
        gamma1: float = 0.9,
        gamma2: float = 0.9,
        epsilon: float = 1e-8,
        centered: bool = False,
        clip_weights: float | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.gamma1, self.gamma2, self.epsilon = gamma1, gamma2, epsilon
        self.centered, self.clip_weights = centered, clip_weights

    def create_state(self, index: Index, weight: NDArray) -> Any:
        return tuple(zeros_for(weight) for _ in range(3 if self.centered else 1))

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options = self._begin_step(index)
        options.update(gamma1=self.gamma1, epsilon=self.epsilon, clip_weights=self.clip_weights or OFF)
        if self.centered:
            options["gamma2"] = self.gamma2
        rule = adaptive.CenteredRmsprop if self.centered else adaptive.Rmsprop
        run_rule(rule, options, weight, grad, *state)


@register
class AdaGrad(Optimizer):
    """Divides the gradient by the root of `eps` plus the sum of all its squares so far."""

    def __init__(self, eps: float = 1e-7, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.float_stable_eps = eps

    def create_state(self, index: Index, weight: NDArray) -> Any:
        return zeros_for(weight)

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options = self._begin_step(index) | {"epsilon": self.float_stable_eps}
        run_rule(adaptive.Adagrad, options, weight, grad, state)


@register
class AdaDelta(Optimizer):
    """Sizes each step by the steps before it, and so ignores the learning rate. Its averages keep `rho`."""

    def __init__(self, rho: float = 0.9, epsilon: float = 1e-5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.rho, self.epsilon = rho, epsilon

    def create_state(self, index: Index, weight: NDArray) -> Any:
        return zeros_for(weight, sparse=False), zeros_for(weight, sparse=False)

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options = self._begin_step(index) | {"rho": self.rho, "epsilon": self.epsilon}
        run_rule(unlisted.AdaDelta, options, weight, grad, *state)


@register
class Ftrl(Optimizer):
    """Follow the Regularized Leader. `lamda1` is an L1 penalty, and `beta` damps the first steps."""

    _single_rule = True

    def __init__(
        self, lamda1: float = 0.01, learning_rate: float = 0.1, beta: float = 1, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)  # as in MXNet, this optimizer leaves a scheduler its own base_lr
        self.lamda1, self.lr, self.beta = lamda1, learning_rate, beta

    def create_state(self, index: Index, weight: NDArray) -> Any:
        return zeros_for(weight), zeros_for(weight)

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options = self._begin_step(index) | {"lamda1": self.lamda1, "beta": self.beta}
        run_rule(adaptive.Ftrl, options, weight, grad, *state)
