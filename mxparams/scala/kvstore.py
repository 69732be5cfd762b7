"""Scala's `KVStore`."""

from typing import Any

from mxparams import kvstore
from mxparams._formats.files import FilePath
from mxparams.ops.errors import Unsupported
from mxparams.scala.boundary import Peered, to_python, to_scala
from mxparams.scala.optimizer import MXKVStoreUpdater, Optimizer, PythonOptimizer


class KVStore(Peered):
    """Sums arrays over devices and workers. Keys and values come singly or in lists."""

    _keys: tuple[str, ...] = ()  # an updater knows each by its position

    @staticmethod
    def create(name: str = "local") -> "KVStore":
        """A store of one of `mx.kv.create`'s kinds."""
        return KVStore.of(kvstore.create(name))

    def init(self, key: Any, value: Any) -> None:
        """Give keys their first values."""
        self.peer.init(key, to_python(value))
        self._keys += (key,) if isinstance(key, str) else tuple(key)

    def push(self, key: Any, value: Any, priority: int = 0) -> None:
        """Sum the values for each key, and store the sum or hand it to the updater."""
        self.peer.push(key, to_python(value), priority)

    def pull(self, key: Any, out: Any, priority: int = 0) -> None:
        """Copy the stored values into `out`."""
        self.peer.pull(key, to_python(out), priority)

    def type(self) -> str:
        """The kind of store."""
        return self.peer.type

    def numWorkers(self) -> int:
        """The number of processes."""
        return self.peer.num_workers

    def rank(self) -> int:
        """This one's number among them."""
        return self.peer.rank

    def barrier(self) -> None:
        """Wait for all workers."""
        self.peer._barrier()

    def setOptimizer(self, optimizer: Optimizer) -> None:
        """Take what is pushed as gradients for this optimizer."""
        self.peer.set_optimizer(PythonOptimizer(optimizer))

    def setUpdater(self, updater: MXKVStoreUpdater) -> None:
        """Hand what is pushed to `updater.update`."""
        self.peer._set_updater(lambda key, *arrays: updater.update(self._keys.index(key), *to_scala(arrays)))

    def saveOptimizerStates(self, fname: FilePath) -> None:
        """Write the optimizer's states."""
        self.peer.save_optimizer_states(fname)

    def loadOptimizerStates(self, fname: FilePath) -> None:
        """Read them."""
        self.peer.load_optimizer_states(fname)

    def numDeadNode(self, nodeId: int) -> int:
        """Not supported."""
        raise Unsupported("KVStore.numDeadNode asks the parameter server, which mxparams does not have")

    def setBarrierBeforeExit(self, barrierBeforeExit: bool) -> None:
        """Not supported."""
        raise Unsupported("KVStore.setBarrierBeforeExit is for the parameter server, which mxparams lacks")


def gradient_scale(store: Any, batch_size: int) -> tuple[Any, float]:
    """A store, or the name of one, for a Python module; and what turns its gradients' sums into means."""
    store = kvstore.create(store) if isinstance(store, str) and "dist" in store else to_python(store)
    kind = getattr(store, "type", "")
    return store, 1.0 / (batch_size * (store.num_workers if "dist" in kind and "_sync" in kind else 1))
