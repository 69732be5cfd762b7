import sys
from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from mxparams._formats import params
from mxparams._formats.params import Record

NAMES = ["z", "arg:a/b", "", "file", "allow_pickle", "x.npy", "x", "../up", "é\n\x1b[0m", "\\"]


def save(path, arrays, names):
    params.save(path, [Record(array, array.shape) for array in arrays], names)


@pytest.mark.parametrize("suffix", ["npz", "safetensors", "params"])
def test_a_round_trip_gives_the_same_file(command, suffix):
    rng = np.random.default_rng(0)
    arrays = [rng.integers(0, 256, (3, 64), np.uint8).view(t) for t in params.DTYPES if t != np.bool_]
    odd_floats = np.array([0x7FA00001, 0xFFC12345, 0x80000000], np.uint32).view(np.float32)
    arrays += [odd_floats, np.array([True, False]), np.zeros((0, 3), np.float16)]
    save("a.params", arrays, NAMES + [f"n{index}" for index in range(len(arrays) - len(NAMES))])
    assert command("convert", "a.params", f"b.{suffix}") == (0, [f"wrote 15 arrays to b.{suffix}"])
    assert command("convert", f"b.{suffix}", "c.params")[0] == 0
    assert Path("c.params").read_bytes() == Path("a.params").read_bytes()


def test_the_other_libraries_read_the_result_and_we_read_theirs(command):
    from safetensors.numpy import load_file, save_file

    matrix = np.arange(6, dtype=np.float32).reshape(2, 3)
    np.savez_compressed("a.npz", scalar=np.float64(-0.0), turned=matrix.T, swapped=matrix.astype(">f4"))
    command("convert", "a.npz", "b.safetensors")
    save_file(load_file("b.safetensors"), "c.safetensors")
    command("convert", "c.safetensors", "d.params")
    command("convert", "d.params", "e.npz")
    with np.load("e.npz") as arrays:
        assert arrays["scalar"].shape == () and np.signbit(arrays["scalar"])
        np.testing.assert_array_equal(arrays["turned"], matrix.T, strict=True)
        np.testing.assert_array_equal(arrays["swapped"], matrix, strict=True)
    assert {header.version for header in params.load_headers("d.params")[0]} == {3}


def test_a_list_gets_numpys_names(command):
    mx.nd.save("a.params", [mx.nd.ones(1), mx.nd.zeros(2)])
    assert "arr_0" in command("convert", "a.params", "b.npz")[1][1]
    with np.load("b.npz") as arrays:
        assert arrays["arr_1"].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ("sparse.params", "out.npz", "the csr array 'w'"),
        ("twice.params", "out.safetensors", "all named 'w'"),
        ("names.params", "out.safetensors", "the name '__metadata__'"),
        ("names.params", "out.npz", r"the name 'a\x00b'"),
        ("text.npz", "out.params", "'w', of dtype <U1"),
        ("text.npz", "out.safetensors", "'w', of dtype <U1"),
        ("objects.npz", "out.params", "cannot read 'w'"),
        ("cut.npz", "out.params", "cut.npz: truncated or damaged"),
        ("cut.safetensors", "out.params", "cut.safetensors: truncated or damaged"),
        ("page.safetensors", "out.params", "HTML"),
        ("gone.params", "out.npz", "gone.params: cannot read"),
        ("twice.params", "out.pt", "must end in .params, .safetensors or .npz"),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(command, source, target, cause):
    mx.nd.save("sparse.params", {"w": mx.nd.eye(2).tostype("csr")})
    save("twice.params", [np.ones(1)] * 2, ["w", "w"])
    save("names.params", [np.ones(1)] * 2, ["__metadata__", "a\0b"])
    np.savez("text.npz", w=["a"])
    np.savez("objects.npz", w=[None])
    Path("cut.npz").write_bytes(Path("text.npz").read_bytes()[:-30])
    Path("cut.safetensors").write_bytes(b'\x40\0\0\0\0\0\0\0{"w"')
    Path("page.safetensors").write_text("<html>")
    before = set(Path().iterdir())
    status, (line,) = command("convert", source, target)
    assert status == 2 and cause in line and set(Path().iterdir()) == before


def test_only_force_replaces_a_file(command):
    save("a.params", [np.ones(1)], ["w"])
    Path("b.npz").write_text("precious")
    assert command("convert", "a.params", "b.npz") == (
        2,
        ["mxparams convert: b.npz exists; --force replaces it"],
    )
    assert Path("b.npz").read_text() == "precious"
    assert command("convert", "a.params", "b.npz", "--force")[0] == 0
    assert Path("b.npz").read_bytes().startswith(b"PK")


def test_a_missing_extra_gives_the_line_that_installs_it(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "safetensors", None)
    save("a.params", [np.ones(1)], ["w"])
    assert "pip install 'mxparams[convert]'" in command("convert", "a.params", "b.safetensors")[1][0]
