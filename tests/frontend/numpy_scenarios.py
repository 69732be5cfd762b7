"""Uses of `mx.np` and `mx.npx` whose results must be MXNet's. Each runs under `use_np`."""

import copy
import functools
import json
import pickle
import threading

import numpy as onp

from tests.frontend.scenarios import failure, scenario


def numpy_scenario(function):
    """`function(mx, np, npx)`."""
    return scenario(functools.wraps(function)(lambda mx: mx.use_np(function)(mx, mx.np, mx.npx)))


def block(np, *shape):
    return np.arange(onp.prod(shape)).reshape(shape)


def is_numpy(mx, *arrays):
    return [isinstance(array, mx.np.ndarray) for array in arrays]


@numpy_scenario
def np_dtypes(mx, np, npx):
    whole, truth, half = np.array([1, 2], "int32"), np.array([True, False], bool), np.ones(2, "float16")
    made = [
        np.array([1]),
        np.array(onp.arange(2)),
        np.array(3),
        np.full(2, 1),
        np.full(1, True),
        np.arange(2),
    ]
    mixed = [whole * 0.5, whole / 2, whole / whole, whole + half, truth * half, truth + 1, whole > 1, -truth]
    return [
        *made,
        *mixed,
        truth.sum(),
        truth.mean(),
        whole.mean(),
        np.sqrt(whole),
        half.argmax(),
        str(half.dtype),
    ]


@numpy_scenario
def np_printing(mx, np, npx):
    arrays = [block(np, 2, 3), np.array(1.5), np.array([1], "int64"), np.ones(2) > 0, np.zeros((2, 0))]
    return [*map(repr, arrays), *map(str, arrays), repr(np.ones(1, "float64")), f"{np.array(2 / 3):.2f}"]


@numpy_scenario
def np_as_python_values(mx, np, npx):
    x = block(np, 2, 2)
    refused = [
        lambda: float(x),
        lambda: len(x.sum()),
        lambda: bool(x),
        lambda: f"{x:.2f}",
        lambda: x.asscalar(),
    ]
    errors = [failure(call, TypeError, ValueError, AttributeError) for call in refused]
    return [x.tolist(), x.item(3), x[1, 1].item(), int(x.sum()), bool(x[0, 1]), len(x), [*x], errors]


@numpy_scenario
def np_indexing(mx, np, npx):
    found, rows = [], np.array([2, 0, 2], "int32")
    for key in [
        1,
        (1, 2),
        (..., None, -1),
        slice(None, None, -2),
        rows,
        (rows, rows),
        block(np, 3, 4) > 6,
        (),
    ]:
        x = block(np, 3, 4)
        x.attach_grad()
        with mx.autograd.record():
            part = x[key]
            total = (part * part).sum()
        total.backward()
        found.append([part, x.grad, *is_numpy(mx, part, x.grad)])
    return found


@numpy_scenario
def np_views_and_assignment(mx, np, npx):
    x = block(np, 3, 4)
    row, reshaped, classic = x[1], x.reshape(4, 3), x.as_nd_ndarray()
    row[:] = -1
    reshaped[0] = 100
    x[x > 9] = 0
    classic[0, 0] = 7
    x[2, :2] += 0.5
    return [x, np.shares_memory(x, row), np.shares_memory(x, reshaped), classic.as_np_ndarray()]


@numpy_scenario
def np_copies(mx, np, npx):
    arrays = [np.array(2), np.zeros((0, 2), "int8"), block(np, 2, 2) > 1]
    copies = [pickle.loads(pickle.dumps(x)) for x in arrays] + [copy.deepcopy(x) for x in arrays]
    return [copies, is_numpy(mx, *copies)]


@numpy_scenario
def np_mixing_is_refused(mx, np, npx):
    new, old, symbol = np.ones(2), mx.nd.ones(2), mx.sym.var("x")
    calls = [lambda: new + old, lambda: old + new, lambda: mx.nd.exp(new), lambda: npx.relu(old)]
    calls += [lambda: np.sum(old), lambda: new.__setitem__(0, old[0]), lambda: mx.sym.npx.relu(symbol)]
    return [failure(call, TypeError) for call in (*calls, lambda: mx.sym.relu(symbol.as_np_ndarray()))]


