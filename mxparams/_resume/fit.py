"""Saving a call of `fit` between two steps, and taking it up there."""

import copy
import json
import os
from typing import TYPE_CHECKING, Any

import numpy as np

from mxparams import symbol as sym
from mxparams._formats.atomic import saving_together
from mxparams._formats.files import FilePath
from mxparams._resume import snapshots
from mxparams._resume.checkpoints import Checkpoint, Checkpoints
from mxparams.io.positions import packed, unpacked
from mxparams.module.checkpoint import log_saved, marked, symbol_file
from mxparams.ndarray import NDArray
from mxparams.ops.errors import MXNetError, Unsupported, add_location, kind_of, require
from mxparams.training import Trigger
from mxparams.training.positions import saved_position, warn_if_lost
from mxparams.training.train_state import EPOCH, NEVAL

if TYPE_CHECKING:
    from mxparams.module.run import Run


class Saver:
    """The checkpoints of a run."""

    def __init__(self, run: "Run", prefix: FilePath) -> None:
        if not (run.module._resumable and run.module._parts()):
            raise Unsupported(f"fit: {kind_of(run.module)} does not support checkpoint_prefix")
        self._run, self._files = run, Checkpoints(prefix, run.state.team)
        if not run.plan.resume:
            # With `begin_epoch`, a module's count of iterations goes on from its own last checkpoint.
            own = run.module._last_checkpoint if run.plan.begin_epoch else None
            self._files.claim("give fit resume=True", ("resume", "params"), own)
        self._description = _describe(run.module) | {"train_data": type(run.train_data).__name__}
        self._triggers = {
            f"{name} {index} {type(part).__name__}": part
            for name, trigger in run.plan.triggers.items()
            for index, part in enumerate(trigger._leaves() if isinstance(trigger, Trigger) else [trigger])
        }
        self._as_given = {key: _memory(trigger) for key, trigger in self._triggers.items()}
        warn_if_lost(saved_position(run.train_data))

    def trigger_memories(self) -> dict[str, Any]:
        """What the Triggers have learnt. Their limits are left out, so that a resumed run may raise them."""
        learnt = {}
        for key, trigger in self._triggers.items():
            now, at_first = _memory(trigger), self._as_given[key]
            learnt[key] = {name: now[name] for name in now if repr(now[name]) != repr(at_first.get(name))}
        return learnt

    def save(self, triggers: dict[str, Any]) -> None:
        """Write a checkpoint of the present moment."""
        run = self._run
        weights, shared_parts, own_parts = _capture(run.module)
        data = saved_position(run.train_data)
        own = {
            "parts": own_parts,
            "data": data,
            "following": None if "fault" in data else packed(run.following),
            "eval_data": saved_position(None if run.eval_data is run.train_data else run.eval_data),
            "metric": (type(run.metric).__name__, snapshots.fields(run.metric)),
            "triggers": triggers,
            "generators": snapshots.generators(),  # last: an iterator's threads have come to rest by now
        }
        nbatch = None if run.following is None else run.nbatch
        shared = {"parts": shared_parts, "state": run.state.get_position(), "nbatch": nbatch}
        writes = run.state.team.rank == 0
        with saving_together():
            if writes and len(parts := run.module._parts()) == 1:
                parts[0].symbol.save(symbol_file(self._files.prefix))
            path = self._files.save(run.state[NEVAL] - 1, self._description, weights, shared, own)
        run.module._last_checkpoint = path
        if writes:
            log_saved("checkpoint", path)

    def resume(self) -> None:
        """Take up the newest checkpoint, if there is one."""
        run, checkpoint = self._run, self._files.load(self._description)
        if checkpoint is None:
            self._refuse_another_graph()
            return
        run.module._last_checkpoint = checkpoint.path
        own, nbatch = checkpoint.own, checkpoint.shared["nbatch"]
        try:
            self._restore_data(own, nbatch)
        except MXNetError as error:
            raise add_location(error, checkpoint.path) from None
        _restore(run.module, checkpoint)
        run.state.set_position(checkpoint.shared["state"])
        if own["metric"][0] == type(run.metric).__name__:
            snapshots.restore_fields(run.metric, own["metric"][1])
        for key, trigger in self._triggers.items():
            if isinstance(trigger, Trigger):
                trigger._begin_run(run.state)
            snapshots.restore_fields(trigger, {"plain": own["triggers"].get(key, {}), "parts": {}})
        snapshots.restore_generators(own["generators"])
        if nbatch is None:
            run.train_data.reset()  # the save came before the next epoch's shuffle
        run.module.logger.info('Resumed from "%s" in epoch %d', checkpoint.path, run.state[EPOCH] - 1)

    def _refuse_another_graph(self) -> None:
        """Ordinary checkpoints under the prefix are of no use once their graph is replaced."""
        path, parts = symbol_file(self._files.prefix), self._run.module._parts()
        if self._run.state.team.rank == 0 and len(parts) == 1 and os.path.exists(path):
            require(
                not self._files.stems("params") or _structure(sym.load(path)) == _structure(parts[0].symbol),
                f"{path} is the graph of another network's checkpoints, and this run would overwrite it. "
                "Choose another prefix",
            )

    def _restore_data(self, own: dict[str, Any], nbatch: int | None) -> None:
        run = self._run
        run.nbatch = nbatch or 0
        if "position" in own["data"]:
            run.train_data.set_position(own["data"]["position"])
            run.batches, run.following = iter(run.train_data), unpacked(own["following"])
        elif nbatch is not None:
            run.skip(nbatch)
        if "position" in own["eval_data"] and own["eval_data"]["kind"] == type(run.eval_data).__name__:
            run.eval_data.set_position(own["eval_data"]["position"])


def _describe(module: Any) -> dict[str, str]:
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


def _capture(module: Any) -> tuple[dict[str, NDArray], list[Any], list[Any]]:
    """The weights for the `.params` file, what else all workers have alike, and what is this worker's."""
    args, auxs = module.get_params()
    shared, own = [], []
    for part in module._parts():
        copies = {name: snapshots.deviations(each, args[name]) for name, each in _copies(part).items()}
        shared.append({"copies": copies, **snapshots.optimizer_states([_updater(part)])})
        own.append({"arrays": _own_arrays(part), "residuals": snapshots.residuals(part._kvstore)})
    return marked(args, auxs), shared, own


def _restore(module: Any, checkpoint: Checkpoint) -> None:
    """Go back to what `_capture` gave."""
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


def _structure(symbol: sym.Symbol) -> list[Any]:
    """A graph without its layers' names, which may be automatic."""
    nodes = json.loads(symbol.tojson(), strict=False)["nodes"]
    return [node["name"] if node["op"] == "null" else node | {"name": ""} for node in nodes]


def _memory(trigger: Any) -> dict[str, Any]:
    return copy.deepcopy(snapshots.fields(trigger)["plain"])
