"""What a card would have had to do."""

from contextlib import contextmanager
from typing import NamedTuple


class Unavailable(BaseException):
    """A library that the host layer lacks was called. No handler of errors may hide that."""


class Launch(NamedTuple):
    name: str
    blocks: int = 0  # 0 for a library's kernel
    threads: int = 0  # in all blocks
    reduces: int = 0  # the values that go into a reduction


class Record:
    is_dry = False  # kernels are counted, but neither compiled nor run

    def __init__(self):
        self.clear()

    def clear(self):
        self.launches, self.waits, self.copies = [], [], []  # a copy is (target, source, bytes)


record = Record()


@contextmanager
def counting():
    """A block in which networks of any size take no time, and give no values."""
    record.is_dry = True
    try:
        yield record
    finally:
        record.is_dry = False
