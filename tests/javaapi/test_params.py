"""Param objects: the contract of the two best-known ones, which all the others share."""

import copy
import inspect
import pickle
import pydoc
import subprocess
import sys

import attrs
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mxparams as mx
from mxparams import IdentityAttachKLSparseRegParam, MakeLossParam, execute, javaapi
from mxparams.javaapi import Context, NDArray, Shape
from tests.processes import ROOT

ACTIVATIONS = np.array([[0.2, 0.9, 0.5], [0.4, 0.7, 0.1]], "float32")


def gradient(param, head=None):
    x = param.getData()
    x = x.nd if isinstance(x, NDArray) else x
    x.attach_grad()
    with mx.autograd.record():
        y = execute(param)[0]
    y = y.nd if isinstance(y, NDArray) else y
    assert_array_equal(y.asnumpy(), x.asnumpy())
    y.backward(None if head is None else mx.nd.full(y.shape, head, y.context))
    return x.grad.asnumpy()


def test_a_param_is_a_mutable_attrs_class_with_chaining_setters():
    x = mx.nd.ones(2)
    param = MakeLossParam(x, valid_thresh=0.5)
    assert [field.name for field in attrs.fields(MakeLossParam)] == [
        *("data", "grad_scale", "valid_thresh", "normalization", "out")
    ]
    assert (param.getGrad_scale(), param.get_valid_thresh(), param.getOut()) == (None, 0.5, None)
    assert param.setGrad_scale(2).set_normalization("batch") is param
    param.valid_thresh = "0.25"
    assert (param.get_grad_scale(), param.getValid_thresh(), param.getNormalization()) == (2, 0.25, "batch")
    assert param.getData() is x
    assert param.setGrad_scale(None).getGrad_scale() is None
    assert attrs.evolve(param, grad_scale=3).getGrad_scale() == 3
    with pytest.raises(TypeError):
        MakeLossParam(x, 2.0)
    with pytest.raises(AttributeError):
        param.gradscale = 1


def test_a_param_can_be_copied_and_pickled():
    param = javaapi.sumParam(mx.nd.ones((2, 3))).setAxis(1)
    for twin in (copy.copy(param), copy.deepcopy(param), pickle.loads(pickle.dumps(param))):
        assert execute(twin.setKeepdims(True))[0].asnumpy().tolist() == [[3], [3]]
    assert param.getKeepdims() is None


@pytest.mark.parametrize(
    ("setter", "value", "words"),
    [
        ("setMomentum", 1.5, "momentum must be a number from 0 to 1, but it is 1.5"),
        ("set_sparseness_target", -0.1, "sparseness_target must be"),
        ("setPenalty", "much", "penalty must be a number, but it is 'much'"),
        ("setOut", 3, "out must be an NDArray"),
    ],
)
def test_a_refused_value_leaves_the_param_as_it_was(setter, value, words):
    param = IdentityAttachKLSparseRegParam(ACTIVATIONS, momentum=0.5, penalty=1, sparseness_target=0.2)
    before = repr(param)
    with pytest.raises(mx.MXNetError, match=f"IdentityAttachKLSparseRegParam: {words}"):
        getattr(param, setter)(value)
    assert repr(param) == before


def test_repr_help_and_completion_show_the_options():
    param = MakeLossParam(mx.nd.ones((2, 3))).setGrad_scale(2)
    assert repr(param) == (
        "MakeLossParam(data=<NDArray float32[2, 3]>, grad_scale=2.0, valid_thresh=None, "
        "normalization=None, out=None)"
    )
    assert "one of 'null', 'batch', 'valid'; default 'null'" in pydoc.render_doc(MakeLossParam)
    assert "setStride" in dir(javaapi.ConvolutionParam)
    assert list(inspect.signature(javaapi.ConvolutionParam).parameters)[:5] == [
        *("data", "weight", "bias", "kernel", "num_filter")
    ]
    assert "num_group: an integer of at least 1; default 1" in mx.nd.Convolution.__doc__


def test_mypy_follows_a_chain(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "chain.py").write_text(
        "from mxparams.javaapi import ConvolutionParam, NDArray\n"
        "param = ConvolutionParam(None, None, None, (3, 3), 8).setStride((2, 2)).set_no_bias(True)\n"
        "NDArray.Convolution(param)\n"
        "param.setStrides((2, 2))\n"
        "param.setNum_group('two')\n"
    )
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "chain.py"]
    errors = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    assert [line.split(":")[1] for line in errors if "error:" in line] == ["4", "5"]


def test_an_unused_trailing_array_can_be_left_out():
    x, weight = mx.nd.array([[1, 2]]), mx.nd.array([[3, 4]])
    assert_allclose(execute(javaapi.softmaxParam(x * 0))[0].asnumpy(), [[0.5, 0.5]])
    for param in (
        javaapi.FullyConnectedParam(x, weight, None, 1),
        javaapi.FullyConnectedParam(x, weight, num_hidden=1),
    ):
        with pytest.raises(mx.MXNetError, match="bias is missing"):
            execute(param)
        assert execute(param.setNo_bias(True))[0].asscalar() == 11
    with pytest.raises(mx.MXNetError, match="FullyConnectedParam: num_hidden is required"):
        javaapi.FullyConnectedParam(x, weight)
    with pytest.raises(mx.MXNetError, match="bias is not used"):
        execute(javaapi.FullyConnectedParam(x, None, weight, 1, no_bias=True))


