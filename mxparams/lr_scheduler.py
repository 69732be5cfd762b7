"""Learning rates that change with the number of updates.

The attributes have MXNet's names, because `.states` files hold them.
"""

import logging
import math
from collections.abc import Sequence
from itertools import pairwise

from mxparams.ops.errors import require

__all__ = ["CosineScheduler", "FactorScheduler", "LRScheduler", "MultiFactorScheduler", "PolyScheduler"]


class LRScheduler:
    """Called with the number of updates so far, it gives the learning rate. Subclasses define that call.

    base_lr: the first rate after the warm-up. An optimizer's `learning_rate` replaces it.
    warmup_steps: for this many updates the rate rises from `warmup_begin_lr` ("linear") or stays there
    ("constant"), as `warmup_mode` says.
    """

    # For files from versions of MXNet that had no warm-up.
    warmup_steps = 0

    def __init__(
        self,
        base_lr: float = 0.01,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        self._require(warmup_steps >= 0, f"warmup_steps must not be negative, but it is {warmup_steps}")
        self._require(
            warmup_begin_lr <= base_lr, f"warmup_begin_lr is {warmup_begin_lr}, above base_lr of {base_lr}"
        )
        self._require(
            warmup_mode in ("linear", "constant"),
            f"warmup_mode must be 'linear' or 'constant', not {warmup_mode!r}",
        )
        self.base_lr = self.warmup_final_lr = base_lr
        self.warmup_steps, self.warmup_begin_lr, self.warmup_mode = warmup_steps, warmup_begin_lr, warmup_mode

    def __call__(self, num_update: int) -> float:
        """The rate for this update."""
        return self.get_warmup_lr(num_update) if num_update < self.warmup_steps else self._rate(num_update)

    def get_warmup_lr(self, num_update: int) -> float:
        """The rate for an update within the warm-up."""
        self._require(num_update < self.warmup_steps, f"update {num_update} is past the warm-up")
        rise = self.warmup_final_lr - self.warmup_begin_lr if self.warmup_mode == "linear" else 0
        return self.warmup_begin_lr + rise * num_update / self.warmup_steps

    def _rate(self, num_update: int) -> float:
        raise NotImplementedError(f"{type(self).__name__} must define __call__(self, num_update)")

    def _require(self, condition: bool, message: str) -> None:
        require(condition, f"{type(self).__name__}: {message}")


class _Stepwise(LRScheduler):
    """Multiplies the rate by `factor` at certain updates. `count` is the last of those that has passed."""

    def _start(self, factor: float) -> None:
        self._require(factor <= 1, f"factor must be at most 1, so that the rate falls, but it is {factor}")
        self.factor, self.count = factor, 0

    def _lower(self, num_update: int, milestone: int, floor: float = -math.inf) -> None:
        self.count, self.base_lr = milestone, max(self.base_lr * self.factor, floor)
        logging.info("Update[%d]: Change learning rate to %0.5e", num_update, self.base_lr)


class FactorScheduler(_Stepwise):
    """Multiplies the rate by `factor` after every `step` updates, down to `stop_factor_lr`."""

    def __init__(
        self,
        step: int,
        factor: float = 1,
        stop_factor_lr: float = 1e-8,
        base_lr: float = 0.01,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(base_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        self._require(step >= 1, f"step must be at least 1, but it is {step}")
        self._start(factor)
        self.step, self.stop_factor_lr = step, stop_factor_lr

    def _rate(self, num_update: int) -> float:
        while (milestone := self.count + self.step) < num_update:
            self._lower(num_update, milestone, self.stop_factor_lr)
        return self.base_lr


class MultiFactorScheduler(_Stepwise):
    """Multiplies the rate by `factor` after each of the updates listed in `step`."""

    def __init__(
        self,
        step: Sequence[int],
        factor: float = 1,
        base_lr: float = 0.01,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(base_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        is_list = hasattr(step, "__len__") and len(step) > 0
        rises = is_list and step[0] >= 1 and all(a < b for a, b in pairwise(step))
        self._require(rises, f"step must be a rising list of updates from 1 on, but it is {step!r}")
        self._start(factor)
        self.step, self.cur_step_ind = list(step), 0

    def _rate(self, num_update: int) -> float:
        for milestone in self.step[self.cur_step_ind :]:
            if milestone >= num_update:
                break
            self._lower(num_update, milestone)
            self.cur_step_ind += 1
        return self.base_lr


class _Fading(LRScheduler):
    """Falls along a curve from the end of the warm-up to `max_update`, and then stays.

    As in MXNet, the curve starts at the `base_lr` given here, whatever an optimizer's `learning_rate` is.
    """

    def _start(self, max_update: int, final_lr: float) -> None:
        self._require(max_update >= 1, f"max_update must be at least 1, but it is {max_update}")
        self.base_lr_orig, self.final_lr = self.base_lr, final_lr
        self.max_update, self.max_steps = max_update, max_update - self.warmup_steps

    def _rate(self, num_update: int) -> float:
        if num_update <= self.max_update:
            progress = (num_update - self.warmup_steps) / self.max_steps if self.max_steps else 1
            self.base_lr = self.final_lr + (self.base_lr_orig - self.final_lr) * self._height(progress)
        return self.base_lr

    def _height(self, progress: float) -> float:
        raise NotImplementedError


class PolyScheduler(_Fading):
    """Falls from `base_lr` to `final_lr` at `max_update`, as `(1 - progress) ** pwr` does."""

    def __init__(
        self,
        max_update: int,
        base_lr: float = 0.01,
        pwr: float = 2,
        final_lr: float = 0,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(base_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        self._start(max_update, final_lr)
        self.power = pwr

    def _height(self, progress: float) -> float:
        return (1 - progress) ** self.power


class CosineScheduler(_Fading):
    """Falls from `base_lr` to `final_lr` at `max_update`, along half a period of the cosine."""

    def __init__(
        self,
        max_update: int,
        base_lr: float = 0.01,
        final_lr: float = 0,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(base_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        self._start(max_update, final_lr)

    def _height(self, progress: float) -> float:
        return (1 + math.cos(math.pi * progress)) / 2
