"""Whole int8 graphs, and the kernels under them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from mxparams.ops.kernels import table
from mxparams.ops.primitives.integers import integer_conv, rescale
from mxparams.ops.primitives.windows import WindowAxis
from tests.ops.quantized import stored

CALIBRATED = "medley/fused-naive-auto-smart-channel-wise"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("quantized")
    shutil.unpack_archive(Path(__file__).with_name("graphs.zip"), path)
    return path


def test_each_mode_gives_mxnets_outputs(folder, ctx):
    assert len(stored.prefixes(folder)) > 8
    for prefix in stored.prefixes(folder):
        stored.assert_is_mxnets(prefix, stored.predict(*stored.bound(prefix, ctx)), steps=1.1)


def test_a_graph_is_saved_whole(folder, tmp_path):
    module, batch = stored.bound(str(folder / CALIBRATED))
    module.save_checkpoint(str(tmp_path / "copy"), 0)
    shutil.copy(folder / f"{CALIBRATED}.npz", tmp_path / "copy.npz")
    copied = stored.predict(*stored.bound(str(tmp_path / "copy")))
    np.testing.assert_array_equal(copied, stored.predict(module, batch))


def test_gluon_imports_one(folder):
    for prefix in stored.prefixes(folder):
        net = mx.gluon.SymbolBlock.imports(f"{prefix}-symbol.json", ["data"], f"{prefix}-0000.params")
        stored.assert_is_mxnets(prefix, net(stored.bound(prefix)[1].data[0]).asnumpy(), steps=1.1)


def test_new_weights_take_effect(folder):
    (used, batch), (fresh, _) = (stored.bound(str(folder / CALIBRATED)) for _ in range(2))
    before, (args, aux) = stored.predict(used, batch), used.get_params()
    args = {name: -value if name.endswith("weight") else value for name, value in args.items()}
    for module in used, fresh:
        module.set_params(args, aux)
    np.testing.assert_array_equal(stored.predict(used, batch), stored.predict(fresh, batch))
    assert (stored.predict(used, batch) != before).any()


def test_a_subgraph_that_mxnet_does_not_make_is_refused(folder):
    graph = json.loads((folder / "medley/fused-float-symbol.json").read_text())
    last = next(node for node in graph["nodes"] if "subgraphs" in node)["subgraphs"][0]["nodes"][-1]
    last.update(op="softmax", attrs={})
    with pytest.raises(mx.MXNetError, match=r"cannot fuse.*softmax"):
        mx.sym.load_json(json.dumps(graph))


def by_kernel(primitive, *arrays, **params):
    (kernel,) = (kernel for kernel in table.CPU if kernel.primitive is primitive)
    return kernel.prepare(primitive.operands(arrays, params))(*arrays)


def test_long_sums_are_exact():
    """The products pass 2**24 on their way to a small total."""
    x, w = np.full((1, 4001, 1), 255, "uint8"), np.array([[127] * 2001 + [-127] * 2000], "int8")[..., None]
    arrays = x, w, np.zeros(1, "f"), np.ones(1, "f"), None, np.array([0, -np.inf, np.inf], "f")
    params = dict(window=(WindowAxis(),), groups=1, dtype=np.dtype("int32"))
    assert integer_conv.reference(np, *arrays, **params).item() == 255 * 127
    assert by_kernel(integer_conv, *arrays, **params).item() == 255 * 127


@pytest.mark.parametrize("seed", range(40))
def test_kernels_give_the_references_digits(seed):
    rng, dtypes = np.random.default_rng(seed), [*map(np.dtype, ("int8", "uint8", "int32", "float32"))]
    groups, channels, filters = [(1, 5, 70), (3, 3, 7), (19, 1, 1), (1, 16, 32), (2, 1, 2)][seed % 5]
    axes, dtype = 1 + seed % 3, dtypes[seed % 4]
    window = tuple(
        WindowAxis(*rng.integers(1, (4, 3, 3)).tolist(), int(rng.integers(3))) for _ in range(axes)
    )
    x = rng.integers(-128, 128, (2, groups * channels, *rng.integers(5, 8, axes))).astype(
        dtypes[seed // 4 % 2]
    )
    w = rng.integers(-128, 128, (groups * filters, channels, *(axis.kernel for axis in window)), "int8")
    arrays = [x, w, rng.integers(-999, 999, len(w)).astype("f"), rng.random(len(w), "f") / 200, None]
    params = dict(window=window, groups=groups, dtype=dtype)
    for steps in np.array([[0, -np.inf, np.inf], [0.3, 0, 100]], "f"):
        expected = integer_conv.reference(np, *arrays, steps, **params)
        np.testing.assert_array_equal(
            by_kernel(integer_conv, *arrays, steps, **params), expected, strict=True
        )
        arrays[-1] = rng.integers(0, 256, expected.shape).astype(x.dtype)
    for given in expected, expected[..., ::2], x:
        factor, to = np.array([1.5], "f"), dtypes[seed // 10]
        found = by_kernel(rescale, given, factor, dtype=to)
        np.testing.assert_array_equal(found, rescale.reference(np, given, factor, dtype=to), strict=True)
