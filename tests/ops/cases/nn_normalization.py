"""The normalization layers."""

import numpy as np

from tests.ops.table import FLOAT32, Case, edge, refuses, samples


def sizes(draw, least, most):
    return tuple(size + 1 for size in draw.shape(least, most, largest=2))


def scaled(draw, shape, count, **options):
    """A case with a gamma and a beta. No gradient comes back through the outputs that hold statistics."""
    case = Case(draw.array(shape), draw.array((count,)), draw.array((count,)), **options)
    return case.but(smooth=not options.get("output_mean_var"), tolerance=4)


def batch_options(draw):
    options = {name: draw.flag() for name in ("fix_gamma", "output_mean_var")}
    options["use_global_stats"] = draw.integer(0, 3) == 0
    return options | {"eps": draw.choice(1e-3, 0.1), "momentum": draw.number(0.5, 0.95)}


def normalized_batch(draw, shape, channels, **options):
    wide = np.promote_types(draw.dtype, "float32")
    gamma, beta, mean, variance = (draw.array((channels,), low, 2, wide) for low in (-2, -2, -2, 0.5))
    train = draw.integer(0, 3) > 0
    if options["fix_gamma"] and not train:
        gamma[...] = 1  # MXNet sometimes resets it outside training too
    case = Case(draw.array(shape), gamma, beta, mean, variance, **options)
    return case.but(wrt=(0, 1, 2), train=train, smooth=not options["output_mean_var"], tolerance=4)


@samples("BatchNorm")
def batch_norm(draw):
    shape = sizes(draw, 2, 4)
    axis = draw.choice(1, draw.axis(len(shape)))
    return normalized_batch(draw, shape, shape[axis], axis=axis, **batch_options(draw))


@samples("BatchNorm_v1", FLOAT32)
def old_batch_norm(draw):
    shape = sizes(draw, *[draw.choice(2, 4)] * 2)
    return normalized_batch(draw, shape, shape[1], **batch_options(draw)).but(bound=True)


FAR_FROM_ZERO = [[10000], [10002]]
edge(
    "BatchNorm",
    Case(FAR_FROM_ZERO, [3], [1], [0], [1]).but(wrt=(0, 1, 2), tolerance=100),
    Case([[1, 2]], [3, 3], [1, 0], [0, 0], [1, 1], fix_gamma=False).but(wrt=(0, 1, 2)),
    Case([[1], [5]], [3], [1], [0], [1]).but(wrt=()),  # without a backward pass the averages stay
    Case(np.array([[1.0], [3.0]]), *np.array([[7.0], [0], [0], [1]]), eps=0).but(
        train=False, wrt=(), expect={"outputs": [[[1], [3]]], "changed": [None] * 5}
    ),
)
refuses("BatchNorm", Case([[1, 2]], [1], [1], [1], [1]), "gamma", "(2,)")
refuses("BatchNorm", Case([[1]], [1], [1], [1], [1], axis=2), "axis")
refuses("BatchNorm", Case(*[np.ones(shape, "float16") for shape in [(2, 1), 1, 1, 1, 1]]), "gamma", "float32")


@samples("LayerNorm")
def layer_norm(draw):
    shape = sizes(draw, 1, 4)
    axis = draw.axis(len(shape))
    return scaled(
        draw, shape, shape[axis], axis=axis, eps=draw.choice(0.01, 0.1), output_mean_var=draw.flag()
    )


@samples("InstanceNorm", FLOAT32)
def instance_norm(draw):
    shape = sizes(draw, 3, 4)
    return scaled(draw, shape, shape[1], eps=draw.choice(1e-3, 0.1))


@samples("GroupNorm")
def group_norm(draw):
    groups, (batch, width, *rest) = draw.integer(1, 3), sizes(draw, 3, 4)
    options = {"num_groups": groups, "eps": draw.choice(1e-5, 0.1), "output_mean_var": draw.flag()}
    return scaled(draw, (batch, groups * width, *rest), groups, **options)


edge("LayerNorm InstanceNorm", Case(np.ones((1, 2, 2), "float32"), [2, 3], [4, 5]).but(tolerance=10))
refuses("LayerNorm", Case([[1, 2]], [1], [1]), "gamma", "(2,)")
refuses("LayerNorm", Case([1], [1], [1], axis=-2), "axis")
refuses("InstanceNorm GroupNorm", Case([[1]], [1], [1]), "data", "3 or more")
refuses("GroupNorm", Case([[[1]]], [1], [1], num_groups=0), "num_groups")
refuses("GroupNorm", Case([[[1]] * 3], [1, 1], [1, 1], num_groups=2), "num_groups", "3 channels")


@samples("L2Normalization")
def l2_normalization(draw):
    mode = draw.choice("instance", "channel", "spatial")
    shape = sizes(draw, 2 if mode == "instance" else 3, 4)
    return Case(draw.array(shape), mode=mode, eps=draw.choice(1e-10, 0.5))


edge("L2Normalization", Case([[0, 0], [3, 4]]))
refuses("L2Normalization", Case([[1]], mode="spatial"), "data", "3 or more")


@samples("LRN", FLOAT32)
def local_response(draw):
    options = {"alpha": draw.number(0.1, 1), "beta": draw.choice(0.75, 0.4), "knorm": draw.number(1, 2)}
    shape = (draw.integer(1, 2), draw.integer(1, 6), *draw.shape(2, 2))
    return Case(draw.array(shape), nsize=draw.choice(1, 3, 5), **options)


refuses("LRN", Case(np.ones((1, 2, 1, 1), "float32"), nsize=2), "nsize", "odd")
