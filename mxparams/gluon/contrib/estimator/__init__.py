"""A ready-made training loop, and the handlers that act at its events."""

from mxparams.gluon.contrib.estimator import batch_processor, estimator, event_handler, utils
from mxparams.gluon.contrib.estimator.batch_processor import BatchProcessor
from mxparams.gluon.contrib.estimator.estimator import Estimator
from mxparams.gluon.contrib.estimator.event_handler import (
    BatchBegin,
    BatchEnd,
    CheckpointHandler,
    EarlyStoppingHandler,
    EpochBegin,
    EpochEnd,
    GradientUpdateHandler,
    LoggingHandler,
    MetricHandler,
    StoppingHandler,
    TrainBegin,
    TrainEnd,
    ValidationHandler,
)
