"""`train_state`, and the Triggers of `fit`."""

import math
import time

import numpy as np
import pytest

import mxparams as mx
from mxparams import StateEntry, Trigger
from tests.training.networks import X, Y, batches, bits, classifier, hidden, seed


def fitted(module=None, data=None, **options):
    """The module, and its state as each batch's callback saw it."""
    seed(0)
    module, seen = module or mx.mod.Module(classifier()), []
    callbacks = [lambda param: seen.append(dict(param.train_state)), *options.pop("callbacks", ())]
    module.fit(data or batches(), batch_end_callback=callbacks, **options)
    return module, seen


def counts(state):
    return state["neval"], state["epoch"], state["recordsProcessedThisEpoch"]


def test_a_run_ends_in_mid_epoch():
    module, seen = fitted(end_when=Trigger.maxIteration(6))
    assert counts(module.train_state) == (7, 2, 32)
    assert list(map(counts, seen)) == [(2, 1, 16), (3, 1, 32), (4, 1, 48), (5, 1, 64), (6, 2, 16), (7, 2, 32)]


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        ({"end_when": Trigger.maxEpoch(2)}, 8),
        ({"end_when": Trigger.everyEpoch()}, 4),
        ({"end_when": Trigger.maxIteration(0)}, 0),
        ({"end_when": Trigger.maxIteration(99), "num_epoch": 1}, 4),
        ({"end_when": Trigger.maxEpoch(3), "begin_epoch": 2}, 4),
        ({"end_when": lambda state: state["recordsProcessedThisEpoch"] > 20}, 2),
        ({"end_when": Trigger.maxScore(0.01), "eval_data": batches()}, 4),
        ({"end_when": Trigger.minLoss(99), "eval_metric": "ce"}, 1),
    ],
)
def test_each_kind_of_ending(options, steps):
    assert len(fitted(**options)[1]) == steps


def test_all_entries_are_measured():
    schedule, metrics = mx.lr_scheduler.MultiFactorScheduler([2], 0.5, base_lr=0.4), []
    module, seen = fitted(
        mx.mod.Module(classifier(), context=[mx.cpu(0), mx.cpu(1)]),
        batches(60),
        eval_data=batches(),
        eval_metric=["ce", "acc"],
        optimizer_params={"lr_scheduler": schedule},
        callbacks=[lambda param: metrics.append(param.eval_metric.get()[1][0]), lambda _: time.sleep(0.01)],
        num_epoch=1,
    )
    assert set(seen[0]) == set(StateEntry)
    assert [state["recordsProcessedThisEpoch"] for state in seen] == [16, 32, 48, 60]  # without padding
    assert [state["LearningRate"] for state in seen] == [0.4, 0.4, 0.2, 0.2]
    assert [state["Loss"] for state in seen] == metrics
    assert {(s["parallelism"], s["numFinishedModel"], s["isGradientUpdated"]) for s in seen} == {(2, 2, True)}
    assert 0 < seen[-1]["Throughput"] < 16 / 0.005
    assert module.train_state["Loss"] == metrics[-1]
    assert module.train_state["score"] == module.score(batches(), "ce")[0][1]


def test_the_loss_is_that_of_the_loss_heads_in_a_loop_of_ones_own():
    code = hidden()
    heads = [mx.sym.MakeLoss(code.square()), mx.sym.BlockGrad(code), mx.sym.make_loss(code.abs().sum(axis=1))]
    module = mx.mod.Module(mx.sym.Group(heads), label_names=None, context=[mx.cpu(0), mx.cpu(1)])
    module.bind([("data", (5, 5))])
    module.init_params(mx.init.Xavier())
    module.init_optimizer()
    state = module.train_state
    assert (state["Loss"], state["LearningRate"]) == (math.inf, 0.01)
    for _ in range(2):
        module.forward_backward(mx.io.DataBatch([mx.nd.array(X[:5])]))
        assert (state["isGradientUpdated"], state["numFinishedModel"]) == (False, 0)
        first, _, second = (output.asnumpy().mean() for output in module.get_outputs())
        module.update()
    module.forward(mx.io.DataBatch([mx.nd.array(X[5:10])]), is_train=False)
    assert state["Loss"] == pytest.approx(first + second)
    assert (counts(state), state["isGradientUpdated"]) == ((3, 1, 10), True)


def test_validation_in_mid_epoch_leaves_the_training_alone():
    steps = []
    plain, plain_seen = fitted(eval_metric=mx.metric.CrossEntropy(), num_epoch=2)
    module, seen = fitted(
        eval_data=batches(20, 10),
        eval_metric=mx.metric.CrossEntropy(),
        validate_when=Trigger.severalIteration(3),
        eval_end_callback=lambda param: steps.append(param.train_state["neval"]),
        num_epoch=2,
    )
    assert steps == [3, 6, 9]
    assert [state["Loss"] for state in seen] == [state["Loss"] for state in plain_seen]
    assert bits(module) | {"score": 0} == bits(plain)


def test_a_scripts_own_metric_is_not_asked_more_often_than_in_mxnet():
    class Counting(mx.metric.Accuracy):
        def get(self):
            calls.append(1)
            return super().get()

    calls, module = [], mx.mod.Module(classifier())
    module.fit(batches(), eval_metric=Counting(), num_epoch=1)
    assert calls == []
    assert 0 < module.train_state["Loss"] < math.inf


