"""A module's weights and optimizers in a resumable checkpoint."""

import json
from typing import Any

import numpy as np

from mxparams.module.checkpoint import marked
from mxparams.ndarray import NDArray
from mxparams.training import snapshots
from mxparams.training.checkpoints import Checkpoint


def describe(module: Any) -> dict[str, str]:
    """What must be the same in a run that resumes this one."""
    found = {}
    for number, part in enumerate(module._parts()):
        where, group = f" of module {number + 1}" if number else "", part._exec_group
        names, arrays = group.param_names + group.aux_names, group.param_arrays + group.aux_arrays
        for name, (array, *_) in zip(names, arrays):
            found[repr(name)] = f"{np.dtype(array.dtype).name} of shape {array.shape}"
        nodes = json.loads(part.symbol.tojson(), strict=False)["nodes"]
        layers = [node for node in nodes if node["op"] != "null"]
        for index, node in enumerate(layers, 1):
            options = sorted(item for item in node.get("attrs", {}).items() if not item[0].startswith("__"))
            found[f"layer {index}{where}"] = f"{node['op']}({', '.join(map('='.join, options))})"
        found[f"the optimizer{where}"] = snapshots.describe_optimizer(part._optimizer)
        found[f"the number of devices{where}"] = str(len(part._context))
        found[f"the place of updates{where}"] = "the kvstore" if part._update_on_kvstore else "the devices"
    return found


def capture(module: Any) -> tuple[dict[str, NDArray], list[Any], list[Any]]:
    """The weights for the `.params` file, what else all workers have alike, and what is this worker's."""
    args, auxs = module.get_params()
    shared, own = [], []
    for part in module._parts():
        copies = {name: snapshots.deviations(each, args[name]) for name, each in _copies(part).items()}
        shared.append({"copies": copies, **snapshots.optimizer_states([_updater(part)])})
        own.append({"arrays": _own_arrays(part), "residuals": snapshots.residuals(part._kvstore)})
    return marked(args, auxs), shared, own


def restore(module: Any, checkpoint: Checkpoint) -> None:
    """Go back to what `capture` gave."""
    for part, shared, own in zip(module._parts(), checkpoint.shared["parts"], checkpoint.own["parts"]):
        for name, copies in _copies(part).items():
            snapshots.restore_copies(copies, shared["copies"][name], checkpoint.weights[f"arg:{name}"])
        for copies, saved in zip(_own_arrays(part), own["arrays"]):
            snapshots.restore_copies(copies, saved)
        snapshots.restore_optimizer([_updater(part)], shared)
        snapshots.residuals(part._kvstore).update(own["residuals"])
        part._params_dirty = True


def _updater(part: Any) -> Any:
    return part._kvstore._updater if part._update_on_kvstore else part._updater


def _copies(part: Any) -> dict[str, list[NDArray]]:
    arrays = zip(part._param_names, part._exec_group.param_arrays)
    return {name: [*copies, *snapshots.stored(part._kvstore, name)] for name, copies in arrays}


def _own_arrays(part: Any) -> list[list[NDArray]]:
    return part._exec_group.aux_arrays + part._exec_group.state_arrays
