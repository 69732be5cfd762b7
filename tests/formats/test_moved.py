"""Pickles that the release wrote load, in a fresh process, although their modules have moved."""

from pathlib import Path

from tests.processes import run_python

RELEASED = Path(__file__).parent / "released"


def test_initializers():
    program = """
import pickle, sys
*plain, mixed, load = pickle.load(open(sys.argv[1], "rb"))
from mxparams import init, nd
fused = init.FusedRNN(init.One(), 2, 1, "lstm")
assert plain == [init.Uniform(0.5), init.Xavier(magnitude=2), init.Constant(3), init.LSTMBias(2), fused]
for initializer, name in (mixed, "b_weight"), (load, "a_weight"):
    initializer.apply(name, array := nd.zeros(2))
    assert array.asnumpy().tolist() == [1, 1]
"""
    run_python("-c", program, RELEASED / "initializers.pickle")
