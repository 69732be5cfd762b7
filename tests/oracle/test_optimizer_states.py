"""Training that starts here and goes on in MXNet, and the other way round, through `.states` bytes."""

import pickle

import numpy as np

import mxparams as mx
from tests import recorded
from tests.optimizer import cases

# Each program takes over from the other after every step.
ONE_STEP = """
import sys
import mxnet as mx
from tests.optimizer.cases import relay
relay(mx, sys.argv[1], int(sys.argv[2]))
"""


def test_each_side_goes_on_from_the_others_states(run_mxnet, tmp_path):
    path = tmp_path / "relay"
    for step in range(0, 6, 2):
        cases.relay(mx, path, step)
        run_mxnet(ONE_STEP, path, step + 1)
    expected = recorded.read(cases.RECORDED)
    for label, (_, values) in pickle.loads(path.read_bytes()).items():
        tolerance = 1e-3 if cases.CASES[label][2] == "float16" else 1e-5
        np.testing.assert_allclose(values, expected[label], tolerance, tolerance, err_msg=label)
