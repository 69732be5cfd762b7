"""The published GluonCV gives MXNet's results. It must be installed on both sides, and PyTorch must not be."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from tests.processes import run_python

pytestmark = pytest.mark.skipif(not find_spec("gluoncv"), reason="gluoncv is not installed")

SCRIPT = Path(__file__).with_name("gluoncv_runs.py")
DETECTORS = ["ssd_512_mobilenet1.0_voc", "yolo3_mobilenet1.0_voc", "faster_rcnn_resnet50_v1b_voc"]


@pytest.mark.parametrize("name", [*DETECTORS, "fcn_resnet50_voc", "simple_pose_resnet18_v1b"])
def test_model(name, run_mxnet, tmp_path):
    run_mxnet(SCRIPT, name, "theirs.npz", cwd=tmp_path)
    run_python("-m", "mxparams", "run", SCRIPT, name, "ours.npz", cwd=tmp_path)
    (tmp_path / "weights.params").unlink()
    ours, theirs = (dict(np.load(tmp_path / f"{side}.npz")) for side in ("ours", "theirs"))
    assert ours.keys() == theirs.keys()
    for key, expected in theirs.items():
        assert np.ptp(expected) > 0, f"{key} is constant, and so shows nothing"
        np.testing.assert_allclose(ours[key], expected, 1e-3, 1e-4 * abs(expected).max(), err_msg=key)
