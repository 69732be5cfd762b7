"""Blocks, losses and training runs, written to run on MXNet and on mxparams alike."""

import hashlib
from pathlib import Path

import numpy as np

RECORDED = Path(__file__).with_name("results.json.gz")
ROWS, SIGNAL, IMAGE, VOLUME = (2, 3), (2, 4, 5), (1, 4, 4, 5), (1, 4, 3, 3, 2)


def filled(container, *blocks):
    for block in blocks:
        container.add(block)
    return container


def unrolled(g, make_cell, steps=4, lengths=None, **options):
    class Unrolled(g.HybridBlock):
        def __init__(self):
            super().__init__()
            with self.name_scope():
                self.cell = make_cell()

        def hybrid_forward(self, F, x):
            valid = lengths and F.arange(*lengths)
            return self.cell.unroll(steps, x, valid_length=valid, **options)

    return Unrolled()


def unrolled_by_hand(g, merge, in_layout=None):
    """A loop over a cell that uses the private helpers, as scripts' own `unroll` methods do."""
    helpers = g.rnn.rnn_cell

    class ByHand(g.HybridBlock):
        def __init__(self):
            super().__init__()
            with self.name_scope():
                self.cell = g.rnn.GRUCell(2)

        def hybrid_forward(self, F, x):
            x = x.swapaxes(0, 1) if in_layout else x
            whole = helpers._format_sequence(4, x, "NTC", True, in_layout)[0]
            steps, axis, F, batch_size = helpers._format_sequence(4, whole, "NTC", False)
            states, outputs = helpers._get_begin_state(self.cell, F, None, steps, batch_size), []
            for step in steps:
                output, states = self.cell(step, states)
                outputs.append(output)
            masked = helpers._mask_sequence_variable_length(F, outputs, 4, F.arange(2, 4), axis, merge)
            return masked, helpers._format_sequence(4, outputs, "TNC", merge)[0]

    return ByHand()


def nested(g):
    """Scopes, empty prefixes and shared parameters."""
    outer = g.nn.HybridSequential("outer_")
    with outer.name_scope():
        first, silent, inner = g.nn.Dense(3), g.nn.HybridSequential(""), g.nn.HybridSequential()
        with silent.name_scope():
            silent.add(g.nn.Dense(3, "tanh"))
        with inner.name_scope():
            inner.add(g.nn.Dense(3, prefix="own_"), g.nn.Dense(3, params=first.params))
    return filled(outer, first, silent, inner, g.nn.Dense(2))


def stack(g):
    cells = g.rnn.LSTMCell(2), g.rnn.DropoutCell(0), g.rnn.ResidualCell(g.rnn.GRUCell(2))
    return filled(g.rnn.HybridSequentialRNNCell(), *cells)


def both_ways(g):
    return g.rnn.BidirectionalCell(g.rnn.LSTMCell(2), g.rnn.RNNCell(1, "relu"))


