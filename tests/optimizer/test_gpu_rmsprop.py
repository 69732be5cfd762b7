import copy
import math
import pickle

import attrs
import numpy as np
import pytest

import mxparams as mx
from mxparams import GpuRmsprop, RmspropParams
from tests import recorded
from tests.optimizer.rmsprop_cases import EPSILON, GRADS, LEARNING_RATE, RECORDED, SETTINGS, START

TORCH = recorded.read(RECORDED)
TOLERANCES = {"float16": 5e-3, "float32": 1e-6, "float64": 1e-14}
each_setting = pytest.mark.parametrize("label", SETTINGS)


def params_for(label):
    return RmspropParams(learning_rate=LEARNING_RATE, epsilon=EPSILON, **SETTINGS[label])


@each_setting
@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.filterwarnings("ignore:.*float16")
def test_steps_are_pytorchs(label, dtype, ctx):
    optimizer, weight = GpuRmsprop(params_for(label)), mx.nd.array(START, ctx, dtype)
    for grad in GRADS:
        optimizer.step(weight, mx.nd.array(grad, ctx, dtype))
    np.testing.assert_allclose(weight.asnumpy(), TORCH[label], 0, TOLERANCES[dtype])
    assert optimizer.step_count() == len(GRADS)


@each_setting
def test_as_an_optimizer_it_resumes_from_saved_states(label):
    updater, weight = mx.optimizer.get_updater(GpuRmsprop(params_for(label))), mx.nd.array(START)
    for grad in GRADS:
        updater(0, mx.nd.array(grad), weight)
        saved, updater = updater.get_states(True), mx.optimizer.get_updater(mx.optimizer.SGD())
        updater.set_states(saved)
    np.testing.assert_allclose(weight.asnumpy(), TORCH[label], 0, 1e-6)
    assert len(updater.states[0]) == 1 + SETTINGS[label]["centered"] + bool(SETTINGS[label]["momentum"])
    assert (updater.optimizer.params, updater.optimizer.step_count()) == (params_for(label), len(GRADS))


def test_each_array_has_its_own_state_whatever_its_kind():
    label = list(SETTINGS)[-1]
    optimizer = GpuRmsprop(params_for(label))
    plain, rows, columns = START.copy(), mx.nd.array([START, START], dtype="float64"), np.c_[START, START]
    for grad in GRADS:
        for weight in (plain, rows[0], rows[1], columns[:, 0], columns[:, 1]):
            optimizer.step(weight, grad)
    np.testing.assert_allclose([plain, *rows.asnumpy(), *columns.T], [TORCH[label]] * 5, 0, 1e-14)


def test_state_goes_with_its_array():
    optimizer = GpuRmsprop(RmspropParams(alpha=0.75, learning_rate=1, epsilon=1e-30))
    for _ in range(5):  # these tend to get the same address
        weight = np.zeros(3)
        optimizer.step(weight, np.ones(3))
        assert weight.tolist() == [-2] * 3
        del weight
    assert not optimizer._own_states


def test_centered_stays_finite_under_a_constant_gradient():
    optimizer, weight = GpuRmsprop(alpha=0.5, centered=True), np.zeros(500, "f")
    for _ in range(60):
        optimizer.step(weight, np.linspace(1, 300, 500, dtype="f"))
    assert np.isfinite(weight).all()


def test_rescaling_and_clipping_come_before_the_decay():
    optimizer = mx.optimizer.create("GpuRmsprop", alpha=0.5, wd=1, rescale_grad=0.5, clip_gradient=1)
    updater = mx.optimizer.get_updater(optimizer)
    updater(0, mx.nd.array([1, 8]), mx.nd.ones(2))
    assert updater.states[0][0].asnumpy().tolist() == [1.5**2 / 2, 2**2 / 2]


@pytest.mark.parametrize(
    ("grad", "words"), [(np.ones(2), "shape"), (np.ones(3, "f"), "dtype"), ([1, 1, 1], "grad must be")]
)
def test_a_refused_step_changes_nothing(grad, words):
    optimizer, weight = GpuRmsprop(), np.ones(3)
    with pytest.raises(mx.MXNetError, match=words):
        optimizer.step(weight, grad)
    assert (weight.tolist(), optimizer.step_count()) == ([1, 1, 1], 0)


def test_it_reports_whether_there_is_a_gpu():
    assert GpuRmsprop().is_gpu_available() is (mx.num_gpus() > 0)


def test_params_are_a_frozen_value():
    params = RmspropParams()
    assert repr(GpuRmsprop(params)) == (
        "GpuRmsprop(RmspropParams(learning_rate=0.01, alpha=0.99, epsilon=1e-08, weight_decay=0.0, "
        "momentum=0.0, centered=False))"
    )
    assert len({params, copy.copy(params), pickle.loads(pickle.dumps(params)), RmspropParams()}) == 1
    assert attrs.evolve(params, alpha=0) == RmspropParams(alpha=0) != params
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        params.alpha = 0.5


@pytest.mark.parametrize(
    ("field", "edges"),
    {
        "learning_rate": [0],
        "alpha": [1],
        "epsilon": [0],
        "weight_decay": [],
        "momentum": [True],
        "centered": [1],
    }.items(),
)
def test_params_refuse_what_is_out_of_range(field, edges):
    for value in [*edges, -0.1, math.inf, math.nan, "0.5", None]:
        with pytest.raises(mx.MXNetError, match=field):
            attrs.evolve(RmspropParams(), **{field: value})
