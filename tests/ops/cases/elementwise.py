import numpy as np

from tests.ops.table import FLOATS, NUMBERS, Case, edge, refuses, samples

DOMAINS = {
    "sqrt rsqrt log log2 log10 log1p reciprocal rcbrt cbrt gamma gammaln": (0.3, 3),
    "arcsin arccos arctanh erfinv tan": (-0.9, 0.9),
    "arccosh": (1.2, 3),
    "exp expm1 sin cos arctan sinh cosh tanh arcsinh degrees radians erf sigmoid softsign": (-2, 2),
}
for names, domain in DOMAINS.items():

    @samples(names)
    def real_function(draw, domain=domain):
        return Case(draw.array(draw.shape(), *domain))


@samples("abs negative square relu sign logical_not ceil floor trunc fix round rint", NUMBERS)
def exact_function(draw):
    return Case(draw.array(draw.shape(), -5, 5))


HALVES = [-2.5, -1.5, -0.5, 0, 0.5, 1.5, 2.5]
edge("abs relu sign ceil floor trunc fix round rint logical_not", Case(HALVES))
edge("round rint ceil floor fix trunc", Case(np.array([2**40 + 1], "int64")))
edge("sigmoid tanh exp softsign", Case([-200, 200]).but(wrt=()))
edge("sqrt log abs sign", Case([-1, 0, np.inf, np.nan]).but(wrt=()))
edge("sqrt exp", Case(np.array([1, 5, 10], "int32")))

PREDICATES = [
    "equal",
    "not_equal",
    "greater",
    "greater_equal",
    "lesser",
    "lesser_equal",
    "logical_and",
    "logical_or",
    "logical_xor",
]
ANY_VALUES = ["maximum", "minimum", *PREDICATES]
POSITIVE_VALUES = ["mod", "power", "hypot"]


def operand(draw, shape):
    positive = any(word in draw.operator for word in (*POSITIVE_VALUES, "div"))
    return draw.array(shape, 1, 3) if positive else draw.array(shape)


def judged(draw, case):
    """In float16 a remainder's quotient rounds to the wrong side of a whole number too easily."""
    return case.but(wrt=()) if "mod" in draw.operator and draw.dtype == "float16" else case


def forms(pattern, names):
    return " ".join(pattern.format(name) for name in names)


@samples(forms("_{}", [*ANY_VALUES, "mod"]) + " elemwise_add elemwise_sub elemwise_mul elemwise_div", NUMBERS)
@samples("_power _hypot _grad_add", FLOATS)
def same_shape(draw):
    shape = draw.shape()
    return judged(draw, Case(operand(draw, shape), operand(draw, shape)))


@samples(forms("broadcast_{}", [*ANY_VALUES, "mod", "add", "sub", "mul", "div"]), NUMBERS)
@samples("broadcast_power broadcast_hypot", FLOATS)
def broadcasting(draw):
    shape = draw.shape(1, 4)
    shapes = [tuple(draw.choice(size, size, 1) for size in shape)[draw.choice(0, 0, -1) :] for _ in "lr"]
    return judged(draw, Case(*(operand(draw, shape) for shape in shapes)))


@samples(
    forms("_{}_scalar", [*ANY_VALUES, "plus", "minus", "rminus", "mul", "div", "rdiv", "mod", "rmod"]),
    NUMBERS,
)
@samples("_power_scalar _rpower_scalar _hypot_scalar", FLOATS)
def with_scalar(draw):
    return judged(draw, Case(operand(draw, draw.shape()), scalar=draw.choice(1, 2, 1.5, 2.25)))


