"""The element-wise operators of `mx.np`."""

import numpy as np

from tests.ops.table import FLOATS, NUMBERS, WIDE_FLOATS, Case, edge, refuses, samples

NAN, INF = np.nan, np.inf
INTEGERS = ("int32", "int8", "int64", "uint8")
SPECIAL = [NAN, INF, -INF, 0, -1.5]


def npi(names):
    return " ".join(f"_npi_{name}" for name in names.split())


def broadcastable(draw):
    """Two shapes, either of which may be a scalar's."""
    shape = draw.shape(0, 3)
    pair = [tuple(draw.choice(size, size, 1) for size in shape), shape[draw.integer(0, len(shape)) :]]
    return pair if draw.flag() else pair[::-1]


@samples(npi("absolute arctan arcsinh cbrt cos cosh degrees exp expm1 negative radians sin sinh square tanh"))
@samples("_npx_relu _npx_sigmoid")
def anywhere(draw):
    data = draw.array(draw.shape(0), 0.1, 2) * draw.choice(1, 1 if "arcsinh" in draw.operator else -1)
    return Case(np.asarray(data, draw.dtype))


@samples(npi("log log2 log10 log1p sqrt reciprocal arccosh"))
def above_one(draw):
    return Case(draw.array(draw.shape(0), 1.2, 3))


@samples(npi("arcsin arccos arctanh tan"))
def within_one(draw):
    return Case(draw.array(draw.shape(0), -0.8, 0.8))


@samples(npi("ceil floor fix trunc rint sign logical_not isnan isinf isposinf isneginf isfinite"), NUMBERS)
def steps(draw):
    return Case(draw.array(draw.shape(0))).but(wrt=())


@samples("_npi_around", ("float32", "float64", "int32"))
def rounded(draw):
    return Case(draw.array(draw.shape(0), -20, 20), decimals=draw.integer(0, 2)).but(wrt=())


@samples(npi("add subtract multiply"), NUMBERS)
@samples(npi("true_divide mod power hypot arctan2 copysign ldexp"))
def two_arrays(draw):
    first, second = (draw.array(shape, 1, 3) for shape in broadcastable(draw))
    is_coarse = draw.dtype == "float16" and "mod" in draw.operator
    return Case(first, second).but(wrt=() if is_coarse else None, tolerance=2)


@samples(npi("add subtract multiply true_divide"), WIDE_FLOATS)
def two_dtypes(draw):
    first, second = broadcastable(draw)
    other = draw.choice("int32", "int64", "uint8")
    return Case(draw.array(first, 1, 3), draw.array(second, 1, 3, other)).but(wrt=())


@samples(npi("equal not_equal less less_equal greater greater_equal"), NUMBERS)
def compared(draw):
    return Case(*(draw.indices(shape, 3, draw.dtype) for shape in broadcastable(draw))).but(wrt=())


@samples(npi("add_scalar subtract_scalar rsubtract_scalar multiply_scalar"), NUMBERS)
@samples(npi("true_divide_scalar rtrue_divide_scalar"), ("float32", "int32", "float64", "float16"))
@samples(npi("mod_scalar rmod_scalar power_scalar rpower_scalar arctan2_scalar rarctan2_scalar"), WIDE_FLOATS)
@samples(npi("copysign_scalar rcopysign_scalar ldexp_scalar rldexp_scalar"))
def with_number(draw):
    is_wrong = (
        "copysign" in draw.operator or "rarctan2" in draw.operator
    )  # MXNet's gradient fails, or is another's
    return Case(draw.array(draw.shape(0), 1, 3), scalar=draw.number(1, 3)).but(wrt=() if is_wrong else None)


@samples(npi("equal_scalar not_equal_scalar less_scalar less_equal_scalar"), NUMBERS)
@samples(npi("greater_scalar greater_equal_scalar"), NUMBERS)
def compared_with_number(draw):
    return Case(draw.indices(draw.shape(0), 3, draw.dtype), scalar=draw.integer(0, 2)).but(wrt=())


@samples(npi("lcm bitwise_and bitwise_or bitwise_xor"), INTEGERS)
def whole(draw):
    return Case(*(draw.array(shape, -9, 9) for shape in broadcastable(draw)))


@samples(npi("lcm_scalar bitwise_and_scalar bitwise_or_scalar bitwise_xor_scalar"), INTEGERS)
def whole_with_number(draw):
    return Case(draw.array(draw.shape(0), -9, 9), scalar=draw.integer(0, 9))


@samples("_npi_bitwise_not", (*INTEGERS, "bool"))
def inverted(draw):
    return Case(draw.array(draw.shape(0), 0, 1 if draw.dtype == bool else 9))


@samples("_npi_nan_to_num", FLOATS)
def finite(draw):
    return Case(draw.array(draw.shape(0)), nan=draw.number(0, 1))


@samples("_npi_where", NUMBERS)
def chosen(draw):
    first, second = broadcastable(draw)
    return Case(draw.indices(first, 2, draw.choice("bool", "int32")), draw.array(second), draw.array(first))


@samples("_npi_where_lscalar _npi_where_rscalar", NUMBERS)
def chosen_or_number(draw):
    first, second = broadcastable(draw)
    case = Case(draw.indices(first, 2, "bool"), draw.array(second), scalar=draw.number(0, 5))
    return case.but(wrt=())  # MXNet gives the gradient to the elements that were not chosen


@samples("_npi_where_scalar2", NUMBERS)
def chosen_numbers(draw):
    return Case(draw.indices(draw.shape(0), 2, draw.dtype), x=draw.number(0, 5), y=-1).but(wrt=())


@samples("_npi_polyval", WIDE_FLOATS)
def polynomial(draw):
    return Case(draw.array(draw.shape(1, 1, 4)), draw.array(draw.shape(0)))


@samples("_npx_constraint_check", ("bool",))
def holds(draw):
    return Case(np.ones(draw.shape(), bool))


edge(npi("isnan isinf isposinf isneginf isfinite"), Case(SPECIAL).but(wrt=()))
edge("_npi_nan_to_num", Case(SPECIAL).but(wrt=()), Case(SPECIAL, nan=1, posinf=2, neginf=-3))
edge("_npi_rint _npi_around", Case([0.5, 1.5, 2.5, -0.5, -1.5]).but(wrt=()))
edge("_npi_copysign", Case([1, -2, 3, -4], [-1, -1, 0, 1]))
edge(
    "_npi_add _npi_multiply",
    Case(*np.array([[0, 1, 0, 1], [0, 0, 1, 1]], bool)),
    Case(np.zeros((0, 2), "float32"), [1, 2]),
)
edge("_npi_add", Case(np.ones(2, "float16"), np.ones(2, "float64")).but(wrt=()))
edge("_npi_multiply_scalar", Case(np.array([False, True]), scalar=2.5))
# MXNet first makes the number an integer, and so finds 0 equal to 0.5.
edge("_npi_equal_scalar", Case(np.array([0, 1]), scalar=0.5).but(expect={"outputs": [[False, False]]}))
edge("_npi_less_scalar", Case(np.array([0, 1]), scalar=0.5).but(expect={"outputs": [[True, False]]}))
refuses("_npi_add _npi_less", Case([1, 2], [1, 2, 3]), "broadcast")
refuses("_npi_lcm _npi_bitwise_and", Case([1], [2]), "dtype")
refuses(
    "_npx_constraint_check", Case(np.array([True, False]), msg="it must be positive"), "it must be positive"
)
