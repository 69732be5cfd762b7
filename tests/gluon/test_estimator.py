"""The estimator and its handlers."""

import re

import numpy as np
import pytest

import mxparams as mx
from mxparams import gluon
from mxparams.gluon.contrib import estimator as est

LOSS = gluon.loss.SoftmaxCrossEntropyLoss()
X, Y = np.random.RandomState(0).randn(12, 3).astype("f"), np.arange(12, dtype="f") % 2


def loader():
    return gluon.data.DataLoader(gluon.data.ArrayDataset(X, Y), 4)


def make(ctx=None, rate=0.5):
    net = gluon.nn.Dense(2, in_units=3)
    net.initialize("zeros", ctx)
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": rate, "momentum": 0.9})
    return est.Estimator(net, LOSS, trainer=trainer, context=ctx)


def weights(estimator):
    return estimator.net.weight.list_data()[0].asnumpy()


@pytest.mark.parametrize("contexts", [None, [mx.cpu(0), mx.cpu(1)]])
def test_fit_is_the_plain_loop(contexts, capsys):
    fitted, plain = make(contexts), make()
    fitted.fit(loader(), loader(), epochs=2)
    for data, label in [*loader()] * 2:
        with mx.autograd.record():
            loss = LOSS(plain.net(data), label)
        loss.backward()
        plain.trainer.step(4)
    np.testing.assert_allclose(weights(fitted), weights(plain), rtol=1e-5)
    expected = LOSS(plain.net(mx.nd.array(X)), mx.nd.array(Y)).mean().asscalar()
    assert fitted.val_metrics[1].get() == ("validation softmaxcrossentropyloss", pytest.approx(expected))
    assert re.search(
        r"\[Epoch 1\] Finished in [\d.]+s, training accuracy: \d\.\d{4}, ", capsys.readouterr().out
    )


def test_fit_with_numpy_arrays():
    classic = make()
    classic.fit(loader(), batches=4)
    with mx.np_shape(), mx.np_array():
        fitted = make()
        fitted.loss = gluon.loss.SoftmaxCrossEntropyLoss()
        fitted.fit(loader(), batches=4)
    np.testing.assert_allclose(weights(fitted), weights(classic), rtol=1e-5)


def test_resuming_goes_on_from_the_last_whole_checkpoint(tmp_path):
    whole, resumed = make(), make()
    whole.fit(loader(), epochs=4)
    make().fit(loader(), epochs=3, event_handlers=est.CheckpointHandler(tmp_path, "epoch"))
    (tmp_path / "epoch-epoch2batch9.states").unlink()
    resumed.fit(
        loader(),
        epochs=4,
        event_handlers=est.CheckpointHandler(tmp_path, "epoch", resume_from_checkpoint=True),
    )
    np.testing.assert_array_equal(weights(resumed), weights(whole))


def test_only_its_own_old_checkpoints_are_removed(tmp_path):
    (tmp_path / "best-epoch0batch0.notes").touch()
    saving = est.CheckpointHandler(tmp_path, "best", epoch_period=None, batch_period=1, max_checkpoints=1)
    make().fit(loader(), batches=2, event_handlers=saving)
    names = sorted(path.name for path in tmp_path.iterdir())
    assert names == ["best-epoch0batch0.notes", "best-epoch0batch1.params", "best-epoch0batch1.states"]


@pytest.mark.parametrize(("rate", "epochs"), [(0.01, 5), (0, 3)])
def test_a_falling_loss_counts_as_improving(rate, epochs):
    fitted = make(rate=rate)
    with pytest.warns(RuntimeWarning, match="'min' is assumed"):
        handlers = [est.EarlyStoppingHandler(fitted.val_metrics[1], patience=2)]
    fitted.fit(loader(), loader(), epochs=5, event_handlers=handlers)
    assert [handler.current_epoch for handler in handlers] == [epochs]


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="either epochs or batches"):
        make().fit(loader())
    with pytest.raises(ValueError, match="train_data must be a gluon.data.DataLoader"):
        make().fit([], epochs=1)
    with pytest.raises(ValueError, match="LoggingHandler holds a metric"):
        make().fit(loader(), epochs=1, event_handlers=est.LoggingHandler(metrics=mx.metric.MAE()))
    with pytest.raises(ValueError, match="no batches"):
        make().fit(gluon.data.DataLoader([], 4), batches=1)
