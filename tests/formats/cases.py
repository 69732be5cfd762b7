"""What the sample files hold. Each builder takes `mx`: MXNet to record them, or mxparams to compare."""

import json
from pathlib import Path

import numpy as np

SAMPLES = Path(__file__).parent / "samples"

DTYPES = ["float32", "float64", "float16", "uint8", "int32", "int8", "int64", "bool"]
DENSE = {f"arg:wé_{dtype}": (np.arange(6).reshape(2, 3) * 7).astype(dtype) for dtype in DTYPES}
MATRIX = np.array([[0, 2, 0], [0, 0, 0], [3, 0, 4], [0, 0, 0]], "float32")

MAGIC = b"\x0a\x23\xd7\xce"
RECORDS = [b"", b"a", b"four", MAGIC, b"x" + MAGIC, b"left" + MAGIC + MAGIC + b"right", bytes(range(41))]
HEADERS = [(5, 2.5, 7, 8), (0, [1.0, 2.0, 3.0], 2**40, 0)]


def dense_arrays(mx):
    return {name: mx.nd.array(values, dtype=values.dtype) for name, values in DENSE.items()}


def network(mx):
    """Aux states, hidden attributes, awkward names, several heads, and a list too long for one line."""
    data = mx.sym.var("données", lr_mult=2)
    layer = mx.sym.FullyConnected(data, num_hidden=3, name='fc "1"\\\t')
    layer = mx.sym.BatchNorm(layer, eps=0.5, name="bn")
    total = mx.sym.add_n(*[layer] * 11, name="total")
    return mx.sym.Group([total, mx.sym.relu(layer, name="relu")])


def write_records(mx, index_path, path):
    writer = mx.recordio.MXIndexedRecordIO(str(index_path), str(path), "w")
    for key, record in enumerate(RECORDS + [mx.recordio.pack(header, b"payload") for header in HEADERS]):
        writer.write_idx(10 * key, record)
    writer.close()


OLD_VERSIONS = [800, 903, 904, 10301]


def old_graph(version):
    """A graph that needs every upgrade step, as a release of this version would have written it."""

    def node(op, name, inputs=(), **attrs):
        return {"op": op, "name": name, "attr": attrs, "inputs": [[source, 0] for source in inputs]}

    nodes = [
        node("null", "data", ctx_group="first", mood="calm"),
        node("null", "weight", weight_lr_mult="9"),
        node("null", "average"),
        node("FullyConnected", "fc", [0, 1], num_hidden="2", no_bias="True", lr_mult="2", weight_wd_mult="3"),
        node("IdentityAttachKLSparseReg", "kl", [3] if version < 900 else [3, 2], penalty="0.5", wd_mult="0"),
        node("_Plus", "sum", [3, 4]),
        node("argmax", "best", [5], axis="-1"),
    ]
    graph = {"nodes": nodes, "arg_nodes": [0, 1, 2], "heads": [[6, 0]]}
    return json.dumps(graph if version == 800 else {**graph, "attrs": {"mxnet_version": ["int", version]}})
