"""A run's state and checkpoints on the host layer."""

import pytest

import mxparams as mx
from tests.cuda.host import record
from tests.training.networks import X, batches, bits, classifier, hidden, seed


class Silent(mx.metric.EvalMetric):
    """MXNet's metrics fetch their inputs, which would hide any other wait."""

    def update(self, labels, preds):
        pass


def test_fit_keeps_its_state_without_a_wait():
    module = mx.mod.Module(mx.sym.MakeLoss(hidden().square()), label_names=None, context=mx.gpu(1))
    waits = []
    module.fit(
        mx.io.NDArrayIter(mx.nd.array(X, mx.gpu(1)), batch_size=8),
        eval_metric=Silent("silent"),
        batch_end_callback=lambda _: waits.append(len(record.waits)),
        end_when=mx.Trigger.maxIteration(5),
    )
    assert waits == waits[:1] * 5
    loss = module.train_state["Loss"]
    assert len(record.waits) == waits[0] + 1
    assert loss == pytest.approx(module.get_outputs()[0].asnumpy().mean())


def test_a_trainer_takes_a_loss_without_a_wait():
    net, x = mx.gluon.nn.Dense(2, in_units=5), mx.nd.array(X, mx.gpu())
    net.initialize(ctx=mx.gpu())
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd")
    record.waits.clear()
    with mx.autograd.record():
        loss = net(x).square()
    loss.backward()
    trainer.step(len(X))
    trainer.report(loss=loss, epoch_end=True)
    assert record.waits == []
    assert trainer.train_state["Loss"] == pytest.approx(loss.asnumpy().mean())


@pytest.mark.parametrize("kvstore", ["device", "dist_device_sync"])
def test_two_gpus_resume_exactly(kvstore, tmp_path):
    def run(prefix, steps, seeded):
        seed(seeded)
        module = mx.mod.Module(classifier(), context=[mx.gpu(0), mx.gpu(1)])
        saving = {"checkpoint_prefix": tmp_path / prefix, "checkpoint_when": mx.Trigger.severalIteration(3)}
        end = mx.Trigger.maxIteration(steps)
        module.fit(
            batches(shuffle=True), kvstore=kvstore, optimizer="adam", end_when=end, resume=True, **saving
        )
        return bits(module)

    run("stopped", 5, 0)
    assert run("stopped", 10, 1) == run("straight", 10, 0)