@pytest.mark.parametrize("run", [execute, NDArray.MakeLoss])
def test_the_kind_of_input_decides_the_kind_of_output(run):
    kinds = [
        (NDArray([1, 2], Shape([2]), Context.cpu()), NDArray),
        (mx.nd.array([1, 2]), mx.nd.NDArray),
        (np.array([1, 2], "float32"), mx.nd.NDArray),
        (np.array([1, 0, 2, 0], "float64")[::2], mx.nd.NDArray),
    ]
    for x, kind in kinds:
        [y] = run(MakeLossParam(x))
        assert type(y) is kind
        assert_array_equal(np.asarray(y), [1, 2])
    [symbol] = run(MakeLossParam(mx.sym.var("x")).setGrad_scale(2))
    assert isinstance(symbol, mx.sym.Symbol)
    assert symbol.attr("grad_scale") == "2.0"


def test_arrays_of_the_devices_own_library_are_taken(ctx):
    raw = mx.nd.array([1, 2], ctx)._data
    assert execute(MakeLossParam(raw))[0].context == ctx


def test_symbols_get_variables_for_what_is_left_out():
    [symbol] = execute(javaapi.FullyConnectedParam(mx.sym.var("x"), num_hidden=3), name="fc")
    assert symbol.list_arguments() == ["x", "fc_weight", "fc_bias"]
    assert execute(IdentityAttachKLSparseRegParam(symbol), "kl")[0].list_auxiliary_states() == [
        "kl_moving_avg"
    ]
    with pytest.raises(mx.MXNetError, match="weight must be a Symbol"):
        execute(javaapi.FullyConnectedParam(symbol, mx.nd.ones((3, 3)), num_hidden=3))


@pytest.mark.parametrize("out", [NDArray.zeros(Context.cpu(), [2]), mx.nd.zeros(2), np.zeros(2, "float32")])
def test_out_receives_the_result_and_is_returned(out):
    assert execute(MakeLossParam(mx.nd.array([1, 2])).setOut(out))[0] is out
    assert_array_equal(np.asarray(out), [1, 2])


def test_what_cannot_run_is_named():
    with pytest.raises(mx.MXNetError, match="NDArray.MakeLoss takes a MakeLossParam, not a sumParam"):
        NDArray.MakeLoss(javaapi.sumParam(ACTIVATIONS))
    with pytest.raises(mx.MXNetError, match="execute takes a Param"):
        execute(ACTIVATIONS)
    with pytest.raises(mx.MXNetError, match="MakeLoss: out .* C-contiguous"):
        execute(MakeLossParam(ACTIVATIONS).setOut(np.zeros((3, 2), "float32").T))
    with pytest.raises(AttributeError, match=r"NDArray.relu takes its few arguments directly"):
        javaapi.reluParam  # noqa: B018


@pytest.mark.parametrize(
    ("shape", "normalization", "divisor"),
    [((4, 3), "null", 1), ((4,), "batch", 1), ((4, 3), "batch", 4), ((4, 3, 5), "batch", 12)],
)
def test_make_loss_ignores_the_head_gradient(shape, normalization, divisor, ctx):
    param = MakeLossParam(NDArray.ones(ctx, shape)).setGrad_scale(3).setNormalization(normalization)
    assert_allclose(gradient(param, head=7), np.full(shape, 3 / divisor), 1e-6)


@pytest.mark.parametrize(("threshold", "divisor"), [(None, 3), (1, 1), (9, 1)])
def test_valid_counts_what_is_strictly_above_and_masks_nothing(threshold, divisor, ctx):
    param = MakeLossParam(mx.nd.array([0, 0.5, 1, 2], ctx), normalization="valid", valid_thresh=threshold)
    assert_allclose(gradient(param), np.full(4, 1 / divisor), 1e-6)


def test_lower_case_make_loss_ignores_options():
    x = mx.nd.ones((2, 2))
    x.attach_grad()
    with mx.autograd.record():
        mx.nd.make_loss(x, grad_scale=5, normalization="batch").backward()
    assert_array_equal(x.grad.asnumpy(), np.ones((2, 2)))


def test_the_sparseness_penalty_keeps_its_average_between_runs(ctx):
    param, average = IdentityAttachKLSparseRegParam(mx.nd.array(ACTIVATIONS, ctx)), np.zeros(3)
    assert param.getMoving_avg() is None
    execute(param)
    assert_array_equal(param.getMoving_avg().asnumpy(), average)  # only backward moves it
    for _ in range(3):
        average = 0.9 * average + 0.1 * ACTIVATIONS.mean(axis=0)
        expected = 2 + 0.001 * (-0.1 / average + 0.9 / (1 - average))
        assert_allclose(gradient(param, head=2), [expected] * 2, 1e-6)
        assert_allclose(param.getMoving_avg().asnumpy(), average, 1e-6)


def test_an_average_can_be_shared():
    first = IdentityAttachKLSparseRegParam(NDArray(ACTIVATIONS.copy())).setMomentum(0.5)
    gradient(first)
    shared = first.getMoving_avg()
    assert isinstance(shared, NDArray)
    gradient(IdentityAttachKLSparseRegParam(mx.nd.array(ACTIVATIONS), momentum=0.5).setMoving_avg(shared))
    x = mx.nd.array(ACTIVATIONS)
    x.attach_grad()
    with mx.autograd.record():
        mx.nd.IdentityAttachKLSparseReg(x, momentum=0.5, moving_avg=shared.nd).backward()
    assert_allclose(shared.toArray(), ACTIVATIONS.mean(axis=0) * 7 / 8, 1e-6)
    assert_array_equal(mx.nd.IdentityAttachKLSparseReg(x).asnumpy(), ACTIVATIONS)
