"""The counts of updates in `.states` files."""

import warnings
from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from mxparams._formats import states
from tests.training.networks import batches, classifier, seed

SAMPLE = Path(__file__).parents[1] / "formats/samples/counted.states"  # appendix 1: `stepped("adam", 3)`


class Averaging(mx.optimizer.Optimizer):
    """A script's own optimizer, which reads the count as MXNet's do."""

    def update(self, index, weight, grad, state):
        self._update_count(index)
        weight -= grad / self._index_update_count[index]


def stepped(optimizer, steps, saved=None, weight=None, context=None, **options):
    made = Averaging(**options) if optimizer == "own" else mx.optimizer.create(optimizer, **options)
    updater = mx.optimizer.get_updater(made)
    if saved:
        updater.set_states(saved)
    weight = mx.nd.array([1, -2, 3] if weight is None else weight, context)
    for _ in range(steps):
        updater(0, weight.square(), weight)
    return updater, weight.asnumpy().tolist()


@pytest.mark.parametrize("optimizer", ["adam", "adamax", "nadam", "ftml", "lamb", "own"])
@pytest.mark.parametrize("whole", [False, True])
def test_resuming_twice_and_on_another_device_equals_a_straight_run(optimizer, whole):
    saved = weight = None
    for device, steps in enumerate([3, 0, 2, 2]):
        updater, weight = stepped(optimizer, steps, saved, weight, mx.cpu(device))
        saved = updater.get_states(whole)
    assert weight == stepped(optimizer, 7)[1]


@pytest.mark.parametrize("begin", [0, 3, 100])
def test_a_schedule_counts_from_begin_num_update(begin):
    def schedule(count):
        asked.append(count)
        return 0.001

    asked, (first, weight) = [], stepped("adam", 3)
    second, weight = stepped(
        "adam", 2, first.get_states(), weight, lr_scheduler=schedule, begin_num_update=begin
    )
    assert weight == stepped("adam", 5)[1]
    second.set_states(first.get_states())  # going back leaves the schedule where it is
    second(0, mx.nd.ones(3), mx.nd.ones(3))
    assert (asked, second.optimizer._index_update_count) == ([begin + 1, begin + 2, begin + 3], {0: 4})


def test_the_sample_resumes():
    resumed = stepped("adam", 2, SAMPLE.read_bytes(), stepped("adam", 3)[1])[1]
    np.testing.assert_allclose(resumed, stepped("adam", 5)[1], 1e-6)


def test_the_pickle_holds_the_states_alone_and_a_damaged_appendix_is_refused():
    updater = stepped("adam", 1)[0]
    plain, saved = mx.optimizer.saving.dumps(updater.states), updater.get_states()
    assert saved.startswith(plain)
    for bad in (saved[:-1], saved[: len(plain) + 5], saved + states.appendix({"counts": {0: "x"}})):
        with pytest.raises(mx.MXNetError, match=r"truncated|damaged"):
            updater.set_states(bad)
    with pytest.raises(mx.MXNetError, match="version 2"):
        updater.set_states(saved + states.appendix({"version": 2}))


@pytest.mark.filterwarnings("ignore:the parameters have values")
@pytest.mark.parametrize(("devices", "kvstore"), [(1, None), (2, "local"), (2, None)])
def test_a_module_resumes_adam_without_a_warning(devices, kvstore, tmp_path):
    def fit(module, begin, end):
        seed(0)
        module.fit(batches(), kvstore=kvstore, optimizer="adam", begin_epoch=begin, num_epoch=end)
        return module

    graph, context = classifier(mx.sym.var("data")), [mx.cpu(i) for i in range(devices)]
    first = fit(mx.mod.Module(graph, context=context), 0, 1)
    first.save_checkpoint(tmp_path / "net", 1, save_optimizer_states=True)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*counts its updates")
        second = fit(mx.mod.Module.load(tmp_path / "net", 1, True, context=context), 1, 2)
    for name, array in fit(first, 1, 2).get_params()[0].items():
        if kvstore or devices == 1:  # with no store, each device has weights of its own
            np.testing.assert_array_equal(second.get_params()[0][name].asnumpy(), array.asnumpy())
    assert set(second._optimizer._update_counts().values()) == {8}


@pytest.mark.parametrize(("begin", "count"), [(0, 1), (4, 0)])
def test_a_file_with_no_counts_warns_unless_the_script_gives_them(begin, count, tmp_path):
    module = mx.mod.Module(classifier())
    module.fit(batches(), optimizer="adam", num_epoch=1)
    (tmp_path / "states").write_bytes(mx.optimizer.saving.dumps(module._updater.states))
    module.init_optimizer(optimizer="adam", optimizer_params={"begin_num_update": begin}, force_init=True)
    with warnings.catch_warnings(record=True, action="always") as caught:
        module.load_optimizer_states(tmp_path / "states")
    assert sum("counts its updates from 0" in str(warning.message) for warning in caught) == count


def test_a_trainers_states_outlast_loading_the_weights(tmp_path):
    def step():
        with mx.autograd.record():
            losses = [net(mx.nd.ones((1, 2), context)).square() for context in contexts]
        mx.autograd.backward(losses)
        trainer.step(2)
        return net.weight.data(contexts[0]).asnumpy().tolist()

    net, contexts = mx.gluon.nn.Dense(1, in_units=2), [mx.cpu(0), mx.cpu(1)]
    net.initialize(ctx=contexts)
    trainer = mx.gluon.Trainer(net.collect_params(), "adam")
    step()
    net.save_parameters(tmp_path / "weights")
    trainer.save_states(tmp_path / "states")
    straight = step()
    trainer.load_states(tmp_path / "states")
    net.load_parameters(tmp_path / "weights", contexts)
    assert step() == straight
