"""Initializers that a graph's own variables name."""

import numpy as np
import pytest

import mxparams as mx
from mxparams import gluon, nd, sym

VALUES = [[0.1, -2.5], [3, 1e-20]]


@pytest.mark.parametrize("wrap", [lambda load: load, lambda load: mx.init.Mixed([".*"], [load])])
def test_load_as_a_variables_init_survives_a_symbol_file(wrap):
    table = sym.var("table", init=wrap(mx.init.Load({"arg:table": nd.array(VALUES), "other": nd.ones(9)})))
    module = mx.mod.Module(sym.load_json(sym.dot(sym.var("data"), table).tojson()), label_names=None)
    module.bind([("data", (1, 2))])
    module.init_params()
    np.testing.assert_array_equal(module.get_params()[0]["table"].asnumpy(), np.float32(VALUES))


def test_load_must_fit_its_variable():
    with pytest.raises(ValueError, match=r"table has shape \(3, 2\)"):
        sym.var("table", shape=(3, 2), init=mx.init.Load({"table": nd.ones((1, 2))}))


def test_load_as_a_parameters_init_can_be_hybridized():
    net = gluon.nn.Dense(2, weight_initializer=mx.init.Load({"a_weight": nd.array(VALUES)}), prefix="a_")
    net.initialize()
    net.hybridize()
    np.testing.assert_allclose(net(nd.array([[1, 0]])).asnumpy(), [[0.1, 3]])


def test_a_symbol_block_is_filled_as_a_module_is():
    data, strange = sym.var("data"), sym.var("fc_bias", init="a_class_of_another_script")
    hidden = sym.BatchNorm(sym.FullyConnected(data, bias=strange, num_hidden=2, name="fc"), name="bn")
    net = gluon.SymbolBlock(sym.LeakyReLU(hidden, act_type="prelu", name="act"), data)
    net.initialize(mx.init.Constant(7))
    net(nd.ones((1, 3)))
    found = {name: set(param.data().asnumpy().flat) for name, param in net.collect_params().items()}
    zeros = {"fc_bias": {0}, "bn_beta": {0}, "bn_moving_mean": {0}}
    assert found == {"fc_weight": {7}, "bn_gamma": {1}, "bn_moving_var": {1}, "act_gamma": {0.25}} | zeros
