"""The autograd of MXNet 0.9 and 0.10, which had one switch for both recording and training."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from mxparams import _absent, autograd
from mxparams.autograd import backward
from mxparams.autograd import mark_variables as mark_variables
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType

train_section, test_section, compute_gradient = autograd.record, autograd.pause, backward


def set_is_training(is_train: bool) -> bool:
    """Turn recording and training on or off together, and return whether it was recording."""
    autograd.set_training(is_train)
    return autograd.set_recording(is_train)


def grad_and_loss(func: Callable[..., Any], argnum: int | Sequence[int] | None = None) -> Callable[..., Any]:
    """A function that gives the gradients of `func`, for all arguments or those numbered, and its value."""

    @wraps(func)
    def differentiated(*args: Any) -> tuple[list[NDArray], Any]:
        chosen = range(len(args)) if argnum is None else argnum
        numbers = [chosen] if isinstance(chosen, int) else chosen
        for number in numbers:
            if not isinstance(args[number], NDArray):
                raise InvalidType(f"argument {number} has no gradient, since it is not an NDArray")
            args[number].attach_grad()
        with train_section():
            value = func(*args)
        backward(value)
        return [args[number].grad for number in numbers], value

    return differentiated


def grad(func: Callable[..., Any], argnum: int | Sequence[int] | None = None) -> Callable[..., Any]:
    """As `grad_and_loss`, for the gradients alone."""
    both = grad_and_loss(func, argnum)
    return wraps(func)(lambda *args: both(*args)[0])


__getattr__ = _absent.explaining(__name__)
