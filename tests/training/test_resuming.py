"""A run that stops and resumes equals a straight one, whatever its parts."""

import warnings
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from mxparams import Trigger
from tests.training.networks import X, Y, batches, bits, classifier, hidden, seed

STEPS = 9


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check_resuming(make_module, make_data, stops=(2, 4, 7), make_options=dict):
    def run(steps, seeded, **saving):
        seed(seeded)
        module, options = make_module(), {"optimizer": "adam", "eval_metric": "ce"} | make_options()
        module.fit(make_data(), end_when=Trigger.maxIteration(steps), **options, **saving)
        return bits(module)

    for stop in (*stops, STEPS):  # only the first run has the straight one's seed
        resumed = run(stop, stop - stops[0], checkpoint_prefix="net", resume=True)
    assert resumed == run(STEPS, 0)


def plain_module(**options):
    return mx.mod.Module(classifier(), **options)


def csv_iter():
    np.savetxt("x.csv", X[:26], delimiter=",")
    np.savetxt("y.csv", Y[:26])
    return mx.io.CSVIter(data_csv="x.csv", label_csv="y.csv", data_shape=(5,), batch_size=8)


def pictures(kind, **options):
    pytest.importorskip("cv2")
    if not Path("p.rec").exists():
        with mx.recordio.MXIndexedRecordIO("p.idx", "p.rec", "w") as records:
            for index, picture in enumerate(
                np.random.RandomState(0).randint(0, 255, (13, 6, 6, 3), np.uint8)
            ):
                records.write_idx(index, mx.recordio.pack_img((0, index % 2, index, 0), picture, 1, ".png"))
    return kind(path_imgrec="p.rec", data_shape=(3, 4, 4), batch_size=4, rand_crop=True, **options)


ITERATORS = {
    "padded": lambda: batches(60, shuffle=True),
    "rolled over": lambda: batches(60, shuffle=True, last_batch_handle="roll_over"),
    "resized": lambda: mx.io.ResizeIter(batches(40, shuffle=True), 4, reset_internal=False),
    "prefetched": lambda: mx.io.PrefetchingIter(batches(shuffle=True)),
    "csv": csv_iter,
    "records": lambda: pictures(mx.io.ImageRecordIter, shuffle=True, rand_mirror=True),
    "images": lambda: pictures(mx.image.ImageIter, path_imgidx="p.idx", shuffle=True),
    "unindexed images": lambda: pictures(mx.image.ImageIter, last_batch_handle="roll_over"),
}


@pytest.mark.parametrize("name", ITERATORS)
def test_every_iterator(name):
    check_resuming(plain_module, ITERATORS[name], stops=range(1, STEPS))


@pytest.mark.parametrize("name", sorted(set(mx.optimizer.Optimizer.opt_registry) - {"groupadagrad", "test"}))
def test_every_optimizer_and_its_schedule(name):
    def options():
        schedule = mx.lr_scheduler.FactorScheduler(3, 0.5)
        return {"optimizer": name, "optimizer_params": {"lr_scheduler": schedule, "learning_rate": 0.01}}

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        check_resuming(plain_module, batches, (5,), options)


@pytest.mark.parametrize(
    ("kvstore", "compression"),
    [("local", None), (None, None), ("device", {"type": "2bit", "threshold": 0.1})],
)
def test_three_devices(kvstore, compression):
    contexts = [mx.cpu(i) for i in range(3)]
    check_resuming(
        lambda: plain_module(context=contexts, compression_params=compression),
        batches,
        make_options=lambda: {"kvstore": kvstore, "eval_data": batches(shuffle=True), "eval_metric": "f1"},
    )


def test_a_chain_of_modules():
    def chain():
        top = mx.mod.Module(classifier(mx.sym.var("data")))
        bottom = mx.mod.Module(hidden(), label_names=None)
        return mx.mod.SequentialModule().add(bottom).add(top, take_labels=True, auto_wiring=True)

    check_resuming(chain, batches)


def test_buckets():
    def network(length):
        words = mx.sym.Dropout(mx.sym.Embedding(mx.sym.var("data"), input_dim=5, output_dim=5, name="words"))
        label = mx.sym.var("softmax_label").reshape(-1)
        return mx.sym.SoftmaxOutput(words.reshape((-1, 5)), label), ["data"], ["softmax_label"]

    sentences = [np.random.RandomState(n).randint(1, 5, 2 + n % 2).tolist() for n in range(16)]
    check_resuming(
        lambda: mx.mod.BucketingModule(network, 3),
        lambda: mx.rnn.BucketSentenceIter(sentences, 4, invalid_label=0),
    )


def test_an_iterator_without_a_position_says_so_and_is_wound_forward():
    class Own(mx.io.NDArrayIter):
        def next(self):
            return super().next()

    with pytest.warns(UserWarning, match="Own cannot restore its position"):
        check_resuming(plain_module, lambda: Own(X, Y, 16))


