"""A Gluon Trainer's resumable checkpoints."""

from typing import Any

from mxparams import autograd
from mxparams._formats.files import FilePath, local_path
from mxparams._resume import snapshots
from mxparams._resume.checkpoints import Checkpoints
from mxparams.gluon.parameter.loading import assign
from mxparams.ops.errors import InvalidType, MXNetError, add_location, kind_of, require
from mxparams.training.positions import Resumable, saved_position, warn_if_lost
from mxparams.training.train_state import NEVAL, RECORDS


def save(trainer: Any, prefix: FilePath, net: Any, data: Any) -> str:
    """See `Trainer.save_checkpoint`."""
    state, params = trainer.train_state, _named(trainer, net)
    _files(trainer, prefix).claim("call load_checkpoint first", ("resume",))
    with autograd.pause():
        updaters = trainer._active_updaters()
        weights = {name: param._reduce() for name, param in params.items()}
    if isinstance(data, Resumable) and not state[RECORDS]:
        data._skip_rest()
    position = None if data is None else saved_position(data)
    # Between epochs, what has no `reset` starts anew by itself, from the generators.
    if position and (state[RECORDS] or hasattr(data, "reset")):
        warn_if_lost(position)
    shared = {
        "state": state.get_position(),
        "copies": {
            name: snapshots.deviations(_copies(trainer, param), weights[name])
            for name, param in params.items()
            if param._differentiable
        },
        **snapshots.optimizer_states(updaters),
    }
    if trainer._amp_loss_scaler:
        shared["loss_scale"] = trainer._amp_loss_scaler.get_position()
    own = {
        "statistics": {name: _copies(trainer, p) for name, p in params.items() if not p._differentiable},
        "accumulated": {name: p.list_grad() for name, p in params.items() if p.grad_req == "add"},
        "residuals": snapshots.residuals(trainer._kvstore),
        "data": position,
        "generators": snapshots.generators(),
    }
    path = _files(trainer, prefix).save(state[NEVAL] - 1, _described(trainer, params), weights, shared, own)
    state.restart_clock()
    return path


def load(trainer: Any, prefix: FilePath, net: Any, data: Any) -> bool:
    """See `Trainer.load_checkpoint`."""
    params = _named(trainer, net)
    checkpoint = _files(trainer, prefix).load(_described(trainer, params))
    if checkpoint is None:
        return False
    path, weights, shared, own = checkpoint
    position = own["data"]
    if data is not None:
        saved, given = "no data" if position is None else position["kind"], type(data).__name__
        require(saved == given, f"{path} was saved with {saved}, not {given}")
    with autograd.pause():
        assign(params, weights, path, ctx=None, cast_dtype=False, dtype_source="current")
        updaters = trainer._active_updaters()
        for name, copies in (shared["copies"] | own["statistics"]).items():
            snapshots.restore_copies(_copies(trainer, params[name]), copies, weights[name])
        for name, gradients in own["accumulated"].items():
            if params[name].grad_req == "add":
                snapshots.restore_copies(params[name].list_grad(), gradients)
    snapshots.restore_optimizer(updaters, shared)
    snapshots.residuals(trainer._kvstore).update(own["residuals"])
    trainer.train_state.set_position(shared["state"])
    trainer._amp_resumed = shared.get("loss_scale")  # `amp.init_trainer` may be yet to come
    if trainer._amp_resumed and trainer._amp_loss_scaler:
        trainer._amp_loss_scaler.set_position(trainer._amp_resumed)
    if data is not None and "position" in position:
        try:
            data.set_position(position["position"])
        except MXNetError as error:
            raise add_location(error, path) from None
    elif data is not None and (trainer.train_state[RECORDS] or hasattr(data, "reset")):
        warn_if_lost(position)
    snapshots.restore_generators(own["generators"])
    return True


def _files(trainer: Any, prefix: FilePath) -> Checkpoints:
    if (name := local_path(prefix)) not in trainer._checkpoints:
        trainer._checkpoints[name] = Checkpoints(name, trainer.train_state.team)
    return trainer._checkpoints[name]


def _named(trainer: Any, net: Any) -> dict[str, Any]:
    """The parameters by their names in the file: the block's paths, and own names for any others."""
    if net is not None and not hasattr(net, "_collect_params_with_prefix"):
        raise InvalidType(f"net must be the Block that is trained, not {kind_of(net)}")
    named = {} if net is None else net._collect_params_with_prefix()
    known = set(named.values())
    return named | {param.name: param for param in trainer._params if param not in known}


def _described(trainer: Any, params: dict[str, Any]) -> dict[str, str]:
    """What must be the same in a run that resumes this one. Shapes are left to `assign`."""
    trainer._prepare()
    numbers = {param: f"the Trainer's parameter {index}" for index, param in enumerate(trainer._params)}
    return {repr(name): numbers.get(param, "not trained") for name, param in params.items()} | {
        "the optimizer": snapshots.describe_optimizer(trainer.optimizer),
        "the number of devices": str(len(trainer._contexts)),
        "the place of updates": "the kvstore" if trainer._update_on_kvstore else "the devices",
    }


def _copies(trainer: Any, param: Any) -> list[Any]:
    in_store = snapshots.stored(trainer._kvstore, trainer._param2idx.get(param.name))
    return [*(copy.detach() for copy in param._data), *in_store]
