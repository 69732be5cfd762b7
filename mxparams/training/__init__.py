"""The state of a training run, and conditions on it, as in BigDL's `optim` package."""

from mxparams.training.state import StateEntry, initial_state
from mxparams.training.trigger import Trigger

__all__ = ["StateEntry", "Trigger", "initial_state"]
