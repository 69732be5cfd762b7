"""The optimizers' update operators."""

from itertools import chain

import numpy as np

from tests.ops.table import FLOAT32, FLOATS, Case, edge, refuses, samples

HALF = ("float16",)
# Each state's name and range. Averages of squares are positive, and larger than the squared mean.
STATES = {
    "sgd": {},
    "sgd_mom": {"mom": (-1, 1)},
    "nag_mom": {"mom": (-1, 1)},
    "signsgd": {},
    "signum": {"mom": (-1, 1)},
    "adam": {"mean": (-1, 1), "var": (0.1, 1)},
    "adamw": {"mean": (-1, 1), "var": (0.1, 1)},
    "lamb": {"mean": (-1, 1), "var": (0.1, 1)},
    "ftml": {"d": (1, 2), "v": (0.1, 1), "z": (-1, 1)},
    "ftrl": {"z": (-1, 1), "n": (0.1, 1)},
    "rmsprop": {"n": (0.1, 1)},
    "rmspropalex": {"n": (0.5, 1), "g": (-0.5, 0.5), "delta": (-1, 1)},
}
BETAS = {"beta1": (0.5, 0.95), "beta2": (0.9, 0.99), "epsilon": (0.01, 0.1)}
OPTIONS = {
    "sgd_mom": {"momentum": (0, 0.99)},
    "nag_mom": {"momentum": (0, 0.99)},
    "signum": {"momentum": (0, 0.99), "wd_lh": (0, 0.5)},
    "adam": BETAS,
    "adamw": BETAS,
    "lamb": BETAS,
    "ftml": BETAS,
    "ftrl": {"lamda1": (0, 1), "beta": (0.5, 2)},
    "rmsprop": {"gamma1": (0.5, 0.99), "epsilon": (0.01, 0.1), "clip_weights": (0.5, 2)},
    "rmspropalex": {
        "gamma1": (0.5, 0.99),
        "gamma2": (0, 1),
        "epsilon": (0.01, 0.1),
        "clip_weights": (0.5, 2),
    },
}


def rule_of(draw):
    name = draw.operator.lstrip("_").partition("_update")[0]
    return name.removeprefix("preloaded_").removeprefix("multi_").removeprefix("mp_")


def one_weight(draw):
    """A weight, its gradient, the states and, under mixed precision, the float32 copy."""
    shape, mixed = draw.shape(), "mp_" in draw.operator
    weight = draw.array(shape, dtype="float32" if mixed else None)
    states = [draw.array(shape, *limits, weight.dtype) for limits in STATES[rule_of(draw)].values()]
    return [weight.astype(draw.dtype), draw.array(shape), *states, *[weight] * mixed]


def some(draw, **ranges):
    return {name: draw.number(*limits) for name, limits in ranges.items() if draw.flag()}


def options_of(draw):
    ranges = {"clip_grad" if rule_of(draw) == "ftml" else "clip_gradient": (0.1, 1)}
    if rule_of(draw) != "adamw":
        ranges["rescale_grad"] = (0.1, 2)
    return some(draw, **ranges, **OPTIONS.get(rule_of(draw), {}))


def numbers(draw, count, low=0.01, high=0.5):
    return tuple(draw.number(low, high) for _ in range(count))


def step(*inputs, **options):
    # MXNet rounds every intermediate value to float16, and an option to float32.
    return Case(*inputs, **options).but(wrt=(), tolerance=3)


@samples("sgd_update sgd_mom_update nag_mom_update signsgd_update signum_update", has_symbol=False)
@samples("adam_update ftml_update ftrl_update rmsprop_update rmspropalex_update", has_symbol=False)
@samples("mp_sgd_update mp_sgd_mom_update mp_nag_mom_update", ("float16", "float32"), has_symbol=False)
def single(draw):
    options = options_of(draw) | some(draw, wd=(0, 0.5))
    if rule_of(draw) in ("sgd", "sgd_mom", "adam"):
        options["lazy_update"] = draw.flag()
    if rule_of(draw) == "ftml":
        options["t"] = draw.integer(1, 9)
        if draw.dtype == "float16":  # there `1 - beta2 ** t` keeps too few digits to compare
            options["beta2"] = 0.75
    return step(*one_weight(draw), lr=draw.number(0.05, 0.5), **options)


