import numpy as np
import pytest

import mxparams as mx
from mxparams import autograd, gluon, nd
from mxparams.gluon import nn

X = nd.array([[1, 2, 3], [0, -1, 4]])


def network(last=2, dtype="float32"):
    net = nn.HybridSequential()
    with net.name_scope():
        net.add(nn.Dense(4), nn.BatchNorm(), nn.Dense(last))
    net.cast(dtype)
    return net


def used(net, x=X):
    net.initialize(mx.init.Uniform(1), x.context)
    net.hybridize()
    with autograd.record():
        net(x)
    return net


def assert_alike(first, second, x=X):
    np.testing.assert_allclose(first(x).asnumpy(), second(x).asnumpy(), 1e-5)


@pytest.mark.filterwarnings("ignore:save_params is deprecated")
@pytest.mark.parametrize("method", ["save_parameters", "save_params"])
def test_weights_load_into_a_new_network(method, ctx, tmp_path):
    x = X.as_in_context(ctx)
    saved, loaded = used(network(), x), network()
    getattr(saved, method)(tmp_path / "net.params")
    loaded.load_parameters(tmp_path / "net.params", ctx)
    assert_alike(saved, loaded, x)


@pytest.mark.parametrize("is_used", [False, True])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"2.weight": nd.ones((5, 4))}, r"'2.weight'.*net.params.*\(2, [04]\).*\(5, 4\)"),
        ({"2.bias": nd.ones((2, 1))}, r"'2.bias'.*net.params.*\(2,\).*\(2, 1\)"),
        ({"2.bias": nd.ones(2, dtype="float16")}, "'2.bias'.*net.params.*float32.*float16.*cast_dtype"),
        ({"3.bias": nd.ones(2)}, "'3.bias'.*net.params.*ignore_extra"),
        ({"2.bias": None}, "'2.bias'.*net.params.*allow_missing"),
    ],
)
def test_a_file_that_does_not_fit_changes_nothing(change, message, is_used, tmp_path):
    def state():
        params = net.collect_params().values()
        return [(p.shape, p._data and p.data().asnumpy().tolist()) for p in params]

    path, net = tmp_path / "net.params", used(network()) if is_used else network()
    used(network()).save_parameters(path)
    nd.save(path, {name: array for name, array in (nd.load(path) | change).items() if array is not None})
    before = state()
    with pytest.raises(mx.MXNetError, match=message):
        net.load_parameters(path)
    assert state() == before


@pytest.mark.parametrize(("source", "dtype"), [("current", np.float32), ("saved", np.float64)])
def test_dtypes_are_cast_on_request(source, dtype, tmp_path):
    used(network(dtype="float64"), X.astype("float64")).save_parameters(tmp_path / "net.params")
    net = used(network())
    net.load_parameters(tmp_path / "net.params", cast_dtype=True, dtype_source=source)
    assert net(X.astype(dtype)).dtype == dtype


def test_an_export_runs_as_a_block_as_a_part_and_as_a_module(tmp_path):
    net = used(network())
    net.export(tmp_path / "net", 3)
    block = gluon.SymbolBlock.imports(tmp_path / "net-symbol.json", "data", tmp_path / "net-0003.params")
    assert_alike(net, block)
    outer = nn.HybridSequential()
    outer.add(block)
    outer.hybridize()
    assert_alike(net, outer)
    graph, arguments, states = mx.model.load_checkpoint(str(tmp_path / "net"), 3)
    assert_alike(net, lambda x: graph.bind(mx.cpu(), arguments | {"data": x}, aux_states=states).forward()[0])
    block.cast("float16")
    np.testing.assert_allclose(block(X.astype("float16")).asnumpy(), net(X).asnumpy(), 0.02, 0.02)
    with pytest.raises(mx.MXNetError, match="no input.*image.*'data'"):
        gluon.SymbolBlock.imports(tmp_path / "net-symbol.json", "image")


def test_an_export_that_fails_leaves_the_old_graph(tmp_path):
    with pytest.raises(RuntimeError, match="hybridize"):
        network().export(tmp_path / "net")
    (tmp_path / "net-symbol.json").write_text("old")
    (tmp_path / "net-0000.params").mkdir()
    with pytest.raises(OSError, match="net-0000.params"):
        used(network()).export(tmp_path / "net")
    assert (tmp_path / "net-symbol.json").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_save_keeps_the_traced_graph(tmp_path):
    saved, loaded, other = used(network()), network(), network(last=3)
    saved.save(tmp_path / "net")
    loaded.load(tmp_path / "net")
    assert loaded._active
    assert_alike(saved, loaded)
    with pytest.raises(mx.MXNetError, match="net-model.params"):
        other.load(tmp_path / "net")
    assert not other._cached_graph
    with pytest.raises(mx.MXNetError, match="net-model.json"):
        nn.Dense(1).load(tmp_path / "net")
