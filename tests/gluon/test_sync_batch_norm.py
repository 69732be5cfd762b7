"""`SyncBatchNorm` across devices, against `BatchNorm` on the whole batch."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import mxparams as mx
from mxparams import autograd
from mxparams.executor import pending
from mxparams.gluon import nn
from mxparams.gluon.contrib.nn import SyncBatchNorm
from mxparams.gluon.utils import split_and_load

RNG = np.random.default_rng(0)
DATA, LABEL = RNG.normal(1, 2, (6, 3, 5, 5)).astype("f"), RNG.integers(4, size=6).astype("f")
NOT_REACHED = "SyncBatchNorm.*which not all of its num_devices"


@pytest.fixture(params=["cpu", "gpu"] if mx.num_gpus() > 1 else ["cpu"])
def devices(request):
    yield [*map(mx.cpu, range(3))] if request.param == "cpu" else [mx.gpu(0), mx.gpu(1)]
    assert not pending.pending and not any(pending.gatherings.values())


class Net(nn.HybridBlock):
    """Its first normalization runs twice, on branches that wait for different things."""

    def __init__(self, norm):
        super().__init__()
        self.conv, self.first, self.second = nn.Conv2D(3, 3, padding=1), norm(), norm(scale=False)
        self.dense = nn.Dense(4)

    def hybrid_forward(self, F, x):
        y = self.first(F.tanh(self.second(self.conv(x)))) + self.first(x * x)
        return self.dense(F.tanh(y).reshape((0, -1)))


def network(devices, hybridized=False):
    count = len(devices)
    net = Net(nn.BatchNorm if count == 1 else lambda **options: SyncBatchNorm(num_devices=count, **options))
    net.initialize(ctx=devices)
    net(mx.nd.array(DATA, devices[0]))
    rng = np.random.default_rng(1)
    for param in net.collect_params().values():
        if param.grad_req != "null":
            param.set_data(mx.nd.array(rng.normal(0.1, 0.3, param.shape)))
    net.hybridize(hybridized)
    return net


def one_backward(step, parts):
    losses = [step(*part) for part in parts]
    autograd.backward(losses)
    return losses


def backward_for_each(step, parts):
    losses = [step(*part) for part in parts]
    for loss in losses:
        loss.backward()
    return losses


def device_by_device(step, parts):
    return [one_backward(step, [part])[0] for part in parts]


def in_threads(step, parts):
    def work(part):
        loss = step(*part)
        loss.asnumpy()
        loss.backward()
        return loss

    with ThreadPoolExecutor(len(parts)) as pool:
        return list(pool.map(work, parts))


def trained(devices, schedule, hybridized):
    net, loss = network(devices, hybridized), mx.gluon.loss.SoftmaxCrossEntropyLoss()
    loss.hybridize(hybridized)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1})

    def step(x, y):
        with autograd.record():
            return loss(net(x), y)

    found = []
    for _ in range(2):
        data, label = split_and_load(DATA, devices), split_and_load(LABEL, devices)
        for x in data:
            x.attach_grad()
        losses = schedule(step, list(zip(data, label)))
        trainer.step(len(DATA))
        found += [
            np.concatenate([a.asnumpy() for a in arrays]) for arrays in (losses, (x.grad for x in data))
        ]
    return found + [param.data(devices[-1]).asnumpy() for param in net.collect_params().values()]


@pytest.mark.parametrize("hybridized", [False, True])
@pytest.mark.parametrize("schedule", [one_backward, backward_for_each, device_by_device, in_threads])
def test_training_is_as_on_one_device(schedule, hybridized, devices):
    expected = trained([mx.cpu()], one_backward, False)
    for pair in zip(trained(devices, schedule, hybridized), expected, strict=True):
        np.testing.assert_allclose(*pair, 1e-4, 1e-4)


def test_a_module(devices):
    def fit(contexts, norm):
        x = mx.sym.FullyConnected(mx.sym.tanh(norm(mx.sym.var("data"), name="norm")), num_hidden=4, name="fc")
        module = mx.mod.Module(mx.sym.SoftmaxOutput(x, name="softmax"), context=contexts)
        mx.random.seed(0)
        module.fit(mx.io.NDArrayIter(DATA, LABEL, 6), num_epoch=3, optimizer_params={"learning_rate": 0.5})
        return [array.asnumpy() for params in module.get_params() for _, array in sorted(params.items())]

    found = fit(
        devices, lambda x, name: mx.sym.contrib.SyncBatchNorm(x, ndev=len(devices), key="", name=name)
    )
    for pair in zip(found, fit(mx.cpu(), mx.sym.BatchNorm), strict=True):
        np.testing.assert_allclose(*pair, 1e-4, 1e-5)


def normalizer(devices):
    layer = SyncBatchNorm(1, len(devices), epsilon=0)
    layer.initialize(ctx=devices)
    return layer


def test_each_device_counts_alike():
    layer = normalizer(devices := [mx.cpu(0), mx.cpu(1)])
    with autograd.train_mode():
        first, second = (layer(mx.nd.array(x, ctx)) for x, ctx in zip(([[0]], [[4], [4], [4]]), devices))
    assert (first.asnumpy().tolist(), second.asnumpy().tolist()) == ([[-1]], [[1]] * 3)


class Reversed(autograd.Function):
    def forward(self, x):
        return x * 1

    def backward(self, dy):
        return -dy


def assigned(y):
    table = mx.nd.ones((3, 1), y.context)
    table[1:] = y
    return table**3


@pytest.mark.parametrize(
    "use",
    [
        lambda y: y[1:, 0] * y.size,
        lambda y: y[[1, 0]].T,
        lambda y: y * mx.nd.arange(2, ctx=y.context)[y.argmax(0)] + y**3,
        lambda y: Reversed()(y) ** 3,
        lambda y: mx.nd.square(y, out=mx.nd.ones(y.shape, y.context)) * y,
        assigned,
        lambda y: mx.gluon.rnn.DropoutCell(0).unroll(1, [y**3])[0][0],
        lambda y: y.detach() * y,
        lambda y: (y.as_np_ndarray()[0] ** 3).as_nd_ndarray(),
        lambda y: y.as_in_context(mx.cpu(7)).astype("float64") ** 3,
        lambda y: mx.nd.concat(*y.split(2, axis=0), dim=1) ** 3,
    ],
)
def test_what_a_script_may_do_with_a_pending_result(use, devices):
    def results(contexts):
        layer, x = normalizer(contexts), mx.nd.array(DATA[: 2 * len(devices), :1, 0, 0])
        x.attach_grad()
        with autograd.record():
            if len(contexts) == 1:
                heads = [use(y) for y in layer(x).split(len(devices), axis=0)]
            else:
                heads = [use(layer(part)) for part in split_and_load(x, contexts)]
        autograd.backward(heads)
        return [array.asnumpy() for array in (*heads, x.grad)]

    for pair in zip(results(devices), results([mx.cpu()]), strict=True):
        np.testing.assert_allclose(*pair, 1e-4, 1e-4)


def test_an_input_may_be_refilled_for_the_next_device():
    layer, weight, found = normalizer(devices := [mx.cpu(0), mx.cpu(1)]), mx.nd.zeros((1, 1)), []
    for ctx, value in zip(devices, (3, 5)):
        x, weight[:] = mx.nd.full((1, 1), value, ctx), value
        with autograd.train_mode():
            found.append(layer(x) * weight)
        x[:] = 0
    assert [y.asscalar() for y in found] == [-3, 5]


@pytest.mark.parametrize("early", ["output", "gradient", "step"])
def test_a_missing_device_is_named_and_the_next_step_is_sound(early, devices, monkeypatch):
    monkeypatch.setattr(threading, "enumerate", list)
    net = network(devices)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0})

    def forward(parts):
        with autograd.record():
            return [net(x) for x in parts]

    parts = split_and_load(DATA, devices)
    outputs = forward(parts[:1] if early == "output" else parts)
    outputs[0].backward()
    attempts = {
        "output": outputs[0].asnumpy,
        "gradient": net.conv.weight.grad(devices[0]).asnumpy,
        "step": lambda: trainer.step(1, ignore_stale_grad=True),
    }
    with pytest.raises(mx.MXNetError, match=NOT_REACHED):
        attempts[early]()
    if early == "output":
        with pytest.raises(mx.MXNetError, match=NOT_REACHED):
            outputs[0] + 1
    with autograd.train_mode():
        expected = network([mx.cpu()])(mx.nd.array(DATA)).asnumpy()
    np.testing.assert_allclose(np.concatenate([y.asnumpy() for y in forward(parts)]), expected, 1e-4, 1e-4)


def test_writes_that_wait_keep_their_order():
    layer, total, seen = normalizer(devices := [mx.cpu(0), mx.cpu(1)]), mx.nd.ones(2), []
    view = total.reshape(2)
    for ctx, value in zip(devices, (3, 5)):
        with autograd.train_mode():
            total += layer(mx.nd.full((1, 1), value, ctx))[0].as_in_context(mx.cpu(2)) * value
        seen.append(total * 1)
        total[1] = 10
        total *= 2
    assert [array.asnumpy().tolist() for array in (*seen, view)] == [[-2, -2], [1, 25], [2, 20]]


def test_a_write_that_waits_leaves_the_rest_of_its_array_to_other_views():
    layer, table = normalizer(devices := [mx.cpu(0), mx.cpu(1)]), mx.nd.zeros(3)
    second, third = table[1], table[2]
    with autograd.train_mode():
        y = layer(mx.nd.array([[3]], devices[0]))[0]
        (y * 2).copyto(second)
        table[:1] = y
        third[:] = 7
        layer(mx.nd.array([[5]], devices[1]))
    assert table.asnumpy().tolist() == [-1, -2, 7]


@pytest.mark.parametrize("hybridized", [False, True])
def test_data_may_be_refilled_and_weights_updated_after_a_device_has_had_its_turn(hybridized, devices):
    def stepped(contexts, is_hasty):
        first, rest = nn.Conv2D(3, 1), network(contexts)
        first.initialize(mx.init.Constant(mx.nd.eye(3).reshape((3, 3, 1, 1)) + 1), contexts)
        first.hybridize(hybridized)
        for x in split_and_load(DATA, contexts):
            with autograd.record():
                loss = rest(first(x)) ** 2
            loss.backward()
            if is_hasty:
                x[:] = 0
                rest.dense.weight.data(x.context)[:] -= rest.dense.weight.grad(x.context)
        return sum(grad.asnumpy() for grad in first.weight.list_grad())

    np.testing.assert_allclose(stepped(devices, True), stepped([mx.cpu()], False), 1e-3, 1e-3)


def test_autograd_grad_on_each_device(devices):
    def gradients(contexts):
        net, found = network(contexts), []
        for x in split_and_load(DATA, contexts):
            x.attach_grad()
            with autograd.record():
                found += autograd.grad(net(x) ** 2, [x])
        return np.concatenate([grad.asnumpy() for grad in found])

    np.testing.assert_allclose(gradients(devices), gradients([mx.cpu()]), 1e-3, 1e-3)


def test_a_step_that_was_interrupted_is_not_mixed_into_the_next(devices, monkeypatch):
    monkeypatch.setattr(threading, "enumerate", list)
    net, parts = network(devices), split_and_load(DATA, devices)
    trainer, before = mx.gluon.Trainer(net.collect_params(), "sgd"), net.dense.bias.data(devices[0]).asnumpy()
    for x in parts[:1] + parts:
        with autograd.record():
            net(x).backward()
    with pytest.raises(mx.MXNetError, match="left unfinished"):
        trainer.step(1)
    np.testing.assert_array_equal(net.dense.bias.data(devices[0]).asnumpy(), before)
