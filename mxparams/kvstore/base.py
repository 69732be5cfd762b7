"""The interface of a key-value store, and the register of users' own stores."""

import builtins
from typing import Any, ClassVar

from mxparams import _absent
from mxparams._formats.files import FilePath
from mxparams.ops.errors import InvalidType, Unsupported, require


class KVStoreBase:
    """What a trainer needs of a store. Register a subclass, and `create` finds it by its name."""

    OPTIMIZER = "optimizer"
    kv_registry: ClassVar[dict[str, builtins.type]] = {}

    @staticmethod
    def register(klass: builtins.type) -> builtins.type:
        """A class decorator that lets `create` make this kind of store."""
        if not isinstance(klass, type):
            raise InvalidType(f"KVStoreBase.register takes a class, not {klass!r}")
        KVStoreBase.kv_registry[klass.__name__.lower()] = klass
        return klass

    def broadcast(self, key: Any, value: Any, out: Any, priority: int = 0) -> None:
        """Start `key` at the first worker's `value`, and copy that to every array of `out`."""
        raise self._lacks("broadcast")

    def pushpull(self, key: Any, value: Any, out: Any = None, priority: int = 0) -> None:
        """Sum the arrays of `value` into the store, and copy the result to `out`, or else to `value`."""
        raise self._lacks("pushpull")

    def is_capable(self, capability: str) -> bool:
        """Whether the store has a capability. The only one is `OPTIMIZER`."""
        raise self._lacks("is_capable")

    def set_optimizer(self, optimizer: Any) -> None:
        """From now on, treat pushed values as gradients of the stored weights."""
        raise self._lacks("set_optimizer")

    def save_optimizer_states(self, fname: FilePath, dump_optimizer: bool = False) -> None:
        """Write the optimizer's states to a file, and with `dump_optimizer` the optimizer too."""
        raise self._lacks("save_optimizer_states")

    def load_optimizer_states(self, fname: FilePath) -> None:
        """Read what `save_optimizer_states` wrote."""
        raise self._lacks("load_optimizer_states")

    @property
    def type(self) -> str:
        """The name by which the store was created."""
        raise self._lacks("type")

    @property
    def rank(self) -> int:
        """This worker's number, from 0."""
        raise self._lacks("rank")

    @property
    def num_workers(self) -> int:
        """How many processes train together."""
        raise self._lacks("num_workers")

    def _lacks(self, member: str) -> Unsupported:
        return Unsupported(f"{type(self).__name__} does not define {member}")


def check_capability(capability: str) -> None:
    """Raise unless `is_capable` can answer for it."""
    known = KVStoreBase.OPTIMIZER
    require(capability.lower() == known, f"is_capable knows only {known!r}, not {capability!r}")


@KVStoreBase.register
class TestStore(KVStoreBase):
    """The least that a trainer needs of a store: sums within one process. It keeps nothing."""

    type, rank, num_workers = "teststore", 0, 1

    @staticmethod
    def is_capable(capability: str) -> bool:
        check_capability(capability)
        return False

    def broadcast(self, key: Any, value: Any, out: Any, priority: int = 0) -> None:
        for target in _as_list(out):
            target[:] = value

    def pushpull(self, key: Any, value: Any, out: Any = None, priority: int = 0) -> None:
        parts = _as_list(value)
        total = sum(part.as_in_context(parts[0].context) for part in parts)
        self.broadcast(key, total, parts if out is None else out)


def _as_list(arrays: Any) -> list[Any]:
    return arrays if isinstance(arrays, list) else [arrays]


__getattr__ = _absent.explaining(__name__)
