import configparser
import pickle
from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from mxparams._formats import params
from mxparams._porting.info import EXTRAS


def words(lines):
    return [" ".join(line.split()) for line in lines]


@pytest.fixture
def checkpoint(command):
    net = mx.sym.SoftmaxOutput(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, name="fc"), name="out")
    weights = {"fc_weight": mx.nd.array([[1, np.nan, -3], [np.inf, 0, 2]]), "fc_bias": mx.nd.zeros(2)}
    for epoch in (2, 10):
        mx.model.save_checkpoint("m[1]", epoch, net, weights, {})
    return "m[1]"


def test_layers_show_kernel_stride_and_activation(command):
    net = mx.sym.Convolution(mx.sym.var("data"), kernel=(3, 5), stride=(2, 1), num_filter=4, name="conv")
    net = mx.sym.Pooling(mx.sym.LeakyReLU(net, name="act"), kernel=(2, 2), pool_type="avg", name="pool")
    mx.sym.Pooling(net, global_pool=True, name="all").save("a.json")
    assert set(words(command("inspect", "a.json", "--shape", "data=1,1,9,9")[1])) >= {
        "conv Convolution 3x5 2x1 4x4x5 64 data",
        "act LeakyReLU leaky 4x4x5 0 conv",
        "pool Pooling avg 2x2 1x1 4x3x4 0 act",
        "all Pooling max global 4x1x1 0 pool",
    }


def test_a_checkpoint(command, checkpoint):
    status, lines = command("inspect", checkpoint, "--stats", "--shape", "data=4,3")
    assert status == 0 and set(words(lines)) >= {
        "m[1]: a checkpoint with the epochs 2, 10",
        "m[1]-symbol.json: symbol JSON of MXNet 1.9.1",
        "inputs data, out_label",
        "outputs out_output",
        "operators 1 FullyConnected, 1 SoftmaxOutput",
        "fc FullyConnected 2 8 data",
        "m[1]-0010.params: .params, version 2",
        "arg:fc_weight (2, 3) float32 24 -3 2 1 1",
        "2 arrays, 8 elements, 32 bytes",
    }


def test_without_stats_no_data_is_read(command, checkpoint, monkeypatch):
    monkeypatch.delattr(params.Reader, "record")
    assert "arg:fc_bias (2,) float32 8" in words(command("inspect", "m[1]-0002.params")[1])


def test_names_stay_text(command):
    name = "a\x1b[2J\n\u202eb"
    mx.nd.save("a.params", {name: mx.nd.ones(1)})
    mx.sym.relu(mx.sym.var(name), name=name + "c").save("a.json")
    lines = command("inspect", "a.params")[1] + command("inspect", "a.json", "--shape", f"{name}=1,2")[1]
    assert all(line.isprintable() for line in lines)
    assert sum(r"a\x1b[2J\n\u202eb" in line for line in lines) == 5


def test_a_graph_that_cannot_be_loaded_is_still_described(command, checkpoint):
    graph = Path("m[1]-symbol.json")
    graph.write_text(graph.read_text().replace("FullyConnected", "_contrib_quantized_rnn"))
    status, lines = command("inspect", str(graph))
    assert status == 0 and "inputs data, out_label" in words(lines) and "int8 RNN" in lines[-1]


@pytest.mark.parametrize("suffix", [".npz", ".safetensors"])
def test_what_convert_writes(command, checkpoint, suffix):
    if suffix == ".safetensors":
        pytest.importorskip("safetensors")
    np.savez("odd.npz", scalar=np.int8(3), none=np.zeros((0, 2)), flags=[True], z=np.complex64([1j]))
    np.savez("empty.npz")
    for source, line in (
        ("m[1]-0002.params", "arg:fc_weight (2, 3) float32 24 -3 2 1 1"),
        ("odd.npz", "scalar () int8 1 3 3 0 0"),
        ("empty.npz", "0 arrays, 0 elements, 0 bytes"),
    ):
        assert command("convert", source, f"new{suffix}", "--force")[0] == 0
        status, lines = command("inspect", f"new{suffix}", "--stats")
        assert status == 0 and line in words(lines)


def test_states(command):
    updater = mx.optimizer.get_updater(mx.optimizer.Adam())
    updater(0, mx.nd.ones(3), mx.nd.ones(3))
    Path("a.states").write_bytes(updater.get_states(dump_optimizer=True))
    lines = words(command("inspect", "a.states", "--stats")[1])
    assert "Adam after update 1" in lines[0] and "[0][0] (3,) float32 12 0.1 0.1 0 0" in lines


def test_records(command):
    writer = mx.recordio.MXIndexedRecordIO("a.idx", "a.rec", "w")
    for index, payload in enumerate([b"", b"x" * 999, b"\x0a\x23\xd7\xce" + b"y" * 100]):
        writer.write_idx(index, mx.recordio.pack((0, index + 5, index, 0), payload))
    writer.close()
    lines = command("inspect", "a.rec")[1]
    assert lines == [
        "a.rec: RecordIO, 3 records, 1,204 bytes",
        "a record takes 32 to 1,032 bytes with its frame",
        "a.idx: 3 keys",
    ]
    assert words(command("inspect", "a.rec", "--stats")[1]) == [
        *lines,
        "labels in a record min max NaN inf",
        "1 5 7 0 0",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("inspect gone", "gone: cannot read"),
        ("inspect .", "try ./m[1]"),
        ("inspect m[1]-0002", "try m[1]"),
        ("inspect m[1] --shape data=4,5", "fc_weight to be (2, 5), but the saved one is (2, 3)"),
        ("inspect list.pkl", "not a .states file"),
        ("inspect cut.params", "truncated"),
        ("inspect page.params", "HTML"),
        ("inspect m[1] --shape date=1,3", "no input 'date'; it has data, out_label"),
        ("inspect m[1] --shape 1,3", "should look like"),
        ("inspect m[1] --shape out_label=1", "shape"),
        ("inspect m[1]-0002.params --shape data=1,3", "needs a graph"),
        ("check gone.py", "gone.py: cannot read"),
        ("convert a.params", "DST"),
        ("inspekt", "invalid choice"),
    ],
)
def test_a_mistake_gives_one_line(command, checkpoint, arguments, cause):
    Path("cut.params").write_bytes(Path("m[1]-0002.params").read_bytes()[:70])
    Path("list.pkl").write_bytes(pickle.dumps([1, 2]))
    Path("page.params").write_text("<!DOCTYPE html>")
    status, lines = command(*arguments.split())
    assert status == 2 and cause in lines[-1] and lines[-1].startswith("mxparams")


@pytest.mark.parametrize("name", ["run", "check", "inspect", "convert", "info"])
def test_help_has_an_example(command, name):
    status, lines = command(name, "--help")
    assert status == 0 and any(line.startswith(f"example: mxparams {name}") for line in lines)


def test_info(command):
    status, lines = command("info")
    assert status == 0 and f"NumPy {np.__version__}" in words(lines)
    assert any(line.startswith("BLAS") and "thread" in line for line in lines)
    assert lines[-1].startswith("gpu(") or "none: CuPy" in lines[-1]


def test_info_knows_every_extra():
    setup = configparser.ConfigParser()
    setup.read(Path(__file__).parents[2] / "setup.cfg")
    assert set(setup["options.extras_require"]) - {"demo", "lint", "test", "test-cuda"} <= set(EXTRAS)
