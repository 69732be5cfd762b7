"""Stores that are written in Python."""

import pytest

import mxparams as mx


@pytest.mark.parametrize("store", ["teststore", "device"])
def test_a_trainer_sums_gradients_through_it(store):
    weight = mx.gluon.Parameter("weight", shape=(2,))
    weight.initialize("ones", [mx.cpu(0), mx.cpu(1)])
    trainer = mx.gluon.Trainer([weight], "sgd", {"learning_rate": 0.5}, kvstore=store)
    with mx.autograd.record():
        losses = [copy * factor for copy, factor in zip(weight.list_data(), (2, 4))]
    mx.autograd.backward(losses)
    trainer.step(1)
    assert [copy.asnumpy().tolist() for copy in weight.list_data()] == [[-2, -2]] * 2
    assert type(mx.kv.create(store)).is_capable("optimizer") == (store == "device")
