"""`create`: a store by its name."""

from typing import Any

from mxparams.kvstore.base import KVStoreBase
from mxparams.kvstore.distributed import DistributedKVStore
from mxparams.kvstore.kvstore import KVStore
from mxparams.ops.errors import InvalidType, Unsupported


def create(name: str = "local") -> Any:
    """A new store: `local` sums on the CPU, `device` and `nccl` on the first device that pushes.

    `dist_sync` and `dist_device_sync` then sum over the workers that `mpiexec` started.
    """
    if not isinstance(name, str):
        raise InvalidType(f"a kvstore's name must be a string, not {name!r}")
    name = name.lower()
    if name in KVStoreBase.kv_registry:
        return KVStoreBase.kv_registry[name]()
    if ("dist" in name and "async" in name) or name in ("horovod", "byteps"):
        raise Unsupported(f"kvstore {name!r} is not supported; 'dist_sync' trains on several machines")
    if "dist" in name:
        return DistributedKVStore(name)
    return KVStore(name)
