from pathlib import Path

import pytest

import mxparams as mx
from mxparams.ops import thresholds
from mxparams.ops.declaration import Operator
from mxparams.ops.kernels import table
from tests.cuda import host


def pytest_addoption(parser):
    parser.addoption("--need-gpu", action="store_true", help="fail at once if there is no usable GPU")
    parser.addoption("--host-cuda", action="store_true", help="run CuPy on two GPUs made of the host")


def pytest_configure(config):
    if config.getoption("--host-cuda"):
        host.install()
    if (config.getoption("--need-gpu") or config.getoption("--host-cuda")) and not mx.num_gpus():
        from mxparams.executor.devices import find_gpus

        raise pytest.UsageError(f"there is no GPU to test on: {find_gpus().reason}")


def pytest_ignore_collect(collection_path, config):
    """The tests in cuda/ need a GPU or the host layer, and those in cuda/counted/ the latter."""
    if config.getoption("--host-cuda"):
        return None
    folder = "cuda/counted" if config.getoption("--need-gpu") else "cuda"
    return collection_path == Path(__file__).parent / folder or None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    host.record.clear()
    try:
        return (yield)
    except host.Unavailable as error:
        pytest.skip(str(error))


def pytest_generate_tests(metafunc):
    """A test that takes `ctx` runs on the CPU, and on each GPU that is present."""
    if "ctx" in metafunc.fixturenames:
        metafunc.parametrize("ctx", [mx.cpu(), *map(mx.gpu, range(min(mx.num_gpus(), 2)))], ids=str)


@pytest.fixture(autouse=True)
def _fresh_start():
    """Seeds and automatic names start alike in every test, whatever ran before."""
    mx.random.seed(0)
    with mx.name.NameManager():
        yield


def _forget_calls():
    classes = [Operator]
    for cls in classes:
        classes += cls.__subclasses__()
        for op in getattr(cls, "_configured", {}).values():
            op.calls.clear()
    for kernel in table.CPU + table.CUDA:
        kernel.primitive._prepared.clear()


@pytest.fixture
def patch_executor(monkeypatch):
    """`monkeypatch.setattr` for what goes into a prepared call, which the executor keeps for good."""

    def patch(*arguments):
        monkeypatch.setattr(*arguments)
        _forget_calls()

    yield patch
    _forget_calls()


@pytest.fixture
def set_fast(patch_executor):
    """Changes `MXPARAMS_FAST`, which a process reads only once."""
    return lambda mode: patch_executor(thresholds, "mode", lambda: mode)
