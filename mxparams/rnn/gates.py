"""The arithmetic of LSTM and GRU steps, for dense and convolutional cells alike.

`i2h` and `h2h` are the projections of the input and of the state, with the gates side by side.
`split` may name the `axis` along which they lie.
"""

from collections.abc import Callable
from typing import Any

from mxparams import symbol as sym
from mxparams.rnn.base import Step
from mxparams.symbol import Symbol


def _sigmoid(data: Symbol, name: str) -> Symbol:
    return sym.Activation(data, act_type="sigmoid", name=name)


def lstm_step(i2h: Symbol, h2h: Symbol, states: Any, name: str, activate: Callable, **split: Any) -> Step:
    """The output, and the states [output, memory]."""
    parts = sym.SliceChannel(i2h + h2h, num_outputs=4, name=f"{name}slice", **split)
    admit = _sigmoid(parts[0], f"{name}i")
    keep = _sigmoid(parts[1], f"{name}f")
    new = activate(parts[2], name=f"{name}c")
    emit = _sigmoid(parts[3], f"{name}o")
    memory = sym.elemwise_add(keep * states[1], admit * new, name=f"{name}state")
    output = sym.elemwise_mul(emit, activate(memory), name=f"{name}out")
    return output, [output, memory]


def gru_step(i2h: Symbol, h2h: Symbol, states: Any, name: str, activate: Callable, **split: Any) -> Step:
    """The output, which is also the only state."""
    seen = sym.SliceChannel(i2h, num_outputs=3, name=f"{name}_i2h_slice", **split)
    held = sym.SliceChannel(h2h, num_outputs=3, name=f"{name}_h2h_slice", **split)
    recall = _sigmoid(seen[0] + held[0], f"{name}_r_act")
    keep = _sigmoid(seen[1] + held[1], f"{name}_z_act")
    new = activate(seen[2] + recall * held[2], name=f"{name}_h_act")
    output = sym.elemwise_add((1.0 - keep) * new, keep * states[0], name=f"{name}out")
    return output, [output]
