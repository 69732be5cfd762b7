"""Uses of NDArray, autograd and Symbol whose results must be MXNet's. Each takes the module to use."""

import copy
import json
import pickle

import numpy as np

SCENARIOS = {}


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


def plain(mx, value):
    """A result as JSON can hold it."""
    if isinstance(value, mx.nd.NDArray):
        return value.asnumpy()
    if isinstance(value, dict):
        return {key: plain(mx, item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(mx, item) for item in value]
    if isinstance(value, type):
        return value.__name__
    return value.item() if isinstance(value, np.generic) else value


def failure(function, *kinds):
    """Which of these kinds of exception a call raises."""
    try:
        result = function()
        getattr(result, "wait_to_read", int)()
    except Exception as error:
        return [isinstance(error, kind) for kind in kinds]


def block(mx, *shape):
    return mx.nd.arange(np.prod(shape)).reshape(shape)


@scenario
def default_dtypes(mx):
    sources = [[1, 2], np.arange(2), np.ones(2), [True], mx.nd.ones(2, dtype="int8"), range(2)]
    made = [
        mx.nd.zeros(1),
        mx.nd.ones(1),
        mx.nd.full(1, 3),
        mx.nd.arange(2),
        mx.nd.eye(1),
        mx.nd.linspace(0, 1, 2),
    ]
    return [*map(mx.nd.array, sources), *made, mx.nd.empty((1, 2)).dtype]


@scenario
def arithmetic_keeps_the_dtype(mx):
    arrays = [mx.nd.array([1, 5, 7], dtype=dtype) for dtype in ("float16", "float64", "int32", "uint8")]
    return [[x + 1, 9 - x, x * 2, x / 2, x % 2, x**2, x > 4, x == x, x != 5, -x, abs(x)] for x in arrays]


@scenario
def mixed_dtypes_and_shapes_are_refused(mx):
    x = mx.nd.ones(2)
    return [
        failure(lambda: x + x.astype("float64"), mx.MXNetError),
        failure(lambda: x + mx.nd.ones(3), mx.MXNetError),
        failure(lambda: x + np.ones(2), TypeError),
        failure(lambda: bool(x), ValueError),
        failure(x.asscalar, ValueError),
        failure(lambda: x[2], IndexError),
        failure(lambda: x.reshape(3), Exception),
    ]


@scenario
def scalars_have_one_axis(mx):
    x = block(mx, 2, 3)
    legacy = [x.sum(), x[1, 2], x[0][1], x.max().asscalar(), bool(x[0, 0]), x.norm()]
    with mx.np_shape(True):
        return legacy, x.sum(), mx.nd.zeros((0, 2)), mx.nd.ones(()) * 2, mx.nd.array(np.float32(3)).shape


@scenario
def reading_by_index(mx):
    x, rows = block(mx, 3, 4, 2), mx.nd.array([2, 0])
    keys = [
        1,
        -1,
        slice(1, None),
        (slice(None), 1),
        (..., 0),
        (None, 1),
        slice(None, None, -2),
        (0, slice(1, 3), 1),
    ]
    keys += [
        [2, 0],
        rows,
        (rows, rows),
        (slice(None), [0, 3], 1),
        (rows, slice(None), [0, 1]),
        np.array([[0], [1]]),
    ]
    return [x[key] for key in keys]


@scenario
def writing_by_index(mx):
    x = block(mx, 3, 4)
    x[0] = 9
    x[1:, ::2] = mx.nd.array([-1, -2])
    x[[0, 2], [1, 3]] = [20, 30]
    x[mx.nd.array([1]), 1] = 40
    x[..., -1:] += np.float32(0.5)
    x[2] = x[0] * 2
    return x


@scenario
def which_results_are_views(mx):
    ways = {
        "row": lambda x: x[1],
        "rows": lambda x: x[1:3],
        "all": lambda x: x[:],
        "column": lambda x: x[:, 1],
        "part of a row": lambda x: x[1, 1:3],
        "stride": lambda x: x[::2],
        "list": lambda x: x[[0, 1]],
        "reshape": lambda x: x.reshape(-1),
        "nd.reshape": lambda x: mx.nd.reshape(x, (-1,)),
        "T": lambda x: x.T,
        "flatten": lambda x: x.flatten(),
        "flatten inplace": lambda x: x.flatten(inplace=True),
        "expand_dims": lambda x: x.expand_dims(0),
        "expand_dims inplace": lambda x: x.expand_dims(0, inplace=True),
        "detach": lambda x: x.detach(),
        "astype": lambda x: x.astype("float32"),
        "astype without copy": lambda x: x.astype("float32", copy=False),
        "as_in_context": lambda x: x.as_in_context(mx.cpu()),
        "other context": lambda x: x.as_in_context(mx.cpu(1)),
        "array": mx.nd.array,
        "copy.copy": copy.copy,
        "identity": mx.nd.identity,
        "slice_axis": lambda x: x.slice_axis(axis=0, begin=0, end=1),
        "split": lambda x: x.split(3, axis=0)[0],
        "iteration": lambda x: next(iter(x)),
    }
    found = {}
    for name, way in ways.items():
        x = mx.nd.zeros((3, 4))
        way(x)[:] = 1
        found[name] = bool(x.sum().asscalar())
    return found


@scenario
def in_place_operators(mx):
    x = block(mx, 2, 2)
    same, view = x, x[1]
    x += 1
    x *= mx.nd.array([2, 3])
    x -= x[0].copy()
    x /= 2
    x %= 2.5
    return same is x, view


@scenario
def printing_and_pickling(mx):
    x = block(mx, 2, 2).astype("int32")
    return repr(x), str(mx.nd.array([0.5], mx.cpu(1))), len(x), x.size, pickle.loads(pickle.dumps(x))


@scenario
def helper_functions(mx):
    x = block(mx, 2, 3)
    odd = mx.nd.array([1, np.inf, np.nan])
    return [
        mx.nd.moveaxis(block(mx, 1, 2, 3), 0, -1),
        mx.nd.concatenate([x, x], axis=1),
        mx.nd.maximum(2, x),
        mx.nd.power(2, 3),
        mx.nd.onehot_encode(mx.nd.array([2, 0]), mx.nd.ones((2, 3))),
        mx.nd.split_v2(x, (1,), axis=1),
        mx.nd.histogram(x, 3, (0, 6)),
        x[0].broadcast_to((2, 3)),
        x.reshape(3, -1),
        x.reshape(shape=(0, 1, -1)),
        mx.nd.arange(1, 4, repeat=2, dtype="int32"),
        [getattr(mx.nd.contrib, name)(odd) for name in ("isinf", "isnan", "isfinite")],
    ]


@scenario
def gradient_requests(mx):
    found = []
    for request in ("write", "add", "null"):
        x, w = block(mx, 3), mx.nd.ones(3)
        x.attach_grad(request)
        w.attach_grad()
        for _ in range(2):
            with mx.autograd.record():
                y = x * x * w
            y.backward(mx.nd.array([1, 10, 100]))
        found.append([x.grad, w.grad])
    return found


@scenario
def gradients_through_views_and_pauses(mx):
    x = block(mx, 3, 2)
    x.attach_grad()
    with mx.autograd.record():
        with mx.autograd.pause():
            constant = x * 3
        y = (
            (x[1:] * 2).sum()
            + x[[0, 0], 1].sum()
            + (x.reshape(-1) * constant.reshape(-1)).sum()
            + x.detach().sum()
        )
        y = (
            y
            + x.T[0].astype("float64").sum().astype("float32")
            + x.as_in_context(mx.cpu(1)).copyto(mx.cpu()).sum()
        )
    y.backward()
    return x.grad


@scenario
def rules_of_the_tape(mx):
    x = mx.nd.ones(2)
    x.attach_grad()
    with mx.autograd.record():
        y = x * 2
        in_place = failure(lambda: y.__iadd__(1), mx.MXNetError)
        kept, freed = x * x, x * 3
    kept.backward(retain_graph=True)
    kept.backward()
    freed.backward()
    return in_place, failure(freed.backward, mx.MXNetError), failure((x * 2).backward, mx.MXNetError), x.grad


@scenario
def modes(mx):
    found = []
    for scope in (
        mx.autograd.record(),
        mx.autograd.record(False),
        mx.autograd.train_mode(),
        mx.autograd.pause(),
    ):
        with scope:
            dropped = mx.nd.Dropout(mx.nd.ones(500)).min().asscalar() == 0
            found.append([mx.autograd.is_recording(), mx.autograd.is_training(), dropped])
    return found


@scenario
def second_derivatives(mx):
    x = mx.nd.array([0.5, 1, 2])
    x.attach_grad()
    with mx.autograd.record():
        [slope] = mx.autograd.grad(mx.nd.sin(mx.nd.log(x)), [x], create_graph=True)
    untouched = x.grad.copy()
    slope.backward()
    return slope, untouched, x.grad


@scenario
def users_function(mx):
    class Both(mx.autograd.Function):
        def forward(self, a, b):
            self.save_for_backward(a, b)
            return a * b, a + b

        def backward(self, product, total):
            a, b = self.saved_tensors
            return product * b + total, product * a - total

    a, b = block(mx, 2), mx.nd.array([3, 4])
    mx.autograd.mark_variables([a, b], [mx.nd.zeros(2), mx.nd.zeros(2)])
    with mx.autograd.record():
        product, total = Both()(a, b)
        mx.autograd.backward([product * 2, total])
    return a.grad, b.grad


def network(mx):
    data = mx.sym.var("data")
    with mx.AttrScope(__group__="body"), mx.name.Prefix("net_"):
        hidden = mx.sym.BatchNorm(mx.sym.FullyConnected(data, num_hidden=3, lr_mult=0.5))
    left, right, _ = mx.sym.split(hidden.relu(), num_outputs=3)
    return mx.sym.SoftmaxOutput(mx.sym.concat(2 * left + 1, -right / left**2, 1 - (left > 0)), name="softmax")


@scenario
def automatic_names(mx):
    net = network(mx)
    return {
        "arguments": net.list_arguments(),
        "aux": net.list_auxiliary_states(),
        "internals": net.get_internals().list_outputs(),
        "children": net.get_children().list_outputs(),
        "attributes": net.attr_dict(),
        "repr": [repr(net), repr(mx.sym.Group([net, mx.sym.var("v")]))],
        "json": json.loads(net.tojson()),
    }


@scenario
def inference(mx):
    net, state = network(mx), mx.sym.zeros((0, 3))
    backwards = mx.sym.FullyConnected(mx.sym.var("x", shape=(0, 5)), num_hidden=3) + mx.sym.var("y") + state
    return [
        net.infer_shape(data=(4, 2)),
        net.infer_shape_partial(),
        net.infer_type(data="float64"),
        backwards.infer_shape(y=(7, 3)),
        backwards.infer_shape_partial(),
        failure(lambda: backwards.infer_shape(y=(7, 4)), mx.MXNetError),
    ]


@scenario
def composition(mx):
    head = mx.sym.FullyConnected(name="head", num_hidden=2)
    whole = head(head_data=mx.sym.var("x").tanh(), name="whole")
    group = mx.sym.Group([whole, head])
    copied = pickle.loads(pickle.dumps(group))
    return (
        head.list_arguments(),
        whole.list_arguments(),
        copied.list_outputs(),
        group["whole_output"].name,
        len(group),
    )


@scenario
def executor(mx):
    a, b = mx.sym.var("a"), mx.sym.var("b")
    grads = {"a": mx.nd.ones((2, 2)), "b": mx.nd.ones((2, 2))}
    args = {"a": block(mx, 2, 2), "b": mx.nd.full((2, 2), 3)}
    bound = mx.sym.Group([a * b, mx.sym.MakeLoss(a + a)]).bind(
        mx.cpu(), args, grads, {"a": "add", "b": "write"}
    )
    outputs = bound.outputs[0]
    bound.forward(is_train=True, b=mx.nd.full((2, 2), 5))
    bound.backward([mx.nd.full((2, 2), 2), mx.nd.zeros((2, 2))])
    found = [outputs.copy(), args["b"].copy(), grads["a"].copy(), grads["b"].copy()]
    smaller = bound.reshape(a=(1, 2), b=(1, 2))
    smaller.arg_dict["a"][:] = 7
    return found, smaller.forward(), args["a"], (a + b).eval(mx.cpu(), **args)


@scenario
def groups_on_contexts(mx):
    with mx.AttrScope(ctx_group="far"):
        hidden = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, name="far")
    with mx.AttrScope(ctx_group="near"):
        net = mx.sym.FullyConnected(hidden, num_hidden=1, name="near")
    bound = net.simple_bind(mx.cpu(), group2ctx={"far": mx.cpu(1), "near": mx.cpu(2)}, data=(1, 2))
    for array in bound.arg_arrays:
        array[:] = 2
    bound.forward(is_train=True)
    bound.backward(mx.nd.ones((1, 1), mx.cpu(2)))
    return [str(array.context) for array in bound.arg_arrays], bound.outputs, bound.grad_dict


