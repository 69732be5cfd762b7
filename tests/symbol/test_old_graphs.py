"""Graphs that MXNet 1.9.1 on a CPU cannot run as they were saved."""

import numpy as np
import pytest

import mxparams as mx


def test_cudnn_batch_norm_is_batch_norm():
    text = mx.sym.BatchNorm(mx.sym.var("x"), eps=0.75, fix_gamma=False, name="n").tojson()
    symbol = mx.sym.load_json(text.replace('"BatchNorm"', '"CuDNNBatchNorm"'))
    args = {"x": mx.nd.array([[7]]), "n_gamma": mx.nd.array([3]), "n_beta": mx.nd.array([0.5])}
    states = {"n_moving_mean": mx.nd.array([1]), "n_moving_var": mx.nd.array([3.25])}
    result = symbol.bind(mx.cpu(), args, aux_states=states).forward()[0]
    np.testing.assert_allclose(result.asnumpy(), (7 - 1) / 2 * 3 + 0.5)
    assert symbol.tojson() == text


@pytest.mark.parametrize(("stride", "rounding_is_the_cause"), [(2, True), (1, False)])
def test_a_misfit_that_comes_of_rounding_says_so(stride, rounding_is_the_cause):
    def network(**options):
        x = mx.sym.var("x")
        convolved = mx.sym.Convolution(x, kernel=(3, 3), stride=(stride, stride), pad=(1, 1), num_filter=2)
        return mx.sym.concat(convolved, mx.sym.Pooling(x, kernel=(3, 3), stride=(2, 2), **options))

    with pytest.raises(mx.MXNetError) as error:
        mx.sym.load_json(network().tojson()).simple_bind(mx.cpu(), x=(1, 1, 8, 8))
    assert ("pooling_convention" in str(error.value)) == rounding_is_the_cause
    if rounding_is_the_cause:
        assert network(pooling_convention="full").infer_shape(x=(1, 1, 8, 8))[1] == [(1, 3, 4, 4)]
