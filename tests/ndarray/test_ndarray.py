"""What the recorded scenarios leave out: exchange with other libraries, and where we go beyond MXNet."""

import json
import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import mxparams as mx


def random_key(rng, shape):
    def item(size):
        bound = [None, *range(-size, size + 1)]
        kinds = [
            int(rng.integers(-size, size)),
            slice(rng.choice(bound), rng.choice(bound), rng.choice([None, 1, 2, -1])),
            rng.integers(-size, size, 2),
            slice(None),
        ]
        return kinds[rng.integers(len(kinds))]

    return tuple(item(size) for size in shape[: rng.integers(1, len(shape) + 1)])


@pytest.mark.parametrize("seed", range(5))
def test_indexing_and_its_gradient_follow_numpy(seed, ctx):
    rng = np.random.default_rng(seed)
    for _ in range(40):
        shape = tuple(rng.integers(2, 5, rng.integers(1, 4)))
        values, key = rng.integers(0, 99, shape).astype("float32"), random_key(rng, shape)
        with mx.np_shape(True):
            x = mx.nd.array(values, ctx)
            x.attach_grad()
            with mx.autograd.record():
                part = x[key]
            assert_array_equal(part.asnumpy(), values[key], strict=True)
            part.backward()
            counts = np.zeros(shape)
            np.add.at(counts, key, 1)
            assert_array_equal(x.grad.asnumpy(), counts)
            x[key] = values[key] = -1
            assert_array_equal(x.asnumpy(), values)


def test_numpy_shares_memory_both_ways():
    x = mx.nd.zeros(3)
    view = np.from_dlpack(x)
    x += 1
    assert_array_equal(view, [1, 1, 1])
    raw = np.zeros(3, "int32")
    mx.nd.from_dlpack(raw)[1] = 5
    assert_array_equal(raw, [0, 5, 0])
    mx.nd.from_dlpack(x.to_dlpack_for_write())[0] = 7
    assert x[0].asscalar() == 7


def test_from_numpy_takes_the_memory_over():
    raw = np.zeros(2)
    for value in (1, 2):  # the second time it is read-only already
        mx.nd.from_numpy(raw)[:] = value
        assert raw.tolist() == [value] * 2
        assert not raw.flags.writeable
    frozen = np.frombuffer(bytes(2), "uint8")
    mx.nd.from_numpy(frozen)[:] = 1
    assert frozen.tolist() == [0, 0]
    with pytest.raises(ValueError, match="C-contiguous"):
        mx.nd.from_numpy(np.zeros((2, 3)).T)


def test_pytorch_shares_memory_both_ways():
    torch = pytest.importorskip("torch")
    tensor = torch.zeros(2)
    x = mx.nd.from_dlpack(tensor)
    x += 1
    torch.from_dlpack(x).mul_(3)
    assert tensor.tolist() == x.asnumpy().tolist() == [3, 3]


def test_a_used_capsule_is_refused():
    capsule = mx.nd.ones(2).to_dlpack_for_read()
    mx.nd.from_dlpack(capsule)
    with pytest.raises(mx.MXNetError, match="not used yet"):
        mx.nd.from_dlpack(capsule)


def test_python_and_numpy_can_convert_an_array():
    x = mx.nd.array([[2.5]])
    assert (float(x), int(x), np.asarray(x).tolist()) == (2.5, 2, [[2.5]])
    assert_array_equal(mx.nd.arange(3)[np.array([True, False, True])].asnumpy(), [0, 2])


def test_equal_looking_options_stay_apart():
    x = mx.nd.ones(1)
    assert [np.signbit((x * zero).asscalar()) for zero in (0.0, -0.0, 0)] == [False, True, False]