@scenario
def cached_graph(mx):
    x, w = mx.sym.var("x"), mx.sym.var("w")
    function, weight = (
        mx.nd.CachedOp(mx.sym.Group([mx.sym.broadcast_mul(x, w), x.reshape((-1,))])),
        mx.nd.array([2]),
    )
    weight.attach_grad()
    found = []
    for data in (block(mx, 3), block(mx, 2, 2)):
        with mx.autograd.record():
            outputs = function(data, weight)
        outputs[0].backward()
        outputs[1][:] = 0
        found.append([outputs[0], data, weight.grad.copy()])
    return found


@scenario
def custom_operator(mx):
    calls = []

    class Power(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            calls.append(["forward", bool(is_train), req[0] != "null"])
            self.assign(out_data[0], req[0], in_data[0] ** self.exponent)

        def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
            self.assign(in_grad[0], req[0], out_grad[0] * self.exponent * out_data[0] / in_data[0])

    @mx.operator.register("power")
    class PowerProp(mx.operator.CustomOpProp):
        def __init__(self, exponent):
            super().__init__()
            self.text = exponent

        def create_operator(self, ctx, shapes, dtypes):
            calls.append([self.text, str(ctx), shapes, dtypes])
            operator = Power()
            operator.exponent = float(self.text)
            return operator

    symbol = mx.sym.Custom(op_type="power", exponent=3)
    bound = symbol.simple_bind(mx.cpu(), custom0_data=(2,))
    for _ in range(2):
        bound.forward(is_train=True, custom0_data=mx.nd.array([1, 2]))
        bound.backward(mx.nd.array([1, 10]))
    mx.nd.waitall()
    return symbol.list_outputs(), bound.outputs, bound.grad_dict, calls


def with_control_flow(F, x, state, weight):
    def cell(step, states):
        inner, _ = F.contrib.foreach(lambda value, nothing: (value * 2, []), step.reshape((-1, 1)), [])
        hidden = F.tanh(F.dot(states[0], weight) + inner.reshape((1, -1)))
        return [hidden, -hidden], [hidden]

    (hiddens, _), [last] = F.contrib.foreach(cell, x, [state])
    grown, (_, final) = F.contrib.while_loop(
        lambda count, value: count < 2,
        lambda count, value: (value + 1, [count + 1, F.dot(value, weight)]),
        [F.zeros(1), last],
        max_iterations=4,
    )
    chosen = F.contrib.cond(x.sum() > 0, lambda: final * state, lambda: final + weight.sum(0, keepdims=True))
    return [hiddens, grown.slice_axis(axis=0, begin=0, end=2), chosen]


@scenario
def control_flow(mx):
    inputs = {"x": block(mx, 3, 2) / 9, "state": mx.nd.array([[1, -1]]), "weight": block(mx, 2, 2) / 4}
    graph = mx.sym.Group(with_control_flow(mx.sym, *map(mx.sym.var, inputs)))
    bound = mx.sym.load_json(graph.tojson()).bind(mx.cpu(), inputs)
    outputs = bound.forward(is_train=True)
    for array in inputs.values():
        array.attach_grad()
    with mx.autograd.record():
        eager = with_control_flow(mx.nd, *inputs.values())
    mx.autograd.backward(eager)
    return outputs, eager, [array.grad for array in inputs.values()]


@scenario
def cpu_contexts_share_one_generator(mx):
    mx.random.seed(1)
    draws = [mx.nd.random.uniform(shape=2, ctx=ctx) for ctx in (mx.cpu(1), mx.cpu(0), mx.cpu(3), mx.cpu(1))]
    mx.nd.waitall()
    mx.random.seed(4, ctx=mx.cpu(2))
    return [*draws, mx.nd.random.uniform(shape=2)]


@scenario
def missing_values_become_nan(mx):
    written = mx.nd.ones(2)
    written[:] = [None, 3]
    return mx.nd.array([1, None]), mx.nd.array(np.array([[None, 2]], object)), written
