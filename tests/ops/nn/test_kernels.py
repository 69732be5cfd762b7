"""The faster CPU forms against the plain ones, and the plain convolution against its definition."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

from mxparams.ops import registry
from mxparams.ops.nn.convolution import Filtering
from tests.ops.cases.nn_convolution import sliding
from tests.ops.table import Draw

each_draw = pytest.mark.parametrize("number", range(12))


def scrambled(draw, array):
    """The same values in a random memory order, as they may come inside a graph."""
    order = draw.rng.permutation(array.ndim)
    return array.transpose(order).copy().transpose(np.argsort(order))


def results(op, inputs, grad=None):
    output = op.forward(np, *inputs)
    grad = np.sin(np.arange(output.size)).reshape(output.shape) if grad is None else grad
    gradients = op.backward(np, grad, *inputs[:2], [True] * 3)
    return [output, *(found.reshape(x.shape) for found, x in zip(gradients, inputs))]


def assert_close(actual, expected):
    assert len(actual) == len(expected)
    for ours, theirs in zip(actual, expected):
        assert ours.shape == theirs.shape
        np.testing.assert_allclose(ours, theirs, 1e-9, 1e-9)


def layer(draw, name, options, shape, filters, groups=1):
    """An operator with a bias, and its inputs; all with the channels first."""
    op = registry.lookup(name).configure(
        options | {"num_filter": filters, "num_group": groups, "no_bias": False}
    )
    first, second = (filters, shape[1]) if name == "Convolution" else (shape[1], filters)
    return op, [draw.array(shape), draw.array((first, second // groups, *op.kernel)), draw.array((filters,))]


def assert_kernel_agrees(draw, kind, op, inputs):
    fast = registry.fastest(op, "cpu", inputs)
    assert type(fast).__name__ == kind
    assert_close(results(fast, [scrambled(draw, x) for x in inputs]), results(op, inputs))


def channels_last(op, inputs):
    layout = {2: "NHWC", 3: "NDHWC"}[len(op.kernel)]
    moved = [np.moveaxis(x, 1, -1) for x in inputs[:2]]
    return op.configure(op.settings() | {"layout": layout}), [*moved, inputs[2]]


@each_draw
def test_depthwise(number):
    draw = Draw("depthwise", number, ["float64"])
    (options, size), channels = sliding(draw, number % 3 + 1), draw.integer(16, 20)
    op, inputs = layer(
        draw, "Convolution", options, (draw.integer(1, 9), channels, *size), channels, channels
    )
    assert_kernel_agrees(draw, "DepthwiseConvolution", op, inputs)
    if len(size) > 1:
        assert_kernel_agrees(draw, "DepthwiseConvolution", *channels_last(op, inputs))


@each_draw
def test_pointwise(number):
    draw = Draw("pointwise", number, ["float64"])
    shape = (draw.integer(1, 3), draw.integer(1, 4), *draw.choice((1, 1), (2, 3), (16, 17), (16, 17)))
    op, inputs = layer(draw, "Convolution", {"kernel": (1, 1)}, shape, draw.integer(1, 4))
    assert_kernel_agrees(draw, "PointwiseConvolution", op, inputs)
    assert_kernel_agrees(draw, "PointwiseConvolution", *channels_last(op, inputs))
    assert_close(results(registry.fastest(op, "cpu", inputs), inputs), results(op, inputs))


@each_draw
@pytest.mark.parametrize("name", ["Convolution", "Deconvolution"])
def test_small_maps(name, number):
    draw = Draw(name, number, ["float64"])
    (options, size), groups = sliding(draw, number % 3 + 1), draw.integer(1, 2)
    size = tuple(length + 4 for length in size)
    op, inputs = layer(draw, name, options, (draw.integer(8, 9), 2 * groups, *size), 3 * groups, groups)
    assert_kernel_agrees(draw, f"SmallMap{name}", op, inputs)


@each_draw
@pytest.mark.parametrize("name", ["Convolution", "Deconvolution"])
def test_neither_pieces_nor_layout_change_the_result(name, number, monkeypatch):
    draw = Draw(name, number, ["float64"])
    options, size = sliding(draw, number % 2 + 2)
    op, inputs = layer(draw, name, options, (3, 4, *(length + 4 for length in size)), 6, 2)
    whole = results(op, inputs)

    grad = np.moveaxis(np.sin(np.arange(whole[0].size)).reshape(whole[0].shape), 1, -1)
    moved = results(*channels_last(op, inputs), grad)
    assert_close([*(np.moveaxis(x, -1, 1) for x in moved[:3]), moved[3]], whole)

    monkeypatch.setattr(Filtering, "blocks", lambda self, xp, windows: windows.blocks(2 + number**2))
    assert_close(results(op, inputs), whole)


@each_draw
def test_deconvolution_adds_a_filter_for_each_input_value(number):
    """MXNet's own is missing in three dimensions, and wrong when dilated in float64."""
    draw = Draw("definition", number, ["float64"])
    options, size = sliding(draw, number % 3 + 1)
    op, (data, weight, bias) = layer(draw, "Deconvolution", options | {"pad": ()}, (1, 2, *size), 3)
    output = op.forward(np, data, weight, bias)
    expected = np.zeros(output.shape[1:]) + bias.reshape(-1, *[1] * len(size))
    for place, tap in itertools.product(np.ndindex(size), np.ndindex(op.kernel)):
        target = np.multiply(place, op.stride) + np.multiply(tap, op.dilate)
        expected[(..., *target)] += data[(0, ..., *place)] @ weight[(..., *tap)]
    assert_close([output[0]], [expected])


def test_gelu():
    data = np.linspace(-12, 12, 4001, dtype="float32")
    op = registry.lookup("LeakyReLU").configure({"act_type": "gelu"})
    fast = registry.fastest(op, "cpu", [data])
    assert type(fast).__name__ == "FastGelu"
    ours, exact = (
        form.forward(np, data, training=False, rng=None, memo=SimpleNamespace()) for form in (fast, op)
    )
    np.testing.assert_allclose(ours, exact, 3e-7, 5e-7)
