"""The shape of the package: what is shipped, what imports what, and what importing costs."""

import configparser

import pytest

import mxparams as mx
from tests.processes import ROOT, run_python

SOURCES = [path for top in ("mxparams", "ops") for path in (ROOT / top).rglob("*.py")]


def module_of(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return parts[1:] if parts[0] == "mxparams" else parts


def test_every_package_is_shipped():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    found = {".".join(("mxparams", *module_of(path)[:-1])) for path in SOURCES}
    assert set(setup["options"]["packages"].split()) == found


@pytest.mark.parametrize("name", dir(mx))
def test_every_top_level_name_exists(name):
    assert hasattr(mx, name)


def test_a_plain_import_loads_and_changes_nothing_else():
    run_python(
        "-c",
        """
import os, sys
before = list(sys.meta_path), list(sys.path), dict(os.environ)
import mxparams
assert not {"numpy", "mxnet"} & set(sys.modules)
mxparams.nd.ones(2) + 1
assert not {"scipy", "cupy", "attrs", "mxnet", "numba", "mxparams.module"} & set(sys.modules)
assert before == (sys.meta_path, sys.path, os.environ)
assert "int" not in vars(sys.modules["numpy"])
""",
    )


def test_absent_parts_import_and_say_so_when_used():
    from mxparams import rtc
    from mxparams.contrib.quantization import quantize_model
    from mxparams.notebook import callback

    class Kernel(rtc.CudaKernel):
        pass

    assert not isinstance(mx.nd.ones(1), rtc.CudaKernel)
    uses = {
        "callback.PandasLogger": callback.PandasLogger,
        "CudaKernel": Kernel,
        "quantize_model": quantize_model,
    }
    for name, use in (uses | {"rtc.size": lambda: rtc.size * 2}).items():
        with pytest.raises(mx.MXNetError, match=f"{name}.* not supported"):
            use()


def test_runtime_features():
    features = mx.runtime.Features()
    assert features.is_enabled("cuda") == (mx.num_gpus() > 0)
    assert not features.is_enabled("MKLDNN")
    with pytest.raises(RuntimeError, match="WARP"):
        features.is_enabled("WARP")
