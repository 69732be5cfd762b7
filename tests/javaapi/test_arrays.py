"""The hand-written part of Java's interface."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mxparams as mx
from mxparams import javaapi
from mxparams.javaapi import Context, DataDesc, DType, Layout, NDArray, Predictor, Shape

VALUES = np.array([[1, 2, 3], [4, 5, 6]], "float32")


@pytest.fixture
def x():
    return NDArray([1, 2, 3, 4, 5, 6], Shape([2, 3]), Context.cpu())


def test_it_wraps_without_copying(x):
    array = mx.nd.zeros(2)
    assert NDArray(array).nd is array
    raw = np.zeros(2, "float32")
    NDArray(raw).addInplace(1)
    assert_array_equal(raw, [1, 1])
    assert (x.shape(), x.size(), x.dtype(), x.context()) == (Shape([2, 3]), 6, DType.Float32, mx.cpu())
    assert_array_equal(x.T().toArray(), [1, 4, 2, 5, 3, 6])
    assert NDArray(np.array([0.1, 0.2]), Shape([2]), Context.cpu()).toFloat64Array().tolist() == [0.1, 0.2]
    with pytest.raises(mx.MXNetError, match=r"3 values do not fill the shape \(2, 2\)"):
        NDArray([1, 2, 3], Shape([2, 2]), Context.cpu())


def test_creation_has_javas_overloads():
    for make, value in ((NDArray.zeros, 0), (NDArray.ones, 1)):
        assert_array_equal(make(Context.cpu(), [2, 2]).toArray(), [value] * 4)
        assert make(Shape([3]), Context.cpu(1), DType.Int32()).nd.dtype == np.int32
    assert NDArray.empty(Context.cpu(1), [2, 5]).context() == Context.cpu(1)
    assert NDArray.full(Shape([1]), 2.5, Context.cpu()).toScalar() == 2.5
    assert NDArray.arrayWithDouble([0.1], Shape([1])).toFloat64Scalar() == 0.1
    assert NDArray.array([0.1], Shape([1, 1])).dtype() == DType.Float32
    assert_array_equal(NDArray.arange(0, 2, 1, 2, Context.cpu(), DType.UInt8).toArray(), [0, 0, 1, 1])
    out = NDArray.ones(Context.cpu(), [1, 3])
    assert_array_equal(NDArray.onehotEncode(NDArray([2], [1]), out).toArray(), [0, 0, 1])
    NDArray.waitall()


@pytest.mark.parametrize(
    ("name", "function"),
    dict(
        add=np.add, subtract=np.subtract, multiply=np.multiply, div=np.divide, pow=np.power, mod=np.mod
    ).items(),
)
def test_arithmetic(name, function, x):
    assert_allclose(getattr(x, name)(2), function(VALUES, 2), 1e-6)
    assert_allclose(getattr(x, name)(x), function(VALUES, VALUES), 1e-6)
    assert getattr(x, f"{name}Inplace")(2) is x
    assert_allclose(x, function(VALUES, 2), 1e-6)


def test_members_of_both_the_class_and_an_instance(x):
    assert_array_equal(x.slice(1), VALUES[1:])
    assert_array_equal(x.slice(0, 1), VALUES[:1])
    assert_array_equal(NDArray.slice(x, Shape([0, 1]), Shape([2, 2]), None, None)[0], VALUES[:, 1:2])
    assert x.reshape([3, 2]).shape() == (3, 2)
    assert NDArray.reshape(javaapi.reshapeParam(x).setShape(Shape([-1])))[0].shape() == (6,)
    for name, compare in {
        "greater": np.greater,
        "lesserEqual": np.less_equal,
        "notEqual": np.not_equal,
    }.items():
        assert_array_equal(getattr(x, name)(3), compare(VALUES, 3))
        assert_array_equal(getattr(NDArray, name)(x, 3), compare(VALUES, 3))
    assert_array_equal(NDArray.power(2, x), 2**VALUES)
    assert_array_equal(NDArray.maximum(3, x), np.maximum(VALUES, 3))
    assert_array_equal(1 - NDArray.minimum(x, 3) * 2, 1 - np.minimum(VALUES, 3) * 2)


def test_views_copies_and_equality(x):
    twin = x.copy()
    assert twin.equals(x)
    assert hash(twin) == x.hashCode()
    assert x.reshape([6]) != x
    x.at(0).set(9)
    x.slice(1).set([7, 7, 8])
    assert_array_equal(x.toArray(), [9, 9, 9, 7, 7, 8])
    assert x.set(twin) == twin
    assert x.asInContext(Context.cpu()) is x
    assert x.copyTo(Context.cpu(1)).context().toString() == "cpu(1)"
    assert x.asType(DType.Float64).dtype().id() == 1
    assert mx.ndarray.saving.from_bytes(x.serialize()).shape == (2, 3)
    x.disposeDeps().dispose()
    with pytest.raises(mx.MXNetError, match="dispose"):
        x.toArray()


def test_value_classes():
    shape = Shape([2, 3, 4])
    assert (shape.get(1), shape.size(), shape.product(), shape.head()) == (3, 3, 24, 2)
    assert (shape.drop(1).toString(), shape.slice(0, 2).toArray()) == ("(3,4)", [2, 3])
    assert (Context.gpu(), Context.gpu().deviceType(), Context.defaultCtx()) == (mx.gpu(0), "gpu", mx.cpu())
    assert Context("cpu", 2).withScope(lambda: mx.nd.ones(1)).context == mx.cpu(2)
    assert DataDesc("x", shape, DType.Float32, Layout.NTC).toString() == "DataDesc[x,(2,3,4),float32,NTC]"
    assert (DataDesc.getBatchAxis("TNC"), DataDesc.getBatchAxis(Layout.UNDEFINED())) == (1, 0)
    with pytest.raises(mx.MXNetError, match="NCHW"):
        DataDesc("x", shape, DType.Float32, Layout.NCHW)


@pytest.mark.parametrize("contexts", [[Context.cpu()], [Context.cpu(0), Context.cpu(1)]])
def test_predictor(contexts, tmp_path):
    net = mx.sym.LinearRegressionOutput(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, name="fc"))
    weights = {"fc_weight": mx.nd.array(VALUES), "fc_bias": mx.nd.array([10, 20])}
    mx.model.save_checkpoint(str(tmp_path / "net"), 3, net, weights, {})
    predictor = Predictor(
        tmp_path / "net", [DataDesc("data", Shape([4, 3]), DType.Float32, "NC")], contexts, 3
    )
    assert_array_equal(predictor.predict([[1, 0, 1]]), [[14, 30]])
    for batch in (5, 2):
        rows = np.arange(batch * 3, dtype="float32").reshape(batch, 3)
        assert_array_equal(predictor.predictWithNDArray([NDArray(rows)])[0], rows @ VALUES.T + [10, 20])
    with pytest.raises(mx.MXNetError, match=r"data must have shape \(2, 3\)"):
        predictor.predictWithNDArray([NDArray(VALUES[:, :2].copy())])
    with pytest.raises(mx.MXNetError, match="'image'"):
        Predictor(tmp_path / "net", [DataDesc("image", Shape([1, 3]))], contexts, 3)
    with pytest.raises(mx.MXNetError, match="fc_weight was saved as"):
        Predictor(tmp_path / "net", [DataDesc("data", Shape([1, 4]))], contexts, 3)


@pytest.mark.parametrize("dtype", ["int64", "uint16", "float16", ">f4"])
def test_flat_values_become_float32(dtype):
    array = NDArray(np.arange(4).astype(dtype), Shape([2, 2]), Context.cpu())
    assert array.div(2).toArray().tolist() == [0, 0.5, 1, 1.5]
    assert array.dtype() == DType.Float32


def test_equal_values_have_one_hash_code():
    assert Shape([2, 3]).hashCode() == Shape(2, 3).hashCode() != Shape([3, 2]).hashCode()
    assert Context.cpu().hashCode() == Context("cpu", 0).hashCode() != Context.gpu().hashCode()
