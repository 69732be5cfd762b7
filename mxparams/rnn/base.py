"""What all recurrent cells share: parameters, first states, and unrolling over a sequence.

Checkpoints and `get_internals` depend on the names of nodes, automatic ones too, so every cell creates
the same nodes, in the same order, as in MXNet.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from mxparams import ndarray as nd
from mxparams import symbol as sym
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidValue, Unsupported, kind_of, require
from mxparams.symbol import Symbol

Weights = dict[str, NDArray]
Step = tuple[Any, list[Any]]  # an output, and the next states


def time_axis(layout: str) -> int:
    """Where time lies in a layout such as "NTC"."""
    require("T" in layout, f"layout must have a time axis 'T', as 'NTC' and 'TNC' do, not {layout!r}")
    return layout.index("T")


def arrange(sequence: Any, length: int | None, layout: str, merged: bool | None) -> Any:
    """A sequence as one symbol (`merged`), as a list of steps (False), or as it came (None)."""
    require(sequence is not None, "unroll needs inputs: a symbol, or a list with one for each step")
    axis = time_axis(layout)
    if isinstance(sequence, Symbol):
        if merged is None or merged:
            return sequence
        require(len(sequence.list_outputs()) == 1, "unroll: inputs has several outputs; pass list(inputs)")
        return list(sym.split(sequence, axis=axis, num_outputs=length or 0, squeeze_axis=1))
    if length not in (None, len(sequence)):
        raise InvalidValue(f"unroll: length is {length}, but inputs has {len(sequence)} steps")
    if not merged:
        return sequence
    return sym.Concat(*[sym.expand_dims(step, axis=axis) for step in sequence], dim=axis)


def take(weights: Weights, name: str) -> NDArray:
    """Remove and return an array that has to be there."""
    if name not in weights:
        raise InvalidValue(f"the cell's parameter {name!r} is not among {sorted(weights)}")
    return weights.pop(name)


class RNNParams:
    """Variables by name. Cells that are given the same RNNParams share their weights."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self._params: dict[str, Symbol] = {}

    def get(self, name: str, **kwargs: Any) -> Symbol:
        """The variable `prefix + name`, which is made with these options on first use."""
        full_name = self._prefix + name
        variable = self._params.get(full_name)
        if variable is None:
            variable = self._params[full_name] = sym.Variable(full_name, **kwargs)
        return variable


class BaseRNNCell:
    """One step of a recurrent network. A subclass defines `__call__` and `state_info`."""

    _cells: Sequence["BaseRNNCell"] = ()
    _gate_names: Sequence[str] = ()
    _num_hidden: int

    def __init__(self, prefix: str = "", params: RNNParams | None = None) -> None:
        self._prefix = prefix
        self._params = RNNParams(prefix) if params is None else params
        self._own_params = params is None
        self._modified = False  # whether a ModifierCell has taken this cell over
        self.reset()

    def reset(self) -> None:
        """Restart the numbering of steps and states, before building another graph."""
        self._counter = self._init_counter = -1
        for cell in self._cells:
            cell.reset()

    def __call__(self, inputs: Any, states: Any) -> Step:
        """Build one step, and return its output and the next states."""
        raise Unsupported(f"{kind_of(self)} cannot run a single step; call unroll")

    @property
    def params(self) -> RNNParams:
        """The cell's variables."""
        return self._params

    @property
    def state_info(self) -> list[Any]:
        """For each state, its `shape` (0 for the batch size) and `__layout__`."""
        raise Unsupported(f"{type(self).__name__} does not define state_info")

    @property
    def state_shape(self) -> list[tuple[int, ...]]:
        """The shape of each state."""
        return [info["shape"] for info in self.state_info]

    def begin_state(self, func: Callable | None = None, **kwargs: Any) -> list[Any]:
        """The states before the first step: zeros, or what `func` makes, such as `mx.sym.Variable`."""
        self._check_unmodified()
        make = func or sym.zeros
        states = []
        for info in self.state_info:
            self._init_counter += 1
            name = f"{self._prefix}begin_state_{self._init_counter}"
            states.append(make(name=name, **kwargs | (info or {})))
        return states

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: Any = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
    ) -> Step:
        """Build `length` steps over one symbol or a list of them, and return the outputs and last states.

        The outputs are one symbol if `merge_outputs`, a list if it is False, and either if it is None.
        """
        self.reset()
        return self._unroll(length, inputs, begin_state, layout, merge_outputs)

    def _unroll(self, length: int, inputs: Any, states: Any, layout: str, merged: bool | None) -> Step:
        steps = arrange(inputs, length, layout, False)
        states = self.begin_state() if states is None else states
        outputs = []
        for step in steps:
            output, states = self(step, states)
            outputs.append(output)
        return arrange(outputs, length, layout, merged), states

    def unpack_weights(self, args: Weights) -> Weights:
        """A copy of `args` with a weight and a bias for each gate, as every kind of cell can read."""
        args = dict(args)
        for packed, gates in self._packing().items():
            whole, rows = take(args, packed), self._num_hidden
            args.update({gate: whole[i * rows : (i + 1) * rows].copy() for i, gate in enumerate(gates)})
        return args

    def pack_weights(self, args: Weights) -> Weights:
        """The reverse of `unpack_weights`."""
        args = dict(args)
        for packed, gates in self._packing().items():
            args[packed] = nd.concat(*(take(args, gate) for gate in gates), dim=0)
        return args

    def _packing(self) -> dict[str, list[str]]:
        """The name of each parameter, with the names of its gates' parts."""
        if not self._gate_names:
            return {}
        packing = {}
        for source, kind in product(("i2h", "h2h"), ("weight", "bias")):
            stem = self._prefix + source
            packing[f"{stem}_{kind}"] = [f"{stem}{gate}_{kind}" for gate in self._gate_names]
        return packing

    def _next_step_name(self) -> str:
        self._counter += 1
        return f"{self._prefix}t{self._counter}_"

    def _check_unmodified(self) -> None:
        require(not self._modified, f"this {type(self).__name__} is inside a modifier cell; use that instead")

    def _get_activation(self, inputs: Symbol, activation: Any, **kwargs: Any) -> Symbol:
        if callable(activation):
            return activation(inputs, **kwargs)
        return sym.Activation(inputs, act_type=activation, **kwargs)
