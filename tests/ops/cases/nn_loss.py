"""The output layers, cross-entropy and CTC."""

import numpy as np

from tests.ops.table import FLOAT32, Case, edge, refuses, samples

REGRESSIONS = "LinearRegressionOutput LogisticRegressionOutput MAERegressionOutput"


@samples("SoftmaxOutput")
def softmax_output(draw):
    arrangement = draw.choice({}, {"multi_output": True}, {"preserve_shape": True})
    shape = tuple(size + 1 for size in (draw.shape(2, 4, largest=2) if arrangement else draw.shape(2, 2)))
    axis = 1 if "multi_output" in arrangement else -1
    return Case(
        draw.array(shape),
        draw.indices(np.delete(shape, axis), shape[axis], draw.dtype),
        grad_scale=draw.number(0.5, 2),
        ignore_label=draw.choice(-1, 0, 1),
        use_ignore=draw.flag(),
        normalization=draw.choice("null", "batch", "valid"),
        smooth_alpha=draw.choice(0, 0.2),
        **arrangement,
    )


@samples("SoftmaxOutput")
def softmax_output_with_probabilities(draw):
    shape = draw.shape(2, 3)
    options = {"grad_scale": draw.number(0.5, 2), "normalization": draw.choice("null", "batch")}
    return Case(draw.array(shape), draw.array(shape, 0, 1), multi_output=draw.flag(), **options)


SCORES = np.arange(12, dtype="float32").reshape(1, 3, 2, 2) % 5
edge(
    "SoftmaxOutput",
    Case([[1, 2, 3], [3, 1, 1]], [-1, 7]),
    Case([[1, 2], [3, 1]], [-1, -1], use_ignore=True, normalization="valid"),
    Case(SCORES, [[0, 1, 2, 0]], multi_output=True),
    Case(SCORES, [[[[0, 1], [2, 0]]]], multi_output=True),
    Case(SCORES[0], np.zeros((3, 2), "float32")).but(wrt=()),
)
refuses("SoftmaxOutput", Case([[1, 2]], [0, 1, 1]), "label", "(3,)", "(1,)")
refuses("SoftmaxOutput", Case([1, 2], [0], multi_output=True), "multi_output")


@samples(REGRESSIONS)
def regression(draw):
    shape = draw.shape()
    label = draw.array(draw.choice(shape, (shape[0], int(np.prod(shape[1:])))), 0, 1)
    return Case(draw.array(shape), label, grad_scale=draw.number(0.5, 2))


edge(REGRESSIONS, Case([[1], [2], [3]], [1, 0, 4]))
refuses(REGRESSIONS, Case([[1, 2]], [1]), "label", "(1, 2)")


@samples("SVMOutput")
def svm_output(draw):
    batch, classes = draw.shape(2, 2, largest=4)
    return Case(
        draw.array((batch, classes)),
        draw.indices((batch,), classes, draw.dtype),
        margin=draw.number(0.5, 1.5),
        regularization_coefficient=draw.number(0.5, 2),
        use_linear=draw.flag(),
    ).but(wrt=(0,), bound=True)


edge("SVMOutput", Case([[1, -1, 0]], [0], use_linear=True).but(wrt=(0,), bound=True))
refuses("SVMOutput", Case([[1, 2]], [0, 1]), "label", "(1,)")


@samples("softmax_cross_entropy")
def cross_entropy(draw):
    batch, classes = draw.shape(2, 2, largest=4)
    return Case(draw.array((batch, classes)), draw.indices((batch,), classes, draw.dtype)).but(wrt=(0,))


edge("softmax_cross_entropy", Case([[100, 0], [0, 1]], [1, 1]).but(wrt=(0,)))
refuses("softmax_cross_entropy", Case([[1, 2]], [2]), "label", "0 to 1")
refuses("softmax_cross_entropy", Case([1, 2], [0]), "data", "2 axes")


@samples("CTCLoss", FLOAT32)
def ctc(draw):
    batch, longest, classes = draw.integer(1, 3), draw.integer(1, 3), draw.integer(2, 4)
    steps, first = 2 * longest + draw.integer(0, 2), draw.flag()
    options = {"use_data_lengths": draw.flag(), "use_label_lengths": draw.flag()}
    lengths = draw.indices((batch,), longest + 1)
    lengths[0] = max(lengths[0], 1)  # MXNet computes nothing if every label is empty
    label = draw.indices((batch, longest), classes - 1) + first
    if not options["use_label_lengths"]:
        label[np.arange(longest) >= lengths[:, None]] = first - 1
    more = [np.maximum(2 * lengths, draw.indices((batch,), steps) + 1)] * options["use_data_lengths"]
    more += [lengths] * options["use_label_lengths"]
    data = draw.array((steps, batch, classes))
    return Case(data, label, *more, blank_label="first" if first else "last", **options).but(wrt=(0,))


EVEN = np.zeros((2, 1, 2), "float32")
edge(
    "CTCLoss",
    Case(EVEN, np.array([[1, 0]], "int32")),
    Case(EVEN, [[1, 1]]).but(wrt=(0,), expect={"outputs": [[0]], "grads": [EVEN]}),  # no room for the blank
    Case(EVEN, [[0, 0]]).but(wrt=(0,), expect={"outputs": [[np.log(4)]]}),
)
refuses("CTCLoss", Case(EVEN, [[5]]), "label", "5")
refuses("CTCLoss", Case(EVEN, [[1]], [3], use_data_lengths=True), "data_lengths", "2")
refuses("CTCLoss", Case(EVEN, [[1]], [2], use_label_lengths=True), "label_lengths", "1")
refuses("CTCLoss", Case(EVEN, [[1], [1]]), "label", "(2, 1)")
