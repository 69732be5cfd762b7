"""The state of a training run and conditions on it, as in BigDL's `optim` package; and tools for loops."""

from typing import TYPE_CHECKING, Any

from mxparams.training.progress import Progress
from mxparams.training.state import StateEntry, initial_state
from mxparams.training.train_state import TrainState
from mxparams.training.trigger import Trigger

if TYPE_CHECKING:
    from mxparams.training.positions import Resumable

__all__ = ["Progress", "Resumable", "StateEntry", "TrainState", "Trigger", "initial_state"]


def __getattr__(name: str) -> Any:
    if name != "Resumable":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from mxparams.training.positions import Resumable  # it needs most of the package

    return Resumable
