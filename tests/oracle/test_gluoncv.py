"""The published GluonCV gives MXNet's results. Both sides need it installed, and no PyTorch."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.processes import run_python

pytestmark = pytest.mark.skipif(not find_spec("gluoncv"), reason="gluoncv is not installed")

SCRIPT = Path(__file__).with_name("gluoncv_runs.py")
DETECTORS = ["ssd_512_mobilenet1.0_voc", "yolo3_mobilenet1.0_voc", "faster_rcnn_resnet50_v1b_voc"]


def assert_same_detections(ours, theirs):
    """Rounding swaps detections whose scores nearly tie, even between two runs of MXNet."""
    assert (theirs[:, 0] >= 0).sum() >= 50
    np.testing.assert_allclose(ours[:, 1], theirs[:, 1], 1e-4, 1e-6)
    for first, second in [(ours, theirs), (theirs, ours)]:
        distances, _ = KDTree(first).query(second, p=np.inf)
        assert distances.max() < 0.01  # pixels


@pytest.mark.parametrize("name", [*DETECTORS, "fcn_resnet50_voc", "simple_pose_resnet18_v1b"])
def test_model(name, run_mxnet, tmp_path):
    run_mxnet(SCRIPT, name, "theirs.npz", cwd=tmp_path)
    run_python("-m", "mxparams", "run", SCRIPT, name, "ours.npz", cwd=tmp_path)
    (tmp_path / "weights.params").unlink()
    ours, theirs = (dict(np.load(tmp_path / f"{side}.npz")) for side in ("ours", "theirs"))
    assert ours.keys() == theirs.keys()
    for key, expected in theirs.items():
        assert np.ptp(expected) > 0, f"{key} is constant, and so shows nothing"
        assert ours[key].shape == expected.shape
        if key == "losses":
            np.testing.assert_allclose(ours[key][0], expected[0], 1e-4)
            # The step lowers the total and the class loss by about a tenth, and the box loss by 40%.
            # After it, MXNet with and without MKL-DNN differs by up to 0.3% in those and 2% in this.
            np.testing.assert_allclose(ours[key][1, :2], expected[1, :2], 0.01)
            np.testing.assert_allclose(ours[key][1, 2], expected[1, 2], 0.04)
        elif name in DETECTORS:
            assert_same_detections(ours[key], expected)
        else:
            np.testing.assert_allclose(ours[key], expected, 1e-3, 1e-4 * abs(expected).max(), err_msg=key)
