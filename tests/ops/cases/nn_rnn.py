"""The fused recurrent network. What MXNet's CPU cannot run is checked in test_rnn.py."""

import numpy as np

from tests.ops.table import FLOAT32, Case, edge, refuses, samples

GATES = {"lstm": 4, "gru": 3, "rnn_tanh": 1, "rnn_relu": 1}


def network(draw, mode, projection_size=None):
    steps, batch, features, units = draw.shape(4, 4)
    layers, directions = draw.integer(1, 2), draw.integer(1, 2)
    units += projection_size or 0  # a projection narrows
    width, count = projection_size or units, 0
    for inputs in [features] + [directions * width] * (layers - 1):
        count += directions * units * (GATES[mode] * (inputs + width + 2) + (projection_size or 0))
    states = [
        draw.array((layers * directions, batch, size)) for size in [width, units][: 1 + (mode == "lstm")]
    ]
    options = {"state_size": units, "num_layers": layers, "bidirectional": directions == 2, "mode": mode}
    options |= {"state_outputs": draw.flag(), "projection_size": projection_size}
    return Case(draw.array((steps, batch, features)), draw.array((count,), -1, 1), *states, **options)


@samples("RNN", FLOAT32)
def lstm(draw):
    return network(draw, "lstm")


@samples("RNN", FLOAT32)
def gru(draw):
    return network(draw, "gru")


@samples("RNN", FLOAT32)
def simple(draw):
    return network(draw, draw.choice("rnn_tanh", "rnn_relu"))


@samples("RNN", FLOAT32)
def projected(draw):
    case = network(draw, "lstm", projection_size=draw.integer(1, 2))
    case.options["state_outputs"] = True  # MXNet's CPU crashes without them, and cannot train it at all
    return case.but(train=False, wrt=())


@samples("RNN", FLOAT32)
def dropout_outside_training(draw):
    case = network(draw, draw.choice(*GATES))
    case.options["p"] = 0.5
    return case.but(train=False, wrt=())


ZERO = np.zeros((1, 1, 1), "float32")
RUNNING_SUM = {"state_size": 1, "num_layers": 1, "mode": "rnn_relu", "state_outputs": True}
SMALLEST_LSTM = {"state_size": 1, "num_layers": 1, "mode": "lstm"}
edge(
    "RNN",
    Case([[[1]], [[2]], [[4]]], [1, 1, 0, 0], ZERO, **RUNNING_SUM),
    Case([[[1]], [[2]], [[4]]], [1, 1, 0, 0], ZERO, [2], use_sequence_length=True, **RUNNING_SUM).but(
        expect={"outputs": [[[[1]], [[3]], [[0]]], [[[3]]]]}
    ),
)
refuses("RNN", Case(ZERO, [1, 1, 0], ZERO, **RUNNING_SUM), "parameters", "(4,)")
refuses("RNN", Case(ZERO, [1, 1, 0, 0], [[[0], [0]]], **RUNNING_SUM), "state", "(1, 1, 1)")
refuses("RNN", Case(ZERO, [1, 1, 0, 0], ZERO, projection_size=1, **RUNNING_SUM), "projection_size", "lstm")
refuses("RNN", Case(ZERO, [0] * 16, ZERO, **SMALLEST_LSTM), "state_cell")
refuses(
    "RNN", Case(ZERO, [0] * 16, ZERO, ZERO, lstm_state_clip_min=0, **SMALLEST_LSTM), "lstm_state_clip_max"
)