# Each has a maker, and the shape of its input.
LAYERS = {
    "nested": (nested, ROWS),
    "dense": (lambda g: g.nn.Dense(2, "relu", flatten=False, use_bias=False), SIGNAL),
    "embedding": (lambda g: g.nn.Embedding(3, 2), ROWS),
    "conv1d": (lambda g: g.nn.Conv1D(2, 2, 2, 1, 2, 2, activation="tanh"), SIGNAL),
    "conv2d": (lambda g: g.nn.Conv2D(2, (3, 2), use_bias=False, in_channels=4), IMAGE),
    "conv3d": (lambda g: g.nn.Conv3D(1, 2), VOLUME),
    "deconv1d": (lambda g: g.nn.Conv1DTranspose(2, 3, 2, 1, 1, 1, 2, in_channels=4), SIGNAL),
    "deconv2d": (lambda g: g.nn.Conv2DTranspose(1, 2, padding=1), IMAGE),
    "max1d": (lambda g: g.nn.MaxPool1D(2, None, 0, "NCW", True), SIGNAL),
    "max3d": (lambda g: g.nn.MaxPool3D(2, None, 0, True), VOLUME),
    "avg2d": (lambda g: g.nn.AvgPool2D(3, 2, 1, False, "NCHW", False), IMAGE),
    "global avg": (lambda g: g.nn.GlobalAvgPool2D(), IMAGE),
    "global max": (lambda g: g.nn.GlobalMaxPool1D(), SIGNAL),
    "reflection": (lambda g: g.nn.ReflectionPad2D(1), (1, 1, 3, 2)),
    "batch norm": (lambda g: g.nn.BatchNorm(momentum=0.5, scale=False), SIGNAL),
    "instance norm": (lambda g: g.nn.InstanceNorm(2, scale=True), SIGNAL),
    "layer norm": (lambda g: g.nn.LayerNorm(center=False), SIGNAL),
    "group norm": (lambda g: g.nn.GroupNorm(2), SIGNAL),
    "leaky": (lambda g: g.nn.LeakyReLU(0.2), ROWS),
    "prelu": (lambda g: g.nn.PReLU(in_channels=3), ROWS),
    "elu": (lambda g: g.nn.ELU(0.5), ROWS),
    "selu": (lambda g: g.nn.SELU(), (1, 2)),  # below 0, MXNet's gradient is wrong
    "gelu": (lambda g: g.nn.GELU(), ROWS),
    "swish": (lambda g: g.nn.Swish(2), ROWS),
    "lambda": (lambda g: g.nn.HybridLambda("tanh"), ROWS),
    "branches": (lambda g: filled(g.contrib.nn.HybridConcurrent(1), g.nn.Flatten(), g.nn.Dense(1)), ROWS),
    "rnn layer": (lambda g: g.rnn.RNN(2, 2, "tanh", "NTC"), SIGNAL),
    "lstm layer": (lambda g: g.rnn.LSTM(2, 2, bidirectional=True), SIGNAL),
    "gru layer": (lambda g: g.rnn.GRU(2, input_size=5), SIGNAL),
}

# These compute what MXNet's do, but by other nodes.
COMPOSITES = {
    "shuffle1d": (lambda g: g.contrib.nn.PixelShuffle1D(2), SIGNAL),
    "shuffle2d": (lambda g: g.contrib.nn.PixelShuffle2D((2, 3)), (1, 12, 2, 2)),
    "shuffle3d": (lambda g: g.contrib.nn.PixelShuffle3D((2, 3, 2)), (1, 12, 2, 1, 2)),
    "lstm cell": (lambda g: unrolled(g, lambda: g.rnn.LSTMCell(2, activation="softsign")), SIGNAL),
    "gru cell": (lambda g: unrolled(g, lambda: g.rnn.GRUCell(2), 2, layout="TNC"), SIGNAL),
    "stack": (lambda g: unrolled(g, lambda: stack(g), merge_outputs=True), SIGNAL),
    "stack, padded": (lambda g: unrolled(g, lambda: stack(g), lengths=(2, 4)), SIGNAL),
    "by hand": (lambda g: unrolled_by_hand(g, None), SIGNAL),
    "by hand, merged": (lambda g: unrolled_by_hand(g, True, "TNC"), SIGNAL),
    "both ways": (lambda g: unrolled(g, lambda: both_ways(g)), SIGNAL),
    "both ways, padded": (
        lambda g: unrolled(g, lambda: both_ways(g), lengths=(2, 4), merge_outputs=True),
        SIGNAL,
    ),
    "zoneout": (lambda g: unrolled(g, lambda: g.rnn.ZoneoutCell(g.rnn.RNNCell(2, input_size=5))), SIGNAL),
    "projection": (lambda g: unrolled(g, lambda: g.contrib.rnn.LSTMPCell(3, 2)), SIGNAL),
    "conv rnn": (lambda g: unrolled(g, lambda: g.contrib.rnn.Conv1DRNNCell((4, 5), 1, 2, 3)), IMAGE),
    "conv lstm": (
        lambda g: unrolled(g, lambda: g.contrib.rnn.Conv2DLSTMCell((3, 3, 2), 1, 2, (3, 1))),
        VOLUME,
    ),
    "conv gru": (lambda g: unrolled(g, lambda: g.contrib.rnn.Conv1DGRUCell((4, 5), 2, 2, 3, 1, 2, 2)), IMAGE),
}

