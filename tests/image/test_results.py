"""With the same seeds, pictures come out as MXNet's do."""

import re

import numpy as np
import pytest

import mxparams as mx
from tests import recorded
from tests.image.cases import CASES, RECORDED, observe

EXPECTED = recorded.read(RECORDED)
# OpenCV's versions round cubic interpolation and warps differently, by a grey level or a few.
INTERPOLATED = re.compile("inter_method': [^0]|rotate|ImageDetIter")


@pytest.mark.parametrize("name", CASES)
def test_gives_mxnets_pictures(name, pictures):
    (forms, values), (expected_forms, expected) = zip(*observe(mx, name)), zip(*EXPECTED[name])
    assert forms == expected_forms
    for form, ours, theirs in zip(forms, values, expected):
        is_picture = form.count(",") == 3 and INTERPOLATED.search(name)
        np.testing.assert_allclose(ours, theirs, atol=1 if is_picture else 2e-3)
