"""Seeded initializations that run on MXNet and on mxparams alike."""

from pathlib import Path

RECORDED = Path(__file__).with_name("weights.json.gz")

# label: (class, arguments, shape)
CASES = {
    "uniform": ("Uniform", (), (7, 20)),
    "uniform long": ("Uniform", (0.5,), (300, 300)),
    "xavier": ("Xavier", (), (4, 3, 2, 2)),
    "xavier in": ("Xavier", ("uniform", "in", 2.34), (5, 9)),
    "xavier out": ("Xavier", ("uniform", "out"), (5, 9, 2)),
    "xavier gaussian": ("Xavier", ("gaussian", "in", 2), (9, 9)),
    "normal": ("Normal", (0.3,), (10, 13)),
    "msra": ("MSRAPrelu", ("out", 0.1), (4, 3, 3)),
    "orthogonal wide": ("Orthogonal", (), (3, 2, 4)),
    "orthogonal tall": ("Orthogonal", (1.0, "normal"), (6, 3)),
    "bilinear even": ("Bilinear", (), (2, 1, 4, 4)),
    "bilinear odd": ("Bilinear", (), (1, 1, 3, 5)),
    "constant": ("Constant", (2.5,), (2, 2)),
    "zero": ("Zero", (), (2,)),
    "one": ("One", (), (2,)),
    "lstm bias": ("LSTMBias", (2.0,), (8,)),
    "fused lstm": ("FusedRNN", (None, 2, 2, "lstm", True, 3.0), (240,)),
    "fused gru": ("FusedRNN", (None, 2, 1, "gru"), (42,)),
}
BIT_FOR_BIT = ("uniform", "uniform long", "xavier", "xavier in", "xavier out", "fused lstm", "fused gru")


def run(mx, label):
    """The initializer's JSON, and up to 300 of the values of its second array after a seed."""
    kind, arguments, shape = CASES[label]
    text, array = getattr(mx.init, kind)(*arguments).dumps(), mx.nd.ones(shape) * 9
    mx.random.seed(42)
    for _ in range(2):
        mx.init.Uniform(0.1)(mx.init.InitDesc("anything", {"__init__": text}), array)
    values = array.asnumpy().ravel()
    return {"dumps": text, "values": values[:: 1 + values.size // 300].tolist()}
