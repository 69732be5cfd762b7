"""Every operator on unusual inputs: a GPU gives what the CPU gives, or refuses what that refuses."""

import numpy as np
import pytest

import mxparams as mx
from mxparams.ops import registry
from tests.ops import running, table


def with_nan(x):
    return np.where(np.arange(x.size).reshape(x.shape) == x.size // 2, np.nan, x).astype(x.dtype)


EDGES = {
    "nan": lambda first, *rest: [with_nan(first), *rest],
    "large": lambda first, *rest: [first * first.dtype.type(3e4), *rest],
    "integers": lambda *inputs: [
        (x * 3).astype("int32") if x.dtype == inputs[0].dtype else x for x in inputs
    ],
    "empty": lambda *inputs: [x[:0] if x.shape[:1] == inputs[0].shape[:1] and x.ndim else x for x in inputs],
}


def outcome(name, case, ctx):
    try:
        return running.run_eagerly(mx, name, case, ctx)
    except mx.MXNetError as error:
        return error


def plain_case(name):
    cases = table.drawn(name, range(4)).values()
    return next((c for c in cases if c.inputs and c.inputs[0].dtype == "float32" and c.inputs[0].ndim), None)


NAMES = [n for n in table.rows() if "rng" not in registry.lookup(n).schema().forward_needs and plain_case(n)]


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize("name", NAMES)
def test_unusual_values(name, edge):
    plain = plain_case(name)
    settings = vars(plain.settings) | {"np_shape": plain.settings.np_shape or edge == "empty"}
    if edge == "integers":
        settings["wrt"] = ()
    if edge == "large":
        settings["tolerance"] = plain.settings.tolerance * 1000  # sums cancel
    case = table.Case(*EDGES[edge](*plain.inputs), **plain.options).but(**settings)
    expected, found = (outcome(name, case, ctx) for ctx in (mx.cpu(), mx.gpu()))
    assert type(found) is type(expected), (found, expected)
    if isinstance(expected, dict):
        running.assert_same(found, expected, case, edge)
