"""Graphs and arrays of `mx.np`, written on one side and read on the other."""

import mxparams as mx

BOTH = """
import numpy as onp

class Net(mx.gluon.HybridBlock):
    def __init__(self):
        super().__init__(prefix="net_")
        self.dense = mx.gluon.nn.Dense(4)

    def hybrid_forward(self, F, x):
        np, h = F.np, F.npx.softmax(self.dense(x))
        parts = [
            np.concatenate(np.split(h, 2, 1), axis=0).T, np.where(h > 0.25, h, 0)[1:, ::-1],
            np.resize(h, (5,)), np.einsum("ij,kj", h, h), np.linalg.norm(h, axis=1),
            np.tensordot(h, h, ((0,), (0,))), h.std(axis=0), np.pad(h, ((1, 0), (0, 2)), "edge"),
            np.clip(1 / h, 0, 4) - h.mean(), np.flip(h) * np.ones((4,)), np.vstack([h, np.zeros_like(h)]),
            np.cumsum(h), np.roll(h, 1), h.argmax(1).astype("float32"), np.matmul(h, h.T),
            np.arange(3) + np.linspace(0, 1, 3), np.tile(h[0], 2), np.average(h), np.eye(2),
            np.random.uniform(2, 2, (2,)), np.sort(h), np.maximum(h, 0.25) ** 2, np.diff(h),
            np.full((2,), 3),
        ]
        return np.concatenate([part.reshape(-1) for part in parts])

@mx.use_np
def write(prefix):
    net, x = Net(), mx.np.arange(6).reshape(3, 2)
    net.initialize(mx.init.Normal(1))
    net.hybridize()
    mx.npx.save(prefix + ".arrays", [x, net(x), x.sum()])
    net.export(prefix)

@mx.use_np
def read(prefix):
    x, expected, scalar = mx.npx.load(prefix + ".arrays")
    net = mx.gluon.SymbolBlock.imports(prefix + "-symbol.json", "data", prefix + "-0000.params")
    onp.testing.assert_allclose(net(x).asnumpy(), expected.asnumpy(), 1e-4, 1e-6)
    assert scalar.shape == ()
"""


def test_they_go_both_ways(run_mxnet, tmp_path):
    ours = {"mx": mx}
    exec(BOTH, ours)
    ours["write"](f"{tmp_path}/ours")
    run_mxnet(
        f"import sys, mxnet as mx\n{BOTH}\nread(sys.argv[1] + '/ours')\nwrite(sys.argv[1] + '/theirs')",
        tmp_path,
    )
    ours["read"](f"{tmp_path}/theirs")
