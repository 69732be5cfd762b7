"""Has MXNet write one small file of each kind."""

import pickle

import mxnet as mx
import numpy as np

from tests.formats import cases
from tests.formats.cases import SAMPLES

mx.nd.save(str(SAMPLES / "dense.params"), cases.dense_arrays(mx))
matrix = mx.nd.array(cases.MATRIX)
sparse = [array.tostype(stype) for array in (matrix, 0 * matrix) for stype in ("row_sparse", "csr")]
mx.nd.waitall()  # MXNet writes the header of a sparse array without waiting for the array
mx.nd.save(str(SAMPLES / "sparse.params"), sparse)
with mx.np_shape(True):
    mx.nd.save(str(SAMPLES / "numpy_shapes.params"), [mx.nd.array(np.array(2.5)), mx.nd.zeros((0, 3))])

cases.network(mx).save(str(SAMPLES / "network.json"))
loop, _ = mx.sym.contrib.foreach(lambda row, states: (row + 1, []), mx.sym.var("rows"), [])
loop.save(str(SAMPLES / "loop.json"))
for version in cases.OLD_VERSIONS:
    mx.sym.load_json(cases.old_graph(version)).save(str(SAMPLES / f"upgraded{version}.json"))

cases.write_records(mx, SAMPLES / "records.idx", SAMPLES / "records.rec")

optimizer = mx.optimizer.SGD(momentum=np.float32(0.5), lr_scheduler=mx.lr_scheduler.FactorScheduler(2))
optimizer.milestones = np.array([3, 6])
states = ({0: matrix, "fc_bias": None}, optimizer)
for protocol in (0, 2, 4):
    (SAMPLES / f"protocol{protocol}.states").write_bytes(pickle.dumps(states, protocol))