@samples("lamb_update_phase1", has_symbol=False)
@samples("mp_lamb_update_phase1", HALF, has_symbol=False)
def lamb_direction(draw):
    options = options_of(draw) | {"t": draw.integer(1, 9), "bias_correction": draw.flag()}
    if draw.dtype == "float16":
        options["beta2"] = 0.75
    return step(*one_weight(draw), wd=draw.number(0, 0.5), **options)


@samples("lamb_update_phase2", has_symbol=False)
@samples("mp_lamb_update_phase2", HALF, has_symbol=False)
def lamb_move(draw):
    weight, *_, last = one_weight(draw)
    norms = [draw.array((1,), 0.5, 3, last.dtype) for _ in range(2)]
    inputs = [weight, draw.array(weight.shape, dtype=last.dtype), *norms, *[last] * ("mp_" in draw.operator)]
    lr, bounds = draw.number(0.01, 0.5), some(draw, lower_bound=(1, 2), upper_bound=(1, 2))
    case = step(*inputs, lr=lr, **bounds)
    if "mp_" in draw.operator:  # MXNet forgets to update weight32
        size = np.clip(norms[0], bounds.get("lower_bound", 0), bounds.get("upper_bound", np.inf))
        new = (last - lr * size / norms[1] * inputs[1]).astype("float32")
        case.but(expect={"outputs": [new.astype(weight.dtype)], "changed": [*[None] * 4, new]})
    return case


@samples("multi_sgd_update multi_sgd_mom_update preloaded_multi_sgd_update preloaded_multi_sgd_mom_update")
@samples("multi_mp_sgd_update multi_mp_sgd_mom_update", HALF)
@samples("preloaded_multi_mp_sgd_update preloaded_multi_mp_sgd_mom_update", HALF)
def several_sgd(draw):
    """MXNet runs these only with `out`, so the values are derived."""
    groups, options = [one_weight(draw) for _ in range(draw.integer(1, 3))], options_of(draw)
    rates = {"lrs": numbers(draw, len(groups)), "wds": numbers(draw, len(groups))}
    preloaded = list(rates.values()) if draw.operator.startswith("preloaded") else []
    case = step(
        *chain(*groups), *preloaded, **({} if preloaded else rates), num_weights=len(groups), **options
    )
    results = [
        sgd_by_formula(*each, "mp_" in draw.operator, **options) for each in zip(groups, *rates.values())
    ]
    outputs, changed = zip(*results)
    return case.but(expect={"outputs": outputs, "changed": [*chain(*changed), *[None] * len(preloaded)]})


def sgd_by_formula(arrays, lr, wd, mixed, momentum=0, rescale_grad=1, clip_gradient=np.inf):
    weight, grad, *mom = (array.astype("float64") for array in arrays)
    weight = mom.pop() if mixed else weight
    move = momentum * sum(mom) - lr * (
        np.clip(grad * rescale_grad, -clip_gradient, clip_gradient) + wd * weight
    )
    return outcome(arrays, weight + move, *[move] * len(mom))


def outcome(arrays, new, *states):
    """The new weight, and what becomes of the inputs; under mixed precision the last is the weight too."""
    states = [value.astype(old.dtype) for value, old in zip((*states, new), arrays[2:])]
    return new.astype(arrays[0].dtype), [None, None, *states]


