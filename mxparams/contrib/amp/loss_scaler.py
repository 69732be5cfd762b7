"""Dynamic loss scaling, which keeps small gradients from vanishing in float16."""

import logging
from collections.abc import Iterable
from typing import Any

from mxparams import autograd, ndarray
from mxparams._frontend.array_kinds import as_classic


class LossScaler:
    """The scale is halved by an overflow, and doubled by 2000 steps without one."""

    def __init__(self) -> None:
        self._loss_scale = self._next_loss_scale = 2.0**16
        self._max_loss_scale, self._scale_seq_len, self._unskipped = 2.0**24, 2000, 0

    @property
    def loss_scale(self) -> float:
        """What the loss is multiplied by."""
        return self._loss_scale

    def get_position(self) -> list[Any]:
        """What a resumed run needs to go on alike."""
        return [self._loss_scale, self._next_loss_scale, self._unskipped]

    def set_position(self, position: list[Any]) -> None:
        """The inverse of `get_position`."""
        self._loss_scale, self._next_loss_scale, self._unskipped = position

    def has_overflow(self, params: Iterable[Any]) -> bool:
        """Whether any gradient is not finite. It waits for the devices, and counts as a step."""
        replicas = zip(*(param._grad for param in params if param._grad is not None))
        with autograd.pause():
            flags = [
                ndarray.multi_all_finite(*as_classic(grads), num_arrays=len(grads)) for grads in replicas
            ]
        overflows = not all(flags)
        self._loss_scale = self._next_loss_scale  # as in MXNet, a new scale starts one step late
        self._unskipped = 0 if overflows else self._unskipped + 1
        if overflows or self._unskipped == self._scale_seq_len:
            self._next_loss_scale = min(self._loss_scale * (0.5 if overflows else 2), self._max_loss_scale)
            self._unskipped = 0
            logging.info("AMP: the loss scale becomes %g", self._next_loss_scale)
        return overflows
