"""The Param classes that are written out equal what `derive` makes of the same operators."""

import inspect
import pickle
import typing

import attrs
import numpy as np
import pytest

import mxparams as mx
from mxparams.javaapi import loss_params, sumParam
from mxparams.javaapi.param import derive

WRITTEN = [loss_params.MakeLossParam, loss_params.IdentityAttachKLSparseRegParam]


def outcome(kind, method, value):
    param = kind(np.ones(2))
    try:
        assert getattr(param, method)(value) is param
    except mx.MXNetError as error:
        return type(error), str(error), repr(param)
    return repr(param), repr(getattr(param, "g" + method[1:])())


def outline(kind):
    parameters = inspect.signature(kind).parameters.values()
    return [(p.name, p.kind, p.default) for p in parameters], [name for name in dir(kind) if name[0] != "_"]


@pytest.mark.parametrize("written", WRITTEN)
def test_a_written_class_equals_the_derived_one(written):
    derived = derive(written.signature.function)
    assert outline(written) == outline(derived)
    for method in (name for name in dir(derived) if name.startswith("set")):
        for value in (None, 0.5, 1, 7.0, "0.25", "valid", "bacth", np.ones(3), [np.ones(3)]):
            assert outcome(written, method, value) == outcome(derived, method, value)


def test_the_written_choices_are_the_declared_ones():
    declared = loss_params.MakeLossParam.signature.options["normalization"].annotation
    assert typing.get_args(loss_params.Normalization) == typing.get_args(declared)


@pytest.mark.parametrize("kind", [*WRITTEN, sumParam])
def test_a_param_survives_pickling(kind):
    param = kind(np.ones(2)).setOut(np.zeros(2))
    np.testing.assert_equal(attrs.asdict(pickle.loads(pickle.dumps(param))), attrs.asdict(param))
