"""Going through long graphs: unrolled networks are thousands of nodes deep, which rules out recursion."""

import gc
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
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
