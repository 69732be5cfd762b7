"""MXNet's hint on how many operators to queue as one. Here each runs at once, so it changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

_bulk_size = 0


def set_bulk_size(size: int) -> int:
    """Set the hint, and return its previous value."""
    global _bulk_size
    previous, _bulk_size = _bulk_size, size
    return previous


@contextmanager
def bulk(size: int) -> Iterator[None]:
    """Set the hint inside a `with` block."""
    previous = set_bulk_size(size)
    try:
        yield
    finally:
        set_bulk_size(previous)
