"""Cards that fail, forks, and what the host layer catches."""

import cupy
import numpy as np
import pytest

import mxparams as mx
from mxparams import _gpus
from mxparams.executor import devices
from mxparams.ops.tensor.copying import Copy
from tests.cuda.host import record

FULL = cupy.cuda.runtime.CUDARuntimeError(2)
TOO_OLD = RuntimeError("nvrtc: error: invalid value for --gpu-architecture (-arch)")


@pytest.mark.parametrize(
    ("error", "advice"), [(FULL, "its memory is full"), (TOO_OLD, "card is not supported")]
)
def test_one_bad_card_does_not_hide_the_other(error, advice, monkeypatch, request):
    def empty(*arguments, working=cupy.empty):
        if cupy.cuda.Device().id == 0:
            raise error
        return working(*arguments)

    monkeypatch.setattr(cupy, "empty", empty)
    monkeypatch.setattr(devices, "_devices", {})
    _gpus.find_gpus.cache_clear()
    request.addfinalizer(_gpus.find_gpus.cache_clear)
    assert mx.num_gpus() == 2
    assert devices.device_of(mx.gpu(1)).kind == "cuda"
    with pytest.raises(mx.MXNetError, match=rf"gpu\(0\) cannot be used.*{advice}"):
        devices.device_of(mx.gpu(0))


def test_a_forked_worker_leaves_cuda_alone(monkeypatch):
    mx.nd.random.uniform(shape=2, ctx=mx.gpu(mx.num_gpus() - 1))
    monkeypatch.setattr("cupy_backends.cuda.libs.curand.destroyGenerator", record.waits.append)
    record.clear()

    def calls_so_far(_):
        mx.nd.waitall()
        return len(record.waits)

    def loaded(transform):
        data = mx.gluon.data.SimpleDataset([0]).transform(transform)
        return [batch.asscalar() for batch in mx.gluon.data.DataLoader(data, 1, num_workers=1)]

    assert loaded(calls_so_far) == [0]
    with pytest.raises(mx.MXNetError, match="forked after CUDA had started"):
        loaded(lambda _: mx.nd.ones(1, mx.gpu()))


def test_a_stray_numpy_array_in_an_operator_is_caught(patch_executor):
    patch_executor(Copy, "forward", lambda self, xp, data: data * np.ones(2))
    with pytest.raises(TypeError):
        mx.nd.identity(mx.nd.ones(2, mx.gpu()))


def test_source_that_only_the_host_accepts_is_caught():
    kernel = cupy.ElementwiseKernel("", "float32 x", "x = float16(1.0f) + M_PI", "mxparams_wrong")
    with pytest.raises(cupy.cuda.compiler.CompileException):
        kernel(cupy.ones(1, "float32"))
