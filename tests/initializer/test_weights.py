import inspect
import pickle

import numpy as np
import pytest

import mxparams as mx
from tests import recorded
from tests.initializer import cases


@pytest.mark.parametrize("label", cases.CASES)
def test_a_seed_gives_mxnets_weights_and_json(label):
    ours, theirs = cases.run(mx, label), recorded.read(cases.RECORDED)[label]
    assert ours["dumps"] == theirs["dumps"]
    if label.startswith("orthogonal"):  # the sign of a singular vector depends on NumPy's LAPACK
        ours["values"], theirs["values"] = np.abs(ours["values"]), np.abs(theirs["values"])
    tolerance = 0 if label in cases.BIT_FOR_BIT else 2e-6
    np.testing.assert_allclose(ours["values"], theirs["values"], tolerance, tolerance)


@pytest.mark.parametrize(("seed", "device", "count"), [(0, 0, 5), (7, 0, 200), (3, 2, 65), (1, 0, 70_000)])
def test_uniform_follows_the_documented_streams(seed, device, count):
    streams = min(-(-count // 64), 1024)
    run, engine = -(-count // streams), np.random.RandomState()
    words = []
    for index in range(streams):
        engine.seed(127 * seed + index)  # whichever CPU context it is
        words.append(engine.randint(0, 2**32, run, np.uint32))
    unit = np.minimum(np.concatenate(words)[:count].astype("f") * np.float32(2**-32), 1 - np.float32(2**-24))
    low, high = np.float32(-0.07), np.float32(0.07)

    weight = mx.nd.zeros(count, mx.cpu(device))
    mx.random.seed(seed)
    mx.Uniform().apply("weight", weight)
    np.testing.assert_array_equal(weight.asnumpy(), low + (high - low) * unit)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_uniform_fills_its_range_on_every_device(ctx, dtype):
    weight = mx.nd.zeros((50, 40), ctx, dtype)
    mx.Uniform(0.5).apply("weight", weight)
    values = weight.asnumpy()
    assert -0.5 <= values.min() < -0.49 and 0.49 < values.max() <= 0.5


@pytest.mark.parametrize("label", cases.CASES)
def test_options_show_and_survive_copies(label):
    kind, arguments, _ = cases.CASES[label]
    initializer = getattr(mx.init, kind)(*arguments)
    assert all(f"{name}=" in repr(initializer) for name in inspect.signature(type(initializer)).parameters)
    assert mx.init.create(initializer.dumps()) == pickle.loads(pickle.dumps(initializer)) == initializer
    assert initializer != mx.Uniform(123)


def test_repr():
    assert repr(mx.Uniform()) == "Uniform(scale=0.07)"


@pytest.mark.parametrize("value", [[1, 2], np.array([1, 2]), mx.nd.array([1, 2])])
def test_constant_takes_arrays(value):
    weight = np.zeros((2, 2))
    mx.init.create(mx.Constant(value).dumps()).apply("weight", weight)
    assert weight.tolist() == [[1, 2], [1, 2]]


def test_fused_rnn_keeps_its_own_initializer_through_json():
    initializer, vector = mx.init.FusedRNN(mx.Constant(5), 1, 1, "rnn_tanh"), mx.nd.ones(5)
    mx.Zero()(mx.init.InitDesc("parameters", {"__init__": initializer.dumps()}), vector)
    assert vector.asnumpy().tolist() == [5, 5, 5, 0, 0]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: mx.Uniform("wide"), "Uniform: scale .* 'wide'"),
        (lambda: mx.Normal(-1), "sigma .* at least 0"),
        (lambda: mx.Xavier("normal"), "rnd_type .*gaussian"),
        (lambda: mx.Xavier(factor_type="both"), "factor_type"),
        (lambda: mx.Xavier()("a_weight", np.zeros(3)), r"a_weight has shape \(3,\)"),
        (lambda: mx.Bilinear().apply("a_weight", np.zeros(3)), "4 axes"),
        (lambda: mx.Constant([1, 2]).apply("a_weight", np.zeros(3)), "a_weight"),
        (lambda: mx.init.FusedRNN(mx.One(), 2, 1, "gru").apply("a_weight", np.zeros(7)), "7 values"),
        (lambda: mx.init.FusedRNN(None, 2, 1, "gru").apply("a_weight", np.zeros(42)), "needs an `init`"),
        (lambda: mx.init.create("no_such"), "xavier"),
    ],
)
def test_bad_options_are_named(make, words):
    with pytest.raises(ValueError, match=words):
        make()