SCORES = [[0.5, -1.5, 2.0], [-0.25, 3.0, 0.75]]
CHANCES = [[0.2, 0.7, 0.1], [0.5, 0.25, 0.25]]
YES_NO, SIGNS, PER_SAMPLE = [[1, 0, 1], [0, 0, 1]], [[1, -1, 1], [-1, -1, 1]], [[2], [0.5]]

# Each has the class, its options, and the arguments of the call.
LOSSES = {
    "l1": ("L1Loss", dict(batch_axis=1), [SCORES, CHANCES]),
    "l2": ("L2Loss", dict(weight=3), [SCORES, CHANCES, PER_SAMPLE]),
    "huber": ("HuberLoss", dict(rho=1.5), [SCORES, CHANCES]),
    "poisson": ("PoissonNLLLoss", {}, [SCORES, YES_NO]),
    "poisson rates": ("PoissonNLLLoss", dict(from_logits=False), [CHANCES, YES_NO, PER_SAMPLE]),
    "bce": ("SigmoidBCELoss", {}, [SCORES, YES_NO]),
    "bce, weighted": ("SigmoidBCELoss", {}, [SCORES, YES_NO, PER_SAMPLE, [[1, 2, 3]]]),
    "bce of chances": ("SigmoidBCELoss", dict(from_sigmoid=True), [CHANCES, YES_NO, None, [[1, 2, 3]]]),
    "logistic": ("LogisticLoss", {}, [SCORES, SIGNS]),
    "logistic, binary": ("LogisticLoss", dict(label_format="binary"), [SCORES, YES_NO]),
    "softmax": ("SoftmaxCELoss", {}, [SCORES, [2, 0], PER_SAMPLE]),
    "softmax, dense": ("SoftmaxCELoss", dict(sparse_label=False, weight=2), [SCORES, CHANCES]),
    "kl": ("KLDivLoss", dict(from_logits=False), [SCORES, CHANCES]),
    "hinge": ("HingeLoss", dict(margin=1.25), [SCORES, SIGNS]),
    "squared hinge": ("SquaredHingeLoss", {}, [SCORES, SIGNS]),
    "ctc": ("CTCLoss", {}, [[SCORES, CHANCES], [[0, 1], [1, -1]]]),
    "ctc, lengths": ("CTCLoss", dict(layout="TNC"), [[SCORES, CHANCES], [[0, 1], [1, 0]], [2, 1], [2, 1]]),
    "triplet": ("TripletLoss", dict(margin=2), [SCORES, CHANCES, YES_NO]),
    "cosine": ("CosineEmbeddingLoss", dict(margin=0.1), [SCORES, CHANCES, [1, -1]]),
    "sdml": ("SDMLLoss", {}, [SCORES, CHANCES]),
}

# Each has the number of contexts, and the Trainer's arguments.
TRAININGS = {
    "sgd": (1, dict(optimizer="sgd", optimizer_params=dict(momentum=0.9, wd=0.1))),
    "in the store": (2, dict(optimizer="adam")),
    "on the devices": (2, dict(optimizer="adam", update_on_kvstore=False)),
    "no store": (2, dict(optimizer="nag", kvstore=None)),
    "sparse gradient": (2, dict(optimizer="adagrad")),
    "sparse weight": (2, dict(optimizer="sgd")),
}

