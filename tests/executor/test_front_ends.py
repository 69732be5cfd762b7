"""What a front end gives the executor: the class of results, and the rules for shapes."""

import numpy as np
import pytest

import mxparams as mx
from mxparams._frontend.shape_rules import CLASSIC, NUMPY
from mxparams.executor.dispatch import apply, apply_one
from mxparams.executor.modes import mode_of
from mxparams.executor.values import Value
from mxparams.ops.registry import lookup
from mxparams.ops.shapes import ShapeRules


class OtherArray(Value):
    pass


def test_results_have_the_class_that_is_asked_for():
    op, x = lookup("square").configure({}), mx.nd.array([2, 3])
    for cls in (OtherArray, mx.nd.NDArray) * 2:  # later calls take the cached path
        for result in (apply_one(cls, op, x), apply(op, [x], cls=cls)[0]):
            assert type(result) is cls
            np.testing.assert_array_equal(result._data, [4, 9])


@pytest.mark.parametrize(("rules", "shape"), [(ShapeRules(), ()), (NUMPY, (1,)), (CLASSIC, (1,))])
@pytest.mark.parametrize("name", ["sum", "max", "argmax"])
def test_only_mxnets_rules_give_a_scalar_an_axis(name, rules, shape):
    [result] = apply(lookup(name).configure({}), [mx.nd.ones(3)], mode=mode_of(False, False, rules))
    assert result._spec.shape == result._data.shape == shape
