"""The files of a resumable checkpoint.

`samples/` has one of format version 1, which `fit(5)` wrote. It stays as it is when the format moves on.
"""

import random
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from mxparams._resume import archive, checkpoints
from tests.training.networks import batches, bits, classifier, hidden, seed


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fit(steps, network=None, data=None, seeded=0, **options):
    seed(seeded)
    module = mx.mod.Module(classifier() if network is None else network)
    options = {"optimizer": "adam", "checkpoint_prefix": "net", "resume": True} | options
    module.fit(data or batches(shuffle=True), end_when=mx.Trigger.maxIteration(steps), **options)
    return module


def test_the_sample_of_version_1_resumes():
    shutil.copytree(Path(__file__).with_name("samples"), ".", dirs_exist_ok=True)
    resumed, straight = fit(10, seeded=1), fit(10, checkpoint_prefix="straight")
    for name, array in straight.get_params()[0].items():  # another machine rounded the first steps
        np.testing.assert_allclose(resumed.get_params()[0][name].asnumpy(), array.asnumpy(), atol=1e-4)


def test_the_weights_are_an_ordinary_checkpoint_and_the_rest_has_no_pickle():
    module = fit(6)
    names = "net-0004.params net-0004.resume net-0006.params net-0006.resume net-symbol.json"
    assert sorted(path.name for path in Path().iterdir()) == names.split()
    _, args, _ = mx.model.load_checkpoint("net", 6)
    assert all(
        np.array_equal(args[name].asnumpy(), a.asnumpy()) for name, a in module.get_params()[0].items()
    )
    assert b'["version", 1]' in zipfile.ZipFile("net-0006.resume").read("contents.json")


@pytest.mark.filterwarnings("ignore:.*was in the way")
@pytest.mark.parametrize("name", ["net-0006.params", "net-0006.resume"])
@pytest.mark.parametrize("damage", ["cut", "emptied", "flipped"])
def test_a_damaged_newest_checkpoint_is_skipped(name, damage):
    straight = bits(fit(6))
    data = bytearray(Path(name).read_bytes())
    data[len(data) // 2] ^= 1
    Path(name).write_bytes({"cut": data[:100], "emptied": b"", "flipped": data}[damage])
    steps = []
    with pytest.warns(UserWarning, match="skipping the checkpoint net-0006.resume"):
        assert bits(fit(6, seeded=1, batch_end_callback=steps.append)) == straight
    assert len(steps) == 2


def test_a_failed_save_leaves_nothing(monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.replace", full_disk)
    with pytest.raises(mx.MXNetError, match=r"net-0001.*No space"):
        fit(1)
    assert [path.name for path in Path().iterdir()] == []


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("earlier", ["resumable", "plain"])
def test_a_prefix_in_use_is_refused_without_resume(earlier):
    if earlier == "plain":
        fit(1, checkpoint_prefix=None, resume=False).save_checkpoint("net", 8)
    else:
        fit(8)
    before = contents()
    with pytest.raises(mx.MXNetError, match=r"up to net-0008.*resume=True.*another prefix"):
        fit(2, seeded=1, resume=False)
    assert contents() == before
    fit(1, checkpoint_prefix="ne", resume=False)


@pytest.mark.filterwarnings("ignore:the parameters have values")
def test_a_module_may_go_on_under_its_own_prefix():
    module = fit(4, resume=False)
    module.fit(batches(), begin_epoch=1, num_epoch=2, checkpoint_prefix="net")
    assert Path("net-0008.resume").exists()
    with pytest.raises(mx.MXNetError, match="earlier run"):  # this would count from 1 again
        module.fit(batches(), num_epoch=1, checkpoint_prefix="net")


def test_a_trainer_saves_only_over_what_it_has_loaded():
    def trainer():
        net = mx.gluon.nn.Dense(1, in_units=1, prefix="dense_")
        net.initialize()
        return mx.gluon.Trainer(net.collect_params(), "sgd")

    trainer().save_checkpoint("net")
    second, before = trainer(), contents()
    with pytest.raises(mx.MXNetError, match="call load_checkpoint first"):
        second.save_checkpoint("net")
    assert second.load_checkpoint("net")
    second.save_checkpoint("net")
    assert contents()["net-0000.params"] == before["net-0000.params"]


def test_a_run_with_no_whole_checkpoint_is_not_overwritten():
    fit(2)
    Path("net-0002.resume").write_bytes(b"")
    before = contents()
    with pytest.raises(mx.MXNetError, match=r"no checkpoint of 'net' is whole; net-0002\.resume"):
        fit(2, seeded=1)
    assert contents() == before


@pytest.mark.filterwarnings("ignore:.*starting afresh")
def test_the_graph_of_plain_checkpoints_is_not_replaced_by_another():
    fit(1, classifier(hidden(9)), checkpoint_prefix=None, resume=False).save_checkpoint("net", 7)
    with pytest.raises(mx.MXNetError, match=r"net-symbol\.json is the graph of another network"):
        fit(1)


def test_a_finished_run_is_not_trained_further():
    assert bits(fit(6)) == bits(fit(6, seeded=1, batch_end_callback=pytest.fail))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda: {"network": classifier(hidden(9))}, r"'fc_weight' is float32 of shape \(8, 5\) there"),
        (lambda: {"network": classifier(hidden(act_type="relu"))}, r"layer 2 is Activation\(act_type=tanh\)"),
        (lambda: {"optimizer": "sgd"}, "the optimizer is Adam there and SGD here"),
        (lambda: {"data": batches(48, shuffle=True)}, "64 examples.*48 examples"),
    ],
)
def test_a_checkpoint_of_another_run_is_refused(change, words):
    fit(2)
    with pytest.raises(mx.MXNetError, match=f"net-0002.*{words}"):
        fit(4, **change())


def test_a_later_format_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(checkpoints, "FORMAT_VERSION", 2)
        fit(1)
    with pytest.raises(mx.MXNetError, match=r"net-0001\.resume has format version 2"):
        fit(2)


def test_plain_checkpoints_are_not_passed_over_in_silence():
    fit(1, checkpoint_prefix=None, resume=False).save_checkpoint("net", 7)
    with pytest.warns(UserWarning, match="net-0007.params has no .resume file"):
        fit(1)


def test_an_archive_gives_back_what_it_was_given():
    def draw(depth):
        leaves = [
            None,
            True,
            2**70,
            -0.0,
            float("inf"),
            "é\0",
            b"\xff",
            np.float32(0.1),
            np.eye(2, dtype="i1"),
        ]
        items = [draw(depth - 1) for _ in range(rng.randrange(4) if depth else 0)]
        return rng.choice([items, tuple(items), dict(zip([1, "dict", (2, "a")], items)), rng.choice(leaves)])

    rng = random.Random(0)
    for value in (draw(3) for _ in range(100)):
        assert repr(archive.loads(archive.dumps(value))) == repr(value)
    with pytest.raises(mx.MXNetError, match="but not <class 'int'>"):
        archive.dumps([int])


@pytest.mark.filterwarnings("ignore:.*starting afresh")
def test_an_ordinary_checkpoint_of_the_same_name_is_not_lost():
    mx.nd.save("net-0004.params", {"arg:old": mx.nd.array([7])})
    with pytest.warns(UserWarning, match="it is now net-0004.params.1"):
        fit(4)
    assert mx.nd.load("net-0004.params.1")["arg:old"].asscalar() == 7
    assert "arg:fc_weight" in mx.nd.load("net-0004.params")