def test_a_module_of_the_users_own_is_counted_by_fit():
    class Wrapper(mx.mod.BaseModule):
        def __init__(self):
            super().__init__()
            inner = mx.mod.Module(classifier())
            for (
                name
            ) in "bind init_params init_optimizer forward backward update update_metric get_params".split():
                setattr(self, name, getattr(inner, name))

    assert counts(fitted(Wrapper(), end_when=Trigger.maxIteration(6))[0].train_state) == (7, 2, 32)
    with pytest.raises(mx.MXNetError, match="a Wrapper does not support checkpoint_prefix"):
        fitted(Wrapper(), num_epoch=1, checkpoint_prefix="unused")


@pytest.mark.parametrize("devices", [1, 2])
def test_a_trainer_keeps_the_state(devices):
    contexts, net = [mx.cpu(i) for i in range(devices)], mx.gluon.nn.Dense(1)
    net.initialize(ctx=contexts)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1})
    state = trainer.train_state
    for _ in range(2):
        with mx.autograd.record():
            losses = [
                net(x).square() for x in mx.gluon.utils.split_and_load(X[:7], contexts, even_split=False)
            ]
        mx.autograd.backward(losses)
        assert (state["isGradientUpdated"], state["numFinishedModel"]) == (False, 0)
        trainer.step(7)
        trainer.report(loss=losses)
    assert state["Loss"] == pytest.approx(np.concatenate([loss.asnumpy() for loss in losses]).mean())
    assert (counts(state), state["isGradientUpdated"]) == ((3, 1, 14), True)
    assert state["parallelism"] == state["numFinishedModel"] == devices
    trainer.report(score=0.5, epoch_end=True)
    trainer.set_learning_rate(0.3)
    assert (counts(state), state["score"], state["LearningRate"]) == ((3, 2, 0), 0.5, 0.3)
    with pytest.raises(mx.MXNetError, match="a loss or score is a number"):
        trainer.report(score=("accuracy", 0.5))


SHARED = mx.io.NDArrayIter(X, Y, 16)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"end_when": 5}, "end_when must be a Trigger"),
        ({"resume": True}, "need a checkpoint_prefix"),
        ({"checkpoint_when": Trigger.everyEpoch()}, "need a checkpoint_prefix"),
        ({"checkpoint_prefix": "no/such/folder"}, "no/such"),
        ({"validate_when": Trigger.everyEpoch()}, "needs eval_data"),
        ({"data": SHARED, "eval_data": SHARED, "validate_when": Trigger.severalIteration(2)}, "of its own"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(mx.MXNetError, match=words):
        fitted(num_epoch=1, **options)


def hits(label, scores):
    return (scores.argmax(axis=1) == label).mean()


@pytest.mark.parametrize("metric", ["acc", "f1", hits, ["acc", "f1"]])
def test_the_loss_under_a_score_is_the_output_layers(metric):
    def note(param):
        scores, classes = module.get_outputs()[0].asnumpy(), param.locals["data_batch"].label[0].asnumpy()
        expected.append(-np.log(scores[np.arange(16), classes.astype(int)]).mean())

    module, expected = mx.mod.Module(classifier(), context=[mx.cpu(0), mx.cpu(1)]), []
    stop = Trigger.maxEpoch(1) | Trigger.minLoss(0.01)
    _, seen = fitted(module, eval_metric=metric, eval_data=batches(), end_when=stop, callbacks=[note])
    assert [state["Loss"] for state in seen] == pytest.approx(expected)
    assert module.train_state["Loss"] == pytest.approx(expected[3])


@pytest.mark.parametrize(
    ("layer", "options", "labels", "loss"),
    [
        ("SoftmaxOutput", {"use_ignore": True, "ignore_label": 0}, [1, 0], math.log(4 / 3)),
        ("SoftmaxOutput", {}, [[0, 1], [1, 0]], (math.log(4 / 3) + math.log(4)) / 2),
        ("LinearRegressionOutput", {}, [[1, math.log(3)]] * 2, 1 / 4),
        ("MAERegressionOutput", {}, [[1, math.log(3)]] * 2, 1 / 2),
        ("LogisticRegressionOutput", {}, [[1, 0]] * 2, (math.log(2) + math.log(4)) / 2),
    ],
)
def test_each_output_layers_loss_outlasts_a_prediction(layer, options, labels, loss):
    module = mx.mod.Module(getattr(mx.sym, layer)(mx.sym.var("data"), name="softmax", **options))
    batch = mx.io.DataBatch([mx.nd.array([[0, math.log(3)]] * 2)], [mx.nd.array(labels)])
    module.bind([("data", (2, 2))], [("softmax_label", batch.label[0].shape)])
    module.init_params()
    module.forward(batch)
    module.update_metric(mx.metric.Accuracy(), batch.label)
    module.forward(mx.io.DataBatch([mx.nd.ones((2, 2))], batch.label), is_train=False)
    assert module.train_state["Loss"] == pytest.approx(loss)


def test_a_loss_behind_a_score_is_found():
    first, second = (fitted(eval_metric=order, num_epoch=1)[1] for order in (["ce", "acc"], ["acc", "ce"]))
    assert [state["Loss"] for state in first] == [state["Loss"] for state in second]


def test_a_trigger_that_would_read_the_wrong_kind_of_number_is_refused():
    with pytest.raises(mx.MXNetError, match="maxScore would read 'cross-entropy'"):
        fitted(eval_data=batches(), eval_metric="ce", end_when=Trigger.maxScore(0.5))
    machine = mx.mod.Module(mx.sym.SVMOutput(hidden(2), name="softmax"))
    with pytest.raises(mx.MXNetError, match="minLoss has no loss to read"):
        fitted(machine, end_when=Trigger.minLoss(0.5))


def test_a_trigger_without_its_brackets_is_refused():
    with pytest.raises(TypeError, match="checkpoint_when must be a Trigger"):
        fitted(num_epoch=1, checkpoint_when=Trigger.everyEpoch)
