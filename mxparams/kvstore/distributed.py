"""The stores `dist_sync` and `dist_device_sync`. Every worker has all values, and updates them alike."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams.context import cpu
from mxparams.executor.devices import device_of, to_host
from mxparams.kvstore import mpi
from mxparams.kvstore.kvstore import Key, KVStore
from mxparams.ndarray import NDArray, saving
from mxparams.ndarray.ndarray import wrap
from mxparams.ndarray.records import to_bytes
from mxparams.ops.errors import require
from mxparams.training.team import Team

BUCKET_BYTES = 2**26  # arrays are packed into one message up to this size


class DistributedKVStore(KVStore):
    """A push sums over all workers, and a key starts at rank 0's value. All must make the same calls."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self._team = mpi.join()

    @property
    def rank(self) -> int:
        return self._team.rank

    @property
    def num_workers(self) -> int:
        return self._team.size

    def init(self, key: Any, value: Any) -> None:
        super().init(key, value)
        for name in self._grouped(key, value, "value"):
            take_from_first(self._team, name, [self._values[name]])

    def _barrier(self) -> None:
        self._team.meet("at a barrier")

    def _over_workers(self, sums: dict[Key, NDArray]) -> dict[Key, NDArray]:
        if self._team.size == 1:
            return sums
        totals: dict[Key, NDArray] = {}
        for bucket in _buckets(sums):
            totals |= self._add_up(bucket)
        for name, array in sums.items():
            if array.stype != "default":  # only the rows that a worker has are sent
                parts = self._team.collect(_portable(array), f"summing the sparse gradient of {name!r:.60}")
                totals[name] = nd.add_n(*map(saving.from_bytes, parts))
        return {name: totals[name].as_in_context(array.context) for name, array in sums.items()}

    def _add_up(self, bucket: Mapping[Key, NDArray]) -> dict[Key, NDArray]:
        raws = [to_host(array._data) for array in bucket.values()]
        dtype = raws[0].dtype
        summed_as = np.float32 if dtype == np.float16 else dtype
        flat = np.concatenate([raw.ravel() for raw in raws], dtype=summed_as)
        layout = zlib.crc32(repr([(name, raw.shape) for name, raw in zip(bucket, raws)]).encode())
        self._team.add_up(flat, f"summing {flat.size} {dtype} gradients (layout {layout:08x})")
        parts = np.split(flat.astype(dtype, copy=False), np.cumsum([raw.size for raw in raws])[:-1])
        host = device_of(cpu())
        return {name: wrap(part.reshape(raw.shape), host) for name, part, raw in zip(bucket, parts, raws)}


def take_from_first(team: Team, name: Key, copies: Sequence[NDArray]) -> None:
    """Give this worker's copies of a weight the values that it has on rank 0."""
    if team.size > 1:
        sent = team.announce(None if team.rank else _portable(copies[0]), f"sharing the weight {name!r:.60}")
        first = saving.from_bytes(sent)
        require(
            first.shape == copies[0].shape,
            f"{name!r} has shape {copies[0].shape} on worker {team.rank}, but {first.shape} on worker 0",
        )
        for copy in copies:
            first.copyto(copy)


def _portable(array: NDArray) -> bytearray:
    return to_bytes(array.detach().as_in_context(cpu()))


def _buckets(arrays: Mapping[Key, NDArray]) -> Iterator[dict[Key, NDArray]]:
    """The dense arrays, in groups of one dtype."""
    filling: dict[Any, dict[Key, NDArray]] = defaultdict(dict)
    sizes: dict[Any, int] = defaultdict(int)
    for name, array in arrays.items():
        if array.stype == "default":
            filling[array.dtype][name] = array
            sizes[array.dtype] += array._data.nbytes
            if sizes[array.dtype] >= BUCKET_BYTES:
                del sizes[array.dtype]
                yield filling.pop(array.dtype)
    yield from filling.values()
