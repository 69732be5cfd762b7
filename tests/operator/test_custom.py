import traceback

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import mxparams as mx


class Scale(mx.operator.CustomOp):
    """Gives `factor * a - b`, and how often this object has run. It counts all runs in its state."""

    def __init__(self, factor):
        self.factor, self.runs = factor, 0

    def forward(self, is_train, req, in_data, out_data, aux):
        if self.factor == 13:
            raise ZeroDivisionError("unlucky")
        self.runs += 1
        aux[0] += is_train
        self.assign(out_data[0], req[0], self.factor * in_data[0] - in_data[1])
        self.assign(out_data[1], req[1], self.runs)

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], self.factor * out_grad[0])
        self.assign(in_grad[1], req[1], -out_grad[0])


@mx.operator.register("scale")
class ScaleProp(mx.operator.CustomOpProp):
    def __init__(self, factor="2"):
        super().__init__()
        self.factor = int(factor)

    def list_arguments(self):
        return ["a", "b"]

    def list_outputs(self):
        return ["scaled", "runs"]

    def list_auxiliary_states(self):
        return ["count"]

    def infer_shape(self, in_shape):
        return [in_shape[0]] * 2, [in_shape[0], [1]], [[1]]

    def create_operator(self, ctx, in_shapes, in_dtypes):
        return Scale(self.factor)


@mx.operator.register("pull")
class PullProp(mx.operator.CustomOpProp):
    """A loss."""

    def __init__(self):
        super().__init__(need_top_grad=False)

    def create_operator(self, ctx, in_shapes, in_dtypes):
        class Pull(mx.operator.CustomOp):
            def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
                self.assign(in_grad[0], req[0], in_data[0].asnumpy() - 1)

        return Pull()


def test_under_autograd_with_inputs_by_name(ctx):
    a, b, count = mx.nd.array([1, 2], ctx), mx.nd.ones(2, ctx), mx.nd.zeros(1, ctx)
    a.attach_grad()
    with mx.autograd.record():
        scaled, _ = mx.nd.Custom(count=count, b=b, a=a, op_type="scale", factor=3)
    scaled.backward()
    assert_array_equal([scaled.asnumpy(), a.grad.asnumpy()], [[2, 5], [3, 3]])
    assert count.asscalar() == 1


def test_each_node_of_a_graph_keeps_its_own_object():
    x = mx.sym.var("x")
    first, second = (mx.sym.Custom(x, name=name, op_type="scale") for name in ("p", "q"))
    graph = mx.sym.load_json(mx.sym.Group([first, second]).tojson())
    assert graph.list_arguments() == ["x", "p_b", "q_b"]
    assert graph.list_outputs()[:2] == ["p_scaled", "p_runs"]
    executor = graph.simple_bind(mx.cpu(), x=(2,))
    for _ in range(3):
        outputs = executor.forward(is_train=True)
    assert [outputs[1].asscalar(), outputs[3].asscalar(), executor.aux_dict["q_count"].asscalar()] == [
        3,
        3,
        3,
    ]


def test_a_loss_needs_no_head_gradient():
    executor = mx.sym.Custom(mx.sym.var("x"), op_type="pull").simple_bind(mx.cpu(), "add", x=(2,))
    for _ in range(2):
        executor.forward(is_train=True, x=mx.nd.array([3, 5]))
        executor.backward()
    assert_array_equal(executor.grad_dict["x"].asnumpy(), [4, 8])


def test_a_failure_is_the_users_own_exception_with_its_traceback():
    x = mx.nd.ones(1)
    with pytest.raises(ZeroDivisionError, match="Custom: scale: unlucky") as raised:
        mx.nd.Custom(x, x, x.copy(), op_type="scale", factor=13)
    assert isinstance(raised.value, mx.MXNetError)
    assert traceback.extract_tb(raised.tb)[-1].line == 'raise ZeroDivisionError("unlucky")'
    with pytest.raises(ValueError, match="'1.0'"):  # it is not mistaken for the 1 before it
        [mx.nd.Custom(x, x, x.copy(), op_type="scale", factor=factor) for factor in (1, 1.0)]


def test_mistakes_are_named():
    @mx.operator.register("muddled")
    class Muddled(mx.operator.CustomOpProp):
        def infer_shape(self, in_shape):
            return in_shape, in_shape[0]

    with pytest.raises(mx.MXNetError, match=r"muddled: infer_shape must return lists of \[1, 1, 0\] items"):
        mx.nd.Custom(mx.nd.ones((2, 2)), op_type="muddled")
    with pytest.raises(mx.MXNetError, match="no operator is registered as op_type 'absent'"):
        mx.sym.Custom(op_type="absent")


def test_operators_can_be_listed():
    assert {"Activation", "_plus", "Custom"} <= set(mx.operator.get_all_registered_operators())
    assert mx.operator.get_operator_arguments("Activation")[:2] == (2, ["data", "act_type"])


@pytest.mark.parametrize(
    ("base", "kind", "name"),
    [(mx.operator.NumpyOp, np.ndarray, "p__native0"), (mx.operator.NDArrayOp, mx.nd.NDArray, "p__ndarray0")],
)
def test_the_older_kinds_of_operator(base, kind, name, ctx):
    class Loss(base):
        def list_arguments(self):
            return ["data", "label"]

        def infer_shape(self, in_shape):
            return [in_shape[0]] * 2, [in_shape[0]]

        def forward(self, in_data, out_data):
            assert type(in_data[0]) is kind
            out_data[0][:] = in_data[0] * 2

        def backward(self, out_grad, in_data, out_data, in_grad):
            in_grad[0][:] = out_data[0] - in_data[1]

    with mx.name.Prefix("p_"):
        executor = Loss(need_top_grad=False)(data=mx.sym.var("x")).simple_bind(ctx, x=(2,))
    executor.forward(True, x=np.array([1, 3]), **{f"{name}_label": np.ones(2)})
    executor.backward()
    assert_array_equal(executor.outputs[0].asnumpy(), [2, 6])
    assert_array_equal(executor.grad_dict["x"].asnumpy(), [1, 5])
