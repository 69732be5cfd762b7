"""What surrounds a test: its environment, retries, expected errors and endless data."""

import os
import platform
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, suppress
from functools import wraps
from typing import Any

from mxparams.context import num_gpus
from mxparams.io import DataIter
from mxparams.ops.errors import require
from mxparams.util import getenv, setenv


def list_gpus() -> range:
    """The ids of the real GPUs."""
    return range(num_gpus())


def is_aarch64_run() -> bool:
    """Whether this is a 64-bit Arm machine."""
    return platform.machine() == "aarch64"


def assert_exception(f: Callable[..., Any], exception_type: Any, *args: Any, **kwargs: Any) -> None:
    """Assert that `f(*args, **kwargs)` raises this kind of exception."""
    try:
        f(*args, **kwargs)
    except exception_type:
        return
    raise AssertionError(f"{getattr(f, '__name__', f)} did not raise {exception_type}")


def retry(n: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Give a test that can fail by chance up to `n` tries."""
    require(n > 0, f"a test needs at least one try, not {n}")

    def decorate(test: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(test)
        def retried(*args: Any, **kwargs: Any) -> Any:
            for _ in range(n - 1):
                with suppress(AssertionError):
                    return test(*args, **kwargs)
            return test(*args, **kwargs)

        return retried

    return decorate


@contextmanager
def environment(name: str | Mapping[str, str | None], value: str | None = None) -> Iterator[None]:
    """Set one environment variable, or a dict of them, inside a `with` block. None removes one."""
    changes = {name: value} if isinstance(name, str) else name
    before = {key: getenv(key) for key in changes}
    try:
        for key in changes:
            setenv(key, changes[key])
        yield
    finally:
        for key in before:
            setenv(key, before[key])


@contextmanager
def discard_stderr() -> Iterator[None]:
    """Silence `sys.stderr` inside a `with` block."""
    with open(os.devnull, "w") as nowhere, redirect_stderr(nowhere):
        yield


class DummyIter(DataIter):
    """Repeats the first batch of an iterator for ever, to time a model without its data."""

    def __init__(self, real_iter: Any) -> None:
        super().__init__(real_iter.batch_size)
        self.real_iter, self.the_batch = real_iter, next(real_iter)
        self.provide_data, self.provide_label = real_iter.provide_data, real_iter.provide_label

    def next(self) -> Any:
        """The same batch again."""
        return self.the_batch
