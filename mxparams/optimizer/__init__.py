"""`mx.optimizer`: the rules that turn gradients into new weights."""

from mxparams.optimizer import contrib, optimizer
from mxparams.optimizer.gpu_rmsprop import GpuRmsprop, RmspropParams
from mxparams.optimizer.optimizer import *  # noqa: F403

__all__ = [*optimizer.__all__, "GpuRmsprop", "RmspropParams", "contrib"]
