"""Our CUDA kernels: each agrees with its plain operator, and compiles as CuPy would compile it."""

import json

import numpy as np
import pytest

import mxparams as mx
from mxparams.ops import registry
from mxparams.ops.kernels.cuda import layers, windows
from tests.cuda.stand_in import device
from tests.ops import running, table
from tests.ops.table import FLOATS, Case
from tests.processes import run_python

FUSED = sorted(
    {form.name for form in registry.kernels("cuda") if ".kernels." in form.__module__} & {*table.rows()}
)
UNIT = np.linspace(-1, 1, 72, dtype="float32").reshape(2, 4, 3, 3)
# What the table's draws may miss.
MORE_CASES = {
    "Activation": [Case(UNIT, act_type=kind) for kind in layers._ACTIVATIONS],
    "LeakyReLU": [Case(UNIT, act_type=kind) for kind in ("leaky", "elu", "gelu")],
    "MakeLoss": [Case(UNIT, normalization="valid")],
    "softmax": [Case(UNIT, axis=1, temperature=2)],
    "log_softmax": [Case(UNIT)],
    "Pooling": [Case(UNIT, kernel=(2, 2), pad=(1, 0), pool_type=kind) for kind in ("max", "avg")],
    "Convolution": [
        Case(
            UNIT,
            UNIT[0, :, None],
            kernel=(3, 3),
            pad=(1, 2),
            stride=(2, 1),
            num_filter=4,
            num_group=4,
            no_bias=True,
        )
    ],
    "RNN": [
        Case(
            UNIT[0],
            np.cos(np.arange(14 * gates, dtype="float32")),
            *[UNIT[0, :1, :, :2]] * states,
            mode=mode,
            state_size=2,
            num_layers=1,
        )
        for mode, gates, states in (("lstm", 4, 2), ("gru", 3, 1))
    ],
}


def in_each_dtype(name):
    """The cases with the dtype of their data replaced, where the operator allows that."""
    for case in [*table.drawn(name, range(3)).values(), *MORE_CASES.get(name, [])]:
        for dtype in FLOATS:
            inputs = [x.astype(dtype) if x.dtype == case.inputs[0].dtype else x for x in case.inputs]
            yield Case(*inputs, **case.options).but(**vars(case.settings))


def results(name, case, ctx):
    """An update of one weight is run in place, as the optimizers run it."""
    if "multi" in name or not name.endswith("_update"):
        return running.run_eagerly(mx, name, case, ctx)
    inputs = running.arrays_of(mx, case, ctx)
    running.call_eagerly(mx, name, inputs, case.options | {"out": inputs[0]})
    return {"outputs": [array.asnumpy() for array in inputs]}


def compare_with_plain(name):
    """The dtypes in which kernels ran."""
    seen = set()
    for case in in_each_dtype(name):
        try:
            plain = results(name, case, mx.cpu())
        except mx.MXNetError as error:
            assert "dtype" in str(error)
            continue
        before = len(device.launches)
        found = results(name, case, mx.gpu(1))
        if not case.options.get("p") and case.options.get("act_type") != "rrelu":  # those draw other numbers
            running.assert_same(found, plain, case, name)
        seen |= {case.inputs[0].dtype.name} if len(device.launches) > before else set()
    return seen


@pytest.mark.parametrize("part", range(2))
def test_kernels_agree_with_the_plain_operators_and_compile(part, tmp_path):
    device.launches.clear()
    for name in FUSED[part::2]:
        assert compare_with_plain(name) >= (
            {"float32"} if "mp_" in name or name == "Embedding" else set(FLOATS)
        ), name
    compile_launches(tmp_path)


def test_gpu_rmsprop_and_wide_indices_compile(tmp_path, monkeypatch):
    device.launches.clear()
    monkeypatch.setattr(windows, "NARROW_LIMIT", 0)
    for name in ("Convolution", "Pooling", "col2im"):
        compare_with_plain(name)
    sources = [launch["options"]["preamble"] for launch in device.launches]
    assert {launch["name"].removeprefix("mxparams_") for launch in device.launches} == set(windows._BODIES)
    assert all("typedef long long I" in source for source in sources)
    for dtype in FLOATS:
        for centered, momentum in ((False, 0), (True, 0), (False, 0.9), (True, 0.9)):
            weight, before = mx.nd.ones(3, mx.gpu(), dtype), len(device.launches)
            mx.GpuRmsprop(centered=centered, momentum=momentum).step(weight, weight.copy())
            assert len(device.launches) == before + 1
    compile_launches(tmp_path)


def compile_launches(folder):
    distinct = {json.dumps(launch) for launch in device.launches}
    (folder / "launches.json").write_text(f"[{', '.join(sorted(distinct))}]")
    run_python("-m", "tests.cuda.real_cupy", "compile", folder / "launches.json")


def test_a_wrong_sign_in_a_kernel_is_caught(monkeypatch):
    owns_window, arrays, before, at_tap, after = windows._BODIES["col2im"]
    monkeypatch.setitem(
        windows._BODIES, "col2im", (owns_window, arrays, before, at_tap.replace("+=", "-="), after)
    )
    monkeypatch.setattr(windows, "_window_kernel", windows._window_kernel.__wrapped__)
    with pytest.raises(AssertionError, match="Not equal to tolerance"):
        compare_with_plain("col2im")


def test_source_that_only_the_host_accepts_is_caught(tmp_path):
    import cupy

    device.launches.clear()
    cupy.ElementwiseKernel("", "T x", "x = x > 0 ? x : 0", "ambiguous")(cupy.ones(1, "float16"))
    with pytest.raises(AssertionError, match="CompileException"):
        compile_launches(tmp_path)
