import json
from importlib import import_module
from pathlib import Path

import pytest

import mxparams as mx
from mxparams.ops.errors import LeftOut

RECORDED = json.loads((Path(mx.__file__).parent / "_porting" / "mxnet_names.json").read_text())["modules"]


def test_each_name_of_mxnet_is_there_or_says_that_it_is_not():
    silent, tried = [], 0
    for path, names in RECORDED.items():
        try:
            module = import_module(f"mxparams.{path}".rstrip("."))
        except ModuleNotFoundError:
            continue
        for name in names.split():
            tried += 1
            try:
                getattr(module, name)
            except LeftOut:
                pass
            except AttributeError:
                silent.append(f"{path}.{name}")
    assert silent == [] and tried > 3000


@pytest.mark.parametrize(
    ("module", "name"), [(mx, "tvmop"), (mx.sym, "register"), (mx.test_utils, "check_speed")]
)
def test_a_missing_name_is_told_from_a_misspelt_one(module, name):
    with pytest.raises(AttributeError, match=f"{name} is in MXNet 1.9.1, but mxparams does not have it"):
        getattr(module, name)
    with pytest.raises(AttributeError, match="has no attribute"):
        getattr(module, name + "z")
    assert not hasattr(module, name)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("import mxnet.misc", "mxnet.misc is in MXNet 1.9.1, but mxparams does not have it"),
        ("from mxnet import misc", "mxnet.misc is in MXNet 1.9.1"),
        ("from mxnet.contrib.amp.lists import symbol_bf16", "mxnet.contrib.amp.lists.symbol_bf16 is in"),
        ("import mxnet.miscz", "No module named 'mxnet.miscz'"),
    ],
)
def test_a_missing_module_is_told_from_a_misspelt_one(statement, message, python):
    _, _, errors = python("-c", f"import mxparams; mxparams.install(); {statement}")
    assert errors.splitlines()[-1].startswith(f"ModuleNotFoundError: {message}")


def test_the_c_library_can_be_imported_but_not_used():
    from mxparams.base import _LIB

    with pytest.raises(mx.MXNetError, match="_LIB.MXNotifyShutdown is not supported: .* C library"):
        _LIB.MXNotifyShutdown()
