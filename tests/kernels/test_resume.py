"""A run on the compiled kernels resumes bit for bit in a new process."""

import pytest

from tests.processes import run_python

PROGRAM = """
import os, sys
threads, prefix, last = sys.argv[1:]
os.environ.update(OMP_NUM_THREADS=threads, MXPARAMS_FAST="auto")
import hashlib, numpy as np, mxparams as mx
np.random.seed(0), mx.random.seed(0)
x = mx.sym.var("data")
for kernel in (3, 3), (1, 1):
    x = mx.sym.BatchNorm(mx.sym.Convolution(x, kernel=kernel, num_filter=64)).relu()
x = mx.sym.Dropout(mx.sym.Pooling(x, kernel=(2, 2), stride=(2, 2)))
module = mx.mod.Module(mx.sym.SoftmaxOutput(mx.sym.FullyConnected(x, num_hidden=8), name="softmax"))
data = mx.io.NDArrayIter(np.random.rand(48, 32, 26, 26), np.arange(48) % 8, 16, shuffle=True)
end = mx.Trigger.maxIteration(int(last))
module.fit(data, optimizer="adam", end_when=end, checkpoint_prefix=prefix, resume=True)
assert "numba" in sys.modules
arrays = [array.asnumpy().tobytes() for part in module.get_params() for _, array in sorted(part.items())]
print(hashlib.sha256(b"".join(arrays)).hexdigest())
"""


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_resumed_run_ends_where_a_straight_one_does(threads, tmp_path):
    straight, halfway, resumed = (
        run_python("-c", PROGRAM, threads, prefix, last, cwd=tmp_path)
        for prefix, last in [("straight", "5"), ("broken", "2"), ("broken", "5")]
    )
    assert resumed == straight != halfway