edge(
    "_maximum _minimum broadcast_maximum broadcast_minimum _equal _greater_equal", Case([1, 2, 3], [3, 2, 1])
)
edge("_maximum_scalar _minimum_scalar _lesser_equal_scalar", Case([1, 2, 3], scalar=2))
edge("_mod broadcast_mod", Case([-7, 7, -7, 7], [2, -2, -2, 0]).but(wrt=()))
edge(
    "_mod elemwise_div",
    Case(np.array([-7, 7, 2**60 + 1], "int64"), np.array([2, -2, 1], "int64")).but(wrt=()),
)
edge("_mod broadcast_mod", Case(np.array([7, 7, 9], "int32"), np.array([2, 0, 4], "int32")).but(wrt=(0, 1)))
edge("elemwise_div", Case([1, -1, 0], [0, 0, 0]).but(wrt=()))
edge("_power", Case(np.array([2, 3], "int32"), np.array([3, 2], "int32")))
edge(
    "_mul_scalar", Case([1, -1], scalar=-0.0), Case(np.zeros((0, 2), "float32"), scalar=2).but(np_shape=True)
)
edge("broadcast_add", Case(np.array(2, "float32"), [1, 2]).but(np_shape=True))
refuses("elemwise_add _maximum", Case([1, 2], [1, 2, 3]), "(2,)", "(3,)")
refuses("broadcast_add", Case([1, 2], [1, 2, 3]), "(2,)", "(3,)")
refuses("broadcast_mul elemwise_add", Case([1], np.array([1], "float64")), "rhs", "float32", "float64")


@samples("_scatter_elemwise_div", FLOATS)
def stored_quotient(draw):
    return same_shape(draw)


@samples("_scatter_plus_scalar _scatter_minus_scalar _contrib_gradientmultiplier", FLOATS)
def stored_with_scalar(draw):
    return with_scalar(draw).but(smooth="scatter" in draw.operator)


@samples("_contrib_round_ste _contrib_sign_ste", NUMBERS)
def straight_through(draw):
    return exact_function(draw).but(smooth=False)


@samples("where", NUMBERS)
def where(draw):
    shape = draw.shape()
    condition = draw.indices(draw.choice(shape, shape[:1]), 2, draw.choice(*NUMBERS))
    return Case(condition, draw.array(shape), draw.array(shape))


@samples("clip", NUMBERS)
def clip(draw):
    low = draw.number(0 if draw.dtype == "uint8" else -3, 1)
    return Case(draw.array(draw.shape(), -4, 4), a_min=low, a_max=draw.number(1, 3))


@samples("hard_sigmoid", FLOATS)
def hard_sigmoid(draw):
    return Case(draw.array(draw.shape()), alpha=draw.number(0.1, 1), beta=draw.number(0, 1))


@samples("smooth_l1", FLOATS, documented_signature=False)
def smooth_l1(draw):
    return Case(draw.array(draw.shape()), **draw.choice({}, {"scalar": draw.number(0.5, 2)}))


@samples("_contrib_quadratic", FLOATS)
def quadratic(draw):
    return Case(draw.array(draw.shape()), **{name: draw.number(-2, 2) for name in "abc"})


edge(
    "where",
    Case([np.nan, -1, 0], [1, 2, np.inf], [np.nan, 5, 6]),
    Case(np.array([True, False]), [1, 2], [3, 4]).but(expect={"outputs": [[1, 4]]}),
)
edge("clip", Case([0, 1, 2, 3, np.nan], a_min=1, a_max=2).but(wrt=()), Case([0, 1, 2, 3], a_min=1, a_max=2))
edge("clip", Case([0, 1.5, 3], a_min=2, a_max=1), Case(np.array([-5, 9], "int32"), a_min=0, a_max=np.inf))
edge("hard_sigmoid", Case([-2, 0, 2], alpha=0.25))
edge("smooth_l1", Case([-1, 0, 1], scalar=1))
edge("relu", Case([np.nan, -1, 1]))
refuses("where", Case([1, 0, 1], [[1, 2, 3]], [[4, 5, 6]]), "condition", "(3,)")
refuses("where", Case([1], [1], [1, 2]), "(1,)", "(2,)")
