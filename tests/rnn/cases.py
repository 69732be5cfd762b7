"""Cells unrolled on MXNet and on mxparams alike."""

from pathlib import Path

import numpy as np

RECORDED = Path(__file__).with_name("cells.json.gz")
STEPS, IMAGE = 2, (2, 1, 3, 3)


def stacked(rnn):
    stack = rnn.SequentialRNNCell()
    for cell in (rnn.LSTMCell(2, "a_"), rnn.DropoutCell(0.5), rnn.ResidualCell(rnn.GRUCell(2, "b_"))):
        stack.add(cell)
    return stack


def conv(kind):
    return lambda rnn: getattr(rnn, kind)(IMAGE, 1, h2h_kernel=(3, 1), i2h_kernel=(2, 2), i2h_pad=(0, 0))


CELLS = {
    "rnn": lambda rnn: rnn.RNNCell(2, "relu"),
    "lstm": lambda rnn: rnn.LSTMCell(2, forget_bias=2.0),
    "gru": lambda rnn: rnn.GRUCell(2),
    "stack": stacked,
    "bidirectional": lambda rnn: rnn.BidirectionalCell(rnn.LSTMCell(2, "l_"), rnn.GRUCell(2, "r_")),
    "zoneout": lambda rnn: rnn.ZoneoutCell(rnn.RNNCell(2), 0.5, 0.5),
    "fused lstm": lambda rnn: rnn.FusedRNNCell(2, 2, bidirectional=True),
    "fused gru": lambda rnn: rnn.FusedRNNCell(2, mode="gru", get_next_state=True),
    "unfused": lambda rnn: rnn.FusedRNNCell(2, 2, "rnn_tanh", True, dropout=0.1).unfuse(),
    **{kind: conv(kind) for kind in ("ConvRNNCell", "ConvLSTMCell", "ConvGRUCell")},
}


def predictor(mx, cell, shape, merged=True):
    outputs, _ = cell.unroll(STEPS, mx.sym.var("data"), merge_outputs=merged)
    module = mx.mod.Module(outputs if merged else mx.sym.Group(outputs), label_names=None)
    module.bind([("data", shape)], for_training=False)
    return module


def outputs_of(mx, module):
    data = np.random.RandomState(0).uniform(-1, 1, module.data_shapes[0][1])
    module.forward(mx.io.DataBatch([mx.nd.array(data)]))
    return np.concatenate([output.asnumpy().ravel() for output in module.get_outputs()]).tolist()


def run(mx, label, merged):
    """The names of all nodes and of the unpacked weights, and the outputs after a seeded start."""
    with mx.name.NameManager():
        cell = CELLS[label](mx.rnn)
        module = predictor(mx, cell, (2, STEPS, *(IMAGE[1:] if "Conv" in label else [3])), merged)
    mx.random.seed(3)
    module.init_params(mx.init.Uniform(0.8))
    return {
        "nodes": module.symbol.get_internals().list_outputs(),
        "unpacked": sorted(cell.unpack_weights(module.get_params()[0])),
        "outputs": outputs_of(mx, module),
    }
