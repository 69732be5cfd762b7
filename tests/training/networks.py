"""Small networks and data for the tests of runs."""

import random

import numpy as np

import mxparams as mx

X = np.random.RandomState(0).normal(size=(64, 5)).astype("float32")
Y = (X[:, 0] > X[:, 1]).astype("float32")


def seed(value):
    for set_seed in (random.seed, np.random.seed, mx.random.seed):
        set_seed(value)


def batches(count=64, size=16, **options):
    return mx.io.NDArrayIter(X[:count], Y[:count], size, **options)


def hidden(units=8, act_type="tanh"):
    net = mx.sym.Activation(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=units, name="fc"), act_type)
    return mx.sym.Dropout(mx.sym.BatchNorm(net, name="bn"), p=0.3)


def classifier(below=None):
    scores = mx.sym.FullyConnected(hidden() if below is None else below, num_hidden=2, name="out")
    return mx.sym.SoftmaxOutput(scores, name="softmax")


def bits(module):
    """A module's weights and state, exactly."""
    args, auxs = module.get_params()
    state = {key: value for key, value in module.train_state.items() if key != "Throughput"}
    return {name: array.asnumpy().tobytes() for name, array in (args | auxs).items()} | state