def adamw_by_formula(arrays, factor, lr, wd, eta, beta1=0.9, beta2=0.999, epsilon=1e-8, clip_gradient=np.inf):
    weight, grad, mean, var, *master = (array.astype("float64") for array in arrays)
    weight, grad = master[0] if master else weight, np.clip(grad * factor, -clip_gradient, clip_gradient)
    mean, var = beta1 * mean + (1 - beta1) * grad, beta2 * var + (1 - beta2) * grad**2
    new = weight - eta * (lr * mean / (np.sqrt(var) + epsilon) + wd * weight)
    return outcome(arrays, new, mean, var)


@samples("_adamw_update _multi_adamw_update")
@samples("_mp_adamw_update _multi_mp_adamw_update", HALF)
def adamw(draw):
    """MXNet overwrites the gradient, and fails on several weights without `out`: the values are derived."""
    several = "multi" in draw.operator
    groups = [one_weight(draw) for _ in range(draw.integer(1, 3) if several else 1)]
    factor, options = draw.array((1,), 0.1, 2, groups[0][-1].dtype), options_of(draw)
    rates = [numbers(draw, 3) for _ in groups]
    results = [adamw_by_formula(group, factor, *rate, **options) for group, rate in zip(groups, rates)]
    if several:
        options |= dict(zip(("lrs", "wds", "etas"), zip(*rates)), num_weights=len(groups))
    else:
        options |= dict(zip(("lr", "wd", "eta"), rates[0]))
    outputs, changed = zip(*results)
    expect = {"outputs": outputs, "changed": [*chain(*changed), None]}
    return step(*chain(*groups), factor, **options).but(expect=expect)


def lamb_by_formula(arrays, lr, wd, t, bias_correction, beta1=0.9, beta2=0.999, epsilon=1e-6, **limits):
    weight, grad, mean, var, *master = (array.astype("float64") for array in arrays)
    weight, clip = master[0] if master else weight, limits.get("clip_gradient", np.inf)
    grad = np.clip(grad * limits.get("rescale_grad", 1), -clip, clip)
    beta1, beta2 = float(np.float32(beta1)), float(np.float32(beta2))
    mean, var = beta1 * mean + (1 - beta1) * grad, beta2 * var + (1 - beta2) * grad**2
    first, second = (1 - beta1**t, 1 - beta2**t) if bias_correction else (1, 1)
    direction = mean / first / (np.sqrt(var / second) + epsilon) + wd * weight
    size = np.clip(np.linalg.norm(weight), limits.get("lower_bound", 0), limits.get("upper_bound", np.inf))
    return outcome(arrays, weight - lr * size / np.linalg.norm(direction) * direction, mean, var)


@samples("_multi_lamb_update")
@samples("_multi_mp_lamb_update", HALF)
def several_lamb(draw):
    """MXNet runs these only with `out`, so the values are derived."""
    groups = [one_weight(draw) for _ in range(draw.integer(1, 3))]
    options = options_of(draw) | some(draw, lower_bound=(1, 2), upper_bound=(1, 2))
    options["bias_correction"] = draw.flag()
    rates = [(*numbers(draw, 2), draw.integer(1, 9)) for _ in groups]
    outputs, changed = zip(*(lamb_by_formula(group, *rate, **options) for group, rate in zip(groups, rates)))
    options |= dict(zip(("learning_rates", "wds", "step_count"), zip(*rates)), num_tensors=len(groups))
    return step(*chain(*groups), **options).but(expect={"outputs": outputs, "changed": [*chain(*changed)]})


