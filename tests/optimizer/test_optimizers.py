import pickle
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

import mxparams as mx
from mxparams._homes import is_ours
from mxparams.ops.primitives.elementwise import BLOCK
from tests import recorded
from tests.optimizer import cases

MXNET = recorded.read(cases.RECORDED)


def assert_follows_mxnet(values, label):
    tolerance = 1e-3 if cases.CASES[label][2] == "float16" else 1e-5
    np.testing.assert_allclose(values, MXNET[label], tolerance, tolerance / 5)


def test_every_optimizer_has_cases():
    ours = {name for name, cls in mx.optimizer.Optimizer.opt_registry.items() if is_ours(cls)}
    assert ours == {*cases.OWN_OPTIONS, "gpurmsprop"}


@pytest.mark.parametrize("label", cases.CASES)
def test_steps_are_mxnets(label, ctx):
    if label.startswith("sgld") and ctx != mx.cpu():
        pytest.skip("a GPU draws other noise")
    assert_follows_mxnet(cases.train(mx, *cases.start(mx, label, ctx), range(6)), label)


@pytest.mark.parametrize("label", cases.CASES)
def test_training_resumes_from_saved_states(label):
    updater, weights = cases.start(mx, label)
    cases.train(mx, updater, weights, range(3))
    resumed = mx.optimizer.get_updater(mx.optimizer.SGD())
    resumed.set_states(updater.get_states(dump_optimizer=True))
    assert_follows_mxnet(cases.train(mx, resumed, weights, range(3, 6)), label)


def test_contrib_functions_are_mxnets():
    np.testing.assert_allclose(cases.adamw(mx), MXNET["adamw"], 0, 1e-5)


@pytest.mark.parametrize("label", cases.SCHEDULES)
def test_schedules_are_mxnets(label):
    np.testing.assert_allclose(cases.schedule(mx, label), MXNET[label], 1e-12)


@pytest.mark.parametrize("name", sorted({*cases.OWN_OPTIONS, "gpurmsprop"} - {"sgld", "test", "lbsgd"}))
def test_blocks_change_nothing_and_need_little_memory(name):
    """Many copies of some rows end up as those rows alone do. Norms grow alike, so their ratios stay."""
    rows, copies = np.random.RandomState(0).uniform(-1, 1, (2, 3, 7)).astype("f"), 20 * BLOCK // 21
    options = {key: value for key, value in cases.OWN_OPTIONS.get(name, {}).items() if "bound" not in key}
    results = []
    for count in (1, copies):
        weight, grad = (mx.nd.array(np.tile(array, (count, 1))) for array in rows)
        updater = mx.optimizer.get_updater(
            mx.optimizer.create(name, **options | {"eps": 0} if name == "lars" else options)
        )
        updater(0, grad, weight)
        tracemalloc.start()
        updater(0, grad, weight)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        np.testing.assert_array_equal(grad.asnumpy()[:3], rows[1])
        results.append(weight.asnumpy())
    np.testing.assert_allclose(results[1], np.tile(results[0], (copies, 1)), 1e-4, 1e-6)
    assert peak < (1.5 if name == "lamb" else 0.5) * results[1].nbytes  # LAMB needs its whole direction


def test_a_changing_rate_is_used_and_checked_without_new_inference():
    weight, grad = mx.nd.zeros(2), mx.nd.ones(2)
    for rate in (1, 0.5, "0.25", np.float32(0.125)):
        mx.nd.sgd_update(weight, grad, lr=rate, out=weight)
    assert weight.asnumpy().tolist() == [-1.875] * 2
    declaration = mx.ops.registry.lookup("sgd_update")
    assert declaration.configure({"lr": 0.3}).calls is declaration.configure({"lr": 0.4}).calls
    with pytest.raises(mx.MXNetError, match="sgd_update: lr must be a number"):
        mx.nd.sgd_update(weight, grad, lr="fast", out=weight)


def test_out_may_be_the_gradient():
    grad = mx.nd.array([1, 2])
    mx.nd.sgd_update(mx.nd.array([10, 10]), grad, lr=2, out=grad)
    assert grad.asnumpy().tolist() == [8, 6]


def test_centered_rmsprop_stays_finite_under_a_constant_gradient():
    weight, grad = mx.nd.zeros(500), mx.nd.array(np.linspace(1, 300, 500))
    updater = mx.optimizer.get_updater(mx.optimizer.RMSProp(centered=True))
    for _ in range(300):
        updater(0, grad, weight)
    assert np.isfinite(weight.asnumpy()).all()


def test_where_mxnet_fails():
    def after(optimizer, *values):
        weight, grad, updater = mx.nd.ones(2), mx.nd.zeros(2), mx.optimizer.get_updater(optimizer)
        for value in values:
            grad[:] = value
            updater(0, grad, weight)
        return weight[0].asscalar()

    assert after(mx.optimizer.Adamax(), 0) == 1
    # Steps of -0.5, then 0.5 * -0.5 - 0.5 * (1 + 1 * 1 * 1 * (0.5 - 1)).
    assert after(mx.optimizer.DCASGD(momentum=0.5, lamda=1, learning_rate=0.5), 1, 1) == 0
    # The mean gradient is 2, and the rate 0.125 * 2. The first gradient's array was overwritten meanwhile.
    assert after(mx.optimizer.LBSGD(batch_scale=2, warmup_epochs=0, learning_rate=0.125), 1, 3) == 0.5


