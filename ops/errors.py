"""The exceptions of the whole project. They live here because `ops` is its lowest layer."""

from importlib import import_module
from typing import Any

from mxparams.ops.printing import printable


class MXNetError(RuntimeError):
    """Bad input, or a request for something that is not supported."""

    def __str__(self) -> str:
        return printable(super().__str__(), keep="\n\t")


class InvalidValue(MXNetError, ValueError):
    """A refused value. Code that expects MXNet's `ValueError` catches it too."""


class InvalidType(MXNetError, TypeError):
    """An argument of the wrong kind. Code that expects MXNet's `TypeError` catches it too."""


class FailedCheck(InvalidValue, AssertionError):
    """A refused value where MXNet used `assert`. Code that expects its `AssertionError` catches it too."""


class OutOfRange(MXNetError, IndexError):
    """An index past an array's end. Code that expects MXNet's `IndexError` catches it too."""


class Unsupported(MXNetError, NotImplementedError):
    """A part of MXNet that mxparams does not have."""


class LeftOut(Unsupported, AttributeError):
    """A name that MXNet has and mxparams lacks. It is an `AttributeError` too, so that `hasattr` says no."""


class MissingExtra(Unsupported, ImportError):
    """An optional library is not installed."""


def install_line(extra: str) -> str:
    """The command that adds an extra. Left to itself, pip would replace NumPy 1 to suit the newest OpenCV."""
    keeps_numpy = extra == "image" and import_module("numpy").__version__.startswith("1.")
    return f"pip install 'mxparams[{extra}]'" + (" 'numpy<2'" if keeps_numpy else "")


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """A module of an optional library, or else an error that says how to get it."""
    try:
        return import_module(module)
    except (ImportError, RuntimeError) as error:  # the second if mpi4py finds no MPI library
        raise MissingExtra(f"{purpose} needs {module} ({error}): {install_line(extra)}") from None


def require(condition: object, message: str) -> None:
    """Raise `InvalidValue(message)` unless the condition holds."""
    if not condition:
        raise InvalidValue(message)


def kind_of(value: object) -> str:
    """What a value is, in a message's words: "a list", "an int" or "None"."""
    if value is None:
        return "None"
    name = type(value).__name__
    return f"{'an' if name.lower().startswith(('a', 'e', 'i', 'o', 'nd')) else 'a'} {name}"


def out_of_memory(error: MemoryError) -> MXNetError:
    """What users get in its place."""
    return MXNetError(f"out of memory. {error}")


def add_location(error: MXNetError, place: str) -> MXNetError:
    """The same error, its message now led by the operator, node or file where it arose."""
    error.args = (f"{place}: {error}",)
    return error
