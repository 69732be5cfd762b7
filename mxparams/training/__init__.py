"""The state of a training run and conditions on it, as in BigDL's `optim` package; and tools for loops."""

from typing import TYPE_CHECKING

from mxparams import _lazy
from mxparams.training.progress import Progress
from mxparams.training.state import StateEntry, initial_state
from mxparams.training.train_state import TrainState
from mxparams.training.trigger import Trigger

if TYPE_CHECKING:
    from mxparams.training.positions import Resumable

__all__ = ["Progress", "Resumable", "StateEntry", "TrainState", "Trigger", "initial_state"]

__getattr__, __dir__ = _lazy.attach(__name__, members={"positions": "Resumable"})  # it needs most of mxparams
