import pickle

import numpy as np
import pytest

import mxparams as mx
from mxparams._formats import params
from tests.formats.cases import DENSE, SAMPLES, dense_arrays


def test_both_ways_with_mxnets_file(tmp_path):
    sample = SAMPLES / "dense.params"
    mx.nd.save(tmp_path / "copy", dense_arrays(mx))
    assert (tmp_path / "copy").read_bytes() == sample.read_bytes()
    for loaded in (mx.nd.load(sample), mx.nd.load_frombuffer(sample.read_bytes())):
        assert list(loaded) == list(DENSE)
        for name, array in loaded.items():
            np.testing.assert_array_equal(array.asnumpy(), DENSE[name], strict=True)


def test_no_names_give_a_list(tmp_path):
    array = mx.nd.array([1, 2])
    for data, count in [(array, 1), ([array, array], 2), ({}, 0)]:
        mx.nd.save(tmp_path / "file", data)
        assert [loaded.asnumpy().tolist() for loaded in mx.nd.load(tmp_path / "file")] == [[1, 2]] * count


def test_numpy_shapes(tmp_path):
    sample = SAMPLES / "numpy_shapes.params"
    with pytest.raises(mx.MXNetError, match=r"numpy_shapes\.params: .*under mx\.np_shape\(True\)"):
        mx.nd.load(sample)
    with mx.np_shape(True):
        scalar, empty = mx.nd.load(sample)
        mx.nd.save(tmp_path / "copy", [scalar, empty])
        assert len(mx.nd.load(SAMPLES / "dense.params")) == len(DENSE)
    assert (scalar.shape, scalar.asscalar(), empty.shape) == ((), 2.5, (0, 3))
    assert (tmp_path / "copy").read_bytes() == sample.read_bytes()


def test_an_array_from_an_absent_gpu_loads_on_the_cpu(tmp_path):
    params.save(tmp_path / "file", [params.Record(np.ones(2, "f4"), (2,), device=(2, 99))])
    assert mx.nd.load(tmp_path / "file")[0].context == mx.cpu()


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_pickles(protocol):
    array = pickle.loads(pickle.dumps(mx.nd.array([1, 2], dtype="int8"), protocol))
    array += 1
    np.testing.assert_array_equal(array.asnumpy(), np.array([2, 3], "int8"), strict=True)


@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        ({"w": np.ones(1)}, TypeError, "item 'w' must be an NDArray"),
        ({1: None}, TypeError, "names must be text"),
        (np.ones(1), ValueError, "not an ndarray"),
    ],
)
def test_bad_data_is_refused_before_anything_is_written(data, error, cause, tmp_path):
    with pytest.raises(error, match=cause):
        mx.nd.save(tmp_path / "file", data)
    assert not list(tmp_path.iterdir())
