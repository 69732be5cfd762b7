import numpy as np
import pytest

import mxparams as mx
from mxparams import autograd, gluon, nd


def weights(contexts, names="ab"):
    params = [gluon.Parameter(name, shape=1) for name in names]
    for param in params:
        param.initialize("zeros", contexts)
    return params


def backward(*params):
    with autograd.record():
        autograd.backward([copy * 1 for param in params for copy in param.list_data()])


def values(param):
    return [copy.asscalar() for copy in param.list_data()]


def test_a_stale_gradient_stops_the_whole_step(ctx):
    used, unused = weights(ctx)
    trainer = gluon.Trainer([used, unused], "sgd", {"learning_rate": 1})
    backward(used)
    with pytest.raises(UserWarning, match="'b'"):
        trainer.step(1)
    assert values(used) == [0]
    for _ in range(2):
        trainer.step(2, ignore_stale_grad=True)
    assert (values(used), values(unused)) == ([-0.5], [0])


@pytest.mark.parametrize("inside", [False, True])
def test_states_resume_a_run(inside, tmp_path):
    (param,) = weights([mx.cpu(0), mx.cpu(1)], "a")
    first = gluon.Trainer([param], "sgd", {"learning_rate": 1, "momentum": 0.5}, update_on_kvstore=inside)
    backward(param)
    first.step(1)
    first.save_states(tmp_path / "run.states")
    second = gluon.Trainer([param], "sgd", update_on_kvstore=inside)
    second.load_states(tmp_path / "run.states")
    second.set_learning_rate(2)
    backward(param)
    second.step(1)
    assert values(param) == [-2 - 1 - 4] * 2


def test_the_store_follows_new_values():
    (param,) = weights([mx.cpu(0), mx.cpu(1)], "a")
    trainer = gluon.Trainer([param], "sgd", {"learning_rate": 1})
    for start in (10, 20):
        param.set_data(nd.array([start]))
        with autograd.record():
            backward(param)
            trainer.step(1)
        assert values(param) == [start - 2] * 2
    with pytest.raises(AssertionError, match="update_on_kvstore=False"):
        trainer.allreduce_grads()


def test_gradients_can_be_clipped_between_the_halves_of_a_step():
    params = weights([mx.cpu(0), mx.cpu(1)])
    trainer = gluon.Trainer(params, "sgd", {"learning_rate": 1}, update_on_kvstore=False)
    backward(*params)
    trainer.allreduce_grads()
    norm = gluon.utils.clip_global_norm([param.grad(mx.cpu(1)) for param in params], 2**0.5)
    trainer.update(1)
    np.testing.assert_allclose([norm, *values(params[0])], [8**0.5, -2, -1], 1e-6)


@pytest.mark.parametrize("params", [[], {"w": nd.ones(1)}, gluon.Parameter("w")])
def test_only_parameters_can_be_trained(params):
    with pytest.raises(ValueError, match="param"):
        gluon.Trainer(params, "sgd")


def test_an_uneven_batch_is_split_only_on_request():
    batch = nd.arange(10).reshape(2, 5)
    with pytest.raises(ValueError, match="even_split"):
        gluon.utils.split_data(batch, 3, 1)
    parts = gluon.utils.split_data(batch, 3, 1, even_split=False)
    assert [part[0].asnumpy().tolist() for part in parts] == [[0, 1], [2, 3], [4]]
