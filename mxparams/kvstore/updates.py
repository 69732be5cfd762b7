"""One optimizer step over several devices, with or without a store.

`param_arrays` and `grad_arrays` hold a list for each parameter, with an array for each device. A
parameter that is not trained has None for gradients. Scripts import these functions from `mx.model`.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mxparams.kvstore.base import KVStoreBase
from mxparams.kvstore.factory import create
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType
from mxparams.training.team import team_of

PerDevice = Sequence[Sequence[Any]]

_LARGEST_LOCAL_UPDATE = 2**24  # elements; past this the devices update their own copies


def choose_kvstore(kvstore: Any, num_device: int, arg_params: Mapping[str, NDArray]) -> tuple[Any, bool]:
    """The store to use, or None, and whether the optimizer runs inside it."""
    inside = os.environ.get("MXNET_UPDATE_ON_KVSTORE", "1").strip() != "0"
    if kvstore is None or (isinstance(kvstore, str) and num_device == 1 and "dist" not in kvstore):
        return None, False
    if isinstance(kvstore, str):
        if kvstore == "local" and any(array.size > _LARGEST_LOCAL_UPDATE for array in arg_params.values()):
            inside = False
        kvstore = create(kvstore)
    if not isinstance(kvstore, KVStoreBase):
        raise InvalidType(f"kvstore must be a KVStore, its name or None, not {kvstore!r}")
    return kvstore, inside and kvstore.is_capable(KVStoreBase.OPTIMIZER)


def choose_sparse_kvstore(kvstore: Any) -> tuple[Any, bool]:
    """The store for row_sparse weights, which even one device needs, and True: it runs the optimizer."""
    store = create(kvstore) if isinstance(kvstore, str) else kvstore
    if not (isinstance(store, KVStoreBase) and store.is_capable(KVStoreBase.OPTIMIZER)):
        raise InvalidType(f"row_sparse weights need a kvstore that runs the optimizer, not {kvstore!r}")
    return store, True


def fill_kvstore(
    kvstore: Any,
    param_arrays: PerDevice,
    arg_params: Mapping[str, NDArray],
    param_names: Sequence[str],
    update_on_kvstore: bool,
) -> None:
    """Give the store the first weights."""
    for name, copies in zip(param_names, param_arrays):
        weight = arg_params[name]
        if (update_on_kvstore or team_of(kvstore).size > 1) and weight.stype == "default":
            kvstore.broadcast(name, weight, out=copies)
        else:
            kvstore.init(name, weight)


def pushpull_all(kvstore: Any, exchanges: Sequence[tuple[Any, Any, Any]]) -> None:
    """`pushpull` for each (key, values, out). Several workers send them all together."""
    if team_of(kvstore).size > 1 and exchanges:
        keys, all_values, outs = zip(*exchanges)
        kvstore.pushpull(keys, all_values, out=outs)
        return
    for key, values, out in exchanges:
        kvstore.pushpull(key, values, out=out)


def update_in_kvstore(
    param_arrays: PerDevice, grad_arrays: PerDevice, kvstore: Any, param_names: Sequence[str]
) -> None:
    """Send the gradients to the store's optimizer, and fetch the new weights."""
    exchanges = zip(param_names, grad_arrays, param_arrays)
    pushpull_all(kvstore, [(name, grads, out) for name, grads, out in exchanges if grads[0] is not None])


def update_on_devices(
    param_arrays: PerDevice,
    grad_arrays: PerDevice,
    updater: Callable,
    num_device: int,
    kvstore: Any = None,
    param_names: Sequence[str] = (),
) -> None:
    """Sum the gradients through the store, if there is one, and update each device's weights."""
    trained = [index for index, grads in enumerate(grad_arrays) if grads[0] is not None]
    if kvstore:
        pushpull_all(kvstore, [(param_names[i], grad_arrays[i], grad_arrays[i]) for i in trained])
        for index in trained:
            grads = grad_arrays[index]
            if grads[0].stype != "default":  # or each device would go on with its own share
                kvstore.pull(param_names[index], grads, ignore_sparse=False)
    for device in range(num_device if trained else 0):
        updater(
            [index * num_device + device for index in trained],
            [grad_arrays[index][device] for index in trained],
            [param_arrays[index][device] for index in trained],
        )
