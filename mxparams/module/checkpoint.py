"""Checkpoints: `PREFIX-symbol.json` and `PREFIX-0007.params`."""

import logging
import zlib
from collections.abc import Mapping

from mxparams import ndarray as nd
from mxparams import symbol as sym
from mxparams._formats.atomic import saving_together
from mxparams._formats.files import FilePath, local_path
from mxparams._frontend.wrapper import unwrapping
from mxparams.context import cpu
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType, InvalidValue
from mxparams.symbol import Symbol

Params = dict[str, NDArray]

_AUX_ENDINGS = ("moving_mean", "moving_var", "moving_inv_var", "moving_avg", "running_mean", "running_var")


def symbol_file(prefix: FilePath) -> str:
    """The name of a checkpoint's graph."""
    return f"{local_path(prefix)}-symbol.json"


def epoch_file(prefix: FilePath, epoch: int, extension: str = "params") -> str:
    """The name of a checkpoint's weights or optimizer states."""
    try:
        number = int(epoch)
    except (TypeError, ValueError):
        raise InvalidType(f"a checkpoint's epoch must be a whole number, not {epoch!r}") from None
    return f"{local_path(prefix)}-{number:04d}.{extension}"


@unwrapping
def marked(arg_params: Mapping[str, NDArray], aux_params: Mapping[str, NDArray]) -> Params:
    """Weights and auxiliary states in one dict, on the CPU, their names marked `arg:` and `aux:`."""
    arrays = {}
    for kind, params in (("arg", arg_params), ("aux", aux_params or {})):
        for name, array in params.items():
            if not isinstance(array, NDArray):
                raise InvalidType(f"{kind}_params[{name!r}] must be an NDArray, not {type(array).__name__}")
            arrays[f"{kind}:{name}"] = array.as_in_context(cpu())
    return arrays


def checksum(arg_params: Mapping[str, NDArray]) -> int:
    """A number by which optimizer states know the weights that they were saved with."""
    total = 0
    for _, array in sorted(arg_params.items()):
        values = array if array.stype == "default" else array.data  # type: ignore[attr-defined]
        total = zlib.crc32(values.asnumpy().ravel().data, total)
    return total


def read_params(path: FilePath, symbol: Symbol | None = None) -> tuple[Params, Params]:
    """The weights and auxiliary states in a file. Unmarked names are sorted by `symbol`, or by ending."""
    path, arrays = local_path(path), nd.load(path)
    if not arrays:
        logging.warning("Params file '%s' is empty", path)
        return {}, {}
    if not isinstance(arrays, dict):
        raise InvalidValue(f"{path}: not a checkpoint but a list of arrays without names; use mx.nd.load")
    kinds = _kinds_in(symbol) if symbol is not None else None
    found: dict[str, Params] = {"arg": {}, "aux": {}}
    strangers = []
    for key, array in arrays.items():
        if key.startswith(("arg:", "aux:")):
            found[key[:3]][key[4:]] = array
        elif kinds is None:
            found["aux" if key.endswith(_AUX_ENDINGS) else "arg"][key] = array
        elif key in kinds:
            found[kinds[key]][key] = array
        else:
            strangers.append(key)
    if len(strangers) == len(arrays):
        raise InvalidValue(
            f"{path}: its names, such as {strangers[0]!r}, lack 'arg:' and 'aux:' and are not the symbol's. "
            "Gluon's save_parameters writes such files: read it with the block's load_parameters, "
            "and call export for a checkpoint"
        )
    if strangers:
        logging.warning("Params file '%s' has arrays that the symbol does not use: %s", path, strangers)
    return found["arg"], found["aux"]


def _kinds_in(symbol: Symbol) -> dict[str, str]:
    arguments, states = symbol.list_arguments(), symbol.list_auxiliary_states()
    return dict.fromkeys(arguments, "arg") | dict.fromkeys(states, "aux")


def save_checkpoint(
    prefix: FilePath,
    epoch: int,
    symbol: Symbol | None,
    arg_params: Mapping[str, NDArray],
    aux_params: Mapping[str, NDArray],
    remove_amp_cast: bool = True,
) -> None:
    """Write the parameters and, unless it is None, the symbol."""
    path = epoch_file(prefix, epoch)
    with saving_together():
        if symbol is not None:
            symbol.save(symbol_file(prefix), remove_amp_cast=remove_amp_cast)
        nd.save(path, marked(arg_params, aux_params))
    log_saved("checkpoint", path)


def log_saved(what: str, path: str) -> None:
    """Log the line by which scripts and their readers find a saved file."""
    logging.info('Saved %s to "%s"', what, path)


def load_params(prefix: FilePath, epoch: int) -> tuple[Params, Params]:
    """A checkpoint's `arg_params` and `aux_params`."""
    return read_params(epoch_file(prefix, epoch))


def load_checkpoint(prefix: FilePath, epoch: int) -> tuple[Symbol, Params, Params]:
    """A checkpoint's symbol, `arg_params` and `aux_params`."""
    symbol = sym.load(symbol_file(prefix))
    return symbol, *read_params(epoch_file(prefix, epoch), symbol)
