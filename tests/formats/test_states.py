import os
import pickle
import pickletools

import numpy as np
import pytest

from mxparams import MXNetError
from mxparams._formats import params, states
from tests.formats.cases import MATRIX, SAMPLES
from tests.formats.stand_ins import CLASSES, PATHS, Optimizer


def check(loaded):
    arrays, optimizer = loaded
    np.testing.assert_array_equal(params.record_from_bytes(arrays[0].handle).values, MATRIX)
    assert arrays["fc_bias"] is None
    assert (optimizer.momentum, type(optimizer.momentum)) == (0.5, np.float32)
    assert (optimizer.milestones.tolist(), optimizer.lr_scheduler.step) == ([3, 6], 2)
    assert optimizer._index_update_count is optimizer._all_index_update_counts[0]


@pytest.mark.parametrize("protocol", [0, 2, 4])
def test_reads_mxnet_pickles(protocol):
    check(states.load(SAMPLES / f"protocol{protocol}.states", CLASSES))


def test_writes_only_names_that_mxnet_and_its_numpy_have():
    data = states.dumps(states.load(SAMPLES / "protocol4.states", CLASSES), PATHS)
    named = {name.replace(" ", ".") for code, name, _ in pickletools.genops(data) if code.name == "GLOBAL"}
    assert named == {*CLASSES, "numpy.core.multiarray.scalar", "numpy.core.multiarray._reconstruct"}
    assert b"_core" not in data
    check(states.loads(data, CLASSES))


def test_a_function_that_the_file_names_is_not_called(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(MXNetError, match=r"refusing to load '\w+\.mkdir'"):
        states.loads(pickle.dumps({0: MakesFolder()}), CLASSES)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x80\x02cmxnet.optimizer.optimizer\nSGD\nN}Vlr\nK\x01s\x86b.", "change a class"),
        (b"\x80\x02cbuiltins\nbytearray\n\x8a\x06\0\0\0\0\0\x01\x85R.", "expected bytes, found int"),
        (b"\x80\x05\x96" + (2**50).to_bytes(8, "little") + b".", "truncated"),
        (pickle.dumps(np.array([None]), 4), "only numbers"),
    ],
)
def test_refusals(data, cause):
    with pytest.raises(MXNetError, match=cause):
        states.loads(data, CLASSES)
    assert not hasattr(Optimizer, "lr")
