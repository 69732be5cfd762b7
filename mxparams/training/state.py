"""The keys of a training run's state."""

import math
from enum import StrEnum
from typing import Any


class StateEntry(StrEnum):
    """A key of a training run's state. Each member is also its string: `state["epoch"]` works too.

    - `EPOCH`: the current epoch, from 1
    - `NEVAL`: the number of the next iteration, from 1
    - `RECORDS_PROCESSED`: records seen in this epoch
    - `LOSS`: the last training loss; infinity at first
    - `SCORE`: the last validation score; 0 at first
    - `LEARNING_RATE`: the rate in force
    - `THROUGHPUT`: records a second
    - `PARALLELISM`: model replicas, which is devices times workers
    - `NUM_FINISHED_MODELS`: replicas whose gradient went into this iteration
    - `IS_GRADIENT_UPDATED`: whether this iteration's gradients are aggregated yet
    """

    EPOCH = "epoch"
    NEVAL = "neval"
    RECORDS_PROCESSED = "recordsProcessedThisEpoch"
    LOSS = "Loss"
    SCORE = "score"
    LEARNING_RATE = "LearningRate"
    THROUGHPUT = "Throughput"
    PARALLELISM = "parallelism"
    NUM_FINISHED_MODELS = "numFinishedModel"
    IS_GRADIENT_UPDATED = "isGradientUpdated"

    def __repr__(self) -> str:
        return f"StateEntry.{self.name}"


def initial_state(learning_rate: float = 0.0, parallelism: int = 1) -> dict[str, Any]:
    """The state of a run before its first iteration."""
    return {
        StateEntry.EPOCH: 1,
        StateEntry.NEVAL: 1,
        StateEntry.RECORDS_PROCESSED: 0,
        StateEntry.LOSS: math.inf,
        StateEntry.SCORE: 0.0,
        StateEntry.LEARNING_RATE: learning_rate,
        StateEntry.THROUGHPUT: 0.0,
        StateEntry.PARALLELISM: parallelism,
        StateEntry.NUM_FINISHED_MODELS: 0,
        StateEntry.IS_GRADIENT_UPDATED: False,
    }
