"""The fallback from a GPU to the CPU. It is settled once in a process, so each test starts its own."""

import pytest

import mxparams as mx
from tests.processes import run_python

PRELUDE = """
import sys, warnings
sys.modules["cupy"] = None  # as if it were not installed
import mxparams as mx

def refusal(function):
    try:
        function()
    except mx.MXNetError as error:
        return str(error)
"""


def run(source, **environment):
    return run_python("-c", PRELUDE + source, **environment)


def test_the_first_gpu_runs_on_numpy_with_one_warning():
    run("""
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    x = mx.nd.ones(2, mx.gpu(0)) + mx.nd.array([1, 2], mx.gpu())
[warning] = caught
assert "gpu(0) runs on the CPU: CuPy is not installed" in str(warning.message)
assert (x.context, x.asnumpy().tolist(), mx.num_gpus()) == (mx.gpu(0), [2, 3], 0)
assert "there is no gpu(1)" in refusal(lambda: mx.nd.ones(2, mx.gpu(1)))
assert "lhs is on gpu(0), but rhs is on cpu(0)" in refusal(lambda: x + mx.nd.ones(2))
assert not mx.GpuRmsprop(mx.RmspropParams()).is_gpu_available()
""")


@pytest.mark.parametrize("count", [0, 3])
def test_the_setting_says_how_many_ids_fall_back(count):
    source = "print([refusal(lambda: mx.nd.ones(1, mx.gpu(i))) is None for i in range(4)])"
    assert run(source, MXPARAMS_FALLBACK_GPUS=str(count)).strip() == str([i < count for i in range(4)])


def test_a_bad_setting_is_named():
    printed = run("print(refusal(lambda: mx.nd.ones(1, mx.gpu())))", MXPARAMS_FALLBACK_GPUS="all")
    assert "MXPARAMS_FALLBACK_GPUS must be a number of GPUs, but it is 'all'" in printed


def test_a_with_block_sets_the_default(ctx):
    with ctx:
        x = mx.nd.ones(1)
        assert mx.current_context() == x.context == ctx
    assert type(x._data).__module__.partition(".")[0] == {"cpu": "numpy", "gpu": "cupy"}[ctx.device_type]
    assert mx.current_context() == mx.cpu()


@pytest.mark.parametrize(
    ("failure", "remedy"),
    [
        ("cudaErrorInsufficientDriver: CUDA driver version is insufficient", "update NVIDIA's driver"),
        ("cudaErrorNoDevice: no CUDA-capable device is detected", "CUDA_VISIBLE_DEVICES"),
        ("Failure finding libnvrtc.so.13", "cupy-cuda13x[ctk]"),
    ],
)
def test_a_broken_cupy_gives_its_reason_and_the_remedy(failure, remedy):
    printed = run(f"""
from unittest.mock import MagicMock
cupy = sys.modules["cupy"] = MagicMock(**{{"cuda.runtime.getDeviceCount.return_value": 1}})
failing = cupy.ElementwiseKernel if "nvrtc" in {failure!r} else cupy.cuda.runtime.getDeviceCount
failing.side_effect = RuntimeError({failure!r})
with warnings.catch_warnings(record=True) as caught:
    assert (mx.nd.ones(1, mx.gpu()) + 1).asscalar() == 2
print(*(warning.message for warning in caught))
""")
    assert printed.count("runs on the CPU") == 1
    assert failure in printed
    assert remedy in printed
