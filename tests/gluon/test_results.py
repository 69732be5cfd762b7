"""Names, reprs, outputs, gradients and trained weights are those that MXNet gave."""

import numpy as np
import pytest

import mxparams as mx
from tests import recorded
from tests.gluon import cases

MXNET = recorded.read(cases.RECORDED)
MODES = pytest.mark.parametrize("hybrid", [False, True], ids=["eager", "hybridized"])


def assert_same(ours, theirs):
    assert ours[0] == theirs[0]
    np.testing.assert_allclose(ours[1], theirs[1], 2e-4, 2e-5)


@MODES
@pytest.mark.parametrize("label", cases.LAYERS | cases.COMPOSITES)
def test_block(label, hybrid, ctx):
    with ctx:
        assert_same(cases.run_block(mx, label, hybrid), MXNET["blocks"][label])


@MODES
@pytest.mark.parametrize("label", cases.LOSSES)
def test_loss(label, hybrid, ctx):
    if hybrid and label == "sdml":
        with pytest.raises(mx.MXNetError, match="cannot be hybridized"):
            cases.run_loss(mx, label, hybrid)
        return
    with ctx:
        assert_same(cases.run_loss(mx, label, hybrid), MXNET["losses"][label])


@pytest.mark.parametrize("label", cases.TRAININGS)
def test_training(label):
    np.testing.assert_allclose(cases.run_training(mx, label), MXNET["trainings"][label], 1e-4, 1e-6)


@pytest.mark.parametrize("name", cases.ZOO)
def test_zoo_structure(name):
    assert cases.zoo_digest(mx, name) == MXNET["zoo"][name]
