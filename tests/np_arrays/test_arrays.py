"""Where MXNet fails or is wrong, and so cannot be the reference. NumPy or the mathematics is."""

import pickle

import numpy as onp
import pytest

import mxparams as mx
from mxparams import np, npx


def test_scalars_and_empty_arrays_need_no_switch(tmp_path):
    arrays = [np.arange(3)[1], np.ones(3).sum() * 2, np.zeros((0, 2)), np.take(np.ones(2), np.array(1))]
    npx.save(tmp_path / "arrays", arrays)
    for found in arrays, npx.load(tmp_path / "arrays"), pickle.loads(pickle.dumps(arrays)):
        assert [(type(x), x.shape) for x in found] == [(np.ndarray, shape) for shape in [(), (), (0, 2), ()]]


def test_an_error_on_mixing_gives_the_remedy():
    with pytest.raises(mx.MXNetError, match="as_nd_ndarray"):
        mx.nd.sum(np.ones(2))
    with pytest.raises(mx.MXNetError, match="as_np_ndarray"):
        np.concatenate([np.ones(2), mx.nd.ones(2)])
    with pytest.raises(AttributeError, match="mx.np or mx.npx"):
        np.ones(2).relu()


def test_distributions_have_their_moments(ctx):
    npx.random.seed(0)
    with ctx:
        assert np.random.chisquare(4, 20000).mean().item() == pytest.approx(4, 0.05)
        assert np.random.beta(np.full(20000, 2), 6).std().item() == pytest.approx((12 / 576) ** 0.5, 0.05)
        assert np.random.choice(50, 50, replace=False).tolist() != list(range(50))
    cov = np.array([[1, 0.8], [0.8, 4]])
    samples = np.random.multivariate_normal(np.zeros(2), cov, 20000)
    onp.testing.assert_allclose(onp.cov(samples.asnumpy().T), cov.asnumpy(), atol=0.1)


def test_options_that_mxnet_drops():
    assert np.pad(np.ones(1), (1, 2), constant_values=5).tolist() == [5, 1, 5, 5]
    assert np.linspace(0, 1, 4, endpoint=False, retstep=True)[1] == 0.25
    with pytest.raises(NotImplementedError, match="order"):
        np.ones((2, 2)).reshape(4, order="F")
    (x := np.array([2, 1])).sort()
    assert x.tolist() == [1, 2]


def test_numpy_writes_reach_the_array():
    x, total = np.zeros((2, 2)), onp.ones((2, 2))
    onp.fill_diagonal(x, 3)
    onp.add.at(x, (0, 1), 1)
    assert onp.cumprod(np.full((2, 2), 2), 0, out=(y := np.zeros((2, 2)))) is y
    total += x
    assert (x.tolist(), y.tolist(), total.tolist()) == ([[3, 1], [0, 3]], [[2, 2], [4, 4]], [[4, 2], [1, 4]])


def test_a_function_without_a_gradient_is_refused_while_recording():
    with mx.autograd.record(), pytest.raises(ValueError, match="numpy.cov"):
        np.cov(np.ones((2, 2)))


def test_matplotlib_takes_the_arrays():
    axes, x = pytest.importorskip("matplotlib.figure").Figure().subplots(), np.arange(4)
    assert axes.plot(x, x * 2)[0].get_xydata().tolist() == [[0, 0], [1, 2], [2, 4], [3, 6]]
    assert axes.imshow(x.reshape(2, 2)).get_array().tolist() == [[0, 1], [2, 3]]
    assert axes.hist(x, 2)[0].tolist() == [2, 2]


@pytest.mark.parametrize("seed", range(20))
def test_einsum_is_numpys(seed):
    rng = onp.random.RandomState(seed)
    sizes, terms = (
        dict(zip("abcd", rng.randint(1, 4, 4))),
        ["".join(rng.choice(list("abcd"), 2)) for _ in "xy"],
    )
    arrays = [rng.normal(size=(2, *(sizes[label] for label in term))) for term in terms]
    subscripts, operands = ",".join(f"...{term}" for term in terms), [np.array(x) for x in arrays]
    operands[0].attach_grad()
    with mx.autograd.record():
        found = np.einsum(subscripts, *operands)
    found.backward()
    onp.testing.assert_allclose(found, onp.einsum(subscripts, *arrays))
    assert (operands[0].grad * operands[0]).sum().item() == pytest.approx(found.sum().item())  # it is linear


def test_a_second_derivative():
    x = np.array([0.5, 1.5])
    x.attach_grad()
    with mx.autograd.record():
        (slope,) = mx.autograd.grad(np.dot(x * x, x), [x], create_graph=True)
    slope.backward()
    assert type(slope) is np.ndarray and (slope.tolist(), x.grad.tolist()) == ([0.75, 6.75], [3, 9])


def test_a_scalar_array_serves_as_an_option():
    x = np.array([1, 3])
    assert np.arange(x.min(), x.max(), x.mean() / 2).tolist() == [1, 2]
    assert np.zeros(x.astype("int32").max()).shape == (3,) and np.clip(x, 0, x.mean()).tolist() == [1, 2]
    assert onp.broadcast_arrays(x, 5)[1].tolist() == [5, 5]


@pytest.mark.parametrize("axis", [0, -1])
def test_a_scalar_may_be_reduced_along_its_first_or_last_axis(axis):
    assert mx.np.array(2.5).sum(axis).item() == 2.5
