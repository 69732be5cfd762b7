"""Every ONNX rule, on the operators' table of cases, in ONNX Runtime."""

import os
import re

import numpy as np
import pytest

import mxparams as mx
from mxparams.export import onnx as target
from mxparams.export.network import Network
from mxparams.export.onnx.table import rule_for
from mxparams.export.onnx.tensor import NeedsFixedSize
from mxparams.ops import registry
from mxparams.ops.errors import Unsupported
from tests.ops import running, table

MORE_DRAWS = int(os.environ.get("DRAWS", "0"))  # `make test-export` sets it
NAMES = [name for name, row in table.rows().items() if row.has_symbol and rule_for(registry.lookup(name))]
REFUSED_OPTIONS = "warp|projection_size|clipping|position_sensitive|singular values|mode (symmetric|m..imum)"
# The differences that the manual lists.
PASSES_OVER_NAN = (
    "max min _np_max _np_min argmax argmin sort argsort topk _contrib_AdaptiveAvgPooling2D".split()
)
EMPTY_REGION = ("_contrib_ROIAlign", "edge 3")
ROUNDS_TIES = ("_contrib_quantized_batch_norm", "_contrib_quantized_conv")  # so they may differ by a step


def results(name, case, path, is_open):
    """ONNX Runtime's outputs, ours, and whether they are random. With `is_open` no size is fixed."""
    with mx.np_shape(case.settings.np_shape):
        symbol = running.symbol_of(mx, name, case)
        inputs = dict(zip(symbol.list_inputs(), case.inputs))
        network = Network(symbol, {}, inputs)
        target.write(network, path, {key: range(x.ndim * is_open) for key, x in inputs.items()})
        return target.load(path)(inputs), network.run(inputs), any(network.random_outputs)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", NAMES)
def test_a_rule_gives_our_result(name, tmp_path):
    compared = 0
    for label, case in (table.recorded_cases(name) | table.drawn(name, range(MORE_DRAWS))).items():
        has_nan = any(x.dtype.kind == "f" and np.isnan(x).any() for x in case.inputs)
        if (has_nan and name in PASSES_OVER_NAN) or (name, label) == EMPTY_REGION:
            continue
        for is_open in (False, True):
            try:
                actual, expected, is_random = results(name, case, tmp_path / "case.onnx", is_open)
            except NeedsFixedSize:
                assert is_open, case
            except Unsupported as error:
                assert re.search(REFUSED_OPTIONS, str(error)), case
            else:
                assert [(y.shape, y.dtype) for y in actual] == [(y.shape, y.dtype) for y in expected], case
                for theirs, ours in zip(actual, expected) if not is_random else ():
                    is_half = any(x.dtype == np.float16 for x in (ours, *case.inputs))
                    tolerance = (
                        (1e-2 if is_half else 2e-5) * case.settings.tolerance * (ours.dtype.kind == "f")
                    )
                    room = 1 if name in ROUNDS_TIES and ours.dtype.kind != "f" else tolerance
                    np.testing.assert_allclose(theirs, ours, tolerance, room, err_msg=f"{label}: {case}")
                compared += 1
    assert compared


@pytest.mark.parametrize(
    ("make", "mean", "deviation"),
    [
        (lambda x: mx.sym.random.uniform_like(x, low=1, high=4), 2.5, 0.75**0.5),
        (lambda x: mx.sym.random.normal_like(x, loc=-1, scale=2), -1, 2),
        (lambda x: mx.sym.Dropout(x, p=0.2, mode="always"), 1, 0.5),
        (lambda x: mx.sym.sample_multinomial(x.slice_axis(1, 0, 4) / 4, shape=200), 1.5, 1.25**0.5),
    ],
)
def test_random_numbers_have_their_distribution(make, mean, deviation, tmp_path):
    ones = np.ones((200, 200), "float32")
    mx.export.export(make(mx.sym.var("data")), tmp_path / "random.onnx", ones)
    (samples,) = target.load(tmp_path / "random.onnx")({"data": ones})
    np.testing.assert_allclose([samples.mean(), samples.std()], [mean, deviation], atol=0.07)
