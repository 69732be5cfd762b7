"""A hybridized block on the tape, and what the passes make of a network."""

import json

import numpy as np
import pytest

import mxparams as mx
from mxparams.executor.compiler import fuse
from tests.executor.random_graphs import fill

nn, sym = mx.gluon.nn, mx.sym


def network(hybridized):
    mx.random.seed(1)
    net = nn.HybridSequential()
    net.add(nn.Dense(5, "tanh", in_units=3), nn.Dropout(0.3), nn.Dense(4, "relu", in_units=5))
    net.initialize(mx.init.Normal(1))
    net.hybridize(hybridized)
    return net


def penalty_gradients(hybridized):
    """Those of a penalty on the gradient of the input."""
    net, x = network(hybridized), mx.nd.arange(6).reshape((2, 3)) / 6
    x.attach_grad()
    with mx.autograd.record(train_mode=False):
        (slope,) = mx.autograd.grad(net(x * 2) ** 2, [x], create_graph=True)
        penalty = (slope**2).sum()
    penalty.backward()
    return [slope.asnumpy(), x.grad.asnumpy(), *(p.grad().asnumpy() for p in net.collect_params().values())]


def test_second_derivatives():
    for found, expected in zip(penalty_gradients(True), penalty_gradients(False), strict=True):
        np.testing.assert_allclose(found, expected, 1e-5, 1e-5)


def test_an_expanded_record_keeps_its_random_numbers_and_its_input():
    net, x = network(True), mx.nd.ones((8, 3))
    weight = net[0].weight
    with mx.autograd.record():
        y = net(x)
    y.backward(retain_graph=True)
    x[:] = 5
    with mx.autograd.record():
        (again,) = mx.autograd.grad(y, [weight.data()], create_graph=True)
    assert weight.grad().asnumpy().any()
    np.testing.assert_allclose(again.asnumpy(), weight.grad().asnumpy(), 1e-5, 1e-6)


def test_get_symbol_sees_each_operator():
    net, x = network(True), mx.nd.ones((2, 3))
    with mx.autograd.record():
        y = net(x) + 1
    names = [node["op"] for node in json.loads(mx.autograd.get_symbol(y).tojson())["nodes"]]
    layer = ["FullyConnected", "Activation"]
    assert [name for name in names if name != "null"] == [*layer, "Dropout", *layer, "_plus_scalar"]


def test_two_calls_before_one_backward_pass():
    def gradients(hybridized):
        net = network(hybridized)
        with mx.autograd.record():
            total = net(mx.nd.ones((2, 3))) * net(mx.nd.full((2, 3), -0.5))
        total.backward(retain_graph=True)
        total.backward()
        return np.concatenate([p.grad().asnumpy().ravel() for p in net.collect_params().values()])

    np.testing.assert_allclose(gradients(True), gradients(False), 1e-5, 1e-6)


def test_backward_after_scoring_sees_the_data_of_that_pass():
    graph = sym.FullyConnected(sym.square(sym.var("x")), num_hidden=1, no_bias=True, name="fc")
    executor = graph.simple_bind(mx.cpu(), x=(1, 2), grad_req={"fc_weight": "write"})
    executor.forward(is_train=False, x=mx.nd.array([[2, 3]]))
    executor.arg_dict["x"][:] = 7
    executor.backward(mx.nd.ones((1, 1)))
    assert executor.grad_dict["fc_weight"].asnumpy().tolist() == [[4, 9]]


def bound(graph):
    learned = [name for name in graph.list_arguments() if name != "x"]
    return graph.simple_bind(mx.cpu(), x=(2, 3, 4, 4), grad_req=dict.fromkeys(learned, "write"))


def profiled(graph, is_train):
    executor = bound(graph)
    mx.profiler.dumps(reset=True)
    mx.profiler.set_state("run")
    executor.forward(is_train)
    if is_train:
        executor.backward(mx.nd.ones(executor.outputs[0].shape))
    mx.profiler.set_state("stop")
    return json.loads(mx.profiler.dumps(reset=True, format="json"))["Time"]["operator"]


X = sym.var("x")
CONV = sym.Convolution(X, kernel=(1, 1), num_filter=3, name="conv")
FUSIONS = [  # for each rule: a graph, whether it trains, and the row that the profiler shows
    ("_fold_batch_norm", sym.BatchNorm(CONV), False, "Convolution+BatchNorm"),
    ("_fold_addend", sym.BatchNorm(CONV) + X, True, "BatchNorm+elemwise_add"),
    ("_fold_clip", sym.relu(sym.FullyConnected(X, num_hidden=2, name="fc")), True, "FullyConnected+relu"),
    ("_fold_clip_grad", sym.clip(sym.BatchNorm(CONV), 0, 6), True, "_backward_clip+_backward_BatchNorm"),
]


@pytest.mark.parametrize(("rule", "graph", "is_train", "row"), FUSIONS, ids=[row[0] for row in FUSIONS])
def test_the_profiler_sees_each_fusion(rule, graph, is_train, row):
    assert row in profiled(graph, is_train)


@pytest.mark.parametrize(("rule", "graph", "is_train", "row"), FUSIONS, ids=[row[0] for row in FUSIONS])
def test_each_fusion_gives_the_interpreters_numbers(rule, graph, is_train, row):
    def results(interpreted):
        executor, rng = bound(graph), np.random.default_rng(0)
        fill(executor.arg_dict | executor.aux_dict, rng)
        if interpreted:
            executor.set_monitor_callback(lambda name, array: None)
        (output,) = executor.forward(is_train)
        executor.backward(mx.nd.array(rng.normal(size=output.shape)))
        return [array.asnumpy() for array in (output, *executor.grad_arrays) if array is not None]

    for pair in zip(results(False), results(True), strict=True):
        np.testing.assert_allclose(*pair, 1e-4, 1e-4)


def test_each_rule_has_a_row():
    assert {merge.__name__ for merge in fuse.RULES.values()} == {row[0] for row in FUSIONS}


def test_a_layer_is_not_fused_past_a_write_to_its_weight():
    weight, ones = sym.var("w"), sym.var("ones")
    layer = sym.FullyConnected(ones, weight, num_hidden=2, no_bias=True)
    update = sym.sgd_mom_update(ones, ones, weight, lr=1)  # it overwrites `w` with -1, and gives 1 - 1
    executor = (layer + update).bind(mx.cpu(), [mx.nd.ones((2, 2))], aux_states=[mx.nd.ones((2, 2))])
    assert executor.forward()[0].asnumpy().tolist() == [[2, 2], [2, 2]]
    assert executor.aux_dict["w"].asnumpy().tolist() == [[-1, -1], [-1, -1]]
