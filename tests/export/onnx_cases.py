"""Runs a case of the operators' table through ONNX Runtime."""

import numpy as np

import mxparams as mx
from mxparams.export import onnx as target
from mxparams.export.network import Network
from mxparams.export.onnx.tensor import NeedsFixedSize
from tests.ops import running


def check_case(name, case, path, is_open):
    """Compare the exported operator with our own. With `is_open`, every size that can be is left open."""
    with mx.np_shape(case.settings.np_shape):
        symbol = running.symbol_of(mx, name, case)
        inputs = dict(zip(symbol.list_inputs(), case.inputs))
        network = Network(symbol, {}, inputs)
        try:
            target.write(network, path, {key: range(x.ndim * is_open) for key, x in inputs.items()})
        except NeedsFixedSize:
            assert is_open
            return
        actual, expected = target.load(path)(inputs), network.run(inputs)
    assert len(actual) == len(expected)
    for ours, theirs in zip(expected, actual):
        assert (theirs.shape, theirs.dtype) == (ours.shape, ours.dtype), case
        if not network.is_random:
            is_half = any(x.dtype == np.float16 for x in (ours, *case.inputs))
            tolerance = (1e-2 if is_half else 2e-5) * case.settings.tolerance * (ours.dtype.kind == "f")
            np.testing.assert_allclose(theirs, ours, tolerance, tolerance, err_msg=repr(case))
