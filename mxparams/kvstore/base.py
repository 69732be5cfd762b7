"""The interface of a key-value store, and the register of users' own stores."""

import builtins
from typing import Any, ClassVar

from mxparams import _absent
from mxparams._formats.files import FilePath
from mxparams.ops.errors import InvalidType, Unsupported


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


__getattr__ = _absent.explaining(__name__)