def test_overflow_and_nan_give_no_warning(recwarn):
    x = mx.nd.array([0, 1e38])
    assert_array_equal((x * 100 / x).asnumpy(), [np.nan, np.inf])
    assert not recwarn.list
    assert np.geterr()["divide"] == "warn"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mx.nd.relu(np.ones(2)), "relu: data must be an NDArray, but it is a numpy.ndarray"),
        (lambda: mx.nd.array([[1], [2, 3]]), "cannot make an array of float32 from this list"),
        (lambda: mx.nd.zeros(2, dtype="complex64"), "dtype 'complex64' is not supported; use one of float16"),
        (lambda: mx.nd.zeros(2, dtype=np.dtype("uint16")), "dtype 'uint16' is not supported"),
        (lambda: mx.nd.zeros(2, ctx="cuda"), "ctx must be a context"),
        (lambda: mx.nd.zeros((2**30, 2**30)), "out of memory"),
        (lambda: mx.nd.sum(mx.nd.ones(2), axes=0), "sum: there is no option 'axes'; the options are axis, "),
        (lambda: mx.nd.exp(mx.nd.ones(2), out=mx.nd.ones(3)), r"exp: the output has shape \(3,\)"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(mx.MXNetError, match=message):
        call()


@pytest.mark.filterwarnings("ignore:Conversion of an array:DeprecationWarning")
def test_one_element_is_a_number_in_every_numpy(ctx):
    loss, history = mx.nd.array([1, 1.5], ctx).sum().asnumpy(), np.zeros(2)
    history[1] = loss
    assert (float(loss), int(loss), "%.2f" % loss, history[1]) == (2.5, 2, "2.50", 2.5)  # noqa: UP031
    assert math.sqrt((0 + loss.reshape(1, 1)) * 10) == 5


def test_one_element_is_an_ordinary_array_otherwise():
    loss = mx.nd.array([2.5]).asnumpy()
    assert repr(loss) == "array([2.5], dtype=float32)"
    assert type(loss.sum()) is type(np.mean(loss)) is type(loss[0]) is np.float32
    assert type(loss + np.ones(3)) is type(np.array([loss, loss])) is type(loss.squeeze()) is np.ndarray
    assert np.add(loss, 0, out=loss) is loss
    assert b"mxparams" not in pickle.dumps(loss)
    assert type(mx.nd.array(loss)._data) is type(mx.nd.from_numpy(loss)._data) is np.ndarray
    with pytest.raises(TypeError):
        float(loss.repeat(2))


def test_single_elements_and_writes_from_another_device(ctx):
    x = mx.nd.array([[1, 2], [3, 4]], ctx)
    assert [item.asscalar() for item in x[1]] == [3, 4]
    x.attach_grad()
    with mx.autograd.record():
        on_host = mx.nd.zeros(2)
        on_host[1] = x[1, 0]
        loss = on_host * 5
    loss.backward()
    assert_array_equal(x.grad.asnumpy(), [[0, 0], [5, 0]])


def test_the_private_ways_to_rows_give_views(ctx):
    matrix = mx.nd.zeros((3, 1), ctx)
    matrix._at(-1)[:] = 2
    matrix._slice(None, 1)[:] = 1
    assert matrix.asnumpy().tolist() == [[1], [0], [2]]
    assert matrix._at(0).shape == (1,) and matrix._slice(1, 5).shape == (2, 1)


def test_a_scalar_widens_beside_a_python_number():
    loss, count = mx.nd.array([15]).asscalar(), mx.nd.array([200], dtype="uint8").asscalar()
    assert json.dumps([(0 + loss) / 7, (loss + loss) / 14]) == json.dumps([15 / 7] * 2)
    assert (sum([count, count]), count * 256, 1 - count, count / 8) == (400, 51200, -199, 25)


def test_a_scalar_is_an_ordinary_one_otherwise():
    loss = mx.nd.array([0.1]).asscalar()
    assert isinstance(loss, np.float32)
    assert (str(loss), repr(loss), hash(loss)) == ("0.1", repr(np.float32(0.1)), hash(np.float32(0.1)))
    assert (loss * loss).dtype == (loss * np.ones(2, "float32")).dtype == np.array([loss]).dtype == np.float32
    assert isinstance(loss * mx.nd.ones(2), mx.nd.NDArray)
    assert type(pickle.loads(pickle.dumps(loss))) is np.float32
