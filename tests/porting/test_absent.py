import json
from importlib import import_module
from pathlib import Path

import pytest

import mxparams as mx
from mxparams.ops.errors import LeftOut

RECORDED = json.loads((Path(mx.__file__).parent / "porting" / "mxnet_names.json").read_text())["modules"]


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


@pytest.mark.parametrize(("module", "name"), [(mx, "tvmop"), (mx.sym, "np"), (mx.test_utils, "has_tvm_ops")])
def test_a_missing_name_is_told_from_a_misspelt_one(module, name):
    with pytest.raises(AttributeError, match=f"{name} is in MXNet 1.9.1, but mxparams does not have it"):
        getattr(module, name)
    with pytest.raises(AttributeError, match="has no attribute"):
        getattr(module, name + "z")
    assert not hasattr(module, name)
