from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from tests.frontend import numpy_scenarios  # noqa: F401  (it adds to them)
from tests.frontend.scenarios import SCENARIOS, plain
from tests.ops import golden_files

RECORDED = golden_files.loads(Path(__file__).with_name("recorded.json").read_text())


def assert_same(ours, theirs, place):
    ours = np.asarray(ours) if isinstance(ours, np.ndarray) else ours  # one element comes in a subclass
    assert type(ours) is type(theirs), place
    if isinstance(theirs, np.ndarray):
        np.testing.assert_allclose(ours, theirs, 1e-5, err_msg=place)
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), place
    elif isinstance(theirs, dict | list):
        keys = theirs.keys() if isinstance(theirs, dict) else range(len(theirs))
        assert len(ours) == len(theirs), f"{place}: {ours} != {theirs}"
        for key in keys:
            assert_same(ours[key], theirs[key], f"{place}[{key!r}]")
    else:
        assert ours == theirs, place


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_result_is_mxnets(name):
    assert_same(plain(mx, SCENARIOS[name](mx)), RECORDED[name], name)
