"""The stand-in's GPUs, and its record of what a real one would have had to do."""

import threading

COUNT, MEMORY = 2, 2**33

waits = []  # the name of each call that would have waited for the device
launches = []  # each launch of one of our kernels


class _Current(threading.local):
    def __init__(self):
        self.ids = [0]


current = _Current()


class OutOfMemoryError(MemoryError):
    def __init__(self, size):
        super().__init__(f"Out of memory allocating {size:,} bytes")


class Device:
    def __init__(self, device=None):
        self.id = current.ids[-1] if device is None else device
        if not 0 <= self.id < COUNT:
            raise RuntimeError("invalid device ordinal")

    def __enter__(self):
        current.ids.append(self.id)
        return self

    def __exit__(self, *exception):
        current.ids.pop()

    def synchronize(self):
        waits.append("synchronize")

    @property
    def mem_info(self):
        return MEMORY // 2, MEMORY


class MemoryPool:
    def free_all_blocks(self):
        pass
