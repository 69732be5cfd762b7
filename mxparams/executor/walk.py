"""Going through long graphs: unrolled networks are thousands of nodes deep, which rules out recursion."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


def post_order(roots: Iterable[T], parents: Callable[[T], Iterable[T]]) -> list[T]:
    """Every node once, each after its parents, first parent first. MXNet lists arguments in this order."""
    order: list[T] = []
    seen: set[T] = set()
    path: list[T] = []
    pending = [iter(roots)]
    while pending:
        for node in pending[-1]:
            if node not in seen:
                seen.add(node)
                path.append(node)
                pending.append(iter(parents(node)))
                break
        else:
            pending.pop()
            if path:
                order.append(path.pop())
    return order


@contextmanager
def in_bulk() -> Iterator[None]:
    """Pause the garbage collector, which would otherwise search a long graph again and again as it grows."""
    if not gc.isenabled():  # whoever turned it off, another thread perhaps, turns it on again
        yield
        return
    _pauses.append(None)
    try:
        gc.disable()
        yield
    finally:
        gc.enable()
        _pauses.pop()


def _resume_after_fork() -> None:
    if _pauses:  # the thread that would end the pause does not exist in the child
        gc.enable()


_pauses: list[None] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_resume_after_fork)
