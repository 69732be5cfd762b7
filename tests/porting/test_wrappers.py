"""Horovod's and BytePS's way into training: wrappers and subclasses that reach private members."""

import types

import numpy as np
import pytest

import mxparams as mx
from mxparams import gluon, nd


class Summing(mx.optimizer.Optimizer):
    """Stands for two workers with equal gradients. It never calls its base's __init__."""

    def __init__(self, inner):
        self._inner = inner

    def __getattr__(self, name):
        return getattr(self._inner, name)

    def create_state_multi_precision(self, index, weight):
        return self._inner.create_state_multi_precision(index, weight)

    def update_multi_precision(self, index, weight, grad, state):
        for each in grad if isinstance(grad, list | tuple) else [grad]:
            each *= 2
        self._inner.update_multi_precision(index, weight, grad, state)

    update = update_multi_precision


class SummingTrainer(gluon.Trainer):
    def __init__(self, params, optimizer):
        super().__init__(params, optimizer, kvstore=None)
        self._scale /= 4

    def _allreduce_grads(self):
        for param in self._params:
            param.list_grad()[0] *= 8


def sgd():
    return mx.optimizer.SGD(learning_rate=0.25, momentum=0.5)


@pytest.mark.parametrize("hybridize", [False, True])
@pytest.mark.parametrize(
    "make",
    [lambda params: SummingTrainer(params, sgd()), lambda params: gluon.Trainer(params, Summing(sgd()))],
)
def test_gluon(make, hybridize):
    net = gluon.nn.Dense(1, use_bias=False)
    net.initialize()
    net.hybridize(hybridize)
    first = net.weight._init_impl

    def broadcast(self, *args):
        first(*args)
        self.data()[:] = 3

    net.weight._init_impl = types.MethodType(broadcast, net.weight)
    trainer = make(net.collect_params())
    for _ in range(2):
        with mx.autograd.record():
            loss = net(nd.ones((1, 1)))
        loss.backward()
        trainer.step(1)
    assert net.weight.data().asscalar() == 3 - 0.5 - 0.75


def test_module():
    graph = mx.sym.MakeLoss(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, no_bias=True, name="fc"))
    module = mx.mod.Module(graph, label_names=None)
    batches = mx.io.NDArrayIter(np.ones((2, 1)), batch_size=1)
    module.fit(
        batches, None, "loss", kvstore=None, optimizer=Summing(sgd()), initializer=mx.init.One(), num_epoch=1
    )
    assert module.get_params()[0]["fc_weight"].asscalar() == 1 - 0.5 - 0.75
