"""Checkpoints with unpacked weights, which fused and unfused cells can both read."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

from mxparams import symbol as sym
from mxparams._formats.files import FilePath
from mxparams.callback import every_few_epochs
from mxparams.module.checkpoint import Params, load_checkpoint, save_checkpoint
from mxparams.rnn.base import BaseRNNCell, Step
from mxparams.symbol import Symbol

Cells = BaseRNNCell | Sequence[BaseRNNCell]


def _each(cells: Cells) -> Sequence[BaseRNNCell]:
    return [cells] if isinstance(cells, BaseRNNCell) else cells


def save_rnn_checkpoint(
    cells: Cells, prefix: FilePath, epoch: int, symbol: Symbol, arg_params: Params, aux_params: Params
) -> None:
    """`save_checkpoint`, with the cells' weights unpacked."""
    for cell in _each(cells):
        arg_params = cell.unpack_weights(arg_params)
    save_checkpoint(prefix, epoch, symbol, arg_params, aux_params)


def load_rnn_checkpoint(cells: Cells, prefix: FilePath, epoch: int) -> tuple[Symbol, Params, Params]:
    """`load_checkpoint`, with the weights packed for these cells."""
    symbol, arg_params, aux_params = load_checkpoint(prefix, epoch)
    for cell in _each(cells):
        arg_params = cell.pack_weights(arg_params)
    return symbol, arg_params, aux_params


def do_rnn_checkpoint(cells: Cells, prefix: FilePath, period: int = 1) -> Callable[..., None]:
    """An epoch-end callback that calls `save_rnn_checkpoint` every `period` epochs."""
    return every_few_epochs(period, lambda *state: save_rnn_checkpoint(cells, prefix, *state))


def rnn_unroll(
    cell: BaseRNNCell,
    length: int,
    inputs: Any = None,
    begin_state: Any = None,
    input_prefix: str = "",
    layout: str = "NTC",
) -> Step:
    """The old spelling of `cell.unroll`. Without inputs, it makes a variable for each step."""
    warnings.warn("rnn_unroll is deprecated in favour of the cell's unroll", stacklevel=2)
    if inputs is None:
        inputs = [sym.Variable(f"{input_prefix}t{step}_data") for step in range(length)]
    return cell.unroll(length, inputs, begin_state=begin_state, layout=layout)
