"""A graph that only predicts runs fused steps. They give what its operators give one by one."""

import weakref

import numpy as np
import pytest

import mxparams as mx
from mxparams.ops.kernels import jit
from mxparams.ops.kernels.cpu import prediction
from mxparams.ops.kernels.cpu.derived import derived


@pytest.fixture(params=["plain", "compiled"], autouse=True)
def form(request, monkeypatch):
    if request.param == "compiled":
        pytest.importorskip("numba")
    else:
        monkeypatch.setattr(jit, "mode", lambda: "never")
    monkeypatch.setattr(jit, "pays_off", lambda nbytes: request.param == "compiled")
    monkeypatch.setattr(jit, "SHARE", 1000)
    monkeypatch.setattr(jit, "thread_count", lambda: 3)
    monkeypatch.setattr(prediction, "SMALLEST", 0)


def bound(symbol, rng, **shapes):
    executor = symbol.simple_bind(mx.cpu(), grad_req="null", **shapes)
    for name, array in (executor.arg_dict | executor.aux_dict).items():
        array[:] = rng.uniform(0.5 if name.endswith("var") else -1, 1, array.shape)
    return executor


def assert_fusion_changes_nothing(executor):
    inputs = executor.arg_arrays + executor.aux_arrays
    before = [array.asnumpy() for array in inputs]
    executor._monitor = None
    fused = [output.asnumpy() for output in executor.forward()]
    np.testing.assert_equal([array.asnumpy() for array in inputs], before)
    executor.set_monitor_callback(lambda name, array: None)  # which sees every node, so none is fused
    for found, output in zip(fused, executor.forward()):
        expected = output.asnumpy()
        np.testing.assert_allclose(found, expected, rtol=0, atol=2e-5 * max(np.nanmax(abs(expected)), 10))


def random_convolution(rng, kind):
    """Options, and the shape of the data."""

    def draw(low, high, count=2):
        return tuple(map(int, rng.integers(low, high + 1, count)))

    (batch,), (channels, filters) = draw(1, 3, 1), draw(1, 40)
    if kind == "winograd":
        channels, filters = (16 * n for n in draw(3, 5))
        return {"kernel": (3, 3), "pad": draw(0, 2), "num_filter": filters}, (batch, channels, *draw(7, 22))
    if kind == "pointwise":
        return {"kernel": (1, 1), "num_filter": filters}, (batch, channels, *draw(1, 30))
    rank = 2 if kind == "depthwise" else draw(1, 3, 1)[0]
    options = {
        "kernel": draw(1, 4, rank),
        "stride": draw(1, 3, rank),
        "dilate": draw(1, 2, rank),
        "pad": draw(0, 3, rank),
    }
    if kind == "grouped":
        channels, filters, options["num_group"] = 2 * channels, 2 * filters, 2
    if kind == "depthwise":
        filters = options["num_group"] = channels
    return options | {"num_filter": filters}, (batch, channels, *draw(7, 9 if rank == 3 else 40, rank))


@pytest.mark.parametrize("kind", ["dense", "pointwise", "depthwise", "grouped", "winograd"])
def test_random_chains(kind):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        options, shape = random_convolution(rng, kind)
        x = mx.sym.Convolution(mx.sym.var("data"), no_bias=rng.random() < 0.5, **options)
        if rng.random() < 0.7:
            x = mx.sym.BatchNorm(x, fix_gamma=rng.random() < 0.3)
        if rng.random() < 0.5:
            x = x + mx.sym.var("other") if seed % 2 else mx.sym.var("other") + x
        x = [x, mx.sym.relu(x), mx.sym.Activation(x, act_type="relu"), mx.sym.clip(x, -1, 2)][rng.integers(4)]
        executor = bound(x, rng, data=shape)
        assert len(executor._plan.fused_steps) == 1
        assert_fusion_changes_nothing(executor)


def test_random_normalizations():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        shape = tuple(map(int, (rng.integers(1, 3), *rng.integers(1, 12, rng.integers(1, 4)))))
        x = mx.sym.BatchNorm(mx.sym.var("data"), fix_gamma=False)
        x = x + mx.sym.var("other") if seed % 2 else x
        assert_fusion_changes_nothing(bound(mx.sym.relu(x) if seed % 3 else x, rng, data=shape))


def test_random_dense_layers():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        width, *shape = map(int, (rng.integers(1, 70), *rng.integers(1, 16, rng.integers(1, 4))))
        x = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=width, no_bias=seed % 4 == 0)
        x = mx.sym.BatchNorm(x) + mx.sym.var("other") if seed % 2 else x
        executor = bound(mx.sym.relu(x), rng, data=tuple(shape))
        assert len(executor._plan.fused_steps) == 1
        assert_fusion_changes_nothing(executor)


def convolved(x, name):
    return mx.sym.Convolution(x, kernel=(3, 3), pad=(1, 1), num_filter=48, name=name)


def test_a_value_with_several_readers_is_not_overwritten():
    data = mx.sym.var("data")
    first = convolved(mx.sym.relu(mx.sym.BatchNorm(data)), "first")
    second = mx.sym.BatchNorm(convolved(mx.sym.relu(first), "second"))
    twice = convolved(first, "twice")
    total = mx.sym.relu(convolved(second + first, "left") + convolved(data, "right"))
    heads = mx.sym.Group([second, mx.sym.relu(second), twice + twice, total + data])
    assert_fusion_changes_nothing(bound(heads, np.random.default_rng(0), data=(2, 48, 12, 12)))


def test_nan_is_not_clipped_away():
    layer = mx.sym.relu(mx.sym.Convolution(mx.sym.var("data"), kernel=(1, 1), num_filter=7))
    executor = bound(layer, np.random.default_rng(0), data=(1, 4, 5, 5))
    executor.arg_dict["data"][0, 0, ::4, ::4] = np.nan
    assert np.isnan(executor.forward()[0].asnumpy()).sum() == 7 * 4


def test_any_write_to_weights_and_statistics_shows_in_the_next_pass():
    layer = mx.sym.BatchNorm(convolved(mx.sym.var("data"), "layer"), fix_gamma=False)
    executor = bound(layer, np.random.default_rng(0), data=(1, 48, 16, 16))
    for array in executor.arg_arrays + executor.aux_arrays:
        executor._monitor = None
        executor.forward()
        array._data[:1] += 1  # behind the back of every NDArray, as through DLPack
        assert_fusion_changes_nothing(executor)


def test_a_derived_array_lasts_until_its_weight_changes_or_goes():
    weight = np.array([1, 2, np.nan], np.float32)
    first = derived(np.multiply, weight, 2)
    assert derived(np.multiply, weight, 2) is first
    weight[:2] = 2, 1
    second = weakref.ref(derived(np.multiply, weight, 2))
    assert second()[:2].tolist() == [4, 2]
    del weight
    assert second() is None


def test_a_monitor_and_the_profiler_see_every_node(tmp_path):
    layer = mx.sym.relu(mx.sym.BatchNorm(convolved(mx.sym.var("data"), "a"), name="b"), name="c")
    executor, seen = bound(layer, np.random.default_rng(0), data=(1, 2, 4, 4)), []
    executor.forward()
    mx.profiler.set_config(profile_all=True, aggregate_stats=True, filename=str(tmp_path / "trace.json"))
    mx.profiler.set_state("run")
    executor.forward()
    mx.profiler.dump()
    assert "BatchNorm" in mx.profiler.dumps(reset=True)
    executor.set_monitor_callback(lambda name, array: seen.append(name))
    executor.forward()
    assert seen == ["a_output", "b_output", "c_output"]
