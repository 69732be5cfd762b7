"""Layers where MXNet gives no answer to record, or a wrong one."""

import numpy as np
import pytest

import mxparams as mx
from tests.ops import running, table
from tests.ops.table import Case, Draw
from tests.ops.test_table import assert_gradient_matches_differences, weighted_sum

OVERHANGING = {"kernel": (3,), "stride": (2,), "pool_type": "avg", "pooling_convention": "full"}
DILATED = {"kernel": (2, 2), "dilate": (2, 1), "stride": (2, 2), "num_filter": 1, "no_bias": True}


@pytest.mark.parametrize(
    ("name", "shapes", "options"),
    [
        ("LeakyReLU", [(3, 4)], {"act_type": "selu"}),
        ("LeakyReLU", [(3, 4)], {"act_type": "leaky", "slope": -0.5}),
        ("SoftmaxActivation", [(2, 3, 4)], {}),
        ("Pooling", [(1, 2, 6)], OVERHANGING),
        ("Pooling", [(1, 2, 5, 4)], {"kernel": (3, 2), "stride": (2, 1), "pooling_convention": "same"}),
        ("Convolution_v1", [(1, 1, 5, 4), (1, 1, 2, 2)], DILATED),
        ("Deconvolution", [(1, 1, 3, 2), (1, 1, 2, 2)], DILATED),
        ("Deconvolution", [(2, 1, 2, 3, 2), (1, 2, 2, 2, 2)], {"kernel": (2, 2, 2), "num_filter": 2}),
        ("im2col", [(2, 2, 3, 2, 3)], {"kernel": (2, 2, 2), "pad": (1, 0, 0)}),
        ("col2im", [(2, 4, 3)], {"kernel": (2,), "output_size": (4,)}),
    ],
)
def test_gradient_is_the_derivative(name, shapes, options):
    draw = Draw(name, 0, ["float64"])
    case = Case(*map(draw.array, shapes)).but(wrt=range(len(shapes)))
    layer = getattr(mx.nd, name)
    assert_gradient_matches_differences(lambda inputs: weighted_sum([layer(*inputs, **options)]), case, name)


def test_random_rectifier_uses_its_mask_both_ways(ctx):
    data = mx.nd.array([-2, 3] * 200, ctx=ctx)
    data.attach_grad()
    with mx.autograd.record():
        output, mask = mx.nd.LeakyReLU(data, act_type="rrelu", lower_bound=0.2, upper_bound=0.6)
    output.backward()
    mask = mask.asnumpy()
    assert 0.2 <= mask.min() < 0.25 and 0.55 < mask.max() <= 0.6
    slopes = np.where(data.asnumpy() > 0, 1, mask)
    np.testing.assert_allclose(output.asnumpy(), data.asnumpy() * slopes, 1e-6)
    np.testing.assert_allclose(data.grad.asnumpy(), slopes, 1e-6)


def test_softmax_output_multiplies_by_the_head_gradient_on_request(ctx):
    data = mx.nd.zeros((1, 2), ctx=ctx)
    data.attach_grad()
    with mx.autograd.record():
        output = mx.nd.SoftmaxOutput(data, mx.nd.zeros(1, ctx=ctx), out_grad=True)
    output.backward(mx.nd.array([[4, 6]], ctx=ctx))
    assert data.grad.asnumpy().tolist() == [[-2, 3]]


def test_ctc_keeps_its_precision_on_long_and_certain_sequences(ctx):
    # With even scores, the alignments of one label among T steps number T * (T + 1) / 2.
    steps, label = 1000, mx.nd.ones((1, 1), ctx=ctx)
    loss = mx.nd.CTCLoss(mx.nd.zeros((steps, 1, 2), ctx=ctx), label).asscalar()
    assert loss == pytest.approx(steps * np.log(2) - np.log(steps * (steps + 1) / 2), 1e-6)
    assert mx.nd.CTCLoss(mx.nd.array([[[200, 0]]], ctx=ctx), label).asscalar() == pytest.approx(200)


BATCHED = {
    "Activation": [0],
    "BatchNorm": [0],
    "BilinearSampler": [0, 1],
    "Convolution": [0],
    "Correlation": [0, 1],
    "Deconvolution": [0],
    "Embedding": [0],
    "GroupNorm": [0],
    "LRN": [0],
    "Pooling": [0],
    "ROIPooling": [1],
    "SoftmaxOutput": [0, 1],
    "SpatialTransformer": [0, 1],
    "im2col": [0],
}


@pytest.mark.parametrize("name", BATCHED)
def test_an_empty_batch_gives_an_empty_result_and_no_gradient(name, ctx):
    for case in table.drawn(name, range(3)).values():
        if name == "BatchNorm" and case.options["axis"] % case.inputs[0].ndim == 0:
            continue
        inputs = [x[:0] if index in BATCHED[name] else x for index, x in enumerate(case.inputs)]
        empty = Case(*inputs, **case.options).but(**vars(case.settings) | {"np_shape": True})
        full, found = (running.run_eagerly(mx, name, each, ctx) for each in (case, empty))
        assert found["outputs"][0].shape == (0, *full["outputs"][0].shape[1:])
        assert not any(grad.any() for grad in found["grads"])


@pytest.mark.parametrize("name", [name for name, row in table.rows().items() if row.family.startswith("nn_")])
def test_results_do_not_depend_on_memory_order(name, ctx):
    """Inside a graph, a layer may be handed a transposed view."""
    for label, case in table.drawn(name, range(2)).items():
        plain = running.symbol_of(mx, name, case)
        first = plain.list_inputs()[0]
        reversed_first = Case(case.inputs[0].T.copy(), *case.inputs[1:], **case.options).but(
            **vars(case.settings)
        )
        expected = running.run_bound(mx, name, case, ctx, plain)
        plain = plain(**{first: mx.sym.transpose(mx.sym.var("reversed"))})
        found = running.run_bound(mx, name, reversed_first, ctx, plain)
        if 0 in running.differentiated(case):
            found["grads"][0] = found["grads"][0].T
        running.assert_same(found, expected, case, label)
