"""Shapes that follow from a result, or from a neighbour, and options that need `out`."""

import numpy as np
import pytest

import mxparams as mx

sym = mx.sym


@pytest.mark.parametrize(
    ("build", "given", "result", "expected"),
    [
        (lambda x: sym.concat(x, sym.zeros((2, 3)), dim=1), (0, 0), (2, 7), (2, 4)),
        (lambda x: sym._internal._rnn_param_concat(x, x, sym.zeros(4), dim=0), (0,), (10,), (3,)),
        (lambda x: sym.stack(x, x, axis=1), (), (3, 2, 4), (3, 4)),
        (lambda x: sym.split(x, 3)[1], (), (2, 4), (2, 12)),
        (lambda x: sym.split(x, 3, squeeze_axis=True)[1], (0, 3, 0), (2, 4), (2, 3, 4)),
        (lambda x: sym.transpose(x, (1, 2, 0)), (), (3, 4, 2), (2, 3, 4)),
        (lambda x: sym.expand_dims(x, -1), (), (3, 4, 1), (3, 4)),
        (sym.flatten, (0, 3, 0), (2, 12), (2, 3, 4)),
        (lambda x: sym.dot(x, sym.zeros((3, 5))), (2, 0), (2, 5), (2, 3)),
        (lambda x: sym.linalg_gemm2(sym.zeros((2, 3, 4)), x, transpose_b=True), (), (2, 3, 5), (2, 5, 4)),
        (lambda x: sym.SequenceMask(sym.zeros((5, 2)), x, True), (), (5, 2), (2,)),
        (lambda x: sym.pad(x, "edge", (0, 0, 0, 0, 1, 2, 0, 1)), (0, 0, 0, 0), (1, 2, 8, 8), (1, 2, 5, 7)),
    ],
)
def test_an_input_follows_from_the_result(build, given, result, expected):
    graph = build(sym.var("x", shape=given)) + sym.zeros(result)
    assert graph.infer_shape_partial()[0] == [expected]


def test_a_graph_settles_the_length_of_a_range(ctx):
    graph = sym.arange(2, step=3, infer_range=True) + sym.zeros(4)
    assert graph.eval(ctx)[0].asnumpy().tolist() == [2, 5, 8, 11]


def test_checks_for_overflow_accumulate_in_out(ctx):
    out = mx.nd.ones(1, ctx)
    verdicts = [
        mx.nd.all_finite(mx.nd.array([value], ctx), init_output=fresh, out=out).asscalar()
        for value, fresh in [(1, False), (np.inf, False), (1, False), (1, True)]
    ]
    assert verdicts == [1, 0, 0, 1]
