"""Graphs at scale, and their errors. tests/frontend compares their ordinary use with MXNet's."""

import copy
import json
import tracemalloc

import pytest

import mxparams as mx


def test_twenty_thousand_nodes():
    x = data = mx.sym.var("data")
    for _ in range(20_000):
        x = x + data
    executor = copy.deepcopy(mx.sym.load_json(x.tojson())).simple_bind(mx.cpu(), data=(1,))
    assert executor.forward(is_train=True, data=mx.nd.ones(1))[0].asscalar() == 20_001
    executor.backward(mx.nd.ones(1))
    assert executor.grad_dict["data"].asscalar() == 20_001


def test_intermediates_are_freed_after_their_last_use():
    x = mx.sym.var("data")
    for _ in range(50):
        x = x.tanh()
    executor = x.simple_bind(mx.cpu(), "null", data=(2**18,))
    x.simple_bind(mx.cpu(), "null", data=(2**18,)).forward()  # its kernels load once
    tracemalloc.start()
    executor.forward()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 2**20  # each is 1 MB


def test_names_and_attributes_stay_text():
    name = 'a "b"\\\n</script>é'
    graph = mx.sym.load_json(mx.sym.relu(mx.sym.var(name, attr={"note": name}), name=name + "!").tojson())
    assert graph.attr_dict() == {name: {"note": name}}


def test_a_file_keeps_what_its_zero_sizes_meant():
    saved = mx.sym.FullyConnected(mx.sym.var("x"), mx.sym.var("w", shape=(10, 0)), num_hidden=10).tojson()
    with mx.np_shape(True):
        graph = mx.sym.load_json(saved)
        assert graph.infer_shape(x=(2, 3))[0][1] == (10, 3)
        assert json.loads(graph.tojson())["attrs"]["is_np_shape"] == ["int", 1]


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (
            lambda net: net.infer_shape(data=(2, 3), fc_weight=(4, 5)),
            r"fc \(FullyConnected\): weight has shape \(4, 5\)",
        ),
        (lambda net: net.simple_bind(mx.cpu()), "cannot work out the shape of data"),
        (lambda net: net.bind(mx.cpu(), {"data": mx.nd.ones((2, 3))}), "no array for fc_weight"),
        (lambda net: net.simple_bind(mx.cpu(), "sum", data=(2, 3)), "grad_req must"),
        (lambda net: net.simple_bind(mx.cpu(), data=(2, 3)).backward(), "needs out_grads for fc_output"),
        (
            lambda net: net.simple_bind(mx.cpu(), data=(2, 3)).forward(data=mx.nd.ones(2)),
            r"data must .* \(2, 3\)",
        ),
        (lambda net: net.get_internals()["fc"], "0 outputs are named 'fc'"),
        (lambda net: net + mx.nd.ones(2), "cannot combine a Symbol and an NDArray"),
        (lambda net: net.simple_bind(mx.cpu(), stype_dict={"data": "coo"}, data=(2, 3)), "data: stype must"),
        (lambda net: net.get_children()[0].bind(mx.cpu(), [mx.nd.ones(2)], grad_req=None), "grad_req must"),
        (lambda net: net(data=mx.sym.var("x", init=3)), "x: init must be an Initializer"),
        (lambda net: net.gradient(["data"]), "Symbol.gradient is not implemented"),
        (lambda net: bool(net), "a Symbol has no values"),
    ],
)
def test_mistakes_are_named(use, message):
    with pytest.raises(mx.MXNetError, match=message):
        use(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=4, name="fc"))


def test_a_reshaped_executor_shares_the_outputs_of_one_that_has_not_run():
    bound = (mx.sym.var("x") * 2).simple_bind(mx.cpu(), x=(4, 2), grad_req="null")
    smaller = bound.reshape(x=(1, 2))
    smaller.forward(x=mx.nd.array([[3, 5]]))
    assert bound.outputs[0][0].asnumpy().tolist() == [6, 10]
