"""With the same seeds, pictures come out as MXNet's do."""

import numpy as np
import pytest

import mxparams as mx
from tests import recorded
from tests.image.cases import CASES, RECORDED, observe

EXPECTED = recorded.read(RECORDED)


@pytest.mark.parametrize("name", CASES)
def test_gives_mxnets_pictures(name, pictures):
    (forms, values), (expected_forms, expected) = zip(*observe(mx, name)), zip(*EXPECTED[name])
    assert forms == expected_forms
    np.testing.assert_allclose(values, expected, atol=2e-3)
