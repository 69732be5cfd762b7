"""What MXNet's fused RNN does on a GPU alone, against a layer unrolled from the equations."""

import numpy as np
import pytest

import mxparams as mx
from tests.ops import running
from tests.ops.cases.nn_rnn import GATES, network
from tests.ops.table import Case, Draw
from tests.ops.test_table import assert_gradient_matches_differences, weighted_sum


def outputs_of(inputs, options):
    arrays = [mx.nd.array(x, dtype=x.dtype) for x in inputs]
    return [y.asnumpy() for y in running.listed(mx.nd.RNN(*arrays, **options))]


def assert_gradients_are_right(inputs, options, count):
    case = Case(*inputs).but(wrt=range(count)[::-1])  # the first is summed, and the data may hold NaN
    assert_gradient_matches_differences(
        lambda arrays: weighted_sum(running.listed(mx.nd.RNN(*arrays, **options))), case, str(options)
    )


def logistic(x):
    return 1 / (1 + np.exp(-x))


def test_lstm_with_projection_and_clipping():
    draw = Draw("projection", 0, ["float64"])
    data, hidden, memory = draw.array((4, 2, 3)), draw.array((1, 2, 2)), draw.array((1, 2, 5))
    weights = [draw.array(shape) for shape in [(20, 3), (20, 2), (2, 5), (20,), (20,)]]
    inputs = [data, np.concatenate([w.ravel() for w in weights]), hidden, memory]
    options = {"mode": "lstm", "state_size": 5, "num_layers": 1, "projection_size": 2, "state_outputs": True}
    options |= {"lstm_state_clip_min": -0.5, "lstm_state_clip_max": 0.8}

    from_input, from_state, projection, *biases = weights
    steps = []
    for x in data:
        admit, forget, candidate, emit = np.split(
            x @ from_input.T + hidden @ from_state.T + sum(biases), 4, -1
        )
        memory = np.clip(logistic(forget) * memory + logistic(admit) * np.tanh(candidate), -0.5, 0.8)
        hidden = (logistic(emit) * np.tanh(memory)) @ projection.T
        steps.append(hidden)
    assert (memory == -0.5).any()
    for ours, expected in zip(
        outputs_of(inputs, options), [np.concatenate(steps), hidden, memory], strict=True
    ):
        np.testing.assert_allclose(ours, expected, 1e-10)
    assert_gradients_are_right(inputs, options, 4)


@pytest.mark.parametrize("number", range(3))
def test_gradients_of_stacked_projections(number):
    case = network(Draw("stacked", number, ["float64"]), "lstm", projection_size=2)
    assert_gradients_are_right(case.inputs, case.options, 4)


@pytest.mark.parametrize("clip_nan", [False, True])
def test_clipping_removes_nan_only_on_request(clip_nan):
    zero = np.zeros((1, 1, 1))
    options = {"mode": "lstm", "state_size": 1, "num_layers": 1, "lstm_state_clip_nan": clip_nan}
    options |= {"lstm_state_clip_min": -1, "lstm_state_clip_max": 1}
    (output,) = outputs_of([zero, np.zeros(16), zero, zero + np.nan], options)
    assert np.isfinite(output).all() == clip_nan


@pytest.mark.parametrize("number", range(4))
@pytest.mark.parametrize("mode", GATES)
def test_a_padded_sequence_gives_what_it_gives_alone(mode, number):
    draw = Draw(mode, number, ["float64"])
    case = network(draw, mode)
    (data, parameters, *states), options = case.inputs, case.options | {"state_outputs": True}
    lengths = draw.indices(data.shape[1:2], len(data), "int32") + 1
    data[np.arange(len(data))[:, None] >= lengths] = np.nan
    inputs, padded = [data, parameters, *states, lengths], options | {"use_sequence_length": True}
    output, *lasts = outputs_of(inputs, padded)
    for index, length in enumerate(lengths):
        alone = outputs_of([data[:length, [index]], parameters, *(s[:, [index]] for s in states)], options)
        for ours, expected in zip([output[:length], *lasts], alone, strict=True):
            np.testing.assert_allclose(ours[:, [index]], expected, 1e-9, 1e-12)
        assert not output[length:, index].any()
    assert_gradients_are_right(inputs, padded, len(inputs) - 1)


def test_dropout_acts_between_layers_in_training():
    # Two layers that pass their input on.
    inputs = [np.ones((20, 50, 1)), np.array([1.0, 0, 1, 0, 0, 0, 0, 0]), np.zeros((2, 50, 1))]
    options = {"mode": "rnn_relu", "state_size": 1, "num_layers": 2, "p": 0.75}
    assert (outputs_of(inputs, options)[0] == 1).all()
    mx.random.seed(0)
    with mx.autograd.train_mode():
        (output,) = outputs_of(inputs, options)
    assert set(output.ravel()) == {0, 4}
    assert output.mean() == pytest.approx(1, abs=0.2)
    assert_gradients_are_right([x[:3] + 0.1 if x.ndim == 3 else x + 0.1 for x in inputs], options, 3)
