"""What each of two workers checks about a distributed store."""

import signal
import sys

import mxnet as mx
import numpy as np

signal.alarm(60)
mx.kv.create("dist_sync")
sys.modules["mxparams.kvstore.distributed"].BUCKET_BYTES = 40

for kind in ("dist_sync", "dist_device_sync"):
    store = mx.kv.create(kind)
    rank = store.rank
    assert (store.type, store.num_workers) == (kind, 2)
    dtypes = ["float32", "float16", "float32", "float64", "float32", "int32"]
    keys, arrays = list(range(6)), [mx.nd.full((2, n + 1), rank + n, dtype=t) for n, t in enumerate(dtypes)]
    outs = [mx.nd.zeros_like(array) for array in arrays]
    store.broadcast(keys, arrays, outs)
    assert [set(out.asnumpy().flat) for out in outs] == [{n} for n in keys]
    store.pushpull(keys, [[array, array] for array in arrays], outs)
    assert [set(out.asnumpy().flat) for out in outs] == [{4 * n + 2} for n in keys]

    rows = mx.nd.sparse.row_sparse_array((np.ones((2, 1)), [rank, 3]), shape=(5, 1), dtype="float32")
    store.init(9, mx.nd.zeros((5, 1), stype="row_sparse"))
    store.push(9, rows)
    store.row_sparse_pull(9, rows, row_ids=mx.nd.arange(5))
    assert rows.asnumpy().ravel().tolist() == [1, 1, 0, 2, 0]
    store._barrier()

shard = mx.io.LibSVMIter(
    data_libsvm=sys.argv[1], data_shape=(2,), batch_size=1, num_parts=store.num_workers, part_index=rank
)
seen = mx.nd.zeros(4)
for batch in shard:
    seen[int(batch.label[0].asscalar())] += 1
assert 0 < seen.sum() < 4
store.init(10, seen)
store.pushpull(10, seen)
assert seen.asnumpy().tolist() == [1, 1, 1, 1]

# Without an optimizer in the store, and with gradient compression, too.
weight = mx.gluon.Parameter("weight", shape=(2,))
weight.initialize(mx.init.Constant(rank + 1))
compression = {"type": "2bit", "threshold": 1}
trainer = mx.gluon.Trainer([weight], "sgd", {"learning_rate": 1}, "dist_sync", compression, False)
with mx.autograd.record():
    loss = weight.data() * mx.nd.array([1.5, 3 * rank])
loss.backward()
trainer.step(1)
assert weight.data().asnumpy().tolist() == [-1, 0]
print("worker", rank, "agrees")
