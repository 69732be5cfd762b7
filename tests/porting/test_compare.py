import json
import sys
from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from mxparams._porting.compare import evaluate, networks
from mxparams.ops.nn.pooling import Pooling

WEIGHT = np.array([[1, -2], [3, 4]], "float32")


@pytest.fixture
def checkpoint(command):
    conv = mx.sym.Convolution(mx.sym.var("data"), kernel=(1, 1), num_filter=2, no_bias=True, name="conv")
    pool = mx.sym.Pooling(mx.sym.Dropout(conv, name="drop"), kernel=(2, 2), pool_type="sum", name="pool")
    net = mx.sym.LinearRegressionOutput(pool.flatten(name="flat"), name="out")
    mx.model.save_checkpoint("net", 3, net, {"conv_weight": mx.nd.array(WEIGHT).reshape(2, 2, 1, 1)}, {})
    return "net"


def test_weights_in_two_formats(command):
    mx.nd.save(
        "a.params", {f"arg:{name}": mx.nd.array(WEIGHT) for name in ("same", "near", "far", "nan", "gone")}
    )
    np.savez("b.npz", same=WEIGHT, near=WEIGHT + 2**-20, far=WEIGHT * 2, nan=WEIGHT * np.nan, new=WEIGHT)
    status, lines = command("compare", "a.params", "b.npz", "--json")
    found = {row["name"]: (row["error"], row["departs"]) for row in json.loads("".join(lines))["rows"]}
    assert status == 1 and found == {
        "same": (0, False),
        "near": (pytest.approx(2**-22), False),
        "far": (0.5, True),
        **dict.fromkeys(("nan", "gone", "new"), (None, True)),
    }
    status, lines = command("compare", "a.params", "b.npz")
    assert [line.split()[0] for line in lines[1:-1]] == ["near", "far", "nan", "gone", "new"]
    assert "4 of 6 arrays" in lines[-1] and "only in b.npz" in lines[-2]


def test_a_converted_file_agrees(command):
    mx.nd.save("a.params", [mx.nd.array([np.nan, 1]), mx.nd.array([2**62], dtype="int64")])
    command("convert", "a.params", "b.safetensors")
    assert command("compare", "a.params", "b.safetensors", "--tolerance", "0")[0] == 0


def test_a_recording(command, checkpoint):
    data = np.ones((1, 2, 2, 2))
    np.savez("good.npz", data=data, answer=[[-4.0, 28.0]], conv=np.ones((2, 2)) * [[[[-1]], [[7]]]])
    np.savez("bad.npz", data=data, out_output=[[-4.0, 21.0]])
    assert command("compare", checkpoint, "--against", "good.npz")[0] == 0
    status, lines = command("compare", checkpoint, "--against", "bad.npz")
    assert status == 1 and "3.3e-01" in lines[1] and "the first is out_output" in lines[-1]


@pytest.mark.parametrize(
    ("flags", "method", "culprit"), [([], "forward", "pool"), (["--train"], "backward", "conv_weight")]
)
def test_a_planted_fault_is_named(command, checkpoint, patch_executor, flags, method, culprit):
    """The reference here is mxparams without the fault. tests/oracle has MXNet in its place."""
    original = getattr(Pooling, method)

    def reference(python, folder):
        planted = getattr(Pooling, method)
        patch_executor(Pooling, method, original)
        found = networks._by_key(evaluate.evaluate(mx, folder))
        patch_executor(Pooling, method, planted)
        return found

    patch_executor(networks, "_on_mxnet", reference)
    patch_executor(Pooling, "lowers", lambda self: False)
    arguments = "compare", checkpoint, "--python", "old", "--shape", "data=2,2,2,2", "--json", *flags
    assert command(*arguments)[0] == 0
    Pooling.schema()  # read before the method loses its signature
    patch_executor(Pooling, method, lambda *args, **kwargs: original(*args, **kwargs) * 1.1)
    status, lines = command(*arguments)
    assert status == 1 and json.loads("".join(lines))["first"] == culprit


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give one of"),
        (["--against", "x.npz", "--train"], "--python"),
        (["--python", "missing", "--shape", "data=1,2,2,2"], "--python missing"),
        (["--python", sys.executable, "--shape", "data=1,2,2,2"], "could not run the checkpoint on MXNet"),
        (["--python", sys.executable], "data"),
        (["--against", "x.npz"], "lacks the input data"),
        (["--against", "y.npz"], "but the outputs are out_output"),
    ],
)
def test_a_mistake_gets_one_line(command, checkpoint, arguments, cause):
    np.savez("x.npz", image=WEIGHT)
    np.savez("y.npz", data=np.ones((1, 2, 2, 2)), first=WEIGHT, second=WEIGHT)
    before = set(Path().iterdir())
    status, (line,) = command("compare", checkpoint, *arguments)
    assert status == 2 and cause in line and set(Path().iterdir()) == before


def test_a_masked_score_hides_no_error(command):
    np.savez("right.npz", scores=[2.0, -1e9])
    np.savez("rounded.npz", scores=[2.0, -1e9 + 64])
    np.savez("wrong.npz", scores=[-2.0, -1e9])
    assert [command("compare", name, "right.npz")[0] for name in ("rounded.npz", "wrong.npz")] == [0, 1]


def test_a_folder_gets_the_prefix_that_it_holds(command, checkpoint):
    status, (line,) = command("compare", str(Path(checkpoint).absolute().parent), "--against", "x.npz")
    assert status == 2 and line.endswith(f"is a folder; give a prefix, {Path(checkpoint).absolute()}")


def test_training_asks_for_no_gradient_of_token_ids(command, monkeypatch):
    net = mx.sym.Embedding(mx.sym.var("data"), input_dim=2, output_dim=2, name="words")
    mx.model.save_checkpoint("net", 0, net, {"words_weight": mx.nd.array(WEIGHT)}, {})
    monkeypatch.setattr(networks, "_on_mxnet", lambda _, task: networks._by_key(evaluate.evaluate(mx, task)))
    lines = command("compare", "net", "--python", "old", "--shape", "data=2,3", "--train", "--json")[1]
    rows = json.loads("".join(lines))["rows"]
    assert [row["name"] for row in rows if row["kind"] == "gradient"] == ["words_weight"]
