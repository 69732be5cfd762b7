"""The one table of operator cases. The files in `cases/` fill it.

This module and those files need only NumPy, because MXNet's own interpreter reads them too.
"""

import pkgutil
import zlib
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np

FLOAT32 = ("float32",)
WIDE_FLOATS = ("float32", "float64")
FLOATS = ("float32", "float64", "float16")
NUMBERS = ("float32", "int32", "float16", "float64", "uint8", "int64", "int8")
RECORDED_DRAWS = 4


@dataclass(frozen=True)
class Settings:
    """How a case is run and judged. `Case.but` changes them."""

    train: bool = True
    np_shape: bool = False
    wrt: tuple | None = None  # the inputs whose gradients are compared; None means all of a float dtype
    stypes: tuple = ()  # how the first inputs are stored
    smooth: bool = True  # whether differences of the outputs estimate the gradient
    tolerance: float = 1  # a factor on the dtype's tolerance
    random: bool = False  # the values are not MXNet's, so only shapes and dtypes are compared
    bound: bool = False  # MXNet runs it only in a bound Symbol
    expect: dict | None = None  # derived "outputs" and "grads", where MXNet's are wrong


class Case:
    """Input arrays and options for one call of an operator."""

    def __init__(self, *inputs, **options):
        self.inputs = [x if isinstance(x, np.ndarray) else np.array(x, "float32") for x in inputs]
        self.options, self.settings = options, Settings()

    def but(self, **settings):
        self.settings = replace(self.settings, **settings)
        return self

    def __repr__(self):
        arrays = [f"{array.dtype}{list(array.shape)}" for array in self.inputs]
        return ", ".join(arrays + [f"{name}={value!r}" for name, value in self.options.items()])


class Draw:
    """Seeded random choices for one case. Draws go through the operator's dtypes in turn."""

    def __init__(self, operator, number, dtypes):
        self.operator = operator
        self.rng = np.random.RandomState(zlib.crc32(f"{operator} {number}".encode()))
        self.dtype = np.dtype(dtypes[number % len(dtypes)])

    def integer(self, low, high):
        """From low to high, both included."""
        return int(self.rng.randint(low, high + 1))

    def number(self, low, high):
        return round(float(self.rng.uniform(low, high)), 2)

    def choice(self, *values):
        return values[self.integer(0, len(values) - 1)]

    def flag(self):
        return self.choice(False, True)

    def shape(self, least=1, most=3, largest=3):
        """A shape of `least` to `most` axes."""
        return tuple(self.integer(1, largest) for _ in range(self.integer(least, most)))

    def axis(self, ndim):
        """An axis, counted from either end."""
        return self.integer(-ndim, ndim - 1)

    def array(self, shape, low=-2, high=2, dtype=None):
        """Values in [low, high]. Unsigned ones start at 0."""
        dtype = np.dtype(dtype or self.dtype)
        if dtype.kind == "f":
            return np.asarray(self.rng.uniform(low, high, shape)).astype(dtype)
        least = max(int(np.ceil(low)), 0) if dtype.kind in "ub" else int(np.ceil(low))
        return np.asarray(self.rng.randint(least, max(int(high), least) + 1, shape)).astype(dtype)

    def indices(self, shape, count, dtype="float32"):
        """Whole numbers below `count`."""
        return np.asarray(self.rng.randint(0, count, shape)).astype(dtype)


@dataclass
class Row:
    """All that the table holds for one operator."""

    family: str = ""
    samplers: list = field(default_factory=list)
    edges: list = field(default_factory=list)
    refusals: list = field(default_factory=list)
    documented_signature: bool = True  # False where MXNet's own list of its arguments is wrong
    has_symbol: bool = True  # False where MXNet cannot put it in a graph
    static_shape: bool = True  # False where the output's size depends on the values


_rows = defaultdict(Row)


def _for(name, case):
    """The operators of `mx.np` run under NumPy's shape rules."""
    return case.but(np_shape=True) if name.startswith("_np") else case


def samples(names, dtypes=FLOATS, **row_settings):
    """Register `function(draw) -> Case` for each of these operators, named with spaces between."""

    def register(function):
        for name in names.split():
            _rows[name].family = _rows[name].family or function.__module__.rpartition(".")[2]
            _rows[name].samplers.append((function, dtypes))
            vars(_rows[name]).update(row_settings)
        return function

    return register


def edge(names, *cases):
    """Add fixed cases. They sit on ties and limits, so they get no numeric gradient."""
    for name in names.split():
        _rows[name].edges += [_for(name, case.but(smooth=False)) for case in cases]


def refuses(names, case, *words):
    """Add a case that must raise an `MXNetError` which names the operator and has these words."""
    for name in names.split():
        _rows[name].refusals.append((_for(name, case), words))


@cache
def rows():
    for module in pkgutil.iter_modules([str(Path(__file__).with_name("cases"))]):
        import_module(f"tests.ops.cases.{module.name}")
    return dict(sorted(_rows.items()))


def drawn(name, numbers):
    """The operator's random cases with these numbers, by label."""
    return {
        f"{function.__name__} {number}": _for(name, function(Draw(name, number, dtypes)))
        for function, dtypes in rows()[name].samplers
        for number in numbers
    }


@cache
def recorded_cases(name):
    """The cases for which MXNet's results are kept, by label."""
    edges = {f"edge {number}": case for number, case in enumerate(rows()[name].edges)}
    return drawn(name, range(RECORDED_DRAWS)) | edges
