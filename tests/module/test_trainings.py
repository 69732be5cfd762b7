import numpy as np
import pytest

import mxparams as mx
from tests import recorded
from tests.module import cases


@pytest.mark.parametrize("label", cases.CASES)
@pytest.mark.filterwarnings("ignore:FeedForward")
def test_training_follows_mxnets(label):
    ours, theirs = cases.run(mx, label), recorded.read(cases.RECORDED)[label]
    assert ours.pop("log", None) == theirs.pop("log", None)
    assert set(ours) == set(theirs)
    for name, expected in theirs.items():
        np.testing.assert_allclose(ours[name], expected, 1e-4, 1e-5, err_msg=name)
