"""How the loops call callbacks."""

from typing import Any, NamedTuple

from mxparams.base import _as_list
from mxparams.training import TrainState


class BatchEndParam(NamedTuple):
    """What a callback gets after a batch. `locals` has the loop's variables, such as `data_batch`."""

    epoch: int
    nbatch: int
    eval_metric: Any
    locals: Any

    @property
    def train_state(self) -> TrainState | None:
        """The state of the module that is training or scoring."""
        variables = self.locals or {}
        return getattr(variables.get("module", variables.get("self")), "train_state", None)


def call_each(callbacks: Any, *args: Any) -> None:
    """Call None, one callback or a list of them."""
    if callbacks is not None:
        for callback in _as_list(callbacks):
            callback(*args)
