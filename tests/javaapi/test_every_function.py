"""Each of Java's functions, spelled as Java's generator spells it from MXNet's list of arguments."""

import inspect

import numpy as np
import pytest

import mxparams as mx
from mxparams import javaapi
from mxparams.javaapi import NDArray
from mxparams.javaapi.signatures import function_names
from mxparams.ops import registry
from tests.ops import golden_files, running, table


def capitalized(name):
    return name[0].upper() + name[1:]


def test_there_are_as_many_as_in_java():
    assert len(function_names()) == 261
    assert len([name for name in dir(javaapi) if name.endswith("Param") and name != "Param"]) == 119


@pytest.mark.parametrize("function", function_names())
def test_it_computes_what_mx_nd_does(function, ctx):
    declaration = registry.lookup(function)
    recorded = golden_files.read(table.rows()[declaration.name].family)[declaration.name]["arguments"]
    kinds = {"vari" if name == "var" else name: kind for name, kind in recorded}
    optional = [name for name, kind in kinds.items() if "optional" in kind]
    arrays = [name for name, kind in kinds.items() if kind.startswith(("NDArray", "Symbol"))]

    for label, case in table.drawn(declaration.name, range(2)).items():
        with mx.np_shape(case.settings.np_shape), ctx:
            mx.random.seed(1)
            expected = running.call_eagerly(mx, declaration.name, running.arrays_of(mx, case), case.options)
            inputs, values = list(map(NDArray, running.arrays_of(mx, case))), dict(case.options)
            values |= {name: "None" for name, value in values.items() if value is None}
            if declaration.schema().variadic:
                values[arrays[0]] = inputs
            else:
                used = declaration.configure(case.options).input_names
                values |= dict(zip(("vari" if name == "var" else name for name in used), inputs))

            mx.random.seed(1)
            if len(optional) >= 2:
                required = [name for name in kinds if name not in optional]
                param = getattr(javaapi, f"{function}Param")(*map(values.get, required))
                for name in values.keys() - required:
                    assert getattr(param, f"get{capitalized(name)}")() is None
                    assert getattr(param, f"set{capitalized(name)}")(values[name]) is param
                found = getattr(NDArray, function)(param)
            else:
                assert list(inspect.signature(getattr(NDArray, function)).parameters) == [*kinds, "out"]
                found = getattr(NDArray, function)(*map(values.get, kinds), None)
            assert all(isinstance(array, NDArray) for array in found)
            np.testing.assert_equal(
                [array.nd.asnumpy() for array in found],
                [y.asnumpy() for y in running.listed(expected)],
                label,
            )