ZOO = [
    "alexnet", "vgg11", "vgg16_bn", "squeezenet1.0", "squeezenet1.1", "densenet121", "densenet161",
    "inceptionv3", "mobilenet0.75", "mobilenetv2_0.25", "resnet18_v1", "resnet50_v1", "resnet34_v2",
    "resnet101_v2",
]  # fmt: skip


def ramp(mx, shape):
    return mx.nd.array(np.sin(np.arange(np.prod(shape)) * 1.7).reshape(shape) * 1.5)


def flat(nested_arrays):
    if isinstance(nested_arrays, list | tuple):
        return [array for part in nested_arrays for array in flat(part)]
    return [nested_arrays]


def numbers(arrays):
    return [float(f"{value:.6g}") for array in flat(arrays) for value in array.asnumpy().ravel()]


def run_block(mx, label, hybrid):
    """Facts that must be equal, and numbers that must be close."""
    make, shape = (LAYERS | COMPOSITES)[label]
    mx.random.seed(0)
    with mx.name.NameManager():
        block = make(mx.gluon)
    unsettled = repr(block)
    block.initialize(mx.init.Uniform(0.5))
    block.hybridize(hybrid)
    x = abs(ramp(mx, shape)) if label == "embedding" else ramp(mx, shape)
    x.attach_grad("null" if label == "embedding" else "write")
    with mx.autograd.record():
        outputs = flat(block(x))
        total = sum((out * ramp(mx, out.shape)).sum() for out in outputs)
    total.backward()
    params = block.collect_params()
    facts = {
        "text": [unsettled, repr(block)],
        "parameters": [[name, list(p.shape), p.grad_req] for name, p in params.items()],
        "paths": {path: p.name for path, p in block._collect_params_with_prefix().items()},
        "shapes": [list(out.shape) for out in outputs],
    }
    if label in LAYERS:
        facts["nodes"] = block(mx.sym.var("data")).get_internals().list_outputs()[-1:]
    learnt = [p.data() if p.grad_req == "null" else p.grad() for p in params.values()]
    return facts, numbers([outputs, [] if x.grad is None else x.grad, learnt])


def run_loss(mx, label, hybrid):
    name, options, arguments = LOSSES[label]
    loss = getattr(mx.gluon.loss, name)(**options)
    loss.hybridize(hybrid)
    pred, *others = (values and mx.nd.array(values) for values in arguments)
    pred.attach_grad()
    with mx.autograd.record():
        result = loss(pred, *others)
    result.backward()
    return {"text": repr(loss), "shape": list(result.shape)}, numbers([result, pred.grad])


def run_training(mx, label):
    count, options = TRAININGS[label]
    g, contexts = mx.gluon, [mx.cpu(number) for number in range(count)]
    mx.random.seed(0)
    if label == "sparse weight":
        table = g.contrib.nn.SparseEmbedding(6, 2)
    else:
        table = g.nn.Embedding(6, 2, sparse_grad=label == "sparse gradient")
    net = filled(g.nn.Sequential(), table, g.nn.Dense(2))
    net.initialize(mx.init.Uniform(0.5), contexts)
    net[1].bias.lr_mult = 3
    net[1](mx.nd.ones((1, 2)))
    trainer = g.Trainer(net.collect_params(), **options)
    for batch in ([0, 1, 2, 1], [4, 4, 0, 2], [1, 2, 3, 0]):
        with mx.autograd.record():
            losses = [(net(part) - 1) ** 2 for part in g.utils.split_and_load(batch, contexts)]
        mx.autograd.backward(losses)
        trainer.step(4)
    return numbers([param._reduce() for param in net.collect_params().values()])


def zoo_digest(mx, name):
    """A hash of all names, paths, shapes and layers, which would be long to keep."""
    with mx.name.NameManager():
        net = mx.gluon.model_zoo.vision.get_model(name, classes=7)
    paths = [(path, p.name, p.shape, p.grad_req) for path, p in net._collect_params_with_prefix().items()]
    return hashlib.sha1(repr((paths, list(net.collect_params()), net)).encode()).hexdigest()
