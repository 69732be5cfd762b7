"""MXNet's contributed optimizer."""

from typing import Any

from mxparams import ndarray as nd
from mxparams.ndarray import NDArray
from mxparams.ops.errors import require
from mxparams.ops.optim.adaptive import GroupAdagrad
from mxparams.optimizer.base import Index, Optimizer, register, run_rule

__all__ = ["GroupAdaGrad"]


@register
class GroupAdaGrad(Optimizer):
    """AdaGrad with one rate for each row of a matrix, such as an embedding. It has no weight decay."""

    def __init__(self, eps: float = 1e-5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.float_stable_eps = eps

    def create_state(self, index: Index, weight: NDArray) -> Any:
        require(weight.ndim == 2, f"GroupAdaGrad updates matrices, but {index!r} has shape {weight.shape}")
        return nd.zeros((len(weight), 1), weight.context, weight.dtype, weight.stype)

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        options = self._begin_step(index) | {"epsilon": self.float_stable_eps}
        require(not options.pop("wd"), f"GroupAdaGrad has no weight decay, but wd is {self.wd}")
        run_rule(GroupAdagrad, options, weight, grad, state)
