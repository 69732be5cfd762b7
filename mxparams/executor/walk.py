"""Ordering the nodes of a graph without recursion, since unrolled networks are thousands deep."""

from collections.abc import Callable, Iterable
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
