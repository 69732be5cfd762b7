"""Activations, the softmax family, dropout and embeddings."""

import numpy as np

from tests.ops.table import FLOAT32, Case, edge, refuses, samples

ACTIVATIONS = ("relu", "sigmoid", "softrelu", "softsign", "tanh")
RECTIFIERS = ("elu", "gelu", "leaky")
EXTREMES = [-80, -3, -0.0, 0, 0.5, 30, 80]


@samples("Activation")
def activation(draw):
    return Case(draw.array(draw.shape(1, 4), -4, 4), act_type=draw.choice(*ACTIVATIONS))


edge("Activation", *(Case(EXTREMES, act_type=kind) for kind in ACTIVATIONS))
refuses("Activation", Case([1]), "act_type")
edge("Activation", Case(np.array([np.nan, 2, -2]), act_type="relu"))
refuses("Activation", Case(np.ones(2, "int32"), act_type="relu"), "int32")


@samples("LeakyReLU")
def rectifier(draw):
    return Case(draw.array(draw.shape(1, 4)), act_type=draw.choice(*RECTIFIERS), slope=draw.number(0.01, 1.5))


@samples("LeakyReLU")
def learnt_rectifier(draw):
    shape = draw.shape(2, 4)
    gamma = draw.array(draw.choice(shape[1:2], shape[1:2], (1,), shape[:2]), -1, 2)
    return Case(draw.array(shape), gamma, act_type="prelu")


# MXNet's gradient of "selu" is not its derivative.
edge("LeakyReLU", Case(EXTREMES, act_type="selu").but(wrt=()))
edge("LeakyReLU", *(Case(EXTREMES, act_type=kind) for kind in RECTIFIERS))
edge(
    "LeakyReLU",
    # In training MXNet crashes on "rrelu".
    Case([[-4, 0, 2]], act_type="rrelu", lower_bound=0.1, upper_bound=0.4).but(
        train=False, wrt=(), expect={"outputs": [[[-1, 0, 2]], [[0.25] * 3]]}
    ),
)
refuses("LeakyReLU", Case(np.ones((2, 3), "float32"), [1] * 4, act_type="prelu"), "gamma", "(4,)")


@samples("softmax softmin log_softmax")
def softmax(draw):
    shape = draw.shape(1, 4)
    options = {"axis": draw.axis(len(shape)), "temperature": draw.choice(None, draw.number(0.5, 3))}
    return Case(draw.array(shape), **options)


@samples("softmax softmin log_softmax", ("float16", "float32"))
def softmax_to_wider_dtype(draw):
    return Case(draw.array(draw.shape()), dtype="float32" if draw.dtype == "float16" else "float64")


@samples("softmax")
def softmax_with_length(draw):
    shape = draw.shape(2, 3, largest=4)
    axis = draw.choice(-1, *range(len(shape)))
    length = draw.indices(np.delete(shape, axis), shape[axis] + 1, draw.choice("int32", "int64"))
    return Case(draw.array(shape), length, axis=axis, use_length=True)


edge("softmax softmin log_softmax", Case([[1000, 0, -1000], [5, 5, 5]]))
edge("softmax log_softmax", Case(np.ones((2, 0), "float32")).but(np_shape=True, wrt=()))
refuses("softmax softmin log_softmax", Case([1], axis=1), "axis")
refuses("softmax softmin log_softmax", Case([1], temperature=0), "temperature")
refuses("softmax softmin log_softmax", Case([1], dtype="int32"), "dtype")
refuses("softmin log_softmax", Case([1], use_length=True), "use_length")
refuses("softmax", Case([[1, 2]], [1, 1], use_length=True), "length", "(1,)")


@samples("SoftmaxActivation", FLOAT32)
def softmax_activation(draw):
    mode = draw.choice("instance", "channel")
    return Case(draw.array(draw.shape(3, 4) if mode == "channel" else draw.shape(2, 2)), mode=mode)


edge(
    "SoftmaxActivation",
    Case([[[0, 0], [0, np.log(3)]]]).but(wrt=()),
    # Each row is constant, so its probabilities are 1; MXNet's gradient treats another axis as the classes.
    Case([[[1], [2]]]).but(expect={"outputs": [[[[1], [1]]]], "grads": [[[[0], [0]]]]}),
)
refuses("SoftmaxActivation", Case([[1]], mode="channel"), "channel", "(1, 1)")


@samples("Dropout")
def dropout(draw):
    shape = draw.shape(1, 4, largest=4)
    axes = tuple(axis for axis in range(len(shape)) if draw.integer(0, 3) == 0)
    options = {"p": draw.choice(0, 0.2, 0.5, 0.7), "mode": draw.choice("training", "always"), "axes": axes}
    return Case(draw.array(shape), **options).but(train=draw.integer(0, 3) > 0)


edge("Dropout", Case([1, 2], p=1))
edge("Dropout", Case(np.ones((10, 20), "float32")))
refuses("Dropout", Case([1], p=1.5), "p", "1.5")
refuses("Dropout", Case([1], axes=(1,)), "axes")


@samples("Embedding")
def embedding(draw):
    rows, width = draw.shape(2, 2, largest=4)
    data = draw.indices(draw.shape(), rows, draw.choice("float32", "int32", "int64", "uint8"))
    options = {"input_dim": rows, "output_dim": width, "dtype": draw.dtype.name}
    return Case(data, draw.array((rows, width)), **options).but(wrt=(1,))


edge("Embedding", Case([-3, 0.9, 1.5, 7], [[1], [2], [3]], input_dim=3, output_dim=1).but(wrt=(1,)))
edge(
    "Embedding", Case([1], np.eye(2, dtype="int32"), input_dim=2, output_dim=2, sparse_grad=True).but(wrt=())
)
refuses("Embedding", Case([0], [[1, 2]], input_dim=2, output_dim=2), "weight", "(2, 2)")
refuses("Embedding", Case([0], [[1]], input_dim=0, output_dim=1), "input_dim")
