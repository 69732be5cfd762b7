from pathlib import Path

import pytest

import mxparams as mx


def pytest_addoption(parser):
    parser.addoption("--need-gpu", action="store_true", help="fail at once if there is no usable GPU")
    parser.addoption("--stand-in", action="store_true", help="test the GPU path on an imitation of CuPy")


def pytest_configure(config):
    if config.getoption("--stand-in"):
        from tests.cuda import stand_in

        stand_in.install()
    if config.getoption("--need-gpu") and not mx.num_gpus():
        from mxparams.executor.devices import find_gpus

        raise pytest.UsageError(f"there is no GPU to test on: {find_gpus().reason}")


def pytest_ignore_collect(collection_path, config):
    """The tests in cuda/ need the stand-in."""
    is_cuda = collection_path == Path(__file__).with_name("cuda")
    return True if is_cuda and not config.getoption("--stand-in") else None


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
