"""The rule of `GpuRmsprop`, which is PyTorch's RMSprop. It is no operator of MXNet's, so not registered."""

from typing import ClassVar

from mxparams.ops.declaration import Array, Backend
from mxparams.ops.optim.adaptive import variance
from mxparams.ops.optim.update import OFF, Update, scaled


class TorchRmsprop(Update):
    """RMSprop with `epsilon` outside the root. `mean` is there if centered, and `buffer` with momentum."""

    lr: float
    alpha: float
    epsilon: float
    wd: float = 0.0
    momentum: float = 0.0
    centered: bool = False
    rescale_grad: float = 1.0
    clip_gradient: float = OFF

    name = "GpuRmsprop"
    varying: ClassVar[tuple[str, ...]] = ("lr", "wd", "rescale_grad")
    aux = ("square", "mean", "buffer")

    def unused_inputs(self) -> tuple[str, ...]:
        return ("mean",) * (not self.centered) + ("buffer",) * (not self.momentum)

    def forward(  # type: ignore[override]
        self,
        xp: Backend,
        weight: Array,
        grad: Array,
        square: Array,
        mean: Array = None,
        buffer: Array = None,
        *,
        out: Array,
    ) -> Array:
        states = [state for state in (square, mean, buffer) if state is not None]
        return super().forward(xp, weight, grad, *states, out=out)

    def rule(self, xp: Backend, weight: Array, grad: Array, square: Array, *more: Array) -> None:
        step = grad
        if self.clip_gradient >= 0:  # unlike in MXNet's RMSProp, the decay is not clipped
            step = scaled(xp, grad, self.rescale_grad, self.clip_gradient) + self.wd * weight
        elif self.wd or self.rescale_grad != 1:
            step = scaled(xp, grad, self.rescale_grad, OFF, weight, self.wd)
        spare = step * (1 - self.alpha)
        if self.centered:
            mean = more[0]
            mean *= self.alpha
            mean += spare
        spare *= step
        square *= self.alpha
        square += spare
        xp.sqrt(variance(xp, square, mean, spare) if self.centered else square, out=spare)
        spare += self.epsilon
        step = xp.divide(step, spare, out=spare)
        if self.momentum:
            step = more[-1]
            step *= self.momentum
            step += spare
        weight -= xp.multiply(step, self.lr, out=spare)
