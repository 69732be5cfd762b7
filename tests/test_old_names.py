"""Older homes and spellings of MXNet's names, which scripts still use."""

import pytest

import mxparams as mx
from tests.processes import run_python


def test_the_old_autograd():
    x, y = mx.nd.array([1, 2]), mx.nd.array([3, 5])
    grads, value = mx.contrib.autograd.grad_and_loss(lambda a, b: a * a * b)(x, y)
    assert [each.asnumpy().tolist() for each in (*grads, value)] == [[6, 20], [1, 4], [3, 20]]
    [by_second] = mx.contrib.autograd.grad(lambda scale, b: scale * b * b, argnum=1)(2, y)
    assert by_second.asnumpy().tolist() == [12, 20]

    slope = mx.nd.zeros(2)
    mx.contrib.autograd.mark_variables([x], [slope])
    assert mx.contrib.autograd.set_is_training(True) is False
    assert mx.autograd.is_training()
    cube = x**3
    assert mx.contrib.autograd.set_is_training(False) is True
    mx.contrib.autograd.compute_gradient([cube])
    assert slope.asnumpy().tolist() == [3, 12]


def test_unsupported_parts_can_be_imported():
    from mxparams.contrib import tensorrt
    from mxparams.notebook.callback import LiveTimeSeries

    for use in (tensorrt.set_use_fp16, LiveTimeSeries):
        with pytest.raises(mx.MXNetError, match=r"mxnet\.(contrib|notebook)\..* is not supported"):
            use()


def test_their_submodules_can_be_imported_under_the_old_name():
    imports = "import mxnet.numpy.random, mxnet.contrib.text.vocab; from mxnet.notebook.callback import Any"
    run_python("-c", f"import mxparams; mxparams.install(); {imports}")


def test_a_logger_is_set_up_once(tmp_path):
    for _ in range(2):
        logger = mx.log.get_logger("old names", tmp_path / "log", level=mx.log.INFO)
    logger.info("once")
    logger.debug("never")
    logger.handlers.pop().close()
    assert (tmp_path / "log").read_text() == "once\n"


def test_inner_modules_have_the_functions_too():
    from mxparams.symbol.symbol import Variable

    assert Variable is mx.sym.Variable
    assert mx.nd.utils.load is mx.nd.load
    assert mx.nd.ndarray.zeros is mx.nd.zeros


def test_a_star_import_leaves_numpy_alone():
    assert {"nd", "sym", "Uniform"} <= set(mx.__all__)
    assert not {"np", "numpy"} & set(mx.__all__)


def test_assigning_the_default_context():
    with mx.cpu():
        mx.Context.default_ctx = mx.cpu(1)
        assert mx.nd.ones(1).context == mx.Context.default_ctx == mx.cpu().default_ctx == mx.cpu(1)
    assert mx.Context.default_ctx == mx.cpu()


def test_multinomial_gives_the_probabilities_by_default_on_symbols_alone():
    assert len(mx.sym.random.multinomial(mx.sym.var("p"))) == 2
    assert mx.sym.random.multinomial(mx.sym.var("p"), 3, False, "uint8").infer_type(p="f")[1] == [
        mx.nd.ones(1, dtype="uint8").dtype
    ]
    assert mx.nd.random.multinomial(mx.nd.array([0, 1])).asscalar() == 1


def test_private_helpers_that_scripts_import():
    from mxparams.gluon.nn.conv_layers import _infer_weight_shape
    from mxparams.io.io import _init_data
    from mxparams.model import _create_sparse_kvstore

    options = dict(kernel=(3, 2), num_filter=4, num_group=2)
    assert _infer_weight_shape("Convolution", (0, 6, 0, 0), options)[1:] == [(4, 3, 3, 2), (4,)]
    assert _infer_weight_shape("Convolution", (0, 0, 0, 0), options)[1] == (4, 0, 3, 2)
    assert _init_data(mx.nd.ones(2), False, "x")[0][0] == "x"
    store, updates_inside = _create_sparse_kvstore("local")
    assert (store.type, updates_inside) == ("local", True)
    with pytest.raises(TypeError, match="row_sparse weights need a kvstore"):
        _create_sparse_kvstore(None)