def test_a_trigger_of_ones_own_remembers():
    class Patience(Trigger):
        def __init__(self):
            self.asked = 0

        def __call__(self, state):
            self.asked += 1
            return self.asked > 6

    for limit in (3, 99):
        module = plain_module()
        end = Patience() | Trigger.maxIteration(limit)
        module.fit(batches(), end_when=end, checkpoint_prefix="net", resume=True)
    assert module.train_state["neval"] == 7


def test_a_trainer_goes_back_within_one_process():
    def train(steps):
        for _ in range(steps):
            batch = next(data, None) or data.reset() or next(data)
            with mx.autograd.record():
                losses = [net(x).square() for x in mx.gluon.utils.split_and_load(batch.data[0], contexts)]
            mx.autograd.backward(losses)
            trainer.step(12)
        return [copy.asnumpy().tobytes() for p in net.collect_params().values() for copy in p.list_data()]

    contexts, nn = [mx.cpu(i) for i in range(3)], mx.gluon.nn
    net, data = nn.Sequential(), batches(60, 12, shuffle=True)
    net.add(nn.Dense(4), nn.BatchNorm(), nn.Dropout(0.5), nn.Dense(1))
    net.initialize(ctx=contexts)
    trainer = mx.gluon.Trainer(net.collect_params(), "nadam", kvstore=mx.kv.create("device"))
    assert not trainer.load_checkpoint("net", net, data)
    train(3)
    path = trainer.save_checkpoint("net", net, data)
    straight = train(4)
    assert trainer.load_checkpoint("net", net, data)
    assert train(4) == straight
    net.load_parameters(path, contexts)  # it is an ordinary file

    other = nn.Dense(3, in_units=5)
    other.initialize()
    with pytest.raises(mx.MXNetError, match=r"net-0003.resume is from another network.*'weight' is absent"):
        mx.gluon.Trainer(other.collect_params(), "nadam").load_checkpoint("net", other)
    with pytest.warns(UserWarning, match="list cannot restore its position"):
        trainer.save_checkpoint("net", net, [])


@pytest.mark.parametrize("done", [2, 3, 4])
def test_examples_that_roll_over_are_kept(done):
    def loader():
        return mx.training.Resumable(mx.gluon.data.DataLoader(np.arange(8), 3, last_batch="rollover"))

    def endless(data):
        while True:
            yield from (batch.asnumpy().tolist() for batch in data)

    first, second = loader(), loader()
    straight = endless(first)
    for _ in range(done):
        next(straight)
    second.set_position(first.get_position())
    assert list(islice(endless(second), 6)) == list(islice(straight, 6))


def jittered(x):
    return x + np.float32(np.random.uniform())


@pytest.mark.parametrize(
    ("loading", "batches_a_step", "batches_an_epoch"),
    [({}, 2, 4), ({}, 1, 3), ({"num_workers": 1}, 1, 9), ({"num_workers": 1, "auto_reload": True}, 1, 9)],
    ids=["accumulation", "break", "workers", "auto_reload"],
)
def test_every_checkpoint_of_a_gluon_loop_leads_to_the_same_end(loading, batches_a_step, batches_an_epoch):
    def run(resumed=None):
        """Without `resumed`, save after each batch and epoch, each time under a new prefix."""
        seed(0)
        net = mx.gluon.nn.Dense(2, in_units=3)
        net.initialize()
        net.collect_params().setattr("grad_req", "add")
        trainer = mx.gluon.Trainer(net.collect_params(), "adam")
        examples = mx.gluon.data.SimpleDataset(np.random.rand(8, 3).astype("float32")).transform(jittered)
        loader = mx.training.Resumable(mx.gluon.data.DataLoader(examples, 2, shuffle=True, **loading))
        prefixes = []

        def save():
            if resumed is None:
                prefixes.append(f"save{len(prefixes)}")
                trainer.save_checkpoint(prefixes[-1], net, loader)

        assert resumed is None or trainer.load_checkpoint(resumed, net, loader)
        while trainer.train_state["epoch"] <= 2:
            for x in loader:
                with mx.autograd.record():
                    loss = net(x) ** 2
                loss.backward()
                if loader._taken % batches_a_step == 0:
                    trainer.step(2)
                    net.collect_params().zero_grad()
                if loader._taken == batches_an_epoch:
                    break
                save()
            trainer.report(epoch_end=True)
            save()
        return net.weight.data().asnumpy().tobytes(), prefixes

    straight, prefixes = run()
    assert [prefix for prefix in prefixes if run(prefix)[0] != straight] == []


def test_a_checkpoints_file_is_not_taken_for_a_prefix():
    net = mx.gluon.nn.Dense(2, in_units=3)
    net.initialize()
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd")
    with pytest.raises(mx.MXNetError, match="give its prefix, 'net'"):
        trainer.load_checkpoint(trainer.save_checkpoint("net", net), net)


def test_a_plain_function_joins_triggers_on_either_side():
    def enough(state):
        return state["neval"] > 3

    for stop in (Trigger.maxEpoch(5) | enough, enough & Trigger.maxIteration(1)):
        module = plain_module()
        module.fit(batches(), end_when=stop, checkpoint_prefix="joined", resume=True)
        assert module.train_state["neval"] == 4
