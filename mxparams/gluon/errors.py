"""Gluon's errors. Each is an `MXNetError`, and also of the type that MXNet raised in its place."""

from mxparams.ops.errors import FailedCheck, MXNetError


class DeferredInitializationError(MXNetError):
    """A parameter was read before the first batch had settled its shape."""


class Mismatch(FailedCheck):
    """A name, shape or option that does not fit."""


class StaleGradient(MXNetError, UserWarning):
    """A step was asked for a parameter that the last backward pass did not reach."""


def expect(condition: object, message: str) -> None:
    """Raise `Mismatch(message)` unless the condition holds."""
    if not condition:
        raise Mismatch(message)
