"""Seeded random graphs with shared weights, views, unused outputs and every `grad_req`."""

import numpy as np

import mxparams as mx

sym = mx.sym
SHAPE = (2, 4, 6, 6)
SAME = {"kernel": (3, 3), "pad": (1, 1)}


def shared(name, *shape):
    return SHARED.setdefault(name, sym.var(name, shape=shape))


SHARED = {}
LAYERS = [
    lambda x, y: x * y,
    lambda x, y: x + y,
    lambda x, y: x + x,
    lambda x, y: sym.broadcast_add(x, sym.mean(y, axis=0, keepdims=True)),
    lambda x, y: sym.tanh(x) * 0.5 - sym.sigmoid(y),
    lambda x, y: sym.relu(x),
    lambda x, y: sym.Activation(x, "relu"),
    lambda x, y: sym.LeakyReLU(x, act_type="gelu"),
    lambda x, y: sym.clip(x, -0.5, 0.7),
    lambda x, y: sym.BlockGrad(x) - y,
    lambda x, y: x.transpose((0, 1, 3, 2)),
    lambda x, y: x.reshape((2, -1)).reshape(SHAPE),
    lambda x, y: sym.tile(sym.split(x, 2)[1], (1, 2, 1, 1)),
    lambda x, y: sym.concat(*reversed(sym.split(x, 2))),
    lambda x, y: x + sym.ones(SHAPE),
    lambda x, y: sym.Dropout(x),
    lambda x, y: sym.MakeLoss(x),
    lambda x, y: sym.IdentityAttachKLSparseReg(sym.sigmoid(x) * 0.5),
    lambda x, y: sym.FullyConnected(x, num_hidden=6, flatten=False),
    lambda x, y: sym.relu(sym.FullyConnected(x, num_hidden=6, flatten=False) + y),
    lambda x, y: sym.FullyConnected(x / 8, shared("w", 144, 144), num_hidden=144).reshape(SHAPE),
    lambda x, y: sym.Convolution(x, num_filter=4, **SAME) / 4,
    lambda x, y: sym.Convolution(x, shared("filters", 4, 4, 1, 1), num_filter=4, kernel=(1, 1), no_bias=True),
    lambda x, y: sym.Convolution(x, num_filter=4, num_group=4, **SAME),
    lambda x, y: sym.Deconvolution(x, num_filter=4, kernel=(1, 1)),
    lambda x, y: sym.BatchNorm(x),
    lambda x, y: sym.BatchNorm(x, fix_gamma=False, use_global_stats=True),
    lambda x, y: sym.clip(sym.BatchNorm(x, fix_gamma=False), 0, 1),
    lambda x, y: sym.relu(sym.BatchNorm(sym.Convolution(x, num_filter=4, **SAME), fix_gamma=False)),
    lambda x, y: sym.relu(sym.BatchNorm(sym.Convolution(x, num_filter=4, no_bias=True, **SAME)) + y),
    lambda x, y: sym.Pooling(x, pool_type="avg", **SAME),
    lambda x, y: sym.Pooling(x, pool_type="max", **SAME),
]


def random_graph(rng):
    """Each layer mostly reads the newest value, so that there are chains to fuse."""
    SHARED.clear()
    values = [sym.var(name, shape=SHAPE) for name in "ab"]

    def pick():
        return values[-1] if rng.random() < 0.6 else values[rng.integers(len(values))]

    for layer in rng.choice(LAYERS, rng.integers(2, 10)):
        values.append(layer(pick(), values[rng.integers(len(values))]))
    return sym.Group([values[-1], *(pick() for _ in range(rng.integers(3)))])


def fill(arrays, rng):
    for name, array in arrays.items():
        is_positive = name.endswith(("var", "avg"))
        array[:] = rng.uniform(0.2, 0.8, array.shape) if is_positive else rng.normal(size=array.shape)


def bound_results(seed, ctx, interpreted):
    """Every array of a bound graph, after each of several passes."""
    rng = np.random.default_rng(seed)
    mx.random.seed(seed)
    graph = random_graph(rng)
    requests = {name: rng.choice(["write", "write", "add", "null"]) for name in graph.list_arguments()}
    if seed % 2:
        requests |= {"a": "null", "b": "null"}  # as in a Module
    executor = graph.simple_bind(ctx, grad_req=requests)
    if interpreted:
        executor.set_monitor_callback(lambda name, array: None)
    fill(executor.aux_dict, rng)
    found = []
    for is_train in (True, False, True):
        fill(executor.arg_dict, rng)
        executor.forward(is_train)
        executor.backward([mx.nd.array(rng.normal(size=SHAPE), ctx) for _ in executor.outputs])
        arrays = executor.outputs + executor.arg_arrays + executor.grad_arrays + executor.aux_arrays
        found += [array.asnumpy() for array in arrays if array is not None]
    assert all(executor._plan.executables.values()) and bool(executor._plan.executables) != interpreted
    return found


def cached_results(seed, ctx, interpreted):
    """The same for a graph that autograd records."""
    rng = np.random.default_rng(seed)
    mx.random.seed(seed)
    graph = random_graph(rng)
    arrays = graph.simple_bind(ctx, grad_req="null")
    learned = [array for array in arrays.arg_arrays if rng.random() < 0.8] or arrays.arg_arrays
    named = arrays.arg_dict | arrays.aux_dict
    fill(named, rng)
    for array in learned:
        array.attach_grad(rng.choice(["write", "add"]))
    function = mx.nd.CachedOp(graph)
    if interpreted:
        function._register_op_hook(lambda *shown: None)
    found = []
    for is_train in (True, False):
        with mx.autograd.record(is_train):
            outputs = function(*map(named.get, graph.list_inputs()))
        outputs = outputs if isinstance(outputs, list) else [outputs]
        if heads := [output for output in outputs if output._origin]:
            mx.autograd.backward(heads, [mx.nd.array(rng.normal(size=SHAPE), ctx) for _ in heads])
        found += [array.asnumpy() for array in (*outputs, *named.values(), *(x.grad for x in learned))]
    return found
