"""Switching recording and training on and off. Each thread has its own switches."""

from contextlib import AbstractContextManager

from mxparams.executor.modes import current, switch, switched


def is_recording() -> bool:
    """Whether operators are recorded for `backward`."""
    return current.mode.recording


def is_training() -> bool:
    """Whether Dropout, BatchNorm and the like behave as in training."""
    return current.mode.training


def set_recording(is_recording: bool) -> bool:
    """Turn recording on or off, and return the previous setting."""
    return switch("recording", is_recording)


def set_training(train_mode: bool) -> bool:
    """Turn training behaviour on or off, and return the previous setting."""
    return switch("training", train_mode)


def record(train_mode: bool = True) -> AbstractContextManager[None]:
    """Record the operators of a `with` block."""
    return switched(recording=True, training=train_mode)


def pause(train_mode: bool = False) -> AbstractContextManager[None]:
    """Leave the operators of a `with` block out of the recording."""
    return switched(recording=False, training=train_mode)


def train_mode() -> AbstractContextManager[None]:
    """Run a `with` block as in training, whether or not it is recorded."""
    return switched(training=True)


def predict_mode() -> AbstractContextManager[None]:
    """Run a `with` block as in prediction, whether or not it is recorded."""
    return switched(training=False)
