"""The store within one process: the types `local` and `device`."""

import logging
from collections.abc import Callable, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams import optimizer as opt
from mxparams._formats.atomic import save_bytes
from mxparams._formats.files import FilePath, reading
from mxparams._frontend.array_kinds import as_classic
from mxparams._frontend.wrapper import unwrapping
from mxparams.context import Context, cpu
from mxparams.kvstore.base import KVStoreBase, check_capability
from mxparams.kvstore.compression import TwoBitCompression
from mxparams.ndarray import NDArray
from mxparams.ops.backend import distinct
from mxparams.ops.errors import InvalidType, InvalidValue, Unsupported

Key = int | str


class KVStore(KVStoreBase):
    """Arrays by key, all integers or all strings. Make one with `create`.

    Each method takes a key with an array or a list of them (one for each device), or a list of keys
    with a list of those. `priority` is a hint that is not needed here.
    """

    def __init__(self, kind: str = "local") -> None:
        self._kind = kind
        self._values: dict[Key, NDArray] = {}
        self._updater: Any = None
        self._compress: TwoBitCompression | None = None
        self._skipped: set[Key] = set()

    @property
    def type(self) -> str:
        return self._kind

    @property
    def rank(self) -> int:
        return 0

    @property
    def num_workers(self) -> int:
        return 1

    @staticmethod
    def is_capable(capability: str) -> bool:
        check_capability(capability)
        return True

    def init(self, key: Any, value: Any) -> None:
        """Give new keys their first values, which are copied."""
        groups = self._grouped(key, value, "value")
        for name, arrays in groups.items():
            if name in self._values or len(arrays) > 1:
                raise InvalidValue(f"kvstore key {name!r} is initialized more than once")
        self._values.update({name: first.copyto(self._home(first)) for name, (first,) in groups.items()})

    def push(self, key: Any, value: Any, priority: int = 0) -> None:
        """Sum each key's arrays. The sum replaces the stored value or, given an optimizer, updates it."""
        groups = self._grouped(key, value, "value")
        for name, arrays in groups.items():
            self._check_shapes(name, arrays, "value")
        sums = {name: self._sum(name, arrays) for name, arrays in groups.items()}
        for name, total in self._over_workers(sums).items():
            if self._updater is None:
                self._values[name] = total.copy() if total is groups[name][0] else total
            else:
                self._values[name] = self._values[name].as_in_context(total.context)
                self._updater(name, total, self._values[name])

    def pull(self, key: Any, out: Any = None, priority: int = 0, ignore_sparse: bool = True) -> None:
        """Copy stored values to `out`. Sparse arrays there are skipped, unless `ignore_sparse` is off."""
        for name, targets in self._grouped(key, out, "out").items():
            self._check_shapes(name, targets, "out")
            for target in targets:
                if target.stype == "default" or not ignore_sparse:
                    self._values[name].copyto(target)
                elif name not in self._skipped:
                    self._skipped.add(name)
                    logging.getLogger(__name__).info("pull skips the sparse %r; see row_sparse_pull", name)

    def broadcast(self, key: Any, value: Any, out: Any, priority: int = 0) -> None:
        self.init(key, value)
        self.pull(key, out)

    def pushpull(self, key: Any, value: Any, out: Any = None, priority: int = 0) -> None:
        self.push(key, value)
        self.pull(key, value if out is None else out)

    def row_sparse_pull(self, key: Any, out: Any = None, priority: int = 0, row_ids: Any = None) -> None:
        """Copy some rows of row_sparse values. `row_ids` is one array for all of `out`, or one for each."""
        groups = self._grouped(key, out, "out")
        wanted = _arrays(row_ids, "row_ids")
        pulls = [(name, target) for name, targets in groups.items() for target in targets]
        if len(wanted) not in (1, len(pulls)):
            raise InvalidValue(f"row_sparse_pull got {len(wanted)} row_ids for {len(pulls)} arrays in out")
        for (name, target), rows in zip(pulls, wanted * len(pulls)):
            self._check_shapes(name, [target], "out")
            stored = self._values[name]
            if (stored.stype, target.stype) != ("row_sparse", "row_sparse"):
                raise InvalidValue(
                    f"row_sparse_pull needs row_sparse arrays, but key {name!r} has {stored.stype} storage "
                    f"and out has {target.stype}"
                )
            index = nd.array(distinct(np, rows.asnumpy().astype(np.int64)), stored.context, dtype=np.int64)
            nd.sparse.retain(stored, index).copyto(target)

    def set_gradient_compression(self, compression_params: Mapping[str, Any]) -> None:
        """Round what each device pushes, as `{"type": "2bit", "threshold": 0.5}` says."""
        if "device" not in self._kind and "dist" not in self._kind:
            raise Unsupported(f"gradient compression needs a 'device' kvstore, not {self._kind!r}")
        self._compress = TwoBitCompression(compression_params)

    def set_optimizer(self, optimizer: Any) -> None:
        self._set_updater(opt.get_updater(optimizer))

    def save_optimizer_states(self, fname: FilePath, dump_optimizer: bool = False) -> None:
        save_bytes(fname, self._optimizing().get_states(dump_optimizer))

    def load_optimizer_states(self, fname: FilePath) -> None:
        load_states(self._optimizing(), fname)

    def _set_updater(self, updater: Callable[[Key, NDArray, NDArray], Any]) -> None:
        self._updater = updater

    def _barrier(self) -> None:
        """Wait for the other workers, of which there are none."""

    def _over_workers(self, sums: dict[Key, NDArray]) -> dict[Key, NDArray]:
        """This worker's sums, with those of the others added."""
        return sums

    def _optimizing(self) -> Any:
        if self._updater is None:
            raise InvalidValue("this kvstore has no optimizer states: call set_optimizer first")
        return self._updater

    def _home(self, first: NDArray) -> Context:
        return first.context if "device" in self._kind or "nccl" in self._kind else cpu()

    def _sum(self, key: Key, arrays: list[NDArray]) -> NDArray:
        if self._compress:
            arrays = [self._compress((key, device), array) for device, array in enumerate(arrays)]
        parts = [array.as_in_context(self._home(arrays[0])) for array in arrays]
        return parts[0] if len(parts) == 1 else nd.add_n(*as_classic(parts))

    def _check_shapes(self, key: Key, arrays: list[NDArray], argument: str) -> None:
        if key not in self._values:
            raise InvalidValue(f"kvstore key {key!r} has no value yet: call init first")
        shape = self._values[key].shape
        for array in arrays:
            if array.shape != shape:
                raise InvalidValue(f"kvstore key {key!r} has shape {shape}, but {argument} has {array.shape}")

    def _grouped(self, keys: Any, values: Any, argument: str) -> dict[Key, list[NDArray]]:
        """The arrays given for each key."""
        if not isinstance(keys, list | tuple):
            keys, values = [keys], [values]
        elif not isinstance(values, list | tuple) or len(values) != len(keys):
            raise InvalidValue(f"{argument} must be a list with an entry for each of the {len(keys)} keys")
        groups: dict[Key, list[NDArray]] = {}
        for key, value in zip(keys, values):
            if not isinstance(key, str | Integral):
                raise InvalidType(f"a kvstore key must be an integer or a string, not {key!r}")
            known = next(iter(self._values or groups), key)
            if isinstance(key, str) != isinstance(known, str):
                raise InvalidValue(f"kvstore keys must be all integers or all strings: {known!r} and {key!r}")
            groups.setdefault(key if isinstance(key, str) else int(key), []).extend(_arrays(value, argument))
        return groups


@unwrapping
def _arrays(value: Any, argument: str) -> list[NDArray]:
    if isinstance(value, NDArray):
        return [value]
    if not isinstance(value, list | tuple) or not value:
        raise InvalidType(f"{argument} must be an NDArray or a list of some, not {type(value).__name__}")
    return [array for part in value for array in _arrays(part, argument)]


def load_states(updater: Any, path: FilePath) -> None:
    """Give an updater the states in a file, which any error names."""
    with reading(path) as stream:
        updater.set_states(stream.read())
