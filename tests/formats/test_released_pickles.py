"""Pickles that the release wrote open, although their modules have moved."""

import pickle
from pathlib import Path

import mxparams as mx
from tests.processes import run_python

OPEN_HELPERS = """
import pickle, sys
header, error, uniform, isnan, split_v2, normal = pickle.load(open(sys.argv[1], "rb"))
import mxparams as mx
assert type(header) is mx.recordio.IRHeader and header == (0, 3.0, 7, 0)
assert isinstance(error, FileNotFoundError) and "missing.params" in str(error)
assert uniform(shape=3).shape == (3,) and len(split_v2(mx.nd.ones(4), 2)) == 2
assert isnan(mx.nd.array([float("nan")])).asscalar() == 1
assert isinstance(normal(shape=2), mx.sym.Symbol)
"""


def test_headers_errors_and_functions():
    run_python("-c", OPEN_HELPERS, str(Path(__file__).parent / "released" / "helpers.pickle"))


def test_a_trainer_that_has_saved_a_checkpoint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    net, trainer = pickle.loads((Path(__file__).parent / "released" / "trainer.pickle").read_bytes())
    with mx.autograd.record():
        loss = net(mx.nd.ones((1, 1)))
    loss.backward()
    trainer.step(1)
    assert net.weight.data().asscalar() == 0.5
    assert Path(trainer.save_checkpoint("run", net)).exists()
