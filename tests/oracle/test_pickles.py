"""Real MXNet opens and uses what is pickled under the alias."""

from tests.processes import ROOT, run_python

SCRIPT = ROOT / "tests" / "porting" / "pickled.py"


def test_mxnet_uses_our_pickles(run_mxnet, tmp_path):
    run_python("-m", "mxparams", "run", SCRIPT, "write", tmp_path / "ours.gz")
    assert run_mxnet(SCRIPT, "read", tmp_path / "ours.gz") == ""