@numpy_scenario
def np_seeds(mx, np, npx):
    npx.random.seed(11)
    random, sizes = np.random, [None, 3, (2, 3), 701]
    draws = [draw(size=size) for size in sizes for draw in (random.uniform, random.normal)]
    draws += [random.randint(9, size=5), random.multinomial(20, [0.2, 0.3, 0.5], 2), random.randn(2)]
    draws += [random.choice(np.arange(9), 4), random.lognormal(size=2), npx.random.bernoulli(0.5, size=6)]
    random.shuffle(order := np.arange(6))
    return [x.reshape(-1)[-6:].astype("float16") for x in (*draws, order, random.rand())]


@numpy_scenario
def np_functions(mx, np, npx):
    x, v = block(np, 2, 3), np.array([3, 1, 2, 1])
    return [
        *(
            np.split(x, 3, 1),
            np.array_split(v, 3),
            np.hsplit(v, [1]),
            np.meshgrid(v[:2], x[0]),
            np.nonzero(x),
        ),
        *(
            np.resize(v, (2, 3)),
            np.unravel_index(v.astype("int32"), (2, 2)),
            np.unique(v, return_counts=True),
        ),
        *(
            np.append(x, v),
            np.outer(v, v),
            np.where(x > 2, x, -x),
            np.vdot(v, v),
            np.where(x > 2, x, -1),
            np.clip(v, None, 2),
            v.take(v),
        ),
        *(np.linalg.norm(x, order) for order in (None, "inf")),
        *(
            np.linalg.norm(x, 1, 0),
            np.quantile(v, 0.5),
            np.histogram(v, 2, (0, 4)),
            np.pad(x, ((1, 0), (0, 1))),
        ),
        *(
            x.T @ x,
            x.transpose(1, 0),
            x.std(),
            x.cumsum(1),
            np.linspace(0, 1, 3),
            np.sqrt(4),
            np.add(1, 2) + 0,
        ),
    ]


@numpy_scenario
def np_dispatch(mx, np, npx):
    x = block(np, 2, 2)
    x.attach_grad()
    with mx.autograd.record():
        total = onp.sum(onp.exp(x) * onp.concatenate([x[:1], x[:1]]))
    total.backward()
    on_host = [onp.cov(x), np.isclose(x, 1), np.linalg.matrix_power(x, 2)]
    return [total, x.grad, on_host, is_numpy(mx, total, *on_host), np.allclose(x, x), np.size(x)]


@numpy_scenario
def np_graph(mx, np, npx):
    x, F = mx.sym.var("x").as_np_ndarray(), mx.sym
    y = (F.np.tanh(x[1:, 0] * 2) - F.npx.relu(x).sum(axis=0)[1]) / 3
    values = y.as_nd_ndarray().eval(x=block(np, 3, 2).as_nd_ndarray())
    operators = [node["op"] for node in json.loads(y.tojson())["nodes"]]
    return [
        values,
        sorted({*operators} - {"_npx_reshape"}),
        y.infer_shape(x=(4, 2))[1],
        failure(lambda: len(y), TypeError),
    ]


@scenario
def np_scopes_belong_to_a_thread(mx):
    def switches():
        return [mx.is_np_shape(), mx.is_np_array()]

    seen = []
    mx.npx.set_np()
    try:
        thread = threading.Thread(target=lambda: seen.append(switches()))
        thread.start()
        thread.join()
        with mx.np_array(False):
            seen.append(switches())
        seen.append(switches())
    finally:
        mx.npx.reset_np()
    decorated = [decorate(switches)() for decorate in (mx.use_np, mx.use_np_shape, mx.use_np_array)]
    return [seen, decorated, switches(), failure(lambda: mx.npx.set_np(shape=False), ValueError)]


@numpy_scenario
def np_training(mx, np, npx):
    nn, found = mx.gluon.nn, []
    for is_hybrid in False, True:
        npx.random.seed(2)
        net = nn.HybridSequential()
        net.add(nn.Conv2D(2, 3), nn.BatchNorm(), nn.Activation("tanh"), nn.MaxPool2D(), nn.Dense(3))
        net.initialize(mx.init.Xavier())
        net.hybridize(is_hybrid)
        images, labels = np.random.normal(size=(4, 1, 6, 6)), np.array([0, 1, 2, 1])
        trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1, "momentum": 0.9})
        for _ in range(2):
            with mx.autograd.record():
                loss = mx.gluon.loss.SoftmaxCrossEntropyLoss()(net(images), labels)
            loss.backward()
            trainer.step(4)
        found.append([loss.astype("float16"), is_numpy(mx, loss, net[0].weight.data(), net[0].weight.grad())])
    return found
