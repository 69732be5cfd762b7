"""A gradient that all samples share takes a short way through the sparseness penalty."""

import numpy as np
import pytest

import mxparams as mx


@pytest.mark.parametrize("shape", [(300, 200), (50, 30, 40), (40_000, 1)])
def test_the_penalty_is_added_for_every_sample(shape, ctx):
    penalized = mx.sym.IdentityAttachKLSparseReg(
        mx.sym.var("data"), sparseness_target=0.1, penalty=0.5, momentum=0
    )
    executor = mx.sym.MakeLoss(penalized, grad_scale=3).simple_bind(ctx, data=shape)
    data = np.random.default_rng(0).uniform(0.1, 0.9, shape)
    executor.forward(is_train=True, data=data)
    executor.backward()
    mean = data.mean(axis=(0, *range(2, data.ndim)), keepdims=True)
    expected = np.broadcast_to(3 + 0.5 * (0.9 / (1 - mean) - 0.1 / mean), shape)
    np.testing.assert_allclose(executor.grad_dict["data"].asnumpy(), expected, rtol=1e-4)


def test_gradients_that_differ_between_samples_are_not_shared(ctx):
    rng = np.random.default_rng(1)
    data, head = rng.uniform(0.1, 0.9, (300, 200)), rng.normal(size=(300, 200))
    penalized = mx.sym.IdentityAttachKLSparseReg(mx.sym.var("data"), penalty=0, momentum=0)
    executor = penalized.simple_bind(ctx, data=data.shape)
    executor.forward(is_train=True, data=data)
    executor.backward(mx.nd.array(head, ctx))
    np.testing.assert_allclose(executor.grad_dict["data"].asnumpy(), head, rtol=1e-6)