@samples("_sparse_adagrad_update _contrib_group_adagrad_update")
def adagrad(draw):
    """MXNet has these only for sparse gradients, so the values are derived."""
    weight, grad = (draw.array(shape) for shape in [draw.shape(2, 2)] * 2)
    by_row = "group" in draw.operator
    history = draw.array((len(weight), 1) if by_row else weight.shape, 0.1, 1)
    lr, epsilon, factor, limit, wd = numbers(draw, 5, 0.1, 1)
    pull = np.clip(grad.astype("float64") * factor, -limit, limit)
    total = history + ((pull**2).mean(axis=1, keepdims=True) if by_row else pull**2)
    new = weight - lr * (pull / np.sqrt(total + epsilon) + (0 if by_row else wd * weight))
    options = {"epsilon": epsilon, "rescale_grad": factor, "clip_gradient": limit} | (
        {} if by_row else {"wd": wd}
    )
    expect = {"outputs": [new.astype(draw.dtype)], "changed": [None, None, total.astype(draw.dtype)]}
    return step(weight, grad, history, lr=lr, **options).but(expect=expect)


@samples("multi_lars", FLOAT32, has_symbol=False)
def lars(draw):
    vectors = [draw.array((3,), 0.1, 2) for _ in range(4)]
    return step(
        *vectors, eta=draw.number(0.01, 1), eps=draw.number(0, 0.1), **some(draw, rescale_grad=(0.1, 2))
    )


@samples("multi_sum_sq reset_arrays", FLOATS)
def over_arrays(draw):
    arrays = [draw.array(draw.shape()) for _ in range(draw.integer(1, 4))]
    case = step(*arrays, num_arrays=len(arrays))
    if draw.operator == "reset_arrays":
        case.but(expect={"outputs": [], "changed": [np.zeros_like(array) for array in arrays]})
    return case


W, G, ZEROS = np.array([[1, -2, 0], [0.5, 0, -3], [0, 0, 0]], "float32")
edge("sgd_update signsgd_update", step(W, G, lr=0.1, clip_gradient=0.0), step(W, [np.nan, np.inf, 0], lr=0.1))
edge("adam_update ftrl_update", step(W, G, ZEROS, ZEROS, lr=0.1))
edge(
    "adam_update", step(W, G, W, W * W, lr=0.1, beta1=1), step(W, G, W, W * W, lr=0.1, rescale_grad=0, wd=0.5)
)
edge("lamb_update_phase2", step(W, G, [0], [2], lr=0.1), step(W, G, [2], [0], lr=0.1))
edge("multi_lars", step([1, 1, 1], [0, 4, 4], [4, 0, 4], [0.1] * 3, eta=0.1, eps=0))
for skipping in (0, np.inf, np.nan):  # MXNet leaves a new output unwritten
    unchanged = {"outputs": [W], "changed": [None] * 5}
    edge("_adamw_update", step(W, G, W, W * W, [skipping], lr=0.1, eta=1, wd=0.1).but(expect=unchanged))
# Rounding can make n < g * g, and MXNet then gives NaN. The variance counts as 0: the step is lr / 0.01.
edge(
    "rmspropalex_update",
    step([0], [1], [0.9], [1], [0], lr=0.1, gamma1=0.5, epsilon=1e-4).but(expect={"outputs": [[-10]]}),
)

refuses("sgd_update", Case(W, G[:2], lr=0.1), "grad", "(2,)", "(3,)")
refuses("sgd_update", Case(W, G), "lr", "required")
refuses("sgd_update", Case(W.astype("int32"), G.astype("int32"), lr=0.1), "int32")
refuses("sgd_mom_update", Case(W, G, ZEROS.astype("float64"), lr=0.1), "mom", "float64")
refuses("mp_sgd_update", Case(*[W.astype("float16")] * 3, lr=0.1), "weight32", "float32")
refuses("multi_sgd_update", Case(W, G, lrs=(0.1, 0.2), wds=(0,)), "lrs", "num_weights")
refuses("multi_sgd_update", Case(W, G, W, lrs=(0.1, 0.2), wds=(0, 0), num_weights=2), "grad_1")
refuses("preloaded_multi_sgd_update", Case(W, G, [0.1, 0.2], [0]), "lrs", "(2,)")
refuses("_contrib_group_adagrad_update", Case(W, G, ZEROS, lr=0.1), "weight", "2 axes")