def test_multipliers_come_from_gluon_then_the_user_then_the_symbol():
    net = (
        mx.sym.var("a_weight", lr_mult=2, wd_mult=3) + mx.sym.var("a_bias") + mx.sym.var("b_bias", wd_mult=5)
    )
    optimizer = mx.optimizer.SGD(
        learning_rate=1, wd=1, sym=net, param_idx2name=dict(enumerate(net.list_arguments()))
    )
    assert (optimizer._get_lrs(range(3)), optimizer._get_wds(range(3))) == ([2, 1, 1], [3, 0, 5])
    optimizer.set_lr_mult({"a_weight": 7, 2: 8})
    optimizer.param_dict = {1: SimpleNamespace(lr_mult=9, wd_mult=4)}
    assert (optimizer._get_lrs(range(3)), optimizer._get_wds(range(3))) == ([7, 9, 8], [3, 4, 5])


def test_each_device_counts_its_own_updates():
    optimizer = mx.optimizer.Adam()
    for device in (0, 1, 0, 1):
        mx.optimizer.get_updater(optimizer)(0, mx.nd.ones(1, mx.cpu(device)), mx.nd.ones(1, mx.cpu(device)))
    assert optimizer.num_update == 2


def test_updates_are_not_recorded():
    weight = mx.nd.ones(1)
    weight.attach_grad()
    with mx.autograd.record():
        (weight * 3).backward()
        mx.optimizer.get_updater(mx.optimizer.SGD(0.9, learning_rate=1))(0, weight.grad, weight)
    assert weight.asscalar() == -2


@mx.optimizer.register
class Halving(mx.optimizer.Optimizer):
    def create_state(self, index, weight):
        return [mx.nd.zeros_like(weight)]

    def update(self, index, weight, grad, state):
        self._update_count(index)
        state[0][:] = state[0] / 2 + grad
        weight[:] -= self._get_lr(index) * state[0]


class PlainSchedule:
    def __call__(self, num_update):
        return 1 / num_update


def test_a_users_optimizer_and_schedule_train_and_resume():
    def new():
        return mx.optimizer.get_updater(
            mx.optimizer.create("HALVING", lr_scheduler=PlainSchedule(), multi_precision=True)
        )

    weight, grad = mx.nd.zeros(1, dtype="float16"), mx.nd.ones(1, dtype="float16")
    first, second = new(), new()
    first("w", grad, weight)
    second.set_states(first.get_states(dump_optimizer=True))
    second(b"w", grad, weight)
    assert weight.asscalar() == -1 - 1.5 / 2
    with pytest.raises(mx.MXNetError, match=r"refusing to load .*PlainSchedule"):
        mx.optimizer.get_updater(Halving()).set_states(first.get_states(dump_optimizer=True))


def test_an_optimizer_pickled_by_an_old_mxnet_gets_the_newer_attributes():
    optimizer = mx.optimizer.SGD.__new__(mx.optimizer.SGD)
    optimizer.__setstate__({"lr": 0.5, "momentum": 0.0, "_index_update_count": {0: 4}, "num_update": 4})
    weight = mx.nd.ones(1)
    mx.optimizer.get_updater(optimizer)(0, mx.nd.ones(1), weight)
    assert (weight.asscalar(), optimizer.num_update) == (0.5, 5)


def test_the_learning_rate_and_the_scheduler():
    scheduler = mx.lr_scheduler.FactorScheduler(1, base_lr=0.3)
    assert mx.optimizer.SGD(lr_scheduler=scheduler).learning_rate == 0.3
    with pytest.warns(UserWarning, match="replaces the scheduler's base_lr=0.3"):
        optimizer = mx.optimizer.Adam(lr_scheduler=scheduler)
    assert optimizer.learning_rate == 0.001
    with pytest.raises(UserWarning, match="lr_scheduler"):
        optimizer.set_learning_rate(1)
    assert repr(mx.optimizer.NAG(0.9)) == "NAG(learning_rate=0.01, momentum=0.9, wd=0.0)"


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda updater: mx.optimizer.create("adamm"), "no optimizer 'adamm'.* adam,"),
        (lambda updater: updater(0, mx.nd.ones(2), mx.nd.ones(3)), r"grad has shape \(2,\)"),
        (lambda updater: updater(0, np.ones(2), mx.nd.ones(2)), "grad must be an NDArray"),
        (lambda updater: updater(0, mx.nd.ones(2), np.ones(2)), "weight 0 must be an NDArray"),
        (lambda updater: updater([0, 1], [mx.nd.ones(2)], [mx.nd.ones(2)]), "2 indices"),
        (lambda updater: updater.set_states(pickle.dumps((1, 2))), "no optimizer states"),
        (lambda updater: updater.set_states("a.states"), "not a str"),
        (lambda updater: mx.lr_scheduler.FactorScheduler(0), "FactorScheduler: step"),
        (lambda updater: mx.lr_scheduler.FactorScheduler(1, 2), "factor"),
        (lambda updater: mx.lr_scheduler.MultiFactorScheduler([3, 3]), "rising"),
        (lambda updater: mx.lr_scheduler.PolyScheduler(5, warmup_begin_lr=1), "warmup_begin_lr"),
        (lambda updater: mx.lr_scheduler.CosineScheduler(5, warmup_mode="fast"), "warmup_mode"),
    ],
)
def test_bad_input_is_named(act, words):
    with pytest.raises(mx.MXNetError, match=words):
        act(mx.optimizer.get_updater(mx.optimizer.SGD()))
